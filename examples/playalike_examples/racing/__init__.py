"""Drive a forest stage to its finish, after the racing game of the MultiGAIL paper."""

from playalike_examples.racing.game import RacingGame

__all__ = ["RacingGame"]

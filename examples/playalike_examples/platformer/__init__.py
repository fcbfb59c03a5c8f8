"""A side-scrolling platformer, after the game of the apprenticeship learning paper."""

from playalike_examples.platformer.game import PlatformerGame

__all__ = ["PlatformerGame"]

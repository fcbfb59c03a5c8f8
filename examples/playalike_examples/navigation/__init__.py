"""Cross a voxel city to its goal, after the navigation game of the MultiGAIL paper."""

from playalike_examples.navigation.game import NavigationGame

__all__ = ["NavigationGame"]

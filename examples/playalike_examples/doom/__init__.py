"""Doom, through ViZDoom: an engine that was not written for Playalike."""

from playalike_examples.doom.game import DoomGame

__all__ = ["DoomGame"]

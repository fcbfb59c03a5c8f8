"""The stealth game: three ways past the guards, in six levels."""

from playalike_examples.stealth.game import StealthGame

__all__ = ["StealthGame"]

"""The Game interface, and the ways to reach a game."""

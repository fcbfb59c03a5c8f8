"""Runs an exported model, and rolls players out in a game."""

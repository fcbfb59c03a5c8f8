"""Judges an exported model against recordings."""

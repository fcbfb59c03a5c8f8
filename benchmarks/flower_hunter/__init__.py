"""Playalike on recordings of people: the Flower Hunter study. See docs/human-play.md."""

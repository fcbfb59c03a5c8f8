"""How telemetry shows in a spec, for code that should not import pandas to find out."""

TELEMETRY = "telemetry"
"""The behaviour of every table."""

WORD_MARK = " = "
"""Stands between a column and one of its words in a sensor's name: `weapon = bow`."""

"""How video and telemetry show in a spec, for code that should not import PyAV or pandas."""

VIDEO = "video"
"""The behaviour of every video."""

TELEMETRY = "telemetry"
"""The behaviour of every table."""

WORD_MARK = " = "
"""Stands between a column and one of its words in a sensor's name: `weapon = bow`."""

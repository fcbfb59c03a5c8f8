"""A Python game in a window: played by keyboard, or played by a model while a person watches."""

import os

# Or pygame greets the user on stdout, where `--json` allows nothing but its document.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

"""Bots that play like a game's players. The public names are listed in `__init__.pyi`."""

import os

import lazy_loader

# Otherwise onnxruntime reports to Microsoft. It reads this once, as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

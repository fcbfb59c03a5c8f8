"""The choices that discovery offers."""

from typing import Literal

EncoderKind = Literal["stdim-vae", "vae", "stdim"]
Evidence = Literal["state", "screen"]

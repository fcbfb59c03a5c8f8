"""The frame encoder: a screen of any size in, a short code out."""

import copy
from pathlib import Path
from typing import Literal, Self

import numpy as np
import safetensors
import safetensors.torch
import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional

from playalike.arrays import Bools, Floats
from playalike.errors import InputError
from playalike.storage import parse_document, write_whole
from playalike_trainers.discovery.settings import EncoderKind

SIDE = 64
CODE = 32
LOCAL = 64
"""Channels at each of the 4 × 4 places of the last convolution."""

_FRAMES_AT_ONCE = 256
_METADATA_KEY = "playalike"
_REMEDY = "Run playalike discover again to make a new encoder."


class _Header(BaseModel):
    format: Literal[1]
    kind: EncoderKind


class FrameEncoder(nn.Module):
    """Far smaller than the thesis's network, so that it trains in seconds on one core.

    Over the frames it was trained on, codes have mean 0 and a mean squared length of 1.
    """

    size = CODE
    mean_frame: Tensor
    pixel_spread: Tensor
    code_mean: Tensor
    code_spread: Tensor

    def __init__(self, kind: EncoderKind) -> None:
        super().__init__()
        self.kind = kind
        self.local = nn.Sequential(
            nn.Conv2d(3, 24, 4, stride=4),
            nn.ReLU(),
            nn.Conv2d(24, 48, 2, stride=2),
            nn.ReLU(),
            nn.Conv2d(48, LOCAL, 4, stride=2, padding=1),
            nn.ReLU(),
        )
        self.head = nn.Sequential(nn.Flatten(), nn.Linear(16 * LOCAL, 2 * CODE))
        self.decoder = nn.Sequential(
            nn.Linear(CODE, 256),
            nn.ReLU(),
            nn.Linear(256, 8 * 8 * 16),
            nn.ReLU(),
            nn.Unflatten(1, (16, 8, 8)),
            nn.Conv2d(16, 3 * 8 * 8, 1),
            nn.PixelShuffle(8),
        )
        self.register_buffer("mean_frame", torch.zeros(3, SIDE, SIDE))
        self.register_buffer("pixel_spread", torch.ones(SIDE, SIDE))
        self.register_buffer("code_mean", torch.zeros(CODE))
        self.register_buffer("code_spread", torch.ones(()))

    def overlooking(self, covered: Bools, tint: Floats) -> Self:
        """A copy that is blind at some pixels, for frames that are brighter by `tint`."""
        twin = copy.deepcopy(self)
        twin.mean_frame += torch.from_numpy(tint)
        twin.pixel_spread[torch.from_numpy(covered)] = torch.inf
        return twin

    def standardised(self, frames: Tensor) -> Tensor:
        return (frames - self.mean_frame).div_(self.pixel_spread)

    def forward(self, standardised: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The local features, and the mean and log variance of the code."""
        local = self.local(standardised)
        mean, log_variance = self.head(local).chunk(2, dim=1)
        # A code that starts with little noise is of use to the decoder from the first step.
        return local, mean, log_variance - 6

    @torch.no_grad()
    def encode(self, screens: Floats) -> Floats:
        """(n, CODE) for screens (n, channels, height, width) in 0 to 1."""
        codes = torch.empty(len(screens), CODE)
        for start in range(0, len(screens), _FRAMES_AT_ONCE):
            rows = slice(start, start + _FRAMES_AT_ONCE)
            codes[rows] = self(self.standardised(as_frames(screens[rows])))[1]
        return ((codes - self.code_mean) / self.code_spread).numpy()

    @torch.no_grad()
    def decode(self, codes: Floats) -> Floats:
        """Frames (n, 3, SIDE, SIDE) in 0 to 1. ST-DIM alone does not train the decoder."""
        unscaled = torch.tensor(codes, dtype=torch.float32) * self.code_spread + self.code_mean
        frames: Tensor = self.decoder(unscaled) * self.pixel_spread + self.mean_frame
        return frames.clamp(0, 1).numpy()


def as_frames(screens: Floats) -> Tensor:
    """Screens as the encoder takes them: in colour, and squeezed to SIDE × SIDE as videos are."""
    frames = torch.from_numpy(np.require(screens, np.float32, "W"))
    frames = frames[:, :3] if frames.shape[1] >= 3 else frames[:, :1].expand(-1, 3, -1, -1)
    if frames.shape[2:] == (SIDE, SIDE):
        return frames
    return functional.interpolate(frames, (SIDE, SIDE), mode="bilinear", antialias=True)


def save_encoder(encoder: FrameEncoder, path: Path) -> None:
    header = _Header(format=1, kind=encoder.kind).model_dump_json()
    tensors = {name: tensor.contiguous() for name, tensor in encoder.state_dict().items()}
    write_whole(path, safetensors.torch.save(tensors, {_METADATA_KEY: header}))


def load_encoder(path: Path) -> FrameEncoder:
    try:
        with safetensors.safe_open(path, "pt") as file:
            text = (file.metadata() or {}).get(_METADATA_KEY, "{}")
        encoder = FrameEncoder(parse_document(text, _Header, str(path), _REMEDY).kind)
        encoder.load_state_dict(safetensors.torch.load_file(path))
    except (OSError, RuntimeError, safetensors.SafetensorError) as error:
        raise InputError(f"{path} is not a frame encoder: {error}. {_REMEDY}") from error
    return encoder

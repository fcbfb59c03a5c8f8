"""Which parts of a frame the encoder attends to: RISER and RISERD (Ferguson, 2023)."""

import numpy as np
from PIL import Image

from playalike.arrays import Floats
from playalike_trainers.discovery.screens import Encode

CELLS = 7
_MASKS_AT_ONCE = 256


def smooth_masks(side: int, count: int, random: np.random.Generator) -> Floats:
    """The "literature based" masks of RISE: coarse noise, enlarged smoothly and cut at random."""
    cell = -(-side // CELLS)
    masks = np.empty((count, side, side), np.float32)
    for mask in masks:
        coarse = Image.fromarray((random.random((CELLS, CELLS)) < 0.5).astype(np.float32))
        large = np.asarray(coarse.resize((side + cell,) * 2, Image.Resampling.BILINEAR))
        top, left = random.integers(cell, size=2)
        mask[:] = large[top : top + side, left : left + side]
    return masks


def block_masks(side: int, block: int) -> Floats:
    """The "single block" masks: each hides one square of a grid."""
    across = side // block
    hidden = np.eye(across**2, dtype=np.float32).reshape(-1, across, across)
    return 1 - hidden.repeat(block, axis=1).repeat(block, axis=2)


def riser(encode: Encode, frame: Floats, masks: Floats) -> Floats:
    """Equation 10: how much each pixel of a (3, side, side) frame does to keep its code."""
    return riserd(encode, frame, np.zeros_like(frame), masks)


def riserd(encode: Encode, frame: Floats, other: Floats, masks: Floats) -> Floats:
    """Equation 11: as RISER, with `other` showing through the mask in place of black.

    The thesis divides by the expected mask. Dividing by each pixel's own sum has the same limit,
    and needs far fewer masks to lose the hot spots of chance.
    """
    code = _unit(encode(frame[None]))[0]
    parts = np.array_split(masks[:, None], -(-len(masks) // _MASKS_AT_ONCE))
    codes = np.concatenate([encode(other + part * (frame - other)) for part in parts])
    return np.asarray(np.tensordot(_unit(codes) @ code, masks, 1) / masks.sum(axis=0))


def _unit(codes: Floats) -> Floats:
    return np.asarray(codes / (np.linalg.norm(codes, axis=1, keepdims=True) + 1e-9))

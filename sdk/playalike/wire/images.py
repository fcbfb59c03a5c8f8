"""Images of any number of channels, as the run of RGB PNG files that ML-Agents sends."""

import io
import struct
from collections.abc import Sequence

import numpy as np
from PIL import Image, PngImagePlugin

from playalike.arrays import Floats, Pixels
from playalike.wire.batches import WireError

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_SIZE = struct.Struct(">16xII")


def png_size(pngs: bytes) -> tuple[int, int]:
    """Height and width, from the first file's header."""
    if not pngs.startswith(_SIGNATURE) or len(pngs) < _SIZE.size:
        raise WireError("a compressed observation is not a PNG")
    width, height = _SIZE.unpack_from(pngs)
    return height, width


def sent_channels(pngs: bytes) -> int:
    return 3 * pngs.count(_SIGNATURE)


def default_mapping(channels: int, pngs: bytes) -> tuple[int, ...]:
    """One channel is the mean of red, green and blue; otherwise the first ones are kept."""
    sent = sent_channels(pngs)
    if channels == 1:
        return (0, 0, 0) + (-1,) * (sent - 3)
    return tuple(channel if channel < channels else -1 for channel in range(sent))


def decode_images(rows: Sequence[bytes], shape: tuple[int, ...], mapping: Sequence[int]) -> Floats:
    """(n, C, H, W) in 0 to 1. `mapping[k]` is where sent channel k goes, and -1 discards it."""
    channels, height, width = shape
    sent = np.empty((len(rows), len(mapping), height, width), np.uint8)
    for pixels, pngs in zip(sent, rows, strict=True):
        _decode_into(pixels, pngs)
    targets = np.array(mapping)
    images = np.empty((len(rows), *shape), np.float32)
    for channel in range(channels):
        source = np.flatnonzero(targets == channel)
        total = sent[:, source].sum(axis=1, dtype=np.float32)
        np.divide(total, 255 * len(source), out=images[:, channel])
    return images


def encode_image(image: Floats) -> bytes:
    """A (C, H, W) image in 0 to 1, in the form that `default_mapping` undoes."""
    pixels = np.rint(np.clip(image, 0, 1) * 255).astype(np.uint8)
    if len(pixels) == 1:
        pixels = pixels.repeat(3, axis=0)
    files = io.BytesIO()
    for first in range(0, len(pixels), 3):
        rgb = np.zeros((*pixels.shape[1:], 3), np.uint8)
        for colour, plane in enumerate(pixels[first : first + 3]):
            rgb[..., colour] = plane
        Image.fromarray(rgb).save(files, "PNG", compress_level=1)
    return files.getvalue()


def _decode_into(pixels: Pixels, pngs: bytes) -> None:
    if (sent := sent_channels(pngs)) != len(pixels):
        raise WireError(f"an image has {sent} channels where {len(pixels)} are expected")
    for index, rest in enumerate(pngs.split(_SIGNATURE)[1:]):
        rgb = _decode_png(_SIGNATURE + rest, pixels.shape[1:])
        pixels[3 * index : 3 * index + 3] = rgb.transpose(2, 0, 1)


def _decode_png(file: bytes, declared: tuple[int, ...]) -> Pixels:
    """A few bytes can hold a vast picture, so its size is checked before it is unpacked."""
    try:
        image = PngImagePlugin.PngImageFile(io.BytesIO(file))
        if (image.height, image.width) == declared:
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise WireError(f"a PNG is damaged ({error})") from error
    raise WireError(
        f"a PNG has height and width {[image.height, image.width]} "
        f"where its sensor declares {list(declared)}"
    )

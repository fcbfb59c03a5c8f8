"""The view from above that follows the player."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from playalike.arrays import Floats, Ints, Pixels
from playalike_examples.stealth import artwork
from playalike_examples.stealth.artwork import PALETTE, Sprite
from playalike_examples.stealth.levels import SIZE
from playalike_examples.stealth.rules import World

VIEW = 16
_CHANNELS = PALETTE.T.astype(np.float32, order="C") / 255


def screens(world: World, players: Ints, size: int) -> Floats:
    """(n, 3, size, size) in 0 to 1, where `size` is a multiple of VIEW."""
    frames = np.empty((len(players), 3, size, size), np.float32)
    for frame, inks in zip(frames, _inks(world, players, size // VIEW), strict=True):
        # In its default mode, `take` fills a spare array and copies it.
        _CHANNELS.take(inks, axis=1, out=frame, mode="clip")
    return frames


def picture(world: World, player: int, size: int) -> Pixels:
    """Drawn at twice the size and shrunk, which smooths its edges."""
    image = Image.fromarray(_inks(world, np.array([player]), math.ceil(2 * size / VIEW))[0])
    image.putpalette(PALETTE.tobytes())
    return np.array(image.convert("RGB").resize((size, size), Image.Resampling.BOX))


def _inks(world: World, players: Ints, scale: int) -> Pixels:
    """One crop of the floor for each player, with the sprites stamped on it."""
    level, size, cells = world.level, VIEW * scale, world.cells[players]
    windows = sliding_window_view(artwork.floor(level, VIEW // 2, scale), (size, size))
    rows, columns = SIZE - 1 - cells[:, 1], cells[:, 0]
    frames: Pixels = windows[rows * scale + scale // 2, columns * scale + scale // 2]

    def on_screen(positions: Floats) -> Ints:
        offsets = (positions - cells[:, None]) * (scale, -scale)
        return np.asarray(offsets.round().astype(int) + size // 2)

    guards = on_screen(world.patrols.positions[world.poses[players]]).tolist()
    coats = on_screen(level.camouflage)[:, 0].tolist()
    poses, awake = world.poses.tolist(), world.awake.tolist()
    looks = np.column_stack([world.facing, world.disguised, world.suspicion]).tolist()
    for frame, player, spots, coat in zip(frames, players.tolist(), guards, coats, strict=True):
        for pose, is_awake, spot in zip(poses[player], awake[player], spots, strict=True):
            _stamp(frame, artwork.guard(level, pose, is_awake, scale), *spot)
        facing, disguised, suspicion = looks[player]
        if not disguised:
            _stamp(frame, artwork.camouflage(scale), *coat)
        _stamp(frame, artwork.player(facing, disguised, suspicion, scale), size // 2, size // 2)
    return frames


def _stamp(frame: Pixels, sprite: Sprite, x: int, y: int) -> None:
    top, left = y + sprite.top, x + sprite.left
    height, width = sprite.inks.shape
    if -height < top < len(frame) and -width < left < len(frame):
        under = frame[max(top, 0) : top + height, max(left, 0) : left + width]
        inks = sprite.inks[max(-top, 0) : len(frame) - top, max(-left, 0) : len(frame) - left]
        np.maximum(under, inks, out=under)

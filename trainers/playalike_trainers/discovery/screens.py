"""Reads the screen as channels: the frame encoder's code, and how fast the picture moves."""

from collections.abc import Callable

import numpy as np

from playalike.arrays import Floats
from playalike.recordings.episode import Episode
from playalike_trainers.discovery.evidence import Channel, continued, screens_of

Encode = Callable[[Floats], Floats]
"""Screens (n, channels, height, width) in, codes (n, any) out."""

_MOTION = tuple(
    Channel(f"the picture's {way} motion", "motion", "motion") for way in ("sideways", "vertical")
)


class ScreenReader:
    def __init__(self, encode: Encode, code_size: int) -> None:
        self._encode = encode
        codes = (Channel(f"code {place}", "code", "code") for place in range(code_size))
        self.channels = [*codes, *_MOTION]

    def read(self, episode: Episode) -> tuple[Floats, Floats]:
        screens = screens_of(episode)
        rows = np.hstack([self._encode(screens), continued(picture_motion(screens))])
        return rows, np.zeros(0, np.float32)


def picture_motion(screens: Floats) -> Floats:
    """(n - 1, 2): the size of the optical flow across and down, in percent of the screen a frame.

    Unlike the code, it is the same whatever a level looks like.
    """
    grey = screens.mean(axis=1)
    change = np.abs(np.diff(grey, axis=0))
    down, across = (np.abs(slope) for slope in np.gradient(grey[1:] + grey[:-1], axis=(1, 2)))

    def total(first: Floats, second: Floats) -> Floats:
        return np.asarray(np.einsum("nij,nij->n", first, second))

    detail = total(across, across) + total(down, down) + 1e-6
    flow = np.column_stack([total(change, across), total(change, down)]) / detail[:, None]
    return np.asarray(200 * flow / grey.shape[:0:-1], np.float32)

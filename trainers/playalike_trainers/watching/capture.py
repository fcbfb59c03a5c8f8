"""Finds what a capture tool has done to the game's picture: an overlay, and a tint.

The encoder makes much of a change where the videos have none. A clock on a bright sky, or a sky
that is a shade off, would thus set every live frame far from every recorded one.
"""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage
from sklearn.metrics import pairwise_distances_argmin

from playalike.arrays import Bools, Floats

BLUR = 1.5
"""In pixels. That the game draws more sharply than a video is no overlay."""

RAREST = 0.01
MARGIN = 0.06
"""Compression moves a blurred colour by less than this."""

SQUARE = np.ones((3, 3), bool)
MOST_COVERED = 0.6

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Capture:
    """The overlay has `covered` (side, side) pixels, `beneath` which the game usually shows this.

    Elsewhere the game is brighter than the videos by `tint` (3, 1, 1).
    """

    covered: Bools
    beneath: Floats
    tint: Floats

    @classmethod
    def of(cls, filmed: Floats, live: Floats) -> Self:
        """Both are frames (n, 3, side, side), and need not show the same play."""
        soft, seen = (ndimage.gaussian_filter(some, BLUR, axes=(2, 3)) for some in (filmed, live))
        least, most = np.quantile(soft, [RAREST, 1 - RAREST], axis=0)
        unlike = ((seen < least - MARGIN) | (seen > most + MARGIN)).any(axis=1).mean(axis=0) > 0.5
        # A speck is a fine detail of the game, often of the player's own figure.
        covered = ndimage.binary_dilation(ndimage.binary_opening(unlike, SQUARE), SQUARE, 2)
        if covered.mean() > MOST_COVERED:
            logger.warning(
                "The game's picture looks unlike the videos. If training fails, check that the "
                "Screen Sensor has the camera that was filmed."
            )
            covered[:] = False
        tint = _tint(soft[..., ~covered], seen[..., ~covered])
        return cls(covered, np.median(live, axis=0), tint)

    def uncovered(self, frames: Floats) -> Floats:
        return np.where(self.covered, self.beneath, frames)


def _tint(filmed: Floats, live: Floats) -> Floats:
    """The usual difference between a live frame and the recorded one that is most like it."""
    twins = pairwise_distances_argmin(*(some.reshape(len(some), -1) for some in (live, filmed)))
    return np.asarray(np.median(live - filmed[twins], axis=(0, 2)))[:, None, None]

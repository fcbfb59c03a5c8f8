"""Measures how well the slider keeps its word."""

from collections.abc import Sequence

import numpy as np

from playalike.arrays import Floats
from playalike.evaluation.results import MixReading, SliderReading
from playalike.evaluation.yardstick import Yardstick
from playalike.measures import slider
from playalike.recordings.episode import Episode
from playalike.runtime.mix import name_mix

MOST_PERSONAS_FOR_EVERY_MIX = 4
MOST_BLENDS = 48


def mixes_to_try(personas: int) -> Floats:
    """Every mix in quarters; of many personas, an even spread of those of two at a time."""
    mixes = slider.quarter_mixes(personas, 4 if personas <= MOST_PERSONAS_FOR_EVERY_MIX else 2)
    is_pure = mixes.max(axis=1) == 1
    stride = max(-(-int((~is_pure).sum()) // MOST_BLENDS), 1)
    return np.asarray(mixes[is_pure | (np.arange(len(mixes)) % stride == 0)])


def read_slider(
    yardstick: Yardstick, mixes: Floats, played: Sequence[Sequence[Episode]], by_episode: bool
) -> SliderReading:
    """`played` has the episodes of each mix. `by_episode` is for personas that keep to a route."""
    meter: slider.ShareMeter = (
        slider.EpisodeMeter(yardstick.whole) if by_episode else yardstick.traits
    )
    readings = []
    for asked, episodes in zip(mixes, played, strict=True):
        measured = meter.shares(episodes)
        is_half_and_half = (asked == 0.5).sum() == 2 and not by_episode
        readings.append(
            MixReading(
                mix=name_mix(asked, yardstick.personas),
                asked=asked.tolist(),
                measured=measured.tolist(),
                error=slider.slider_error(asked, measured),
                episodes=len(episodes),
                completion=yardstick.completion(episodes),
                blended=slider.blended_share(meter, asked, episodes) if is_half_and_half else None,
            )
        )
    errors = [reading.error for reading in readings]
    blended = [reading.blended for reading in readings if reading.blended is not None]
    return SliderReading(
        shares_from="episodes" if by_episode else "traits",
        mean_error=float(np.mean(errors)),
        worst_error=max(errors),
        blended=float(np.mean(blended)) if blended else None,
        mixes=readings,
    )

"""Whether play reaches the end, and how long it takes."""

from collections.abc import Sequence

import numpy as np

from playalike.recordings.episode import Episode


def ended(episodes: Sequence[Episode]) -> list[Episode]:
    """Leaves out recordings that stop in mid-play: they say nothing of how it would have gone."""
    return [episode for episode in episodes if episode.ending != "cut_off"]


def completion(episodes: Sequence[Episode]) -> float:
    return float(np.mean([episode.completed for episode in episodes])) if episodes else 0.0


def duration(played: Sequence[Episode], recorded: Sequence[Episode]) -> float | None:
    """The median length of `played` over that of the recorded episodes that ended."""
    lengths = [len(episode) for episode in ended(recorded)]
    if not lengths:
        return None
    return float(np.median([len(episode) for episode in played]) / np.median(lengths))

"""Cuts endless takes into blocks, and sets some play aside for judging a model."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import excerpt, stretches

BLOCK_SECONDS = 60.0
FEWEST_TO_SPARE_ONE = 4


def by_persona(episodes: Iterable[Episode]) -> dict[str | None, list[Episode]]:
    """Personas in alphabetical order, after the unlabelled episodes."""
    groups: dict[str | None, list[Episode]] = {}
    for episode in sorted(episodes, key=lambda episode: episode.persona or ""):
        groups.setdefault(episode.persona, []).append(episode)
    return groups


def split_long(episodes: Sequence[Episode], seconds: float = BLOCK_SECONDS) -> list[Episode]:
    """Cut each take in which no episode ends into equal blocks of at least `seconds`."""
    with_endings = {episode.file for episode in episodes if episode.ending != "cut_off"}
    blocks = []
    for episode in episodes:
        count = min(int(episode.seconds / seconds), len(episode))
        if episode.file in with_endings or count < 2:
            blocks.append(episode)
        else:
            edges = (len(episode) * block // count for block in range(count + 1))
            blocks += [excerpt(episode, first, stop) for first, stop in pairwise(edges)]
    return blocks


def without_impossible_actions(episodes: Iterable[Episode]) -> list[Episode]:
    """Cut out the steps at which a Heuristic chose a number that its branch does not have."""
    kept = []
    for episode in episodes:
        chosen, sizes = episode.actions.discrete, episode.spec.actions.branches
        kept += stretches(episode, np.all((chosen >= 0) & (chosen < sizes), axis=1))
    return kept


def hold_out(
    episodes: Sequence[Episode], share: float, seed: int
) -> tuple[list[Episode], list[Episode]]:
    """The episodes to learn from, and about `share` of each persona's play to judge by.

    Whole episodes are held out where a persona has four or more. One with fewer gives up a
    stretch from inside each, so that all its starts and endings are still learnt; take durations
    and completion from `episodes` rather than from such stretches. Neither side holds an
    impossible action.
    """
    if not 0 < share < 1:
        raise ValueError(f"the share to hold out is {share}; it must be between 0 and 1")
    kept: list[Episode] = []
    held_out: list[Episode] = []
    for group in by_persona(without_impossible_actions(episodes)).values():
        divide = _spare_episodes if len(group) >= FEWEST_TO_SPARE_ONE else _spare_stretches
        learnt, spared = divide(group, share, np.random.default_rng(seed))
        kept += learnt
        held_out += spared
    return kept, held_out


def _spare_episodes(
    episodes: Sequence[Episode], share: float, random: np.random.Generator
) -> tuple[list[Episode], list[Episode]]:
    """Draws no episode that would take over half the play, or twice the share if that is more.

    Otherwise one long take among a few false starts could leave nothing to learn from.
    """
    wanted = int(np.clip(round(share * len(episodes)), 1, len(episodes) - 1))
    room = max(0.5, 2 * share) * sum(map(len, episodes))
    least = share / 2 * sum(map(len, episodes))
    chosen: set[int] = set()
    for place in random.permutation(len(episodes)).tolist():
        # The stub at the end of a take must not be all that is held out.
        if (len(chosen) < wanted or least > 0) and len(episodes[place]) <= room:
            chosen.add(place)
            room -= len(episodes[place])
            least -= len(episodes[place])
    return (
        [episode for place, episode in enumerate(episodes) if place not in chosen],
        [episodes[place] for place in sorted(chosen)],
    )


def _spare_stretches(
    episodes: Sequence[Episode], share: float, random: np.random.Generator
) -> tuple[list[Episode], list[Episode]]:
    kept, held_out = [], []
    for episode in episodes:
        length = min(max(round(share * len(episode)), 1), len(episode) - 2)
        if length < 1:
            kept.append(episode)
            continue
        first = int(random.integers(1, len(episode) - length))
        kept += [excerpt(episode, 0, first), excerpt(episode, first + length, len(episode))]
        held_out.append(excerpt(episode, first, first + length))
    return kept, held_out

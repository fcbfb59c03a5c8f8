"""A plain sentence on what sets a style apart."""

from collections.abc import Sequence

import numpy as np

from playalike.arrays import Bools, Floats
from playalike.recordings.episode import Episode
from playalike.recordings.imported import WORD_MARK
from playalike_trainers.discovery import differences
from playalike_trainers.discovery.traits import WINDOWS, Traits

MOST_TRAITS = 3
_WORTH_SAYING = 0.4
_LENGTH_RATIO = 1.2
# A designer knows what "jump" and "speed" mean, and has to look up state[4].
_PLAINNESS = {"choice": 3.0, "axis": 3.0, "motion": 2.0, "state": 1.0, "code": 0.0}


def telling_traits(traits: Traits, own: Bools) -> list[int]:
    """The traits in which these episodes most differ from the rest, one for each channel."""
    count = len(traits.channels)
    sides = np.flatnonzero(own), np.flatnonzero(~own)
    contrasts = np.abs(differences.contrast(traits.means, traits.variances, *sides))
    plainness = np.array([_PLAINNESS[channel.kind] for channel in traits.channels])
    used = traits.series.any(axis=(0, 1)) & (contrasts > _WORTH_SAYING)
    # A level is easier to picture than a rate of change.
    scores = (used * contrasts).reshape(2, count) * plainness * [[1.0], [0.5]]
    chosen: list[int] = []
    for place in np.argsort(-scores.max(axis=0), kind="stable"):
        trait = int(scores[:, place].argmax() * count + place)
        if len(chosen) == MOST_TRAITS or not scores[:, place].any():
            break
        if not any(_say_the_same(traits.means[:, [trait, other]]) for other in chosen):
            chosen.append(trait)
    return chosen


def _say_the_same(pair: Floats) -> bool:
    """As pressing a button and not pressing it do."""
    return bool(abs(np.corrcoef(pair.T).min()) > 0.999)


def telling_window(traits: Traits, own: Bools) -> int:
    """The window in which these episodes most differ from the rest; the middle, if none is left."""
    if own.all():
        return WINDOWS // 2
    gaps = traits.series[own].mean(axis=0) - traits.series[~own].mean(axis=0)
    return int(np.linalg.norm(gaps, axis=1).argmax())


def trait_name(traits: Traits, trait: int) -> str:
    is_change, place = divmod(trait, len(traits.channels))
    name = traits.channels[place].name
    return f"change in {name}" if is_change else name


def describe_style(traits: Traits, own: Bools, episodes: Sequence[Episode]) -> str:
    if own.all():
        return "No group of episodes stands clearly apart from the rest."
    clauses = [_clause(traits, trait, own) for trait in telling_traits(traits, own)]
    if any(channel.kind == "code" for channel in traits.channels):
        third = int(3 * (telling_window(traits, own) + 0.5) / WINDOWS)
        clauses.insert(0, f"looks most different {('early on', 'midway', 'near the end')[third]}")
    lengths = np.array([len(episode) for episode in episodes])
    ratio = np.median(lengths[own]) / np.median(lengths[~own])
    if not 1 / _LENGTH_RATIO < ratio < _LENGTH_RATIO:
        clauses.append(f"takes {ratio:.2g} times as long")
    sentence = "; ".join(clauses) or "differs a little in many things"
    return f"Compared with the rest: {sentence}."


def _clause(traits: Traits, trait: int, own: Bools) -> str:
    is_change, place = divmod(trait, len(traits.channels))
    channel = traits.channels[place]
    ours, theirs = traits.means[own, trait].mean(), traits.means[~own, trait].mean()
    more, shares = "more" if ours > theirs else "less", f"{ours:.0%} of steps against {theirs:.0%}"
    figures = f"{ours:.3g} against {theirs:.3g}"
    if channel.kind == "choice":
        return f"{'starts and stops' if is_change else 'uses'} {channel.name} {more} ({shares})"
    if is_change:
        return f"{channel.name} changes {more} from step to step ({figures})"
    if WORD_MARK in channel.name:
        return f"{channel.name} {more} often ({shares})"
    return f"{channel.name} is {'higher' if ours > theirs else 'lower'} ({figures})"

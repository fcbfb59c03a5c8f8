"""Finds the steps of a .demo file that nothing can be learnt from, and cuts them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from playalike.arrays import Bools
from playalike.games.spec import GameSpec
from playalike.recordings.demo.pairing import Span
from playalike.recordings.demo.table import Table
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import stretches
from playalike.recordings.source import Source

_ROUNDING = 1e-3


@dataclass(frozen=True)
class _Fault:
    """`steps` has a flag for every decision of the episodes, end to end."""

    kind: str
    description: str
    steps: Bools
    remedy: str
    spoils: bool = True


def screen(
    source: Source, table: Table, episodes: Sequence[Episode], spans: Sequence[Span]
) -> list[Episode]:
    """The sound stretches of a file's episodes. Each kind of fault is reported once."""
    firsts = np.cumsum([0, *map(len, episodes)])
    spoilt = np.zeros(firsts[-1], bool)
    for fault in _find_faults(table, episodes[0].spec, spans):
        steps = np.flatnonzero(fault.steps)
        if not len(steps):
            continue
        place = int(np.searchsorted(firsts, steps[0], "right")) - 1
        source.report(
            fault.kind,
            f"{source.path}: {fault.description} in {len(steps):,} of {len(spoilt):,} steps, first "
            f"at step {steps[0] - firsts[place]} of episode {episodes[place].index}. "
            f"{'They are left out. ' if fault.spoils else ''}{fault.remedy}",
        )
        spoilt[steps] |= fault.spoils
    if not spoilt.any():
        return list(episodes)
    return [
        stretch
        for episode, flags in zip(episodes, np.split(spoilt, firsts[1:-1]), strict=True)
        for stretch in stretches(episode, ~flags)
    ]


def _find_faults(table: Table, spec: GameSpec, spans: Sequence[Span]) -> Iterator[_Fault]:
    numbers = np.arange(len(table.rows))
    before = np.concatenate([numbers[span.decisions] for span in spans])
    after = np.concatenate([numbers[span.observations][1:] for span in spans])
    acting = np.concatenate([numbers[span.actions] for span in spans])
    finite = table.rows["finite"][before] & table.rows["finite"][after]
    mend = "Find where the game makes them."
    for index in spec.own_indices:
        name = spec.sensors[index].name or index
        yield _Fault("not_finite", f"sensor {name} is NaN or infinite", ~finite[:, index], mend)
    rewards = table.rows["reward"][before + 1]
    yield _Fault("not_finite", "the reward is NaN or infinite", ~np.isfinite(rewards), mend)
    if spec.actions.labels:
        missing = ~table.rows["acted"][acting]
        yield _Fault("bad_action", "the action is missing", missing, "Check the agent's Heuristic.")
    for label, values in zip(spec.actions.labels, table.rows["continuous"][acting].T, strict=False):
        yield _Fault("not_finite", f"action {label} is NaN or infinite", ~np.isfinite(values), mend)
        yield _Fault(
            "action_out_of_range",
            f"action {label} is outside -1 to 1",
            np.isfinite(values) & (np.abs(values) > 1 + _ROUNDING),
            "A bot stays within that range, so scale the action in the game.",
            spoils=False,
        )
    discrete, forbidden = table.rows["discrete"][acting], table.rows["forbidden"][before]
    for branch, size in enumerate(spec.actions.branches):
        chosen = discrete[:, branch]
        possible = (chosen >= 0) & (chosen < size)
        yield _Fault(
            "bad_action",
            f"the action of branch {branch} is outside 0 to {size - 1}",
            ~possible,
            "No bot can take such an action, so training leaves these steps out. Check the "
            "branch's size in Behavior Parameters against the agent's Heuristic.",
            spoils=False,
        )
        if not forbidden.any():
            continue
        columns = sum(spec.actions.branches[:branch]) + chosen * possible
        yield _Fault(
            "masked_action",
            f"the action of branch {branch} is one that the game's mask forbids",
            possible & forbidden[np.arange(len(chosen)), columns],
            "A bot cannot copy these; Heuristic is not held to masks, but models are.",
            spoils=False,
        )

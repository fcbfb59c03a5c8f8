"""How much each persona played, and whether that is enough to learn from."""

from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import BaseModel

from playalike.games.game import Actions
from playalike.games.spec import ActionSpec
from playalike.recordings.episode import Episode
from playalike.recordings.source import Problem

ENOUGH_DECISIONS = 3_000
MOSTLY_IDLE = 0.8
_DEAD_ZONE = 1e-3


class PersonaSummary(BaseModel):
    """`name` is None for unlabelled play, and `idle_share` for play that has no actions.

    A decision is idle when every axis is 0 and every branch is at its first choice.
    """

    name: str | None
    files: int
    episodes: int
    decisions: int
    minutes: float
    completed: int
    idle_share: float | None
    unused_actions: list[str]


def summarise(name: str | None, episodes: Sequence[Episode]) -> PersonaSummary:
    played = _actions_by_spec(episodes)
    idle = [_idle(actions) for actions in played.values()]
    return PersonaSummary(
        name=name,
        files=len({episode.file for episode in episodes}),
        episodes=len(episodes),
        decisions=sum(map(len, episodes)),
        minutes=sum(episode.seconds for episode in episodes) / 60,
        completed=sum(episode.completed for episode in episodes),
        idle_share=sum(idle) / sum(map(len, played.values())) if played else None,
        unused_actions=[label for pair in played.items() for label in _unused(*pair)],
    )


def find_shortcomings(persona: PersonaSummary) -> Iterator[Problem]:
    subject = f"The persona {persona.name}" if persona.name else "The unlabelled play"
    if persona.decisions < ENOUGH_DECISIONS:
        wanted = persona.minutes * ENOUGH_DECISIONS / persona.decisions
        yield Problem(
            kind="too_little_play",
            message=f"{subject} has only {persona.decisions:,} decisions ({persona.minutes:.1f} "
            f"minutes). Record at least {ENOUGH_DECISIONS:,} ({wanted:.1f} minutes).",
        )
    if persona.idle_share == 1:
        yield Problem(
            kind="idle",
            message=f"{subject} never acts: every action is 0. Check that the agent's Heuristic "
            "reads the controls, and that its Behavior Type is Heuristic Only.",
        )
    elif (persona.idle_share or 0) >= MOSTLY_IDLE:
        yield Problem(
            kind="idle",
            message=f"{subject} is idle in {persona.idle_share:.0%} of its decisions, so its bot "
            "will mostly wait. If that is not its style, trim the pauses with a manifest.",
        )


def _actions_by_spec(episodes: Sequence[Episode]) -> dict[ActionSpec, Actions]:
    """Takes with the same actions are pooled, whether or not each names them."""
    groups: dict[ActionSpec, list[Episode]] = {}
    for episode in episodes:
        spec = episode.spec.actions
        if spec.continuous or spec.branches:
            groups.setdefault(ActionSpec(spec.continuous, spec.branches), []).append(episode)
    return {
        max((episode.spec.actions for episode in group), key=lambda spec: len(spec.names)): (
            Actions.joined([episode.actions for episode in group])
        )
        for group in groups.values()
    }


def _idle(actions: Actions) -> int:
    busy = (np.abs(actions.continuous) > _DEAD_ZONE).any(axis=1) | actions.discrete.any(axis=1)
    return len(actions) - int(np.count_nonzero(busy))


def _unused(spec: ActionSpec, actions: Actions) -> list[str]:
    used = list(np.abs(actions.continuous).max(axis=0) > _DEAD_ZONE)
    for chosen, size in zip(actions.discrete.T, spec.branches, strict=True):
        used += list(np.isin(np.arange(size), chosen))
    return [label for label, seen in zip(spec.labels, used, strict=True) if not seen]

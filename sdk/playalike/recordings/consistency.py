"""Checks that recordings all describe the same agent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from playalike.errors import InputError
from playalike.games.matching import require_match
from playalike.games.spec import GameSpec
from playalike.recordings.episode import Episode
from playalike.recordings.source import Problem

REMEDY = "Move one of them out of the recordings, or record it again in the present game."


def require_consistent(episodes: Sequence[Episode]) -> GameSpec:
    """The spec that the episodes share, with whatever names and timing any of them knows.

    Bridge sensors may differ between episodes, so find them through each episode's own spec.
    """
    for problem in find_mismatches(episodes):
        raise InputError(problem.message)
    return _merge(list(dict.fromkeys(episode.spec for episode in episodes)))


def find_mismatches(episodes: Sequence[Episode]) -> Iterator[Problem]:
    """One problem for each file that differs from those that most files agree with."""
    files: dict[GameSpec, list[Path | None]] = {}
    for file, spec in dict.fromkeys((episode.file, episode.spec) for episode in episodes):
        files.setdefault(spec, []).append(file)
    accepted: list[GameSpec] = []
    for spec, _ in Counter({spec: len(found) for spec, found in files.items()}).most_common():
        problems = [_compare(spec, file, accepted, files) for file in files[spec]]
        if problems[0] is None:
            accepted.append(spec)
        yield from filter(None, problems)


def _compare(
    spec: GameSpec,
    file: Path | None,
    accepted: Sequence[GameSpec],
    files: dict[GameSpec, list[Path | None]],
) -> Problem | None:
    # A file with no timing or no sensor names matches two that differ, so try every one.
    try:
        for other in accepted:
            require_match(spec, _name(file), other, _name(files[other][0]), REMEDY)
    except InputError as error:
        return Problem(kind="mismatch", message=str(error), file=file)
    return None


def _name(file: Path | None) -> str:
    return str(file or "an episode")


def _merge(specs: Sequence[GameSpec]) -> GameSpec:
    named = max(specs, key=lambda spec: sum(bool(sensor.name) for sensor in spec.own_sensors))
    scenes = {spec.scene for spec in specs} - {None}
    return replace(
        named,
        actions=next((spec.actions for spec in specs if spec.actions.names), named.actions),
        timing=next((spec.timing for spec in specs if spec.timing), None),
        scene=scenes.pop() if len(scenes) == 1 else None,
    )

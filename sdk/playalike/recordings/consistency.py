"""What takes from different days have in common, and which of them do not go together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from playalike.errors import InputError
from playalike.games.matching import describe_differences, pair_sensors, rule_differences
from playalike.games.spec import GameSpec
from playalike.recordings.episode import Episode
from playalike.recordings.sensing import find_misfit, sensed_as
from playalike.recordings.source import Problem

REMEDY = "Move one of them out of the recordings, or record it again in the present game."


def newest(episodes: Sequence[Episode]) -> Episode:
    """One from the take that was written last, which stands for the game where none is at hand."""
    return max(_one_for_each_file(episodes), key=_recency)


def newest_spec(episodes: Sequence[Episode]) -> GameSpec:
    """The newest take's, with whatever action names and timing any take knows.

    Takes with other actions or another timing are refused; their sensors may differ.
    """
    for problem in _find_other_rules(episodes):
        raise InputError(problem.message)
    specs, spec = dict.fromkeys(episode.spec for episode in episodes), newest(episodes).spec
    scenes = {one.scene for one in specs} - {None}
    return replace(
        spec,
        actions=next((one.actions for one in (spec, *specs) if one.actions.names), spec.actions),
        timing=next((one.timing for one in specs if one.timing), None),
        scene=scenes.pop() if len(scenes) == 1 else None,
    )


def require_consistent(episodes: Sequence[Episode]) -> GameSpec:
    """The sensors that all episodes have, each in its shortest stack. See them by `sensed_as`.

    A sensor that has changed its shape is refused, as are takes with no sensor in common.
    """
    spec = newest_spec(episodes)
    shared = dict(enumerate(spec.own_sensors))
    for other in dict.fromkeys(episode.spec for episode in episodes):
        pairs = pair_sensors(other, spec)
        shared = {
            place: min(sensor, other.sensors[pairs[place]], key=lambda one: one.stack_size)
            if other.has_names
            else sensor
            for place, sensor in shared.items()
            if place in pairs
        }
    if shared:
        spec = replace(spec, sensors=tuple(shared.values()))
    sensed_as(_one_for_each_file(episodes), spec, _name(newest(episodes).file), REMEDY)
    return spec


def find_mismatches(episodes: Sequence[Episode]) -> list[Problem]:
    """What `train` would refuse if it had no game to go by."""
    problems = list(_find_other_rules(episodes))
    if problems or episodes[0].spec.actions.is_empty:
        return problems
    latest, takes = newest(episodes), _one_for_each_file(episodes)
    for take in takes:
        if message := find_misfit(take, latest.spec, f"the newest take, {latest.file}"):
            problems.append(Problem(kind="mismatch", message=message, file=take.file))
    if len(problems) <= len(takes) / 2:
        return problems
    message = f"{problems[0].message} In all, {len(problems)} takes do not match it."
    return [Problem(kind="mismatch", message=message, file=latest.file)]


def _find_other_rules(episodes: Sequence[Episode]) -> Iterator[Problem]:
    """The files whose actions or timing differ from those that most files agree with."""
    files: dict[GameSpec, list[Path | None]] = {}
    for episode in _one_for_each_file(episodes):
        rules = GameSpec("", (), episode.spec.actions, episode.spec.timing)
        files.setdefault(rules, []).append(episode.file)
    accepted: list[GameSpec] = []
    for rules in sorted(files, key=lambda rules: -len(files[rules])):
        # A file with no timing matches two that differ, so every one is tried.
        other = next((one for one in accepted if any(rule_differences(rules, one))), None)
        if other is None:
            accepted.append(rules)
            continue
        differences = list(rule_differences(rules, other))
        for file in files[rules]:
            cause = describe_differences(differences, _name(file), _name(files[other][0]))
            yield Problem(kind="mismatch", message=f"{cause} {REMEDY}", file=file)


def _one_for_each_file(episodes: Sequence[Episode]) -> list[Episode]:
    return list({episode.file or episode.spec: episode for episode in episodes}.values())


def _recency(episode: Episode) -> tuple[bool, int, str]:
    """Takes without sensor names are from before ML-Agents 1.9, whatever their files' dates."""
    written = episode.file.stat().st_mtime_ns if episode.file else 0
    return episode.spec.has_names, written, str(episode.file)


def _name(file: Path | None) -> str:
    return str(file or "an episode")

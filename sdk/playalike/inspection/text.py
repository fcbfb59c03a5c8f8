"""Specs, tables and problems as plain lines."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.recordings.source import Problem


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    """Never wrapped or shortened, since the cells hold paths that people copy."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows]


def spec_lines(spec: GameSpec) -> list[str]:
    rows = [["Behaviour", spec.behaviour]] if spec.behaviour else []
    rows += [[f"Sensor {i}", _describe_sensor(sensor)] for i, sensor in enumerate(spec.sensors)]
    rows.append(["Actions", _describe_actions(spec.actions)])
    timing = "" if spec.timing else " (assumed, as the timing is not stated)"
    rows.append(["Decisions", f"every {spec.seconds_per_decision:g} s{timing}"])
    return table_lines(rows)


def problem_lines(problems: Sequence[Problem]) -> list[str]:
    if not problems:
        return ["No problems found."]
    return ["Problems:", *(f"- {problem.message}" for problem in problems)]


def paragraphs(*groups: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in groups if lines)


def _describe_sensor(sensor: Sensor) -> str:
    notes = [
        note for note, holds in (("PNG", sensor.compressed), ("goal", sensor.is_goal)) if holds
    ]
    return " ".join([sensor.name, str(list(sensor.shape)), *notes]).strip()


def _describe_actions(actions: ActionSpec) -> str:
    parts = [f"{actions.continuous} continuous"] if actions.continuous else []
    parts += [f"discrete branches {list(actions.branches)}"] if actions.branches else []
    names = f": {', '.join(actions.names)}" if actions.names else ""
    return (" and ".join(parts) or "none") + names

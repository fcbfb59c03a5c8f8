"""The playtest's page. Findings are plain HTML; a script draws the map from the data made here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from playalike.arrays import Floats
from playalike.playtesting.analysis import Analysis
from playalike.playtesting.locating import points_of
from playalike.playtesting.play import Moment
from playalike.playtesting.records import record_of
from playalike.playtesting.results import (
    Change,
    EpisodeRecord,
    Finding,
    Note,
    PlaytestResults,
    describe_position,
)
from playalike.playtesting.world import World
from playalike.reports import charts
from playalike.reports.page import write_page
from playalike.reports.palette import colours_for

MOST_ROWS = 200
MOST_PATHS = 900
MOST_FLOORS = 6
MOST_CELLS_ACROSS = 160
MOST_HEAT_CELLS = 400_000

KIND_NAMES = {
    "stuck": "Stuck",
    "out_of_world": "Out of world",
    "exception": "Exception",
    "bad_observation": "Bad observation",
    "crash": "Crash",
    "freeze": "Freeze",
    "regression": "Regression",
    "lost": "Bot is lost",
    "unfamiliar": "Never seen",
    "fatal_fall": "Fatal fall",
}


def write_report(
    path: Path, results: PlaytestResults, analysis: Analysis, examples: Mapping[str, Moment]
) -> None:
    problems = [finding for finding in results.findings if finding.cause is None]
    shown = problems[:MOST_ROWS]
    pins = {entry.id: str(number) for number, entry in enumerate(shown, 1)}
    pins |= {note.id: chr(ord("A") + index) for index, note in enumerate(results.notes)}
    colours = colours_for(mix.mix for mix in results.mixes)
    has_map = any(trace.last_row for trace in analysis.world.traces) and analysis.world.has_probe
    entries: list[Finding | Note] = [*shown, *results.notes]
    write_page(
        path,
        "playtest.html",
        results=results,
        problems=shown,
        left_out=len(problems) - len(shown),
        pins=pins,
        kinds=KIND_NAMES,
        colours=colours,
        changes=[(change, *_change_cells(change)) for change in results.changes],
        durations=_durations(analysis.records, colours),
        playable=set(examples) if has_map else set(),
        map=_map_data(analysis, entries, pins, examples, colours) if has_map else None,
    )


def _durations(records: Sequence[EpisodeRecord], colours: Mapping[str, str]) -> str:
    seconds = defaultdict(list)
    for record in records:
        seconds[record.mix].append(record.seconds)
    shares = np.linspace(0, 1, 101)
    series = {mix: (np.quantile(seconds[mix], shares), shares) for mix in colours if mix in seconds}
    title = "Episodes that have ended, by game time"
    return charts.lines(title, series, x_label="seconds", percent=True, colours=colours)


def _change_cells(change: Change) -> tuple[str, str, str, str]:
    """The measure's name, its two values and the interval of their difference."""
    low, high = change.interval
    if change.measure in ("duration", "event"):
        name, unit = (
            ("Mean duration", " s")
            if change.measure == "duration"
            else (f"“{change.name}” an episode", "")
        )
        values = f"{change.before:.3g}{unit}", f"{change.after:.3g}{unit}"
        return name, *values, f"{low:+.2g} to {high:+.2g}{unit}"
    name = {"completion": "Completed", "delay": "Held up at", "area": "Reach"}[change.measure]
    name = f"{name} {describe_position(change.position)}"
    span = f"{100 * low:+.0f} to {100 * high:+.0f} points"
    return name, f"{change.before:.0%}", f"{change.after:.0%}", span


def _map_data(
    analysis: Analysis,
    entries: Sequence[Finding | Note],
    pins: Mapping[str, str],
    examples: Mapping[str, Moment],
    colours: Mapping[str, str],
) -> dict[str, Any]:
    world, mixes = analysis.world, list(colours)
    shown = _sample(analysis.records, len(mixes))
    indices = {name: len(shown) + index for index, name in enumerate(examples)}
    shown += [record_of(world, moment.trace, {}) for moment in examples.values()]
    across, up = world.axes
    floors = _floors(world, points_of(analysis.records or shown)[0])
    low, high = (bound[[across, up]] for bound in world.bounds)
    cell = max(world.near / 2.5, float((high - low).max()) / MOST_CELLS_ACROSS)
    return {
        "axes": [across, up],
        "bounds": [*(low - cell).tolist(), *(high + cell).tolist()],
        "cell": cell,
        "floors": floors,
        "near": world.near,
        "secondsPerDecision": world.seconds_per_decision,
        "mixes": [{"name": mix, "colour": colour} for mix, colour in colours.items()],
        "heat": _heat(world, mixes, floors, cell),
        "episodes": [
            {"mix": mixes.index(record.mix), **record.model_dump(exclude={"mix", "events"})}
            for record in shown
        ],
        "sampled": len(shown) - len(examples),
        "pins": [
            {
                "id": entry.id,
                "label": pins[entry.id],
                "title": entry.title,
                "note": isinstance(entry, Note),
                "position": entry.position,
                "episode": indices.get(entry.id),
            }
            for entry in entries
        ],
    }


def _sample(records: Sequence[EpisodeRecord], mixes: int) -> list[EpisodeRecord]:
    """Evenly from each mix, with room kept for the episodes that went wrong."""
    groups = defaultdict(list)
    for record in records:
        groups[record.mix, record.completed].append(record)
    room = max(MOST_PATHS // (2 * max(mixes, 1)), 1)
    return [record for group in groups.values() for record in group[:: -(-len(group) // room)]]


def _floors(world: World, points: Floats) -> list[float]:
    """Heights at which a good part of the walking is done. A 2D game has none."""
    level = points[1:, 1][np.abs(np.diff(points[:, 1])) < world.near / 50]
    floors: list[float] = []
    if 1 in world.axes or not len(level):
        return floors
    bands = (level / (world.near / 10)).round()
    _, which, counts = np.unique(bands, return_inverse=True, return_counts=True)
    for index in np.argsort(-counts)[: 10 * MOST_FLOORS]:
        height = float(np.median(level[which == index]))
        apart = all(abs(height - floor) > 0.9 * world.near for floor in floors)
        if apart and counts[index] >= len(level) / 100:
            floors.append(float(f"{height:.5g}"))
    return sorted(floors[:MOST_FLOORS])


def _heat(
    world: World, mixes: Sequence[str], floors: Sequence[float], cell: float
) -> list[list[int]]:
    """Rows of mix, floor, column, row and the number of episodes that came there."""
    visits = np.concatenate([np.zeros((0, 4), np.int32), *_visits(world, mixes, floors, cell)])
    if not len(visits):
        return []
    # One number for each row, as finding unique numbers is far quicker than unique rows.
    least, sizes = visits.min(axis=0), np.ptp(visits, axis=0) + 1
    codes, counts = np.unique(
        np.ravel_multi_index(tuple((visits - least).T), sizes), return_counts=True
    )
    rows = np.column_stack([np.transpose(np.unravel_index(codes, sizes)) + least, counts])
    return [*rows[np.argsort(-counts)[:MOST_HEAT_CELLS]].tolist()]


def _visits(
    world: World, mixes: Sequence[str], floors: Sequence[float], cell: float
) -> Iterator[Any]:
    ceilings = np.array(floors[1:]) - world.near / 4
    for trace in [trace for trace in world.traces if trace.counted] or world.traces:
        points = trace.places[world.holds(trace.places)]
        columns = np.floor(points[:, list(world.axes)] / cell).astype(np.int32)
        storeys = np.searchsorted(ceilings, points[:, 1])
        cells = set(zip(storeys.tolist(), *columns.T.tolist(), strict=True))
        yield np.array([(mixes.index(trace.mix), *cell) for cell in cells], np.int32).reshape(-1, 4)

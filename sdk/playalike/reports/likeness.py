"""The pictures that show a bot beside its recordings, for the evaluation and training pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from playalike.arrays import Floats
from playalike.evaluation.results import SliderReading
from playalike.evaluation.trial import Trial
from playalike.games.spec import ActionSpec
from playalike.measures.traits import actions_of, decision_traits
from playalike.recordings.episode import Episode
from playalike.reports import charts, maps
from playalike.reports.palette import colours_for

PATHS_SHOWN = 3
STICK_STEPS = np.linspace(-1, 1, 7)
MOST_CHOICES_SHOWN = 16
RECORDED_COLOUR = "#8a8f98"


@dataclass(frozen=True)
class Gallery:
    """One persona's pictures."""

    controls: list[Markup]
    routes: list[Markup]


def likeness_context(trial: Trial) -> dict[str, object]:
    """What the template likeness.html needs."""
    personas = [likeness.persona for likeness in trial.evaluation.personas]
    colours, reading = colours_for(personas), trial.evaluation.slider
    sides = zip(personas, trial.recorded, trial.played, strict=True)
    return {
        "evaluation": trial.evaluation,
        "galleries": [
            _gallery(recorded, played, colours[name]) for name, recorded, played in sides
        ],
        "slider_plot": reading and _slider_plot(reading, personas),
    }


def _gallery(recorded: Sequence[Episode], played: Sequence[Episode], colour: str) -> Gallery:
    sides = {"recordings": recorded, "bot": played} if recorded else {"bot": played}
    colours = {"recordings": RECORDED_COLOUR, "bot": colour}
    spec = max((some[0].spec.actions for some in sides.values()), key=lambda spec: len(spec.names))
    use = {
        side: decision_traits(actions_of(episodes), spec.branches).mean(axis=0)
        for side, episodes in sides.items()
    }
    axes, choices = spec.labels[: spec.continuous], spec.labels[spec.continuous :]
    labels = [*axes, *(f"size of {axis}" for axis in axes), *choices]
    controls = [charts.bars("Use of each control", labels, use, colours=colours)]
    controls += [_joint(side, episodes, spec) for side, episodes in sides.items()]
    routes = {side: _typical_routes(episodes) for side, episodes in sides.items()}
    walks = [
        maps.paths(f"{side.capitalize()}: paths", {side: some}, animated=True, colours=colours)
        for side, some in routes.items()
        if some
    ]
    return Gallery(controls, walks)


def _typical_routes(episodes: Sequence[Episode]) -> list[Floats]:
    """Those of middling length, moved to a common start since each may be in another level."""
    middle = np.median([len(episode) for episode in episodes])
    typical = sorted(episodes, key=lambda episode: abs(len(episode) - middle))[:PATHS_SHOWN]
    return [path - path[0] for episode in typical if (path := episode.positions) is not None]


def _joint(side: str, episodes: Sequence[Episode], spec: ActionSpec) -> Markup:
    """The first two controls against each other; a lone control against its own next value."""
    columns, names = _controls(episodes, spec)
    if len(columns) == 1:
        rows, across, title = columns[0][:-1], columns[0][1:], "action, then next"
    else:
        branches = (f"branch {branch}" for branch in range(len(spec.branches)))
        down, along, *_ = *spec.labels[: spec.continuous], *branches
        rows, across, title = columns[0], columns[1], f"{down} (row) by {along}"
    row_names, across_names = names[0], names[min(1, len(names) - 1)]
    counts = np.zeros((len(row_names), len(across_names)))
    np.add.at(counts, (rows, across), 1)
    shown = slice(MOST_CHOICES_SHOWN)
    return charts.heatmap(
        f"{side.capitalize()}: {title}",
        (counts[shown, shown] / max(counts.sum(), 1)).round(2),
        row_names[shown],
        across_names[shown],
        percent=True,
    )


def _controls(
    episodes: Sequence[Episode], spec: ActionSpec
) -> tuple[list[np.ndarray], list[Sequence[str]]]:
    """Each control's values as bin numbers, and the names of its bins."""
    actions = actions_of(episodes)
    bins = np.abs(actions.continuous[..., None] - STICK_STEPS).argmin(axis=2)
    names: list[Sequence[str]] = [[f"{step:.1f}" for step in STICK_STEPS]] * spec.continuous
    first = spec.continuous
    for size in spec.branches:
        names.append(spec.labels[first : first + size])
        first += size
    return [*bins.T, *actions.discrete.T], names


def _slider_plot(reading: SliderReading, personas: Sequence[str]) -> Markup:
    asked = np.array([mix.asked for mix in reading.mixes]).T
    measured = np.array([mix.measured for mix in reading.mixes]).T
    return charts.scatter(
        "Share asked for against share played",
        dict(zip(personas, zip(asked, measured, strict=True), strict=True)),
        x_label="asked for",
        y_label="measured",
        notes={name: [mix.mix for mix in reading.mixes] for name in personas},
    )

"""The page about the styles that `discover` found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

import numpy as np
from markupsafe import Markup
from PIL import Image

from playalike.arrays import Floats, Pixels
from playalike.recordings.discovery import Discovery, Placed
from playalike.reports import charts, maps, pictures
from playalike.reports.page import write_page
from playalike.reports.palette import colours_for

MOST_UNUSUAL = 10
MOST_DOTS = 2000
MOST_LISTED = 500
_FASTEST_CLIP = 0.15
"""The most seconds that a frame is shown for, so that a long episode is played fast."""


@dataclass(frozen=True)
class Clip:
    frames: Sequence[Pixels]
    seconds_each: float


@dataclass(frozen=True)
class Comparison:
    """A style's frame and its rival's, with RISER and RISERD maps for each kind of mask."""

    rival: str
    frames: Sequence[Pixels]
    attention: Mapping[str, Floats]
    difference: Mapping[str, Floats]
    transition: Sequence[Pixels]
    average: Clip | None


@dataclass
class Gallery:
    """By style, except `courses`, which has each style's mean over time for each trait.

    A style's first route is the typical one. Where `traced` names a channel, the routes are
    that channel over time instead of places.
    """

    clips: dict[str, Clip] = field(default_factory=dict)
    routes: dict[str, list[Floats]] = field(default_factory=dict)
    traced: str | None = None
    courses: dict[str, dict[str, Floats]] = field(default_factory=dict)
    comparisons: dict[str, Comparison] = field(default_factory=dict)


def write_discovery_page(path: Path, found: Discovery, gallery: Gallery) -> None:
    colours = colours_for(found.styles)
    labels = _labels(found.episodes)
    rows = list(zip(labels, found.episodes, strict=True))
    write_page(
        path,
        "discovery.html",
        found=found,
        colours=colours,
        labels=labels,
        typical={name: _typical(name, gallery, colours) for name in found.styles},
        comparisons={name: _compared(name, one) for name, one in gallery.comparisons.items()},
        overview=_overview(found, labels, gallery, colours),
        courses=[_course(trait, means, colours) for trait, means in gallery.courses.items()],
        unusual=sorted(rows, key=lambda row: -row[1].distance_novelty)[:MOST_UNUSUAL],
        listed={
            name: [label for label, one in rows if one.style == name][:MOST_LISTED]
            for name in found.styles
        },
    )


def _labels(episodes: Sequence[Placed]) -> list[str]:
    """Short names, which leave out the folder that all share and an index that says nothing."""
    steps = zip(*{episode.file.parent.parts for episode in episodes}, strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, steps)))
    numbered = {episode.file for episode in episodes if episode.index}
    divided = {episode.file for episode in episodes if episode.first_decision}
    return [
        "/".join(one.file.parts[shared:])
        + f" #{one.index}" * (one.file in numbered)
        + f" from step {one.first_decision:,}" * (one.file in divided)
        for one in episodes
    ]


def _overview(
    found: Discovery, labels: Sequence[str], gallery: Gallery, colours: Mapping[str, str]
) -> list[Markup]:
    shown = range(0, len(labels), -(-len(labels) // MOST_DOTS))
    members = {name: [i for i in shown if found.episodes[i].style == name] for name in colours}
    x, y = np.array([episode.projection for episode in found.episodes]).T
    figures = [
        charts.scatter(
            "Every episode: the nearer two dots, the more alike the play",
            {name: (x[own], y[own]) for name, own in members.items()},
            notes={name: [labels[i] for i in own] for name, own in members.items()},
            colours=colours,
        )
    ]
    if len(found.styles) > 1:
        title = "Mean distance between episodes (group average linkage)"
        figures.append(
            charts.heatmap(title, np.round(found.linkage, 2), found.styles, found.styles)
        )
    if gallery.routes and gallery.traced is None:
        figures.append(maps.paths("Routes of the most typical", gallery.routes, colours=colours))
    return figures


def _course(trait: str, means: Mapping[str, Floats], colours: Mapping[str, str]) -> Markup:
    series = {name: (100 * (np.arange(len(y)) + 0.5) / len(y), y) for name, y in means.items()}
    return charts.lines(trait, series, x_label="percent of the episode", colours=colours)


def _typical(name: str, gallery: Gallery, colours: Mapping[str, str]) -> Markup:
    if name in gallery.clips:
        return _clip("A typical episode", gallery.clips[name])
    if name not in gallery.routes:
        return Markup()
    title = "A typical episode" + (f": {gallery.traced} over time" if gallery.traced else "")
    return maps.paths(title, {name: gallery.routes[name][:1]}, animated=True, colours=colours)


def _clip(title: str, clip: Clip) -> Markup:
    return pictures.clip(title, clip.frames, 1 / min(clip.seconds_each, _FASTEST_CLIP))


def _compared(name: str, comparison: Comparison) -> dict[str, list[Markup]]:
    ours, theirs = comparison.frames
    stills = {name: ours, f"The matching moment of {comparison.rival}": theirs}
    for title, heats in (("RISER", comparison.attention), ("RISERD", comparison.difference)):
        stills |= {f"{title}, {masks}": _lit(ours, heat) for masks, heat in heats.items()}
    decoded = []
    if comparison.average is not None:
        decoded.append(_clip("The style's average episode", comparison.average))
    if comparison.transition:
        there_and_back = [*comparison.transition, *comparison.transition[::-1]]
        decoded.append(pictures.clip("From the one frame to the other", there_and_back, 5))
    return {
        "stills": [pictures.clip(title, [still]) for title, still in stills.items()],
        "decoded": decoded,
    }


def _lit(picture: Pixels, heat: Floats) -> Pixels:
    """The picture in grey, glowing where the heat is above its median."""
    above = np.maximum(heat - np.median(heat), 0)
    image = Image.fromarray(picture)
    glow = Image.fromarray((200 * above / (above.max() or 1)).astype(np.uint8))
    mask = glow.resize(image.size, Image.Resampling.NEAREST)
    grey = image.convert("L").convert("RGB")
    return np.asarray(Image.composite(Image.new("RGB", image.size, "#ff5a1f"), grey, mask))

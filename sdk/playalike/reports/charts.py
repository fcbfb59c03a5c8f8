"""Charts as inline SVG. Each returns a figure to place in a template as `{{ chart }}`.

Series take the palette's colours in order, unless `colours` gives them by name. Values that are
not finite are left out.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from playalike.reports.drawing import WIDTH, Axis, element, figure, label, trace
from playalike.reports.palette import colours_for

LEFT, RIGHT, TOP, BOTTOM, HEIGHT = 56, WIDTH - 16, 10, 220, 262
LETTER_WIDTH = 6.2
LONGEST_LABEL = 22

Series = Mapping[str, tuple[ArrayLike, ArrayLike]]
"""The x values and the y values of each name."""


def lines(
    title: str,
    series: Series,
    *,
    x_label: str = "",
    y_label: str = "",
    percent: bool = False,
    dashed: Sequence[str] = (),
    colours: Mapping[str, str] | None = None,
) -> Markup:
    """`percent` shows y values as shares of 1. `dashed` names series drawn as reference lines."""
    colours = colours or colours_for(series)
    across = Axis.covering((x for x, _ in series.values()), LEFT, RIGHT)
    up = Axis.covering([*(y for _, y in series.values()), [0, 1] if percent else []], BOTTOM, TOP)
    parts = [*_vertical(up, y_label, percent), *_horizontal(across, x_label)]
    for name, (x, y) in series.items():
        style = "line dashed" if name in dashed else "line"
        parts.append(element("path", d=trace(across(x), up(y)), class_=style, stroke=colours[name]))
        if name not in dashed and np.size(x) <= 30:
            parts.extend(_dots(across(x), up(y), colours[name], [name] * np.size(x)))
    return figure(title, parts, HEIGHT, {name: colours[name] for name in series})


def scatter(
    title: str,
    series: Series,
    *,
    x_label: str = "",
    y_label: str = "",
    notes: Mapping[str, Sequence[str]] | None = None,
    colours: Mapping[str, str] | None = None,
) -> Markup:
    """`notes` has the text that each point shows under the pointer."""
    colours = colours or colours_for(series)
    across = Axis.covering((x for x, _ in series.values()), LEFT + 8, RIGHT - 8)
    up = Axis.covering((y for _, y in series.values()), BOTTOM - 8, TOP + 8)
    parts = [*_vertical(up, y_label, False), *_horizontal(across, x_label)]
    for name, (x, y) in series.items():
        tips = notes[name] if notes else [name] * np.size(x)
        parts.extend(_dots(across(x), up(y), colours[name], tips))
    return figure(title, parts, HEIGHT, {name: colours[name] for name in series})


def bars(
    title: str,
    groups: Sequence[str],
    series: Mapping[str, ArrayLike],
    *,
    y_label: str = "",
    percent: bool = False,
    colours: Mapping[str, str] | None = None,
) -> Markup:
    """Each series has one value for each of `groups`."""
    colours = colours or colours_for(series)
    up = Axis.covering([*series.values(), [0]], BOTTOM, TOP)
    slot = (RIGHT - LEFT) / max(len(groups), 1)
    width = min(0.8 * slot / max(len(series), 1), 44)
    centres = LEFT + slot * (np.arange(len(groups)) + 0.5)
    parts = list(_vertical(up, y_label, percent))
    for index, (name, values) in enumerate(series.items()):
        lefts = centres + (index - len(series) / 2) * width
        for group, left, value in zip(groups, lefts, np.asarray(values, float), strict=True):
            if np.isfinite(value):
                top, bottom = sorted(up([value, 0]))
                tip = element("title", f"{name}, {group}: {_format(value, percent)}")
                box = {"x": left, "y": top, "width": width * 0.92, "height": bottom - top}
                parts.append(element("rect", tip, rx=2, fill=colours[name], **box))
    names, depth = _column_names(groups, centres, slot, BOTTOM)
    return figure(title, parts + names, BOTTOM + depth, {name: colours[name] for name in series})


def heatmap(
    title: str,
    values: ArrayLike,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    percent: bool = False,
) -> Markup:
    """A table of (rows, columns) values, the larger the darker."""
    table = np.asarray(values, float).reshape(len(rows), len(columns))
    shade = Axis.covering([table, [0]], 0.04, 0.85)
    left = 12 + LETTER_WIDTH * max((len(_shortened(row)) for row in rows), default=0)
    width = (RIGHT - left) / max(len(columns), 1)
    height = min(width, 34, 440 / max(len(rows), 1))
    parts = [
        label(_shortened(row), left - 6, (i + 0.5) * height + 4, "end")
        for i, row in enumerate(rows)
    ]
    for i, j in np.argwhere(np.isfinite(table)):
        x, y, text = left + j * width, i * height, _format(table[i, j], percent)
        tip = element("title", f"{rows[i]}, {columns[j]}: {text}")
        box = {"x": x, "y": y, "width": width * 0.98, "height": height * 0.96}
        parts.append(element("rect", tip, class_="heat", opacity=float(shade(table[i, j])), **box))
        if width >= 32 and height >= 14:
            parts.append(element("g", label(text, x + width / 2, y + height / 2 + 4), class_="ink"))
    centres = left + width * (np.arange(len(columns)) + 0.5)
    names, depth = _column_names(columns, centres, width, len(rows) * height)
    return figure(title, parts + names, len(rows) * height + depth)


def _vertical(up: Axis, name: str, percent: bool) -> Iterator[Markup]:
    for value, y in up.ticks():
        yield element("line", x1=LEFT, x2=RIGHT, y1=y, y2=y, class_="grid")
        yield label(_format(value, percent), LEFT - 6, y + 4, "end")
    yield label(name, 11, (TOP + BOTTOM) / 2, angle=-90)


def _horizontal(across: Axis, name: str) -> Iterator[Markup]:
    for value, x in across.ticks():
        yield label(_format(value, False), x, BOTTOM + 17)
    yield label(name, (LEFT + RIGHT) / 2, HEIGHT - 6)


def _dots(
    xs: Iterable[float], ys: Iterable[float], colour: str, tips: Sequence[str]
) -> Iterator[Markup]:
    for x, y, tip in zip(xs, ys, tips, strict=True):
        if np.isfinite([x, y]).all():
            yield element("circle", element("title", tip), cx=x, cy=y, r=3.2, fill=colour)


def _column_names(
    names: Sequence[str], centres: Iterable[float], room: float, top: float
) -> tuple[list[Markup], float]:
    """Labels under columns, slanted where they would touch, and the height that they need."""
    texts = [_shortened(name) for name in names]
    widest = LETTER_WIDTH * max(map(len, texts), default=0)
    anchor, angle, depth = ("middle", 0, 24.0) if widest < room else ("end", -35, 24 + 0.6 * widest)
    placed = zip(texts, centres, strict=True)
    return [label(text, x, top + 16, anchor, angle) for text, x in placed], depth


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"


def _format(value: float, percent: bool) -> str:
    if percent:
        return f"{100 * value:.3g}%"
    if abs(value) >= 1e6:
        return f"{value / 1e6:.4g}M"
    return f"{value / 1e3:.4g}k" if abs(value) >= 1e4 else f"{value:.4g}"

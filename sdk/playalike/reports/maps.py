"""Paths through a level, drawn still or moving."""

from collections.abc import Mapping, Sequence

import numpy as np
from markupsafe import Markup

from playalike.arrays import Floats
from playalike.measures.space import map_axes
from playalike.reports.drawing import WIDTH, Axis, element, figure, trace
from playalike.reports.palette import colours_for

MARGIN = 12
POINTS_A_PATH = 250
LOOP_SECONDS = 10


def paths(
    title: str,
    routes: Mapping[str, Sequence[Floats]],
    *,
    animated: bool = False,
    colours: Mapping[str, str] | None = None,
) -> Markup:
    """Each name's paths at one scale, with a dot where each ends.

    A path is (n, 2), or (n, 3) world positions, seen from above or, in a 2D game, from the front.
    When `animated`, the dots walk their paths together, one row to a tick.
    """
    colours = colours or colours_for(routes)
    named = [(name, path) for name, group in routes.items() for path in group if len(path)]
    points = np.concatenate([path for _, path in named] or [np.zeros((1, 2))])
    first, second = map_axes(points) if points.shape[1] == 3 else (0, 1)
    across, up, height = _equal_axes(points[:, first], points[:, second])
    longest = max((len(path) for _, path in named), default=1)
    stride = -(-longest // POINTS_A_PATH)
    parts = [element("rect", width=WIDTH, height=height, rx=8, class_="ground")]
    for name, path in named:
        kept = path[np.r_[0 : len(path) - 1 : stride, -1]]
        x, y = across(kept[:, first]), up(kept[:, second])
        parts.append(element("path", d=trace(x, y), class_="route", stroke=colours[name]))
        known = np.isfinite(x + y)
        if known.any():
            walk = _walk(x[known], y[known], len(path) / longest) if animated else ""
            end = {"cx": x[known][-1], "cy": y[known][-1], "r": 5 if animated else 2.5}
            parts.append(element("circle", walk, fill=colours[name], **end))
    return figure(title, parts, height, {name: colours[name] for name in routes})


def _equal_axes(x: Floats, y: Floats) -> tuple[Axis, Axis, float]:
    wide, tall = Axis.covering([x], 0, 1), Axis.covering([y], 0, 1)
    width, height = wide.high - wide.low, tall.high - tall.low
    scale = (WIDTH - 2 * MARGIN) / max(width, height)
    left = (WIDTH - width * scale) / 2
    across = Axis(wide.low, wide.high, left, left + width * scale)
    up = Axis(tall.low, tall.high, MARGIN + height * scale, MARGIN)
    return across, up, height * scale + 2 * MARGIN


def _walk(x: Floats, y: Floats, share_of_loop: float) -> Markup:
    """SMIL needs no script, so the picture also moves where scripts are blocked."""
    times = ";".join(f"{time:.4f}" for time in [*np.linspace(0, 0.9 * share_of_loop, len(x)), 1])
    return Markup().join(
        element(
            "animate",
            attributeName=name,
            values=";".join(f"{value:.1f}" for value in [*values, values[-1]]),
            keyTimes=times,
            dur=f"{LOOP_SECONDS}s",
            repeatCount="indefinite",
        )
        for name, values in (("cx", x), ("cy", y))
    )

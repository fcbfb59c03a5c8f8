"""What every plot is made of: escaped elements, axes, and a figure with a legend."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from playalike.arrays import Floats

WIDTH = 480


def element(tag: str, /, *children: str, **attributes: str | float | None) -> Markup:
    """Children and values are escaped. `class_` gives class, `stroke_width` stroke-width."""
    pairs = Markup().join(
        Markup(' {}="{}"').format(
            name.rstrip("_").replace("_", "-"), value if isinstance(value, str) else f"{value:.5g}"
        )
        for name, value in attributes.items()
        if value is not None
    )
    return Markup("<{0}{1}>{2}</{0}>").format(tag, pairs, Markup().join(children))


def label(text: str, x: float, y: float, anchor: str = "middle", angle: float = 0) -> Markup:
    turn = f"rotate({angle} {x:.1f} {y:.1f})" if angle else None
    return element("text", text, x=x, y=y, text_anchor=anchor, transform=turn)


def trace(x: Floats, y: Floats) -> str:
    """SVG path data through these points, lifting the pen over those that are not finite."""
    known = np.isfinite(x) & np.isfinite(y)
    commands = np.where(np.r_[False, known[:-1]], "L", "M")
    return "".join(
        f"{command}{across:.1f} {down:.1f}"
        for command, across, down in zip(commands[known], x[known], y[known], strict=True)
    )


def figure(
    title: str, parts: Iterable[Markup], height: float, legend: Mapping[str, str] | None = None
) -> Markup:
    """A captioned drawing. `legend` gives the colour of each name."""
    keys = (
        element("span", element("i", class_="swatch", style=f"background:{colour}"), name)
        for name, colour in (legend or {}).items()
    )
    return element(
        "figure",
        element("figcaption", title),
        element("svg", *parts, viewBox=f"0 0 {WIDTH} {height:.0f}", role="img", aria_label=title),
        element("div", *keys, class_="legend"),
    )


@dataclass(frozen=True)
class Axis:
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def covering(cls, values: Iterable[ArrayLike], start: float, end: float) -> Self:
        joined = np.concatenate([np.zeros(0), *map(np.ravel, values)])
        known = joined[np.isfinite(joined)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        return cls(low, high if high > low else low + (abs(low) or 1), start, end)

    def __call__(self, values: ArrayLike) -> Floats:
        share = (np.asarray(values, float) - self.low) / (self.high - self.low)
        return np.asarray(self.start + share * (self.end - self.start))

    def ticks(self) -> list[tuple[float, float]]:
        """Three to six round values, each with its pixel."""
        rough = (self.high - self.low) / 5
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough)
        counts = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(count * step, float(self(count * step))) for count in counts]

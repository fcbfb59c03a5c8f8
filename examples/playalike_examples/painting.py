"""Draws shapes given in world units, north up, with height shown as a lean to the north-east."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from playalike.arrays import Pixels
from playalike_examples.plane import Points

Colour = tuple[int, int, int] | tuple[int, int, int, int]

LEAN = 0.22 + 0.1j
"""Where a point appears to move when it rises by one unit."""

SHADOW = (10, 14, 30, 80)
OVERSAMPLING = 2
"""Pillow does not smooth edges, so pictures are drawn this much larger and then shrunk."""


def shaded(colour: Colour, light: float) -> Colour:
    red, green, blue = (min(255, round(channel * light)) for channel in colour[:3])
    return red, green, blue


class Painter:
    """Paints on a square image that shows `span` units each way, with `centre` in the middle."""

    def __init__(self, image: Image.Image, centre: complex, span: float) -> None:
        self._image = image
        self._draw = ImageDraw.Draw(image, "RGBA")
        self._scale = image.width / span
        self._top_left = centre + span * (0.5 - 0.5j)

    @classmethod
    def blank(cls, size: int, centre: complex, span: float, colour: Colour) -> "Painter":
        return cls(Image.new("RGB", (size * OVERSAMPLING,) * 2, colour), centre, span)

    def polygon(self, points: Iterable[complex], colour: Colour) -> None:
        self._draw.polygon([self._pixel(point) for point in points], colour)

    def shape(self, outline: Iterable[complex], at: complex, turn: complex, colour: Colour) -> None:
        """A polygon given in the frame of something that stands `at` and faces `turn`."""
        self.polygon((at + turn * point for point in outline), colour)

    def line(self, points: Iterable[complex], width: float, colour: Colour) -> None:
        pixels = [self._pixel(point) for point in points]
        self._draw.line(pixels, colour, max(1, round(width * self._scale)))

    def disc(self, centre: complex, radius: float, colour: Colour) -> None:
        corner = radius * (1 - 1j)
        self._draw.ellipse([self._pixel(centre + corner), self._pixel(centre - corner)], colour)

    def tree(self, foot: complex, radius: float, height: float, colour: Colour) -> None:
        self.disc(foot, radius, SHADOW)
        for share, width, light in ((0.35, 1, 0.75), (0.7, 0.78, 1), (1, 0.45, 1.25)):
            self.disc(foot + LEAN * height * share, radius * width, shaded(colour, light))

    def gauge(self, row: int, share: float, colour: Colour) -> None:
        """A bar in the top left corner, `share` full."""
        unit = self._image.width / 64
        top = unit * (2 + 2.5 * row)
        for length, fill in ((1, (0, 0, 0, 140)), (share, colour)):
            if length > 0:
                self._draw.rectangle(
                    (2 * unit, top, (2 + 14 * length) * unit, top + 1.5 * unit), fill
                )

    def image(self) -> Image.Image:
        return self._image.reduce(OVERSAMPLING)

    def pixels(self) -> Pixels:
        return np.array(self.image())

    def _pixel(self, point: complex) -> tuple[float, float]:
        offset = (point - self._top_left) * self._scale
        return offset.imag, -offset.real


class Trails:
    """Each agent's last few positions, which show its style in a still picture."""

    def __init__(self, agents: int, length: int) -> None:
        self._points = np.zeros((length, agents), complex)
        self._oldest = 0

    def begin(self, agent: int, point: complex) -> None:
        self._points[:, agent] = point

    def extend(self, points: Points) -> None:
        self._points[self._oldest] = points
        self._oldest = (self._oldest + 1) % len(self._points)

    def of(self, agent: int) -> list[complex]:
        points: list[complex] = self._points[:, agent].tolist()
        return points[self._oldest :] + points[: self._oldest]

"""A slider for each persona, set with the mouse or the number keys."""

from collections.abc import Sequence

import numpy as np
import pygame

from playalike.arrays import Floats
from playalike.interactive.window import PANEL, TEXT, Sheet, pressed_key
from playalike.reports.palette import colour
from playalike.runtime.mix import parse_mix

ROW_HEIGHT = 52
AREA = pygame.Rect(PANEL.left, PANEL.top + 90, PANEL.width, 370)
TRACK = "#343b4a"
KNOB_RADIUS = 9
NUMBER_KEYS = tuple("123456789")


class Sliders:
    """Each is set from 0 to 1 by itself, as in Unity. `mix` is their values scaled to sum to 1."""

    def __init__(self, personas: Sequence[str], weights: Floats) -> None:
        self._personas = personas
        self._values = np.array(weights, float)
        self._dragged: int | None = None
        height = min(ROW_HEIGHT, AREA.height // len(personas))
        self.rows = [
            pygame.Rect(AREA.left, AREA.top + index * height, AREA.width, height)
            for index in range(len(personas))
        ]

    @property
    def mix(self) -> Floats:
        return parse_mix(dict(zip(self._personas, self._values, strict=True)), self._personas)

    def handle(self, event: pygame.Event) -> None:
        if (key := pressed_key(event)) in NUMBER_KEYS[: len(self.rows)]:
            self._values = np.eye(len(self.rows))[NUMBER_KEYS.index(key)]
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            grips = [row.inflate(2 * KNOB_RADIUS, 0) for row in self.rows]
            hits = (index for index, grip in enumerate(grips) if grip.collidepoint(event.pos))
            self._dragged = next(hits, None)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragged = None
        if self._dragged is not None and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            self._values[self._dragged] = np.clip((event.pos[0] - AREA.left) / AREA.width, 0, 1)

    def paint(self, sheet: Sheet) -> None:
        surface, mix = sheet.surface, self.mix
        for index, row in enumerate(self.rows):
            share = sheet.font.render(f"{mix[index]:.0%}", True, TEXT)
            name = sheet.font.render(f"{index + 1}  {self._personas[index]}", True, TEXT)
            surface.blit(name, row, area=(0, 0, row.width - 50, row.height))
            surface.blit(share, share.get_rect(topright=row.topright))
            track = pygame.Rect(row.left, row.top + max(17, row.height // 2), row.width, 6)
            pygame.draw.rect(surface, TRACK, track, border_radius=3)
            track.width = round(row.width * self._values[index])
            pygame.draw.rect(surface, colour(index), track, border_radius=3)
            pygame.draw.circle(surface, colour(index), track.midright, KNOB_RADIUS)

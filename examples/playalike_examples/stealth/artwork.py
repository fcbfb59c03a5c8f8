"""The floor and the sprites of the stealth game, at any number of pixels to a cell.

They are made of numbered inks, and where two overlap the higher number shows.
"""

import math
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor

from playalike.arrays import Pixels
from playalike_examples.painting import Painter
from playalike_examples.plane import Points
from playalike_examples.stealth.levels import Level, Tile
from playalike_examples.stealth.patrols import RAY_ANGLES, SIGHT, patrols_of
from playalike_examples.stealth.rules import CAUGHT_AT, STEPS


class Ink(IntEnum):
    FLOOR = 0
    FLOOR_TILE = auto()
    CONE = auto()
    CONE_NEAR = auto()
    WALL = auto()
    WALL_EDGE = auto()
    VENT = auto()
    VENT_SLAT = auto()
    EXIT = auto()
    EXIT_STRIPE = auto()
    FALLEN = auto()
    OUTLINE = auto()
    GUARD = auto()
    GUARD_CAP = auto()
    CAMOUFLAGE = auto()
    PLAYER = auto()
    PLAYER_HEAD = auto()
    ALARM = auto()


_COLOURS = {
    Ink.FLOOR: "#39414f",
    Ink.FLOOR_TILE: "#3f4857",
    Ink.CONE: "#968a4c",
    Ink.CONE_NEAR: "#c2ab50",
    Ink.WALL: "#12151c",
    Ink.WALL_EDGE: "#76839a",
    Ink.VENT: "#1c5a6e",
    Ink.VENT_SLAT: "#2f8aa3",
    Ink.EXIT: "#1f9d55",
    Ink.EXIT_STRIPE: "#8fe8b0",
    Ink.FALLEN: "#9c3a44",
    Ink.OUTLINE: "#0b0d12",
    Ink.GUARD: "#e5484d",
    Ink.GUARD_CAP: "#6e1a20",
    Ink.CAMOUFLAGE: "#c05cf0",
    Ink.PLAYER: "#f2f5fa",
    Ink.PLAYER_HEAD: "#d99a5b",
    Ink.ALARM: "#ff7a1a",
}
PALETTE = np.array([ImageColor.getrgb(_COLOURS[ink]) for ink in Ink], np.uint8)


@dataclass(frozen=True)
class Sprite:
    """`top` and `left` place its first pixel, from the middle of whatever it shows."""

    inks: Pixels
    top: int
    left: int


class _Sketch:
    """A sheet for one sprite, whose shapes are given in cells, in the frame of what it shows."""

    def __init__(self, heading: float, radius: int, scale: int) -> None:
        self._turn, self._middle = np.exp(1j * heading), radius * scale
        self._sheet = Image.new("RGB", (2 * self._middle,) * 2)
        self._painter = Painter(self._sheet, 0, 2 * radius)

    def polygon(self, corners: Points, ink: Ink) -> None:
        self._painter.shape(corners, 0, self._turn, (ink, 0, 0))

    def oval(self, middle: complex, wide: float, long: float, ink: Ink) -> None:
        rim = _arc(1)
        self.polygon(middle + long * rim.real + 1j * wide * rim.imag, ink)

    def figure(self, body: Ink, head: Ink) -> None:
        """Shoulders, two arms held forward, and a head."""
        parts = ((-0.15, 0.9, 0.5), (0.3 + 0.65j, 0.24, 0.6), (0.15 - 0.65j, 0.24, 0.5))
        for rim, ink in ((0.09, Ink.OUTLINE), (0, body)):
            for middle, wide, long in parts:
                self.oval(middle, wide + rim, long + rim, ink)
        self.oval(0.15, 0.38, 0.42, head)

    def sprite(self) -> Sprite:
        box = self._sheet.getbbox() or (0, 0, 0, 0)
        inks = np.array(self._sheet.crop(box).getchannel("R"))
        return Sprite(inks, box[1] - self._middle, box[0] - self._middle)


def _arc(share: float) -> Points:
    return np.asarray(np.exp(2j * np.pi * np.linspace(0, share, 48)))


@lru_cache(maxsize=1024)
def guard(level: Level, pose: int, awake: bool, scale: int) -> Sprite:
    patrols = patrols_of(level)
    sketch = _Sketch(patrols.headings[pose], math.ceil(SIGHT), scale)
    if not awake:
        sketch.oval(-0.3, 0.6, 1.1, Ink.FALLEN)
        sketch.oval(0.2, 1.15, 0.25, Ink.FALLEN)
        sketch.oval(1.0, 0.38, 0.42, Ink.GUARD_CAP)
        return sketch.sprite()
    for limit, ink in ((SIGHT, Ink.CONE), (SIGHT / 2, Ink.CONE_NEAR)):
        ends = np.exp(1j * RAY_ANGLES) * patrols.sight[pose].clip(max=limit)
        sketch.polygon(np.append(ends, 0), ink)
    sketch.figure(Ink.GUARD, Ink.GUARD_CAP)
    return sketch.sprite()


@lru_cache(maxsize=256)
def player(facing: int, disguised: bool, suspicion: int, scale: int) -> Sprite:
    sketch = _Sketch(np.arctan2(*STEPS[facing]), 2, scale)
    if suspicion:
        arc = _arc(suspicion / CAUGHT_AT)
        sketch.polygon(np.append(1.2 * arc, 1.45 * arc[::-1]), Ink.ALARM)
    sketch.figure(Ink.CAMOUFLAGE if disguised else Ink.PLAYER, Ink.PLAYER_HEAD)
    return sketch.sprite()


@lru_cache(maxsize=8)
def camouflage(scale: int) -> Sprite:
    half = np.array([0.5, 0.75 + 0.25j, 0.8 + 0.55j, 0.35 + 1j, 0.75j, 0.2 + 0.5j, -0.8 + 0.5j])
    coat = np.append(half, half[::-1].conj())
    sketch = _Sketch(0, 2, scale)
    sketch.polygon(1.15 * coat, Ink.OUTLINE)
    sketch.polygon(coat, Ink.CAMOUFLAGE)
    return sketch.sprite()


@lru_cache(maxsize=4)
def floor(level: Level, margin: int, scale: int) -> Pixels:
    """The whole level with north up, inside `margin` cells of wall."""
    cells = np.pad(level.tiles.T[::-1], margin, constant_values=Tile.WALL)
    tiles = cells.repeat(scale, axis=0).repeat(scale, axis=1)
    along = (np.arange(len(tiles)) + 0.5) / scale
    chequer = along // 2 % 2 == 0
    inks: Pixels = np.equal.outer(chequer, chequer).astype(np.uint8) * Ink.FLOOR_TILE.value
    stripes = (along % 1 < 0.3)[:, None]
    for tile, plain, striped in (
        (Tile.VENT, Ink.VENT, Ink.VENT_SLAT),
        (Tile.EXIT, Ink.EXIT, Ink.EXIT_STRIPE),
    ):
        np.copyto(inks, np.where(stripes, striped, plain).astype(np.uint8), where=tiles == tile)
    wall = deep = tiles == Tile.WALL
    for axis in (0, 1):
        deep = deep & np.roll(deep, scale // 4, axis) & np.roll(deep, -(scale // 4), axis)
    inks[wall], inks[deep] = Ink.WALL_EDGE, Ink.WALL
    return inks

"""The `play` command: watch a model play, and move its sliders while it does."""

import contextlib
from pathlib import Path

import numpy as np
import pygame
from pydantic import BaseModel

from playalike.arrays import Bools, Floats
from playalike.errors import InputError
from playalike.games.game import Actions, Decisions
from playalike.games.python_game import PythonGame
from playalike.games.python_games import open_python_game
from playalike.interactive.sliders import AREA, Sliders
from playalike.interactive.window import FAINT, Restart, Sheet, Window, WindowClosed, pressed_key
from playalike.runtime.mix import Mix, name_mix, parse_mix
from playalike.runtime.model import Model
from playalike.runtime.model_player import ModelPlayer
from playalike.runtime.rollout import roll_out

KEYS = "Space pauses.\nBackspace skips to a new episode.\nEscape closes."


class PlayResult(BaseModel):
    """`episodes` were watched to their end. `mix` is where the sliders were left, if any."""

    episodes: int
    completed: int
    mix: str | None

    def describe(self) -> str:
        tally = f"Episodes completed: {self.completed} of {self.episodes}."
        return tally if self.mix is None else f"{tally} The sliders were left at {self.mix}."


def play(
    model: str | Path,
    game: str,
    *,
    mix: Mix | None = None,
    episodes: int | None = None,
    seed: int = 0,
) -> PlayResult:
    """Show `model` playing in a window, until it is closed or `episodes` have ended."""
    if episodes is not None and episodes < 1:
        raise InputError(f"The number of episodes is {episodes}; it must be at least 1.")
    if seed < 0:
        raise InputError(f"The seed is {seed}. Give a number from 0 up.")
    in_unity = "In Unity, give the model to the agent and press Play."
    with open_python_game(str(game), 1, seed, otherwise=in_unity) as opened:
        bot = Model(model, seed)
        bot.require_fit(opened.spec, game)
        player = ModelPlayer(bot, opened.spec)
        weights = _first_weights(bot, mix)
        with Window(opened) as window:
            watched = _WatchedPlayer(player, bot, weights, window)
            with contextlib.suppress(WindowClosed):
                watched.play(opened, episodes)
    return watched.result()


def _first_weights(model: Model, mix: Mix | None) -> Floats:
    if model.has_slider:
        return parse_mix(mix or {}, model.personas)
    if mix is not None:
        raise InputError(
            f"{model.path} has no sliders, so it cannot be given a mix. Use the persona.onnx "
            "that `playalike train` wrote, or leave the mix out."
        )
    return np.zeros(0)


class _WatchedPlayer:
    """Both the Player and the window's Panel: the model decides with the sliders as they stand."""

    def __init__(self, player: ModelPlayer, model: Model, weights: Floats, window: Window) -> None:
        self.banner: str | None = None
        self._player = player
        self._model = model
        self._window = window
        self._sliders = Sliders(model.personas, weights) if model.has_slider else None
        self._outcomes: list[bool] = []

    def play(self, game: PythonGame, episodes: int | None) -> None:
        while len(self._outcomes) != episodes:
            left = None if episodes is None else episodes - len(self._outcomes)
            with contextlib.suppress(Restart):
                for episode in roll_out(game, self, left, keep=()):
                    self._outcomes.append(episode.completed)

    def result(self) -> PlayResult:
        mix = name_mix(self._sliders.mix, self._model.personas) if self._sliders else None
        return PlayResult(episodes=len(self._outcomes), completed=sum(self._outcomes), mix=mix)

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        self._window.show(self)
        if self._sliders:
            self._player.set_mix(0, self._sliders.mix)
        return self._player.act(decisions, starting)

    def handle(self, event: pygame.Event) -> None:
        if pressed_key(event) == "backspace":
            raise Restart
        if pressed_key(event) == "space":
            self.banner = None if self.banner else "Paused"
        if self._sliders:
            self._sliders.handle(event)

    def paint(self, sheet: Sheet) -> None:
        sheet.heading(f"Episode {len(self._outcomes) + 1}")
        sheet.paragraph(f"Completed so far: {sum(self._outcomes)} of {len(self._outcomes)}")
        sheet.top = AREA.top
        if self._sliders:
            self._sliders.paint(sheet)
            sheet.top = self._sliders.rows[-1].bottom + 10
            sheet.paragraph(f"A number picks one persona.\n{KEYS}", FAINT)
        else:
            sheet.paragraph(f"This model has no sliders.\n\n{KEYS}", FAINT)

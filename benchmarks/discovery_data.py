"""Scripted play with known styles, as episodes and as videos."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.discovery_videos import captured, write_video
from playalike import Episode, open_game
from playalike.arrays import Bools, Pixels
from playalike.games.game import Actions, Decisions, Player
from playalike.games.python_game import PythonGame
from playalike.runtime.rollout import Rollout

VIDEO_SIDE = 192
VIDEO_RATE = 25


def _opened(address: str, seed: int, agents: int) -> PythonGame:
    game = open_game(f"example:{address}", seed=seed, agents=agents)
    assert isinstance(game, PythonGame)
    return game


def personas_of(name: str) -> tuple[str, ...]:
    with _opened(name, 0, 1) as game:
        return game.main_personas


def play(address: str, persona: str, count: int, seed: int) -> list[Episode]:
    """Every episode counts, including those that the script fumbles."""
    with _opened(address, seed, 1 if address == "doom" else min(count, 64)) as game:
        rollout = Rollout(game, game.scripted_player(persona, seed), count)
        return [replace(episode, persona=persona) for _, episode in rollout]


def film(address: str, persona: str, count: int, seed: int, folder: Path) -> list[Path]:
    """One mp4 for each episode."""
    random = np.random.default_rng(seed)
    with _opened(address, seed, 1) as game:
        return [
            write_video(
                folder / f"{persona}-{seed}-{number:03}.mp4",
                captured(
                    pictures, game.spec.seconds_per_decision, VIDEO_RATE, random.uniform(0, 3e3)
                ),
                VIDEO_RATE,
            )
            for number, pictures in enumerate(_pictures(game, persona, count, seed))
        ]


class _Watcher:
    """Draws the one agent's view before each of its decisions."""

    def __init__(self, game: PythonGame, player: Player) -> None:
        self.pictures: list[Pixels] = []
        self._game = game
        self._player = player

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        if starting[0]:
            self.pictures = []
        self.pictures.append(self._game.draw(0, VIDEO_SIDE))
        return self._player.act(decisions, starting)


def _pictures(game: PythonGame, persona: str, count: int, seed: int) -> Iterator[list[Pixels]]:
    watcher = _Watcher(game, game.scripted_player(persona, seed))
    return (watcher.pictures for _ in Rollout(game, watcher, count, keep=()))

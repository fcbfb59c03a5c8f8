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
        episodes = [replace(episode, persona=persona) for _, episode in rollout]
    # They end shortest first, which would bias a slice of them.
    return sorted(episodes, key=lambda episode: episode.index)


def film(address: str, persona: str, count: int, seed: int, folder: Path) -> list[Path]:
    """One mp4 for each episode."""
    random = np.random.default_rng(seed)
    with _opened(address, seed, 1) as game:
        step = game.spec.seconds_per_decision
    return [
        write_video(
            folder / f"{persona}-{seed}-{number:03}.mp4",
            captured(pictures, step, VIDEO_RATE, random.uniform(0, 3e3)),
            VIDEO_RATE,
        )
        for number, pictures in enumerate(pictures_of_play(address, persona, count, seed))
    ]


def pictures_of_play(
    address: str, persona: str, count: int, seed: int, side: int = VIDEO_SIDE
) -> Iterator[list[Pixels]]:
    """For each episode, what the player saw before each decision."""
    with _opened(address, seed, 1) as game:
        watcher = _Watcher(game, game.scripted_player(persona, seed), side)
        for _ in Rollout(game, watcher, count, keep=()):
            yield watcher.pictures


class _Watcher:
    def __init__(self, game: PythonGame, player: Player, side: int) -> None:
        self.pictures: list[Pixels] = []
        self._game = game
        self._player = player
        self._side = side

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        if starting[0]:
            self.pictures = []
        self.pictures.append(self._game.draw(0, self._side))
        return self._player.act(decisions, starting)

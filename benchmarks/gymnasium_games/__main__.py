"""Trains and playtests with the defaults: python -m benchmarks.gymnasium_games [NAME ...]

Needs `pip install box2d minigrid`. Fills a table in docs/results.md.
"""

import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import playalike
import playalike_trainers
from benchmarks.gymnasium_games.scripts import GAMES, Script
from benchmarks.tables import RESULTS, measured, write_table
from playalike.arrays import Bools
from playalike.evaluation.results import percent
from playalike.games.game import Actions, Decisions
from playalike.games.spec import ActionSpec
from playalike.recordings.writing import write_take
from playalike.runtime.rollout import Rollout

NAME = "gymnasium_games"
DECISIONS, AGENTS = 8000, 8


@dataclass
class Scripted:
    script: Script
    spec: ActionSpec
    random: np.random.Generator

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        actions = Actions.zeros(self.spec, len(decisions))
        controls = actions.continuous if self.spec.continuous else actions.discrete
        controls[:, 0] = self.script(decisions.observations[0], self.random)
        return actions


def record(game: str, folder: Path) -> None:
    for seed, (style, script) in enumerate(GAMES[game].items()):
        episodes: list[playalike.Episode] = []
        with playalike.open_game(f"gym:{game}", seed=seed, agents=AGENTS) as live:
            player = Scripted(script, live.spec.actions, np.random.default_rng(seed))
            while sum(map(len, episodes)) < DECISIONS:
                episodes += [episode for _, episode in Rollout(live, player, AGENTS)]
        write_take(folder / style, episodes)


def measure(game: str) -> dict[str, Any]:
    folder = RESULTS / NAME / short(game)
    if not (folder / "recordings").exists():
        record(game, folder / "recordings")
    address = f"gym:{game}"
    result = playalike_trainers.train(
        folder / "recordings", folder / "run", address, overwrite=True
    )
    tested = playalike.playtest(result.model, game=address, out=folder / "playtest")
    return {"playtest": tested.verdict, **result.model_dump(mode="json")}


def short(game: str) -> str:
    return game.rpartition(":")[2]


def rows_of(game: str) -> list[list[str]]:
    found = measured(NAME, short(game), partial(measure, game))
    slider = found["evaluation"]["slider"]
    whole = [f"{slider['mean_error']:.2f}", f"{found['seconds']:.0f} s", found["playtest"]]
    return [
        [
            short(game) if first else "",
            one["persona"],
            f"{percent(one['completion'])} ({percent(one['recorded_completion'])})",
            f"{one['duration']:.2f}",
            f"{one['divergence']:.4f}",
            "–" if one["tell_apart"] is None else f"{one['tell_apart']:.2f}",
            *(whole if first else [""] * len(whole)),
        ]
        for one, first in zip(found["evaluation"]["personas"], (True, False), strict=True)
    ]


if __name__ == "__main__":
    chosen = [game for game in GAMES if short(game) in sys.argv[1:] or not sys.argv[1:]]
    header = ["Game", "Persona", "Completed (recordings)", "Duration", "Divergence", "Tell-apart"]
    header += ["Slider error", "Training", "Playtest"]
    write_table("results.md", "gymnasium", header, [r for game in chosen for r in rows_of(game)])

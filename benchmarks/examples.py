"""Measures the scripted players of navigation and racing, and the cost of a step."""

import time
from functools import partial

import numpy as np

from benchmarks.tables import measured, write_table
from playalike.games.game import Actions
from playalike.games.python_game import Launch, PythonGame
from playalike.runtime.rollout import roll_out
from playalike_examples.navigation import NavigationGame
from playalike_examples.racing import RacingGame

AGENTS = 64
EPISODES = 1000
TIMED_STEPS = 1000


def milliseconds_per_step(game: PythonGame, persona: str) -> float:
    player, step, seconds = game.scripted_player(persona, 0), game.reset(), 0.0
    starting = np.ones(AGENTS, bool)
    for _ in range(TIMED_STEPS):
        actions = player.act(step.decisions, starting)
        began = time.perf_counter()
        step = game.step(actions)
        seconds += time.perf_counter() - began
        starting = np.isin(step.decisions.ids, step.endings.ids)
    return 1000 * seconds / TIMED_STEPS


def traits(labels: tuple[str, ...], actions: Actions) -> str:
    if actions.continuous.size:
        throttle, steering = actions.continuous.T
        return f"mean throttle {throttle.mean():.2f}, size of steering {abs(steering).mean():.2f}"
    shares = np.bincount(actions.discrete[:, 0]) / len(actions)
    return ", ".join(f"{labels[i]} {shares[i]:.0%}" for i in np.argsort(-shares)[:3])


def row(kind: type[PythonGame], persona: str) -> list[str]:
    game = kind(Launch(AGENTS))
    episodes = list(roll_out(game, game.scripted_player(persona, 0), EPISODES, keep=()))
    return [
        game.spec.behaviour,
        persona,
        f"{np.mean([episode.completed for episode in episodes]):.1%}",
        f"{np.median([len(episode) for episode in episodes]):.0f}",
        traits(game.spec.actions.labels, Actions.joined([e.actions for e in episodes])),
        f"{milliseconds_per_step(game, persona):.2f}",
    ]


def main() -> None:
    rows = [
        measured("examples", persona, partial(row, kind, persona))
        for kind in (NavigationGame, RacingGame)
        for persona in kind.personas
    ]
    header = ["Game", "Script", "Completed", "Median decisions", "Actions", "Step (ms)"]
    write_table("examples.md", "scripts", header, rows)


if __name__ == "__main__":
    main()

"""Times live training with few and many agents, several builds, a camera and a slow game."""

import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import playalike
import playalike_trainers
from benchmarks import camera_game
from benchmarks.tables import measured, write_table
from benchmarks.timings import GAME, PAGE, prepared
from playalike.games.game import Actions, Step
from playalike_examples.platformer import PlatformerGame
from playalike_trainers.imitation.recipe import Recipe

NAME = "live_speed"
STEP_SECONDS = 0.05
CASES: dict[str, dict[str, Any]] = {
    "1 agent": {"agents": 1},
    "64 agents": {},
    "512 agents": {"agents": 512},
    "64 agents over gRPC": {"served": True},
    "4 builds of 16 agents": {"agents": 16, "builds": 4},
}


class SlowGame(PlatformerGame):
    """Takes its time over a step, as a build that cannot be hurried does."""

    steps: ClassVar[list[tuple[float, float]]] = []

    def step(self, actions: Actions) -> Step:
        started = time.perf_counter()
        time.sleep(STEP_SECONDS)
        step = super().step(actions)
        self.steps.append((started, time.perf_counter()))
        return step


def train_on(game: str, steps: int, **options: Any) -> float | None:
    """Goes on from a clone of the platformer, and gives the decisions a second."""
    folder, recipe = prepared(1), Recipe(most_steps=steps, trial_episodes=8)
    if not (folder / "clone").exists():
        playalike_trainers.train(folder / "recordings", folder / "clone")
    with tempfile.TemporaryDirectory() as run:
        return playalike_trainers.train(
            folder / "recordings",
            run,
            game,
            minutes=None if steps > 10_000 else 0.5,
            start_from=folder / "clone",
            recipe=recipe,
            **options,
        ).steps_per_second


def with_camera() -> float | None:
    game = f"{camera_game.ADDRESS}?camera=png"
    with tempfile.TemporaryDirectory() as name:
        recordings, recipe = Path(name, "recordings"), Recipe(most_steps=12_000, trial_episodes=4)
        for persona in camera_game.CameraGame.personas:
            playalike.record(game, persona, recordings, scripted=True, episodes=4)
        return playalike_trainers.train(
            recordings, Path(name, "run"), game, minutes=0.6, recipe=recipe
        ).steps_per_second


def busy_share() -> float:
    """From the game's first step to its last, evaluations and exports included."""
    train_on(f"python:{__name__}:SlowGame", 60_000)
    steps = SlowGame.steps
    return sum(end - start for start, end in steps) / (steps[-1][1] - steps[0][0])


def main() -> None:
    rates = {
        name: measured(
            NAME, name, partial(train_on, GAME, 4000 if name == "1 agent" else 50_000, **options)
        )
        for name, options in CASES.items()
    }
    rates["64 agents with an 84 × 84 camera"] = measured(NAME, "camera", with_camera)
    rows = [[name, f"{rate:,.0f}"] for name, rate in rates.items()]
    write_table(PAGE, "live", ["Game", "Decisions a second"], rows)
    share = measured(NAME, "slow", busy_share)
    write_table(PAGE, "slow", ["A step takes", "Busy"], [[f"{STEP_SECONDS:g} s", f"{share:.0%}"]])


if __name__ == "__main__":
    main()

"""Reading speed beside the stock loader. PLAYALIKE_STOCK_MLAGENTS is the prefix of its Python."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.tables import measured, write_table
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike.recordings.writing import write_take

EPISODE_LENGTH = 200
CASES = {
    "200,000 steps of 150 floats": (
        200_000,
        (Sensor("rays", (120,)), Sensor("state", (30,))),
    ),
    "5,000 steps of an 84×84 PNG camera": (
        5_000,
        (Sensor("CameraSensor", (3, 84, 84), compressed=True), Sensor("state", (30,))),
    ),
}

# Each side is timed in a fresh process, from after its imports until it has every value in arrays.
OURS = """
import sys, time
import playalike.recordings.demo.reading
from playalike import read_recordings
started = time.perf_counter()
total = sum(rows.sum() for episode in read_recordings(sys.argv[1]) for rows in episode.observations)
print(time.perf_counter() - started)
"""
STOCK = """
import sys, time
from mlagents.trainers.demo_loader import demo_to_buffer
started = time.perf_counter()
demo_to_buffer(sys.argv[1], 1)
print(time.perf_counter() - started)
"""


def random_play(steps: int, sensors: tuple[Sensor, ...]) -> Iterator[Episode]:
    spec = GameSpec("Benchmark", sensors, ActionSpec(2, (3,)))
    random = np.random.default_rng(0)
    for _ in range(steps // EPISODE_LENGTH):
        observations = [random.random((EPISODE_LENGTH + 1, *s.shape), np.float32) for s in sensors]
        for sensor, rows in zip(sensors, observations, strict=True):
            if sensor.compressed:
                # Flat patches compress as a game's picture does, which noise would not.
                rows[:] = rows[..., ::7, ::7].repeat(7, axis=-1).repeat(7, axis=-2)
        actions = Actions(
            random.random((EPISODE_LENGTH, 2), np.float32),
            random.integers(3, size=(EPISODE_LENGTH, 1), dtype=np.int32),
        )
        yield Episode(spec, observations, actions, np.zeros(EPISODE_LENGTH, np.float32), "game")


def measure(steps: int, sensors: tuple[Sensor, ...]) -> dict[str, float]:
    stock = Path(os.environ["PLAYALIKE_STOCK_MLAGENTS"]) / "bin" / "python"
    with TemporaryDirectory() as folder:
        take = write_take(Path(folder), random_play(steps, sensors))
        environment = {**os.environ, "PLAYALIKE_CACHE": folder}
        runs = {
            "first": (sys.executable, OURS),
            "again": (sys.executable, OURS),
            "stock": (str(stock), STOCK),
        }
        return {
            name: float(subprocess.check_output([python, "-c", code, take], env=environment))
            for name, (python, code) in runs.items()
        }


def main() -> None:
    rows = []
    for name, (steps, sensors) in CASES.items():
        seconds = measured("recordings", str(steps), partial(measure, steps, sensors))
        times = [f"{seconds[run]:.2f} s" for run in ("stock", "first", "again")]
        rows.append([name, *times, f"{seconds['stock'] / seconds['first']:.1f}×"])
    header = ["Take", "Stock loader", "First reading", "From the cache", "Stock ÷ first reading"]
    write_table("recordings.md", "reading", header, rows)


if __name__ == "__main__":
    main()

"""Reading speed beside the stock loader, and the memory that 10 GB of recordings take.

PLAYALIKE_STOCK_MLAGENTS is the prefix of the stock loader's Python. The temporary folder needs
11 GB of room.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import playalike
from benchmarks.camera_game import ADDRESS, CameraGame
from benchmarks.commands import seconds_and_gigabytes
from benchmarks.tables import measured, write_table
from playalike.games.game import Actions
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.recordings.demo.framing import find_frames
from playalike.recordings.episode import Episode
from playalike.recordings.writing import write_take
from playalike_trainers.training.checkpoint import Checkpoint

EPISODE_LENGTH = 200
HEAP_BYTES, HEAP_TAKES = 10**10, 20
CAMERAS = {"png": "PNG", "floats": "Uncompressed"}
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


def heap_up(game: str, folder: Path) -> int:
    """Takes of HEAP_BYTES in all, each of which repeats two episodes. Gives their steps."""
    steps = 0
    for persona in CameraGame.personas:
        take = playalike.record(game, persona, folder, scripted=True, episodes=2).file
        assert take is not None
        data, edges = take.read_bytes(), find_frames(take).edges
        records = data[edges[0] : edges[-1]]
        repeats = HEAP_BYTES // HEAP_TAKES // len(records) + 1
        for number in range(1, HEAP_TAKES // len(CameraGame.personas) + 1):
            with take.with_stem(f"take-{number:03}").open("wb") as file:
                file.write(data[: edges[0]])
                file.writelines([records] * repeats)
                file.write(data[edges[-1] :])
            steps += repeats * (len(edges) - 1)
    return steps


def measure_memory(camera: str) -> dict[str, list[float]]:
    game = f"{ADDRESS}?camera={camera}"
    with TemporaryDirectory() as name:
        heap, run, cache = (Path(name) / part for part in ("recordings", "run", "cache"))
        steps = heap_up(game, heap)
        judging = "--game", game, "--recordings", heap, "--episodes", 4, "--agents", 8
        commands = {
            "inspect": [heap],
            "train": [heap, "--out", run, "--game", game, "--minutes", 2],
            "evaluate": [run / "persona.onnx", *judging],
        }
        figures = {
            command: seconds_and_gigabytes(command, *arguments, cache=cache)
            for command, arguments in commands.items()
        }
        if not Checkpoint.read(run).state.steps:
            raise RuntimeError("train never got to the live game; measure on a quieter machine")
        size = sum(take.stat().st_size for take in heap.rglob("*.demo"))
        return {"input": [size / 1e9, steps], **figures}


def write_memory_table() -> None:
    rows, commands = [], ("inspect", "train", "evaluate")
    for camera, name in CAMERAS.items():
        figures = measured("recordings", f"memory-{camera}", partial(measure_memory, camera))
        size, steps = figures["input"]
        peaks = [f"{figures[command][1]:.2f} GB" for command in commands]
        rows.append([name, f"{size:.1f} GB", f"{steps:,}", *peaks])
    header = ["Camera", "Recordings", "Steps", *(f"`{command}`" for command in commands)]
    write_table("recordings.md", "memory", header, rows)


def write_reading_table() -> None:
    rows = []
    for name, (steps, sensors) in CASES.items():
        seconds = measured("recordings", str(steps), partial(measure, steps, sensors))
        times = [f"{seconds[run]:.2f} s" for run in ("stock", "first", "again")]
        rows.append([name, *times, f"{seconds['stock'] / seconds['first']:.1f}×"])
    header = ["Take", "Stock loader", "First reading", "From the cache", "Stock ÷ first reading"]
    write_table("recordings.md", "reading", header, rows)


if __name__ == "__main__":
    write_reading_table()
    write_memory_table()

"""Times every command on a small input and on ten times as much. Fills docs/speed.md."""

import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import playalike
import playalike_trainers
from benchmarks.commands import seconds_and_gigabytes
from benchmarks.tables import RESULTS, measured, write_table

NAME, PAGE = "timings", "speed.md"
GAME = "example:platformer"
PERSONAS = ("collector", "runner", "stomper")
EPISODES = 30

Call = tuple[list[Path | str], dict[str, Any]]
"""A command's arguments and options, under their names in Python."""


def calls(folder: Path, scale: int) -> dict[str, Call]:
    """In an order in which each finds what it needs."""
    recordings, model = folder / "recordings", folder / "train" / "persona.onnx"
    episodes = EPISODES * scale
    return {
        "record": ([GAME], {"persona": "runner", "scripted": True, "episodes": episodes}),
        "inspect": ([recordings], {}),
        "episodes": ([recordings], {}),
        "doctor": ([GAME], {"recordings": recordings}),
        "discover": ([recordings], {}),
        "restyle": ([folder / "discover"], {}),
        "train": ([recordings], {}),
        "export": ([folder / "train"], {}),
        "evaluate": ([model], {"game": GAME, "recordings": recordings, "episodes": episodes // 2}),
        "playtest": ([model], {"game": GAME, "episodes": episodes}),
        "turing": ([recordings], {"bot": model, "game": GAME, "clips": scale, "seconds": 4}),
    }


def prepared(scale: int) -> Path:
    folder = RESULTS / NAME / str(scale)
    for seed, persona in enumerate(PERSONAS):
        if not (folder / "recordings" / persona).exists():
            playalike.record(GAME, persona, folder / "recordings", True, EPISODES * scale, seed)
    return folder


def with_out(command: str, scale: int, out: str) -> Call:
    folder = prepared(scale)
    arguments, options = calls(folder, scale)[command]
    if command not in ("inspect", "episodes", "doctor", "restyle"):
        shutil.rmtree(folder / out, ignore_errors=True)
        options["out"] = folder / (f"{out}/model.onnx" if command == "export" else out)
    return arguments, options


def as_command(command: str, scale: int) -> list[float]:
    arguments, options = with_out(command, scale, command)
    flags = [
        f"--{name}" + ("" if value is True else f"={value}") for name, value in options.items()
    ]
    return seconds_and_gigabytes(command, *arguments, *flags, cache=RESULTS / NAME / "cache")


def as_function(command: str) -> float:
    arguments, options = with_out(command, 1, "function")
    function: Callable[..., object] = getattr(
        playalike if hasattr(playalike, command) else playalike_trainers, command
    )
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def main() -> None:
    seconds, _ = measured(NAME, "help", partial(seconds_and_gigabytes, "--help", cache=RESULTS))
    rows = [["`--help`", "", f"{seconds:.1f} s", "", "", ""]]
    for command in calls(Path(), 1):
        small, large = (
            measured(NAME, f"{command}-{scale}", partial(as_command, command, scale))
            for scale in (1, 10)
        )
        called = measured(NAME, f"{command}-function", partial(as_function, command))
        times = (f"{seconds:.1f} s" for seconds in (called, small[0], large[0]))
        rows.append([f"`{command}`", *times, f"{small[1]:.2f} GB", f"{large[1]:.2f} GB"])
    header = ["", "Function", "Command", "Command, × 10", "Memory", "Memory, × 10"]
    write_table(PAGE, "commands", header, rows)


if __name__ == "__main__":
    main()

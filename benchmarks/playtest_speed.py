"""A playtest's speed and size: `python -m benchmarks.playtest_speed [MODEL]`."""

import math
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.playtest_model import PERSONAS, navigation_model
from benchmarks.tables import measured, write_table
from playalike.playtesting.bots import choose_bots
from playalike.playtesting.play import Run
from playalike.playtesting.running import Limits, Runner
from playalike.playtesting.shifts import Target
from playalike.playtesting.tape import entries
from playalike.runtime.model import Model

GAME = "example:navigation?level=100"
REPEATS = 3
CLICKS = ("#show-paths", "[data-mix='1']", "#zoom-in", ".filter button")


def step_rates(path: Path, agents: int) -> list[float]:
    """Decisions a second in a playtest, and then of the same actions sent with no model at all."""
    model, target, run = Model(path), Target(GAME), Run(0, agents)
    bots = choose_bots(model, (), None)
    runner = Runner(model, bots, Limits(300), lambda: None, threading.Event())
    with target.open(run) as game:
        started = time.perf_counter()
        runner.play(game, run, list(bots) * max(agents, 3), GAME)
        playing = time.perf_counter() - started
    assert run.tape is not None
    counts, actions = run.tape.opening(len(run.tape))
    steps = list(entries(counts, actions))
    with target.open(run) as game:
        started = time.perf_counter()
        for step in steps:
            game.reset() if step is None else game.step(step)
        return [len(actions) / playing, len(actions) / (time.perf_counter() - started)]


def whole_command(model: Path, episodes: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "playalike_cli", "playtest", str(model), "--game", GAME]
        command += ["--out", folder, "--episodes", str(math.ceil(episodes / len(PERSONAS)))]
        started, peak = time.perf_counter(), 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, memory_of(process.pid))
                time.sleep(0.2)
        seconds, page = time.perf_counter() - started, Path(folder, "report.html")
        return {"seconds": seconds, "memory": peak, "page": page.stat().st_size, **in_browser(page)}


def memory_of(pid: int) -> int:
    """Of the playtest and its game together."""
    try:
        parent = psutil.Process(pid)
        return sum(process.memory_info().rss for process in (parent, *parent.children(True)))
    except psutil.NoSuchProcess:
        return 0


def in_browser(report: Path) -> dict[str, float]:
    """Seconds until the page has loaded, and until the slowest click has been painted."""
    painted = """async (selector) => {
        const began = performance.now();
        document.querySelector(selector).click();
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        return (performance.now() - began) / 1000;
    }"""
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(report.as_uri())
        load = time.perf_counter() - started
        return {"load": load, "click": max(page.evaluate(painted, click) for click in CLICKS)}


def main() -> None:
    model, key = navigation_model()
    rows = []
    for agents in (64, 8, 1):
        runs = [
            measured("playtest_speed", f"{key}-{agents}-{n}", partial(step_rates, model, agents))
            for n in range(REPEATS)
        ]
        playing, bare = map(statistics.median, zip(*runs, strict=True))
        rows.append([str(agents), f"{bare:,.0f}", f"{playing:,.0f}", f"{playing / bare:.0%}"])
    header = ["Agents", "Bare connection, decisions/s", "Playtest, decisions/s", "Kept"]
    write_table("playtest.md", "rate", header, rows)

    rows = []
    for episodes in (1000, 10_000):
        run = measured(
            "playtest_speed", f"{key}-{episodes}", partial(whole_command, model, episodes)
        )
        sizes = [f"{run['memory'] / 1e6:,.0f} MB", f"{run['page'] / 1e6:.1f} MB"]
        waits = [f"{run['load']:.2f} s", f"{run['click']:.2f} s"]
        rows.append([f"{episodes:,}", f"{run['seconds']:.0f} s", *sizes, *waits])
    header = ["Episodes", "Whole command", "Peak memory", "Page", "Page loads in", "Slowest click"]
    write_table("playtest.md", "scale", header, rows)


if __name__ == "__main__":
    main()

"""Times the DTW kernel beside tslearn, and `discover` on a long video and on many episodes."""

import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np

from benchmarks.commands import seconds_and_gigabytes
from benchmarks.discovery_data import personas_of, pictures_of_play, play
from benchmarks.discovery_videos import captured, write_video
from benchmarks.tables import RESULTS, measured, write_table
from playalike.measures import dtw
from playalike.recordings.writing import write_take

PAGE = "discover.md"
KEPT = RESULTS / "discovery-data"
CLIP_SECONDS = 20
RATE = 30


def best_of(runs: int, work: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def time_dtw(dimensions: int) -> list[float]:
    with warnings.catch_warnings(action="ignore"):
        from tslearn.metrics import cdist_dtw

    series = np.random.default_rng(0).normal(size=(40, 300, dimensions))
    cdist_dtw(series[:2], n_jobs=2), dtw.all_pairs(list(series[:2]))
    theirs, expected = best_of(2, lambda: cdist_dtw(series, n_jobs=2))
    ours, found = best_of(2, lambda: dtw.all_pairs(list(series)))
    return [theirs, ours, float(np.abs(found - expected).max())]


def time_discover(recordings: Path) -> list[float]:
    """Seconds and peak gigabytes of the whole command, with nothing cached."""
    with tempfile.TemporaryDirectory() as folder:
        out, cache = Path(folder, "out"), Path(folder, "cache")
        return seconds_and_gigabytes("discover", recordings, "--out", out, cache=cache)


def long_video(minutes: int) -> Path:
    """A clip of stealth at 720p, repeated without encoding it again."""
    path = KEPT / f"{minutes}-minutes.mp4"
    if path.exists():
        return path
    episodes = pictures_of_play("stealth", "takedown", 4, 0, side=720)
    wide = [np.pad(p, ((0, 0), (280, 280), (0, 0)), "reflect") for one in episodes for p in one]
    frames = captured(wide[: CLIP_SECONDS * 10], 0.1, RATE, 0)
    clip, draft = write_video(KEPT / "clip.mp4", frames, RATE), KEPT / "draft.mp4"
    with av.open(draft, "w") as target:
        with av.open(clip) as source:
            stream = target.add_stream_from_template(source.streams.video[0])
        for repeat in range(60 * minutes // CLIP_SECONDS):
            with av.open(clip) as source:
                for packet in source.demux(video=0):
                    if packet.pts is not None and packet.dts is not None and packet.time_base:
                        shift = round(repeat * CLIP_SECONDS / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = stream
                        target.mux(packet)
    return draft.rename(path)


def many_episodes(count: int) -> Path:
    folder = KEPT / f"{count}-episodes"
    if not folder.exists():
        personas = personas_of("stealth")
        with tempfile.TemporaryDirectory(dir=RESULTS) as draft:
            for seed, persona in enumerate(personas):
                share = (count + seed) // len(personas)
                write_take(Path(draft, "takes"), play("stealth", persona, share, seed))
            Path(draft, "takes").rename(folder)
    return folder


def dtw_table() -> None:
    rows = []
    for size in (8, 64, 256):
        theirs, ours, error = measured("discovery-speed", f"dtw-{size}", partial(time_dtw, size))
        figures = [f"{theirs:.2f} s", f"{ours:.3f} s", f"{theirs / ours:.1f}×", f"{error:.0e}"]
        rows.append([str(size), *figures])
    header = ["Dimensions", "tslearn, 2 jobs", "Playalike", "Faster by", "Largest difference"]
    write_table(PAGE, "dtw-speed", header, rows)


def command_table() -> None:
    cases: dict[str, Callable[[], Path]] = {
        "500 episodes of stealth, from state": partial(many_episodes, 500),
        "5,000 episodes of stealth, from state": partial(many_episodes, 5000),
        "An hour of 720p video": partial(long_video, 60),
    }
    rows = []
    for name, make in cases.items():
        seconds, gigabytes = measured("discovery-speed", name, partial(_make_and_time, make))
        rows.append([name, f"{seconds:.1f} s", f"{gigabytes:.2f} GB"])
    write_table(PAGE, "command-speed", ["Recordings", "Time", "Peak memory"], rows)


def _make_and_time(make: Callable[[], Path]) -> list[float]:
    KEPT.mkdir(parents=True, exist_ok=True)
    return time_discover(make())


if __name__ == "__main__":
    dtw_table()
    command_table()

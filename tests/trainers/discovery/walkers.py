"""A tiny game whose styles are known: walks over a plane, as tables and as videos."""

import numpy as np
import pandas as pd

from benchmarks.discovery_videos import write_video


def walk(random, speed=1.0, jumps=0.05, start=(0, 0), bend=0.0):
    """`bend` is how far the route swings to one side and back."""
    steps = random.integers(80, 100)
    progress = np.linspace(0, 1, steps)
    drift = random.normal(0, 0.3, (steps, 2)).cumsum(axis=0)
    return pd.DataFrame(
        {
            "x": start[0] + bend * np.sin(np.pi * progress) + drift[:, 0],
            "y": start[1] + speed * random.normal(1, 0.05) * np.arange(steps) + drift[:, 1],
            "jumping": random.random(steps) < jumps,
            "wind": random.normal(size=steps),
        }
    )


def write_table(path, groups, seed=0):
    """`groups` pairs a count with the settings of `walk`. Returns each episode's group."""
    random = np.random.default_rng(seed)
    truth = random.permutation([i for i, (count, _) in enumerate(groups) for _ in range(count)])
    tables = []
    for episode, group in enumerate(truth):
        settings = dict(groups[group][1])
        labels = settings.pop("columns", {})
        tables.append(walk(random, **settings).assign(episode=episode, **labels))
    pd.concat(tables).to_csv(path, index=False)
    return truth


def film_square(path, random, upright):
    """A square that bounces from side to side, or up and down."""
    phase, lane = random.uniform(0, 6), random.integers(16, 24)
    frames = []
    for tick in range(16):
        frame = np.full((48, 48, 3), 30, np.uint8)
        along = round(20 + 16 * np.sin(phase + tick / 3))
        frame[lane : lane + 8, along : along + 8] = (250, 200, 40)
        frames.append((tick / 10, frame.transpose(1, 0, 2).copy() if upright else frame))
    return write_video(path, frames, rate=10)

"""False and true alarms of --baseline: `python -m benchmarks.playtest_alarms [MODEL]`.

Playing each run afresh would take hours, so both sides of a run are drawn, with replacement,
from one pool of episodes that were really played.
"""

import tempfile
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

import playalike
from benchmarks.playtest_model import PERSONAS, navigation_model
from benchmarks.tables import measured, write_table
from playalike.playtesting.folder import read_baseline
from playalike.playtesting.regressions import comparisons
from playalike.playtesting.results import EpisodeRecord

GAME = "example:navigation?level=3&defect=hole,trap"
POOL, EPISODES, RUNS = 500, 200, 100
USUAL = 0.92
SCENARIOS = [(USUAL, USUAL), (USUAL, 0.72), (0.8, 0.6), (0.6, 0.4)]


@cache
def pool(model: Path) -> tuple[list[EpisodeRecord], float | None]:
    """The defects supply real failures, which are mixed in at the rate that a scenario asks for."""
    with tempfile.TemporaryDirectory() as folder:
        results = playalike.playtest(
            model, game=GAME, out=folder, episodes=POOL, served=False, agents=256
        )
        return read_baseline(Path(folder)).episodes, results.near


def two_builds(
    episodes: Sequence[EpisodeRecord], completions: Sequence[float], rng: np.random.Generator
) -> list[list[EpisodeRecord]]:
    failed, completed = ([e for e in episodes if e.completed == flag] for flag in (False, True))
    builds = []
    for completion in completions:
        decks = [completed if luck < completion else failed for luck in rng.random(EPISODES)]
        builds.append([deck[rng.integers(len(deck))] for deck in decks])
    return builds


def alarms(model: Path, before: float, after: float) -> int:
    """Where the completions differ, only an alarm about that persona's completion counts."""
    episodes, near = pool(model)
    by_persona = {name: [e for e in episodes if e.mix == name] for name in PERSONAS}
    rng, count = np.random.default_rng(0), 0
    for run in range(RUNS):
        changed = PERSONAS[run % len(PERSONAS)]
        old: list[EpisodeRecord] = []
        new: list[EpisodeRecord] = []
        for name, played in by_persona.items():
            sides = two_builds(played, (before, after) if name == changed else (USUAL, USUAL), rng)
            old, new = old + sides[0], new + sides[1]
        compared = comparisons(old, new, True, near)
        if before == after:
            count += any(change.worse for mix in compared for change in mix.changes())
        else:
            count += next(mix for mix in compared if mix.mix == changed).changes()[0].worse
    return count


def main() -> None:
    model, key = navigation_model()
    rows = []
    for before, after in SCENARIOS:
        name = f"{key}-{before}-{after}"
        count = measured("playtest_alarms", name, partial(alarms, model, before, after))
        change = f"stays at {before:.0%}" if before == after else f"{before:.0%} → {after:.0%}"
        rows.append([change, f"{count} of {RUNS}"])
    write_table("playtest.md", "alarms", ["One persona's completion", "Runs that alarm"], rows)


if __name__ == "__main__":
    main()

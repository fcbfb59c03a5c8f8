"""Fills the tables of docs/human-play.md: python -m benchmarks.flower_hunter FOLDER"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import playalike
import playalike_trainers
from benchmarks.flower_hunter.game import COINS, KILLS, address
from benchmarks.flower_hunter.people import replayed
from benchmarks.tables import measured, write_table
from playalike import Episode
from playalike.arrays import Floats
from playalike.evaluation.yardstick import PATIENCE
from playalike.measures.tell_apart import tell_apart_accuracy
from playalike.playtesting.statistics import share_interval
from playalike.recordings.splitting import by_persona
from playalike.recordings.writing import write_take
from playalike.runtime.model_player import play_mixes
from playalike_trainers.imitation.recipe import Recipe

NAME, PAGE = "flower_hunter", "human-play.md"
LEVEL, STYLES, FOLDS, EPISODES = 2, 3, 3, 64
METHODS = ("cloning", "multigail")
RECIPE = Recipe(most_steps=1_200_000)

Styles = list[list[Episode]]
Side = tuple[list[Floats], list[float] | None]
"""Each style's `figures`, and its tell-apart accuracy against the people."""


def figures(episodes: Sequence[Episode]) -> list[list[float]]:
    """For each episode: whether it was won, then its coins, kills and decisions."""
    return [
        [e.completed, *e.observations[0][-1, [COINS, KILLS]].tolist(), len(e)] for e in episodes
    ]


def discovered(people: list[Episode]) -> list[str]:
    with TemporaryDirectory() as scratch:
        takes, found = Path(scratch) / "takes", Path(scratch) / "styles"
        write_take(takes, people, "human")
        playalike_trainers.discover(takes, found, styles=STYLES)
        labelled = sorted(playalike.read_recordings(found), key=lambda episode: episode.index)
        return [str(episode.persona) for episode in labelled]


def measure_fold(game: str, styles: Styles, method: str, fold: int) -> dict[str, Any]:
    """Trains without every third person of each style, and judges by those alone."""
    with TemporaryDirectory() as scratch:
        learnt, held_out, run = (Path(scratch) / name for name in ("learnt", "held_out", "run"))
        for people in styles:
            spared, style = people[fold::FOLDS], str(people[0].persona)
            write_take(learnt / style, [e for e in people if e not in spared], "human")
            write_take(held_out / style, spared, "human")
        live = None if method == "cloning" else game
        result = playalike_trainers.train(learnt, run, live, method, seed=fold, recipe=RECIPE)
        evaluation = playalike.evaluate(result.model, game, held_out, episodes=EPISODES // 2)
        model = playalike.Model(result.model, fold)
    longest = PATIENCE * max(len(episode) for people in styles for episode in people)
    with playalike.open_game(game, agents=STYLES * EPISODES) as opened:
        played = list(play_mixes(opened, model, np.eye(STYLES), EPISODES, longest=longest))
    return {
        "figures": [figures([e for row, e in played if row == style]) for style in range(STYLES)],
        "tell_apart": [likeness.tell_apart for likeness in evaluation.personas],
    }


def bots(game: str, styles: Styles, method: str) -> Side:
    folds = [
        measured(NAME, f"{method}-{fold}", partial(measure_fold, game, styles, method, fold))
        for fold in range(FOLDS)
    ]
    pooled = np.concatenate([fold["figures"] for fold in folds], axis=1)
    accuracies = np.array([fold["tell_apart"] for fold in folds], float)
    return list(pooled), np.nanmean(accuracies, axis=0).tolist()


def people_side(styles: Styles, others: Styles | None = None) -> Side:
    accuracies = others and [
        tell_apart_accuracy(*pair) or np.nan for pair in zip(others, styles, strict=True)
    ]
    return [np.array(figures(people)) for people in styles], accuracies


def win_interval(table: Floats) -> tuple[float, float]:
    return share_interval(int(table[:, 0].sum()), len(table), 0.05)


def typical(table: Floats) -> list[float]:
    """The win rate, mean coins and kills, and the median duration."""
    return [*table[:, :3].mean(axis=0), float(np.median(table[:, 3]))]


def figures_row(side: Side, style: int) -> list[str]:
    table, accuracies = side[0][style], side[1]
    won, coins, kills, duration = typical(table)
    wins = "{:.0%} ({:.0%} to {:.0%})".format(won, *win_interval(table))
    accuracy = f"{accuracies[style]:.2f}" if accuracies else ""
    return [str(len(table)), wins, f"{coins:.1f}", f"{kills:.1f}", f"{duration:.0f}", accuracy]


def checks_row(side: Side, people: Side) -> list[str]:
    own, theirs = (np.array([typical(table) for table in one[0]]) for one in (side, people))
    low, high = np.transpose([win_interval(table) for table in people[0]])
    inside = ((low <= own[:, 0]) & (own[:, 0] <= high)).sum()
    same_order = (own.argsort(axis=0) == theirs.argsort(axis=0)).all(axis=0)[1:]
    accuracy = f"{np.mean(side[1] or []):.2f} / {np.max(side[1] or []):.2f}"
    return [f"{inside} of {STYLES}", *("yes" if same else "no" for same in same_order), accuracy]


def main(folder: Path) -> None:
    people = replayed(folder, LEVEL)
    labels = measured(NAME, "styles", partial(discovered, people))
    groups = by_persona(replace(e, persona=name) for e, name in zip(people, labels, strict=True))
    styles = list(groups.values())
    first, second = ([own[half::2] for own in styles] for half in (0, 1))
    everyone, one_half = people_side(styles), people_side(first)
    other_half = people_side(second, first)
    trained = {method: bots(address(folder, LEVEL), styles, method) for method in METHODS}

    sides = {"people": everyone, "half of them": one_half, "the other half": other_half, **trained}
    header = ["Style", "Played by", "Episodes", "Won (90% interval)", "Coins", "Kills", "Duration"]
    rows = [
        [str(style), name, *figures_row(side, place)]
        for place, style in enumerate(groups)
        for name, side in sides.items()
    ]
    write_table(PAGE, "figures", [*header, "Tell-apart"], rows)
    header = ["Against the people", "Win rates inside the interval"]
    header += [f"Same order by {figure}" for figure in ("coins", "kills", "duration")]
    rows = [[method, *checks_row(side, everyone)] for method, side in trained.items()]
    rows.append(["one half of the people, against the other", *checks_row(other_half, one_half)])
    write_table(PAGE, "checks", [*header, "Tell-apart, mean / worst"], rows)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))

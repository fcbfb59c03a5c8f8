"""Likeness and the slider on the example games, beside the baselines. Fills docs/results.md."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import playalike
from benchmarks import slider_tests
from benchmarks.fusion import FusedModel
from benchmarks.scripted import PERSONAS, TEST_SEED, recordings, trained, unseen_yardstick
from benchmarks.tables import measured, write_table
from playalike.evaluation.trial import play_for_measures, run_trial
from playalike.games.game import Game
from playalike.runtime.model import Model
from playalike_examples.navigation import NavigationGame
from playalike_trainers.imitation.recipe import RECIPES, Recipe
from playalike_trainers.training.checkpoint import Checkpoint

SEEDS = (0, 1, 2)
EPISODES = 160
"""At least 20,000 decisions of every persona."""

PUBLISHED = RECIPES["published"].model_copy(update={"most_steps": 1_000_000})
AMP = PUBLISHED.model_copy(update={"most_steps": 400_000})
GOAL_ONLY = Recipe(style_weight=0, anchor_weight=0, most_steps=250_000, batches_per_evaluation=100)

Figures = dict[str, Any]


def unseen_game(game: str, seed: int) -> Game:
    return playalike.open_game(f"example:{game}", seed=TEST_SEED + seed)


def judge(model: Model, game: str, seed: int, thorough: bool = True) -> Figures:
    """The worst persona's figures, against recordings and in levels that nothing trained on."""
    yardstick = unseen_yardstick(game, model.personas)
    with unseen_game(game, seed) as live:
        trial = run_trial(live, model, yardstick, recordings_unseen=True, episodes=EPISODES)
        personas, slider = trial.evaluation.personas, trial.evaluation.slider
        figures = worst_of(personas)
        if slider is not None:
            figures |= slider.model_dump(include={"mean_error", "worst_error", "blended"})
            figures["mix_completion"] = min(mix.completion for mix in slider.mixes)
            figures["mix_shortfall"] = figures["completion"] - figures["mix_completion"]
        if slider is not None and thorough:
            figures["switch"] = slider_tests.seconds_to_switch(live, model, yardstick)
            sides = zip(yardstick.compared, trial.played, strict=True)
            figures["shuffled"] = min(slider_tests.shuffled_accuracy(*side) for side in sides)
            if game == "racing":
                figures["between"] = slider_tests.throttle_in_between(live, model, yardstick)
            else:
                figures["correlation"] = slider_tests.least_correlation(live, model, yardstick)
    return figures


def worst_of(personas: Sequence[Any]) -> Figures:
    return {
        "completion": min(likeness.completion for likeness in personas),
        "failures": 1 - np.mean([likeness.completion for likeness in personas]),
        "duration": max((likeness.duration for likeness in personas), key=lambda d: abs(d - 1)),
        "divergence": max(likeness.divergence for likeness in personas),
        "tell_apart": max(likeness.tell_apart or 1 for likeness in personas),
    }


def judge_pure(path: Path, game: str, seed: int) -> Figures:
    model = Model(path, seed)
    yardstick = unseen_yardstick(game)
    with unseen_game(game, seed) as live:
        played = play_for_measures(live, model, np.eye(len(model.personas)), EPISODES, yardstick)
    places = map(yardstick.personas.index, model.personas)
    return worst_of([yardstick.likeness(*pair, 1000) for pair in zip(places, played, strict=True)])


def full(game: str, name: str, recipe: str | Recipe, seed: int) -> Figures:
    run = trained(f"{game}-{name}-{seed}", recordings(game, seed), game, seed, recipe)
    return judge(Model(run / "persona.onnx", seed), game, seed)


def six_personas(seed: int) -> Figures:
    source = recordings("navigation", seed, personas=NavigationGame.personas)
    run = trained(f"navigation-six-{seed}", source, "navigation", seed)
    return judge(Model(run / "persona.onnx", seed), "navigation", seed, thorough=False)


def amp_runs(game: str) -> list[Path]:
    return [
        trained(f"{game}-amp-{name}", recordings(game, 0, personas=[name]), game, 0, AMP)
        for name in PERSONAS[game]
    ]


def amp(game: str, seed: int) -> Figures:
    each = [judge_pure(run / "persona.onnx", game, seed) for run in amp_runs(game)]
    worst = {name: max(one[name] for one in each) for name in ("divergence", "tell_apart")}
    duration = max((one["duration"] for one in each), key=lambda ratio: abs(ratio - 1))
    return {**worst, "completion": min(one["completion"] for one in each), "duration": duration}


def fusion(by_entropy: bool, seed: int) -> Figures:
    return judge(FusedModel(amp_runs("navigation"), by_entropy), "navigation", seed, False)


def few(game: str, name: str, seed: int) -> Figures:
    recipe, method = {"cloning": ("default", "cloning"), "goal": (GOAL_ONLY, None)}.get(
        name, ("default", None)
    )
    run = trained(
        f"{game}-few-{name}-{seed}", recordings(game, seed, 3), game, seed, recipe, method
    )
    model = run / "persona.onnx"
    if name == "goal":
        # Keeping the model most like the recordings would be using them, so take the last.
        checkpoint, model = Checkpoint.read(run), run / "last.onnx"
        checkpoint.put("best", checkpoint.get("policy"))
        checkpoint.export(model)
    return judge_pure(model, game, seed)


def medians(key: str, measure: Callable[[int], Figures], seeds: Sequence[int] = SEEDS) -> Figures:
    runs = [measured("personas", f"{key}-{seed}", partial(measure, seed)) for seed in seeds]
    return {name: median(run[name] for run in runs) for name in runs[0]}


def tabulate(name: str, rows: dict[str, Figures], columns: dict[str, tuple[str, str]]) -> None:
    cells = [
        [label, *(format(row[key], form) if key in row else "–" for key, form in columns.values())]
        for label, row in rows.items()
    ]
    write_table("results.md", name, ["", *columns], cells)


LIKENESS = {
    "Completion": ("completion", ".1%"),
    "Duration": ("duration", ".2f"),
    "Divergence": ("divergence", ".4f"),
    "Tell-apart": ("tell_apart", ".2f"),
}
SLIDER = {
    "Mean error": ("mean_error", ".3f"),
    "Worst error": ("worst_error", ".3f"),
    "Blended episodes": ("blended", ".2f"),
    "Completion at the worst mix": ("mix_completion", ".1%"),
    "Table III correlation": ("correlation", ".2f"),
    "Seconds to switch": ("switch", ".1f"),
    "Throttle in between": ("between", ".0%"),
}


def main() -> None:
    rows, scarce = {}, {}
    for game in PERSONAS:
        rows[f"{game}, default"] = medians(
            f"{game}-default", partial(full, game, "default", "default")
        )
    rows["navigation, default, six personas"] = medians("navigation-six", six_personas)
    for game in PERSONAS:
        for name, label in (
            ("cloning", "cloning"),
            ("default", "default"),
            ("goal", "goal reward alone"),
        ):
            scarce[f"{game}, {label}"] = medians(f"{game}-few-{name}", partial(few, game, name))
    for game in PERSONAS:
        rows[f"{game}, MultiGAIL as published"] = medians(
            f"{game}-published", partial(full, game, "published", PUBLISHED)
        )
        rows[f"{game}, AMP for each persona"] = medians(f"{game}-amp", partial(amp, game), [0])
    for label, by_entropy in (("mean", False), ("entropy", True)):
        rows[f"navigation, Policy Fusion by {label}"] = medians(
            f"navigation-fusion-{label}", partial(fusion, by_entropy), [0]
        )
    rows = dict(sorted(rows.items(), key=lambda row: row[0].split(",")[0]))
    tabulate("likeness", rows, LIKENESS | {"Tell-apart, actions shuffled": ("shuffled", ".2f")})
    tabulate("slider", {label: row for label, row in rows.items() if "blended" in row}, SLIDER)
    tabulate("three-episodes", scarce, {"Failures": ("failures", ".1%")} | LIKENESS)


if __name__ == "__main__":
    main()

"""`playalike evaluate`."""

from pathlib import Path

from playalike.errors import InputError
from playalike.evaluation.results import Evaluation
from playalike.evaluation.trial import EPISODES, run_trial
from playalike.evaluation.yardstick import Yardstick, prefer_unseen
from playalike.games.address import open_game
from playalike.games.narrowing import narrowed
from playalike.recordings.reading import read_recordings
from playalike.recordings.sensing import sensed_as
from playalike.recordings.splitting import split_long, without_impossible_actions
from playalike.reports.likeness import likeness_context
from playalike.reports.page import write_page
from playalike.runtime.model import Model
from playalike.storage import write_document

UNSEEN_SEEDS = 2**30
"""Added to the seed, so that the default one does not replay the levels that training played."""


def evaluate(
    model: str | Path,
    game: str | Path,
    recordings: str | Path,
    out: str | Path | None = None,
    *,
    episodes: int = EPISODES,
    seed: int = 0,
    agents: int = 64,
    builds: int = 1,
    behaviour: str | None = None,
) -> Evaluation:
    """Measure a model's likeness and its slider. `out` gets evaluation.html and evaluation.json."""
    if episodes < 1:
        raise InputError(f"The number of episodes is {episodes}; it must be at least 1.")
    bot = Model(model, seed)
    if bot.metadata is None or not bot.has_slider:
        raise InputError(
            f"{model} has no persona slider, so it cannot be held against each persona's "
            "recordings. Give the persona.onnx of a run, or use `playalike playtest`."
        )
    usable = without_impossible_actions(split_long(read_recordings(recordings)))
    whole = [e for e in usable if e.persona in bot.personas]
    if missing := [name for name in bot.personas if all(e.persona != name for e in whole)]:
        raise InputError(
            f"{recordings} has no recordings of {', '.join(missing)}. Give a folder with a "
            f"subfolder for each persona of {model}."
        )
    if whole[0].spec.actions.is_empty:
        raise InputError(
            f"The recordings in {recordings} hold no actions, and these measures compare actions. "
            "The report of the run that made the model shows how closely it follows them."
        )
    remedy = "Give recordings of the game that the model was trained on."
    whole = sensed_as(whole, bot.spec, str(model), remedy)
    compared, unseen = prefer_unseen(whole, set(bot.metadata.learnt_from))
    yardstick = Yardstick(bot.personas, whole, compared)
    with open_game(
        game,
        seed=(seed + UNSEEN_SEEDS) % 2**31,
        agents=agents,
        builds=builds,
        behaviour=behaviour,
        like=bot.spec,
    ) as live:
        seen = narrowed(live, bot.require_fit(live.spec, str(game)))
        trial = run_trial(seen, bot, yardstick, recordings_unseen=unseen, episodes=episodes)
    if out is not None:
        write_document(Path(out) / "evaluation.json", trial.evaluation)
        context = likeness_context(trial)
        write_page(
            Path(out) / "evaluation.html", "evaluation.html", model=Path(model).name, **context
        )
    return trial.evaluation

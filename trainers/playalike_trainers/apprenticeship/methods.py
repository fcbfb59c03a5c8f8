"""The two ways in which `train` uses apprenticeship learning. Both begin with the paper's."""

from dataclasses import replace

import numpy as np
import torch

from playalike.games.game import Game
from playalike.recordings.episode import Episode
from playalike_trainers.apprenticeship.features import Features
from playalike_trainers.apprenticeship.priorities import Priorities, Priority
from playalike_trainers.apprenticeship.process import Process, count_process
from playalike_trainers.apprenticeship.reward import LearntReward
from playalike_trainers.apprenticeship.tabular import Apprentice, advice, learn_each
from playalike_trainers.training.run import Run


def learnt_reward(run: Run, game: Game) -> LearntReward:
    """The tabular method's weights, for PPO to start from."""
    features, _, _ = _study(run, run.material.learnt)
    return LearntReward(features, run.state.priorities, run.material.spec.actions.continuous)


def adopt_tables(run: Run) -> None:
    """Put the tabular policies' actions in the place of the recorded ones, for cloning to learn.

    A table cannot run in Unity and has no action for a new state. Its clone can, and has.
    """
    personas = len(run.material.personas)
    _, process, apprentices = _study(run, run.material.training)
    random, recorded = np.random.default_rng(run.state.seed), run.training
    advised = np.array([advice(process, apprentice, random) for apprentice in apprentices])
    # A table may lead where only another persona was recorded, so each learns from all the play.
    owners = (random.random(advised.shape) * (advised >= 0)).argmax(axis=0)
    examples = advised[owners, np.arange(len(owners))]
    known, cpu = torch.from_numpy(np.flatnonzero(examples >= 0)), torch.device("cpu")
    owned = torch.from_numpy(owners)[known]
    run.training = run.validation = replace(
        recorded.take(known, cpu),
        personas=owned,
        weights=torch.eye(personas)[owned],
        allowed=torch.ones_like(recorded.allowed[known]),
        actions=recorded.actions[torch.from_numpy(examples)[known]],
    )
    forgetful = {"recalls_actions": False, "recalls_frames": False}
    run.policy.blueprint = run.policy.blueprint.model_copy(update=forgetful)


def _study(run: Run, episodes: list[Episode]) -> tuple[Features, Process, list[Apprentice]]:
    state, personas = run.state, run.material.personas
    features = Features(episodes)
    process = count_process(episodes, features, state.seed)
    apprentices = learn_each(process, episodes, personas, state.seed)
    earlier = {one.persona: one.live_margins for one in state.priorities}
    state.priorities = [
        Priorities(
            persona=persona,
            states=process.size,
            features=_priorities(features, apprentice),
            margins=apprentice.margins,
            live_margins=earlier.get(persona, []),
        )
        for persona, apprentice in zip(personas, apprentices, strict=True)
    ]
    return features, process, apprentices


def _priorities(features: Features, apprentice: Apprentice) -> list[Priority]:
    columns = map(features.in_own_units, (apprentice.recorded, apprentice.learnt))
    rows = zip(features.names, apprentice.weights, *columns, strict=True)
    return [
        Priority(feature=name, weight=weight, recorded=recorded, tabular=tabular)
        for name, weight, recorded, tabular in rows
    ]

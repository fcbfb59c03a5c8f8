"""What a run knows about itself, apart from its weights."""

from typing import Literal

from pydantic import BaseModel

from playalike.evaluation.results import Likeness
from playalike.evaluation.verdicts import follows_footage
from playalike.runtime.metadata import ModelMetadata
from playalike_trainers.apprenticeship.priorities import Priorities
from playalike_trainers.imitation.recipe import Recipe
from playalike_trainers.networks.blueprint import Blueprint


class Score(BaseModel):
    """One evaluation during training. A lower `penalty` is better."""

    steps: int
    seconds: float
    penalty: float
    personas: list[Likeness]


class RunState(BaseModel):
    """`blueprint` is that of the policy in training, and `best_blueprint` of the one exported.

    `losses` has (step, training loss, validation loss) from cloning, which was `hurried` if the
    time limit shortened it. `steps` counts decisions in
    the live game, and `best_steps` is its value when the best policy was found: 0 for the clone.
    `won_before` is whether a run that this one started from `has_won`.
    """

    format: Literal[1] = 1
    seed: int
    method: str
    recipe: Recipe
    metadata: ModelMetadata
    blueprint: Blueprint
    best_blueprint: Blueprint
    cloned: bool = False
    hurried: bool = False
    losses: list[tuple[int, float, float]] = []
    steps: int = 0
    seconds: float = 0
    live_seconds: float = 0
    scores: list[Score] = []
    best_steps: int = 0
    priorities: list[Priorities] = []
    won_before: bool = False

    @property
    def has_won(self) -> bool:
        return self.won_before or any(p.completion for s in self.scores for p in s.personas)

    @property
    def model_metadata(self) -> ModelMetadata:
        blueprint = self.best_blueprint
        blending = blueprint.blending.kind if blueprint.persona_heads else "learnt"
        # Footage does not say who won, but a bot that follows it and never wins has no goal.
        followed = any(all(map(follows_footage, score.personas)) for score in self.scores)
        judges = self.metadata.judges_completion and (self.has_won or not followed)
        return self.metadata.model_copy(update={"blending": blending, "judges_completion": judges})

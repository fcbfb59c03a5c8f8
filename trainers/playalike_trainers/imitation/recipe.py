"""The settings of live training."""

from typing import Self

from pydantic import BaseModel, Field


class Recipe(BaseModel, frozen=True, extra="forbid"):
    """The defaults polish a clone. The recipe "published" is MultiGAIL as its paper gives it."""

    persona_heads: bool = True
    """A head and a memory for each persona, or else the paper's one network that sees the mix."""
    cloning: bool = True
    anchor_weight: float = Field(default=1.0, ge=0)
    """The weight of the cloning loss beside PPO's."""
    replay_weight: float = Field(default=0.1, ge=0)
    """The weight of cloning the bot's own best episodes, in methods that keep them."""
    advice_weight: float = Field(default=0.0, ge=0)
    """The weight of cloning what the player in the footage seems to have pressed, in DTWI."""

    goal_weight: float = Field(default=10.0, ge=0)
    """Goal rewards are scaled so that a recorded episode earns about 1."""
    progress_share: float = Field(default=0.06, ge=0)
    """A step of progress beside a win, for a persona that wins too seldom. 0 turns steering off."""
    style_weight: float = Field(default=0.1, ge=0)
    """Style rewards are standardised in each batch."""
    goal_discount: float = Field(default=0.99, gt=0, lt=1)
    style_discount: float = Field(default=0.8, gt=0, lt=1)
    gae_lambda: float = Field(default=0.9, ge=0, le=1)
    standardise_advantages: bool = False
    """Left off, PPO's pull fades as play comes right, and the anchor keeps the likeness."""

    batch: int = Field(default=4096, gt=0)
    longest_span: int = Field(default=32, gt=0)
    """In DTWI, a batch grows to hold an episode of each agent, up to this many decisions."""
    minibatch: int = Field(default=1024, gt=0)
    epochs: int = Field(default=1, gt=0)
    learning_rate: float = Field(default=5e-4, gt=0)
    far_from_right: float = Field(default=0.06, gt=0)
    """Learning slows, to a quarter at most, as the best model's penalty falls below this."""
    clip: float = Field(default=0.2, gt=0)
    entropy_weight: float = Field(default=0.01, ge=0)
    overlap: bool = True
    """Whether a slow game plays on while PPO learns. Bold updates need the latest play."""

    discriminator_steps: int = Field(default=1, gt=0)
    discriminator_rate: float = Field(default=1e-3, gt=0)
    gradient_penalty: float = Field(default=2.0, ge=0)

    batches_per_evaluation: int = Field(default=30, gt=0)
    trial_episodes: int = Field(default=96, gt=0)
    """Of each persona, in an evaluation."""
    patience: int = Field(default=4, gt=0)
    """Training stops after this many evaluations in a row that bring no improvement."""
    most_steps: int | None = Field(default=None, gt=0)
    """A limit on live decisions, for comparing methods on equal terms."""

    def from_scratch(self) -> Self:
        """This recipe with no cloning, and the bolder learning that random weights need."""
        return self.model_copy(update=_FROM_SCRATCH)


_FROM_SCRATCH = {
    "cloning": False,
    "anchor_weight": 0.0,
    "progress_share": 0.0,
    "goal_weight": 4.0,
    "style_discount": 0.9,
    "standardise_advantages": True,
    "minibatch": 512,
    "epochs": 2,
    "learning_rate": 6e-4,
    "gradient_penalty": 1.0,
    "entropy_weight": 0.02,
    "discriminator_steps": 4,
    "batches_per_evaluation": 50,
    "patience": 8,
}

_WATCHING = (
    Recipe()
    .from_scratch()
    .model_copy(
        update={"batch": 2048, "epochs": 3, "batches_per_evaluation": 40, "trial_episodes": 85}
    )
)

FROM_FOOTAGE = _WATCHING.model_copy(
    update={
        "goal_weight": 20.0,
        "style_weight": 1.0,
        "style_discount": 0.95,
        "learning_rate": 1e-3,
        "far_from_right": 0.3,
        "entropy_weight": 0.1,
        "patience": 4,
    }
)
"""DTWI's "default" with nothing to clone."""

FROM_LOOSE_FOOTAGE = FROM_FOOTAGE.model_copy(
    update={
        "advice_weight": 0.6,
        "goal_weight": 10.0,
        "style_discount": 0.97,
        "batch": 4096,
        "longest_span": 128,
        "epochs": 4,
        "far_from_right": 0.06,
        "overlap": False,
        "batches_per_evaluation": 20,
    }
)
"""What that becomes where alignment is a faint guide: see `Footage.is_loose`."""

FOOTAGE_BASELINE = _WATCHING.model_copy(
    update={"style_weight": 0.5, "learning_rate": 3e-4, "discriminator_steps": 8}
)
"""The "default" of DTWI's rivals: the best of four settings that were tried with GAIL."""

RECIPES = {"default": Recipe(), "published": Recipe(persona_heads=False).from_scratch()}

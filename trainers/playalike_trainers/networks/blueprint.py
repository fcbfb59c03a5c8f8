"""Everything but the weights that it takes to rebuild a policy."""

from typing import Literal

from pydantic import BaseModel

from playalike.games.spec import ActionSpec, Sensor

Network = Literal["fast", "paper"]
BlendingKind = Literal["turns", "between", "hold"]


class Blending(BaseModel, frozen=True):
    """How personas share the controls under a mix.

    `turns`: each plays for its share of every round. `between`: buttons go by turns, and sticks
    land between the personas. `hold`: one persona, drawn by weight, plays the whole episode.

    One persona often shows more than its share when mixed with another. `corrections[j][i]`, from
    -1 to 1 and the negative of `[i][j]`, adds that many times both weights to persona i's weight.
    """

    kind: BlendingKind = "turns"
    decisions_per_round: float = 32
    corrections: tuple[tuple[float, ...], ...] = ()


class Blueprint(BaseModel):
    """With `persona_heads` each persona has its own last layers, and `blending` joins them.

    Without, as in the MultiGAIL paper, the weights are one more input of a single network.
    Training may switch the two kinds of memory off, and change `blending`; the weights still fit.
    """

    format: Literal[1] = 1
    sensors: tuple[Sensor, ...]
    actions: ActionSpec
    personas: tuple[str, ...]
    network: Network = "fast"
    hidden: int = 128
    ramps: int = 0
    """For each value of the plain vector sensors."""
    persona_heads: bool = True
    recalls_actions: bool = True
    recalls_frames: bool = True
    blending: Blending = Blending()

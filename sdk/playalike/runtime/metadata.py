"""What a model says about itself, in `metadata_props["playalike"]`."""

from typing import Literal

from pydantic import BaseModel

from playalike.games.spec import ActionSpec, GameSpec, Sensor, Timing
from playalike.runtime.experience import Experience

METADATA_KEY = "playalike"


class ModelMetadata(BaseModel):
    """`sensors` are the game's own. A model with a `fixed_mix` has no slider input.

    `judges_completion` is false where the recordings hold no completed episode. `blending` says
    how personas share the controls under a mix, and `learnt_from` has the fingerprint of each
    episode that training saw.
    """

    format: Literal[1] = 1
    personas: tuple[str, ...]
    behaviour: str
    sensors: tuple[Sensor, ...]
    actions: ActionSpec
    timing: Timing | None = None
    fixed_mix: dict[str, float] | None = None
    judges_completion: bool = True
    blending: Literal["turns", "between", "hold", "learnt"] = "learnt"
    learnt_from: tuple[str, ...] = ()
    experience: Experience | None = None

    @property
    def spec(self) -> GameSpec:
        return GameSpec(self.behaviour, self.sensors, self.actions, self.timing)

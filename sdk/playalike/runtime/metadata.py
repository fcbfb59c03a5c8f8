"""What a model says about itself, in `metadata_props["playalike"]`."""

from typing import Literal, Self

from pydantic import BaseModel, NonNegativeInt, model_validator

from playalike.games.spec import ActionSpec, GameSpec, Sensor, Timing
from playalike.runtime.experience import Experience

METADATA_KEY = "playalike"


class ModelMetadata(BaseModel):
    """`sensors` are the game's own, one for each input. With a `fixed_mix` there is no slider.

    `used` has the places among them of those that the network reads, in the order in which it
    reads them; None means all, as they come.

    `judges_completion` is false where the recordings hold no completed episode, or where a bot that
    follows its footage has never completed one. `blending` says how personas share the controls
    under a mix, and `learnt_from` has the fingerprint of each episode that training saw.
    """

    format: Literal[1] = 1
    personas: tuple[str, ...]
    behaviour: str
    sensors: tuple[Sensor, ...]
    used: tuple[NonNegativeInt, ...] | None = None
    actions: ActionSpec
    timing: Timing | None = None
    fixed_mix: dict[str, float] | None = None
    judges_completion: bool = True
    blending: Literal["turns", "between", "hold", "learnt"] = "learnt"
    learnt_from: tuple[str, ...] = ()
    experience: Experience | None = None

    @model_validator(mode="after")
    def _require_known_places(self) -> Self:
        if any(place >= len(self.sensors) for place in self.places):
            raise ValueError("used names a sensor that is not listed")
        return self

    @property
    def places(self) -> tuple[int, ...]:
        return tuple(range(len(self.sensors))) if self.used is None else self.used

    @property
    def ignored(self) -> tuple[Sensor, ...]:
        return tuple(one for place, one in enumerate(self.sensors) if place not in self.places)

    @property
    def spec(self) -> GameSpec:
        """What the network needs of a game or of recordings."""
        sensors = tuple(self.sensors[place] for place in self.places)
        return GameSpec(self.behaviour, sensors, self.actions, self.timing)

"""What the playtest probe says: one JSON object in a side-channel frame, or on a line of a file."""

import math
from dataclasses import replace
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from playalike.games.game import Event
from playalike.games.spec import GameSpec, Sensor, Timing

CHANNEL = UUID("7b1f6c52-3e0a-4d8b-9a47-5c2d91e0f6a3")

ID_COLUMN = 4
"""Where the `zz_probe` sensor holds the number by which these messages name its agent."""

Point = tuple[float | None, float | None, float | None]
"""A coordinate that is not finite is null."""


def holds_ids(sensor: Sensor) -> bool:
    return len(sensor.shape) == 1 and sensor.size > ID_COLUMN


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True)

    def encode(self) -> bytes:
        """One line of UTF-8, without the line break."""
        return self.model_dump_json(exclude_none=True).encode()


class Session(_Message):
    """Comes first, and again when the scene changes."""

    kind: Literal["session"] = "session"
    format: Literal[1] = 1
    scene: str | None = None
    time_step: float | None = None
    decision_period: int | None = None
    behaviour: str | None = None
    ml_agents: str | None = None
    action_names: tuple[str, ...] | None = None

    @classmethod
    def of(cls, spec: GameSpec) -> Self:
        return cls(
            scene=spec.scene,
            time_step=spec.timing.time_step if spec.timing else None,
            decision_period=spec.timing.decision_period if spec.timing else None,
            behaviour=spec.behaviour,
            action_names=spec.actions.names or None,
        )

    @property
    def timing(self) -> Timing | None:
        """None for an agent that asks for decisions at no fixed period, or at no real one."""
        time_step, period = self.time_step or 0, self.decision_period or 0
        is_real = 1e-6 <= time_step <= 1e6 and 1 <= period <= 1e6
        return Timing(time_step, period) if is_real else None

    def complete(self, spec: GameSpec) -> GameSpec:
        """The spec with the facts that the stock protocol does not carry."""
        actions = spec.actions
        if self.action_names and len(self.action_names) == len(actions.labels):
            actions = replace(actions, names=self.action_names)
        return replace(spec, actions=actions, timing=self.timing, scene=self.scene)


class Begin(_Message):
    kind: Literal["begin"] = "begin"
    agent: int
    seed: int | None = None
    mix: dict[str, float] | None = None


class Outcome(_Message):
    kind: Literal["outcome"] = "outcome"
    agent: int
    completed: bool
    name: str | None = None
    position: Point | None = None


class Happening(_Message):
    kind: Literal["event"] = "event"
    agent: int | None = None
    name: str = ""
    position: Point | None = None


class Thrown(_Message):
    kind: Literal["exception"] = "exception"
    agent: int | None = None
    name: str = ""
    detail: str = ""
    position: Point | None = None


class Position(_Message):
    """In files only, one for each decision."""

    kind: Literal["position"] = "position"
    agent: int
    position: Point
    heading: float | None = None


class End(_Message):
    """In files only. `reward` is the episode's last."""

    kind: Literal["end"] = "end"
    agent: int
    interrupted: bool = False
    reward: float | None = None


class Quit(_Message):
    """In files only: the build closed normally."""

    kind: Literal["quit"] = "quit"


EventMessage = Begin | Outcome | Happening | Thrown
Message = Session | EventMessage | Position | End | Quit

_MESSAGES: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="kind")])


def parse_message(payload: bytes | str) -> Message | None:
    """None for a kind that this release does not know; ValueError for a malformed message."""
    try:
        return _MESSAGES.validate_json(payload)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "union_tag_invalid":
            return None
        if fault["loc"] == ("session", "format"):
            raise ValueError(
                f"the probe has format {fault['input']!r}, which needs a newer Playalike"
            ) from error
        place = ".".join(map(str, fault["loc"])) or "the message"
        raise ValueError(f"{place}: {fault['msg']}") from error


def to_event(message: EventMessage, agent: int | None) -> Event:
    """The message as an event of `agent`. A position that is not finite is left out."""
    fields = message.model_dump(exclude={"agent", "mix"}, exclude_none=True)
    if not all(value is not None and math.isfinite(value) for value in fields.get("position", ())):
        del fields["position"]
    return Event(agent=agent, **fields)


def from_event(event: Event) -> Message:
    return _MESSAGES.validate_python(
        {name: value for name, value in vars(event).items() if value is not None and value != ""}
    )

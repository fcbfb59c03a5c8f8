"""Decides which of the agent's sensors a model reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from playalike.errors import InputError
from playalike.games.matching import require_match
from playalike.games.spec import GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike.recordings.sensing import without_options
from playalike.runtime.metadata import ModelMetadata

MOST_VALUES = 2**20
"""Of one sensor. A colour picture of 640 × 480 fits, and a batch of such takes 1.4 GB."""


@dataclass(frozen=True)
class Inputs:
    """Every own sensor of `agent` is an input of the file, and the network reads those `used`.

    `used` has indices into `agent.sensors`. `source` names the game or take that `agent` is from.
    """

    agent: GameSpec
    source: str
    used: tuple[int, ...]

    @property
    def spec(self) -> GameSpec:
        return replace(self.agent, sensors=tuple(self.agent.sensors[i] for i in self.used))

    @property
    def places(self) -> tuple[int, ...]:
        """`used`, counted as the file's inputs are."""
        return tuple(map(self.agent.own_indices.index, self.used))

    def named(self, episodes: Sequence[Episode]) -> list[Episode]:
        """Old takes without sensor names get the agent's, if they have the same shapes in order."""
        sensors = self.agent.own_sensors
        shapes = [sensor.shape for sensor in sensors]
        return [
            replace(episode, spec=replace(episode.spec, sensors=sensors))
            if not episode.spec.has_names and [s.shape for s in episode.spec.sensors] == shapes
            else episode
            for episode in episodes
        ]


def choose_inputs(agent: GameSpec, source: str, without: Collection[str]) -> Inputs:
    used = tuple(i for i in agent.own_indices if not _is_among(agent.sensors[i], without))
    if not used:
        raise InputError(
            f"The agent in {source} has no sensors{' left' if agent.own_indices else ''}, so a "
            "model would have nothing to go by. Give it observations, and leave fewer out."
        )
    for sensor in (agent.sensors[index] for index in used):
        if sensor.size > MOST_VALUES:
            raise InputError(
                f"The sensor {sensor.name} {list(sensor.shape)} of {source} has {sensor.size:,} "
                f"values, and a model reads at most {MOST_VALUES:,}. Make it smaller, or leave it "
                f"out with {without_options([sensor])}."
            )
    return Inputs(agent, source, used)


def inherit_inputs(
    agent: GameSpec, source: str, without: Collection[str], earlier: ModelMetadata, run: str
) -> Inputs:
    """A trained network goes on reading what it has read, wherever the game has that now."""
    afresh = "train afresh: the recordings can stay."
    remedy = f"A trained model needs the sensors that it has learnt from, so {afresh}"
    used = require_match(agent, source, earlier.spec, run, remedy)
    read = [agent.sensors[index] for index in used]
    if needed := [sensor for sensor in read if _is_among(sensor, without)]:
        raise InputError(f"The model of {run} has learnt from {needed[0].name}, so {afresh}")
    left_out = {*without, *(sensor.stem for sensor in earlier.ignored)}
    others = (agent.sensors[index] for index in agent.own_indices if index not in used)
    if added := [sensor for sensor in others if not _is_among(sensor, left_out)]:
        raise InputError(
            f"{source} has gained {', '.join(sensor.name for sensor in added)} since {run}, and a "
            f"trained model cannot take in a new sensor. Add {without_options(added)}, or {afresh}"
        )
    return Inputs(agent, source, used)


def require_known(names: Collection[str], specs: Collection[GameSpec], has_game: bool) -> None:
    sensors = [sensor for spec in specs for sensor in spec.own_sensors if sensor.name]
    for name in names:
        if not any(_is_among(sensor, [name]) for sensor in sensors):
            known = ", ".join(dict.fromkeys(sensor.name for sensor in sensors)) or "none"
            hint = "" if has_game else " For one that only the game has, give --game too."
            raise InputError(f"--without {name} names no sensor. The named ones: {known}.{hint}")


def _is_among(sensor: Sensor, names: Collection[str]) -> bool:
    return bool(sensor.name) and any(
        n in names for n in (sensor.name, sensor.frame.name, sensor.stem)
    )

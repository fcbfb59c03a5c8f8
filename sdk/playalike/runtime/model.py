"""An ML-Agents ONNX model, ours or the stock trainer's, running in onnxruntime."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnxruntime

from playalike.arrays import Bools, Floats
from playalike.errors import InputError
from playalike.games.game import Actions
from playalike.games.matching import require_match
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.runtime.experience import SensorRange
from playalike.runtime.metadata import METADATA_KEY, ModelMetadata
from playalike.storage import parse_document

REMEDY = (
    "Give a persona.onnx from `playalike train`, or a model exported by ML-Agents 2.0 or later."
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    actions: Actions
    memory: Floats


class Model:
    """`metadata` is None and `personas` is empty for a stock model.

    `spec` has the sensors that the network reads, which may be fewer than the file's `inputs`.
    Two models with one seed sample the same actions for the same calls.
    """

    def __init__(self, path: str | Path, seed: int = 0) -> None:
        self.path = Path(path).expanduser()
        self._session = _open_session(self.path, seed)
        self._inputs = {entry.name: entry.shape for entry in self._session.get_inputs()}
        self._outputs = {entry.name for entry in self._session.get_outputs()}
        text = self._session.get_modelmeta().custom_metadata_map.get(METADATA_KEY)
        self.metadata = (
            parse_document(text, ModelMetadata, f"The metadata of {self.path}", "Export it again.")
            if text
            else None
        )
        self.memory_size: int = self._inputs.get("recurrent_in", [0])[-1]
        self.spec = self.metadata.spec if self.metadata else self._stock_spec()
        self.inputs = self.metadata.sensors if self.metadata else self.spec.sensors
        self.personas = self.metadata.personas if self.metadata else ()
        self.has_slider = self.metadata is not None and self.metadata.fixed_mix is None
        self._has_warned = False
        places = self.metadata.places if self.metadata else range(len(self.inputs))
        self._fed = [f"obs_{place}" for place in (*places, *[len(self.inputs)] * self.has_slider)]
        # onnxruntime wants every declared input, so one that nothing reads gets no rows.
        self._unread = {
            f"obs_{place}": np.empty((0, *sensor.shape), np.float32)
            for place, sensor in enumerate(self.inputs)
            if place not in places
        }

    def find_sensors(self, game: GameSpec, source: str) -> tuple[int, ...]:
        """Which of the game's sensors feed the network, in order. Refuses a game that lacks one."""
        count = len(self.spec.sensors)
        if self.metadata is None and len(game.own_indices) < count <= len(game.sensors):
            # The stock trainer takes the bridge's sensors for inputs like any other.
            game = replace(game, sensors=tuple(Sensor("", s.shape) for s in game.sensors[:count]))
        remedy = "Use a model that was trained on this version of the game."
        return require_match(game, source, self.spec, str(self.path), remedy)

    def require_fit(self, game: GameSpec, source: str) -> tuple[int, ...]:
        """`find_sensors` for the game as Unity has it, where inputs go by number and not name."""
        indices = self.find_sensors(game, source)
        shapes = [[one.shape for one in side] for side in (game.own_sensors, self.inputs)]
        fits = self.metadata is None or (indices == self.metadata.places and shapes[0] == shapes[1])
        if not fits and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "The sensors of %s have changed since %s was made. Playalike finds them by name, "
                "but Unity would feed the model the wrong ones. Before it is an NPC again, "
                "renumber its inputs with `playalike train --resume --game GAME`.",
                source,
                self.path,
            )
        return indices

    def ranges_in(self, game: GameSpec, source: str) -> dict[int, SensorRange]:
        """What the recordings showed of each sensor that is read, by its index in the game."""
        indices = self.require_fit(game, source)
        known = self.metadata.experience if self.metadata else None
        return dict(zip(indices, known.ranges, strict=False)) if known else {}

    def run(
        self,
        observations: Sequence[Floats],
        weights: Floats,
        memory: Floats,
        allowed: Bools | None = None,
        deterministic: bool = False,
    ) -> Answer:
        """One decision for n agents: `weights` is (n, personas) and `memory` (n, memory_size)."""
        count, spec = len(memory), self.spec.actions
        inputs = [*observations, weights] if self.has_slider else observations
        fed = zip(self._fed, inputs, strict=True)
        feed = self._unread | {name: np.asarray(rows, np.float32) for name, rows in fed}
        if "action_masks" in self._inputs:
            feed["action_masks"] = (
                np.ones((count, sum(spec.branches)), np.float32)
                if allowed is None
                else allowed.astype(np.float32)
            )
        prefix = "deterministic_" if deterministic else ""
        names = [f"{prefix}continuous_actions", f"{prefix}discrete_actions", "recurrent_out"]
        if self.memory_size:
            feed["recurrent_in"] = memory[:, None]
        sizes = (spec.continuous, len(spec.branches), self.memory_size)
        wanted = [name for name, size in zip(names, sizes, strict=True) if size]
        results = iter(self._session.run(wanted, feed))
        continuous, discrete, memory = (
            next(results).reshape(count, size) if size else np.zeros((count, 0), np.float32)
            for size in sizes
        )
        return Answer(Actions(continuous, discrete.astype(np.int32)), memory)

    def _stock_spec(self) -> GameSpec:
        sensors: list[Sensor] = []
        while (shape := self._inputs.get(f"obs_{len(sensors)}")) is not None:
            sensors.append(Sensor("", tuple(shape[1:])))
        known = {f"obs_{index}" for index in range(len(sensors))} | {"action_masks", "recurrent_in"}
        shapes = self._outputs & {"continuous_action_output_shape", "discrete_action_output_shape"}
        if not sensors or not shapes or self._inputs.keys() - known:
            inputs = ", ".join(self._inputs)
            raise InputError(f"{self.path} is not an ML-Agents model (inputs: {inputs}). {REMEDY}")
        feed = {name: np.zeros((1, *shape[1:]), np.float32) for name, shape in self._inputs.items()}
        sizes = dict(zip(shapes, self._session.run(list(shapes), feed), strict=True))
        continuous = int(np.sum(sizes.get("continuous_action_output_shape", 0)))
        branches = np.ravel(sizes.get("discrete_action_output_shape", []))
        return GameSpec("", tuple(sensors), ActionSpec(continuous, tuple(map(int, branches))))


def _open_session(path: Path, seed: int) -> onnxruntime.InferenceSession:
    if not path.is_file():
        raise InputError(f"There is no model file at {path}. {REMEDY}")
    options = onnxruntime.SessionOptions()
    # These networks are small: more threads only take cores from the game.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # onnxruntime's generator starts badly from small seeds, so spread them out first.
    onnxruntime.set_seed(int(np.random.default_rng(seed).integers(2**20, 2**30)))
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base class
        raise InputError(f"{path} is not a usable ONNX model: {error} {REMEDY}") from error

"""A tiny game with known defects, and hand-built models that play it.

Agents cross a field from x = 0 to x = 40 in steps of 0.5, within lanes -6 to 6. An option such as
`trap=20,0` plants a defect of radius 1.5 there.
"""

import threading
from pathlib import Path
from typing import ClassVar

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from playalike.errors import GameCrashedError, GameFrozenError
from playalike.games.game import Decisions, Endings, Event, Step
from playalike.games.python_game import PythonGame
from playalike.games.spec import PROBE, ActionSpec, GameSpec, Sensor, Timing
from playalike.runtime.metadata import METADATA_KEY, ModelMetadata

ADDRESS = "python:tests.sdk.playtesting.field:Field"
LENGTH, RADIUS = 40, 1.5
MOVES = np.array([[0, 0], [0.5, 0], [-0.5, 0], [0, 0.5], [0, -0.5]])
SENSOR = Sensor("Progress", (3,))
ACTIONS = ActionSpec(branches=(5,), names=("wait", "ahead", "back", "left", "right"))
HOSTILE = '</script><img src=x onerror="window.pwned=1">&amp;]]>\'\x1b[31m\x00'

ZONES = {
    "trap": "holds for ever",
    "pen": "can be entered and not left",
    "gated_pen": "the same, except for those who never strayed",
    "stun": "holds for 20 s",
    "wall": "cannot be entered",
    "hole": "an endless fall",
    "pit": "a short fall that kills",
    "deep_pit": "a long fall that kills",
    "flung": "shoots the player away",
    "lost_position": "the probe reads NaN",
    "nan": "the sensor reads NaN",
    "snow": "the sensor's last value is 1",
    "exception": "throws, naming the agent",
    "anonymous": "throws, naming nobody",
    "bonus": "an event",
    "crash": "crashes",
    "freeze": "reports a freeze at once",
    "hang": "really freezes",
}
SETTINGS = {
    "agents": "a fixed number, as in a build",
    "scale": "world units to a field unit",
    "flat": "a 2D game in x and y",
    "arenas": "copies of the field, 100 apart",
    "probe": "0 for none",
    "limit": "decisions in an episode",
    "endless": "no episode ends",
    "silent": "no rewards",
    "crash_at": "the tick at which every run crashes",
    "hostile": "every text is markup",
    "still": "nobody can move",
    "staggered": "agents take turns in so many groups",
}


def address(**options):
    values = {k: ",".join(map(str, v)) if isinstance(v, tuple) else v for k, v in options.items()}
    return ADDRESS + "?" * bool(options) + "&".join(f"{k}={v}" for k, v in values.items())


class Field(PythonGame):
    options: ClassVar = ZONES | SETTINGS

    def __init__(self, launch):
        given = {name: np.array(text.split(","), float) for name, text in launch.options.items()}
        self.zones = {name: value.reshape(-1, 2) for name, value in given.items() if name in ZONES}
        self.set = {name: float(value[0]) for name, value in given.items() if name in SETTINGS}
        probe = [Sensor(PROBE, (5,))] if self.set.get("probe", 1) else []
        self.spec = GameSpec("Field", (SENSOR, *probe), ACTIONS, Timing())
        self.ids = np.arange(int(self.set.get("agents", launch.agents)))
        self.rng = np.random.default_rng(launch.seed)
        self.at = np.zeros((len(self.ids), 2))
        self.height, self.age, self.stunned, self.strayed = np.zeros((4, len(self.ids)))
        self.ticks = 0
        self.deciding = self.ids

    def reset(self):
        return self._step(self.ids[:0], self._restart(self.ids))

    def step(self, actions):
        self.ticks += 1
        moves = np.zeros_like(self.at)
        moves[self.deciding] = MOVES[actions.discrete[:, 0]]
        self.age[self.deciding] += 1
        before = {name: self._inside(name) for name in ("exception", "anonymous", "bonus")}
        self._move(moves)
        if self._inside("crash").any() or self.ticks == self.set.get("crash_at"):
            raise GameCrashedError("The field crashed.", "Segmentation fault " + self._text(""))
        if self._inside("freeze").any():
            raise GameFrozenError("The field froze.", "Loading")
        if self._inside("hang").any():
            threading.Event().wait()
        events = [
            self._event(name, agent)
            for name, was in before.items()
            for agent in self.ids[self._inside(name) & ~was].tolist()
        ]
        dead = (self._inside("pit") & (self.height < -6)) | (self.height < -60) * (
            "deep_pit" in self.zones
        )
        won = self.at[:, 0] >= LENGTH
        over = (won | dead | (self.age >= self.set.get("limit", 400))) & ("endless" not in self.set)
        rewards = (won * 1.0 - dead) * ("silent" not in self.set)
        endings = Endings(self.ids[over], self._sense(over), rewards[over], ~(won | dead)[over])
        return self._step(self.ids[over], events + self._restart(self.ids[over]), endings)

    def _move(self, moves):
        self.stunned += self._inside("stun")
        held = self._inside("trap") | (self._inside("stun") & (self.stunned < 200))
        moves[held | (self.height < 0) | ("still" in self.set)] = 0
        moves[self._inside("wall", self.at + moves)] = 0
        self.strayed += moves[:, 0] <= 0
        for pen, shut in (("pen", True), ("gated_pen", self.strayed > 0)):
            moves[shut & self._inside(pen) & ~self._inside(pen, self.at + moves)] = 0
        self.at += moves
        self.at[:, 1] = self.at[:, 1].clip(-6, 6)
        falling = self._inside("hole") | self._inside("pit") | self._inside("deep_pit")
        self.height = np.where(falling, self.height - 1, 0)
        flying = self._inside("flung") | (self.at[:, 0] < -100)
        self.at[flying, 0] -= 500

    def _inside(self, zone, points=None):
        points = self.at if points is None else points
        if zone not in self.zones:
            return np.zeros(len(points), bool)
        return (np.linalg.norm(points[:, None] - self.zones[zone], axis=2) < RADIUS).any(axis=1)

    def _text(self, plain):
        return HOSTILE if "hostile" in self.set else plain

    def _event(self, name, agent):
        if name == "bonus":
            return Event("event", agent, self._text("coin"))
        message = self._text(f"IndexOutOfRange: slot {self.rng.integers(1000)}")
        stack = self._text("Inventory.Take () (at Assets/Inventory.cs:12)")
        return Event("exception", agent if name == "exception" else None, message, stack)

    def _restart(self, agents):
        self.at[agents] = np.c_[np.zeros(len(agents)), self.rng.uniform(-6, 6, len(agents))]
        self.height[agents] = self.age[agents] = self.stunned[agents] = self.strayed[agents] = 0
        return [
            Event("begin", agent, seed=int(self.rng.integers(10**6))) for agent in agents.tolist()
        ]

    def _step(self, ended, events, endings=None):
        turns = int(self.set.get("staggered", 1))
        self.deciding = self.ids[
            (self.ids % turns == self.ticks % turns) | np.isin(self.ids, ended)
        ]
        seen = self._sense(self.deciding)
        decisions = Decisions(self.deciding, seen, np.zeros(len(self.deciding), np.float32))
        nobody = Endings(ended, self._sense(ended), np.zeros(0, np.float32), np.zeros(0, bool))
        return Step(decisions, endings or nobody, events if len(self.spec.sensors) > 1 else ())

    def _sense(self, agents):
        progress = np.c_[self.at / [LENGTH, 6], self._inside("snow")]
        progress[self._inside("nan"), 0] = np.nan
        x = self.at[:, 0] + 100 * (self.ids % self.set.get("arenas", 1))
        others = (
            [self.at[:, 1], self.height] if "flat" in self.set else [self.height, self.at[:, 1]]
        )
        world = np.column_stack([x, *others]) * self.set.get("scale", 1)
        world[self._inside("lost_position")] = np.nan
        probe = np.c_[world, np.zeros(len(x)), self.ids]
        return [
            rows[agents].astype(np.float32) for rows in (progress, probe)[: len(self.spec.sensors)]
        ]

    scripted_player = action_for_keys = draw = None


STYLES = {"brisk": [0, 4, 0, 1, 1], "idle": [2, 3, 0, 0, 0], "stubborn": [0, 30, 0, 0, 0]}
"""Each style's preference for wait, ahead, back, left and right."""


def write_model(path, styles=None, stock=False, **metadata):
    """Samples each action by the slider's blend of the styles; a stock model has the first."""
    styles = styles or {name: STYLES[name] for name in ("brisk", "idle")}
    table = np.array([styles[name] for name in sorted(styles)], np.float32)
    constants = {
        "styles": table[:1] if stock else table,
        "blind": np.zeros((3, 5), np.float32),
        "sizes": np.array([[5]], np.float32),
    }
    nodes = [
        helper.make_node("MatMul", ["obs_0", "blind"], ["seen"]),
        helper.make_node("Identity", ["styles"], ["liked"])
        if stock
        else helper.make_node("MatMul", ["obs_1", "styles"], ["liked"]),
        helper.make_node("Add", ["seen", "liked"], ["logits"]),
        helper.make_node("Multinomial", ["logits"], ["discrete_actions"]),
        helper.make_node("Identity", ["sizes"], ["discrete_action_output_shape"]),
    ]
    inputs = {"obs_0": 3} if stock else {"obs_0": 3, "obs_1": len(table)}
    graph = helper.make_graph(
        nodes,
        "field",
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, ["n", k]) for n, k in inputs.items()],
        [
            helper.make_tensor_value_info("discrete_actions", TensorProto.INT32, ["n", 1]),
            helper.make_tensor_value_info(
                "discrete_action_output_shape", TensorProto.FLOAT, [1, 1]
            ),
        ],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    if not stock:
        facts = ModelMetadata(
            personas=sorted(styles),
            behaviour="Field",
            sensors=[SENSOR],
            actions=ACTIONS,
            **metadata,
        )
        helper.set_model_props(model, {METADATA_KEY: facts.model_dump_json()})
    onnx.save(model, path)
    return Path(path)

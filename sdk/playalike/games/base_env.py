"""mlagents-envs' BaseEnv as a Game, and any Game as a BaseEnv."""

from collections.abc import Mapping

import numpy as np
from mlagents_envs import base_env as stock

from playalike.arrays import Bools, Floats, Ints
from playalike.errors import GameFrozenError
from playalike.games.behaviours import NAMED_PATIENCE, Wanted
from playalike.games.game import Actions, Decisions, Endings, Game, Step
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from playalike.games.steps import join_steps, split_actions
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import behaviour_name, describe_behaviour
from playalike.wire.sensors import Layout, dimension_properties, read_layout

_SOURCE = "The environment"


class BaseEnvGame(Game):
    """One behaviour of `env`, with its teams merged. Closing the game closes `env`."""

    def __init__(
        self, env: stock.BaseEnv, behaviour: str | None = None, like: GameSpec | None = None
    ) -> None:
        self._env = env
        self._is_closed = False
        self._deciding: dict[str, int] = {}
        env.reset()
        self.spec = self._find(Wanted(behaviour and behaviour_name(behaviour), like))
        sensors = env.behavior_specs[self._keys()[0]].observation_specs
        self._layouts = [_layout(sensor) for sensor in sensors]

    def reset(self) -> Step:
        self._env.reset()
        return self._read()

    def step(self, actions: Actions) -> Step:
        parts = split_actions(actions, self.spec.actions, list(self._deciding.values()))
        for key, part in zip(self._deciding, parts, strict=True):
            if len(part):
                self._env.set_actions(key, stock.ActionTuple(part.continuous, part.discrete))
        self._env.step()
        return self._read()

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._env.close()

    def _find(self, wanted: Wanted) -> GameSpec:
        for steps in range(NAMED_PATIENCE + 1):
            specs = (_spec(key, spec) for key, spec in self._env.behavior_specs.items())
            seen = {spec.behaviour: spec for spec in specs}
            if (name := wanted.choose(seen, steps, _SOURCE)) is not None:
                return seen[name]
            self._env.step()
        raise GameFrozenError(f"{_SOURCE} asked for no decision in {NAMED_PATIENCE} steps.")

    def _keys(self) -> list[str]:
        keys = self._env.behavior_specs
        return [key for key in keys if behaviour_name(key) == self.spec.behaviour]

    def _read(self) -> Step:
        keys = self._keys()
        teams = [self._read_team(key) for key in keys]
        self._deciding = {key: len(team.decisions) for key, team in zip(keys, teams, strict=True)}
        return join_steps(teams)

    def _read_team(self, key: str) -> Step:
        going, ended = self._env.get_steps(key)
        masks = going.action_mask
        allowed = ~np.concatenate(masks, axis=1).astype(np.bool_) if masks else None
        return Step(
            Decisions(*self._sightings(going), allowed),
            Endings(*self._sightings(ended), np.array(ended.interrupted, np.bool_)),
        )

    def _sightings(
        self, steps: stock.DecisionSteps | stock.TerminalSteps
    ) -> tuple[Ints, list[Floats], Floats]:
        observations = [
            np.array(np.moveaxis(values, 3, 1) if layout.channels_last else values, np.float32)
            for layout, values in zip(self._layouts, steps.obs, strict=True)
        ]
        return np.array(steps.agent_id, np.int64), observations, np.array(steps.reward, np.float32)


class GameEnv(stock.BaseEnv):  # type: ignore[misc]
    """`game` as the one behaviour `NAME?team=0`. Images are C, H, W, as in mlagents-envs 1.0."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._key = describe_behaviour(game.spec.behaviour, game.spec.actions).name
        self._step: Step | None = None
        self._actions = Actions.zeros(game.spec.actions, 0)

    @property
    def behavior_specs(self) -> Mapping[str, stock.BehaviorSpec]:
        spec = self._game.spec
        sensors = [_observation_spec(sensor) for sensor in spec.sensors]
        actions = stock.ActionSpec(spec.actions.continuous, spec.actions.branches)
        return {self._key: stock.BehaviorSpec(sensors, actions)}

    def reset(self) -> None:
        self._hold(self._game.reset())

    def step(self) -> None:
        self._hold(self._game.reset() if self._step is None else self._game.step(self._actions))

    def close(self) -> None:
        self._game.close()

    def set_actions(self, behavior_name: str, action: stock.ActionTuple) -> None:
        self._assign(np.ones(len(self._current(behavior_name).decisions), np.bool_), action)

    def set_action_for_agent(
        self, behavior_name: str, agent_id: int, action: stock.ActionTuple
    ) -> None:
        self._assign(self._current(behavior_name).decisions.ids == agent_id, action)

    def get_steps(self, behavior_name: str) -> tuple[stock.DecisionSteps, stock.TerminalSteps]:
        step = self._current(behavior_name)
        going, ended = step.decisions, step.endings
        masks = None
        if going.allowed is not None:
            masks = np.split(~going.allowed, np.cumsum(self._game.spec.actions.branches)[:-1], 1)
        return (
            stock.DecisionSteps(
                list(going.observations), going.rewards, going.ids, masks, *_no_groups(len(going))
            ),
            stock.TerminalSteps(
                list(ended.observations),
                ended.rewards,
                ended.interrupted,
                ended.ids,
                *_no_groups(len(ended)),
            ),
        )

    def _hold(self, step: Step) -> None:
        self._step = step
        self._actions = Actions.zeros(self._game.spec.actions, len(step.decisions))

    def _current(self, key: str) -> Step:
        if key != self._key:
            raise KeyError(f"the behaviour is {self._key!r}, not {key!r}")
        if self._step is None:
            raise ValueError("the environment has not been reset")
        return self._step

    def _assign(self, rows: Bools, action: stock.ActionTuple) -> None:
        given = Actions(action.continuous, action.discrete)
        (checked,) = split_actions(given, self._game.spec.actions, [int(rows.sum())])
        self._actions.continuous[rows] = checked.continuous
        self._actions.discrete[rows] = checked.discrete


def _layout(sensor: stock.ObservationSpec) -> Layout:
    observation = pb.Observation(
        shape=sensor.shape,
        dimension_properties=map(int, sensor.dimension_property),
        purpose=sensor.observation_type.value,
        name=sensor.name,
        ordered_as_declared=True,
    )
    return read_layout(observation, None)


def _spec(key: str, spec: stock.BehaviorSpec) -> GameSpec:
    return GameSpec(
        behaviour_name(key),
        tuple(_layout(sensor).sensor for sensor in spec.observation_specs),
        ActionSpec(spec.action_spec.continuous_size, tuple(spec.action_spec.discrete_branches)),
    )


def _observation_spec(sensor: Sensor) -> stock.ObservationSpec:
    properties = tuple(map(stock.DimensionProperty, dimension_properties(sensor)))
    kind = stock.ObservationType(int(sensor.is_goal))
    return stock.ObservationSpec(sensor.shape, properties, kind, sensor.name)


def _no_groups(agents: int) -> tuple[Ints, Floats]:
    return np.zeros(agents, np.int32), np.zeros(agents, np.float32)

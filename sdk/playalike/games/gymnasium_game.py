"""Any Gymnasium environment as a Game, with one copy of it for each agent."""

import json
from contextlib import ExitStack
from typing import Any

import gymnasium
import numpy as np
from PIL import Image

from playalike.arrays import Bools, Floats
from playalike.errors import InputError
from playalike.games.game import Actions, Decisions, Endings, Event, Game, Step
from playalike.games.gymnasium_spaces import ActionWriter, ObservationReader
from playalike.games.python_game import Launch
from playalike.games.spec import SCREEN, GameSpec, Sensor, Timing
from playalike.games.steps import no_endings

SCREEN_SIZE = 64

Environment = gymnasium.Env[Any, Any]


class GymnasiumGame(Game):
    """`name` is what `gymnasium.make` takes, and the launch's options are its keyword arguments."""

    def __init__(self, name: str, launch: Launch) -> None:
        with ExitStack() as closing:
            self._copies = [
                closing.enter_context(_make(name, launch)) for _ in range(launch.agents)
            ]
            first = self._copies[0]
            self._reader = ObservationReader(first.observation_space)
            self._writer = ActionWriter(first.action_space)
            self._closing = closing.pop_all()
        screen = Sensor(SCREEN, (3, SCREEN_SIZE, SCREEN_SIZE), compressed=True)
        sensors = self._reader.sensors + ((screen,) if launch.screen else ())
        rate = first.metadata.get("render_fps")
        timing = Timing(1 / rate, 1) if rate else None
        self.spec = GameSpec(name.rpartition(":")[2], sensors, self._writer.spec, timing)
        self._has_screen = launch.screen
        self._seeds = np.random.default_rng(launch.seed)
        self._ids = np.arange(launch.agents)
        self._observations: list[Any] = [None] * launch.agents
        self._masks: list[Any] = [None] * launch.agents

    def reset(self) -> Step:
        events = [self._begin(agent) for agent in range(len(self._copies))]
        rewards = np.zeros(len(self._ids), np.float32)
        return Step(self._decisions(rewards), no_endings(self.spec), events)

    def step(self, actions: Actions) -> Step:
        rewards = np.zeros(len(self._ids), np.float32)
        over, cut = np.zeros((2, len(self._ids)), np.bool_)
        events = []
        chosen = zip(self._copies, self._writer.write(actions), strict=True)
        for agent, (copy, action) in enumerate(chosen):
            observation, reward, over[agent], cut[agent], info = copy.step(action)
            rewards[agent] = float(reward)
            self._observations[agent], self._masks[agent] = observation, info.get("action_mask")
            if (over[agent] or cut[agent]) and "is_success" in info:
                events.append(Event("outcome", agent, completed=bool(info["is_success"])))
        ended = self._ids[over | cut]
        endings = Endings(ended, self._sense(ended.tolist()), rewards[ended], ~over[ended])
        events += [self._begin(agent) for agent in ended.tolist()]
        rewards[ended] = 0
        return Step(self._decisions(rewards), endings, events)

    def close(self) -> None:
        self._closing.close()

    def _begin(self, agent: int) -> Event:
        seed = int(self._seeds.integers(2**31))
        self._observations[agent], info = self._copies[agent].reset(seed=seed)
        self._masks[agent] = info.get("action_mask")
        return Event("begin", agent, seed=seed)

    def _decisions(self, rewards: Floats) -> Decisions:
        return Decisions(self._ids, self._sense(self._ids.tolist()), rewards, self._allowed())

    def _sense(self, agents: list[int]) -> list[Floats]:
        arrays = self._reader.read([self._observations[agent] for agent in agents])
        if self._has_screen:
            screens = np.array([_screen(self._copies[agent]) for agent in agents], np.float32)
            arrays.append(screens.reshape(len(agents), *self.spec.sensors[-1].shape) / 255)
        return arrays

    def _allowed(self) -> Bools | None:
        """A MultiDiscrete space has a tuple of masks, one for each branch."""
        if all(mask is None for mask in self._masks):
            return None
        allowed = np.ones((len(self._masks), sum(self.spec.actions.branches)), np.bool_)
        for row, mask in zip(allowed, self._masks, strict=True):
            if mask is not None:
                row[:] = np.concatenate(mask) if isinstance(mask, tuple) else mask
        return allowed


def _make(name: str, launch: Launch) -> Environment:
    arguments = {option: _value(text) for option, text in launch.options.items()}
    if launch.screen:
        arguments["render_mode"] = "rgb_array"
    try:
        return gymnasium.make(name, **arguments)
    except (gymnasium.error.Error, ImportError, TypeError, ValueError, KeyError) as error:
        raise InputError(
            f"Gymnasium cannot make {name!r}: {str(error).rstrip('.')}. Check the id and its "
            "options. For an environment that another package registers, use gym:MODULE:ID."
        ) from error


def _value(text: str) -> Any:
    """Numbers, booleans and lists are read as JSON; anything else stays text."""
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except ValueError:
        return text


def _screen(copy: Environment) -> Floats:
    picture = Image.fromarray(np.asarray(copy.render(), np.uint8)).convert("RGB")
    small = picture.resize((SCREEN_SIZE, SCREEN_SIZE), Image.Resampling.BOX)
    return np.asarray(small, np.float32).transpose(2, 0, 1)

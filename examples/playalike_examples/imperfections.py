"""What makes a scripted player imperfect in the ways that people are."""

from dataclasses import dataclass

import numpy as np

from playalike.arrays import Bools, Ints
from playalike.games.game import Actions, Decisions, Player
from playalike.games.spec import ActionSpec


@dataclass(frozen=True)
class Flaws:
    """Chances for each decision.

    `hold`: a control stays as it was, so presses come late and last too long. `slip`: a control
    goes to a random key. `pause`: the hands leave the keys for `pause_length` decisions.
    """

    hold: float = 0.15
    slip: float = 0.01
    pause: float = 0.004
    pause_length: tuple[int, int] = (3, 9)


class ImperfectPlayer:
    """Plays what `script` intends, with flaws. Zero must mean "no key" on every control."""

    def __init__(
        self, script: Player, spec: ActionSpec, agents: int, flaws: Flaws, rng: np.random.Generator
    ) -> None:
        self._script = script
        self._flaws = flaws
        self._rng = rng
        self._axes = spec.continuous
        # Axes and branches share one table. A slip on an axis hits -1, 0 or 1, as keys do.
        self._lowest_key = np.array([-1] * spec.continuous + [0] * len(spec.branches))
        self._key_count = np.array([3] * spec.continuous + list(spec.branches))
        self._held = np.zeros((agents, len(self._key_count)))
        self._pause_left = np.zeros(agents, int)

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        ids, flaws = decisions.ids, self._flaws
        self._held[ids[starting]] = 0
        intended = self._script.act(decisions, starting)
        controls = np.concatenate([intended.continuous, intended.discrete], axis=1)
        hold, slip, key = self._rng.random((3, *controls.shape))
        controls = np.where(hold < flaws.hold, self._held[ids], controls)
        wrong_keys = self._lowest_key + np.floor(key * self._key_count)
        controls = np.where(slip < flaws.slip, wrong_keys, controls)
        controls[self._pausing(ids, starting)] = 0
        self._held[ids] = controls
        return Actions(
            controls[:, : self._axes].astype(np.float32), controls[:, self._axes :].astype(np.int32)
        )

    def _pausing(self, ids: Ints, starting: Bools) -> Bools:
        left = np.where(starting, 0, self._pause_left[ids] - 1)
        begins = (left <= 0) & (self._rng.random(len(ids)) < self._flaws.pause)
        left[begins] = self._rng.integers(*self._flaws.pause_length, begins.sum(), endpoint=True)
        self._pause_left[ids] = left
        return left > 0


class Reaction:
    """A reaction delay: a cue is noticed only once it has lasted for `delay` decisions."""

    def __init__(self, agents: int, delay: int) -> None:
        self._delay = delay
        self._lasted = np.zeros(agents, int)

    def notices(self, cue: Bools, ids: Ints, starting: Bools) -> Bools:
        """Call once for each decision."""
        lasted = np.where(cue, np.where(starting, 0, self._lasted[ids]) + 1, 0)
        self._lasted[ids] = lasted
        return lasted > self._delay

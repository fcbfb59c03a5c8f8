"""Tells a game that holds the player from a bot that has lost its way.

Both look alike: an agent that stays in one place. So once it has stayed longer than its persona
ever waits, every control is tried in its stead. A lost bot gets away, and a held one does not.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from playalike.arrays import Bools, Floats, Ints
from playalike.games.game import Actions, Decisions, Player
from playalike.games.spec import PROBE, GameSpec
from playalike.measures.space import nearness, separation
from playalike.playtesting.play import Stall
from playalike.playtesting.witness import PLACE
from playalike.runtime.seats import Seats, grown

HOLD_SECONDS = 1.0
DECISIONS_TO_JUDGE_SCALE = 30


def trial_seconds(spec: GameSpec) -> float:
    """How long it takes to try every control."""
    return HOLD_SECONDS * max([12, *spec.actions.branches])


class Nudger:
    """Plays as `player` does, except for agents that have stalled.

    `near` is the world's scale, or None to judge it from the play itself. Where agents do not
    move at all, nobody is nudged.
    """

    def __init__(self, player: Player, spec: GameSpec, near: float | None, seed: int) -> None:
        self._player = player
        self._spec = spec
        self._rng = np.random.default_rng(seed)
        self._has_probe = spec.index_of(PROBE) is not None
        self._judging = near is None or not self._has_probe
        self._near = 0.0 if near is None or self._judging else near
        self._moves = self._near > 0
        self._opening: dict[int, list[Floats]] = defaultdict(list)
        self._seats = Seats()
        self._anchors = np.zeros((0, 3), np.float32)
        self._clocks = np.zeros((0, 3), int)
        self._nudges: dict[int, tuple[int, Iterator[Actions]]] = {}
        self._stalls: dict[int, list[Stall]] = defaultdict(list)

    def begin(self, agent: int, patience_seconds: float) -> None:
        # An agent that was cut off has played on since, and may have been nudged.
        for leftovers in (self._nudges, self._stalls, self._opening):
            leftovers.pop(agent, None)
        seat = self._seats.of(np.array([agent]))
        self._anchors = grown(self._anchors, self._seats.count)
        self._clocks = grown(self._clocks, self._seats.count)
        self._anchors[seat] = np.nan
        self._clocks[seat] = -1, 0, round(patience_seconds / self._spec.seconds_per_decision)

    def finish(self, agent: int, rows: int) -> list[Stall]:
        """The stalls of the episode that has just ended. One that lasted stops at `rows`."""
        self._release(agent, rows)
        self._seats.release(agent)
        self._judge_scale(agent)
        return self._stalls.pop(agent, [])

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        actions = self._player.act(decisions, starting)
        places = decisions.observations[-1][:, PLACE]
        if self._judging:
            self._watch_opening(decisions.ids, places)
        rows, overdue = self._advance_clocks(decisions.ids, places)
        if self._moves and (self._nudges or overdue.any()):
            for index, agent in enumerate(decisions.ids.tolist()):
                if overdue[index]:
                    self._nudge(agent, int(rows[index]), decisions, index, actions)
                elif agent in self._nudges:
                    self._release(agent, int(rows[index]))
        return actions

    def _advance_clocks(self, ids: Ints, places: Floats) -> tuple[Ints, Bools]:
        """Each agent's row in its episode, and whether it has stayed beyond its patience."""
        seats = self._seats.of(ids)
        self._anchors = grown(self._anchors, self._seats.count)
        self._clocks = grown(self._clocks, self._seats.count)
        clocks = self._clocks[seats]
        rows, arrivals, patience = clocks.T
        rows += 1
        with np.errstate(invalid="ignore", over="ignore"):
            moved = ~(separation(places, self._anchors[seats]) <= self._near)
        arrivals[moved] = rows[moved]
        self._anchors[seats[moved]] = places[moved]
        self._clocks[seats] = clocks
        return rows, rows - arrivals > patience

    def _nudge(self, agent: int, row: int, seen: Decisions, index: int, actions: Actions) -> None:
        if agent not in self._nudges:
            self._nudges[agent] = row, self._controls()
        tried = next(self._nudges[agent][1])
        actions.continuous[index] = tried.continuous[0]
        choices = tried.discrete[0]
        if seen.allowed is not None:
            allowed = seen.allowed[index, choices + np.array(self._spec.actions.firsts, int)]
            choices = np.where(allowed, choices, actions.discrete[index])
        actions.discrete[index] = choices

    def _release(self, agent: int, row: int) -> None:
        if agent in self._nudges:
            self._stalls[agent].append(Stall(self._nudges.pop(agent)[0], row))

    def _controls(self) -> Iterator[Actions]:
        """Each choice of each branch in a shuffled order, held for long enough to get away.

        After the first round the time varies: a door in the middle of a wall takes a short step
        to find, and a car takes long to reverse.
        """
        spec = self._spec.actions
        decks: list[list[int]] = [[] for _ in spec.branches]
        for count in itertools.count():
            first_round = count * HOLD_SECONDS < trial_seconds(self._spec)
            seconds = HOLD_SECONDS * (1 if first_round else 2 ** self._rng.uniform(-3.5, 1.5))
            for deck, size in zip(decks, spec.branches, strict=True):
                deck += [] if deck else self._rng.permutation(size).tolist()
            held = Actions(
                self._rng.choice([-1.0, 0.0, 1.0], (1, spec.continuous), p=[0.4, 0.2, 0.4]),
                np.array([[deck.pop() for deck in decks]], np.int32),
            )
            yield from [held] * max(round(seconds / self._spec.seconds_per_decision), 1)

    def _watch_opening(self, ids: Ints, places: Floats) -> None:
        for agent, place in zip(ids.tolist(), places, strict=True):
            self._opening[agent].append(place)
        enough = DECISIONS_TO_JUDGE_SCALE
        if full := [agent for agent, path in self._opening.items() if len(path) >= enough]:
            self._judge_scale(*full)

    def _judge_scale(self, *agents: int) -> None:
        paths = [np.array(self._opening.pop(agent)) for agent in agents if agent in self._opening]
        if self._judging and (near := nearness(paths, self._spec.seconds_per_decision)):
            self._judging, self._moves = False, True
            self._near = near if self._has_probe else 0.0

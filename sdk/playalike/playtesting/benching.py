"""Lets only a few of a game's agents play, which a build does not offer by itself."""

from dataclasses import replace

import numpy as np

from playalike.games.game import Actions, Game, Step
from playalike.games.wrapper import Wrapper


class Benched(Wrapper):
    """At most `most_playing` agents are in an episode at once. The others get zero actions."""

    def __init__(self, game: Game, most_playing: int) -> None:
        super().__init__(game)
        self._most_playing = most_playing
        self._playing: set[int] = set()
        self._benched: set[int] = set()
        self._shown = np.zeros(0, bool)

    def reset(self) -> Step:
        self._playing, self._benched = set(), set()
        return super().reset()

    def step(self, actions: Actions) -> Step:
        everyone = Actions.zeros(self.spec.actions, len(self._shown))
        everyone.continuous[self._shown] = actions.continuous
        everyone.discrete[self._shown] = actions.discrete
        return super().step(everyone)

    def present(self, step: Step) -> Step:
        ended, deciding = step.endings.ids.tolist(), step.decisions.ids.tolist()
        were_playing = np.array([agent in self._playing for agent in ended], bool)
        self._playing.difference_update(ended)
        self._benched.difference_update(ended)
        for agent in deciding:
            if agent not in self._playing and agent not in self._benched:
                has_room = len(self._playing) < self._most_playing
                (self._playing if has_room else self._benched).add(agent)
        self._shown = np.array([agent in self._playing for agent in deciding], bool)
        if self._shown.all() and were_playing.all():
            return step
        return replace(
            step, decisions=step.decisions[self._shown], endings=step.endings[were_playing]
        )

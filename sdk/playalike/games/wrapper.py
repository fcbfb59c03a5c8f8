"""Games that stand between another game and its player."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace

from playalike.arrays import Floats
from playalike.games.game import Actions, Game, Sightings, Step


class Wrapper(Game):
    """Passes every call on to `inner`. Each step comes back through `present`."""

    def __init__(self, inner: Game) -> None:
        self.inner = inner
        self.spec = inner.spec

    def present(self, step: Step) -> Step:
        return step

    def reset(self) -> Step:
        return self.present(self.inner.reset())

    def step(self, actions: Actions) -> Step:
        return self.present(self.inner.step(actions))

    def take_stats(self) -> dict[str, float]:
        return self.inner.take_stats()

    def close(self) -> None:
        self.inner.close()


class Resensed(Wrapper):
    """Shows other sensors than the game's, for decisions and endings alike."""

    @abstractmethod
    def sense(self, seen: Sightings) -> list[Floats]: ...

    def present(self, step: Step) -> Step:
        decisions = replace(step.decisions, observations=self.sense(step.decisions))
        endings = replace(step.endings, observations=self.sense(step.endings))
        return replace(step, decisions=decisions, endings=endings)


class StoppedError(Exception):
    """Unwinds whoever is playing a `StoppableGame`, between two steps."""


class StoppableGame(Wrapper):
    """An episode may take minutes, or never end, so play is broken off in the middle of one."""

    def __init__(self, inner: Game, must_stop: Callable[[], bool]) -> None:
        super().__init__(inner)
        self._must_stop = must_stop

    def step(self, actions: Actions) -> Step:
        if self._must_stop():
            raise StoppedError
        return self.inner.step(actions)

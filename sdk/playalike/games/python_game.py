"""Games written in Python, which register under the `playalike.games` entry point."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from playalike.arrays import Pixels
from playalike.games.game import Actions, Game, Player


@dataclass(frozen=True)
class Launch:
    """How to start a game.

    `options` are the address's `?name=value` pairs. With `screen`, the game adds the `zz_screen`
    sensor. The same launch and the same actions give the same play.
    """

    agents: int = 1
    seed: int = 0
    screen: bool = False
    options: Mapping[str, str] = field(default_factory=dict)


class PythonGame(Game):
    """A game that can also be drawn, played by keyboard and played by its own scripts.

    Agent ids run from 0 to `launch.agents - 1`.
    """

    personas: ClassVar[tuple[str, ...]]
    """The scripted players. Quickstart and the benchmarks record `main_personas`."""

    main_personas: ClassVar[tuple[str, ...]]

    options: ClassVar[Mapping[str, str]]
    """Each option that an address may give, with a line of help."""

    controls: ClassVar[str]
    """One line that tells a person which keys to use."""

    @abstractmethod
    def __init__(self, launch: Launch) -> None: ...

    @abstractmethod
    def scripted_player(self, persona: str, seed: int) -> Player:
        """A script that plays every agent of this game as one of `personas`."""

    @abstractmethod
    def action_for_keys(self, held: Collection[str]) -> Actions:
        """One row of actions. Keys have SDL's names: "w", "up", "space", "left shift"."""

    @abstractmethod
    def draw(self, agent: int, size: int) -> Pixels:
        """What this agent's player sees now, as (size, size, 3)."""

"""Chooses which of a game's behaviours to control."""

from collections.abc import Mapping
from dataclasses import dataclass

from playalike.errors import InputError
from playalike.games.matching import find_differences
from playalike.games.spec import GameSpec

NAMED_PATIENCE = 2000
LIKE_PATIENCE = 100


@dataclass(frozen=True)
class Wanted:
    """A behaviour asked for by `name`, or the one that is `like` some recordings or a model."""

    name: str | None = None
    like: GameSpec | None = None

    def choose(
        self, seen: Mapping[str, GameSpec], steps: int, source: str, is_final: bool = False
    ) -> str | None:
        """The choice after `steps` steps, or None to play on.

        A behaviour is unknown until its first agent asks for a decision, so the wanted one is
        given some steps to turn up, unless what has been seen `is_final`.
        """
        name = self.name or (self.like.behaviour if self.like else None)
        if name in seen:
            return name
        patience = NAMED_PATIENCE if self.name else LIKE_PATIENCE if self.like else 0
        if not seen or (steps < patience and not is_final):
            return None
        if self.name:
            raise InputError(
                f"{source} has no behaviour named {name!r}. It has: {', '.join(sorted(seen))}."
            )
        fits = {one: self._fit(spec) for one, spec in seen.items()}
        candidates = sorted(one for one in seen if fits[one] == max(fits.values()))
        if len(candidates) > 1:
            raise InputError(
                f"{source} has several behaviours: {', '.join(candidates)}. "
                "Choose one with --behaviour."
            )
        return candidates[0]

    def _fit(self, spec: GameSpec) -> int:
        """2 for the very same agent, and 1 for one that has since gained or lost sensors."""
        if self.like is None:
            return 0
        return (not find_differences(spec, self.like)) + (not find_differences(self.like, spec))

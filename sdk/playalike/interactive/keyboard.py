"""A person plays a Python game by keyboard."""

from collections.abc import Iterator
from dataclasses import replace

import pygame

from playalike.arrays import Bools
from playalike.errors import InputError
from playalike.games.game import Actions, Decisions
from playalike.games.python_game import PythonGame
from playalike.interactive.window import FAINT, Restart, Sheet, Window, WindowClosed, pressed_key
from playalike.recordings.episode import Episode
from playalike.runtime.rollout import Rollout

KEYS = "P pauses.\nBackspace discards the episode.\nEscape saves and closes."


def play_by_keyboard(game: PythonGame, episodes: int | None) -> Iterator[Episode]:
    """The episodes that the person keeps, until there are `episodes` or the window is closed.

    The game must have one agent. An episode under way at the close is yielded as cut off.
    """
    with Window(game) as window:
        player = _KeyboardPlayer(game, window, episodes)
        while player.kept != episodes:
            rollout = Rollout(game, player, None)
            try:
                for _, episode in rollout:
                    yield from player.review(episode)
                    if player.kept == episodes:
                        return
            except Restart:
                player.wait("Discarded. Press a key to start again.")
            except (WindowClosed, KeyboardInterrupt) as stop:
                for _, episode in rollout.unfinished():
                    if len(episode):
                        yield replace(episode, index=player.kept)
                if isinstance(stop, WindowClosed):
                    return
                raise


class _Keys:
    """The keys for the next decision: those that are down, and those tapped since the last."""

    def __init__(self) -> None:
        self._down: list[str] = []
        self._tapped: list[str] = []

    def press(self, key: str) -> None:
        self._down.insert(0, key)
        self._tapped.insert(0, key)

    def release(self, key: str) -> None:
        self._down = [other for other in self._down if other != key]

    def take(self) -> tuple[str, ...]:
        """The latest press comes first, for games in which one key excludes another."""
        tapped, self._tapped = self._tapped, []
        return tuple(dict.fromkeys(tapped + self._down))


class _KeyboardPlayer:
    """Both the Player and the window's Panel. The game waits for a key before each episode."""

    def __init__(self, game: PythonGame, window: Window, wanted: int | None) -> None:
        self.banner: str | None = "Press a key to start."
        self.kept = 0
        self._game = game
        self._window = window
        self._wanted = wanted
        self._keys = _Keys()
        self._reviewing = False
        self._kept_decisions = self._decisions = 0

    def act(self, decisions: Decisions, starting: Bools) -> Actions:
        if len(decisions) != 1:
            raise InputError(f"A keyboard plays one agent, and this game has {len(decisions)}.")
        self._window.show(self)
        self._decisions += 1
        return self._game.action_for_keys(self._keys.take())

    def wait(self, banner: str) -> None:
        """Between episodes, so that no idle decisions are recorded."""
        self.banner, self._decisions = banner, 0
        self._keys.take()

    def review(self, episode: Episode) -> Iterator[Episode]:
        """Yield a finished episode, unless the person discards it."""
        result = "Completed" if episode.completed else "Not completed"
        self.banner = f"{result}. Enter keeps this episode, Backspace discards it."
        self._reviewing = True
        try:
            self._window.show(self)
        except (WindowClosed, KeyboardInterrupt):
            yield replace(episode, index=self.kept)
            raise
        finally:
            self._reviewing = False
        yield replace(episode, index=self.kept)
        self.kept += 1
        self._kept_decisions += len(episode)
        self.wait("Press a key to start.")

    def handle(self, event: pygame.Event) -> None:
        key = pressed_key(event)
        if event.type == pygame.KEYUP:
            self._keys.release(pygame.key.name(event.key))
        elif key == "backspace":
            if self._decisions:
                raise Restart
        elif self._reviewing:
            # The game's own keys are still being pressed as an episode ends, so they do nothing.
            if key in ("return", "enter"):
                self.banner = None
        elif key == "p" or event.type == pygame.WINDOWFOCUSLOST:
            resumes = key == "p" and self.banner
            self.banner = None if resumes else self.banner or "Paused. Press a key to go on."
        elif key is not None:
            self._keys.press(key)
            self.banner = None

    def paint(self, sheet: Sheet) -> None:
        played = (self._kept_decisions + self._decisions) * self._game.spec.seconds_per_decision
        minutes, seconds = divmod(int(played), 60)
        sheet.heading(f"{minutes}:{seconds:02} recorded")
        sheet.paragraph(
            f"Episodes kept: {self.kept}{f' of {self._wanted}' if self._wanted else ''}"
        )
        sheet.paragraph(self._game.controls)
        sheet.paragraph(KEYS, FAINT)

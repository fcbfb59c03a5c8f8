"""The window: a game's picture at the game's real speed, and a panel beside it."""

import os
import time
from typing import Protocol, Self

import pygame

from playalike.errors import InputError
from playalike.games.python_game import PythonGame

PICTURE_SIZE = 600
PANEL = pygame.Rect(PICTURE_SIZE + 20, 20, 290, PICTURE_SIZE - 40)
SECONDS_BETWEEN_POLLS = 1 / 60

GROUND, TEXT, FAINT = "#171a21", "#eef1f6", "#9aa4b5"


class WindowClosed(Exception):
    """The person closed the window, or pressed Escape."""


class Restart(Exception):
    """The person wants no more of this episode."""


class Sheet:
    """Writes paragraphs down the panel. `top` is where the next one goes."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.font = pygame.font.Font(None, 22)
        self.large_font = pygame.font.Font(None, 32)
        self.top = PANEL.top

    def heading(self, text: str) -> None:
        self._add(self.large_font.render(text, True, TEXT, wraplength=PANEL.width))

    def paragraph(self, text: str, colour: str = TEXT) -> None:
        self._add(self.font.render(text, True, colour, wraplength=PANEL.width))

    def _add(self, words: pygame.Surface) -> None:
        self.top = self.surface.blit(words, (PANEL.left, self.top)).bottom + 14


class Panel(Protocol):
    banner: str | None
    """Shown across the picture. The game waits for as long as there is one."""

    def handle(self, event: pygame.Event) -> None: ...

    def paint(self, sheet: Sheet) -> None: ...


class Window:
    """Shows agent 0 of the game."""

    def __init__(self, game: PythonGame) -> None:
        self._game = game
        self._sheet = Sheet(_open_display(f"{game.spec.behaviour} - Playalike"))
        self._due = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pygame.quit()

    def show(self, panel: Panel) -> None:
        """Show the game as it is now, and pass input to `panel` until a decision is due."""
        # Time that a slow step or a pause has cost is not made up by hurrying.
        period = self._game.spec.seconds_per_decision
        now = time.monotonic()
        self._due = self._due + period if now < self._due + period else now + period
        picture = pygame.surfarray.make_surface(self._game.draw(0, PICTURE_SIZE).swapaxes(0, 1))
        self._paint(picture, panel)
        while True:
            if _deliver_events(panel):
                self._paint(picture, panel)
            left = SECONDS_BETWEEN_POLLS if panel.banner else self._due - time.monotonic()
            if left <= 0:
                return
            time.sleep(min(left, SECONDS_BETWEEN_POLLS))

    def _paint(self, picture: pygame.Surface, panel: Panel) -> None:
        sheet = self._sheet
        sheet.surface.fill(GROUND)
        sheet.surface.blit(picture, (0, 0))
        sheet.top = PANEL.top
        panel.paint(sheet)
        if panel.banner:
            words = sheet.large_font.render(panel.banner, True, TEXT, wraplength=PICTURE_SIZE - 80)
            place = words.get_rect(center=(PICTURE_SIZE // 2, PICTURE_SIZE // 6))
            for colour, width in ((GROUND, 0), (FAINT, 2)):
                pygame.draw.rect(sheet.surface, colour, place.inflate(36, 28), width, 10)
            sheet.surface.blit(words, place)
        pygame.display.flip()


def _deliver_events(panel: Panel) -> bool:
    events = pygame.event.get()
    for event in events:
        if event.type == pygame.QUIT or pressed_key(event) == "escape":
            raise WindowClosed
        panel.handle(event)
    return bool(events)


def pressed_key(event: pygame.Event) -> str | None:
    return pygame.key.name(event.key) if event.type == pygame.KEYDOWN else None


def _open_display(title: str) -> pygame.Surface:
    try:
        pygame.display.init()
        # With no screen, SDL quietly falls back on a driver that shows nothing.
        driver = pygame.display.get_driver()
        if driver in ("offscreen", "dummy") and driver != os.environ.get("SDL_VIDEODRIVER"):
            raise pygame.error("there is no display")
        pygame.font.init()
        pygame.display.set_caption(title)
        surface = pygame.display.set_mode((PANEL.right + 20, PICTURE_SIZE))
    except pygame.error as error:
        pygame.quit()
        raise InputError(
            f"A window cannot be opened: {error}. Run this on a desktop. Without one, "
            "`record --scripted` and `playtest` still work."
        ) from error
    # Or a held letter brings up macOS's accent menu, and an input method swallows keys.
    pygame.key.stop_text_input()
    return surface

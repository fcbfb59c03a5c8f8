import sys
from types import SimpleNamespace

import pytest

from playalike.errors import InputError
from playalike.games.python_game import Launch
from playalike.games.spec import GameSpec, Timing
from playalike.interactive import window
from tests.sdk.interactive.puppet import SPEC, Puppet


class Clock:
    now = 100.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 1e-9


def test_decisions_keep_the_games_pace_and_do_not_hurry_after_a_stall(person, monkeypatch):
    clock = Clock()
    monkeypatch.setattr(window, "time", clock)
    person(*[[]] * 5)
    game = Puppet(Launch())
    game.spec = GameSpec("Puppet", SPEC.sensors, SPEC.actions, Timing(0.02, 5))
    panel = SimpleNamespace(banner=None, handle=lambda _: None, paint=lambda _: None)
    times = []
    with window.Window(game) as opened:
        for step_takes in (0, 0.03, 0.06, 2, 0):
            clock.now += step_takes
            opened.show(panel)
            times.append(clock.now - 100)
    assert times == pytest.approx([0.1, 0.2, 0.3, 2.4, 2.5])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_error_says_so(monkeypatch, tmp_path):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    with pytest.raises(InputError, match="window cannot be opened"):
        window.Window(Puppet(Launch()))

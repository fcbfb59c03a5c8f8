import threading

import numpy as np
import pytest

from playalike.errors import InputError
from playalike.games.python_game import Launch
from playalike.runtime.rollout import roll_out
from playalike_examples.navigation import NavigationGame
from playalike_examples.navigation.defects import DEFECTS


def planted(defects, level=1):
    game = NavigationGame(Launch(48, options={"level": str(level), "defect": defects}))
    game.step_limit = 300
    return game


def play(game, persona="shoot"):
    return list(roll_out(game, game.scripted_player(persona, 0), 48))


def distances(positions, game, defect):
    offsets = np.array(positions)[:, :3] - game.defect_positions()[defect]
    return np.hypot(offsets[:, 0], offsets[:, 2])


def last_positions(episodes):
    return np.array([e.positions[-1] for e in episodes if e.ending == "step_limit"])


def test_a_hole_drops_players_until_the_step_limit():
    game = planted("hole")
    ends = last_positions(play(game))
    fallen = ends[ends[:, 1] < -50]
    assert len(fallen)
    assert distances(fallen, game, "hole").max() < 2


def test_a_trap_holds_players():
    game = planted("trap")
    assert np.median(distances(last_positions(play(game)), game, "trap")) < 2


def test_an_exception_and_a_nan_appear_only_in_their_zones():
    game = planted("exception,nan")
    episodes = play(game)
    thrown = [event for e in episodes for _, event in e.events if event.kind == "exception"]
    assert "StreetTrigger.cs" in thrown[0].detail
    assert distances([event.position for event in thrown], game, "exception").max() < 2
    spoilt = np.concatenate([e.positions[np.isnan(e.observations[1]).any(1)] for e in episodes])
    assert distances(spoilt, game, "nan").max() < 2
    assert np.mean([episode.completed for episode in episodes]) > 0.9


@pytest.mark.parametrize("level", [1, 2, 3])
def test_the_blocked_route_stops_the_jumper_alone(level):
    game = planted("blocked", level)
    assert np.median(distances(last_positions(play(game, "jump")), game, "blocked")) < 2
    assert len(last_positions(play(game))) == 0


def test_a_crash_raises_at_its_place():
    game = planted("crash")
    with pytest.raises(RuntimeError, match="planted"):
        play(game)
    assert distances(game.poses(), game, "crash").min() < 2


def test_a_freeze_waits_without_a_timeout(monkeypatch):
    def wait(self, timeout=None):
        raise TimeoutError(f"waited with timeout {timeout}")

    game = planted("freeze")
    with monkeypatch.context() as patch, pytest.raises(TimeoutError, match="timeout None"):
        patch.setattr(threading.Event, "wait", wait)
        play(game)
    assert distances(game.poses(), game, "freeze").min() < 2


@pytest.mark.parametrize("level", range(5))
def test_each_defect_has_its_own_place_whatever_else_is_planted(level):
    places = planted(",".join(DEFECTS), level).defect_positions()
    assert len(set(places.values())) == len(DEFECTS)
    assert planted("nan", level).defect_positions() == {"nan": places["nan"]}


def test_a_defect_needs_a_level_and_a_known_name():
    with pytest.raises(InputError, match=r"\?level=1&defect=hole"):
        NavigationGame(Launch(options={"defect": "hole"}))
    with pytest.raises(InputError, match=r"'pit'.*hole"):
        planted("trap,pit")

import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

from playalike.errors import GameCrashedError, InputError
from playalike.games.conformance import check_game
from playalike.games.python_game import Launch
from playalike.runtime.rollout import roll_out
from playalike_examples.doom import DoomGame
from playalike_examples.doom.engine import Kind
from playalike_examples.doom.sensors import MAP_WIDTH, STATE
from playalike_examples.plane import bearings
from tests.sdk.games.unity.stand_in import assert_gone

pytest.importorskip("vizdoom")


@pytest.fixture(scope="module")
def played():
    """Four episodes of each script."""
    with DoomGame(Launch(agents=2)) as game:
        return {
            persona: list(roll_out(game, game.scripted_player(persona, 0), 4))
            for persona in game.personas
        }


def state(episode, name):
    return episode.observations[2][:, STATE.index(name)]


def test_the_scripts_survive_in_their_own_ways(played):
    assert sum(e.completed for episodes in played.values() for e in episodes) >= 10
    for episode in played["camper"]:
        assert min(abs(state(episode, "x")[-1]), abs(state(episode, "z")[-1])) > 0.7
    for episode in played["collector"]:
        assert state(episode, "armour").max() > 1.5
        assert episode.actions.discrete[:, 2].mean() < 0.05
    for episode in played["gunner"]:
        assert state(episode, "heavy weapon")[-1] == 1
    assert sum(state(episode, "kills")[-1] for episode in played["gunner"]) > 0.4


def test_the_map_and_the_entities_turn_with_the_player(played):
    for episode in played["collector"]:
        entities, classes = episode.observations[:2]
        # Walking through the store's narrow door, onto the armour that lies behind it.
        row = np.argmax(abs(state(episode, "z")) > 530 / 512)
        around = classes[row].reshape(MAP_WIDTH, MAP_WIDTH)
        assert Kind.WALL in around[:4, 4] and Kind.WALL in around[5:, 4]
        assert Kind.ARMOUR in around[3:6, 5:7]
        assert abs(bearings(entities[row, 5])) < 60


def test_keys_move_the_player_as_the_probe_reports():
    with DoomGame(Launch(agents=1)) as game:
        before = game.reset().decisions.observations[3][0]
        turned = game.step(game.action_for_keys(["right"])).decisions.observations[3][0]
        assert (turned[3] - before[3]) % 360 == pytest.approx(12, abs=0.5)
        moved = game.step(game.action_for_keys(["d"])).decisions.observations[3][0] - turned
        assert (np.degrees(np.arctan2(moved[0], moved[2])) - turned[3]) % 360 == pytest.approx(
            90, abs=2
        )


def test_the_game_conforms_and_repeats_from_its_seed():
    launch = Launch(agents=2, seed=3, screen=True)
    with DoomGame(launch) as game, DoomGame(launch) as twin:
        assert check_game(game, 130, twin).faults == []


def engines():
    return {child for child in psutil.Process().children() if "vizdoom" in child.name()}


def test_closing_leaves_no_file_and_no_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    others = engines()
    with DoomGame(Launch(agents=2)) as game:
        game.reset()
        assert len(engines() - others) == 2
    game.close()
    assert engines() <= others
    assert not list(tmp_path.iterdir())


def test_no_engine_outlives_a_killed_player():
    code = "import playalike; g = playalike.open_game('example:doom', agents=2); input('ready\\n')"
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe) as player:
        assert player.stdout.readline().strip() == b"ready"
        family = psutil.Process(player.pid).children(recursive=True)
        engine = next(child for child in family if "vizdoom" in child.name())
        folder, arguments = engine.cwd(), engine.cmdline()
        player.kill()
    assert_gone(family)
    assert not Path(folder).exists()
    instance = arguments[arguments.index("+viz_instance_id") + 1]
    assert not list(Path("/dev/shm").glob(f"*{instance}"))


def test_an_engine_that_dies_is_reported_as_a_crash():
    others = engines()
    with DoomGame(Launch()) as game:
        game.reset()
        (engine,) = engines() - others
        engine.kill()
        with pytest.raises(GameCrashedError):
            game.step(game.action_for_keys([]))


def test_a_missing_vizdoom_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "vizdoom", None)
    with pytest.raises(InputError, match=r"playalike\[doom\]"):
        DoomGame(Launch())


def test_too_many_agents_are_refused():
    with pytest.raises(InputError, match="at most 64"):
        DoomGame(Launch(agents=65))

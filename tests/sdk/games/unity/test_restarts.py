import numpy as np
import pytest

from playalike.errors import GameCrashedError, GameGarbledError
from playalike.games.address import open_game
from playalike.games.game import Actions, Event
from playalike.runtime.rollout import Rollout
from tests.sdk.games.unity.stand_in import agent, editor, floats, replaying_build, report
from tests.sdk.games.unity.test_game import A, push, said


class Idle:
    def act(self, decisions, starting):
        return Actions(np.zeros((len(decisions), 1), np.float32), np.zeros((len(decisions), 0)))


def test_the_agents_of_a_lost_build_are_dropped_and_new_ones_get_new_ids(tmp_path, caplog):
    first = report({A: [agent(0), agent(1)]}, said({"kind": "begin", "agent": 1, "seed": 8}))
    build = replaying_build(tmp_path / "game", [first, report({A: [agent(0, done=True)]})])
    with open_game(build, restarts=1, log_folder=tmp_path) as game:
        game.reset()
        game.step(push(0, 0))
        step = game.step(push())
        fresh = step.decisions.ids.tolist()
        assert len({0, 1, *fresh}) == 4
        assert step.events == [Event("dropped", 1), Event("begin", fresh[1], seed=8)]
        assert f"Its log is {tmp_path / 'player-0.log'}" in caplog.text
        game.step(push(0, 0))
        with pytest.raises(GameCrashedError, match="lost 2 times"):
            game.step(push())


def test_a_dropped_episode_is_played_again_and_is_neither_failed_nor_joined(tmp_path):
    """Each life of the build finishes one episode of one decision, and dies in the next."""
    reports = [report({A: [agent(0)]}), report({A: [agent(0, done=True, reward=1), agent(0)]})]
    with open_game(replaying_build(tmp_path / "game", reports), restarts=2) as game:
        played = [episode for _, episode in Rollout(game, Idle(), 3)]
    assert [(e.index, len(e), e.completed) for e in played] == [(n, 1, True) for n in range(3)]


def test_a_build_that_was_changed_or_removed_meanwhile_is_a_lost_game(tmp_path):
    build = replaying_build(tmp_path / "game", [report({A: [agent(0)]})])
    with open_game(build, restarts=5) as changed, open_game(build, restarts=5) as removed:
        changed.reset(), removed.reset()
        build.unlink()
        with pytest.raises(GameCrashedError, match="could not be started again"):
            removed.step(push(0))
        replaying_build(build, [report({A: [agent(0, floats([1, 2, 3]))]})])
        with pytest.raises(GameCrashedError, match="sensors or actions have changed"):
            changed.step(push(0))


def test_neither_the_editor_nor_a_build_that_sends_nonsense_is_started_again(tmp_path):
    with editor([report({A: [agent(0)]})], restarts=5) as (game, _):
        game.reset()
        with pytest.raises(GameCrashedError, match="left Play mode"):
            game.step(push(0))
    reports = [report({A: [agent(0)]}), report({A: [agent(0, floats([1, 2, 3]))]})]
    with open_game(replaying_build(tmp_path / "game", reports), restarts=5) as game:
        game.reset()
        with pytest.raises(GameGarbledError, match="sensors change"):
            game.step(push(0))

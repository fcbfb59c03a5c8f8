import json
from typing import ClassVar

import numpy as np
import pytest

import playalike
from playalike.games.game import Actions
from playalike.games.spec import SCREEN, ActionSpec, GameSpec, Sensor
from playalike.runtime.rollout import roll_out
from playalike_examples.batched_game import BatchedGame, Turn

GAME = f"python:{__name__}:Signals"


class Signals(BatchedGame):
    """Shows a random number, which the script copies. An episode ends one time in twenty."""

    personas = main_personas = ("copier",)
    step_limit = 60
    interrupt_after: ClassVar[float] = np.inf

    def __init__(self, launch):
        super().__init__(launch, GameSpec("Signals", (Sensor("signal", (1,)),), ActionSpec(1)))
        self.random = np.random.default_rng(launch.seed)
        self.turns = 0

    def begin(self, agent, level, seed):
        pass

    def advance(self, actions):
        self.turns += 1
        if self.turns > self.interrupt_after:
            raise KeyboardInterrupt
        won = self.random.random(len(actions)) < 0.05
        return Turn(won, np.zeros_like(won))

    def sense(self, agents):
        return [self.random.random((len(agents), 1), np.float32)]

    def poses(self):
        return np.zeros((self.launch.agents, 4), np.float32)

    def script(self, persona, rng):
        return self

    def act(self, decisions, starting):
        return Actions(decisions.observations[0], np.zeros((len(decisions), 0), np.int32))

    def action_for_keys(self, held):
        return Actions.zeros(self.spec.actions, 1)

    def draw(self, agent, size):
        return np.full((size, size, 3), self.turns, np.uint8)


def record(out, **options):
    return playalike.record(GAME, "copier", out, scripted=True, **options)


def test_every_action_is_paired_with_the_observation_that_it_answered(tmp_path):
    result = record(tmp_path, episodes=40)
    episodes = playalike.read_recordings(tmp_path)
    assert len(episodes) == result.episodes == 40
    assert sum(episode.completed for episode in episodes) == result.completed
    assert {episode.ending for episode in episodes} == {"game", "step_limit"}
    for episode in episodes:
        assert (episode.persona, episode.seed is None) == ("copier", False)
        np.testing.assert_array_equal(episode.actions.continuous, episode.observations[0][:-1])
    assert json.loads(result.file.with_suffix(".json").read_text())["player"] == "scripted"


def test_the_default_is_about_twenty_thousand_decisions(tmp_path):
    assert record(tmp_path).decisions == pytest.approx(20_000, rel=0.05)


def test_a_second_take_is_new_play_unless_the_seed_is_given(tmp_path):
    first, second, repeat = (
        record(tmp_path, episodes=2, seed=seed).file.read_bytes() for seed in (None, None, 0)
    )
    assert first == repeat != second


def test_the_screen_is_recorded_when_asked_for(tmp_path):
    (episode,) = playalike.read_recordings(record(tmp_path, episodes=1, screen=True).file)
    screens = episode.observations[episode.spec.index_of(SCREEN)]
    np.testing.assert_allclose(screens[:, 0, 0, 0] * 255, np.arange(len(episode) + 1), atol=1e-3)


def test_ctrl_c_keeps_the_finished_episodes(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(Signals, "interrupt_after", 30)
    result = record(tmp_path, episodes=500)
    assert result.interrupted
    assert 0 < len(playalike.read_recordings(tmp_path)) == result.episodes < 500
    assert not caplog.records


def test_keyboard_play_is_saved_as_human(tmp_path, monkeypatch):
    def play(game, episodes):
        assert game.launch.agents == 1
        return roll_out(game, game, episodes)

    monkeypatch.setattr("playalike.interactive.keyboard.play_by_keyboard", play)
    result = playalike.record(GAME, "my style", tmp_path, episodes=2)
    assert [episode.persona for episode in playalike.read_recordings(tmp_path)] == ["my style"] * 2
    assert json.loads(result.file.with_suffix(".json").read_text())["player"] == "human"


@pytest.mark.parametrize(
    "persona",
    [
        "",
        "..",
        "a/b",
        "a\\b",
        "NUL",
        "con .txt",
        "COM¹",
        "CONIN$",
        "end.",
        "what?",
        ".hid",
        "x" * 99,
    ],
)
def test_a_name_that_is_no_safe_folder_is_refused(tmp_path, persona):
    with pytest.raises(playalike.InputError, match="cannot be the name of a folder"):
        playalike.record(GAME, persona, tmp_path / "out")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("game", "persona", "cause"), [("editor", "copier", "in Unity"), (GAME, "dancer", "copier")]
)
def test_what_cannot_be_recorded_leaves_nothing_behind(tmp_path, game, persona, cause):
    with pytest.raises(playalike.InputError, match=cause):
        playalike.record(game, persona, tmp_path, scripted=True)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(playalike.InputError, match="Nothing can be written"):
        record(tmp_path / "file")


def test_the_command_records_an_example_game(tmp_path, playalike_command):
    options = ["--persona", "jump", "--scripted", "--episodes", 2, "--out", tmp_path, "--json"]
    result = json.loads(playalike_command("record", "example:navigation", *options).stdout)
    assert sum(map(len, playalike.read_recordings(tmp_path))) == result["decisions"] > 0

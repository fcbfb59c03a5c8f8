import json
import math
import os
import re
import subprocess
import sysconfig
from xml.etree import ElementTree

import psutil
import pytest

from playalike.errors import InputError
from playalike.games.python_game import Launch
from playalike.playtesting import spreading
from playalike.playtesting.command import playtest
from playalike.runtime.experience import Experience
from tests.sdk.playtesting.field import HOSTILE, Field, address, write_model


def test_each_mix_plays_its_own_way(play):
    results = play(mixes=["brisk", "idle=1", "idle=1,brisk=1", "brisk=2"], episodes=20)
    seconds = {mix.mix: mix.median_seconds for mix in results.mixes}
    assert list(seconds) == ["brisk", "idle", "brisk=0.5,idle=0.5"]
    assert seconds["brisk"] < seconds["brisk=0.5,idle=0.5"] < seconds["idle"]


def test_one_seed_gives_one_result_however_many_builds_share_the_work(play):
    first, again, other = (play({"pit": (20, 0)}, builds=3, seed=seed) for seed in (1, 1, 2))
    assert first.mixes == again.mixes != other.mixes
    assert [mix.episodes for mix in first.mixes] == [30, 30]


def test_a_stock_model_plays_and_has_no_mixes(play, tmp_path):
    stock = write_model(tmp_path / "stock.onnx", stock=True)
    assert [(mix.mix, mix.completion) for mix in play(model=stock).mixes] == [("model", 1)]
    assert play({"silent": 1}, model=stock).mixes[0].completion is None
    with pytest.raises(InputError, match="no persona slider"):
        play(model=stock, mixes="brisk")


def test_a_run_with_no_finished_episode_never_passes(play, tmp_path):
    results = play({"endless": 1}, episodes=1, out=tmp_path / "a")
    assert (results.verdict, results.exit_status) == ("inconclusive", 3)
    assert "--episode-seconds" in results.summary
    assert ElementTree.parse(tmp_path / "a/junit.xml").getroot().get("errors") == "1"
    assert play(minutes=1e-9).verdict == "inconclusive"


def test_a_run_in_which_nobody_reaches_the_goal_does_not_pass(play):
    results = play({"limit": 20})
    assert results.verdict == "inconclusive" and "none was completed" in results.summary


def test_an_endless_game_is_played_in_stretches(play, tmp_path):
    stock = write_model(tmp_path / "stock.onnx", stock=True)
    results = play({"endless": 1}, model=stock, episode_seconds=6, agents=8)
    assert results.verdict == "passed"
    assert [(mix.episodes, mix.median_seconds) for mix in results.mixes] == [(30, 6)]
    known = Experience(waits={}, near=None, longest_seconds=None, ranges=[])
    model = write_model(tmp_path / "m.onnx", experience=known, judges_completion=False)
    assert play({"endless": 1}, model=model, episodes=1).verdict == "passed"


def test_the_time_budget_ends_the_play(play, monkeypatch):
    clock = iter(range(10**9))
    monkeypatch.setattr(
        "playalike.playtesting.running.time", type("", (), {"time": clock.__next__})
    )
    monkeypatch.setattr(
        "playalike.playtesting.command.time", type("", (), {"time": clock.__next__})
    )
    results = play(episodes=10_000, minutes=20, agents=4)
    assert results.verdict == "passed"
    assert 4 < sum(mix.episodes for mix in results.mixes) < 60
    assert "of 20,000 episodes were played" in results.warnings[0]


def test_ctrl_c_leaves_a_report_that_does_not_pass(play, monkeypatch, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(spreading, "wait", interrupt)
    results = play(episodes=10_000, out=tmp_path / "a")
    assert results.verdict == "inconclusive" and "interrupted" in results.summary
    assert (tmp_path / "a/report.html").exists()


def test_leaving_play_mode_in_the_editor_is_no_crash(model, monkeypatch, tmp_path):
    stops = Field(Launch(options={"crash_at": "300"}))
    monkeypatch.setattr("playalike.playtesting.shifts.open_game", lambda *_, **__: stops)
    results = playtest(model, game="editor", out=tmp_path)
    assert results.findings == [] and "interrupted" in results.summary


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"episodes": 0}, "--episodes is 0"),
        ({"episodes": 10**9}, "at most 100,000"),
        ({"minutes": math.nan}, "--minutes is nan"),
        ({"patience": -1}, "--patience is -1"),
        ({"builds": 1000}, "at most 64"),
        ({"mixes": "bold"}, "brisk, idle"),
        ({"logs": "x"}, "or --logs"),
        ({"model": "missing.onnx"}, "no model file"),
        ({"out": __file__}, "Give another --out"),
        ({"behaviour": "Other"}, "Field"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(play, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        play(**options)
    assert list(tmp_path.iterdir()) == []


def test_a_games_text_stays_text_in_the_xml_and_the_terminal(play, tmp_path):
    results = play({"exception": (5, 0), "hostile": 1}, out=tmp_path / "a")
    root = ElementTree.parse(tmp_path / "a/junit.xml").getroot()
    (failure,) = root.iter("failure")
    readable = HOSTILE.partition("\x1b")[0]
    assert readable in failure.text and readable in failure.get("message")
    assert (root.get("tests"), root.get("failures")) == ("8", "1")
    assert "\x1b" not in results.describe()


def test_the_command_survives_a_real_crash_and_replays_it(playalike_command, model, tmp_path):
    out, game = tmp_path / "a b", address(crash_at=150)
    options = ["--game", game, "--out", out, "--episodes", 2, "--agents", 2, "--json"]
    printed = json.loads(playalike_command("playtest", model, *options, status=1).stdout)
    assert printed == json.loads((out / "results.json").read_text(encoding="utf-8"))
    (finding,) = printed["findings"]
    assert finding["kind"] == "crash" and "The field crashed" in finding["detail"]
    assert [mix["episodes"] for mix in printed["mixes"]] == [2, 2]
    assert "happened again" in playalike_command("replay", out, finding["id"], status=1).stdout


def test_a_build_that_really_freezes_is_a_finding_and_is_ended(play):
    children = set(psutil.Process().children(recursive=True))
    results = play({"hang": (3, 0)}, served=True, timeout=2, restarts=0)
    assert [finding.kind for finding in results.findings] == ["freeze"]
    assert set(psutil.Process().children(recursive=True)) <= children


@pytest.fixture(autouse=True)
def importable_field(monkeypatch, pytestconfig):
    monkeypatch.chdir(pytestconfig.rootpath)


@pytest.mark.skipif(os.name == "nt", reason="the documented script is for sh")
def test_the_documented_script_keeps_the_last_playtest_that_passed(model, tmp_path, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/ci.md").read_text(encoding="utf-8")
    script = re.search(r"```sh\n(#!/bin/sh.*?)```", manual, re.DOTALL)[1]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(pytestconfig.rootpath)}

    def night(game):
        command = ["sh", "-c", script, "playtest.sh", model, game, "--in-process"]
        status = subprocess.run(command, cwd=tmp_path, env=environment).returncode
        return status, (tmp_path / "last-passed/results.json").read_bytes()

    status, passed = night(address())
    assert status == 0
    assert night(address(pit=(20, 0))) == (1, passed)

import itertools
import json
import math
import os
import re
import subprocess
import sysconfig
import threading
from xml.etree import ElementTree

import psutil
import pytest

from playalike.errors import DiskFullError, GameCrashedError, InputError
from playalike.games.python_game import Launch
from playalike.playtesting import shifts, spreading
from playalike.playtesting.command import playtest
from playalike.runtime.experience import Experience
from tests.full_disk import contents, fill_disk
from tests.sdk.games.unity.stand_in import freezer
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


def test_a_mix_that_hardly_ever_reaches_the_goal_is_pointed_out(play):
    results = play({"limit": 112}, episodes=100)
    brisk, idle = (mix.completion for mix in results.mixes)
    assert 0 < idle < 0.1 < brisk
    assert [warning.split(" of ")[0] for warning in results.warnings] == [
        f"idle completed {idle:.0%}"
    ]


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


def test_one_copy_of_four_killed_and_one_frozen_cost_no_episode(play, monkeypatch):
    children = set(psutil.Process().children(recursive=True))
    harms = [freezer(monkeypatch), lambda pid: psutil.Process(pid).kill(), None, None]
    open_game, lock = shifts.open_game, threading.Lock()

    def open_doomed(*arguments, **options):
        game = open_game(*arguments, **options | {"timeout": 600})
        with lock:
            harm = harms.pop() if harms else None
        step, steps = game.step, itertools.count()

        def harmful_step(actions):
            if harm and next(steps) == 30:
                harm(game.pids[0])
            return step(actions)

        game.step = harmful_step
        return game

    monkeypatch.setattr(shifts, "open_game", open_doomed)
    results = play(served=True, builds=4, episodes=4)
    assert sorted(finding.kind for finding in results.findings) == ["crash", "freeze"]
    assert all(finding.last_actions for finding in results.findings)
    assert [(mix.episodes, mix.completion) for mix in results.mixes] == [(4, 1), (4, 1)]
    assert set(psutil.Process().children(recursive=True)) <= children


def test_a_copy_that_dies_as_it_starts_costs_only_its_own_episodes(play, monkeypatch):
    open_game = shifts.open_game

    def open_unless_first(address, seed, **options):
        if seed == 0:
            raise GameCrashedError("The game exited before it connected.")
        return open_game(address, seed=seed, **options)

    monkeypatch.setattr(shifts, "open_game", open_unless_first)
    results = play(builds=3)
    assert [mix.episodes for mix in results.mixes] == [20, 20]
    assert "A copy did not start: The game exited" in results.warnings[0]
    with pytest.raises(GameCrashedError):
        play(builds=1)


@pytest.mark.parametrize(
    "file", [".playalike-*", "*.npz*", "*episodes*", "*results*", "*junit*", "*report*"]
)
def test_a_full_disk_is_one_error_and_spares_the_earlier_playtest(
    play, tmp_path, monkeypatch, file
):
    out = tmp_path / "essai à blanc"
    play(out=out, episodes=2)
    before = contents(tmp_path)
    fill_disk(monkeypatch, file)
    with pytest.raises(DiskFullError, match="essai à blanc cannot be written"):
        play({"exception": (5, 0)}, out=out, episodes=10)
    assert contents(tmp_path) == before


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

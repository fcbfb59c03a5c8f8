import os
import signal
import subprocess
import sys

import psutil
import pytest

from playalike.errors import DiskFullError, GameCrashedError, GameFrozenError, InputError
from playalike.games.address import open_game
from playalike.games.spec import ActionSpec, GameSpec, Sensor
from tests.full_disk import fill_disk
from tests.sdk.games.tiny import ADDRESS, play
from tests.sdk.games.unity.stand_in import (
    ROOT,
    agent,
    assert_gone,
    python_build,
    replaying_build,
    report,
    served_build,
)

STAND_IN = "from tests.sdk.games.unity.stand_in import *\n"


@pytest.fixture(autouse=True)
def no_child_is_left():
    before = set(psutil.Process().children())
    yield
    assert set(psutil.Process().children()) <= before


def failure_once_logged(build, wanted):
    """A busy machine may not start the build within a short timeout, so the timeout grows."""
    for seconds in (0.5, 2, 8, 60):
        with pytest.raises(GameFrozenError) as caught:
            open_game(build, start_timeout=seconds)
        if wanted in caught.value.log:
            break
    return caught.value


def test_a_missing_build(tmp_path):
    with pytest.raises(InputError, match=r"There is no build at .*nowhere"):
        open_game(tmp_path / "nowhere")


def test_a_build_that_exits(tmp_path):
    code = "log.writelines(f'line {n}\\n' for n in range(9999)); sys.exit('no libGL')"
    with pytest.raises(GameCrashedError, match="exited with status 1 before it connected") as e:
        open_game(python_build(tmp_path / "game", code))
    assert str(e.value).endswith("line 9997\nline 9998")
    assert "no libGL" in e.value.log
    assert "line 9000" not in str(e.value)


def test_a_build_that_never_connects(tmp_path):
    build = python_build(tmp_path / "game", "print('In the menu', file=log); time.sleep(600)")
    error = failure_once_logged(build, "In the menu")
    assert "started but did not connect" in str(error)
    assert str(error).endswith("In the menu")


def test_a_build_that_never_asks_for_a_decision(tmp_path):
    code = STAND_IN + "act_as_unity(port, [], []); print('Idling', file=log); time.sleep(600)"
    error = failure_once_logged(python_build(tmp_path / "game", code), "Idling")
    assert "connected but asked for no decision" in str(error)
    assert str(error).endswith("Idling")


def test_a_file_that_is_no_program(tmp_path):
    (build := tmp_path / "game").write_bytes(b"\0\1\2")
    build.chmod(0o755)
    with pytest.raises(InputError, match="cannot be started"):
        open_game(build)


@pytest.mark.parametrize(
    ("fail", "error", "message"),
    [
        ("raise", GameCrashedError, r"(?s)status 3 during play.*ZeroDivisionError: planted"),
        ("exit", GameCrashedError, r"(?s)status 7 during play.*tick three"),
        ("freeze", GameFrozenError, "stopped asking for decisions"),
    ],
)
def test_a_served_game_that_fails(fail, error, message):
    timeout = 0.5 if fail == "freeze" else 600
    game = open_game(f"{ADDRESS}?fail={fail}", agents=1, served=True, timeout=timeout)
    with game, pytest.raises(error, match=message):
        play(game, 5)


def test_a_build_gets_its_arguments_a_log_of_its_own_and_no_proxy(tmp_path, monkeypatch):
    code = STAND_IN + (
        "print(os.environ['no_grpc_proxy'], *sys.argv, file=log)\n"
        "act_as_unity(port, [report({'A?team=0': [agent(0)]})], [])"
    )
    monkeypatch.setenv("no_proxy", "intranet")
    monkeypatch.delenv("no_grpc_proxy", raising=False)
    build = python_build(tmp_path / "Game [1.2]" / "what?.x86_64", code)
    (logs := tmp_path / "logs").mkdir()
    (logs / "player-0.log").write_text("an earlier run")
    open_game(build, log_folder=logs).close()
    assert (logs / "player-0.log").read_text() == "an earlier run"
    assert "intranet,localhost" in (logs / "player-1.log").read_text()
    assert "-nographics -batchmode" in (logs / "player-1.log").read_text()


@pytest.mark.parametrize(("is_known", "launches"), [(False, [True, False]), (True, [False])])
def test_a_game_with_a_camera_is_never_played_without_graphics(tmp_path, is_known, launches):
    code = STAND_IN + (
        "print(*sys.argv, file=log)\n"
        "camera = floats(np.zeros((1, 20, 20)), 'Eye')\n"
        "act_as_unity(port, [report({'A?team=0': [agent(0, camera)]})], [])"
    )
    like = GameSpec("A", (Sensor("Eye", (1, 20, 20)),), ActionSpec(1)) if is_known else None
    open_game(python_build(tmp_path / "game", code), like=like, log_folder=tmp_path).close()
    logs = sorted(tmp_path.glob("player-?.log"))
    assert ["-nographics" in log.read_text() for log in logs] == launches


def test_twenty_launches_back_to_back_leave_nothing_open(tmp_path):
    build = replaying_build(tmp_path / "Mön jeu" / "le jeu é", [report({"A?team=0": [agent(4)]})])
    open_files = []
    for _ in range(20):
        with open_game(build, log_folder=tmp_path / "mes journaux é") as game:
            assert game.reset().decisions.ids.tolist() == [4]
        open_files.append(psutil.Process().num_fds())
    assert open_files[-1] < open_files[1] + 10


def test_no_room_for_the_log_is_not_blamed_on_the_build(tmp_path, monkeypatch):
    build = python_build(tmp_path / "game", "")
    fill_disk(monkeypatch, "*.log", room=0)
    with pytest.raises(DiskFullError, match="logs cannot be written"):
        open_game(build, log_folder=tmp_path / "logs")


TRAINER = """
import signal, sys
from playalike import open_game
from tests.sdk.games.tiny import play

game = open_game(sys.argv[1])
try:
    play(game, 2)
    print("playing", flush=True)
    while True:
        play(game, int(sys.argv[2]))
except KeyboardInterrupt:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    print(len(play(game, 2)), flush=True)
"""


def start_trainer(build, steps):
    trainer = subprocess.Popen(
        [sys.executable, "-c", TRAINER, build, str(steps)],
        stdout=subprocess.PIPE,
        cwd=ROOT,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert trainer.stdout.readline() == b"playing\n"
    return trainer, psutil.Process(trainer.pid).children(recursive=True)


def test_a_frozen_game_behind_a_script_dies_with_a_killed_trainer(tmp_path):
    build = served_build(tmp_path / "game", f"{ADDRESS}?fail=freeze", "--agents", 1)
    trainer, family = start_trainer(build, 5)
    for process in family:
        if "serve" in process.cmdline():
            process.suspend()
    trainer.kill()
    trainer.communicate()
    assert_gone(family)


def test_ctrl_c_spares_the_game_and_an_unclosed_game_ends_with_python(tmp_path):
    trainer, family = start_trainer(served_build(tmp_path / "game", ADDRESS, "--agents", 1), 1000)
    os.killpg(trainer.pid, signal.SIGINT)
    assert trainer.communicate()[0] == b"3\n"
    assert trainer.returncode == 0
    assert_gone(family)

"""The probe, over Unity's real RpcCommunicator to our server, and into a log of its own."""

import shlex
import sys

import numpy as np
import pytest

from playalike import open_game, playtest
from playalike.games import probe
from playalike.games.game import Actions
from playalike.games.spec import Timing

AWKWARD = 'naïve "慎重" \\ 🪙\t\u2028' + "long " * 100


@pytest.fixture
def build(harness, monkeypatch):
    """The harness behind a launcher, so that it can be opened as any build is."""
    if sys.platform == "win32":
        pytest.skip("the launcher is a shell script")
    for name, value in harness.environment.items():
        monkeypatch.setenv(name, value)
    path = harness.home / "Walker"
    command = shlex.join([*harness.command, "Probing.Build"])
    path.write_text(f'#!/bin/sh\ncd {shlex.quote(str(harness.home))}\nexec {command} "$@"\n')
    path.chmod(0o755)
    return str(path)


def log_of(harness):
    (log,) = (harness.home / "playtests").iterdir()
    return [probe.parse_message(line) for line in log.read_bytes().splitlines()]


def of_kind(messages, kind):
    return [message for message in messages if message.kind == kind]


def test_every_message_is_the_one_that_python_would_make(harness):
    lines = harness("Probing.Encode", AWKWARD)

    assert all(len(line.splitlines()) == 1 for line in lines)
    assert [probe.parse_message(line) for line in lines] == [
        probe.Session(scene=AWKWARD, time_step=0.02, decision_period=5, action_names=(AWKWARD,)),
        probe.Session(scene="Turns", behaviour="Knight", ml_agents="4.0.0"),
        probe.Begin(agent=3),
        probe.Begin(agent=3, seed=-(2**31), mix={"jump": 0.75, AWKWARD: 0.25}),
        probe.Outcome(agent=3, completed=False),
        probe.Outcome(agent=3, completed=True, name=AWKWARD, position=(1.5, -2, 1e-7)),
        probe.Happening(agent=3, name=AWKWARD, position=(0, 3e38, 0)),
        probe.Thrown(name=AWKWARD, detail="at A\n  at B"),
        probe.Position(agent=3, position=(None, None, 0.1), heading=90),
        probe.End(agent=3, interrupted=True, reward=-1),
        probe.Quit(),
    ]


def test_unitys_own_client_holds_a_full_exchange_with_our_server(build, harness):
    with open_game(build) as game:
        spec, steps = game.spec, [game.reset()]
        walker, idler = steps[0].decisions.ids
        while not steps[-1].endings.interrupted.any():
            ids = steps[-1].decisions.ids
            actions = Actions.zeros(spec.actions, len(ids))
            actions.discrete[ids == walker, 0] = 1
            steps.append(game.step(actions))
        again = game.reset()

    assert (spec.behaviour, spec.scene, spec.timing) == ("Walker", "Level", Timing(0.02, 5))
    assert [sensor.name for sensor in spec.sensors] == ["Goal", "zz_persona", "zz_probe"]
    assert spec.actions.labels == ("no Walk", "Walk +", "Walk -", "no Jump", "Jump")
    np.testing.assert_allclose(steps[1].decisions.observations[0][0], [0, 0, 0.375, 0, 1])
    endings = [
        (agent, reward, interrupted)
        for one in (step.endings for step in steps)
        for agent, reward, interrupted in zip(one.ids, one.rewards, one.interrupted, strict=True)
    ]
    assert endings[:2] == [(walker, 1, False)] * 2
    assert (idler, 0, True) in endings

    events = [event for step in steps for event in step.events]
    walked = [event for event in events if event.agent == walker]
    assert [event.kind for event in walked[:4]] == ["begin", "event", "outcome", "begin"]
    assert (walked[1].name, walked[1].position) == ("pièce 🪙", (0, 0, 2))
    assert (walked[2].completed, walked[3].seed) == (True, walked[0].seed + 1)
    thrown = of_kind(events, "exception")[0]
    assert (thrown.agent, thrown.name) == (None, "InvalidOperationException: Tür klemmt")
    assert [event.agent for event in of_kind(again.events, "begin")] == [walker, idler]
    assert not (harness.home / "playtests").exists()


def test_a_build_plays_each_persona_by_itself_and_quits(harness):
    harness.run("Probing.PlayAlone", 2, True, False)
    log = log_of(harness)

    assert (log[0].behaviour, log[0].timing, log[-1]) == ("Walker", Timing(0.02, 5), probe.Quit())
    begun = [(max(one.mix, key=one.mix.get), one.seed) for one in of_kind(log, "begin")]
    assert begun == [("careful", 100), ("kühn", 101), ("careful", 102), ("kühn", 103)]
    ends = [(one.interrupted, one.reward) for one in of_kind(log, "end")]
    assert ends == [(False, 1), (True, 0), (True, 0), (True, 0)]
    first = log[: log.index(of_kind(log, "end")[0])]
    assert [one.position[2] for one in of_kind(first, "position")] == [0, 1.25, 2.5, 3.75, 5]
    assert of_kind(first, "outcome")[0].completed
    assert of_kind(first, "exception")[0].position == (0, 0, 3.25)


def test_a_crash_leaves_the_log_whole_but_for_its_last_line(harness):
    harness.run("Probing.PlayAlone", 0, True, True)
    log = log_of(harness)

    assert log[-1].kind == "position"
    assert len(of_kind(log, "end")) == 6
    assert all(one.mix == {"careful": 0.5, "kühn": 0.5} for one in of_kind(log, "begin"))


@pytest.mark.parametrize("crashes", [False, True])
def test_a_playtest_judges_the_log(harness, crashes):
    harness.run("Probing.PlayAlone", 2, True, crashes)
    results = playtest(None, logs=harness.home / "playtests", out=harness.home / "report")

    kinds = {finding.kind for finding in results.findings}
    assert "exception" in kinds
    assert ("crash" in kinds) == crashes


def test_a_person_playing_is_not_logged(harness):
    harness.run("Probing.PlayAlone", 2, False, False)

    assert not (harness.home / "playtests").exists()


def test_an_exception_on_every_frame_passes_once_a_second(harness):
    assert harness("Probing.Flood") == 3

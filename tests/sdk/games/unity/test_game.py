import io
import json
import socket
import struct
import threading

import grpc
import numpy as np
import psutil
import pytest
from PIL import Image

from playalike.errors import GameCrashedError, GameFrozenError, InputError
from playalike.games import probe
from playalike.games.address import open_game
from playalike.games.behaviours import LIKE_PATIENCE
from playalike.games.game import Actions, Event
from playalike.games.spec import PROBE, SCREEN, ActionSpec, GameSpec, Sensor, Timing
from playalike.games.unity import cameras, protocol, side_channels
from playalike.games.unity.listener import Listener, _has_ipv6
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import decode_actions
from tests.sdk.games.unity.stand_in import agent, editor, floats, free_port, report

A, B, C = "Hider?team=0", "Hider?team=1", "Seeker?team=0"
ALONE = report({A: [agent(1)]})


def push(*values):
    return Actions(np.array(values, np.float32).reshape(-1, 1), np.zeros((len(values), 0), int))


def sent(reply, key, count):
    batch = reply.to_game.orders.actions[key]
    return decode_actions(batch, ActionSpec(1), count).continuous.ravel().tolist()


def said(*messages):
    return b"".join(side_channels.frame(probe.CHANNEL, json.dumps(m).encode()) for m in messages)


def test_teams_are_merged_and_other_behaviours_get_zeros():
    first = report({A: [agent(0), agent(1)], B: [agent(2)], C: [agent(3), agent(4, done=True)]})
    second = report({A: [agent(1, done=True, interrupted=True, reward=2), agent(1)], B: []})
    reports = [first, report({C: [agent(3)]}), second, ALONE]
    with editor(reports, behaviour="Hider", seed=9) as (game, replies):
        assert game.reset().decisions.ids.tolist() == [0, 1, 2]
        step = game.step(push(0.25, 0.5, 0.75))
        game.step(push(-1))
    assert replies[0].to_game.welcome.seed == 9
    assert replies[1].to_game.orders.command == pb.Orders.RESET
    assert [sent(replies[2], A, 2), sent(replies[2], B, 1)] == [[0.25, 0.5], [0.75]]
    assert sent(replies[2], C, 1) == sent(replies[3], C, 1) == [0]
    assert sent(replies[4], A, 1) == [-1]
    assert step.decisions.ids.tolist() == step.endings.ids.tolist() == [1]
    assert step.endings.interrupted.tolist() == [True]
    assert step.endings.rewards.tolist() == [2]
    assert replies[-1].header.status == 400


def test_several_behaviours_need_a_choice():
    both = report({A: [agent(0)], C: [agent(1)]})
    with pytest.raises(InputError, match=r"Hider, Seeker\. Choose one"), editor([both]):
        pass


def test_a_twin_that_decides_first_is_not_mistaken_for_the_recorded_behaviour():
    like = GameSpec("Seeker", (Sensor("Vector", (2,)),), ActionSpec(1))
    with editor([ALONE, ALONE, report({C: [agent(7)]})], like=like) as (game, _):
        assert game.reset().decisions.ids.tolist() == [7]


def test_a_renamed_behaviour_is_found_by_its_shape_and_then_reset():
    like = GameSpec("Old name", (Sensor("Vector", (3,)),), ActionSpec(1))
    both = report({A: [agent(0)], C: [agent(1, floats([1, 2, 3]))]})
    with editor([both] * (LIKE_PATIENCE + 2), like=like) as (game, replies):
        assert game.spec.behaviour == "Seeker"
        game.reset()
    assert replies[-2].to_game.orders.command == pb.Orders.RESET


def test_probe_ids_become_agent_ids_and_a_begin_waits_for_the_first_decision():
    def probed(**fields):
        return agent(40, floats([0]), floats([0, 0, 0, 0, 3], PROBE), **fields)

    session = {"kind": "session", "scene": "City", "time_step": 0.01, "decision_period": 2}
    ending = said(
        {"kind": "outcome", "agent": 3, "completed": True, "position": [1, None, 3]},
        {"kind": "begin", "agent": 3, "seed": 8},
        {"kind": "event", "agent": 99, "name": "of another behaviour"},
        {"kind": "exception", "agent": 99, "name": "Null", "detail": "at Foo"},
        {"kind": "from the future"},
        {"kind": "outcome"},
    )
    reports = [
        report({A: [probed()]}, said({**session, "action_names": ["throttle"]})),
        report({A: [probed(done=True)]}, ending),
        report({A: [probed()]}),
    ]
    with editor(reports) as (game, _):
        assert (game.spec.scene, game.spec.timing) == ("City", Timing(0.01, 2))
        assert game.spec.actions.names == ("throttle",)
        game.reset()
        assert game.step(push(0)).events == [
            Event("outcome", 40, completed=True),
            Event("exception", None, "Null", "at Foo"),
        ]
        assert game.step(push()).events == [Event("begin", 40, seed=8)]


def test_parameters_go_out_and_statistics_come_in():
    def stat(name, value, method):
        payload = struct.pack("<i", len(name)) + name + struct.pack("<fi", value, method)
        return side_channels.frame(side_channels.STATS, payload)

    methods = enumerate([b"mean", b"latest", b"sum"])
    stats = b"".join(stat(name, value, method) for method, name in methods for value in (1, 4))
    with editor([report({A: [agent(0)]}, stats)], "?gravity=2.5") as (game, replies):
        assert game.take_stats() == {"mean": 2.5, "latest": 4, "sum": 5}
        assert game.take_stats() == {}
    frames = list(side_channels.read_frames(replies[1].to_game.orders.side_channels))
    assert (side_channels.PARAMETERS, b"\7\0\0\0gravity\0\0\0\0\0\0\x20\x40") in frames
    assert (side_channels.ENGINE, struct.pack("<if", 2, 20)) in frames


def test_watching_leaves_the_engine_alone():
    with editor([ALONE], watch=True) as (_, replies):
        assert replies[1].to_game.orders.side_channels == b""


@pytest.mark.parametrize(("screen", "names"), [(False, ["Vector"]), (True, ["Vector", SCREEN])])
def test_the_screen_is_there_only_when_asked_for(screen, names):
    png = io.BytesIO()
    Image.new("RGB", (4, 2)).save(png, "PNG")
    picture = pb.Observation(shape=[3, 2, 4], compression=1, pngs=png.getvalue(), name=SCREEN)
    with editor([report({A: [agent(0, floats([1]), picture)]})], screen=screen) as (game, _):
        assert [sensor.name for sensor in game.spec.sensors] == names
        assert len(game.reset().decisions.observations) == len(names)


def test_a_still_camera_gets_a_warning(caplog, monkeypatch):
    monkeypatch.setattr(cameras, "STILL_STEPS", 3)

    def frames(shade):
        grey, live = (np.full((1, 4, 4), value) for value in (0.5, shade))
        return report({A: [agent(0, floats(grey, "GreyCamera"), floats(live, "LiveCamera"))]})

    with editor([frames(0), frames(0), frames(1)]) as (game, _):
        game.reset()
        game.step(push(0))
        game.step(push(0))
    assert "GreyCamera" in caplog.text
    assert "LiveCamera" not in caplog.text


def test_a_step_may_exceed_the_default_size_limit_of_grpc():
    with editor([report({A: [agent(0, floats(np.ones(2**21)))]})]) as (game, _):
        assert game.reset().decisions.observations[0].sum() == 2**21


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ([protocol.GOODBYE], "left Play mode"),
        ([], "left Play mode or closed"),
        ([b"\xff\xff"], "not an ML-Agents message"),
        ([report({A: [agent(1, floats([1, 2, 3]))]})], r"from Vector \[2\] to Vector \[3\]"),
        ([report({A: [agent(1, forbidden=b"\1")]})], "action mask has 1 entries"),
        ([report({A: [agent(1)]}, b"short")], "frame is cut short"),
    ],
)
def test_an_editor_that_breaks_off_is_named_with_the_cause(last, message):
    with editor([ALONE, *last]) as (game, _), pytest.raises(GameCrashedError, match=message):
        game.reset()
        game.step(push(0))


def test_a_paused_editor_is_frozen_and_can_be_reset_once_it_goes_on():
    resumed = threading.Event()
    reports = [ALONE, resumed, report({A: [agent(2)]}), report({A: [agent(3)]})]
    with editor(reports, timeout=0.2) as (game, _):
        game.reset()
        with pytest.raises(GameFrozenError, match="stopped asking for decisions"):
            game.step(push(0))
        resumed.set()
        while True:
            try:
                assert game.reset().decisions.ids.tolist() == [3]
                break
            except GameFrozenError:
                continue


def test_another_major_protocol_version_is_refused():
    with pytest.raises(InputError, match=r"version 2\.0\.0"), editor([], "", {"speaks": "2.0.0"}):
        pass


def test_wrongly_shaped_actions_are_refused_before_they_reach_the_game():
    with editor([ALONE]) as (game, _), pytest.raises(ValueError, match=r"asks for \(\(1, 1\)"):
        game.reset()
        game.step(push(0, 0))


@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]"])
def test_both_loopback_addresses_answer(host):
    if host == "[::1]" and not _has_ipv6():
        pytest.skip("no IPv6 loopback")
    with editor([ALONE], client={"host": host}) as (game, _):
        assert game.spec.behaviour == "Hider"


def test_the_server_listens_on_loopback_only():
    listener = Listener()
    sockets = psutil.Process().net_connections("tcp")
    hosts = {one.laddr.ip for one in sockets if one.laddr.port == listener.port}
    listener.close()
    assert hosts
    assert hosts <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


def test_a_busy_port_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} is in use"):
            open_game(f"editor:{port}")


def test_one_port_can_be_used_again_at_once():
    port = free_port()
    for _ in range(3):
        with pytest.raises(GameFrozenError, match=f"did not connect to port {port}"):
            open_game(f"editor:{port}", start_timeout=0.1)


def test_a_call_to_another_method_is_turned_away():
    listener = Listener()
    with grpc.insecure_channel(f"127.0.0.1:{listener.port}", [("grpc.enable_http_proxy", 0)]) as c:
        call = c.unary_unary("/some.Other/Method").future(b"")
        while not call.done():
            assert listener.next_call(0.05) is None
    listener.close()
    assert call.code() == grpc.StatusCode.UNIMPLEMENTED

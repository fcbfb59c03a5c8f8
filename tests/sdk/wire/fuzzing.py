"""Damages what a game sends, and reads it as the live connection does.

For longer than the tests do it: python -m tests.sdk.wire.fuzzing SECONDS
"""

import itertools
import json
import logging
import struct
import sys
import time
from random import Random

import numpy as np

from playalike.errors import PlayalikeError
from playalike.games import probe
from playalike.games.behaviours import Wanted
from playalike.games.game import Actions
from playalike.games.spec import PROBE, ActionSpec, Sensor
from playalike.games.unity import protocol, side_channels
from playalike.games.unity.instance import Instance, Seat
from playalike.games.unity.link import Link, Patience, Stage
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.actions import describe_behaviour
from playalike.wire.agents import AgentEncoder, AgentRecords
from playalike.wire.batches import batch

NUMBERS = (0, 1, -1, 2, 3, 5, 255, 2**16, 2**24, 2**31 - 1, -(2**31))
JSON_VALUES = (None, True, "", "é", [], {}, [0, 1], [1e999] * 3, 10**400, 1e-320, 1e999, *NUMBERS)
MESSAGES = (
    {"kind": "session", "format": 1, "time_step": 0.02, "decision_period": 5, "action_names": []},
    {"kind": "begin", "agent": 0, "seed": 3, "mix": {"a": 1}},
    {"kind": "outcome", "agent": 0, "completed": True, "position": [1, 2, 3]},
    {"kind": "event", "agent": 0, "name": "coin", "position": [1, 2, 3]},
    {"kind": "exception", "agent": 0, "name": "Null", "detail": "at Foo"},
)


def random_agents(random):
    """Sensors of every kind, and some agents that have them."""
    rng, count = np.random.default_rng(random.getrandbits(32)), random.randint(1, 4)
    sensors = []
    for name in random.sample(["a", "b", "é", PROBE], random.randint(1, 4)):
        shape = tuple(random.randint(1, 6) for _ in range(random.randint(1, 3)))
        sensors.append(Sensor(name, shape, len(shape) == 3 and random.random() < 0.6))
    return sensors, AgentRecords(
        np.arange(count),
        rng.normal(size=count).astype(np.float32),
        *(rng.random((2, count)) < 0.3),
        [rng.integers(256, size=(count, *s.shape)).astype(np.float32) / 255 for s in sensors],
        rng.random((count, 5)) < 0.5,
    )


def damaged(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        place, length = random.randint(0, len(data)), random.choice([0, 1, 1, 4, 30])
        patches = b"", random.randbytes(length), struct.pack("<i", random.choice(NUMBERS))
        data[place : place + length] = random.choice([*patches, data[place : place + length] * 2])
    return bytes(data)


def alter(message, random):
    """Changes one field somewhere, which gets further than damaged bytes do."""
    field = random.choice(message.DESCRIPTOR.fields)
    value = getattr(message, field.name)
    if isinstance(value, bytes):
        setattr(message, field.name, damaged(value, random))
    elif isinstance(value, bool | str):
        message.ClearField(field.name)
    elif isinstance(value, int | float):
        setattr(message, field.name, random.choice(NUMBERS))
    elif hasattr(value, "DESCRIPTOR"):
        alter(value, random)
    elif len(value) and random.random() < 0.2:
        del value[random.randrange(len(value))]
    elif len(value) and field.message_type:
        alter(random.choice(value), random)
    elif field.type == field.TYPE_INT32:
        value.insert(random.randint(0, len(value)), random.choice(NUMBERS))
        if random.random() < 0.7:
            del value[random.randrange(len(value))]


def _report(teams, random, harm):
    def maybe(chance):
        return random.random() < chance * harm

    sent = pb.FromGame()
    for name, infos in teams.items():
        behaviour = describe_behaviour(name, ActionSpec(1, (3, 2)))
        parsed = [pb.AgentInfo.FromString(info) for info in infos]
        for message in (behaviour, *parsed):
            while maybe(0.1):
                alter(message, random)
        sent.greeting.behaviours.append(behaviour)
        records = batch(info.SerializeToString() for info in parsed)
        sent.report.agents[f"{name}?team=0"] = damaged(records, random) if maybe(0.1) else records
    frames = side_channels.frame(side_channels.STATS, struct.pack("<i2sfi", 2, b"hp", 1, 0))
    for message in MESSAGES:
        changes = {key: random.choice(JSON_VALUES) for key in message if maybe(0.1)}
        frames += side_channels.frame(probe.CHANNEL, json.dumps(message | changes).encode())
    sent.report.side_channels = damaged(frames, random) if maybe(0.1) else frames
    envelope = pb.Envelope(header=protocol.OK, from_game=sent).SerializeToString()
    return damaged(envelope, random) if maybe(0.05) else envelope


class _Calls:
    """Stands in for the listener."""

    has_lost_a_call = False

    def __init__(self, calls):
        self._calls = iter(calls)

    def next_call(self, seconds):
        return next(self._calls, protocol.GOODBYE)

    def answer(self, message=None):
        pass

    hang_up = answer


def fed_with(calls, version="4.0.0"):
    """A copy of a game that has shaken hands and then makes these calls, with no network."""
    link = Link.__new__(Link)
    link.name, link.stage, link.package_version = "The game", Stage.CONNECTED, version
    link.process, link._listener, link._patience = None, _Calls(calls), Patience(600, 600)
    return Instance(link, Seat(0, 1), side_channels.Stats(), screen=True)


def survives(seed, harm=1.0):
    """False if the game is refused with one of our errors. Any other error is a fault."""
    random, teams = Random(seed), {}
    for name in ("Ours", "Other"):
        sensors, records = random_agents(random)
        teams[name] = AgentEncoder(sensors).encode(records)
    calls = [_report(teams, random, harm * random.random()) for _ in range(2)]
    instance = fed_with(calls, random.choice(["2.0.1", "4.0.0", "4.1.0", ""]))
    try:
        first = instance.find(Wanted("Ours"))
        instance.send(Actions.zeros(instance.spec.actions, len(first.decisions) if first else 0))
        step = instance.next_step()
    except PlayalikeError:
        return False
    assert 0 < 300 / instance.spec.seconds_per_decision < 2**63
    for seen in (step.decisions, step.endings):
        shapes = [(len(seen), *sensor.shape) for sensor in instance.spec.sensors]
        assert [values.shape for values in seen.observations] == shapes
    return True


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    first = Random().getrandbits(40)
    for seed in itertools.count(first):
        started = time.process_time()
        if started > float(sys.argv[1]):
            sys.exit(print(f"{seed - first:,} games"))
        try:
            survives(seed, harm=2)
        except Exception as error:
            print(f"seed {seed}: {error!r}")
        if time.process_time() - started > 1:
            print(f"seed {seed} is slow")

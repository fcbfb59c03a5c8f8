"""Whatever a game sends is either read rightly or refused, in little time and memory."""

import io
import struct
import tracemalloc
import zlib
from random import Random
from uuid import UUID

import numpy as np
import pytest
from PIL import Image

from playalike.errors import GameCrashedError, GameGarbledError
from playalike.games.behaviours import Wanted
from playalike.games.unity import listener, protocol, side_channels
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.agents import AgentDecoder, AgentEncoder
from playalike.wire.batches import WireError, batch
from tests.sdk.games.unity.stand_in import agent, editor, floats, report
from tests.sdk.wire.fuzzing import fed_with, random_agents, survives
from tests.sdk.wire.test_codec import camera

A = "A?team=0"


def test_random_agents_survive_the_round_trip():
    for seed in range(100):
        sensors, records = random_agents(Random(seed))
        infos = AgentEncoder(sensors).encode(records)
        decoder = AgentDecoder(infos[0], "4.0.0")
        again = decoder.decode(batch(infos))
        assert list(decoder.sensors) == sensors
        np.testing.assert_equal(
            vars(again) | {"observations": again.observations[:]}, vars(records)
        )


def test_frames_cut_anywhere_give_the_whole_ones_and_then_an_error():
    random = Random(0)
    frames = [(UUID(bytes=random.randbytes(16)), random.randbytes(n)) for n in (0, 1, 40, 0, 7)]
    parts = [side_channels.frame(*frame) for frame in frames]
    ends, data = np.cumsum([0, *map(len, parts)]), b"".join(parts)
    for cut in range(len(data) + 1):
        reading, whole = side_channels.read_frames(data[:cut]), (ends[1:] <= cut).sum()
        assert [next(reading) for _ in range(whole)] == frames[:whole]
        with pytest.raises(StopIteration if cut in ends else WireError):
            next(reading)


def test_damaged_messages_are_read_or_refused():
    assert all(survives(seed, harm=0) for seed in range(30))
    assert 50 < sum(survives(seed) for seed in range(500)) < 450


def blank_png(side):
    file = io.BytesIO()
    Image.new("1", (side, side)).save(file, "PNG")
    return file.getvalue()


def then_one_claiming(png, side):
    """Only the first file's header is compared with the sensor before decoding starts."""
    chunk = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png + png[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: {A: [agent(0, camera((1, 2048, 2048), blank_png(2048)))] * 33}, "values in one"),
        (lambda: {A: [agent(0, camera((6, 4, 4), then_one_claiming(blank_png(4), 2**15)))]},
         r"\[32768, 32768\]"),
        (lambda: {A: [agent(0, camera((2**24, 1, 1), blank_png(1)))]}, "limit is 1,024"),
        (lambda: {A: [agent(0, camera((1, 1, 1), blank_png(1) * 999))]}, "limit is 3"),
        (lambda: {A: [agent(0, floats([], shape=[0, 2**30, 2**30]))]}, "limit is 16,777,216"),
        (lambda: {A: [agent(0, *[floats([1])] * 1025)]}, "1,025 sensors"),
        (lambda: {A: [agent(0)], "B?team=0": [agent(1)] + [b""] * 10**5}, "100,002 agents"),
        (lambda: {A: [agent(0, forbidden=bytes(2**20))] + [agent(1)] * 999}, "action masks"),
        (lambda: {f"A?team={team}": [agent(team)] for team in range(257)}, "257 behaviours"),
    ],
)  # fmt: skip
def test_a_small_message_that_asks_for_much_is_refused_in_little_memory(make, message):
    sent = pb.Envelope(header=protocol.OK, from_game=report(make())).SerializeToString()
    tracemalloc.start()
    try:
        with pytest.raises(GameGarbledError, match=message):
            fed_with([sent]).find(Wanted("A"))
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


def test_a_flood_of_side_channel_frames_is_refused():
    with pytest.raises(WireError, match="side channels of one step"):
        next(side_channels.read_frames(bytes(side_channels.MAX_BYTES + 20)))


def test_a_message_over_the_limit_is_named_as_the_likely_cause(monkeypatch):
    monkeypatch.setattr(listener, "_OPTIONS", [(b"grpc.max_receive_message_length", 1000)])
    large = report({A: [agent(0, floats(np.ones(1000)))]})
    with pytest.raises(GameCrashedError, match="over the limit of 512 MiB"), editor([large]):
        pass

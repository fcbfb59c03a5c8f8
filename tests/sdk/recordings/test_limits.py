"""Small files that stand for vast ones are refused before memory is spent on them."""

import struct
import tracemalloc
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchmarks.discovery_videos import write_video
from playalike import InputError, read_recordings
from playalike.games.spec import ActionSpec, Sensor
from playalike.recordings import limits, video
from playalike.recordings.demo import framing
from playalike.recordings.writing import write_take
from tests.sdk.recordings.takes import SPEC, make_episode, make_take, with_sensors


def refusal(path):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=rf"{path.name}.*the limit is") as refused:
            [list(episode.observations) for episode in read_recordings(path)]
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()
    return str(refused.value)


def repeated(take, times):
    data, edges = take.read_bytes(), framing.find_frames(take).edges
    take.write_bytes(data[: edges[0]] + data[edges[0] : edges[1]] * times)
    return take


def test_small_records_with_vast_rows(tmp_path):
    take = make_take(tmp_path, spec=replace(SPEC, actions=ActionSpec(0, (60_000,))))
    assert "once its" in refusal(repeated(take, 10_000))


def test_blank_pictures_that_unpack_to_a_diskful(tmp_path):
    episode = make_episode(1, spec=with_sensors(Sensor("eye", (3, 1024, 1024), compressed=True)))
    episode.observations[0][:] = 0
    assert "bytes of images" in refusal(repeated(write_take(tmp_path, [episode]), 2000))


def test_too_many_steps(tmp_path, monkeypatch):
    take, table = make_take(tmp_path, (3, 9)), tmp_path / "log.csv"
    table.write_text("episode,x\n" + "1,2\n" * 10)
    monkeypatch.setattr(limits, "MAX_EPISODE_DECISIONS", 8)
    assert "9 steps in episode 1" in refusal(take)
    assert "9 steps in episode 0" in refusal(table)
    monkeypatch.setattr(framing, "MOST_RECORDS", 5)
    assert "6 steps or more" in refusal(take)


@pytest.mark.parametrize(
    ("width", "lines", "cause"), [(3000, 1, "columns"), (1000, 10**6, "cells")]
)
def test_a_wide_header_over_empty_lines(tmp_path, width, lines, cause):
    (tmp_path / "log.csv").write_text("episode" + ",x" * width + "\n" * lines)
    assert cause in refusal(tmp_path / "log.csv")


def test_parquet_that_repeats_one_value(tmp_path):
    path, zeros = tmp_path / "log.parquet", pa.array(np.zeros(10**5, np.int8))
    text = pa.DictionaryArray.from_arrays(zeros, ["x" * 10**5])
    pq.write_table(pa.table({"episode": zeros, "note": text}), path, store_schema=False)
    assert "once unpacked" in refusal(path)


def test_a_video_of_days_or_of_vast_pictures(tmp_path):
    black = np.zeros((16, 16, 3), np.uint8)
    days = write_video(tmp_path / "days.mkv", [(0, black), (1, black), (200_000, black)])
    assert "seconds" in refusal(days)
    vast = write_video(tmp_path / "vast.gif", [(0, black), (1, black)])
    data = vast.read_bytes()
    vast.write_bytes(data[:6] + struct.pack("<HH", 16_000, 16_000) + data[10:])
    assert "pixels" in refusal(vast)


def test_a_video_that_understates_its_length(tmp_path, monkeypatch):
    black = np.zeros((16, 16, 3), np.uint8)
    path = write_video(tmp_path / "long.mkv", [(second, black) for second in range(9)])
    monkeypatch.setattr(video, "MOST_SECONDS", 4)
    monkeypatch.setattr(video, "_stated_seconds", lambda container: 0)
    assert "5 seconds or more" in refusal(path)

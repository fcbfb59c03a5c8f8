import os
import shutil

import numpy as np
import pytest

from playalike import RunError, read_recordings
from playalike.games.spec import Sensor
from playalike.recordings import cache
from playalike.recordings.writing import write_take
from playalike.wire.agents import AgentDecoder
from tests.sdk.recordings.takes import assert_same_play, make_episode, with_sensors

SPEC = with_sensors(Sensor("eye", (3, 4, 4), compressed=True), Sensor("state", (3,)))
BYTE = np.dtype(np.uint8)


@pytest.fixture(autouse=True)
def everything_is_large(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYALIKE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "LARGE_BYTES", 0)
    monkeypatch.setattr(cache, "_evictor", cache._Evictor())


def test_a_take_is_decoded_once_even_if_it_moves(tmp_path, monkeypatch):
    episode = make_episode(8, spec=SPEC)
    take = write_take(tmp_path, [episode])
    assert_same_play(read_recordings(take)[0], episode)
    monkeypatch.setattr(AgentDecoder, "observation", None)
    assert_same_play(read_recordings(take.rename(tmp_path / "moved.demo"))[0], episode)


def test_a_changed_take_of_the_same_size_and_time_is_decoded_again(tmp_path):
    take = write_take(tmp_path / "a", [make_episode(seed=0)])
    read_recordings(take)
    status = take.stat()
    shutil.copyfile(write_take(tmp_path / "a", [make_episode(seed=1)]), take)
    os.utime(take, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert take.stat().st_size == status.st_size
    assert_same_play(read_recordings(take)[0], make_episode(seed=1))


def test_what_was_used_longest_ago_goes_first(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 250)
    (tmp_path / "file").touch()
    for value in (1, 2, 1, 3):
        rows = np.full(100, value, BYTE)
        cache.decode_once(tmp_path / "file", str(value), BYTE, 100, lambda rows=rows: [rows])
        for entry in cache.cache_folder().iterdir():
            os.utime(entry, (0, entry.stat().st_mtime - 10))
    assert {entry.read_bytes()[0] for entry in cache.cache_folder().iterdir()} == {1, 3}


def test_a_cache_that_cannot_be_written_costs_only_speed(tmp_path, caplog):
    (tmp_path / "cache").touch()
    assert_same_play(read_recordings(write_take(tmp_path, [make_episode()]))[0], make_episode())
    assert "PLAYALIKE_CACHE" in caplog.text


def test_what_cannot_fit_on_the_disk_is_refused_before_decoding(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(RunError, match="no room"):
        cache.decode_once(tmp_path / "file", "", BYTE, 2**60, pytest.fail)
    assert not list(cache.cache_folder().iterdir())

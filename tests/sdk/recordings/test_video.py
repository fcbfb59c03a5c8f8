import struct

import numpy as np
import pytest

from benchmarks.discovery_videos import write_video
from playalike import InputError, read_recordings
from playalike.recordings.excerpts import excerpt
from playalike.recordings.video import read_pictures


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYALIKE_CACHE", str(tmp_path / ".cache"))


def brightening(times):
    """The left half tells the time, at 60 levels a second. The right half is red."""
    for seconds in times:
        frame = np.full((90, 160, 3), round(60 * seconds), np.uint8)
        frame[:, 80:] = (255, 0, 0)
        yield seconds, frame


def clock_of(episode):
    return episode.observations[0][:, 1, 20:40, 5:25].mean(axis=(1, 2)) * 255 / 60


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".webm", ".mov", ".gif"])
def test_each_container_gives_ten_frames_a_second(tmp_path, suffix):
    path = write_video(tmp_path / f"Play [1] é{suffix}", brightening(np.arange(75) / 25))
    (episode,) = read_recordings(path)
    assert episode.observations[0].shape == (30, 3, 64, 64)
    tolerance = 0.35 if suffix == ".gif" else 0.1
    np.testing.assert_allclose(clock_of(episode), np.arange(30) / 10, atol=tolerance)
    np.testing.assert_allclose(episode.observations[0][0, :, 32, 50], (1, 0, 0), atol=0.05)


def test_a_variable_rate_follows_the_clock(tmp_path):
    times = [*np.arange(50) / 50, 1.0, 2.0, *(2.5 + np.arange(5) / 10)]
    (episode,) = read_recordings(write_video(tmp_path / "a.mkv", brightening(times), rate=50))
    shown = [*np.arange(10) / 10, *[1.0] * 10, *[2.0] * 5, *(2.5 + np.arange(5) / 10)]
    np.testing.assert_allclose(clock_of(episode), shown, atol=0.08)
    np.testing.assert_array_equal(clock_of(excerpt(episode, 8, 22)), clock_of(episode)[8:23])


def test_pictures_for_showing_keep_their_shape_and_time(tmp_path):
    path = write_video(tmp_path / "a.mp4", brightening(np.arange(75) / 25))
    pictures = np.array(read_pictures(path, None, range(10, 20, 4), side=80))
    assert pictures.shape == (3, 45, 80, 3)
    np.testing.assert_allclose(pictures[:, 20, 10, 1] / 60, [1.0, 1.4, 1.8], atol=0.1)


def test_a_crop_keeps_its_part_and_must_fit(tmp_path):
    path = write_video(tmp_path / "a.mp4", brightening(np.arange(10) / 25))
    (episode,) = read_recordings(path, crop=(90, 10, 70, 50))
    assert episode.observations[0][:, 0].min() > 0.9
    with pytest.raises(InputError, match="160 × 90 pixels"):
        read_recordings(path, crop=(90, 10, 71, 50))


def test_cut_and_unreadable_videos_are_named(tmp_path, caplog):
    random = np.random.default_rng(0)
    noise = [(tick / 25, random.integers(256, size=(32, 32, 3), dtype="u1")) for tick in range(150)]
    for name in ("cut.mkv", "cut.mp4"):
        whole = write_video(tmp_path / name, noise).read_bytes()
        (tmp_path / name).write_bytes(whole[: len(whole) // 2])
    (tmp_path / "empty.mov").touch()
    for _ in ("decoded", "cached"):
        caplog.clear()
        (episode,) = read_recordings(tmp_path)
        assert 20 < len(episode) < 40
        assert "cut.mkv is cut" in caplog.text
        assert "cut.mp4 cannot be read" in caplog.text
        assert "empty.mov cannot be read" in caplog.text


def test_a_playlist_named_as_a_video_is_not_followed(tmp_path):
    write_video(tmp_path / "other.mp4", brightening(np.arange(10) / 25))
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(InputError, match="cannot be read as a video"):
        read_recordings(tmp_path / "list.mp4")


def test_a_phones_capture_is_turned_upright(tmp_path):
    path = write_video(tmp_path / "a.mp4", brightening(np.arange(10) / 25))
    data, one = path.read_bytes(), 2**16
    level, clockwise = (struct.pack(">5i", *m) for m in ([one, 0, 0, 0, one], [0, one, 0, -one, 0]))
    matrix = data.index(level, data.index(b"tkhd"))
    path.write_bytes(data[:matrix] + clockwise + data[matrix + len(level) :])
    (episode,) = read_recordings(path, crop=(0, 90, 90, 70))
    assert episode.observations[0][:, 0].min() > 0.9
    assert read_pictures(path, None, range(1), side=80)[0].shape == (80, 45, 3)


def test_a_title_that_is_not_utf8_does_no_harm(tmp_path):
    path = write_video(tmp_path / "clip.mp4", brightening(np.arange(25) / 25))
    clean = path.read_bytes()
    assert b"VideoHandler" in clean
    path.write_bytes(clean.replace(b"VideoHandler", b"Vid\xe9oHandler"))
    assert len(read_recordings(path)[0]) == 9

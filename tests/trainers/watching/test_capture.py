from dataclasses import replace

import numpy as np
import pytest

from playalike.games.game import Actions
from playalike.games.spec import SCREEN, ActionSpec, GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike_trainers.discovery.encoder_training import train_encoder
from playalike_trainers.watching.capture import Capture
from playalike_trainers.watching.footage import Footage
from playalike_trainers.watching.telltales import sample
from playalike_trainers.watching.viewpoints import ScreenViewpoint

VIDEO = GameSpec("Ball", (Sensor(SCREEN, (3, 64, 64)),), ActionSpec())
GAME = replace(VIDEO, actions=ActionSpec(1))
TINT = np.array([0.04, 0.01, 0.03], np.float32)[:, None, None]


def live(places):
    """A dark block on the ground, under a bright sky."""
    frames = np.full((len(places), 3, 64, 64), 0.85, np.float32)
    for frame, place in zip(frames, places, strict=True):
        frame[:, 44:52, place : place + 8] = 0.2
    return frames


def filmed(frames):
    video = frames - TINT
    video[..., :6, 48:] = 0
    return video


def episode(spec, frames):
    count = len(frames) - 1
    nothing = Actions.zeros(spec.actions, count), np.zeros(count)
    return Episode(spec, [frames], *nothing, "cut_off", persona="a")


def test_the_overlay_and_the_tint_are_found_in_other_play():
    capture = Capture.of(filmed(live(range(56))), live([0, 1, 2, 1, 0]))
    assert capture.covered[:6, 48:].all()
    assert not capture.covered[12:].any() and not capture.covered[:, :42].any()
    assert capture.tint == pytest.approx(TINT, abs=1e-3)
    assert capture.uncovered(filmed(live([30])))[..., :6, 48:] == pytest.approx(0.85)


def test_a_detail_that_the_video_blurs_is_no_overlay():
    sharp = live(range(10))
    sharp[..., 30:32, 30:32] = 0.4
    assert not Capture.of(live(range(56)), sharp).covered.any()


def test_a_game_that_looks_unlike_its_videos_is_not_all_covered(caplog):
    assert not Capture.of(live(range(56)), live(range(5)) / 2).covered.any()
    assert "looks unlike the videos" in caplog.text


def test_a_sample_of_very_many_videos_shows_more_than_their_starts():
    clip = episode(VIDEO, np.arange(31.0))
    moments = np.concatenate(sample([clip] * 1000, lambda _, seen: seen[0], 400))
    assert len(moments) < 500 and moments.max() > 20


def test_the_filmed_play_aligns_when_it_is_played_live():
    route = live(range(0, 56, 2))
    videos = [episode(VIDEO, filmed(route))] * 3
    viewpoint = ScreenViewpoint(videos, [episode(GAME, live([0, 2, 0]))], train_encoder(videos))
    views = viewpoint.view(GAME, [route])
    assert views == pytest.approx(viewpoint.view(VIDEO, [filmed(route)]), abs=1e-3)
    played = replace(episode(GAME, route), observations=[views])
    assert Footage(videos, viewpoint, GAME).likeness(0, [played]).alignment > 0.9
    # In a mirror the clock would be on the left, where nothing overlooks it.
    mirrored = viewpoint.view(VIDEO, viewpoint.mirrored(videos[0]).observations)
    turned = viewpoint.view(GAME, [route[..., ::-1].copy()])
    assert np.square(mirrored - turned).sum(axis=1).max() < 0.1

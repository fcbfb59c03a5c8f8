import numpy as np
import pytest
import safetensors.torch
import torch

from playalike import InputError, read_recordings
from playalike_trainers.discovery import encoder_training
from playalike_trainers.discovery.encoder import FrameEncoder, load_encoder, save_encoder
from playalike_trainers.discovery.encoder_training import contrast_loss, train_encoder, vae_loss
from tests.trainers.discovery.walkers import film_square


def test_the_vae_loss_is_error_plus_divergence_for_each_value():
    frames = torch.zeros(2, 3, 4, 4)
    loss = vae_loss(frames, frames + 0.5, torch.full((2, 6), 2.0), torch.zeros(2, 6))
    assert loss.item() == pytest.approx(0.25 + 12 * 2 / 96)


def test_the_contrast_loss_runs_from_chance_to_nothing():
    features = 10 * torch.eye(4).expand(3, 4, 4)
    assert contrast_loss(0 * features, features).item() == pytest.approx(np.log(4))
    assert contrast_loss(features, features).item() == pytest.approx(0)
    assert contrast_loss(features.roll(1, dims=1), features).item() > 50


def test_training_learns_to_rebuild_frames_and_saves_what_it_learnt(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder_training, "MOST_STEPS", 90)
    random = np.random.default_rng(0)
    for number in range(8):
        film_square(tmp_path / f"{number}.mp4", random, upright=False)
    episodes = read_recordings(tmp_path)
    save_encoder(train_encoder(episodes, "vae"), tmp_path / "encoder.safetensors")
    encoder = load_encoder(tmp_path / "encoder.safetensors")
    frames = np.concatenate([episode.observations[0] for episode in episodes])
    codes = encoder.encode(frames)
    assert np.square(codes).sum(axis=1).mean() == pytest.approx(1, abs=0.1)
    assert np.square(encoder.decode(codes) - frames).mean() < 0.7 * frames.var(axis=0).mean()
    larger = frames.repeat(2, axis=2).repeat(3, axis=3)
    assert np.square(encoder.encode(larger) - codes).sum(axis=1).mean() < 0.05


def test_a_damaged_or_later_encoder_is_refused(tmp_path):
    path = tmp_path / "encoder.safetensors"
    later = {"playalike": '{"format": 2, "kind": "vae"}'}
    safetensors.torch.save_file(FrameEncoder("vae").state_dict(), path, later)
    with pytest.raises(InputError, match="format 2"):
        load_encoder(path)
    path.write_bytes(path.read_bytes()[:999])
    with pytest.raises(InputError, match="not a frame encoder"):
        load_encoder(path)

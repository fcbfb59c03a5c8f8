"""Trains the frame encoder with the STDIM-VAE loss of Ferguson (2023), or with either half."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike_trainers.discovery.encoder import CODE, LOCAL, SIDE, FrameEncoder, as_frames
from playalike_trainers.discovery.evidence import screens_of
from playalike_trainers.discovery.settings import EncoderKind

MOST_PAIRS = 8000
MOST_EPISODES = 400
PAIRS_A_BATCH = 32
MOST_STEPS = 1000
MOST_PASSES = 30
LEARNING_RATE = 2e-3


def train_encoder(
    episodes: Sequence[Episode], kind: EncoderKind = "stdim-vae", seed: int = 0
) -> FrameEncoder:
    """Learns from a sample of the screens, so the time does not grow with the recordings."""
    random = np.random.default_rng(seed)
    pairs = _sample_pairs(episodes, random)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        encoder = FrameEncoder(kind)
        sample = pairs[torch.randperm(len(pairs))[:1000], 0] / 255
        encoder.mean_frame = sample.mean(0)
        # Where the picture seldom changes, as on the player's own figure, a change means more.
        variances = sample.var(0, correction=0).mean(0)
        encoder.pixel_spread = (variances + 0.05 * variances.mean()).sqrt().clamp(min=1 / 255)
        _fit(encoder, pairs, random)
    codes = torch.tensor(encoder.encode(sample.numpy()))
    encoder.code_mean = codes.mean(0)
    encoder.code_spread = codes.var(0, correction=0).sum().sqrt().clamp(min=1e-3)
    return encoder


def vae_loss(frames: Tensor, rebuilt: Tensor, mean: Tensor, log_variance: Tensor) -> Tensor:
    """Equations 2 to 4, for each value of a frame (the first term of equation 8)."""
    divergence = 0.5 * (mean.square() + log_variance.exp() - 1 - log_variance).sum()
    return functional.mse_loss(rebuilt, frames) + divergence / frames.numel()


def contrast_loss(predicted: Tensor, following: Tensor) -> Tensor:
    """Equations 5 and 6, averaged over places. Both are (places, batch, channels).

    At each place, a frame's prediction has to pick its own next frame from those of the batch.
    """
    scores = torch.log_softmax(predicted @ following.mT, dim=2)
    return -scores.diagonal(dim1=1, dim2=2).mean()


class _Objective(nn.Module):
    def __init__(self, encoder: FrameEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.from_code = nn.Linear(CODE, LOCAL, bias=False)
        self.from_local = nn.Linear(LOCAL, LOCAL, bias=False)

    def forward(self, seen: Tensor, first_frames: Tensor) -> Tensor:
        """`seen` holds the first frame of every pair, and then the second of every pair."""
        count = len(first_frames)
        local, mean, log_variance = self.encoder(seen)
        mean, log_variance = mean[:count], log_variance[:count]
        losses = []
        if self.encoder.kind != "stdim":
            code = mean + torch.randn_like(mean) * (log_variance / 2).exp()
            losses.append(vae_loss(first_frames, self.encoder.decoder(code), mean, log_variance))
        if self.encoder.kind != "vae":
            now, following = local.flatten(2).permute(2, 0, 1).split(count, dim=1)
            global_local = contrast_loss(self.from_code(mean), following)
            losses.append((global_local + contrast_loss(self.from_local(now), following)) / 10)
        return torch.stack(losses).mean()


def _fit(encoder: FrameEncoder, pairs: Tensor, random: np.random.Generator) -> None:
    objective = _Objective(encoder).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.Adam(objective.parameters(), LEARNING_RATE, fused=True)
    count = min(PAIRS_A_BATCH, len(pairs))
    steps = min(MOST_STEPS, MOST_PASSES * len(pairs) // count)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.15, cycle_momentum=False
    )
    with progress("Learning to read the screen", steps) as bar:
        for step in range(steps):
            batch = pairs[torch.randperm(len(pairs))[:count]].transpose(0, 1).flatten(0, 1)
            frames = encoder.standardised(batch.contiguous(memory_format=torch.channels_last) / 255)
            optimiser.zero_grad()
            objective(_with_overlays(frames, random), frames[:count]).backward()
            nn.utils.clip_grad_norm_(objective.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            bar.update(step + 1)


def _with_overlays(frames: Tensor, random: np.random.Generator) -> Tensor:
    """Cover the corners of half the frames with scraps of others.

    Capture tools draw clocks and counters there. A clock gives away which frame comes next, so
    ST-DIM would learn little else, and the game's own screen does not show it.
    """
    covered = frames.clone()
    for corner in range(4):
        height, width = random.integers(2, SIDE // 6), random.integers(4, SIDE // 3)
        top, left = (SIDE - height) * (corner // 2), (SIDE - width) * (corner % 2)
        y, x = random.integers(SIDE - height), random.integers(SIDE - width)
        targets, sources = torch.randperm(len(frames)).view(2, -1)
        scraps = frames[sources, :, y : y + height, x : x + width]
        covered[targets, :, top : top + height, left : left + width] = scraps
    return covered


def _sample_pairs(episodes: Sequence[Episode], random: np.random.Generator) -> Tensor:
    """Consecutive frames as bytes, (pairs, 2, 3, SIDE, SIDE)."""
    chosen = random.permutation(len(episodes))[:MOST_EPISODES]
    pairs = []
    with progress("Sampling frames", len(chosen)) as bar:
        for done, index in enumerate(chosen, 1):
            screens = screens_of(episodes[index])
            firsts = random.permutation(len(screens) - 1)[: MOST_PAIRS // len(chosen)]
            frames = torch.stack([as_frames(screens[firsts + later]) for later in (0, 1)], dim=1)
            pairs.append((frames * 255).round().clamp(0, 255).byte())
            bar.update(done)
    return torch.cat(pairs)

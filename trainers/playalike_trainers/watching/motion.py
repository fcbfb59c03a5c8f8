"""How a picture moves from one frame to the next, whatever it shows.

Random play never reaches most of what a recording shows, so what is learnt from it must not rest
on the look of a place.
"""

import torch
from torch import Tensor
from torch.nn import functional

SIDE = 32
FURTHEST_SHIFT = 5
"""In pixels of a picture half that size: nearly a third of the screen."""

WORST_MISMATCH = 0.1
OFF_SCREEN = 0.8
"""What has left the screen is taken to mismatch by this share of the picture's usual mismatch."""

FAINTEST = 1e-4
"""A squared difference in brightness below this is taken for noise."""


def motion(frames: Tensor) -> Tensor:
    """(n - 1, features) for frames (n, 3, SIDE, SIDE): the flow, and the change that it leaves."""
    grey = frames.mean(dim=1, keepdim=True)
    flow = optical_flow(grey[:-1], grey[1:])
    overall = flow.flatten(2).median(dim=2).values[..., None, None]
    local = functional.adaptive_avg_pool2d(flow, 8)
    unexplained = _pulled_back(frames[1:], flow)[0] - frames[:-1]
    changes = torch.cat([unexplained.mean(dim=1, keepdim=True), grey.diff(dim=0)], dim=1)
    parts = (
        overall,
        (2 * local).asinh(),
        (2 * (local - overall)).asinh(),
        functional.adaptive_avg_pool2d(unexplained, 4),
        (functional.adaptive_avg_pool2d(changes.square(), 8) / FAINTEST).log1p(),
    )
    return torch.cat([part.flatten(1) for part in parts], dim=1)


def optical_flow(before: Tensor, after: Tensor) -> Tensor:
    """(n, 2, SIDE, SIDE): how many pixels right and down each point of grey pictures has gone.

    Matching blocks at half the size finds a fast turn, and Lucas-Kanade steps add the fine part.
    """
    halves = (functional.avg_pool2d(_blurred(picture, 0.6), 2) for picture in (before, after))
    coarse = functional.interpolate(_best_shifts(*halves), scale_factor=2, mode="bilinear")
    flow = _blurred(2 * coarse, 1.5)
    for _ in range(2):
        moved, inside = _pulled_back(after, flow)
        slopes = torch.cat(torch.gradient((moved + before) / 2, dim=(3, 2)), dim=1) * inside
        steps = _blurred(slopes * (moved - before), 3) / (_blurred(slopes.square(), 3) + FAINTEST)
        flow = flow - steps.clamp(-1, 1)
    return flow


def _best_shifts(before: Tensor, after: Tensor) -> Tensor:
    side, steps = before.shape[-1], torch.arange(-FURTHEST_SHIFT, FURTHEST_SHIFT + 1.0)
    shifts = torch.cartesian_prod(steps, steps).flip(1)
    padded = functional.pad(after, (FURTHEST_SHIFT,) * 4, value=torch.nan)
    shifted = padded.unfold(2, side, 1).unfold(3, side, 1).flatten(1, 3)
    mismatches = (shifted - before).abs_().clamp_(max=WORST_MISMATCH)
    usual = mismatches[:, ::7].nanmean(dim=(1, 2, 3), keepdim=True)
    costs = _blurred(torch.where(mismatches.isnan(), OFF_SCREEN * usual, mismatches), 2.5)
    # A blank wall matches at every shift, and is taken to stand still.
    costs += 1e-4 * shifts.norm(dim=1)[:, None, None]
    return shifts[costs.min(dim=1).indices].permute(0, 3, 1, 2)


def _pulled_back(pictures: Tensor, flow: Tensor) -> tuple[Tensor, Tensor]:
    """The pictures with their flow undone, and where they have something to show."""
    still = functional.affine_grid(torch.eye(2, 3)[None], [1, 1, SIDE, SIDE], align_corners=False)
    places = still + flow.permute(0, 2, 3, 1) * (2 / SIDE)
    moved = functional.grid_sample(pictures, places, padding_mode="border", align_corners=False)
    return moved, places.abs().amax(dim=3)[:, None] < 1


def _blurred(pictures: Tensor, pixels: float) -> Tensor:
    places = torch.arange(pictures.shape[-1])
    weights = (-0.5 * ((places[:, None] - places) / pixels).square()).softmax(dim=1)
    # Far weights would be denormal numbers, which make the products many times slower.
    weights = weights * (weights > 1e-5)
    return weights @ pictures @ weights.T

import pytest
import torch
from torch.nn import functional

from playalike_trainers.watching.motion import SIDE, optical_flow

MIDDLE = (..., slice(10, 22), slice(10, 22))


def photographed(right=0.0, down=0.0, zoom=1.0):
    """A blotchy wall that has moved by so many pixels."""
    wall = torch.rand(1, 1, 24, 24, generator=torch.Generator().manual_seed(0))
    camera = torch.tensor([[[1 / zoom, 0, -2 * right / SIDE], [0, 1 / zoom, -2 * down / SIDE]]])
    places = functional.affine_grid(camera / 3, [1, 1, SIDE, SIDE], align_corners=False)
    return functional.grid_sample(wall, places, mode="bicubic", align_corners=False)


@pytest.mark.parametrize("shift", [(0, 0), (0.4, 0), (-9, 0), (3, -6.5)])
def test_a_slide_is_found_whether_slight_or_fast(shift):
    flow = optical_flow(photographed(), photographed(*shift))[MIDDLE]
    assert flow.mean(dim=(0, 2, 3)).tolist() == pytest.approx(shift, abs=0.3)


def test_walking_ahead_flows_outwards():
    across = optical_flow(photographed(), photographed(zoom=1.1))[0, 0, SIDE // 2]
    assert [across[6].item(), across[-7].item()] == pytest.approx([-0.95, 0.95], abs=0.45)


def test_a_blank_wall_stands_still():
    blank = torch.full((1, 1, SIDE, SIDE), 0.5)
    assert optical_flow(blank, blank).abs().max() < 1e-3

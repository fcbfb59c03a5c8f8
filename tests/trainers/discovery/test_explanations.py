import numpy as np
import pytest

from playalike_trainers.discovery import saliency, separation
from playalike_trainers.discovery.screens import picture_motion

MASKS = {
    "smooth": saliency.smooth_masks(32, 1500, np.random.default_rng(0)),
    "blocks": saliency.block_masks(32, 8),
}


def two_patches(frames):
    """An encoder that sees only the top left and the bottom right."""
    patches = frames[:, :, :8, :8], frames[:, :, 24:, 24:]
    return np.column_stack([*(p.mean(axis=(1, 2, 3)) for p in patches), np.full(len(frames), 3)])


def hottest(heat):
    return tuple(np.array(np.unravel_index(heat.argmax(), heat.shape)) // 8)


@pytest.mark.parametrize("kind", MASKS)
def test_riser_finds_what_is_encoded_and_riserd_what_also_differs(kind):
    frame = np.ones((3, 32, 32), np.float32)
    frame[:, 24:, 24:] = 0.4
    other = frame.copy()
    other[:, 16:] = 0
    assert hottest(saliency.riser(two_patches, frame, MASKS[kind])) == (0, 0)
    assert hottest(saliency.riserd(two_patches, frame, other, MASKS[kind])) == (3, 3)


def test_separation_measures_have_their_known_values():
    points, labels = np.array([[0.0], [1], [2], [10], [12]]), np.array([0, 0, 0, 1, 1])
    linkage = separation.group_average_linkage(points, labels)
    np.testing.assert_allclose(linkage, [[4 / 3, 10], [10, 2]])
    assert separation.silhouettes(points, labels)[1] == pytest.approx(0.9)
    assert separation.most_typical_first(points, np.arange(3))[0] == 1


def test_both_kinds_of_novelty_single_out_a_stray():
    points = np.vstack([np.random.default_rng(0).normal(size=(50, 3)), [[30, 0, 0]]])
    assert separation.distance_novelty(points).argmax() == 50
    assert separation.cluster_novelty(points, seed=0)[50] == pytest.approx(50 / 51)


@pytest.mark.parametrize("contrast", [0.1, 0.5])
def test_picture_motion_follows_speed_and_not_contrast(contrast):
    stripes = contrast * np.sin((np.arange(100) - 2 * np.arange(3)[:, None]) / 8)
    screens = np.broadcast_to(stripes[:, None, None], (3, 3, 50, 100))
    np.testing.assert_allclose(picture_motion(screens), [[2, 0], [2, 0]], atol=0.05)

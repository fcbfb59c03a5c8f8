import numpy as np
import pytest
from tslearn.metrics import dtw as oracle

from playalike.measures import dtw


def walks(lengths, dimensions, seed=0):
    random = np.random.default_rng(seed)
    steps = (random.normal(size=(length, dimensions)) for length in lengths)
    return [one.cumsum(axis=0).astype(np.float32) for one in steps]


def expected(series, references):
    return np.array(
        [[oracle(a.astype(float), b.astype(float)) for b in references] for a in series]
    )


@pytest.mark.parametrize("dimensions", [1, 8, 256])
def test_all_pairs_agree_with_tslearn(dimensions):
    series = walks([1, 40, 2, 17, 17, 33, 5, 9, 28, 3, 21], dimensions)
    np.testing.assert_allclose(dtw.all_pairs(series), expected(series, series), rtol=1e-5)


def test_series_too_long_for_one_product_agree_with_tslearn():
    series, references = walks([900, 7], 3), walks([400] * 8 + [11], 3, seed=1)
    distances = dtw.to_references(series, references)
    np.testing.assert_allclose(distances, expected(series, references), rtol=1e-5)


def test_near_twins_far_from_the_rest_keep_their_digits():
    first, other = walks([50, 50], 16)
    series = [first + 1000, first + np.float32(1000.01), np.repeat(first + 1000, 2, axis=0), other]
    np.testing.assert_allclose(dtw.all_pairs(series), expected(series, series), 1e-5, 1e-4)


def test_stepping_gives_the_distance_to_every_prefix():
    references, agents = walks([6, 9], 4), walks([5, 5], 4, seed=1)
    alignment, slots = dtw.Alignment(references), np.array([2, 0])
    alignment.restart(np.arange(3))
    alignment.advance(slots, alignment.costs(np.full((2, 4), 9.0)))
    alignment.restart(slots)
    for step in range(5):
        rows = alignment.advance(slots, alignment.costs(np.array([one[step] for one in agents])))
        alignment.advance(np.array([1]), alignment.costs(np.zeros((1, 4))))
    for lane, reference in enumerate(references):
        prefixes = [reference[: end + 1] for end in range(len(reference))]
        found = np.sqrt(rows[:, : len(reference), lane])
        np.testing.assert_allclose(found, expected(agents, prefixes), rtol=1e-4)
    assert np.isinf(rows[:, 6:, 0]).all()


def test_with_free_warping_each_moment_of_a_reference_counts_once():
    alignment, slot = dtw.Alignment([np.zeros((3, 1))], free_warping=True), np.array([0])
    alignment.restart(slot)
    steps = [[-1, 0, 0], [-2, 0, 0], [9, 9, 9], [0, 0, -4], [0, -3, 0]]
    totals = [alignment.advance(slot, np.reshape(s, (1, 3, 1)) * 1.0)[0, -1, 0] for s in steps]
    assert totals == [-1, -2, -2, -6, -6]


@pytest.mark.parametrize("odd", [np.zeros((0, 2)), np.zeros((3, 5)), np.full((3, 2), np.nan)])
def test_an_unusable_series_is_refused(odd):
    with pytest.raises(ValueError, match="a series"):
        dtw.all_pairs([np.zeros((3, 2)), odd])

import numpy as np
import pytest
from scipy.stats import binom, binomtest, fisher_exact, ttest_ind

from playalike.playtesting.comparing import FALSE_ALARM_RISK, RISK_SHARES
from playalike.playtesting.statistics import (
    chance_of_rise,
    mean_change_interval,
    risk_for_each,
    share_change_interval,
    share_interval,
)


def test_the_shares_of_the_risk_add_up():
    assert sum(RISK_SHARES.values()) == pytest.approx(1)


@pytest.mark.parametrize("hits", [0, 7, 50])
def test_wilsons_interval_agrees_with_scipy(hits):
    expected = binomtest(hits, 50).proportion_ci(0.95, "wilson")
    assert share_interval(hits, 50, 0.025) == pytest.approx(tuple(expected))


def test_the_mid_p_lies_halfway_between_two_of_fishers():
    at, beyond = (fisher_exact([[n, 80 - n], [20 - n, 100 + n]], "greater")[1] for n in (15, 16))
    assert chance_of_rise(5, 15, (120, 80)) == pytest.approx((at + beyond) / 2)


def test_the_interval_of_a_mean_is_close_to_welchs_and_never_narrower():
    before, after = np.random.default_rng(0).normal([[0], [1]], 1, (2, 200))
    expected = ttest_ind(after, before, equal_var=False).confidence_interval(0.95)
    low, high = mean_change_interval(before, after, 0.025)
    assert low <= expected.low < low + 0.01 and high - 0.01 < expected.high <= high


def test_the_interval_of_a_share_is_the_usual_one_in_large_samples():
    assert share_change_interval(600, 400, (1000, 1000), 0.025) == pytest.approx(
        (-0.243, -0.157), abs=0.003
    )


def test_places_that_few_reach_take_no_share_of_the_risk():
    totals = np.array([1] * 500 + [100] * 4)
    assert risk_for_each(totals, (200, 200), 0.01) == 0.01 / 4


@pytest.mark.parametrize(("before", "after"), [(0.92, 0.72), (0.8, 0.6), (0.92, 0.92), (0.5, 0.5)])
def test_exact_power_and_false_alarms_with_three_personas(before, after):
    risk, hits = FALSE_ALARM_RISK * RISK_SHARES["completion"] / 3, np.arange(0, 201)
    weights = np.outer(binom.pmf(hits, 200, before), binom.pmf(hits, 200, after))
    earlier, later = np.nonzero(weights > 1e-7)
    alarms = weights[earlier, later] @ (chance_of_rise(later, earlier, (200, 200)) <= risk)
    assert alarms >= 0.9 if after < before else alarms <= 1.1 * risk

import numpy as np
import pytest

from playalike_trainers.apprenticeship.features import DISCOUNT
from playalike_trainers.apprenticeship.process import Process
from playalike_trainers.apprenticeship.tabular import advice, learn, nearest_mix

COIN, STOMP, NOTHING = (1, 0), (0, 1), (0, 0)


def process_of(*decisions):
    """Each decision is (state, action, next state or None for the end, features)."""
    states, actions, following, features = zip(*decisions, strict=True)
    final = np.array([state is None for state in following])
    following = np.array([state or 0 for state in following])
    return Process(np.array(states), np.array(actions), following, final, np.array(features, float))


@pytest.mark.parametrize(
    ("target", "shares"),
    [((1, 1), (0.5, 0.5, 0)), ((3, -1), (1, 0, 0)), ((0.2, 0.3), (0.2, 0.3, 0.5))],
)
def test_the_nearest_mix(target, shares):
    points = np.array([COIN, STOMP, NOTHING])
    assert nearest_mix(np.array(target), points) == pytest.approx(shares)


def test_transitions_have_their_recorded_shares():
    process = process_of(*[(0, 0, 1, NOTHING)] * 3, (0, 0, None, NOTHING), (1, 0, None, COIN))
    occupancy = process.occupancy(np.array([0, 1]), np.array([0]))
    assert process.expectations(occupancy) == pytest.approx([(1 - DISCOUNT) * DISCOUNT * 0.75, 0])


@pytest.mark.parametrize(("coin", "first_move"), [(1.2, 1), (1.1, 0)])
def test_a_later_reward_is_chosen_only_if_it_outweighs_the_discount(coin, first_move):
    process = process_of((0, 0, None, STOMP), (0, 1, 1, NOTHING), (1, 0, None, COIN))
    assert process.best_policy(np.array([coin, 1]))[0] == first_move


def test_an_apprentice_takes_coins_as_often_as_its_player_and_not_as_others_do():
    player = ([(0, 0, 0, COIN)] * 3 + [(0, 1, 0, STOMP)]) * 500
    process = process_of(*player, *[(0, 1, 0, STOMP), (0, 2, 0, NOTHING)] * 500)
    random, rows = np.random.default_rng(0), np.arange(len(player))
    apprentice = learn(process, rows, rows, random)
    assert apprentice.margins[-1] < 0.01 * apprentice.margins[0]
    assert apprentice.margins == sorted(apprentice.margins, reverse=True)
    assert apprentice.learnt == pytest.approx([0.75, 0.25], abs=0.01)
    assert apprentice.weights.argmax() == 0
    advised = process.features[advice(process, apprentice, random)]
    assert advised.mean(axis=0) == pytest.approx([0.75, 0.25], abs=0.03)

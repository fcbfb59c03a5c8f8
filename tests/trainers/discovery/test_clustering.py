import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

from benchmarks.discovery_data import personas_of, play
from playalike import read_recordings
from playalike_trainers.discovery.clustering import cluster
from playalike_trainers.discovery.command import whole_episodes
from playalike_trainers.discovery.references import place_episodes
from playalike_trainers.discovery.state import StateReader
from playalike_trainers.discovery.traits import measure_traits
from tests.trainers.discovery.walkers import write_table


def clusters_of(episodes, count=None):
    traits = measure_traits(episodes, StateReader(episodes))
    return cluster(traits, whole_episodes(episodes), 0, count)


def cluster_table(folder, groups, count=None):
    truth = write_table(folder / "log.csv", groups)
    return truth, clusters_of(read_recordings(folder), count)


def test_a_style_that_is_a_tenth_of_the_episodes_is_found(tmp_path):
    truth, found = cluster_table(tmp_path, [(40, {}), (32, {"speed": 2}), (8, {"jumps": 0.5})])
    np.testing.assert_array_equal(found.labels, truth)


def test_levels_far_apart_are_not_styles(tmp_path):
    _, found = cluster_table(tmp_path, [(20, {"start": (x, 0)}) for x in (0, 500, 9000)])
    assert not found.labels.any()


def test_routes_are_styles_when_chosen_and_not_when_the_start_decides(tmp_path):
    truth, chosen = cluster_table(tmp_path, [(30, {"bend": 30}), (30, {"bend": -30})])
    assert adjusted_rand_score(truth, chosen.labels) == 1
    levels = [(30, {"bend": 30 * side, "columns": {"level": side}}) for side in (1, -1)]
    _, forced = cluster_table(tmp_path, levels)
    assert not forced.labels.any()
    assert forced.joined_by_start


def test_a_players_name_is_not_taken_for_a_level(tmp_path):
    players = [(30, {"bend": 30 * side, "columns": {"player": side}}) for side in (1, -1)]
    truth, found = cluster_table(tmp_path, players)
    assert adjusted_rand_score(truth, found.labels) == 1


def test_a_continuum_is_one_style_unless_a_count_is_given(tmp_path):
    speeds = [(1, {"speed": speed}) for speed in np.linspace(1, 3, 90)]
    assert not cluster_table(tmp_path, speeds)[1].labels.any()
    order, halves = cluster_table(tmp_path, speeds, count=2)
    assert adjusted_rand_score(order < 45, halves.labels) > 0.6


@pytest.mark.parametrize("game", ["stealth", "navigation"])
def test_an_example_games_scripted_styles_are_found(game):
    episodes = [e for i, style in enumerate(personas_of(game)) for e in play(game, style, 25, i)]
    labels = clusters_of(episodes).labels
    assert labels.max() == 2
    assert adjusted_rand_score([episode.persona for episode in episodes], labels) > 0.85


def test_references_place_episodes_at_their_true_distances():
    places = np.random.default_rng(0).normal(size=(200, 1, 5))
    points = place_episodes(places.repeat(4, axis=1).astype(np.float32), seed=0)
    np.testing.assert_allclose(pdist(points), pdist(places[:, 0]), atol=1e-2)

import json

import pytest

import playalike
import playalike_trainers
from playalike.runtime.contract import contract_problems
from playalike_trainers.apprenticeship.features import Features
from playalike_trainers.apprenticeship.process import MOST_CLUSTERS, count_process
from playalike_trainers.imitation.recipe import Recipe
from tests.trainers.lane import ADDRESS

PLATFORMER = "example:platformer"


def table(priorities):
    return {priority.feature: priority for priority in priorities.features}


@pytest.fixture(scope="module")
def tabular_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("platformer")
    for persona in ("collector", "runner"):
        playalike.record(PLATFORMER, persona, folder / "takes", scripted=True, episodes=12)
    return playalike_trainers.train(folder / "takes", folder / "run", method="tabular")


def test_the_tabular_method_needs_no_game_and_names_what_each_persona_seeks(tabular_run):
    collector, runner = map(table, tabular_run.priorities)
    assert collector["brick"].weight > 0 > runner["brick"].weight
    assert runner["sprinting"].weight > 0 > collector["sprinting"].weight
    assert runner["sprinting"].tabular == pytest.approx(runner["sprinting"].recorded, abs=0.02)
    assert all(one.margins[-1] < 0.1 * one.margins[0] for one in tabular_run.priorities)
    assert contract_problems(tabular_run.model) == []
    page = tabular_run.report.read_text(encoding="utf-8")
    assert "Margin in the counted process" in page
    assert "<td>sprinting</td>" in page


def test_its_model_plays_opposite_the_recordings_in_a_survey(tabular_run, tmp_path):
    takes = tabular_run.model.parent.parent / "takes"
    survey = playalike.turing(takes, tabular_run.model, tmp_path, PLATFORMER, clips=2, seconds=1)
    clips = json.loads(survey.key.read_text(encoding="utf-8"))["clips"]
    assert sorted((clip["side"], clip["persona"]) for clip in clips) == [
        (side, persona) for side in ("bot", "person") for persona in ("collector", "runner")
    ]


def test_the_learnt_reward_alone_teaches_each_style(lane_recordings, tmp_path):
    recipe = (
        Recipe()
        .from_scratch()
        .model_copy(
            update={
                "batch": 2048,
                "batches_per_evaluation": 25,
                "most_steps": 50_000,
                "goal_weight": 0,
            }
        )
    )
    result = playalike_trainers.train(
        lane_recordings, tmp_path, ADDRESS, "apprenticeship", recipe=recipe
    )
    hop, walk = map(table, result.priorities)
    assert hop["hop"].live > 2 * hop["walk"].live
    assert walk["walk"].live > 2 * walk["hop"].live
    assert all(one.live_margins[-1][1] < one.live_margins[0][1] for one in result.priorities)


def test_a_game_with_sticks_and_no_named_features_gets_clustered_states(tmp_path):
    playalike.record("example:racing", "careful", tmp_path, scripted=True, episodes=3)
    episodes = playalike.read_recordings(tmp_path)
    features = Features(episodes)
    assert features.names[0] == "GameState [0]"
    assert len(features.names) == features.along(episodes[0]).shape[1]
    assert 10 < count_process(episodes, features, 0).size < MOST_CLUSTERS

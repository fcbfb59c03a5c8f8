import itertools
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch

import playalike
import playalike_trainers
from benchmarks.discovery_data import film
from playalike.errors import InputError
from playalike.games.game import Actions
from playalike.games.spec import SCREEN, ActionSpec, GameSpec, Sensor, Timing
from playalike.recordings.episode import Episode
from playalike.runtime.model import Model
from playalike.runtime.model_player import play_mixes
from playalike_trainers.discovery.encoder import FrameEncoder
from playalike_trainers.imitation.collecting import Collector
from playalike_trainers.imitation.recipe import FROM_FOOTAGE, FROM_LOOSE_FOOTAGE, Recipe
from playalike_trainers.networks.blueprint import Blueprint
from playalike_trainers.networks.policy import Policy
from playalike_trainers.training.checkpoint import Checkpoint
from playalike_trainers.training.choices import suited
from playalike_trainers.training.methods import WATCHING
from playalike_trainers.watching.alignment import Matcher, Scales
from playalike_trainers.watching.dtwi import Dtwi
from playalike_trainers.watching.footage import Footage
from playalike_trainers.watching.viewed_game import ViewedGame
from playalike_trainers.watching.viewpoints import ScreenViewpoint, StateViewpoint
from playalike_trainers.watching.wandering import wander
from tests.sdk.games.tiny import ADDRESS as RELAY
from tests.trainers.lane import ADDRESS, HOP, LEFT, LENGTH, WALK, Lane

FORK = f"{ADDRESS}?kind=fork"
ROUTE = np.column_stack([np.linspace(-1, 1, 40), np.zeros(40)]).astype(np.float32)


def brief(batches, **changes):
    return FROM_FOOTAGE.model_copy(update={"most_steps": batches * FROM_FOOTAGE.batch, **changes})


def marked(route, own=0, foreign=0):
    return np.column_stack(np.broadcast_arrays(*route.T, own, foreign)).astype(np.float32)


def running_scores(route, own=0, foreign=0, recorded_own=0):
    views, recorded = marked(route, own, foreign), marked(ROUTE, recorded_own)
    matcher = Matcher([recorded], Scales.of([recorded, recorded + 0.02]), personas=2, own=0)
    steps = (
        matcher.advance(np.zeros(1, int), view[None], np.array([t == 0]))
        for t, view in enumerate(views)
    )
    return np.array([score[0] for score, _ in steps])


def test_only_following_a_recording_in_order_pays():
    followed = running_scores(ROUTE)
    assert (np.diff(followed) >= 0).all()
    assert 0.2 < followed[-1] <= 1
    assert running_scores(ROUTE[::-1])[-1] < 0.2 * followed[-1]


def test_idling_and_looping_earn_nothing():
    idling = running_scores(ROUTE[[*range(10), *[9] * 100]])
    assert idling[-1] == idling[9]
    looping = running_scores(ROUTE[[*range(10), *range(8, 0, -1)] * 12])
    assert looping[-1] == pytest.approx(looping[-19], abs=1e-6)
    assert looping[-1] < 0.5 * running_scores(ROUTE)[-1]


def test_a_detour_does_not_cancel_what_follows():
    detour = np.vstack([ROUTE[:20], np.full((30, 2), 3, np.float32), ROUTE[20:]])
    assert running_scores(detour)[-1] > 0.7 * running_scores(ROUTE)[-1]


def test_a_telltale_pays_along_the_route_and_not_for_pacing():
    plain = running_scores(ROUTE)[-1]
    assert running_scores(ROUTE, own=1, recorded_own=1)[-1] > plain + 0.15
    pacing = running_scores(ROUTE[[*range(5), *range(3, 0, -1)] * 12], own=1, recorded_own=1)
    assert pacing[-1] == pytest.approx(pacing[31], abs=0.01)
    assert pacing[-1] < plain


def test_a_telltale_pays_no_more_than_it_was_recorded(monkeypatch):
    monkeypatch.setattr("playalike_trainers.watching.alignment.TELLTALE_SHARE", 1)
    assert running_scores(ROUTE, own=0.02, recorded_own=0.002)[-1] == pytest.approx(0.002)


def test_another_personas_telltale_costs_for_good_unless_only_glimpsed():
    clean, moments = running_scores(ROUTE)[-1], np.arange(len(ROUTE))
    assert running_scores(ROUTE, foreign=moments == 5)[-1] > 0.8 * clean
    assert running_scores(ROUTE, foreign=np.isin(moments, (5, 6, 7)))[-1] > 0.7 * clean
    assert running_scores(ROUTE, foreign=moments >= len(ROUTE) - 12)[-1] < 0.4 * clean


def as_telemetry(recordings, folder, names):
    for persona, name in zip(("hop", "walk"), names, strict=True):
        episodes = playalike.read_recordings(recordings / persona)
        tables = [
            pd.DataFrame({"episode": number, "Place[1]": e.observations[0][:, 1], "fps": 60})
            for number, e in enumerate(episodes)
        ]
        (folder / name).mkdir(parents=True)
        pd.concat(tables).to_csv(folder / name / "play.csv", index=False)
    return folder


def final_sides(model):
    with playalike.open_game(FORK, seed=3) as game:
        played = list(play_mixes(game, Model(model), np.eye(2), 20))
    ends = [[e.positions[-1, 0] * e.completed for row, e in played if row == p] for p in (0, 1)]
    return [np.sign(some).mean() for some in ends]


@pytest.fixture(scope="module")
def fork_recordings(record_lane):
    return record_lane(FORK, 12)


@pytest.mark.parametrize(("names", "sides"), [("ab", [-1, 1]), ("ba", [1, -1])])
def test_routes_are_learnt_with_no_actions_and_carried_on(fork_recordings, tmp_path, names, sides):
    telemetry = as_telemetry(fork_recordings, tmp_path / "telemetry", names)
    result = playalike_trainers.train(telemetry, tmp_path / "run", FORK, recipe=brief(12))
    assert result.method == "dtwi"
    assert final_sides(result.model) == pytest.approx(sides, abs=0.1)
    assert min(likeness.recognised for likeness in result.evaluation.personas) > 0.9
    carried = playalike_trainers.train(
        telemetry, tmp_path / "next", FORK, start_from=tmp_path / "run", recipe=brief(1)
    )
    assert final_sides(carried.model) == pytest.approx(sides, abs=0.1)
    # A carried model is judged before it is trained on, and random weights are not.
    firsts = [Checkpoint.read(tmp_path / run).state.scores[0].steps for run in ("run", "next")]
    assert firsts[0] > firsts[1] == 0


def test_a_playtest_expects_wins_unless_the_footage_was_followed_with_none(
    fork_recordings, tmp_path, monkeypatch
):
    telemetry = as_telemetry(fork_recordings, tmp_path / "telemetry", "ab")

    def playtested(name, recipe, start=None):
        run = playalike_trainers.train(
            telemetry, tmp_path / name, FORK, recipe=recipe, start_from=start
        )
        out = tmp_path / "playtest"
        return playalike.playtest(run.model, game=FORK, out=out, episodes=4, served=False).verdict

    assert playtested("won", brief(4, advice_weight=1)) == "passed"
    monkeypatch.setattr(Lane, "step_limit", LENGTH - 1)
    assert playtested("no goal", brief(4, advice_weight=1)) == "passed"
    assert playtested("goal lost", brief(1), tmp_path / "won") == "inconclusive"
    assert playtested("untrained", brief(1, learning_rate=1e-9)) == "inconclusive"


@pytest.mark.parametrize(("advice_weight", "sides"), [(1, [-1, 1]), (0, [0, 0])])
def test_advice_alone_teaches_the_routes(fork_recordings, tmp_path, advice_weight, sides):
    recipe = brief(4, advice_weight=advice_weight, goal_weight=0, style_weight=0, replay_weight=0)
    telemetry = as_telemetry(fork_recordings, tmp_path / "telemetry", "ab")
    result = playalike_trainers.train(telemetry, tmp_path / "run", FORK, recipe=recipe)
    assert final_sides(result.model) == pytest.approx(sides, abs=0.1)


@pytest.mark.parametrize("method", sorted(WATCHING))
def test_each_reward_prefers_the_personas_own_side(fork_recordings, method):
    episodes, game = playalike.read_recordings(fork_recordings), playalike.open_game(FORK)
    viewpoint = StateViewpoint(episodes, wander(game, ["hop"], 0))
    torch.manual_seed(0)
    personas = ("hop", "walk")
    policy = Policy(
        Blueprint(sensors=game.spec.own_sensors, actions=game.spec.actions, personas=personas)
    )
    run = SimpleNamespace(
        footage=Footage(episodes, viewpoint, game.spec),
        policy=policy,
        state=SimpleNamespace(recipe=Recipe(discriminator_steps=100), seed=0, steps=0),
    )
    # Random play that hardly leaves the axis along which the recordings went.
    policy.output.bias.data[..., [WALK, HOP]] = -9
    collector = Collector(ViewedGame(game, viewpoint), policy, lambda: np.array([1.0, 0.0]), 500)
    batch = collector.collect(4096, lambda: False)
    rewards = WATCHING[method](run, game).assess(batch).rewards[batch.transitions]
    across = batch.samples.observations[0][batch.transitions, 1]
    assert rewards[across < -0.1].mean() > rewards[across > 0.1].mean() + 0.05


def test_with_actions_dtwi_starts_from_a_clone(fork_recordings, tmp_path):
    recipe = Recipe(most_steps=2048, batch=2048)
    result = playalike_trainers.train(fork_recordings, tmp_path, FORK, "dtwi", recipe=recipe)
    assert result.steps > 0
    assert max(likeness.divergence for likeness in result.evaluation.personas) < 0.05


def test_wins_count_in_a_game_that_reports_no_outcomes():
    game = playalike.open_game("gym:FrozenLake-v1?is_slippery=false")
    torch.manual_seed(0)
    policy = Policy(
        Blueprint(sensors=game.spec.sensors, actions=game.spec.actions, personas=("a",))
    )
    batch = Collector(game, policy, lambda: np.ones(1), 500).collect(8192, lambda: False)
    assert batch.completions.any()
    assert (batch.completions == (batch.rewards > 0)).all()


def sweep(persona, way, length=30):
    """A bar that crosses the screen from the middle."""
    places = 31.5 + way * np.linspace(0, 28, length + 1)
    frames = np.abs(np.arange(64) - places[:, None, None, None]) < 3
    frames = np.broadcast_to(frames, (length + 1, 3, 64, 64)).astype(np.float32)
    spec = GameSpec("Bar", (Sensor(SCREEN, (3, 64, 64)),), ActionSpec())
    nothing = Actions.zeros(spec.actions, length)
    return Episode(spec, [frames], nothing, np.zeros(length), "cut_off", persona=persona)


def likeness_to_first(recordings, played):
    torch.manual_seed(0)
    viewpoint = ScreenViewpoint(recordings, [sweep("a", 0)], FrameEncoder("vae"))
    footage = Footage(recordings, viewpoint, played.spec)
    views = viewpoint.view(played.spec, played.observations)
    return footage.likeness(0, [replace(played, observations=[views])])


def test_a_mirror_image_counts_unless_it_is_another_personas_style():
    left, right = [sweep("a", -1)] * 2, sweep("b", 1)
    assert likeness_to_first(left, right).alignment > 0.9
    assert likeness_to_first([*left, right, right], right).recognised == 0
    assert likeness_to_first([*left, right, right], right).alignment < 0.6


def test_a_mirror_image_advises_only_where_play_goes_either_way():
    def examples(ways):
        torch.manual_seed(0)
        recordings = [sweep("a", way) for way in ways]
        viewpoint = ScreenViewpoint(recordings, [sweep("a", 0)], FrameEncoder("vae"))
        footage = Footage(recordings, viewpoint, recordings[0].spec)
        return len(list(footage.examples(0))), len(footage.references[0])

    assert examples([1, -1]) == (4, 4)
    assert examples([1, 1]) == (2, 4)


def test_an_overlong_episode_aligns_less():
    assert likeness_to_first([sweep("a", 1)], sweep("a", 1)).alignment > 0.9
    slow = sweep("a", 1, length=300)
    assert likeness_to_first([sweep("a", 1)], slow).alignment < 0.5


def test_a_recording_too_long_to_follow_still_has_its_whole_duration(monkeypatch):
    monkeypatch.setattr("playalike_trainers.watching.footage.LONGEST_REFERENCE", 10)
    assert likeness_to_first([sweep("a", 1)], sweep("a", 1)).duration == 1


def test_a_clip_shorter_than_a_decision_still_shows_a_step(monkeypatch):
    # The mirror image is to be glimpsed too, though the clip goes only one way.
    monkeypatch.setattr("playalike_trainers.watching.footage.SYMMETRIC", -1)
    clip = sweep("a", 1, length=10)
    clip = replace(clip, spec=replace(clip.spec, timing=Timing(0.1, 1)))
    viewpoint = ScreenViewpoint([clip], [clip], FrameEncoder("vae"))
    footage = Footage([clip], viewpoint, replace(clip.spec, timing=Timing(1, 5)))
    assert [len(views) for views in footage.references[0]] == [2, 2]
    assert [len(glimpses) for _, glimpses in footage.examples(0)] == [2, 2]


def test_an_endless_game_fills_the_replay_buffer_and_explores_less(fork_recordings, monkeypatch):
    monkeypatch.setattr(Lane, "step_limit", 10**6)
    episodes, game = playalike.read_recordings(fork_recordings), playalike.open_game(FORK, agents=4)
    viewpoint = StateViewpoint(episodes, wander(game, ["hop"], 0))
    torch.manual_seed(0)
    spec, personas = game.spec, ("hop", "walk")
    policy = Policy(Blueprint(sensors=spec.own_sensors, actions=spec.actions, personas=personas))
    mixes = itertools.cycle(np.eye(2))
    batch = Collector(ViewedGame(game, viewpoint), policy, mixes.__next__, 500).collect(400, bool)
    dtwi = Dtwi(Footage(episodes, viewpoint, spec), spec.actions, 0)
    assert not batch.last.any()
    assert dtwi.assess(batch).examples is not None
    assert (dtwi.explorer.urges < 1).all()


@pytest.mark.parametrize("told_apart", [True, False])
def test_advice_fades_only_where_a_score_shows_the_style(fork_recordings, told_apart):
    episodes, game = playalike.read_recordings(fork_recordings), playalike.open_game(FORK)
    if not told_apart:
        hops = [episode for episode in episodes if episode.persona == "hop"]
        episodes = hops + [replace(episode, persona="walk") for episode in hops]
    viewpoint, spec = StateViewpoint(episodes, wander(game, ["hop"], 0)), game.spec
    footage = Footage(episodes, viewpoint, spec)
    assert [footage.alike(0), footage.alike(1)] == ([None] * 2 if told_apart else ["walk", "hop"])
    policy = Policy(
        Blueprint(sensors=spec.own_sensors, actions=spec.actions, personas=footage.personas)
    )
    policy.output.bias.data[..., LEFT] = 9
    collector = Collector(ViewedGame(game, viewpoint), policy, lambda: np.array([1.0, 0.0]), 500)
    assessed = Dtwi(footage, spec.actions, 0).assess(collector.collect(8192, bool))
    assert assessed.shortfalls.max() < 0.5
    assert assessed.advice_shares[0] == pytest.approx(
        assessed.shortfalls[0] ** 2 if told_apart else 1
    )


def test_only_recordings_that_match_one_another_poorly_get_advice():
    random = np.random.default_rng(0)
    spec = GameSpec("Cloud", (Sensor("Place", (16,)),), ActionSpec())

    def footage(routes):
        nothing = Actions.zeros(spec.actions, 29), np.zeros(29)
        episodes = [Episode(spec, [route], *nothing, "cut_off", persona="a") for route in routes]
        return Footage(episodes, StateViewpoint(episodes, episodes), spec)

    routes = list(random.normal(size=(12, 30, 16)))
    assert suited(FROM_FOOTAGE, footage(routes[:1] * 12)) == FROM_FOOTAGE
    assert suited(FROM_FOOTAGE, footage(routes)) == FROM_LOOSE_FOOTAGE
    assert suited(brief(1), footage(routes)) == brief(1)


def test_a_batch_spans_a_recorded_episode_of_every_agent(fork_recordings):
    episodes, game = playalike.read_recordings(fork_recordings), playalike.open_game(FORK, agents=4)
    viewpoint, spec = StateViewpoint(episodes, wander(game, ["hop"], 0)), game.spec
    span = Dtwi(Footage(episodes, viewpoint, spec), spec.actions, 0).span
    policy = Policy(Blueprint(sensors=spec.own_sensors, actions=spec.actions, personas=("hop",)))
    batch = Collector(game, policy, lambda: np.ones(1), 500).collect(10, bool, span)
    assert batch.ages.max() == pytest.approx(np.mean(list(map(len, episodes))), abs=3)


def test_videos_give_a_model_that_needs_no_screen(tmp_path):
    for style in ("camouflage", "vents"):
        (tmp_path / "videos" / style).mkdir(parents=True)
        film("stealth", style, 2, 0, tmp_path / "videos" / style)
    result = playalike_trainers.train(
        tmp_path / "videos", tmp_path / "run", "example:stealth", minutes=0.1, agents=8
    )
    assert [sensor.name for sensor in Model(result.model).spec.sensors] == [
        "entities",
        "map_9x1x9_classes7",
        "state",
    ]
    with pytest.raises(InputError, match="sends no picture"):
        playalike_trainers.train(tmp_path / "videos", tmp_path / "other", RELAY)


def test_footage_that_cannot_be_used_is_refused(fork_recordings, tmp_path):
    telemetry = as_telemetry(fork_recordings, tmp_path / "telemetry", "ab")
    with pytest.raises(InputError, match="Give --game: the recordings hold no actions"):
        playalike_trainers.train(telemetry, tmp_path / "run")
    with pytest.raises(InputError, match="Use --method dtwi"):
        playalike_trainers.train(telemetry, tmp_path / "run", FORK, "multigail")
    with pytest.raises(InputError, match=r"Name the columns like these: GameState\[0\]"):
        playalike_trainers.train(telemetry, tmp_path / "run", "example:racing")

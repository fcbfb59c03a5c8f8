import json
import math
from pathlib import Path

import pytest

from playalike.errors import InputError
from tests.sdk.playtesting.field import STYLES, write_model


def folder(results):
    return Path(results.report).parent


def test_the_same_build_with_another_seed_has_not_changed(play):
    before = play({"bonus": (20, 0)}, episodes=100)
    after = play({"bonus": (20, 0)}, episodes=100, seed=1, baseline=folder(before))
    assert after.verdict == "passed"
    measures = {change.measure for change in after.changes}
    assert measures == {"completion", "delay", "area", "duration", "event"}
    assert all(change.interval[0] <= 0 <= change.interval[1] for change in after.changes)


def test_a_fall_in_completion_is_one_finding_where_the_failures_end(play):
    after = play({"pit": (25, -2)}, episodes=100, baseline=folder(play(episodes=100)))
    (finding,) = after.findings
    assert (finding.kind, finding.personas) == ("regression", ["brisk", "idle"])
    assert finding.title.startswith("brisk fell from 100% to ")
    assert finding.title.endswith("the failures end here")
    assert math.dist(finding.position, (25, 0, -2)) < 2


def test_a_blocked_route_is_located_and_names_only_the_persona_that_it_stops(play, tmp_path):
    model = write_model(tmp_path / "m.onnx", {"a": STYLES["stubborn"], "b": [0, 2, 0, 1.5, 1.5]})
    before = play(model=model, episodes=100, mixes="a")
    after = play({"wall": (15, 3)}, model=model, episodes=100, baseline=folder(before))
    (finding,) = after.findings
    assert (finding.kind, finding.personas) == ("regression", ["a"])
    assert math.dist(finding.position, (15, 0, 3)) < 2
    assert after.warnings == ["b was not compared: that takes 10 episodes on each build."]


def test_an_event_that_no_longer_comes_is_a_regression(play):
    before = play({"bonus": (20, 0)}, episodes=200)
    (finding,) = play(episodes=200, baseline=folder(before)).findings
    assert "“coin” 0 times an episode" in finding.title


def test_a_mended_build_passes_and_says_what_is_gone(play):
    before = play({"trap": (20, 2)}, episodes=100)
    after = play(episodes=100, baseline=folder(before))
    assert after.verdict == "passed"
    assert [finding.kind for finding in after.fixed] == ["stuck"]
    assert any(change.significant and change.after == 1 for change in after.changes)


def test_new_problems_come_first_and_explain_their_regression(play):
    before = play({"exception": (5, 0)}, episodes=100)
    after = play({"exception": (5, 0), "hole": (20, 2)}, episodes=100, baseline=folder(before))
    listed = [(finding.kind, finding.new) for finding in after.findings]
    assert listed == [("out_of_world", True), ("regression", True), ("exception", False)]
    assert after.findings[1].cause == after.findings[0].id
    assert after.summary.startswith("2 problems")


def test_the_output_folder_may_be_its_own_baseline_and_loses_nothing(play, tmp_path):
    out = tmp_path / "nightly"
    first = play(out=out, baseline=out, episodes=100)
    (out / "notes.txt").write_text("mine")
    kept = (out / "results.json").read_bytes()
    second = play({"pit": (25, -2)}, out=out, baseline=out, episodes=100)
    assert (first.baseline, second.baseline) == (None, first.started)
    assert [finding.kind for finding in second.findings] == ["regression"]
    assert [path.read_bytes() for path in out.glob("earlier/*/results.json")] == [kept]
    assert (out / "notes.txt").read_text() == "mine"


def test_another_model_is_pointed_out(play, tmp_path):
    other = write_model(tmp_path / "m.onnx", judges_completion=False)
    assert "another model" in play(model=other, baseline=folder(play())).warnings[0]


def test_an_unusable_baseline_is_refused_before_playing(play, tmp_path):
    with pytest.raises(InputError, match=r"no results\.json in"):
        play({"hang": (0, 0)}, baseline=tmp_path / "typo")
    results = folder(play()) / "results.json"
    results.write_text(json.dumps(json.loads(results.read_text()) | {"format": 2}))
    with pytest.raises(InputError, match="Upgrade"):
        play(baseline=results)

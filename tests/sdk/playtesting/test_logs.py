import json
import math

import pytest

from playalike.errors import InputError
from playalike.playtesting.command import playtest

SESSION = {"kind": "session", "format": 1, "time_step": 0.02, "decision_period": 5}
QUIT = {"kind": "quit"}
WALK = [[x / 2, 0, 0] for x in range(60)]


def episode(path, *, agent=1, mix="careful", end=True, reward=1.0, extra=()):
    return [
        {"kind": "begin", "agent": agent, "seed": 77, "mix": {mix: 1, "unused": 0}},
        *({"kind": "position", "agent": agent, "position": point} for point in path),
        *extra,
        *[{"kind": "end", "agent": agent, "interrupted": not reward, "reward": reward}] * end,
    ]


def judge(tmp_path, *messages, ending="\n", encoding="utf-8"):
    log = tmp_path / "log.jsonl"
    log.write_bytes(ending.join(map(json.dumps, messages)).encode(encoding))
    return playtest(logs=tmp_path, out=tmp_path / "out")


def test_a_healthy_log_gives_each_mix_its_figures(tmp_path):
    lost = {"kind": "outcome", "agent": 1, "completed": False}
    coin = {"kind": "event", "agent": 1, "name": "coin"}
    messages = [*episode(WALK, extra=[coin]), *episode(WALK), lost, *episode(WALK, mix="bold")]
    messages += [{"kind": "from the future"}, *episode(WALK[:9], end=False)]
    results = judge(tmp_path, SESSION, *messages, QUIT, ending="\r\n", encoding="utf-8-sig")
    assert results.verdict == "passed"
    figures = [(mix.mix, mix.episodes, mix.completion, mix.events) for mix in results.mixes]
    assert figures == [("bold", 1, 1, {}), ("careful", 2, 0.5, {"coin": 0.5})]


def test_a_log_shows_the_same_findings_as_live_play(tmp_path):
    thrown = {"kind": "exception", "agent": 1, "name": "Boom", "detail": "at Foo"}
    results = judge(
        tmp_path,
        SESSION,
        *episode(WALK),
        *episode(WALK[:20] + [WALK[20]] * 250, reward=0),
        *episode(WALK[:40] + [[20, -y, 0] for y in range(50)], reward=0),
        *episode(WALK[:11], extra=[thrown], reward=0),
        *episode(WALK[:51], end=False),
    )
    places = {finding.kind: finding.position[0] for finding in results.findings}
    assert places == {"exception": 5, "crash": 25, "stuck": 10, "out_of_world": 20}
    assert all(finding.seed == 77 and finding.replay is None for finding in results.findings)


def test_a_position_that_is_not_a_number_is_out_of_the_world(tmp_path):
    (finding,) = judge(tmp_path, SESSION, *episode([*WALK, [None, 0, 0]]), QUIT).findings
    assert finding.kind == "out_of_world" and math.dist(finding.position, WALK[-1]) == 0


def test_a_log_cut_in_the_middle_of_a_line_is_a_crash(tmp_path):
    text = "\n".join(map(json.dumps, [SESSION, *episode(WALK), *episode(WALK)]))
    (tmp_path / "log.jsonl").write_text(text[:-200])
    results = playtest(logs=tmp_path / "log.jsonl", out=tmp_path / "out")
    assert [finding.kind for finding in results.findings] == ["crash"]
    assert results.mixes[0].episodes == 1


def test_a_log_without_an_episode_does_not_pass(tmp_path):
    assert judge(tmp_path, SESSION, QUIT).verdict == "inconclusive"


def test_what_is_no_log_is_refused_by_file_and_line(tmp_path):
    with pytest.raises(InputError, match="There is no log"):
        playtest(logs=tmp_path, out=tmp_path / "out")
    with pytest.raises(InputError, match=r"log\.jsonl, line 2: position\.agent"):
        judge(tmp_path, SESSION, {"kind": "position"}, QUIT)
    with pytest.raises(InputError, match="no session line"):
        judge(tmp_path, QUIT)
    with pytest.raises(InputError, match="newer Playalike"):
        judge(tmp_path, SESSION | {"format": 2}, QUIT)


def test_throws_of_one_fault_are_one_finding_and_two_faults_are_two(tmp_path):
    def thrown(key, caller):
        stack = f"System.Collections.Dictionary.get_Item ()\nSystem.Linq.First ()\n{caller} ()"
        message = (
            f"KeyNotFoundException: '{key}' isn't in slot {len(key)} of {key.encode().hex():0<12}"
        )
        return {"kind": "exception", "agent": 1, "name": message, "detail": stack}

    throws = [thrown("sword", "Bag.Take"), thrown("bow", "Bag.Take"), thrown("bow", "Shop.Sell")]
    messages = [line for throw in throws for line in episode(WALK, extra=[throw])]
    assert [finding.count for finding in judge(tmp_path, SESSION, *messages, QUIT).findings] == [
        2,
        1,
    ]


def test_the_log_of_an_endless_game_passes_once_it_is_called_endless(tmp_path):
    assert judge(tmp_path, SESSION, *episode(WALK, end=False), QUIT).verdict == "inconclusive"
    assert playtest(logs=tmp_path, out=tmp_path / "out", episode_seconds=5).verdict == "passed"

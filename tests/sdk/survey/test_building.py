import base64
import io
import json
import re
import shutil
from pathlib import Path

import av
import numpy as np
import pytest

import playalike
from benchmarks.discovery_videos import write_video
from playalike.errors import InputError
from playalike.survey.documents import Key

GAME = "example:platformer"


def write_videos(folder, shade, count=2, shape=(48, 64), frames=15):
    for number in range(count):
        picture = np.full((*shape, 3), shade, np.uint8)
        write_video(folder / f"secret-{number}.mp4", ((t / 10, picture) for t in range(frames)), 10)
    return folder


def content(page):
    return json.loads(re.search(r"const survey = (.*);\n", page.read_text(encoding="utf-8"))[1])


def pictures(address):
    with av.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    return write_videos(folder / "people", 40, count=3), write_videos(folder / "automaton", 200)


@pytest.fixture(scope="module")
def survey(videos, tmp_path_factory):
    return playalike.turing(*videos, tmp_path_factory.mktemp("survey"), clips=2, seconds=1)


def test_both_groups_get_the_same_balanced_clips_and_the_key_is_true(survey):
    key = Key.model_validate_json(survey.key.read_text(encoding="utf-8"))
    uninformed, informed = (content(page) for page in survey.pages.values())
    assert uninformed["clips"] == informed["clips"]
    assert [page["parts"][0][0] for page in (uninformed, informed)] == ["skilful", "human_like"]
    shown = {clip: pictures(address) for clip, address in informed["clips"]}
    assert {frames.shape for frames in shown.values()} == {(10, 360, 480, 3)}
    sides = [(clip.side, shown[clip.id].mean() > 128) for clip in key.clips]
    assert sorted(sides) == [("bot", True)] * 2 + [("person", False)] * 2


def test_nothing_that_is_handed_out_gives_an_answer_away(survey):
    shared = sorted(survey.pages["informed"].parent.iterdir())
    assert [page.name for page in shared] == ["survey-1.html", "survey-2.html"]
    for page in shared:
        source = re.sub(r"base64,[^\"]*", "", page.read_text(encoding="utf-8"))
        assert not re.search(r"secret|people|\bbot\b|automaton|informed|playalike", source, re.I)
        clips = [clip for clip, _ in content(page)["clips"]]
        assert clips == sorted(clips)


def test_the_seed_does_not_give_the_clips_ids(videos, survey, tmp_path):
    again = playalike.turing(*videos, tmp_path, clips=2, seconds=1)
    first, second = (dict(content(one.pages["informed"])["clips"]) for one in (survey, again))
    assert not first.keys() & second.keys()


def test_a_survey_is_never_replaced(videos, survey):
    with pytest.raises(InputError, match="holds a survey already"):
        playalike.turing(*videos, survey.key.parent)


@pytest.mark.parametrize(
    ("bot", "fault"),
    [({"shape": (64, 64)}, "another size or shape"), ({"frames": 5}, "0 episodes of 1 s or more")],
)
def test_clips_that_would_stand_out_are_refused(videos, tmp_path, bot, fault):
    with pytest.raises(InputError, match=fault):
        playalike.turing(
            videos[0], write_videos(tmp_path / "b", 9, **bot), tmp_path / "out", clips=1, seconds=1
        )
    assert not (tmp_path / "out").exists()


def test_takes_are_drawn_by_replaying_them_in_their_own_level(tmp_path, caplog):
    takes = [tmp_path / persona for persona in ("runner", "stomper")]
    for take in takes:
        playalike.record(GAME, take.name, tmp_path, scripted=True, episodes=1)
    with pytest.raises(InputError, match="holds no pictures"):
        playalike.turing(*takes, tmp_path / "out", clips=1, seconds=1)
    with pytest.raises(InputError, match="plays out differently"):
        playalike.turing(*takes, tmp_path / "out", f"{GAME}?level=1", clips=1, seconds=8)
    survey = playalike.turing(*takes, tmp_path / "out", GAME, clips=1, seconds=1)
    frames = pictures(content(survey.pages["informed"])["clips"][0][1]).astype(int)
    assert np.abs(frames[-1] - frames[0]).max() > 100
    assert "no test against people" in caplog.text


def test_takes_with_a_screen_need_no_game(tmp_path):
    playalike.record("example:stealth", "vents", tmp_path, scripted=True, episodes=2, screen=True)
    survey = playalike.turing(*[tmp_path / "vents"] * 2, tmp_path / "out", clips=1, seconds=1)
    assert pictures(content(survey.pages["informed"])["clips"][0][1]).std() > 10


def test_a_respondent_fills_the_page_in_and_is_counted(
    survey, browser, playalike_command, tmp_path
):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.goto(survey.pages["uninformed"].as_uri())
    for told, opinion in ((False, "agree"), (True, "disagree")):
        assert ("computer" in page.inner_text("body")) == told
        page.click("#begin")
        for _ in range(4):
            page.click(f"button[value={opinion}]")
    with page.expect_download() as download:
        page.click("#save")
    shutil.copy(download.value.path(), tmp_path / download.value.suggested_filename)
    page.close()
    done = playalike_command("tally", survey.key.parent, "--answers", tmp_path, "--json")
    tally = json.loads(done.stdout)
    assert (tally["respondents"], faults) == ({"uninformed": 1, "informed": 0}, [])
    bot = {name: one["sides"]["bot"]["everyone"] for name, one in tally["statements"].items()}
    assert (bot["skilful"]["agree"]["count"], bot["human_like"]["disagree"]["count"]) == (1, 1)
    assert "Too few answers" in Path(tally["report"]).read_text(encoding="utf-8")

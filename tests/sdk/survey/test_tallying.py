"""All answers here are made up, to test the arithmetic."""

import pytest

import playalike
from playalike.errors import InputError
from playalike.storage import write_document
from playalike.survey.documents import OPINIONS, STATEMENTS, Answers, Clip, Key


def write_key(folder, clips_a_side=1):
    clips = [
        Clip(id=f"{side}{n}", side=side, persona="<b>", source="take", start=0)
        for side in ("bot", "person")
        for n in range(clips_a_side)
    ]
    pages = {"a": "uninformed", "b": "informed"}
    key = Key(format=1, seconds=8, scripted=False, pages=pages, clips=clips)
    write_document(folder / "key.json", key)


def answer(folder, name, page="a", **opinions):
    reply = Answers(
        format=1, page=page, respondent=name, opinions=dict.fromkeys(STATEMENTS, opinions)
    )
    write_document(folder / "answers" / f"{name}.json", reply)
    return folder / "answers" / f"{name}.json"


def test_the_papers_table_ii(tmp_path):
    write_key(tmp_path)
    for page, counts in {"a": (12, 6, 30), "b": (6, 4, 12)}.items():
        for opinion, count in zip(OPINIONS, counts, strict=True):
            for n in range(count):
                answer(tmp_path, f"{page}{opinion}{n}", page, bot0=opinion, person0="agree")
    tally = playalike.tally(tmp_path)
    bot, person = (tally.statements["human_like"].sides[side] for side in ("bot", "person"))
    assert str(bot.independence) == "χ² = 0.530, df = 2, p = 0.767; rough, as some counts are small"
    agreeing = bot.everyone["agree"]
    assert (agreeing.share, agreeing.low, agreeing.high) == pytest.approx(
        (0.2571, 0.1693, 0.3703), abs=1e-4
    )
    assert person.independence is None
    assert tally.verdict[0] == "bad"
    page = tally.report.read_text(encoding="utf-8")
    assert "χ² = 0.530" in page
    assert "<b>" not in page


def test_a_respondent_counts_once_however_many_clips_there_are(tmp_path):
    write_key(tmp_path, 2)
    answer(tmp_path, "x", bot0="agree", bot1="disagree", person0="agree", person1="neutral")
    comparison = playalike.tally(tmp_path).statements["human_like"]
    counts = {
        side: [share.count for share in judged.everyone.values()]
        for side, judged in comparison.sides.items()
    }
    assert counts == {"person": [1, 0, 0], "bot": [0, 1, 0]}
    assert (comparison.rated_higher, comparison.p) == ({"person": 1, "bot": 0}, 1)


def test_files_that_cannot_count_are_named_and_left_out(tmp_path):
    write_key(tmp_path)
    good = answer(tmp_path, "good", bot0="agree", person0="agree")
    good.with_name("resent.JSON").write_text(good.read_text(), encoding="utf-8-sig")
    good.with_name("cut.json").write_text(good.read_text()[:30])
    answer(tmp_path, "other", "elsewhere", bot0="agree", person0="agree")
    answer(tmp_path, "partial", bot0="agree")
    tally = playalike.tally(tmp_path)
    assert sum(tally.respondents.values()) == 1
    reasons = ["cut.json is not valid", "another survey", "one answer for each", "same respondent"]
    assert all(part in said for part, said in zip(reasons, tally.left_out, strict=True))


def test_no_answers_give_no_result(tmp_path):
    write_key(tmp_path)
    with pytest.raises(InputError, match="holds no answers"):
        playalike.tally(tmp_path)
    assert not (tmp_path / "report.html").exists()

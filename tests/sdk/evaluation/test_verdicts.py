import pytest

from playalike.evaluation.results import Likeness
from playalike.evaluation.verdicts import verdict

SIZES = {"episodes": 9, "decisions": 900, "recorded_minutes": 1, "compared_decisions": 900}
RIGHT = {"alignment": 0.9, "recognised": 1, "completion": 0.95}


@pytest.mark.parametrize(
    ("figures", "alike", "grade", "words"),
    [
        ({}, None, "good", "follows the recordings"),
        ({"alignment": 0.5}, None, "warn", "has the style, but follows only 50%"),
        ({"alignment": 0.15}, None, "bad", "The bot follows only 15%"),
        ({"completion": 0.13}, None, "warn", "completes 13%"),
        ({"completion": None}, None, "warn", "completes 0%"),
        ({"recognised": 0.4}, None, "bad", "Only 40%"),
        ({"recognised": 0.4}, "twin", "warn", "too like that of twin"),
        ({}, "twin", "warn", "too like that of twin"),
    ],
)
def test_a_bot_from_footage_is_good_only_if_every_figure_is(figures, alike, grade, words):
    said = verdict(Likeness(persona="a", **SIZES, **RIGHT | figures), alike)
    assert said.grade == grade
    assert words in said.finding

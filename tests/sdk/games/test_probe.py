import pytest

from playalike.games import probe
from playalike.games.game import Event


@pytest.mark.parametrize(
    "line",
    [
        '{"kind":"session","format":1,"scene":"Città","time_step":0.02,"decision_period":5}',
        '{"kind":"begin","agent":3,"seed":123,"mix":{"jump":1.0}}',
        '{"kind":"outcome","agent":3,"completed":false}',
        '{"kind":"event","agent":3,"name":"coin","position":[1.0,2.0,3.0]}',
        '{"kind":"exception","name":"a\\nb","detail":"stack"}',
        '{"kind":"position","agent":3,"position":[1.0,null,3.0],"heading":90.0}',
        '{"kind":"end","agent":3,"interrupted":false,"reward":1.0}',
        '{"kind":"quit"}',
    ],
)
def test_a_message_is_written_as_it_was_read(line):
    assert probe.parse_message(line).encode().decode() == line


def test_unknown_kinds_and_keys_are_ignored():
    assert probe.parse_message('{"kind":"weather"}') is None
    assert probe.parse_message('{"kind":"quit","why":"done"}') == probe.Quit()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"kind":"outco', "Invalid JSON"),
        ('{"kind":"outcome","agent":1}', "completed"),
        ('{"kind":"session","format":2}', "newer Playalike"),
    ],
)
def test_a_malformed_message_names_its_fault(line, message):
    with pytest.raises(ValueError, match=message):
        probe.parse_message(line)


def test_a_game_that_decides_on_demand_has_no_timing():
    assert probe.Session(time_step=0.02).timing is None


def test_a_position_that_is_not_finite_is_left_out_of_the_event():
    sent = probe.from_event(Event("event", 1, "fell", position=(0, float("nan"), 0))).encode()
    assert probe.to_event(probe.parse_message(sent), 1) == Event("event", 1, "fell")

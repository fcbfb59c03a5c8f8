import json

import onnx
import pygame
import pytest

from playalike import InputError, play
from playalike.interactive.sliders import AREA, ROW_HEIGHT
from playalike.runtime.metadata import METADATA_KEY, ModelMetadata
from tests.sdk.interactive.puppet import LENGTH, SPEC, tap

GAME = "python:tests.sdk.interactive.puppet:Puppet"
PERSONAS = ("bold", "calm", "sly")


def write_model(path, fixed_mix=None):
    """Its action is the number of the highest slider, or 0 where it has none."""
    slider = "" if fixed_mix else ", float[n, 3] obs_1"
    model = onnx.parser.parse_model(
        f"""<ir_version: 8, opset_import: ["": 15]>
        highest (float[n, 1] obs_0{slider}) => (int64[n, 1] discrete_actions) {{
            discrete_actions = ArgMax <axis = 1> ({"obs_1" if slider else "obs_0"})
        }}"""
    )
    metadata = ModelMetadata(
        personas=PERSONAS,
        behaviour=SPEC.behaviour,
        sensors=SPEC.sensors,
        actions=SPEC.actions,
        fixed_mix=fixed_mix,
    )
    onnx.helper.set_model_props(model, {METADATA_KEY: metadata.model_dump_json()})
    onnx.save(model, path)
    return path


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "persona.onnx")


def mouse(kind, slider, value):
    place = (AREA.left + round(value * AREA.width), AREA.top + slider * ROW_HEIGHT + 28)
    return [pygame.Event(kind, pos=place, button=pygame.BUTTON_LEFT)]


def test_a_dragged_slider_reaches_the_model_at_the_next_decision(person, model):
    played = person(
        [],
        mouse(pygame.MOUSEBUTTONDOWN, 2, 0.1),
        # The pointer may stray from the track and past its end.
        mouse(pygame.MOUSEMOTION, 0, 1.5) + mouse(pygame.MOUSEBUTTONUP, 0, 1.5),
        mouse(pygame.MOUSEMOTION, 2, 0),
    )
    result = play(model, GAME, mix="bold=0.25,calm=0.75")
    assert played == [1, 1, 2, 2]
    assert result.mix == "bold=0.125,calm=0.375,sly=0.5"


def test_a_number_key_picks_one_persona(person, model):
    played = person(tap("3"), tap("2"))
    assert play(model, GAME).mix == "calm"
    assert played == [2, 1]


def test_a_skipped_episode_does_not_count(person, model):
    played = person([], tap("backspace"), *[[]] * (3 * LENGTH))
    result = play(model, GAME, episodes=2)
    assert (result.episodes, result.completed, len(played)) == (2, 2, 1 + 2 * LENGTH)


def test_a_model_with_a_fixed_mix_plays_without_sliders(person, tmp_path):
    model = write_model(tmp_path / "fixed.onnx", {"calm": 1})
    played = person(tap("3"), mouse(pygame.MOUSEBUTTONDOWN, 1, 1))
    assert play(model, GAME).mix is None
    assert played == [0, 0]
    with pytest.raises(InputError, match="has no sliders"):
        play(model, GAME, mix="calm")


@pytest.mark.parametrize(
    ("game", "message"), [("editor", "example:NAME"), ("example:stealth", "persona.onnx")]
)
def test_a_game_that_the_model_cannot_be_watched_in_is_refused(model, game, message):
    with pytest.raises(InputError, match=message):
        play(model, game)


def test_the_command_prints_its_json_and_nothing_else(playalike_command, tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.delenv("PYGAME_HIDE_SUPPORT_PROMPT", raising=False)
    model = write_model(tmp_path / "persona.onnx")
    done = playalike_command("play", model, "--game", GAME, "--mix", "sly", "--json")
    assert json.loads(done.stdout) == {"episodes": 0, "completed": 0, "mix": "sly"}

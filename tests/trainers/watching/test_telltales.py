import numpy as np
import pytest

from playalike.games.game import Actions
from playalike.games.spec import SCREEN, ActionSpec, GameSpec, Sensor
from playalike.recordings.episode import Episode
from playalike_trainers.watching.telltales import Telltales, colour_amounts

SPEC = GameSpec("Blots", (Sensor(SCREEN, (3, 64, 64)),), ActionSpec())
RED, GREEN, BLUE = np.eye(3)[..., None, None] * 0.8


def frames(*colours, corner=2):
    pictures = np.full((21, 3, 64, 64), 0.3, np.float32)
    for place, colour in enumerate(colours):
        pictures[..., corner : corner + 5, 6 * place : 6 * place + 5] = colour
    return pictures


def episode(persona, *colours):
    nothing = Actions.zeros(SPEC.actions, 20)
    return Episode(SPEC, [frames(*colours)], nothing, np.zeros(20), "game", persona=persona)


def shown(pictures, aimless=()):
    recordings = [episode("a", RED, BLUE), episode("b", GREEN, BLUE)]
    telltales = Telltales(
        "ab", recordings, [episode("a", *aimless)], lambda _, seen: colour_amounts(seen[0])
    )
    return telltales.shown(colour_amounts(pictures), np.max)[0].tolist()


@pytest.mark.parametrize(
    ("colours", "expected"), [([RED], [1, 0]), ([BLUE], [0, 0]), ([GREEN, RED], [1, 1])]
)
def test_only_what_one_persona_shows_tells_and_it_tells_anywhere(colours, expected):
    assert shown(frames(*colours, corner=55)) == pytest.approx(expected)


def test_a_colour_that_compression_has_shifted_still_tells():
    assert shown(frames(RED + 0.04)) == pytest.approx([1, 0])


def test_what_aimless_play_shows_does_not_tell():
    assert shown(frames(RED, GREEN), aimless=[RED]) == pytest.approx([0, 1])


def telltale_of_first(first, second, live):
    """Each argument has the pixels of red in each frame of an episode."""

    def play(persona, amounts):
        pictures = np.full((len(amounts), 3, 64 * 64), 0.3, np.float32)
        for picture, amount in zip(pictures, amounts, strict=True):
            picture[:, :amount] = RED[:, 0]
        nothing = Actions.zeros(SPEC.actions, len(amounts) - 1), np.zeros(len(amounts) - 1)
        return Episode(SPEC, [pictures.reshape(-1, 3, 64, 64)], *nothing, "game", persona=persona)

    def read(_, seen):
        return colour_amounts(seen[0])

    telltales = Telltales("ab", [play("a", first), play("b", second)], [play("a", live)], read)
    return telltales.shown(read(SPEC, play("a", [first[0], live[0]]).observations), np.max)[:, 0]


def test_a_little_more_of_a_common_colour_does_not_tell():
    assert telltale_of_first([150] * 2, [100] * 2, [0] * 2)[0] == 0
    assert telltale_of_first([300] * 2, [100] * 2, [0] * 2)[0] == pytest.approx(1)


def test_what_another_persona_passes_for_a_moment_does_not_tell():
    assert telltale_of_first([30] * 2, [0] * 150 + [30] + [0] * 150, [0] * 2)[0] == 0


def test_the_sharper_colours_of_the_live_game_do_not_tell():
    assert telltale_of_first([60] * 2, [10] * 2, [14] * 2) == pytest.approx([1, 0])


def test_a_costume_that_aimless_play_stumbles_on_still_tells():
    aimless = [episode("a", RED)] * 2 + [episode("a")] * 10
    recordings = [episode("a", RED), episode("b", GREEN)]
    telltales = Telltales("ab", recordings, aimless, lambda _, seen: colour_amounts(seen[0]))
    assert telltales.shown(colour_amounts(frames(RED)), np.max)[0] == pytest.approx([1, 0])

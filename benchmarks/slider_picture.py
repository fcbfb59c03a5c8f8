"""Draws the README's picture: one model plays one episode at three settings of its slider."""

import sys

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import playalike
from benchmarks.tables import DOCS
from playalike.games.python_game import PythonGame
from playalike.runtime.mix import parse_mix
from playalike.runtime.model_player import ModelPlayer

MIXES = ("strafe", "strafe=0.5,zigzag=0.5", "zigzag")
SIDE, CAPTION, DECISIONS = 320, 34, 70


def frame(model: playalike.Model, mix: str) -> Image.Image:
    with playalike.open_game("example:navigation?level=3&episode=5", agents=1) as game:
        assert isinstance(game, PythonGame)
        player = ModelPlayer(model, game.spec)
        player.set_mix(0, parse_mix(mix, model.personas))
        step = game.reset()
        for time in range(DECISIONS):
            game.draw(0, SIDE)
            step = game.step(player.act(step.decisions, np.array([time == 0])))
        return Image.fromarray(game.draw(0, SIDE))


def main() -> None:
    model = playalike.Model(sys.argv[1])
    picture = Image.new("RGB", (len(MIXES) * (SIDE + 4) - 4, SIDE + CAPTION), "#14161c")
    for place, mix in enumerate(MIXES):
        left = place * (SIDE + 4)
        picture.paste(frame(model, mix), (left, 0))
        middle = left + SIDE / 2, SIDE + CAPTION / 2
        ImageDraw.Draw(picture).text(middle, mix, "white", ImageFont.load_default(17), "mm")
    picture.quantize(128).save(DOCS / "images" / "slider.png", optimize=True)


if __name__ == "__main__":
    main()

"""MiniGrid's lava gap, seen only as a picture of 56 × 56 pixels, and its scripted players."""

from typing import Any

import gymnasium
from minigrid.wrappers import ImgObsWrapper, RGBImgPartialObsWrapper

LEFT, RIGHT, FORWARD = range(3)
EAST, SOUTH, WEST, NORTH = range(4)

WORLDS: list[Any] = []
"""Every copy that was made. The scripts read the grid, and the model only the picture."""


def make(**options: Any) -> gymnasium.Env[Any, Any]:
    game = gymnasium.make("MiniGrid-LavaGapS7-v0", **options)
    WORLDS.append(game.unwrapped)
    return ImgObsWrapper(RGBImgPartialObsWrapper(game))


def move(world: Any, turns_left: bool) -> int:
    """Through the gap and on to the goal. One that `turns_left` never turns right."""
    (x, y), (gap_x, gap_y) = world.agent_pos, world.gap_pos
    if x < gap_x - 1:
        way = EAST
    elif x < gap_x and y != gap_y:
        way = SOUTH if y < gap_y else NORTH
    else:
        way = EAST if x < world.goal_pos[0] else SOUTH
    turn = (way - world.agent_dir) % 4
    return FORWARD if not turn else LEFT if turns_left or turn == 3 else RIGHT


gymnasium.register("LavaGapPixels-v0", make)

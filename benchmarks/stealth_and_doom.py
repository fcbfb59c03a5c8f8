"""How the scripted players of stealth and Doom fare, and how fast the two games step."""

import time
from functools import partial

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.tables import DOCS, measured, write_table
from playalike.games.python_game import Launch, PythonGame
from playalike.recordings.episode import Episode
from playalike.runtime.rollout import roll_out
from playalike_examples.doom import DoomGame
from playalike_examples.stealth import StealthGame, artwork
from playalike_examples.stealth.levels import LEVELS, SIZE, Tile

NAME, PAGE = "stealth_and_doom", "stealth-and-doom.md"
SEED = 1000


def completed_in_style(episode: Episode, persona: str) -> bool:
    outcomes = [event.name for _, event in episode.events if event.kind == "outcome"]
    return episode.completed and outcomes == [persona]


def stealth_level(level: str) -> list[str]:
    game, cells = StealthGame(Launch(250, SEED, options={"level": level})), [f"`{level}`"]
    for persona in game.personas:
        episodes = list(roll_out(game, game.scripted_player(persona, SEED), 2000, keep=()))
        share = np.mean([completed_in_style(episode, persona) for episode in episodes])
        cells.append(f"{share:.1%} ({np.median([len(episode) for episode in episodes]):.0f})")
    return cells


def doom_script(persona: str) -> list[str]:
    with DoomGame(Launch(4, SEED)) as game:
        episodes = list(roll_out(game, game.scripted_player(persona, SEED), 100, keep=()))
    kills = [sum(event.name == "kill" for _, event in episode.events) for episode in episodes]
    survived = np.mean([episode.completed for episode in episodes])
    return [f"`{persona}`", f"{survived:.0%}", f"{np.mean(kills):.1f}"]


def step_time(kind: type[PythonGame], agents: int, screen: bool) -> str:
    """The mean over 200 steps of scripted play, after 100 that fill the caches."""
    with kind(Launch(agents, SEED, screen)) as game:
        player, step, seconds = game.scripted_player(game.personas[0], SEED), game.reset(), []
        starting = np.ones(agents, bool)
        for _ in range(300):
            actions = player.act(step.decisions, starting)
            began = time.perf_counter()
            step = game.step(actions)
            seconds.append(time.perf_counter() - began)
            starting = np.isin(step.decisions.ids, step.endings.ids)
    return f"{1000 * np.mean(seconds[100:]):.2f} ms"


def step_times(name: str, kind: type[PythonGame], agents: int) -> list[str]:
    return [name, str(agents), *(step_time(kind, agents, screen) for screen in (False, True))]


def level_picture(level: str, scale: int = 9) -> Image.Image:
    """The whole level, with the guards' routes and two episodes of each script."""
    game = StealthGame(Launch(2, SEED, options={"level": level}))
    inks = artwork.floor(game.world.level, 0, scale).copy()
    tiles = game.world.level.tiles.T[::-1].repeat(scale, axis=0).repeat(scale, axis=1)
    inks[tiles == Tile.CAMOUFLAGE] = artwork.Ink.CAMOUFLAGE
    picture = Image.fromarray(artwork.PALETTE[inks])
    pen = ImageDraw.Draw(picture)

    def trace(cells: np.ndarray, fill: str, width: int) -> None:
        pixels = (cells + 0.5) * (scale, -scale) + (0, SIZE * scale)
        pen.line(pixels.ravel().tolist(), fill, width)

    for route in game.world.level.routes:
        trace(np.vstack([route, route[:1]]), "#8c2f39", 5)
    for persona, fill in zip(game.personas, ("#d9a0f7", "#ffa94d", "white"), strict=True):
        for episode in roll_out(game, game.scripted_player(persona, SEED), 2):
            trace(episode.positions[:, ::2], fill, 2)
    pen.text((SIZE * scale / 2, SIZE * scale - 4), level, "white", anchor="md", font_size=13)
    return picture


def main() -> None:
    pictures = [np.asarray(level_picture(level)) for level in LEVELS]
    sheet = np.vstack([np.hstack(pictures[:3]), np.hstack(pictures[3:])])
    Image.fromarray(sheet).quantize(32).save(DOCS / "images" / "stealth-levels.png", optimize=True)
    rows = [measured(NAME, level, partial(stealth_level, level)) for level in LEVELS]
    write_table(PAGE, "stealth", ["Level", *(f"`{name}`" for name in StealthGame.personas)], rows)
    rows = [measured(NAME, name, partial(doom_script, name)) for name in DoomGame.personas]
    write_table(PAGE, "doom", ["Script", "Survives", "Kills in an episode"], rows)
    games = [("Stealth", StealthGame, 64), ("Doom", DoomGame, 8)]
    rows = [measured(NAME, f"speed-{game[0]}", partial(step_times, *game)) for game in games]
    write_table(PAGE, "speed", ["Game", "Agents", "One step", "With the screen"], rows)


if __name__ == "__main__":
    main()

"""Fills the tables of docs/apprenticeship.md: python -m benchmarks.apprenticeship"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import playalike
import playalike_trainers
from benchmarks.tables import measured, write_table
from playalike import Episode
from playalike.recordings.splitting import by_persona
from playalike.runtime.model_player import play_mixes
from playalike_examples.platformer import PlatformerGame
from playalike_examples.platformer.sensors import FEATURES
from playalike_trainers.apprenticeship.features import Features
from playalike_trainers.apprenticeship.process import count_process
from playalike_trainers.apprenticeship.tabular import learn_each

NAME, PAGE, GAME = "apprenticeship", "apprenticeship.md", "example:platformer"
PERSONAS = PlatformerGame.personas
METHODS = ("tabular", "cloning", "apprenticeship")
FIRST_POLICIES, ITERATIONS, CLOSE = 10, 10, 0.05
EPISODES, UNSEEN_SEED = 300, 777


def figures(episodes: Sequence[Episode]) -> list[float]:
    """Completion, then coins and stomps an episode, and speed in tiles a second."""
    events = [FEATURES.index("coin"), FEATURES.index("stomp")]
    rows = [
        [
            e.completed,
            *e.observations[0].sum(0)[events],
            np.ptp(e.observations[-1][:, 0]) / e.seconds,
        ]
        for e in episodes
    ]
    return np.mean(rows, axis=0).tolist()


def measure_recordings(recordings: Path) -> list[list[float]]:
    return [figures(own) for own in by_persona(playalike.read_recordings(recordings)).values()]


def measure_margins(recordings: Path) -> dict[str, list[list[float]]]:
    episodes = playalike.read_recordings(recordings)
    process = count_process(episodes, Features(episodes), 0)
    print(f"{process.size:,} states and {len(process.state_of):,} moves")
    runs = [learn_each(process, episodes, PERSONAS, seed) for seed in range(FIRST_POLICIES)]
    return {name: [run[place].margins for run in runs] for place, name in enumerate(PERSONAS)}


def measure_method(recordings: Path, method: str) -> list[list[float]]:
    with TemporaryDirectory() as run:
        live = GAME if method == "apprenticeship" else None
        model = playalike.Model(playalike_trainers.train(recordings, run, live, method).model)
    with playalike.open_game(GAME, seed=UNSEEN_SEED, agents=EPISODES) as game:
        played = list(play_mixes(game, model, np.eye(len(PERSONAS)), EPISODES))
    return [figures([e for row, e in played if row == place]) for place in range(len(PERSONAS))]


def margins_row(persona: str, runs: list[list[float]]) -> list[str]:
    shares = [np.divide(margins, margins[0]) for margins in runs]
    left = [own[: ITERATIONS + 1][-1] for own in shares]
    needed = [(own >= CLOSE).sum() for own in shares]
    return [
        persona,
        f"{np.median(left):.1%} ({min(left):.1%} to {max(left):.1%})",
        f"{np.median(needed):g} ({min(needed)} to {max(needed)})",
    ]


def figures_row(own: list[float], recorded: list[float]) -> list[str]:
    pairs = zip(own[1:], recorded[1:], strict=True)
    cells = (f"{x:.2f}" + f" ({x / y - 1:+.0%})" * (own is not recorded) for x, y in pairs)
    return [f"{own[0]:.1%}", *cells]


def main() -> None:
    with TemporaryDirectory() as folder:
        recordings = Path(folder)
        for persona in PERSONAS:
            playalike.record(GAME, persona, recordings, scripted=True)
        margins = measured(NAME, "margins", partial(measure_margins, recordings))
        recorded = measured(NAME, "recordings", partial(measure_recordings, recordings))
        sides = {"recordings": recorded} | {
            method: measured(NAME, method, partial(measure_method, recordings, method))
            for method in METHODS
        }
    header = ["Persona", f"Margin left after {ITERATIONS} iterations", f"Iterations to {CLOSE:.0%}"]
    write_table(PAGE, "margins", header, [margins_row(*pair) for pair in margins.items()])
    rows = [
        [persona, name, *figures_row(side[place], recorded[place])]
        for place, persona in enumerate(PERSONAS)
        for name, side in sides.items()
    ]
    header = ["Persona", "Played by", "Completion", "Coins", "Stomps", "Tiles a second"]
    write_table(PAGE, "figures", header, rows)


if __name__ == "__main__":
    main()

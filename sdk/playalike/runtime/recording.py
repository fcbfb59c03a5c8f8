"""The `record` command: play a Python game, by script or by keyboard, into a new take."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

from playalike.errors import InputError
from playalike.games.game import Game, Player
from playalike.games.python_games import open_python_game
from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike.recordings.personas import persona_folder, tidy_persona
from playalike.recordings.writing import TakeWriter, next_take_number
from playalike.runtime.rollout import Rollout

DEFAULT_DECISIONS = 20_000
LONGEST_SCRIPTED_EPISODE = 10_000
SCRIPTED_AGENTS = 16

_IN_UNITY = (
    "Record a Unity game in Unity, with the Persona Recorder or ML-Agents' Demonstration Recorder."
)


class Recorded(BaseModel):
    """`file` is None when recording stopped before any episode was over."""

    persona: str
    file: Path | None = None
    episodes: int = 0
    completed: int = 0
    decisions: int = 0
    minutes: float = 0.0
    interrupted: bool = False

    def describe(self) -> str:
        if self.file is None:
            return "No episode was played, so nothing was saved."
        return (
            f"{'Stopped early. ' if self.interrupted else ''}Saved {self.minutes:.1f} minutes of "
            f"{self.persona} in {self.file} (episodes: {self.episodes}, completed: "
            f"{self.completed})."
        )


def record(
    game: str | Path,
    persona: str,
    out: str | Path,
    scripted: bool = False,
    episodes: int | None = None,
    seed: int | None = None,
    screen: bool = False,
) -> Recorded:
    """Add a take to `out`/`persona`. Ctrl-C keeps every finished episode.

    Without `episodes`, a script plays about 20,000 decisions, and a person until they close the
    window. Without `seed`, each take in a folder gets another, so that none repeats the last.
    With `screen`, the take holds the game's picture too.
    """
    folder = persona_folder(Path(out).expanduser(), persona)
    if episodes is not None and episodes < 1:
        raise InputError(f"The number of episodes is {episodes}. Ask for 1 or more.")
    if seed is None:
        seed = next_take_number(folder) - 1
    if seed < 0:
        raise InputError(f"The seed is {seed}. Give a number from 0 up.")
    agents = min(episodes or SCRIPTED_AGENTS, SCRIPTED_AGENTS) if scripted else 1
    with open_python_game(str(game), agents, seed, screen, otherwise=_IN_UNITY) as opened:
        if scripted:
            play = _play_by_script(opened, opened.scripted_player(persona, seed), persona, episodes)
        else:
            # pygame is slow to import, and a script has no use for it.
            from playalike.interactive.keyboard import play_by_keyboard

            play = play_by_keyboard(opened, episodes)
        writer = TakeWriter(folder, "scripted" if scripted else "human")
        return _save(play, tidy_persona(folder.name), writer)


def _play_by_script(
    game: Game, player: Player, persona: str, episodes: int | None
) -> Iterator[Episode]:
    rollout = Rollout(game, player, episodes, longest=LONGEST_SCRIPTED_EPISODE)
    decisions = 0
    with progress(f"Recording {persona}", episodes or DEFAULT_DECISIONS) as bar:
        for finished, (_, episode) in enumerate(rollout, start=1):
            decisions += len(episode)
            if rollout.count is None and rollout.begun * decisions / finished >= DEFAULT_DECISIONS:
                rollout.count = rollout.begun
            bar.update(finished if episodes else decisions)
            yield episode


def _save(play: Iterator[Episode], persona: str, writer: TakeWriter) -> Recorded:
    result = Recorded(persona=persona)
    with writer:
        try:
            for episode in filter(len, play):
                writer.add(episode)
                result.episodes += 1
                result.completed += episode.completed
                result.decisions += len(episode)
                result.minutes += episode.seconds / 60
        except KeyboardInterrupt:
            result.interrupted = True
    result.file = writer.path
    return result

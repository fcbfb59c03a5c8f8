"""`playalike turing`."""

import logging
import math
import secrets
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from playalike.errors import InputError
from playalike.games.limits import require_within
from playalike.games.python_games import PREFIXES
from playalike.progress import progress
from playalike.recordings.excerpts import start_of
from playalike.recordings.notes import read_notes
from playalike.recordings.reading import read_recordings
from playalike.recordings.splitting import split_long
from playalike.reports.page import write_page
from playalike.storage import write_document
from playalike.survey import documents
from playalike.survey.casting import Scene, cast, play_opposite
from playalike.survey.documents import GROUPS, OPINIONS, STATEMENTS, Clip, Group, Key, Side
from playalike.survey.filming import film, require_same_shape, video_address

MOST_CLIPS = 20
LONGEST_CLIP_SECONDS = 60
BOT_SEEDS = 2**28
"""Added to the seed, so that the default one does not replay the levels that were recorded."""

logger = logging.getLogger(__name__)


class Survey(BaseModel):
    """`clips` counts those of both sides."""

    pages: dict[Group, Path]
    key: Path
    answers: Path
    clips: int
    seconds: float

    def describe(self) -> str:
        return "\n".join(
            [
                f"The survey has {self.clips} clips of {self.seconds:g} s. Give each respondent "
                "one page, taking the two in turn:",
                *(f"  {path} ({group})" for group, path in self.pages.items()),
                f"Keep {self.key} to yourself. Put the files that they send back in "
                f"{self.answers}, and run `playalike tally {self.key.parent}`.",
            ]
        )


def turing(
    recordings: str | Path,
    bot: str | Path,
    out: str | Path,
    game: str | Path | None = None,
    *,
    clips: int = 4,
    seconds: float = 8,
    seed: int = 0,
    behaviour: str | None = None,
) -> Survey:
    """Build a blind survey in `out`, from `clips` clips of people and as many of a bot.

    `bot` is a model, which then plays `game`, or else recordings of it made as `recordings` were.
    """
    require_within("clips", clips, 1, MOST_CLIPS)
    require_within("seconds", seconds, 1, LONGEST_CLIP_SECONDS)
    require_within("seed", seed, 0, math.inf)
    out, bot = Path(out).expanduser(), Path(bot).expanduser()
    if (out / documents.KEY_FILE).exists():
        raise InputError(
            f"{out} holds a survey already, whose answers need its key. Give another --out."
        )
    random = np.random.default_rng(seed)
    people = cast(split_long(read_recordings(recordings)), clips, seconds, random, recordings)
    if bot.suffix.lower() != ".onnx":
        played = split_long(read_recordings(bot))
    elif game is None:
        raise InputError(f"{bot} needs a game to play in. Give --game.")
    else:
        played = play_opposite(people, bot, str(game), behaviour, (seed + BOT_SEEDS) % 2**31)
    scenes: list[tuple[Side, Scene]] = [("person", scene) for scene in people]
    scenes += [("bot", scene) for scene in cast(played, clips, seconds, random, bot)]
    key = Key(
        format=1,
        seconds=seconds,
        scripted=_any_scripted(people),
        pages={secrets.token_hex(8): group for group in GROUPS},
        clips=[_clip(side, scene, bot) for side, scene in scenes],
    )
    replayable = str(game) if str(game).startswith(PREFIXES) else None
    videos = _videos([scene for _, scene in scenes], key.clips, replayable)
    return _publish(out, key, videos)


def _any_scripted(scenes: Sequence[Scene]) -> bool:
    files = {scene.episode.file for scene in scenes}
    takes = (file for file in files if file is not None and file.suffix.lower() == ".demo")
    scripted = sorted(str(take) for take in takes if read_notes(take).player == "scripted")
    if scripted:
        logger.warning("A script played %s, so the survey is no test against people.", scripted[0])
    return bool(scripted)


def _clip(side: Side, scene: Scene, bot: Path) -> Clip:
    episode = scene.episode
    return Clip(
        # Drawn without the seed, which a respondent could guess.
        id=secrets.token_hex(8),
        side=side,
        persona=episode.persona,
        source=f"{episode.file or bot}, episode {episode.index}",
        start=(start_of(episode) + scene.rows.start) * episode.spec.seconds_per_decision,
    )


def _videos(scenes: Sequence[Scene], clips: Sequence[Clip], game: str | None) -> dict[str, str]:
    videos, first = {}, None
    pace = scenes[0].episode.spec.seconds_per_decision
    with progress("Filming", len(scenes)) as bar:
        for scene, clip in zip(scenes, clips, strict=True):
            if len(scene.rows) != len(scenes[0].rows):
                raise InputError(
                    f"{clip.source} has another frame rate than {clips[0].source}, which would "
                    "give it away. Record people and bot in the same way."
                )
            pictures = film(scene.episode, scene.rows, game)
            first = pictures[0] if first is None else first
            require_same_shape(first, pictures[0], clip.source)
            videos[clip.id] = video_address(pictures, first, pace)
            bar.update(len(videos))
    return videos


def _publish(out: Path, key: Key, videos: dict[str, str]) -> Survey:
    pages = {}
    for number, (page, group) in enumerate(key.pages.items(), 1):
        pages[group] = out / documents.SHARED_FOLDER / f"survey-{number}.html"
        parts = list(STATEMENTS.items())[:: -1 if group == "informed" else 1]
        # In the order of their random ids, the clips' places tell nothing.
        content = {"page": page, "parts": parts, "clips": sorted(videos.items())}
        write_page(pages[group], "survey.html", survey=content, opinions=OPINIONS)
    (out / documents.ANSWERS_FOLDER).mkdir(exist_ok=True)
    write_document(out / documents.KEY_FILE, key)
    return Survey(
        pages=pages,
        key=out / documents.KEY_FILE,
        answers=out / documents.ANSWERS_FOLDER,
        clips=len(key.clips),
        seconds=key.seconds,
    )

"""The output folder. An earlier playtest in it is moved aside, never written over."""

import itertools
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from playalike.errors import InputError
from playalike.playtesting.results import EpisodeRecord, EpisodeRecords, PlaytestResults
from playalike.storage import move, read_document, writing

REPORT, RESULTS, JUNIT = "report.html", "results.json", "junit.xml"
EPISODES, REPLAYS, EARLIER = "episodes.json", "replays", "earlier"

REMEDY = "Give the --out folder of an earlier `playalike playtest`."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Baseline:
    results: PlaytestResults
    episodes: list[EpisodeRecord]


def folder_of(path: Path) -> Path:
    """People also point at a file of the playtest that they mean."""
    return path.parent if path.name in (REPORT, RESULTS) and path.is_file() else path


def read_results(folder: Path) -> PlaytestResults:
    if not (folder / RESULTS).is_file():
        raise InputError(f"There is no {RESULTS} in {folder}. {REMEDY}")
    return read_document(folder / RESULTS, PlaytestResults, REMEDY)


def read_baseline(folder: Path) -> Baseline:
    results = read_results(folder)
    remedy = f"A baseline needs its {EPISODES} as well as its {RESULTS}."
    return Baseline(results, read_document(folder / EPISODES, EpisodeRecords, remedy).episodes)


@contextmanager
def replacing_playtest(folder: Path) -> Iterator[Path]:
    """A draft folder whose files take the place of the earlier playtest once all are written."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        # Not a TemporaryDirectory: on Windows, only their owner could read the files made in one.
        draft = folder / f".draft-{uuid4().hex[:8]}"
        draft.mkdir()
        try:
            yield draft
            _move_aside(folder)
            for path in sorted(draft.iterdir()):
                move(path, folder / path.name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _move_aside(folder: Path) -> None:
    names = (RESULTS, REPORT, JUNIT, EPISODES, REPLAYS)
    paths = [folder / name for name in names if (folder / name).exists()]
    if not paths:
        return
    stamp = datetime.fromtimestamp(paths[0].stat().st_mtime, UTC).strftime("%Y-%m-%d_%H%M%S")
    places = (folder / EARLIER / f"{stamp}{'+' * n}" for n in itertools.count())
    place = next(place for place in places if not place.exists())
    place.mkdir(parents=True)
    for path in paths:
        move(path, place / path.name)
    logger.info("The earlier files in %s have moved to %s.", folder, place)

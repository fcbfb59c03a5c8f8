"""The output folder. An earlier playtest in it is moved aside, never written over."""

import itertools
import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from playalike.errors import InputError
from playalike.playtesting.results import EpisodeRecord, EpisodeRecords, PlaytestResults
from playalike.storage import read_document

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


def require_writable(folder: Path) -> None:
    """Found out before a night of play, not after it. Nothing is left behind."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(
            f"Nothing can be written in {folder}: {error.strerror}. Give another --out folder."
        ) from error


@contextmanager
def replacing_playtest(folder: Path) -> Iterator[Path]:
    """A draft folder whose files take the place of the earlier playtest once all are written."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as name:
        yield Path(name)
        _move_aside(folder)
        for path in Path(name).iterdir():
            path.rename(folder / path.name)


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
        path.rename(place / path.name)
    logger.info("The earlier files in %s have moved to %s.", folder, place)

"""`playalike playtest`: play, analyse, and write the results."""

import hashlib
import logging
import math
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from playalike.errors import InputError
from playalike.games.limits import MAX_BUILDS
from playalike.playtesting.analysis import analyse
from playalike.playtesting.bots import choose_bots
from playalike.playtesting.folder import RESULTS, Baseline, folder_of, read_baseline
from playalike.playtesting.logs import read_logs
from playalike.playtesting.play import Play
from playalike.playtesting.publishing import publish
from playalike.playtesting.results import PlaytestResults, Setup
from playalike.playtesting.running import Limits
from playalike.playtesting.shifts import Shift, Target
from playalike.playtesting.spreading import play_here, play_on_ray
from playalike.runtime.mix import Mix
from playalike.runtime.model import Model
from playalike.storage import require_writable

MOST_EPISODES = 100_000
LEAST_EPISODE_SECONDS = 300.0

logger = logging.getLogger(__name__)


def playtest(
    model: str | Path | None = None,
    *,
    game: str | Path | None = None,
    out: str | Path,
    mixes: Mix | Sequence[Mix] = (),
    episodes: int = 200,
    seed: int = 0,
    baseline: str | Path | None = None,
    logs: str | Path | None = None,
    minutes: float | None = None,
    agents: int = 64,
    builds: int | None = None,
    behaviour: str | None = None,
    served: bool = True,
    timeout: float | None = None,
    restarts: int | None = None,
    episode_seconds: float | None = None,
    patience: float | None = None,
    ray: str | None = None,
) -> PlaytestResults:
    """Let `model` play `episodes` of each mix in `game`, or judge the `logs` of a build.

    Leaves report.html, results.json and junit.xml in `out`. docs/playtest.md has every option.
    """
    started, out = datetime.now(UTC), Path(out)
    if (game is None) == (logs is None) or (model is None and logs is None):
        raise InputError("Give a MODEL and a --game to play, or --logs to read.")
    _require_positive(
        episodes=episodes, minutes=minutes, agents=agents, builds=builds, timeout=timeout,
        episode_seconds=episode_seconds, patience=patience,
    )  # fmt: skip
    deadline = time.time() + 60 * (minutes or math.inf)
    require_writable(out)
    earlier = None if baseline is None else _read_baseline(folder_of(Path(baseline)), out)
    loaded = None if model is None else Model(model)
    metadata = loaded.metadata if loaded else None
    setup = _setup(loaded, game, served, seed, episode_seconds)
    if loaded is not None and game is not None:
        bots = choose_bots(loaded, [mixes] if isinstance(mixes, str | Mapping) else mixes, patience)
        target = Target(str(game), behaviour, served, timeout)
        _require_within_limits(episodes * len(bots), builds or 1, seed, target, ray)
        limits = Limits(setup.episode_seconds, deadline)
        whole = Shift(loaded.path, target, bots, [*bots] * episodes, seed, agents, limits, restarts)
        play, names = _play(whole, builds, ray), list(bots)
    else:
        play = read_logs(Path(str(logs)), metadata, patience)
        names = sorted({trace.mix for trace in play.traces})
    setup.behaviour = (play.spec.behaviour if play.spec else None) or behaviour
    analysis = analyse(play, names, metadata, earlier.episodes if earlier else None)
    return publish(analysis, setup, earlier.results if earlier else None, started, out)


def _setup(
    model: Model | None,
    game: str | Path | None,
    served: bool,
    seed: int,
    episode_seconds: float | None,
) -> Setup:
    known = model.metadata.experience if model and model.metadata else None
    longest = known.longest_seconds if known else None
    return Setup(
        model=str(model.path) if model else None,
        model_sha256=hashlib.sha256(model.path.read_bytes()).hexdigest() if model else None,
        game=None if game is None else str(game),
        served=served,
        seed=seed,
        episode_seconds=episode_seconds or max(LEAST_EPISODE_SECONDS, 3 * (longest or 0)),
        endless=episode_seconds is not None or (known is not None and longest is None),
    )


def _play(whole: Shift, builds: int | None, ray: str | None) -> Play:
    wanted, target = len(whole.schedule), whole.target
    if builds is None:
        # With two copies, one plays while the model decides for the other. Only a Python game is
        # known to run twice on one machine.
        builds = 2 if target.is_python and target.served and wanted >= 4 * whole.agents else 1
    play = play_on_ray(whole, builds, ray) if ray else play_here(whole, builds)
    if (played := sum(trace.counted for trace in play.traces)) < wanted:
        play.warnings.append(f"Only {played:,} of {wanted:,} episodes were played.")
    return play


def _read_baseline(folder: Path, out: Path) -> Baseline | None:
    if folder.resolve() == out.resolve() and not (folder / RESULTS).exists():
        logger.info("%s holds no playtest yet, so this one will be the first baseline.", folder)
        return None
    return read_baseline(folder)


def _require_positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"--{name.replace('_', '-')} is {value}; it must be more than 0.")


def _require_within_limits(
    episodes: int, builds: int, seed: int, target: Target, ray: str | None
) -> None:
    if episodes > MOST_EPISODES:
        raise InputError(
            f"That is {episodes:,} episodes over all mixes, and a playtest holds at most "
            f"{MOST_EPISODES:,}. Lower --episodes."
        )
    if seed < 0:
        raise InputError(f"--seed is {seed}; it must be 0 or more.")
    if builds > MAX_BUILDS and not ray:
        raise InputError(f"--builds is {builds}; one machine runs at most {MAX_BUILDS}.")
    if target.is_editor and (builds > 1 or ray):
        raise InputError("There is only one editor. For --builds or --ray, give a build as GAME.")

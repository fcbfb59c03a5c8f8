"""Shares a playtest out among several copies of the game, here or on a Ray cluster."""

import logging
import math
import socket
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from playalike.errors import GameLostError, InputError, PlayalikeError, RunError
from playalike.playtesting.play import INTERRUPTED, Play
from playalike.playtesting.shifts import Shift, play_shift
from playalike.progress import progress
from playalike.storage import write_whole

EPISODES_IN_A_TASK = 250
SECONDS_BETWEEN_LOOKS = 0.5
SECONDS_TO_CONNECT = 10

logger = logging.getLogger(__name__)


def play_here(whole: Shift, builds: int) -> Play:
    """A thread for each copy, so that one that crashes or freezes does not hold up the others."""
    shifts, stop = _split(whole, builds), threading.Event()
    finished: list[None] = []
    with ThreadPoolExecutor(len(shifts)) as pool, progress("Playing", len(whole.schedule)) as bar:
        futures = [
            pool.submit(_attempt, shift, lambda: finished.append(None), stop) for shift in shifts
        ]
        try:
            while True:
                done, left = wait(futures, SECONDS_BETWEEN_LOOKS, FIRST_EXCEPTION)
                if not left or any(future.exception() for future in done):
                    break
                bar.update(len(finished), f"{len(finished)} episodes")
            warnings = []
        except KeyboardInterrupt:
            logger.info("Stopping; the report will cover what has been played.")
            warnings = [INTERRUPTED]
        stop.set()
    outcomes = [future.result() for future in futures]
    plays = [outcome for outcome in outcomes if isinstance(outcome, Play)]
    losses = [outcome for outcome in outcomes if isinstance(outcome, GameLostError)]
    if not plays:
        raise losses[0]
    return _joined(plays, warnings + [f"A copy did not start: {loss}" for loss in losses[:1]])


def _attempt(
    shift: Shift, on_episode: Callable[[], None], stop: threading.Event
) -> Play | GameLostError:
    """A copy that is lost as it starts must not cost the others' episodes."""
    try:
        return play_shift(shift, on_episode, stop)
    except GameLostError as loss:
        return loss


def play_on_ray(whole: Shift, builds: int, address: str) -> Play:
    """Ray plays a lost node's shifts again elsewhere, from the same seeds."""
    try:
        import ray
    except ImportError as error:
        raise InputError('--ray needs Ray: pip install "playalike[ray]".') from error
    is_ours = not ray.is_initialized()
    if is_ours:
        _connect(address)
    try:
        # Shifts do not depend on the cluster's size, so neither do the results.
        shifts = _split(whole, max(builds, math.ceil(len(whole.schedule) / EPISODES_IN_A_TASK)))
        model = ray.put(whole.model.read_bytes())
        task = ray.remote(num_cpus=1, max_retries=5, scheduling_strategy="SPREAD")(_play_remotely)
        tasks = [task.remote(shift, model) for shift in shifts]
        with progress("Playing", len(tasks)) as bar:
            left = tasks
            while left:
                done, left = ray.wait(left, timeout=SECONDS_BETWEEN_LOOKS)
                for result in ray.get(done):
                    if isinstance(result, PlayalikeError):
                        raise result
                bar.update(len(tasks) - len(left))
        return _joined(ray.get(tasks), [])
    except ray.exceptions.RayError as error:
        raise RunError(f"The Ray cluster at {address} failed: {error}") from error
    finally:
        if is_ours:
            ray.shutdown()


def _connect(address: str) -> None:
    import ray

    if address == "local":
        # To Ray this means a new cluster, with a dashboard that asks cloud services about itself.
        raise InputError("--ray takes the address of a cluster. For this machine, use --builds.")
    try:
        # Ray itself would knock at a closed port for minutes.
        place = urlsplit(address if "://" in address else f"//{address}")
        if place.port:
            socket.create_connection((place.hostname, place.port), SECONDS_TO_CONNECT).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise RunError(
            f"No Ray cluster answers at {address}: {error}. Start one with `ray start --head`."
        ) from error


def _play_remotely(shift: Shift, model: bytes) -> Play | PlayalikeError:
    """An error is returned, because Ray would bury a raised one in its own traceback."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, shift.model.name)
        try:
            write_whole(copy, model)
            return play_shift(replace(shift, model=copy))
        except PlayalikeError as error:
            return error


def _split(whole: Shift, count: int) -> list[Shift]:
    """Each shift gets every mix, so that a difference between copies favours none."""
    parts = np.array_split(np.array(whole.schedule, object), min(count, len(whole.schedule)))
    seeds = [whole.seed, *np.random.default_rng([whole.seed, 1]).integers(2**31, size=count)]
    return [
        replace(whole, schedule=part.tolist(), seed=int(seed))
        for part, seed in zip(parts, seeds, strict=False)
    ]


def _joined(plays: Sequence[Play], warnings: list[str]) -> Play:
    whole = Play(warnings=warnings)
    for play in plays:
        whole.extend(play)
    return whole

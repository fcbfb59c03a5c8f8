"""Checks the installation and, if asked, a game, and says how to fix what it finds."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from playalike.errors import PlayalikeError, RunError

if TYPE_CHECKING:
    from playalike.games.game import Game
    from playalike.games.spec import GameSpec

LIBRARIES = {
    "numpy": "numpy",
    "grpc": "grpcio",
    "google.protobuf": "protobuf",
    "onnx": "onnx",
    "onnxruntime": "onnxruntime",
    "torch": "torch",
}
TRIAL_STEPS = 250
_PROXIES = ("grpc_proxy", "https_proxy", "http_proxy")
_GAME_HAS_A_PROBLEM = 1


class Check(BaseModel):
    """`exit_status` is what a problem makes the command return."""

    subject: str
    verdict: Literal["ok", "note", "problem"]
    message: str
    exit_status: int = 0


class Diagnosis(BaseModel):
    checks: list[Check]

    @property
    def exit_status(self) -> int:
        return max(check.exit_status for check in self.checks)

    def describe(self) -> str:
        lines = [
            f"{check.verdict:8}{check.subject}: {check.message}".replace("\n", "\n" + " " * 8)
            for check in self.checks
        ]
        problems = sum(check.verdict == "problem" for check in self.checks)
        return "\n".join([*lines, "", f"Problems found: {problems or 'none'}."])


def doctor(
    game: str | Path | None = None,
    *,
    recordings: str | Path | None = None,
    behaviour: str | None = None,
    timeout: float | None = None,
) -> Diagnosis:
    """With `game`, play it at random for a moment. With `recordings` too, compare the two."""
    installation = f"{version('playalike')} on Python {platform.python_version()}, {sys.executable}"
    checks = [_ok("Playalike", installation)]
    with ThreadPoolExecutor() as pool:
        checks += pool.map(_check_library, LIBRARIES)
    # The rest of Playalike is imported only once it is known that its libraries load.
    if all(check.verdict == "ok" for check in checks):
        checks += _check_network()
        checks += _check_input(game, recordings, behaviour, timeout)
    return Diagnosis(checks=checks)


def _ok(subject: str, message: str) -> Check:
    return Check(subject=subject, verdict="ok", message=message)


def _note(subject: str, message: str) -> Check:
    return Check(subject=subject, verdict="note", message=message)


def _problem(subject: str, message: str, exit_status: int) -> Check:
    return Check(subject=subject, verdict="problem", message=message, exit_status=exit_status)


def _check_library(module: str) -> Check:
    """In a process of its own, because a broken native library can crash whoever loads it."""
    package = LIBRARIES[module]
    command = [sys.executable, "-P", "-c", f"import {module}"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return _ok(package, version(package))
    cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
    remedy = f"Run: python -m pip install --force-reinstall {package}"
    return _problem(package, f"cannot be loaded ({cause}). {remedy}", RunError.exit_status)


def _check_network() -> Iterator[Check]:
    from playalike.games.unity.listener import port_is_free
    from playalike.games.unity.protocol import EDITOR_PORT

    if port_is_free(EDITOR_PORT):
        yield _ok("Editor port", f"{EDITOR_PORT} is free")
    else:
        yield _note("Editor port", f"{EDITOR_PORT} is in use. Is another trainer running?")
    # Only the names are shown, since a proxy's address may hold a password.
    proxies = [name for name, value in os.environ.items() if name.lower() in _PROXIES and value]
    if proxies and "localhost" not in os.environ.get("no_proxy", ""):
        yield _note(
            "Proxy",
            f"{', '.join(proxies)} may keep the Unity editor from connecting. Add localhost to "
            "no_proxy and restart Unity. Builds that Playalike starts are not affected.",
        )


def _check_input(
    address: str | Path | None,
    recordings: str | Path | None,
    behaviour: str | None,
    timeout: float | None,
) -> Iterator[Check]:
    from playalike.games.address import open_game
    from playalike.games.matching import require_match
    from playalike.recordings.consistency import require_consistent
    from playalike.recordings.reading import read_recordings

    like, subject = None, "Recordings"
    try:
        if recordings is not None:
            episodes = read_recordings(recordings)
            like = require_consistent(episodes)
            yield _ok(subject, f"{len(episodes):,} episodes that agree with each other")
        if address is None:
            return
        subject = "Game"
        with open_game(
            address, behaviour=behaviour, like=like, timeout=timeout, start_timeout=timeout
        ) as game:
            yield from _describe_game(game)
            yield from _try_game(game)
        if like is not None and (like.actions.continuous or like.actions.branches):
            subject = "Recordings"
            remedy = "Record again in this game, or use the build that was recorded."
            require_match(like, str(recordings), game.spec, str(address), remedy)
            yield _ok(subject, "match the game")
    except PlayalikeError as error:
        yield _problem(subject, str(error), error.exit_status)


def _describe_game(game: "Game") -> Iterator[Check]:
    from playalike.games.unity.game import UnityGame

    spec = game.spec
    actions = f"{spec.actions.continuous} continuous, branches {list(spec.actions.branches)}"
    yield _ok("Game", f"behaviour {spec.behaviour}")
    yield _ok("Sensors", ", ".join(f"{one.name} {list(one.shape)}" for one in spec.sensors))
    yield _ok("Actions", actions)
    if spec.timing:
        yield _ok("Timing", f"a decision every {spec.seconds_per_decision:g} s")
    if isinstance(game, UnityGame):
        yield _ok("ML-Agents", game.package_version)
        yield from _check_bridge(spec)
        if others := sorted(game.behaviours.keys() - {spec.behaviour}):
            yield _note("Other behaviours", f"{', '.join(others)}: their agents get no input.")


def _check_bridge(spec: "GameSpec") -> Iterator[Check]:
    from playalike.games.spec import PROBE, SLIDER

    if spec.index_of(PROBE) is None:
        yield _note(
            "Probe",
            "none, so playtests have no map, positions or exceptions. Add the playtest probe to "
            "the agent and make a development build.",
        )
    if spec.index_of(SLIDER) is None:
        yield _note(
            "Slider",
            "none. Training and playtests do without it; to run a model as an NPC, add the "
            "persona slider or export with --mix.",
        )


def _try_game(game: "Game") -> Iterator[Check]:
    from playalike.games.conformance import check_game

    started = time.monotonic()
    trial = check_game(game, TRIAL_STEPS)
    rate = trial.decisions / max(time.monotonic() - started, 1e-3)
    for fault in trial.faults:
        yield _problem("Random play", fault, _GAME_HAS_A_PROBLEM)
    if not trial.faults:
        yield _ok(
            "Random play",
            f"{len(trial.agents)} agents made {trial.decisions:,} decisions at {rate:,.0f} a "
            f"second, and ended {trial.episodes} episodes",
        )
    if len(trial.agents) == 1:
        yield _note(
            "Speed", "one agent trains slowly. Copy the play area in the scene, or use --builds."
        )

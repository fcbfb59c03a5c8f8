"""Checks that a game can be reached and played, and that recordings fit it."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from playalike.doctoring.diagnosis import Check, note, ok, problem
from playalike.errors import PlayalikeError
from playalike.games.address import open_game
from playalike.games.conformance import check_game
from playalike.games.game import Game
from playalike.games.spec import PROBE, SLIDER, GameSpec
from playalike.games.unity.game import UnityGame
from playalike.games.unity.listener import port_is_free
from playalike.games.unity.protocol import EDITOR_PORT
from playalike.recordings.consistency import newest_spec
from playalike.recordings.reading import read_recordings
from playalike.recordings.sensing import sensed_as

TRIAL_STEPS = 250
_PROXIES = ("grpc_proxy", "https_proxy", "http_proxy")
_GAME_HAS_A_PROBLEM = 1


def check_network() -> Iterator[Check]:
    if port_is_free(EDITOR_PORT):
        yield ok("Editor port", f"{EDITOR_PORT} is free")
    else:
        yield note("Editor port", f"{EDITOR_PORT} is in use. Is another trainer running?")
    # Only the names are shown, since a proxy's address may hold a password.
    proxies = [name for name, value in os.environ.items() if name.lower() in _PROXIES and value]
    if proxies and "localhost" not in os.environ.get("no_proxy", ""):
        yield note(
            "Proxy",
            f"{', '.join(proxies)} may keep the Unity editor from connecting. Add localhost to "
            "no_proxy and restart Unity. Builds that Playalike starts are not affected.",
        )


def check_input(
    address: str | Path | None,
    recordings: str | Path | None,
    behaviour: str | None,
    timeout: float | None,
) -> Iterator[Check]:
    like, subject = None, "Recordings"
    try:
        if recordings is not None:
            episodes = read_recordings(recordings)
            like = newest_spec(episodes)
            if address is None and not like.actions.is_empty:
                sensed_as(episodes, like, f"the newest take in {recordings}")
            yield ok(subject, f"{len(episodes):,} episodes that agree with each other")
        if address is None:
            return
        subject = "Game"
        with open_game(
            address, behaviour=behaviour, like=like, timeout=timeout, start_timeout=timeout
        ) as game:
            yield from _describe_game(game)
            yield from _try_game(game)
        if like is not None and not like.actions.is_empty:
            subject = "Recordings"
            sensed_as(episodes, game.spec, str(address))
            yield ok(subject, "match the game")
    except PlayalikeError as error:
        yield problem(subject, str(error), error.exit_status)


def _describe_game(game: Game) -> Iterator[Check]:
    spec = game.spec
    actions = f"{spec.actions.continuous} continuous, branches {list(spec.actions.branches)}"
    yield ok("Game", f"behaviour {spec.behaviour}")
    yield ok("Sensors", ", ".join(f"{one.name} {list(one.shape)}" for one in spec.sensors))
    yield ok("Actions", actions)
    if spec.timing:
        yield ok("Timing", f"a decision every {spec.seconds_per_decision:g} s")
    if isinstance(game, UnityGame):
        yield ok("ML-Agents", game.package_version)
        yield from _check_bridge(spec)
        if others := sorted(game.behaviours.keys() - {spec.behaviour}):
            yield note("Other behaviours", f"{', '.join(others)}: their agents get no input.")


def _check_bridge(spec: GameSpec) -> Iterator[Check]:
    if spec.index_of(PROBE) is None:
        yield note(
            "Probe",
            "none, so playtests have no map, positions or exceptions. Add the playtest probe to "
            "the agent and make a development build.",
        )
    if spec.index_of(SLIDER) is None:
        yield note(
            "Slider",
            "none. Training and playtests do without it; to run a model as an NPC, add the "
            "persona slider or export with --mix.",
        )


def _try_game(game: Game) -> Iterator[Check]:
    started = time.monotonic()
    trial = check_game(game, TRIAL_STEPS)
    rate = trial.decisions / max(time.monotonic() - started, 1e-3)
    for fault in trial.faults:
        yield problem("Random play", fault, _GAME_HAS_A_PROBLEM)
    if not trial.faults:
        yield ok(
            "Random play",
            f"{len(trial.agents)} agents made {trial.decisions:,} decisions at {rate:,.0f} a "
            f"second, and ended {trial.episodes} episodes",
        )
    if len(trial.agents) == 1:
        yield note(
            "Speed", "one agent trains slowly. Copy the play area in the scene, or use --builds."
        )

"""Opens the game that a GAME address names."""

import logging
import math
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from playalike.errors import InputError
from playalike.games.behaviours import Wanted
from playalike.games.game import Game
from playalike.games.limits import MAX_AGENTS, MAX_BUILDS, require_within
from playalike.games.python_games import PREFIXES, find_python_game, split_options
from playalike.games.spec import GameSpec
from playalike.games.unity import protocol
from playalike.games.unity.builds import find_program
from playalike.games.unity.cameras import is_camera
from playalike.games.unity.game import Connection, UnityGame
from playalike.games.unity.link import Patience
from playalike.games.unity.process import Program
from playalike.games.unity.side_channels import engine_frames, parameter_frames
from playalike.wire.actions import behaviour_name

BUILD_TIMEOUT = 60.0
EDITOR_TIMEOUT = 600.0

_EDITOR = re.compile(r"editor(?::(\d{1,9}))?(?:\?.*)?")

logger = logging.getLogger(__name__)


def open_game(
    address: str | Path,
    *,
    seed: int = 0,
    agents: int = 64,
    builds: int = 1,
    behaviour: str | None = None,
    served: bool = False,
    screen: bool = False,
    like: GameSpec | None = None,
    log_folder: str | Path | None = None,
    timeout: float | None = None,
    start_timeout: float | None = None,
    time_scale: float = 20.0,
    watch: bool = False,
    restarts: int = 0,
) -> Game:
    """Start or join a game, and learn its spec. Close it when done; docs/games.md has the details.

    A Python game has `agents` agents. It runs in this process unless it is `served` or has several
    `builds`. `like`, the spec of some recordings or a model, picks the behaviour and says whether
    a build must draw. The `zz_screen` sensor is there only with `screen`. A game may be silent for
    `timeout` seconds in play, and for `start_timeout` before its first decision. A Unity game
    runs at `time_scale`, or with `watch` in its own window at its own speed. A process that is
    lost in play is started again up to `restarts` times, and its agents' episodes are `dropped`.
    """
    address = str(address)
    require_within("agents", agents, 1, MAX_AGENTS)
    require_within("builds", builds, 1, MAX_BUILDS)
    require_within("seed", seed, 0, math.inf)
    require_within("restarts", restarts, 0, math.inf)
    require_within("time scale", time_scale, 1, 100)
    wanted = Wanted(behaviour and behaviour_name(behaviour), like)
    editor = _EDITOR.fullmatch(address)
    patience = _patience(timeout, start_timeout, EDITOR_TIMEOUT if editor else BUILD_TIMEOUT)
    connection = Connection(
        address, patience, copies=builds, seed=seed, screen=screen, restarts=restarts
    )
    logs = None if log_folder is None else Path(log_folder)
    if address.startswith(PREFIXES):
        start = find_python_game(address)
        if served or builds > 1:
            program = _serving_program(address, agents, screen, logs)
            return UnityGame(replace(connection, program=program), wanted)
        return _with_behaviour(start(agents, seed, screen), wanted, address)
    # A "?" that is part of a real file's name starts no options.
    is_literal = not editor and os.path.lexists(address)
    place, options = (address, {}) if is_literal else split_options(address)
    frames = parameter_frames(_parameters(address, options))
    frames += b"" if watch else engine_frames(time_scale)
    connection = replace(connection, name=place, frames=frames)
    if editor:
        return _join_editor(connection, int(editor[1] or protocol.EDITOR_PORT), wanted)
    if not place:
        raise InputError("GAME is empty. Give editor, the path of a build, example:NAME or gym:ID.")
    program = Program([str(find_program(Path(place).expanduser()))], log_folder=logs)
    if watch or screen or (like and any(map(is_camera, like.own_sensors))):
        return UnityGame(replace(connection, program=program), wanted)
    return _launch_without_graphics(connection, program, wanted)


def _join_editor(connection: Connection, port: int, wanted: Wanted) -> Game:
    require_within("the editor's port", port, 1, 65535)
    if connection.copies > 1:
        raise InputError("There is only one editor. To run several copies, give a build as GAME.")
    return UnityGame(replace(connection, name="The Unity editor", port=port), wanted)


def _launch_without_graphics(connection: Connection, program: Program, wanted: Wanted) -> Game:
    """That is faster and needs no display, but a camera would see only grey."""
    headless = replace(program, arguments=[*program.arguments, "-nographics", "-batchmode"])
    game = UnityGame(replace(connection, program=headless), wanted)
    if not any(map(is_camera, game.spec.sensors)):
        return game
    game.close()
    logger.info("%s has a camera, so it is starting again with graphics.", connection.name)
    return UnityGame(replace(connection, program=program), wanted)


def _serving_program(address: str, agents: int, screen: bool, logs: Path | None) -> Program:
    arguments = [sys.executable, "-P", "-m", "playalike_cli", "serve", address]
    arguments += ["--agents", str(agents), *(["--screen"] if screen else [])]
    environment = {
        # Whatever game this process can import, the served one can.
        "PYTHONPATH": os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path),
        "PYTHONUNBUFFERED": "1",
        "PYTHONIOENCODING": "utf-8",
    }
    return Program(arguments, environment, logs)


def _with_behaviour(game: Game, wanted: Wanted, address: str) -> Game:
    try:
        wanted.choose({game.spec.behaviour: game.spec}, 0, address, is_final=True)
    except InputError:
        game.close()
        raise
    return game


def _patience(timeout: float | None, start_timeout: float | None, default: float) -> Patience:
    step = default if timeout is None else timeout
    start = max(step, default) if start_timeout is None else start_timeout
    for seconds in (step, start):
        require_within("timeout", seconds, 0.1, 86400)
    return Patience(start, step)


def _parameters(address: str, options: Mapping[str, str]) -> dict[str, float]:
    parameters = {}
    for name, text in options.items():
        try:
            parameters[name] = float(text)
        except ValueError:
            parameters[name] = math.nan
        if not name.isascii() or not abs(parameters[name]) <= float(np.finfo(np.float32).max):
            raise InputError(
                f"{address} sets {name}={text}. An environment parameter of a Unity game has an "
                "ASCII name and a number for its value."
            )
    return parameters

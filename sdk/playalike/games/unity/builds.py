"""Finds the program in a build for Windows, macOS or Linux."""

import os
import plistlib
import sys
from pathlib import Path
from xml.parsers.expat import ExpatError

from playalike.errors import InputError

_SUFFIXES = {"win32": (".exe",), "darwin": (".app",), "linux": (".x86_64", ".x86", ".arm64")}
_SYSTEMS = {"win32": "Windows", "darwin": "macOS", "linux": "Linux"}


def find_program(path: Path, system: str = sys.platform) -> Path:
    """`path` is the program, the program without its suffix, a macOS bundle or a build's folder."""
    suffixed = [Path(f"{path}{suffix}") for suffix in _SUFFIXES.get(system, ())]
    found = next((one for one in (path, *suffixed) if one.is_file() or _is_bundle(one)), None)
    if found is None and path.is_dir():
        found = _only_build_in(path, system)
    if found is None:
        raise InputError(
            f"There is no build at {path}. GAME is editor, the path of a build, example:NAME "
            "or gym:ID."
        )
    if (built_for := _built_for(found)) not in (None, system):
        raise InputError(
            f"{found} is a build for {_SYSTEMS[built_for]}. Build the game for "
            f"{_SYSTEMS.get(system, system)}, or use editor."
        )
    program = _program_of_bundle(found) if found.is_dir() else found
    if system != "win32" and not os.access(program, os.X_OK):
        raise InputError(f"{program} is not executable. If it is the game, run chmod +x on it.")
    return program.absolute()


def _is_bundle(path: Path) -> bool:
    return (path / "Contents" / "MacOS").is_dir()


def _built_for(path: Path) -> str | None:
    if path.is_dir():
        return "darwin"
    suffix = path.suffix.lower()
    return next((name for name in ("win32", "linux") if suffix in _SUFFIXES[name]), None)


def _only_build_in(folder: Path, system: str) -> Path:
    builds = [path for path in sorted(folder.iterdir()) if _is_build(path)]
    builds = [path for path in builds if _built_for(path) in (None, system)] or builds
    # Unity puts Game_Data beside Game.exe, which tells it from tools in the same folder.
    builds = [path for path in builds if _has_data(path)] or builds
    if len(builds) == 1:
        return builds[0]
    if builds:
        names = ", ".join(path.name for path in builds)
        raise InputError(f"{folder} holds several builds: {names}. Give the path of one.")
    if (folder / "ProjectSettings").is_dir():
        raise InputError(
            f"{folder} is a Unity project, not a build. Build it first, or use editor as the GAME."
        )
    raise InputError(f"There is no build in the folder {folder}. Give the path of the program.")


def _is_build(path: Path) -> bool:
    if path.is_dir():
        return _is_bundle(path)
    if path.name.startswith(("UnityCrashHandler", ".")):
        return False
    return _built_for(path) is not None or (not path.suffix and _has_data(path))


def _has_data(path: Path) -> bool:
    return path.with_name(f"{path.stem}_Data").is_dir()


def _program_of_bundle(bundle: Path) -> Path:
    """The program has the product's name, which need not be the bundle's."""
    folder = bundle / "Contents" / "MacOS"
    programs = [path for path in folder.iterdir() if path.is_file() and path.name[0] != "."]
    if len(programs) == 1:
        return programs[0]
    try:
        listing = plistlib.loads((bundle / "Contents" / "Info.plist").read_bytes())
        return folder / str(listing["CFBundleExecutable"])
    except (OSError, ValueError, KeyError, ExpatError) as error:
        raise InputError(
            f"{bundle} does not say which program to run. Give its path, inside {folder}."
        ) from error

"""Checks that the native libraries load."""

import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

from playalike.doctoring.diagnosis import Check, ok, problem
from playalike.errors import RunError

LIBRARIES = {
    "numpy": "numpy",
    "grpc": "grpcio",
    "google.protobuf": "protobuf",
    "onnx": "onnx",
    "onnxruntime": "onnxruntime",
    "torch": "torch",
}


def check_installation() -> list[Check]:
    installation = f"{version('playalike')} on Python {platform.python_version()}, {sys.executable}"
    with ThreadPoolExecutor() as pool:
        return [ok("Playalike", installation), *pool.map(_check_library, LIBRARIES)]


def _check_library(module: str) -> Check:
    """In a process of its own, because a broken native library can crash whoever loads it."""
    package = LIBRARIES[module]
    command = [sys.executable, "-P", "-c", f"import {module}"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode == 0:
        return ok(package, version(package))
    cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
    remedy = f"Run: python -m pip install --force-reinstall {package}"
    return problem(package, f"cannot be loaded ({cause}). {remedy}", RunError.exit_status)

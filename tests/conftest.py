import os
import subprocess
import sys
from pathlib import Path

import pytest

# Tests run side by side, so a library's own threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYALIKE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def reference(variable, what):
    if variable not in os.environ:
        pytest.skip(f"set {variable} to {what}")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def unity_files():
    return reference("PLAYALIKE_UNITY_FILES", "a folder of .demo and .onnx files written by Unity")


@pytest.fixture(scope="session")
def unity_operators():
    return reference("PLAYALIKE_UNITY_OPERATORS", "a list of the ONNX operators that Unity imports")


@pytest.fixture(scope="session")
def stock_mlagents():
    return reference("PLAYALIKE_STOCK_MLAGENTS", "the prefix of a Python with mlagents 1.1.0")


@pytest.fixture(scope="session")
def unity_assemblies():
    return reference("PLAYALIKE_UNITY_ASSEMBLIES", "a folder of Unity 6 and ML-Agents assemblies")


@pytest.fixture(scope="session")
def human_play():
    return reference("PLAYALIKE_HUMAN_PLAY", "a folder that holds flower-hunter.npz")


@pytest.fixture(scope="session")
def playalike_command():
    """Runs the command in its own process, as a user would."""

    def run(*arguments, status=0):
        command = [sys.executable, "-m", "playalike_cli", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run

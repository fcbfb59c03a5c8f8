import json
import subprocess
import sys

import pytest

from tests.sdk.recordings.takes import make_take

LOADED = """
import sys
from playalike_cli.main import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""


def modules_loaded(*arguments):
    command = [sys.executable, "-c", LOADED, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


@pytest.mark.parametrize("arguments", [("--help",), ("train", "--help")])
def test_help_imports_nothing_numeric(arguments):
    assert not modules_loaded(*arguments) & {"numpy", "torch", "scipy", "onnxruntime"}


def test_recording_does_not_import_torch(tmp_path):
    options = "--persona", "jump", "--scripted", "--episodes", 1, "--out", tmp_path
    loaded = modules_loaded("record", "example:navigation", *options)
    assert "numpy" in loaded
    assert "torch" not in loaded


def test_looking_at_recordings_imports_no_large_library(tmp_path):
    make_take(tmp_path)
    large = {"torch", "scipy", "pandas", "av", "grpc", "onnx", "onnxruntime"}
    for command in ("inspect", "episodes"):
        assert not modules_loaded(command, tmp_path) & large


def test_no_function_that_does_not_train_imports_torch():
    code = (
        "import sys, playalike, playalike_trainers as trainers\n"
        "[getattr(playalike, name) for name in playalike.__all__]\n"
        "trainers.discover, trainers.restyle\n"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_wrong_input_gets_one_message_and_status_2(playalike_command, tmp_path):
    done = playalike_command("inspect", tmp_path / "nothing", "--json", status=2)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)


def test_quickstart_does_the_whole_job(playalike_command, tmp_path):
    out = tmp_path / "first run é"
    done = playalike_command("quickstart", "--out", out, "--minutes", 0.6, "--json")
    result = json.loads(done.stdout)
    assert result["training"]["personas"] == ["jump", "strafe", "zigzag"]
    assert len(result["playtest"]["mixes"]) == 3
    for name in ("persona.onnx", "report.html", "playtest/report.html", "playtest/results.json"):
        assert (out / name).stat().st_size > 1000
    assert "already holds a run" in playalike_command("quickstart", "--out", out, status=2).stderr

import subprocess
import sys


def test_the_telemetry_of_onnxruntime_is_switched_off_before_it_loads(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    code = (
        "import os, sys, playalike\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"1", b"False"]

import json

import pytest

from playalike import record
from playalike.doctoring import connection, doctor, installation
from tests.sdk.games.tiny import ADDRESS
from tests.sdk.games.unity.stand_in import served_build


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(installation, "LIBRARIES", {"json": "playalike"})
    monkeypatch.setattr(connection, "TRIAL_STEPS", 10)


def by_subject(diagnosis):
    return {check.subject: check for check in diagnosis.checks}


def test_a_sound_build_without_the_bridge_gets_only_notes(tmp_path, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://user:secret@127.0.0.1:9")
    monkeypatch.setenv("no_proxy", "")
    diagnosis = doctor(served_build(tmp_path / "game", ADDRESS, "--agents", 2, "--no-bridge"))
    checks = by_subject(diagnosis)
    assert diagnosis.exit_status == 0
    assert [checks[one].verdict for one in ("Probe", "Slider", "Proxy")] == ["note"] * 3
    assert "Buffer [3, 2]" in checks["Sensors"].message
    assert "secret" not in diagnosis.describe()


def test_recordings_of_another_game_are_a_problem(tmp_path):
    record("example:navigation", persona="jump", out=tmp_path, scripted=True, episodes=1)
    assert doctor("example:navigation", recordings=tmp_path).exit_status == 0
    diagnosis = doctor(ADDRESS, recordings=tmp_path)
    assert diagnosis.exit_status == 2
    assert "decision period 4 in the second" in by_subject(diagnosis)["Recordings"].message


def test_a_library_that_does_not_load_is_named(monkeypatch):
    monkeypatch.setattr(installation, "LIBRARIES", {"no_such_module": "some-package"})
    diagnosis = doctor()
    assert diagnosis.exit_status == 3
    assert "--force-reinstall some-package" in diagnosis.describe()


def test_the_command_reports_a_missing_build(playalike_command, tmp_path):
    done = playalike_command("doctor", tmp_path / "nowhere", "--json", status=2)
    *installation, game = json.loads(done.stdout)["checks"]
    assert "problem" not in {check["verdict"] for check in installation}
    assert "There is no build at" in game["message"]

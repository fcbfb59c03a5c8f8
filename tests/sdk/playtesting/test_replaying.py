from pathlib import Path

import pytest

from playalike.errors import InputError
from playalike.games.spec import ActionSpec
from playalike.playtesting.replaying import replay
from tests.sdk.playtesting.field import address


@pytest.mark.parametrize("zone", ["trap", "hole", "exception", "anonymous", "nan", "crash"])
def test_a_finding_happens_again_until_the_game_is_mended(play, zone):
    results = play({zone: (20, 2)}, episodes=6, restarts=3)
    folder, name = Path(results.report).parent, results.findings[0].id
    again = replay(folder, name)
    assert (again.reproduced, again.diverged_at, again.exit_status) == (True, None, 1)
    assert not replay(folder, name, game=address()).reproduced


@pytest.mark.parametrize("field", [{"probe": 0, "limit": 600}, {"staggered": 3}], ids=str)
def test_a_replay_says_where_the_game_diverges(play, field):
    results = play({"trap": (20, 2), **field}, episodes=20)
    assert replay(results.report, results.findings[0].id).diverged_at is None
    mended = replay(results.report, results.findings[0].id, game=address(**field))
    assert 35 < mended.diverged_at < 100
    assert f"diverged from the playtest at decision {mended.diverged_at}" in mended.describe()


def test_a_command_from_an_earlier_report_still_works(play, tmp_path):
    old = play({"nan": (20, 2)}, out=tmp_path).findings[0]
    play(out=tmp_path)
    assert replay(tmp_path, old.id).reproduced


def test_a_wrong_id_game_or_file_is_named(play, tmp_path, monkeypatch):
    name = play({"nan": (20, 2)}, out=tmp_path).findings[0].id
    with pytest.raises(InputError, match=f"Its replays are: {name}"):
        replay(tmp_path, "../1")
    monkeypatch.setattr("tests.sdk.playtesting.field.ACTIONS", ActionSpec(continuous=2))
    with pytest.raises(InputError, match="other actions"):
        replay(tmp_path, name)
    (tmp_path / f"replays/{name}.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match="damaged"):
        replay(tmp_path, name)

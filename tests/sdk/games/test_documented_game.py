import re

from playalike.games.address import open_game
from playalike.games.conformance import check_game
from tests.sdk.games.unity.stand_in import ROOT


def test_the_game_in_the_manual_keeps_to_the_interface(tmp_path, monkeypatch):
    page = (ROOT / "docs/games.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "line.py").write_text(next(block for block in blocks if "class Line" in block))
    monkeypatch.syspath_prepend(tmp_path)
    trial = check_game(open_game("python:line:Line"), twin=open_game("python:line:Line"))
    assert trial.faults == []
    assert trial.episodes > 0

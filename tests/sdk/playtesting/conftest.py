import itertools

import pytest

from playalike.playtesting.command import playtest
from tests.sdk.playtesting.field import address, write_model


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("models") / "persona.onnx")


@pytest.fixture
def play(model, tmp_path):
    """Playtests the field with these options, in this process and into a new folder."""
    folders = (tmp_path / f"out{number}" for number in itertools.count())

    def run(field=None, *, model=model, **options):
        options = {"episodes": 30, "served": False, "out": next(folders), **options}
        return playtest(model, game=address(**field or {}), **options)

    return run

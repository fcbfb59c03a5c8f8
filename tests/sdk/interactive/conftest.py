import pytest

from tests.sdk.interactive.puppet import Puppet


@pytest.fixture
def person(monkeypatch):
    """Takes what a person does while each picture is up; gives the actions that the game gets."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def does(*inputs):
        monkeypatch.setattr(Puppet, "inputs", list(inputs))
        monkeypatch.setattr(Puppet, "played", [])
        return Puppet.played

    return does

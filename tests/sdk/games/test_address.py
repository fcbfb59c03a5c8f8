import pytest

from playalike.errors import InputError
from playalike.games.address import open_game
from tests.sdk.games.tiny import ADDRESS


@pytest.mark.parametrize(
    ("address", "options", "message"),
    [
        ("", {}, "GAME is empty"),
        ("example:nope", {}, "no game example:nope. The games are: .*navigation"),
        (f"{ADDRESS}?colour=red", {"served": True}, "no option 'colour'.*\n  fail: raise"),
        (f"{ADDRESS}?fail", {}, r"as \?name=value"),
        (f"{ADDRESS}?fail=a&fail=b", {}, "each option once"),
        ("python:no_such_module:Game", {}, "cannot be imported"),
        ("python:json:dumps", {}, "not a subclass"),
        ("gym:Nope-v0", {}, "Gymnasium cannot make 'Nope-v0'"),
        ("gym:Nope-v0", {"served": True}, "^Gymnasium cannot make 'Nope-v0'"),
        ("gym:CartPole-v1?wheels=3", {}, "wheels"),
        (ADDRESS, {"behaviour": "Other"}, "no behaviour named 'Other'. It has: Relay"),
        (ADDRESS, {"agents": 10**9}, "from 1 to 4,096"),
        (ADDRESS, {"timeout": float("nan")}, "timeout"),
        ("editor", {"builds": 2}, "only one editor"),
        ("editor:70000", {}, "from 1 to 65,535"),
        ("editor?speed=fast", {}, "a number for its value"),
        ("editor?speed=1e99", {}, "a number for its value"),
    ],
)
def test_a_wrong_address_is_refused_with_a_remedy(address, options, message):
    with pytest.raises(InputError, match=message):
        open_game(address, **options)

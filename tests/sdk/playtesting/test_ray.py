"""A local Ray cluster of two nodes, one of which is killed in the middle of the playtest."""

import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from playalike.errors import InputError, RunError
from playalike.playtesting.command import playtest
from tests.sdk.playtesting.field import Field

GAME = "python:tests.sdk.playtesting.test_ray:GatedField?hole=20,2"


class GatedField(Field):
    """Says that it is under way, and then waits for the test to open the gate."""

    def step(self, actions):
        gate = Path(os.environ["FIELD_GATE"])
        if self.ticks == 10:
            gate.with_name(f"playing-{os.getpid()}").touch()
            while not gate.exists():
                time.sleep(0.1)
        return super().step(actions)


@pytest.fixture(autouse=True)
def ray_on_loopback(monkeypatch):
    """Ray reads these when it is first imported."""
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    pytest.importorskip("ray", reason="install the extra `ray`")


@pytest.fixture
def cluster(monkeypatch, pytestconfig, tmp_path):
    from ray.cluster_utils import Cluster

    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv("FIELD_GATE", str(tmp_path / "gate"))
    # Even with the dashboard and usage statistics off, that process asks cloud metadata services.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    nodes = Cluster(enable_token_auth=False)
    checks = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
    nodes.add_node(node_ip_address="127.0.0.1", no_monitor=True, _system_config=checks)
    yield nodes
    (tmp_path / "gate").touch()
    nodes.shutdown()


def test_a_playtest_outlives_a_node_and_gives_the_results_of_a_local_one(cluster, model, tmp_path):
    doomed = cluster.add_node(node_ip_address="127.0.0.1")
    options = {"game": GAME, "episodes": 20, "builds": 2}
    with ThreadPoolExecutor() as pool:
        spread = pool.submit(playtest, model, out=tmp_path / "a", ray=cluster.address, **options)
        while len(list(tmp_path.glob("playing-*"))) < 2 and not spread.done():
            time.sleep(0.1)
        cluster.remove_node(doomed, allow_graceful=False)
        (tmp_path / "gate").touch()
    results = spread.result()
    assert len(list(tmp_path.glob("playing-*"))) == 3
    local = playtest(model, out=tmp_path / "b", served=False, **options)
    assert results.mixes == local.mixes
    assert [(f.kind, f.position, f.count) for f in results.findings] == [
        ("out_of_world", local.findings[0].position, local.findings[0].count)
    ]
    with pytest.raises(InputError, match="no game example:nothing"):
        playtest(model, game="example:nothing", out=tmp_path / "c", ray=cluster.address)


def test_a_cluster_that_is_not_there_is_named_at_once(model, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(RunError, match=f"No Ray cluster answers at {address}"):
            playtest(model, game=GAME, out=tmp_path, ray=address)


def test_a_playtest_never_starts_a_cluster_of_its_own(model, tmp_path, monkeypatch):
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    with pytest.raises(InputError, match="use --builds"):
        playtest(model, game=GAME, out=tmp_path, ray="local")

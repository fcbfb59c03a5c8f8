"""A local Ray cluster of two nodes, one of which is killed in the middle of the playtest."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from playalike.errors import InputError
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


@pytest.fixture
def cluster(monkeypatch, pytestconfig, tmp_path):
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Listen on loopback.
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    monkeypatch.setenv("FIELD_GATE", str(tmp_path / "gate"))
    utilities = pytest.importorskip("ray.cluster_utils", reason="install the extra `ray`")
    # Even with the dashboard and usage statistics off, that process asks cloud metadata services.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    nodes = utilities.Cluster(enable_token_auth=False)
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

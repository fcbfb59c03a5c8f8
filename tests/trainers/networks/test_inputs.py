import pytest
import torch

from playalike.games.spec import Sensor
from playalike_trainers.networks.inputs import Ramps, ramps_for


def fitted(*columns):
    ramps, rows = Ramps(len(columns), 4), torch.stack(columns, dim=1)
    ramps.fit(rows)
    ramps.fit(rows)
    return ramps, rows


def test_ramps_share_the_recorded_values_equally_whatever_stands_for_none():
    values = torch.cat([torch.zeros(900), torch.linspace(1, 3, 101) ** 3])
    ramps, rows = fitted(values)
    assert ramps.starts[0].tolist() == pytest.approx([1, 1.5**3, 2**3, 2.5**3], rel=1e-4)
    assert ramps(rows).mean(dim=0).tolist() == pytest.approx([0] * 4, abs=1e-5)
    low, high = ramps(torch.tensor([[1.5**3], [2.0**3]]))
    assert (high - low).tolist() == pytest.approx([0, 1, 0, 0], abs=1e-4)


def test_a_flag_or_a_constant_gets_none():
    ramps, rows = fitted(torch.arange(50.0) % 2, torch.ones(50))
    assert not ramps(rows + 0.5).any()


def test_only_a_few_plain_values_get_ramps():
    few, many, entities = Sensor("a", (26,)), Sensor("b", (200,)), Sensor("c", (4, 3))
    assert ramps_for([few]) > 0
    assert ramps_for([few, many]) == ramps_for([few, entities]) == 0

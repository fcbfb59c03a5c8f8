"""Fixed scalings that bring each kind of sensor to a size that a network can learn from."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from playalike.games.spec import Sensor, Voxels

MOST_DEVIATIONS = 5.0
RAMPS_A_VALUE, MOST_RAMPED_VALUES = 12, 64


class Standardiser(nn.Module):
    """Scales the last axis by the recordings' mean and deviation."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, rows: Tensor) -> None:
        if len(rows) < 2 or not rows.shape[1]:
            return
        deviation, mean = torch.std_mean(rows.double(), dim=0)
        # Rounding noise on a constant must not be blown up into a signal.
        size = mean.abs().clamp(min=1)
        self.mean.copy_(mean)
        self.scale.copy_(1 / torch.where(deviation > 1e-5 * size, deviation, size))

    def forward(self, rows: Tensor) -> Tensor:
        return ((rows - self.mean) * self.scale).clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS)


class Vectors(nn.Module):
    """All plain vector sensors (rays and stacks among them), joined and standardised."""

    def __init__(self, sensors: Sequence[Sensor]) -> None:
        super().__init__()
        self.indices = [index for index, sensor in enumerate(sensors) if sensor.is_plain_vector]
        self.width = sum(sensors[index].size for index in self.indices)
        self.standardise = Standardiser(self.width)

    def fit(self, observations: Sequence[Tensor]) -> None:
        if self.width:
            self.standardise.fit(self._joined(observations))

    def forward(self, observations: Sequence[Tensor]) -> Tensor:
        scaled: Tensor = self.standardise(self._joined(observations))
        return scaled

    def _joined(self, observations: Sequence[Tensor]) -> Tensor:
        return joined([observations[index] for index in self.indices])


class Ramps(nn.Module):
    """Cuts each value's recorded range into equally busy stretches, each with a ramp from 0 to 1.

    A small network is slow to learn a sharp edge, such as where a door is, from the value alone.
    """

    starts: Tensor
    slopes: Tensor
    means: Tensor

    def __init__(self, values: int, count: int) -> None:
        super().__init__()
        self.width = values * count
        for name in ("starts", "slopes", "means"):
            self.register_buffer(name, torch.zeros(values, count))

    def fit(self, rows: Tensor) -> None:
        count = self.starts.shape[1]
        for column, values in enumerate(rows.T):
            distinct, repeats = values.unique(return_counts=True)
            if len(distinct) > count:
                # The commonest value often stands for "none", and would take most of the ramps.
                others = values[values != distinct[repeats.argmax()]]
                edges = others.quantile(torch.linspace(0, 1, count + 1, device=rows.device))
                self.starts[column] = edges[:-1]
                self.slopes[column] = torch.where(edges.diff() > 1e-3, 1 / edges.diff(), 0)
        self.means += self(rows).mean(dim=0).view_as(self.means)

    def forward(self, rows: Tensor) -> Tensor:
        ramps = ((rows.unsqueeze(2) - self.starts) * self.slopes).clamp(0, 1)
        return (ramps - self.means).flatten(1)


def ramps_for(sensors: Sequence[Sensor]) -> int:
    """Only an agent with a few values and nothing else gets any: its network has time to spare."""
    is_small = sum(sensor.size for sensor in sensors) <= MOST_RAMPED_VALUES
    return RAMPS_A_VALUE * (is_small and all(sensor.is_plain_vector for sensor in sensors))


def joined(parts: Sequence[Tensor]) -> Tensor:
    """Join along the last axis, leaving no needless operator in the exported graph."""
    return parts[0] if len(parts) == 1 else torch.cat(list(parts), dim=parts[0].dim() - 1)


def finite(values: Tensor) -> Tensor:
    """Zero in place of NaN, which one bad observation would otherwise leave in the memory."""
    return torch.where(values.abs() < 1e30, values, values.new_zeros(()))


def present(entities: Tensor) -> Tensor:
    """(n, entities, 1): 1 for an entity, 0 for a row of padding."""
    return entities.abs().sum(dim=2, keepdim=True).sign()


class OneHot(nn.Module):
    """Class numbers (n, cells) to (n, classes - 1, cells): -1 for a cell's class, else 0."""

    classes: Tensor

    def __init__(self, voxels: Voxels) -> None:
        super().__init__()
        classes = torch.arange(1, max(voxels.classes, 2), dtype=torch.float32)
        self.register_buffer("classes", classes[:, None], persistent=False)
        self.count = len(classes)

    def forward(self, cells: Tensor) -> Tensor:
        # In place and in floats, this is ten times quicker in torch than comparing and casting.
        return (cells.unsqueeze(1) - self.classes).abs_().sub_(1).clamp_(max=0)

"""The default encoder: a light reader for each kind of sensor, side by side."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from playalike.games.spec import Sensor, Voxels
from playalike_trainers.networks.inputs import OneHot, Ramps, Standardiser, Vectors, joined, present


class Reader(nn.Module):
    """Turns one sensor's (n, *shape) into (n, width)."""

    width: int

    def fit(self, observation: Tensor) -> None:
        """Take any fixed scaling from a sample of the recordings."""


class EntityReader(Reader):
    """Reads each entity with the same weights and adds up what it finds."""

    def __init__(self, sensor: Sensor, width: int = 48) -> None:
        super().__init__()
        self.width = width
        self.standardise = Standardiser(sensor.shape[1])
        self.layers = nn.Sequential(
            self.standardise,
            nn.Linear(sensor.shape[1], width),
            nn.ReLU(inplace=True),
            nn.Linear(width, width),
            nn.ReLU(inplace=True),
        )

    def fit(self, observation: Tensor) -> None:
        self.standardise.fit(observation[present(observation)[..., 0] > 0])

    def forward(self, entities: Tensor) -> Tensor:
        pooled: Tensor = (self.layers(entities) * present(entities)).sum(dim=1)
        return pooled


class VoxelReader(Reader):
    """A weight for each class in each cell: far cheaper than convolution on a map this small."""

    def __init__(self, sensor: Sensor, voxels: Voxels, width: int = 32) -> None:
        super().__init__()
        self.width = width
        flags = OneHot(voxels)
        project = nn.Linear(flags.count * sensor.size, width)
        self.layers = nn.Sequential(flags, nn.Flatten(), project, nn.ReLU())

    def forward(self, cells: Tensor) -> Tensor:
        features: Tensor = self.layers(cells)
        return features


class ImageReader(Reader):
    """Strided convolutions down to at most 6×6, for cameras and grid sensors of any size."""

    mean: Tensor
    scale: Tensor

    def __init__(self, sensor: Sensor, width: int = 128) -> None:
        super().__init__()
        self.width = width
        channels, rows, columns = sensor.shape
        self.register_buffer("mean", torch.zeros(channels, 1, 1))
        self.register_buffer("scale", torch.ones(channels, 1, 1))
        layers: list[nn.Module] = []
        while max(rows, columns) > 6:
            stride = 4 if min(rows, columns) >= 48 else 2
            filters = 32 if layers else 16
            layers += [nn.Conv2d(channels, filters, stride + 1, stride, stride // 2), nn.ReLU()]
            channels, rows, columns = filters, -(-rows // stride), -(-columns // stride)
        self.layers = nn.Sequential(
            *layers, nn.Flatten(), nn.Linear(channels * rows * columns, width), nn.ReLU()
        )

    def fit(self, observation: Tensor) -> None:
        deviation, mean = torch.std_mean(observation, dim=(0, 2, 3), correction=0)
        self.mean.copy_(mean[:, None, None])
        self.scale.copy_(1 / deviation.clamp(min=0.1)[:, None, None])

    def forward(self, images: Tensor) -> Tensor:
        features: Tensor = self.layers((images - self.mean) * self.scale)
        return features


class Encoder(nn.Module):
    """Turns a game's own sensors into (n, width). `vectors` are the standardised plain ones."""

    width: int

    def __init__(self, sensors: Sequence[Sensor], ramps: int = 0) -> None:
        super().__init__()
        self.vectors = Vectors(sensors)
        self.ramps = Ramps(self.vectors.width, ramps) if ramps else None
        self.indices = [i for i in range(len(sensors)) if i not in self.vectors.indices]
        self.readers: Sequence[Reader] = nn.ModuleList(  # type: ignore[assignment]
            self.reader_for(sensors[index]) for index in self.indices
        )
        self.width = self.vectors.width * (1 + ramps) + sum(reader.width for reader in self.readers)

    def reader_for(self, sensor: Sensor) -> Reader:
        if sensor.voxels is not None:
            return VoxelReader(sensor, sensor.voxels)
        return EntityReader(sensor) if len(sensor.shape) == 2 else ImageReader(sensor)

    def fit(self, observations: Sequence[Tensor]) -> None:
        self.vectors.fit(observations)
        if self.ramps is not None:
            self.ramps.fit(self.vectors(observations))
        for index, reader in zip(self.indices, self.readers, strict=True):
            reader.fit(observations[index])

    def forward(self, observations: Sequence[Tensor]) -> Tensor:
        parts = [self.vectors(observations)] if self.vectors.width else []
        if self.ramps is not None:
            parts.append(self.ramps(parts[0]))
        parts += [
            reader(observations[index])
            for index, reader in zip(self.indices, self.readers, strict=True)
        ]
        return joined(parts)

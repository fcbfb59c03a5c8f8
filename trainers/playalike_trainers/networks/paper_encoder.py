"""The MultiGAIL paper's encoder: a transformer over entities and 3D convolutions over voxels.

Our copy of the paper lacks the embedding size and the number of heads; 128 and 4 are ours.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from playalike.games.spec import Sensor, Voxels
from playalike_trainers.networks.encoders import Encoder, EntityReader, Reader
from playalike_trainers.networks.inputs import OneHot, joined, present

EMBEDDING = 128
HEADS = 4
CLASS_EMBEDDING = 8
FILTERS = (32, 64, 128)


class PaperEncoder(Encoder):
    def __init__(self, sensors: Sequence[Sensor]) -> None:
        super().__init__(sensors)
        self.embed_self = nn.Linear(max(self.vectors.width, 1), EMBEDDING)
        # The self-embedding reaches the output through the transformer, where there is one.
        self.has_entities = any(isinstance(reader, _Transformer) for reader in self.readers)
        self.width = sum(reader.width for reader in self.readers)
        self.width += 0 if self.has_entities else EMBEDDING

    def reader_for(self, sensor: Sensor) -> Reader:
        if sensor.voxels is not None:
            return _VoxelConvolutions(sensor, sensor.voxels)
        return _Transformer(sensor) if len(sensor.shape) == 2 else super().reader_for(sensor)

    def forward(self, observations: Sequence[Tensor]) -> Tensor:
        if self.vectors.width:
            vectors = self.vectors(observations)
        else:
            vectors = torch.zeros_like(observations[0].flatten(1)[:, :1])
        own = self.embed_self(vectors).relu()
        parts = [] if self.has_entities else [own]
        for index, reader in zip(self.indices, self.readers, strict=True):
            extra = [own] if isinstance(reader, _Transformer) else []
            parts.append(reader(observations[index], *extra))
        return joined(parts)


class _Transformer(EntityReader):
    """One encoder layer, written out because Unity imports no attention operator."""

    def __init__(self, sensor: Sensor) -> None:
        super().__init__(sensor, EMBEDDING)
        del self.layers[3:]
        self.entities = sensor.shape[0]
        self.width = width = 2 * EMBEDDING
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.feed = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))

    def forward(self, entities: Tensor, own: Tensor) -> Tensor:  # type: ignore[override]
        mask = present(entities)
        embedded = self.layers(entities)
        tokens = joined([own.unsqueeze(1) + torch.zeros_like(embedded), embedded])
        tokens = self.norms[0](tokens + self._attend(tokens, mask))
        tokens = self.norms[1](tokens + self.feed(tokens))
        # Padding keeps a sliver of weight, so that an empty list still passes `own` on.
        weights = mask + 1e-4
        pooled: Tensor = (tokens * weights).sum(dim=1) / weights.sum(dim=1)
        return pooled

    def _attend(self, tokens: Tensor, mask: Tensor) -> Tensor:
        size = self.width // HEADS
        queries, keys, values = (
            part.reshape(-1, self.entities, HEADS, size).transpose(1, 2)
            for part in self.project(tokens).split(self.width, dim=2)
        )
        scores = queries @ keys.transpose(2, 3) * size**-0.5
        scores = scores + (mask.reshape(-1, 1, 1, self.entities) - 1) * 30
        attended = (scores.softmax(dim=3) @ values).transpose(1, 2)
        merged: Tensor = self.merge(attended.reshape(-1, self.entities, self.width))
        return merged


class _VoxelConvolutions(Reader):
    def __init__(self, sensor: Sensor, voxels: Voxels) -> None:
        super().__init__()
        self.flags = OneHot(voxels)
        stacked = sensor.size // torch.Size(voxels.shape).numel()
        self.shape = (stacked * CLASS_EMBEDDING, *voxels.shape)
        self.embed = nn.Conv1d(self.flags.count, CLASS_EMBEDDING, 1)
        layers: list[nn.Module] = []
        for channels, filters in pairwise((self.shape[0], *FILTERS)):
            layers += [nn.Conv3d(channels, filters, 3, stride=2, padding=1), nn.LeakyReLU()]
        self.layers = nn.Sequential(*layers, nn.Flatten())
        self.width = self.layers(torch.zeros(1, *self.shape)).shape[1]

    def forward(self, cells: Tensor) -> Tensor:
        embedded = self.embed(self.flags(cells)).tanh()
        features: Tensor = self.layers(embedded.reshape(-1, *self.shape))
        return features

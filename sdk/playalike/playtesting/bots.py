"""Which mixes play, and how long each may wait."""

from collections.abc import Sequence

import numpy as np

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.playtesting.play import UNNAMED_MIX
from playalike.playtesting.results import printable
from playalike.playtesting.running import Bot
from playalike.runtime.metadata import ModelMetadata
from playalike.runtime.mix import Mix, name_mix, parse_mix
from playalike.runtime.model import Model

LEAST_PATIENCE = 5.0
PATIENCE_PER_WAIT = 1.5


def choose_bots(model: Model, mixes: Sequence[Mix], patience: float | None) -> dict[str, Bot]:
    """By name. Without `mixes`, each persona plays alone."""
    metadata, personas = model.metadata, model.personas
    if mixes and not model.has_slider:
        raise InputError(
            f"{model.path} has no persona slider, so it cannot play a mix. Leave out --mix, or "
            "give the persona.onnx from `playalike train`."
        )
    if metadata is None:
        return {UNNAMED_MIX: Bot(np.zeros(0, np.float32), patience or LEAST_PATIENCE)}
    default: list[Mix] = [metadata.fixed_mix] if metadata.fixed_mix else [{p: 1} for p in personas]
    bots = {}
    for mix in mixes or default:
        weights = parse_mix(mix, personas)
        bots[printable(name_mix(weights, personas))] = Bot(
            weights, patience or _patience(metadata, weights)
        )
    return bots


def logged_patience(metadata: ModelMetadata | None, mix: str) -> float:
    """A log may name personas that the model lacks; the most patient persona stands in."""
    if metadata is None:
        return LEAST_PATIENCE
    try:
        return _patience(metadata, parse_mix(mix, metadata.personas))
    except InputError:
        return _patience(metadata, np.ones(len(metadata.personas)))


def _patience(metadata: ModelMetadata, weights: Floats) -> float:
    waits = metadata.experience.waits if metadata.experience else {}
    playing = [name for name, weight in zip(metadata.personas, weights, strict=True) if weight > 0]
    longest = max(waits.get(name, max(waits.values(), default=0)) for name in playing)
    return max(LEAST_PATIENCE, PATIENCE_PER_WAIT * longest)

"""Mixes: one weight for each persona, written `careful=0.7,reckless=0.3`."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from playalike.arrays import Floats
from playalike.errors import InputError
from playalike.recordings.personas import tidy_persona

Mix = str | Mapping[str, float]


def parse_mix(mix: Mix, personas: Sequence[str]) -> Floats:
    """Weights in the order of `personas`, summing to 1. A bare name has weight 1."""
    example = f"Write it as {','.join(f'{name}=0.5' for name in personas[:2])}."
    weights = np.zeros(len(personas))
    named: set[str] = set()
    for name, value in _pairs(mix, personas):
        if name not in personas:
            known = ", ".join(personas) or "none"
            raise InputError(f"The mix {mix!r} names {name!r}; the model's personas are: {known}.")
        if name in named:
            raise InputError(f"The mix {mix!r} names {name!r} twice. {example}")
        named.add(name)
        try:
            weight = float(value)
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            raise InputError(
                f"The mix {mix!r} gives {name} the weight {value!r}, which is not a number from "
                f"0 up. {example}"
            )
        weights[personas.index(name)] = weight
    if isinstance(mix, str) and not named:
        raise InputError(f"The mix is empty. {example}")
    if not weights.any():
        weights[:] = 1
    return np.asarray(weights / weights.sum(), np.float32)


def name_mix(weights: Floats, personas: Sequence[str]) -> str:
    """The persona's name for a pure mix, else text that `parse_mix` reads back."""
    used = [(name, weight) for name, weight in zip(personas, weights, strict=True) if weight > 0]
    if len(used) == 1:
        return used[0][0]
    return ",".join(f"{name}={weight:.3g}" for name, weight in used)


def _pairs(mix: Mix, personas: Sequence[str]) -> list[tuple[str, str | float]]:
    if not isinstance(mix, str):
        return [(tidy_persona(name), value) for name, value in mix.items()]
    pairs: list[tuple[str, str | float]] = []
    rest = tidy_persona(mix)
    while rest:
        # A folder's name may itself hold "," or "=", so known names are looked for first.
        known = [name for name in personas if f"{rest},".startswith((f"{name}=", f"{name},"))]
        name = max(known, key=len, default=rest.split(",")[0].split("=")[0])
        value, _, rest = rest.removeprefix(name).partition(",")
        pairs.append((name.strip(), value.removeprefix("=") if value else 1.0))
        rest = rest.strip()
    return pairs

"""What a sample of a file's images tells: the order of their values, and whether they move."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from playalike.arrays import Floats
from playalike.games.spec import Sensor
from playalike.games.unity.cameras import is_camera
from playalike.recordings.demo.framing import Frames
from playalike.recordings.source import Source
from playalike.wire import mlagents_pb2 as pb
from playalike.wire.agents import AgentDecoder
from playalike.wire.batches import WireError, batch, parse
from playalike.wire.sensors import Layout

SAMPLES = 32
CLEARLY_SMOOTHER = 0.85
FROZEN_SHARE = 0.9
_FEWEST_PAIRS = 8


def settle_orders(source: Source, frames: Frames, decoder: AgentDecoder) -> None:
    """Tell `decoder` how the floats of each image lie, where no version of ML-Agents says.

    Neighbouring cells of a real image are alike, and reading it in the wrong order parts them.
    """
    decoder.layouts = tuple(
        _settle(source, layout, list(_sample_images(frames, decoder, index)))
        if layout.order_assumed
        else layout
        for index, layout in enumerate(decoder.layouts)
    )


def report_still_cameras(
    source: Source, frames: Frames, count: int, sensors: tuple[Sensor, ...]
) -> None:
    """Compares the stored bytes of the first `count` records, so that no PNG is decoded."""
    cameras = [index for index, sensor in enumerate(sensors) if is_camera(sensor)]
    if not cameras or count <= _FEWEST_PAIRS:
        return
    pairs = [
        [parse(pb.AgentInfo, record.agent).observations for record in frames.read(range(i, i + 2))]
        for i in _spread(count - 1)
    ]
    # A picture is right to stay as it is while the player waits.
    moving = [pair for pair in pairs if pair[0] != pair[1] or len(sensors) == 1]
    for index in cameras:
        camera = f"{source.path}: the camera {sensors[index].name or index}"
        repeats = [
            before[index : index + 1] == after[index : index + 1] for before, after in moving
        ]
        if all(after[index : index + 1] == pairs[0][0][index : index + 1] for _, after in pairs):
            source.report(
                "constant_camera",
                f"{camera} shows one constant picture. Cameras need rendering, so record without "
                "-nographics, and check that the camera is enabled.",
            )
        elif len(repeats) >= _FEWEST_PAIRS and np.mean(repeats) >= FROZEN_SHARE:
            source.report(
                "frozen_camera",
                f"{camera} is frozen: its picture repeats in {np.mean(repeats):.0%} of the steps "
                "sampled. Check that it renders for every decision.",
            )


def _spread(count: int) -> list[int]:
    return sorted({count * sample // SAMPLES for sample in range(SAMPLES)})


def _sample_images(frames: Frames, decoder: AgentDecoder, sensor: int) -> Iterator[Floats]:
    for row in _spread(len(frames)):
        # Damage is reported when the whole file is decoded.
        with suppress(WireError):
            (record,) = frames.read(range(row, row + 1))
            image = decoder.decode(batch([record.agent])).observations[sensor][0]
            yield np.where(np.isfinite(image), image, 0).astype(np.float64)


def _settle(source: Source, layout: Layout, images: list[Floats]) -> Layout:
    """`images` were read as if their channels came last."""
    last = sum(map(_roughness, images))
    first = sum(_roughness(image.transpose(1, 2, 0).reshape(image.shape)) for image in images)
    if first < CLEARLY_SMOOTHER * last:
        return replace(layout, channels_last=False)
    if last > CLEARLY_SMOOTHER * first:
        source.report(
            "image_order",
            f"{source.path}: the values of {layout.sensor.name} do not show which order they are "
            'in, so that of ML-Agents 3.0.0 to 4.0.0 is assumed. Write {"format": 1, "ml_agents": '
            f'"YOUR VERSION"}} into {source.path.stem}.json beside it.',
        )
    return layout


def _roughness(image: Floats) -> float:
    """Wraps round the edges, so that a lone cell counts the same wherever it lands."""
    return float(sum(np.abs(image - np.roll(image, 1, axis)).sum() for axis in (1, 2)))

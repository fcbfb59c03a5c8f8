"""Writes videos as a capture tool would: compressed, at their own size and rate, with a clock."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw

from playalike.arrays import Pixels

CODECS = {".webm": "libvpx-vp9", ".gif": "gif"}
_QUICK = {"libx264": {"preset": "veryfast", "crf": "26"}, "libvpx-vp9": {"deadline": "realtime"}}


def write_video(path: Path, frames: Iterable[tuple[float, Pixels]], rate: int = 25) -> Path:
    """Each frame comes with the second at which it appears, so the rate may vary."""
    path.parent.mkdir(parents=True, exist_ok=True)
    codec = CODECS.get(path.suffix, "libx264")
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate, _QUICK.get(codec, {}))
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.pix_fmt = "rgb8" if codec == "gif" else "yuv420p"
        stream.codec_context.thread_count = 1
        for seconds, pixels in frames:
            if not stream.codec_context.is_open:
                stream.codec_context.height, stream.codec_context.width = pixels.shape[:2]
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame.pts, frame.time_base = round(seconds * rate), Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def captured(
    pictures: list[Pixels], seconds_each: float, rate: int, clock_starts: float
) -> Iterator[tuple[float, Pixels]]:
    """The game's pictures as the tool samples them, with its clock in the top right corner."""
    for tick in range(round(len(pictures) * seconds_each * rate)):
        seconds = tick / rate
        image = Image.fromarray(
            pictures[min(int(seconds / seconds_each + 1e-6), len(pictures) - 1)]
        )
        minutes, rest = divmod(clock_starts + seconds, 60)
        pen, text = ImageDraw.Draw(image), f"{minutes:02.0f}:{rest:04.1f}"
        pen.rectangle((image.width - 44, 0, image.width, 13), "black")
        pen.text((image.width - 41, 1), text, "white")
        yield seconds, np.asarray(image)

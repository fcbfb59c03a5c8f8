"""Reads a video as one episode of screens, with no actions."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from PIL import Image

from playalike.arrays import Floats, Ints, Pixels
from playalike.errors import InputError
from playalike.games.game import Actions
from playalike.games.spec import SCREEN, ActionSpec, GameSpec, Sensor, Timing
from playalike.recordings.cache import decode_once
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import LazyObservations
from playalike.recordings.imported import VIDEO
from playalike.recordings.limits import require_at_most
from playalike.recordings.source import Crop, Source

SIDE = 64
FRAMES_PER_SECOND = 10
LONGEST_PAUSE_SECONDS = 60
MOST_SECONDS = 12 * 3600
MOST_PIXELS = 8192 * 4608

SPEC = GameSpec(
    VIDEO,
    (Sensor(SCREEN, (3, SIDE, SIDE), compressed=True),),
    ActionSpec(),
    Timing(1 / FRAMES_PER_SECOND, 1),
)

_ROW = np.dtype([("pixels", np.uint8, (3, SIDE, SIDE))])
_PYAV = int(av.__version__.partition(".")[0])
# FFmpeg goes by content, and would follow a playlist named .mp4 to other files and hosts.
_CONTAINERS = {"format_whitelist": "mov,matroska,gif,avi,flv"}
_DECODERS = {"max_pixels": str(MOST_PIXELS)}
# A title need not be UTF-8. PyAV has to be told so before version 19, and refuses to be since.
_ANY_TITLE: dict[str, Any] = {"metadata_errors": "replace"} if _PYAV < 19 else {}
_SHORTER = "Cut it into parts."


def read_video(source: Source) -> list[Episode]:
    """Ten frames for each second of the video's own clock, squeezed to SIDE × SIDE."""
    with _opened(source.path) as container:
        stated = _stated_seconds(container)
    require_at_most(source.path, round(stated), "seconds by its own clock", MOST_SECONDS, _SHORTER)
    screens = _Screens(source.path, source.crop)
    count = len(screens.pixels())
    if count < 2:
        raise InputError(
            f"{source.path} has no moving picture that can be read. Record it again, or scale it "
            f"down if it is larger than 8K: the limit is {MOST_PIXELS:,} pixels."
        )
    seconds = count / FRAMES_PER_SECOND
    if seconds < stated - 1:
        source.report(
            "cut",
            f"{source.path} is cut or damaged. {seconds:.1f} s of its {stated:.1f} s are used.",
        )
    actions, rewards = Actions.zeros(SPEC.actions, count - 1), np.zeros(count - 1, np.float32)
    return [Episode(SPEC, screens, actions, rewards, "cut_off", file=source.path)]


def read_pictures(path: Path, crop: Crop | None, rows: range, side: int) -> list[Pixels]:
    """Some frames of the episode for showing: in their own shape, `side` along the longer edge."""
    scaler = VideoReformatter()
    pictures: list[Pixels] = []
    with _opened(path) as container:
        for frame in islice(_ticks(container, rows.start), 0, rows.stop - rows.start, rows.step):
            if not pictures:
                _, _, width, height = crop or (0, 0, *_upright_size(frame))
                scale = side / max(width, height)
                size = (math.ceil(width * scale), math.ceil(height * scale))
            pictures.append(_picture(frame, crop, size, scaler))
    return pictures


class _Screens(LazyObservations):
    """Maps the cache only while it is read: thousands of videos cannot each keep a file open."""

    def __init__(self, path: Path, crop: Crop | None) -> None:
        super().__init__(1)
        self._path = path
        self._crop = crop

    def load(self, sensor: int) -> Floats:
        return self.load_rows(sensor, slice(None))

    def load_rows(self, sensor: int, rows: slice | Ints) -> Floats:
        return np.asarray(self.pixels()[rows] / np.float32(255))

    def pixels(self) -> Pixels:
        part = f"upright video {FRAMES_PER_SECOND} {self._crop}"
        return decode_once(self._path, part, _ROW, None, self._decode)["pixels"]

    def _decode(self) -> Iterator[Pixels]:
        scaler, shown = VideoReformatter(), None
        with _opened(self._path) as container:
            for tick, frame in enumerate(_ticks(container)):
                seconds = tick // FRAMES_PER_SECOND
                require_at_most(self._path, seconds, "seconds or more", MOST_SECONDS, _SHORTER)
                if frame is not shown:
                    _require_inside(self._crop, frame, self._path)
                    shown, picture = frame, _picture(frame, self._crop, (SIDE, SIDE), scaler)
                yield picture.transpose(2, 0, 1).reshape(-1).view(_ROW)


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    try:
        container = av.open(path.absolute(), "r", options=_CONTAINERS | _DECODERS, **_ANY_TITLE)
    except av.FFmpegError as error:
        raise InputError(
            f"{path} cannot be read as a video: {error.strerror}. If the capture was interrupted, "
            "record it again; mkv files survive an interruption."
        ) from error
    with container:
        if not container.streams.video:
            raise InputError(f"{path} has no picture. Give a video of the game.")
        stream = container.streams.video[0]
        if stream.codec_context is None:
            raise InputError(f"{path} has a codec that cannot be decoded. Convert it to H.264.")
        stream.codec_context.options = dict(_DECODERS)
        stream.codec_context.thread_type = "AUTO"
        yield container


def _stated_seconds(container: InputContainer) -> float:
    stream = container.streams.video[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base


def _ticks(container: InputContainer, first: int = 0) -> Iterator[av.VideoFrame]:
    """The frame on show at each tick from `first` on, until the end or the first damage."""
    stream = container.streams.video[0]
    unit = float(stream.time_base or 0)
    origin = (stream.start_time or 0) * unit
    if first:
        container.seek(int((origin + first / FRAMES_PER_SECOND) / unit), stream=stream)

    def ticks_before(seconds: float) -> int:
        return math.ceil((seconds - origin) * FRAMES_PER_SECOND - 0.01)

    tick, shown, end = first, None, origin
    with suppress(av.FFmpegError):
        for frame in container.decode(stream):
            start = end if frame.pts is None else frame.pts * unit
            if shown is not None:
                yield from _held(shown, ticks_before(start) - tick)
                tick = max(tick, ticks_before(start))
            shown, end = frame, start + frame.duration * unit
    if shown is not None:
        yield from _held(shown, ticks_before(end) - tick)


def _held(frame: av.VideoFrame, ticks: int) -> Iterator[av.VideoFrame]:
    """A damaged timestamp may claim a pause of years."""
    return repeat(frame, min(ticks, LONGEST_PAUSE_SECONDS * FRAMES_PER_SECOND))


def _quarter_turns(frame: av.VideoFrame) -> int:
    """A phone stores a capture as its screen lies, with a note of how to turn it."""
    return round(frame.rotation / 90) % 4


def _upright_size(frame: av.VideoFrame) -> tuple[int, int]:
    return (frame.height, frame.width) if _quarter_turns(frame) % 2 else (frame.width, frame.height)


def _require_inside(crop: Crop | None, frame: av.VideoFrame, path: Path) -> None:
    if crop is None:
        return
    left, top, width, height = crop
    across, down = _upright_size(frame)
    if not (0 <= left < left + width <= across and 0 <= top < top + height <= down):
        raise InputError(
            f"{path} is {across} × {down} pixels, and the crop "
            f"{left},{top},{width},{height} does not lie inside that. Give left,top,width,height."
        )


def _picture(
    frame: av.VideoFrame, crop: Crop | None, size: tuple[int, int], scaler: VideoReformatter
) -> Pixels:
    """FFmpeg shrinks the frame quickly; Pillow then cuts at fractions of the new pixels."""
    whole = _upright_size(frame)
    left, top, width, height = crop or (0, 0, *whole)
    shrink = max(min(width / size[0], height / size[1]) / 2, 1)
    across, down = round(frame.width / shrink), round(frame.height / shrink)
    small = scaler.reformat(frame, across, down, "rgb24", interpolation="AREA").to_ndarray()
    image = Image.fromarray(np.rot90(small, _quarter_turns(frame)))
    x, y = (np.array([0, width]) + left) / whole[0], (np.array([0, height]) + top) / whole[1]
    box = (x[0] * image.width, y[0] * image.height, x[1] * image.width, y[1] * image.height)
    return np.asarray(image.resize(size, Image.Resampling.BOX, box))

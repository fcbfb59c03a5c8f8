"""Turns stretches of play into videos that show nothing of where they came from."""

import base64
import io
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from playalike.arrays import Pixels
from playalike.errors import InputError
from playalike.games.address import open_game
from playalike.games.matching import pair_sensors
from playalike.games.python_game import PythonGame
from playalike.games.spec import SCREEN
from playalike.recordings import video
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import excerpt, start_of

LONGEST_SIDE = 480


def has_pictures(episode: Episode) -> bool:
    return episode.spec.index_of(SCREEN) is not None


def film(episode: Episode, rows: range, game: str | None) -> Sequence[Pixels]:
    """A picture for each row: from the video, from the screen sensor, or replayed in `game`."""
    if episode.spec == video.SPEC and episode.file is not None:
        offset = start_of(episode)
        in_file = range(offset + rows.start, offset + rows.stop)
        return video.read_pictures(episode.file, None, in_file, LONGEST_SIDE)
    screen = episode.spec.index_of(SCREEN)
    if screen is None:
        return _replay(episode, rows, game)
    screens = excerpt(episode, rows.start, rows.stop).observations[screen][:-1]
    colours = np.broadcast_to(screens[:, :3], (len(screens), 3, *screens.shape[2:]))
    return list(np.rint(255 * colours.transpose(0, 2, 3, 1)).astype(np.uint8, order="C"))


def _replay(episode: Episode, rows: range, game: str | None) -> list[Pixels]:
    if game is None or episode.seed is None:
        raise InputError(
            f"{episode.file} holds no pictures of the game. Give videos, or recordings with the "
            "screen sensor; for a Python game, --game replays the recordings to draw them."
        )
    pictures = []
    with open_game(f"{game}{'&' if '?' in game else '?'}episode={episode.seed}", agents=1) as again:
        assert isinstance(again, PythonGame)
        step, recorded = again.reset(), episode.own_observations
        # The game may have gained, lost or resized sensors since it was recorded.
        shared = {
            index: recorded[place]
            for place, index in pair_sensors(again.spec, episode.spec).items()
            if again.spec.sensors[index].shape == recorded[place].shape[1:]
        }
        for row in range(rows.stop):
            now = step.decisions.observations
            alike = [np.allclose(now[i][0], then[row], atol=1e-3) for i, then in shared.items()]
            if not alike or not all(alike):
                raise InputError(
                    f"{episode.file or 'The bot'} plays out differently when replayed in {game}. "
                    "Give the level that was recorded, or record again with --screen."
                )
            if row in rows:
                pictures.append(again.draw(0, LONGEST_SIDE))
            step = again.step(episode.actions[row : row + 1])
    return pictures


def require_same_shape(first: Pixels, other: Pixels, source: str | Path) -> None:
    if not np.allclose(first.shape, other.shape, rtol=0.01):
        raise InputError(
            f"The picture of {source} has another size or shape than the other clips', which "
            "would give it away. Capture all play with the same settings."
        )


def video_address(pictures: Sequence[Pixels], like: Pixels, seconds_each: float) -> str:
    """An mp4 in the shape of `like`, as a data: address. No source file is carried over."""
    file, sides = io.BytesIO(), np.array(like.shape[:2])
    with av.open(file, "w", "mp4") as container:
        rate = Fraction(1 / seconds_each).limit_denominator(100)
        stream = container.add_stream("h264", rate, {"preset": "veryfast"})
        assert isinstance(stream, av.VideoStream)
        # H.264 takes only even sizes.
        codec = stream.codec_context
        codec.height, codec.width = (2 * (sides * LONGEST_SIDE // sides.max() // 2)).tolist()
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    return "data:video/mp4;base64," + base64.b64encode(file.getvalue()).decode()

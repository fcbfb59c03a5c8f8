"""Gathers what the page shows of each style: a typical episode, and the traits that mark it."""

from collections.abc import Mapping, Sequence

import numpy as np

from playalike.arrays import Floats, Ints, Pixels
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import start_of
from playalike.recordings.imported import VIDEO
from playalike.recordings.source import Crop
from playalike.reports.discovery import Clip, Gallery
from playalike_trainers.discovery.evidence import Reader, screen_index, screens_of
from playalike_trainers.discovery.traits import Traits
from playalike_trainers.discovery.wording import telling_traits, trait_name

PICTURE_SIDE = 256
MOST_FRAMES = 80
MOST_COURSES = 6
ROUTES_A_STYLE = 12


def illustrate(
    episodes: Sequence[Episode],
    styles: Mapping[str, Ints],
    traits: Traits,
    reader: Reader,
    crop: Crop | None,
) -> Gallery:
    """`styles` has each style's episodes, the most typical first."""
    gallery = Gallery()
    marks = _marking_traits(traits, styles)
    for trait in marks:
        gallery.courses[trait_name(traits, trait)] = {
            name: traits.windows[members, :, trait].mean(axis=0) for name, members in styles.items()
        }
    typical = {name: episodes[members[0]] for name, members in styles.items()}
    for name, episode in typical.items():
        if screen_index(episode.spec) is not None:
            stride = -(-len(episode) // MOST_FRAMES)
            frames = pictures_of(episode, range(0, len(episode), stride), crop)
            gallery.clips[name] = Clip(frames, stride * episode.spec.seconds_per_decision)
    for name, members in styles.items():
        routes = (_route(episodes[member]) for member in members[:ROUTES_A_STYLE])
        if known := [route for route in routes if route is not None]:
            gallery.routes[name] = known
    if not gallery.clips and not gallery.routes:
        _trace_channels(gallery, typical, reader, marks)
    return gallery


def pictures_of(episode: Episode, rows: range, crop: Crop | None) -> list[Pixels]:
    """Frames for people to look at: a video's come from the file, which is sharper."""
    if episode.file is not None and episode.spec.behaviour == VIDEO:
        from playalike.recordings.video import read_pictures

        first = start_of(episode)
        in_file = range(first + rows.start, first + rows.stop, rows.step)
        if pictures := read_pictures(episode.file, crop, in_file, PICTURE_SIDE):
            return pictures
    return as_pictures(screens_of(episode)[list(rows)])


def as_pictures(screens: Floats) -> list[Pixels]:
    pixels = (screens[:, :3].transpose(0, 2, 3, 1).clip(0, 1) * 255).round().astype(np.uint8)
    return list(np.broadcast_to(pixels, (*pixels.shape[:3], 3)))


def _marking_traits(traits: Traits, styles: Mapping[str, Ints]) -> list[int]:
    """Each style's most telling trait, then each one's second, and so on."""
    if len(styles) < 2:
        return []
    numbers = np.arange(len(traits.means))
    ranked = sorted(
        (rank, trait)
        for members in styles.values()
        for rank, trait in enumerate(telling_traits(traits, np.isin(numbers, members)))
    )
    return list(dict.fromkeys(trait for _, trait in ranked))[:MOST_COURSES]


def _route(episode: Episode) -> Floats | None:
    """Positions from the probe, or from a table's columns x, y and z."""
    axes = {
        sensor.name.casefold().removeprefix("position").removeprefix("pos").strip("_. "): index
        for index, sensor in enumerate(episode.spec.sensors)
        if sensor.shape == (1,)
    }
    columns = [episode.observations[axes[axis]] for axis in "xyz" if axis in axes]
    return np.hstack(columns) if len(columns) > 1 else episode.positions


def _trace_channels(
    gallery: Gallery, typical: Mapping[str, Episode], reader: Reader, marks: Sequence[int]
) -> None:
    """With no screen and no positions, an episode is shown as its most telling channel in time."""
    tracks = {name: reader.read(episode)[0] for name, episode in typical.items()}
    joined = np.concatenate(list(tracks.values()))
    place = marks[0] % len(reader.channels) if marks else int(joined.std(axis=0).argmax())
    height = 2.5 * (np.ptp(joined[:, place]) or 1)
    longest = max(map(len, tracks.values()))
    gallery.traced = reader.channels[place].name
    for name, rows in tracks.items():
        times = np.arange(len(rows)) / longest
        gallery.routes[name] = [np.column_stack([times, rows[:, place] / height])]

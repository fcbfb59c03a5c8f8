"""Shows what the frame encoder sees in each style, and where two styles part."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from playalike.arrays import Floats, Ints, Pixels
from playalike.progress import progress
from playalike.recordings.episode import Episode
from playalike.recordings.source import Crop
from playalike.reports.discovery import Clip, Comparison
from playalike_trainers.discovery import saliency
from playalike_trainers.discovery.encoder import SIDE, FrameEncoder, as_frames
from playalike_trainers.discovery.evidence import screens_of
from playalike_trainers.discovery.illustrating import MOST_FRAMES, as_pictures, pictures_of
from playalike_trainers.discovery.traits import WINDOWS, window_means

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "h5py not installed")
    from tslearn.barycenters import dtw_barycenter_averaging
    from tslearn.metrics import dtw_path

SMOOTH_MASKS = 2000
BLOCK = 8
AVERAGED_EPISODES = 8
TRANSITION_STEPS = 7


def compare_styles(
    episodes: Sequence[Episode],
    styles: Mapping[str, Ints],
    linkage: Floats,
    windows: Mapping[str, int],
    encoder: FrameEncoder,
    crop: Crop | None,
) -> dict[str, Comparison]:
    """Each style's typical episode against the nearest style's; or, alone, its least typical.

    `windows` has the part of an episode in which each style is most itself.
    """
    masks = {
        "smooth masks": saliency.smooth_masks(SIDE, SMOOTH_MASKS, np.random.default_rng(0)),
        "single blocks": saliency.block_masks(SIDE, BLOCK),
    }
    nearest = (linkage + np.diag(np.full(len(styles), np.inf))).argmin(axis=1)
    comparisons: dict[str, Comparison] = {}
    with progress("Explaining the styles", len(styles)) as bar:
        for (name, members), neighbour in zip(styles.items(), nearest, strict=True):
            rival = list(styles)[neighbour]
            pair = episodes[members[0]], episodes[styles[rival][-1 if rival == name else 0]]
            rows, frames = _where_they_part(pair, windows[name], encoder)
            shown = zip(pair, rows, strict=True)
            comparisons[name] = Comparison(
                rival if rival != name else "its least typical episode",
                [pictures_of(episode, range(row, row + 1), crop)[0] for episode, row in shown],
                *_heat_maps(encoder, frames, masks),
                *_decoded(encoder, frames, [episodes[i] for i in members[:AVERAGED_EPISODES]]),
            )
            bar.update(len(comparisons))
    return comparisons


def _heat_maps(
    encoder: FrameEncoder, frames: Floats, masks: Mapping[str, Floats]
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    ours, theirs = frames
    return (
        {kind: saliency.riser(encoder.encode, ours, masks[kind]) for kind in masks},
        {kind: saliency.riserd(encoder.encode, ours, theirs, masks[kind]) for kind in masks},
    )


def _decoded(
    encoder: FrameEncoder, frames: Floats, episodes: Sequence[Episode]
) -> tuple[Sequence[Pixels], Clip | None]:
    """The transition between the two frames, and the average episode, if there is a decoder."""
    if encoder.kind == "stdim":
        return (), None
    first, last = encoder.encode(frames)
    transition = encoder.decode(np.linspace(first, last, TRANSITION_STEPS))
    return as_pictures(transition), _average(episodes, encoder)


def _where_they_part(
    pair: Sequence[Episode], window: int, encoder: FrameEncoder
) -> tuple[Ints, Floats]:
    """The rows and frames of the least alike moments in this window that DTW matches."""
    screens = [screens_of(episode) for episode in pair]
    rows = [np.arange(0, len(one), -(-len(one) // 300)) for one in screens]
    first, second = (encoder.encode(one[kept]) for one, kept in zip(screens, rows, strict=True))
    path = np.array(dtw_path(first.astype(float), second.astype(float))[0])
    inside = path[:, 0] * WINDOWS // len(first) == window
    here, there = path[(cdist(first, second)[*path.T] + 1e3 * inside).argmax()]
    chosen = np.array([rows[0][here], rows[1][there]])
    frames = [as_frames(one[[row]]).numpy() for one, row in zip(screens, chosen, strict=True)]
    return chosen, np.concatenate(frames)


def _average(episodes: Sequence[Episode], encoder: FrameEncoder) -> Clip:
    """The DTW barycentre of the episodes' codes, drawn by the decoder."""
    steps = min(len(episodes[0]) + 1, MOST_FRAMES)
    codes = np.array([window_means(encoder.encode(screens_of(one)), steps) for one in episodes])
    centre = dtw_barycenter_averaging(codes, init_barycenter=codes[0].astype(float), max_iter=5)
    return Clip(as_pictures(encoder.decode(centre)), episodes[0].seconds / steps)

"""Turns labelled episodes into discovery.json and its page."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from playalike.arrays import Floats, Ints
from playalike.recordings.discovery import DISCOVERY, Discovery, Placed, Style
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import start_of
from playalike.recordings.source import Crop
from playalike.reports.discovery import write_discovery_page
from playalike.storage import write_document
from playalike_trainers.discovery import separation
from playalike_trainers.discovery.evidence import Reader
from playalike_trainers.discovery.illustrating import illustrate
from playalike_trainers.discovery.screens import ScreenReader
from playalike_trainers.discovery.state import StateReader
from playalike_trainers.discovery.traits import Traits, measure_traits
from playalike_trainers.discovery.wording import describe_style, telling_window

if TYPE_CHECKING:
    from playalike_trainers.discovery.encoder import FrameEncoder

PAGE = "report.html"


@dataclass(frozen=True)
class Study:
    """Episodes and their traits: from the screen if there is an encoder, and else from state."""

    episodes: Sequence[Episode]
    encoder: "FrameEncoder | None"
    reader: Reader
    traits: Traits
    crop: Crop | None


def study(episodes: Sequence[Episode], encoder: "FrameEncoder | None", crop: Crop | None) -> Study:
    reader = (
        StateReader(episodes) if encoder is None else ScreenReader(encoder.encode, encoder.size)
    )
    return Study(episodes, encoder, reader, measure_traits(episodes, reader), crop)


def publish(
    out: Path, seen: Study, points: Floats, names: Sequence[str], notes: Sequence[str], seed: int
) -> Discovery:
    """`names` has each episode's style."""
    in_order = sorted(set(names))
    labels = np.array([in_order.index(name) for name in names])
    styles = {
        name: separation.most_typical_first(points, np.flatnonzero(labels == label))
        for label, name in enumerate(in_order)
    }
    silhouettes = separation.silhouettes(points, labels)
    linkage = separation.group_average_linkage(points, labels)
    result = Discovery(
        format=1,
        styles=in_order,
        evidence="state" if seen.encoder is None else "screen",
        seed=seed,
        notes=list(notes),
        silhouette=None if silhouettes is None else float(silhouettes.mean()),
        linkage=linkage.round(4).tolist(),
        details={name: _style(seen, members, silhouettes) for name, members in styles.items()},
        episodes=_placed(seen.episodes, names, points, seed),
        report=out.absolute() / PAGE,
    )
    write_document(out / DISCOVERY, result)
    gallery = illustrate(seen.episodes, styles, seen.traits, seen.reader, seen.crop)
    if seen.encoder is not None:
        from playalike_trainers.discovery.screen_explanations import compare_styles

        windows = {name: telling_window(seen.traits, labels == i) for i, name in enumerate(styles)}
        gallery.comparisons = compare_styles(
            seen.episodes, styles, linkage, windows, seen.encoder, seen.crop
        )
    write_discovery_page(out / PAGE, result, gallery)
    return result


def _style(seen: Study, members: Ints, silhouettes: Floats | None) -> Style:
    own = np.isin(np.arange(len(seen.episodes)), members)
    return Style(
        count=len(members),
        sentence=describe_style(seen.traits, own, seen.episodes),
        typical=int(members[0]),
        silhouette=None if silhouettes is None else float(silhouettes[members].mean()),
    )


def _placed(
    episodes: Sequence[Episode], names: Sequence[str], points: Floats, seed: int
) -> list[Placed]:
    by_distance = separation.distance_novelty(points)
    by_cluster = separation.cluster_novelty(points, seed)
    plane = np.pad(points, ((0, 0), (0, 1)))[:, :2].round(4)
    return [
        Placed(
            file=(episode.file or Path()).absolute(),
            index=episode.index,
            style=names[number],
            first_decision=start_of(episode),
            decisions=len(episode),
            projection=tuple(plane[number]),
            distance_novelty=round(by_distance[number], 4),
            cluster_novelty=round(by_cluster[number], 4),
        )
        for number, episode in enumerate(episodes)
    ]

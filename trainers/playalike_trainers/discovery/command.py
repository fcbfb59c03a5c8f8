"""`playalike discover`: from unlabelled recordings to a folder of styles that `train` takes."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import get_args

import numpy as np

from playalike.arrays import Bools
from playalike.errors import InputError
from playalike.recordings.discovery import DISCOVERY, Discovery
from playalike.recordings.episode import Episode
from playalike.recordings.excerpts import Excerpt
from playalike.recordings.manifest import MANIFEST, find_manifest, read_manifest, write_manifest
from playalike.recordings.reading import read_recordings
from playalike.recordings.source import Crop
from playalike.recordings.splitting import BLOCK_SECONDS, split_long
from playalike.storage import write_whole
from playalike_trainers.discovery.clustering import FEWEST_EPISODES, Clusters, cluster
from playalike_trainers.discovery.evidence import choose_evidence
from playalike_trainers.discovery.publishing import PAGE, publish, study
from playalike_trainers.discovery.settings import EncoderKind, Evidence

ENCODER = "encoder.safetensors"
ENOUGH_EPISODES = 20

logger = logging.getLogger(__name__)


def discover(
    recordings: str | Path,
    out: str | Path,
    *,
    styles: int | None = None,
    evidence: Evidence | None = None,
    encoder: EncoderKind = "stdim-vae",
    crop: Crop | None = None,
    seed: int = 0,
) -> Discovery:
    """Find the playstyles in `recordings`, and leave a manifest and a page about them in `out`.

    `styles` insists on that many. `evidence` is state where the recordings have any, and else the
    screen. `crop` is the left, top, width and height of the part of each video to keep.
    """
    recordings, out = Path(recordings).expanduser(), Path(out).expanduser()
    _require_one_of(encoder, get_args(EncoderKind))
    _require_one_of(evidence or "state", get_args(Evidence))
    _require_room(out, recordings)
    if crop is None and (listed := find_manifest(recordings)) is not None:
        crop = read_manifest(listed).crop
    episodes = _in_blocks(read_recordings(recordings, crop))
    whole = whole_episodes(episodes)
    if styles is not None and not 1 <= styles <= whole.sum():
        raise InputError(
            f"{recordings} has {whole.sum()} whole episodes: too few for {styles} styles."
        )

    network = None
    if choose_evidence(episodes, evidence) == "screen":
        # Importing torch takes seconds, which discovery from state is spared.
        from playalike_trainers.discovery.encoder_training import train_encoder

        network = train_encoder(episodes, encoder, seed)
    seen = study(episodes, network, crop)
    clusters = cluster(seen.traits, whole, seed, styles)
    digits = len(str(clusters.labels.max() + 1))
    names = [f"style-{label + 1:0{digits}}" for label in clusters.labels]

    _keep_earlier(out / MANIFEST)
    if network is not None:
        from playalike_trainers.discovery.encoder import save_encoder

        save_encoder(network, out / ENCODER)
    labelled = [replace(one, persona=name) for one, name in zip(episodes, names, strict=True)]
    write_manifest(out, labelled, None if network is None else out / ENCODER, crop)
    notes = [] if styles else list(_notes(clusters, whole))
    return publish(out, seen, clusters.points, names, notes, seed)


def whole_episodes(episodes: Sequence[Episode]) -> Bools:
    """Leaves out the stubs with which takes end, or they would be found as a style of their own."""
    median = np.median([len(episode) for episode in episodes])
    return np.array(
        [one.ending != "cut_off" or len(one) >= _least(one, median) for one in episodes]
    )


def _least(episode: Episode, median: float) -> float:
    # A video is always cut off, and a short one may be a quick player's whole episode.
    return median / 2 if episode.index > 0 or isinstance(episode, Excerpt) else median / 10


def _require_one_of(word: str, choices: Sequence[str]) -> None:
    if word not in choices:
        raise InputError(f"{word!r} is not one of {', '.join(choices)}.")


def _require_room(out: Path, recordings: Path) -> None:
    remedy = "Give --out a folder of its own."
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. {remedy}")
    if out.resolve() == recordings.resolve():
        raise InputError(f"{out} holds the recordings, and a manifest would hide them. {remedy}")
    if (out / DISCOVERY).exists():
        return
    if out.resolve().is_relative_to(recordings.resolve()) and any(out.glob("*")):
        raise InputError(f"{out} is part of the recordings, and a manifest would hide it. {remedy}")
    for name in (MANIFEST, PAGE, ENCODER):
        if (out / name).exists():
            raise InputError(f"{out / name} is not from discover, and would be replaced. {remedy}")


def _keep_earlier(manifest: Path) -> None:
    """It may hold a designer's names and merges."""
    if manifest.exists():
        written = datetime.fromtimestamp(manifest.stat().st_mtime)
        copy = manifest.with_stem(f"{manifest.stem}-{written:%Y%m%d-%H%M%S}")
        write_whole(copy, manifest.read_bytes())
        logger.info("The earlier manifest, with any edits, is kept as %s.", copy)


def _in_blocks(episodes: Sequence[Episode]) -> list[Episode]:
    """The fewer the takes, the sooner one is cut up: among many, each is probably one match."""
    if len(episodes) >= ENOUGH_EPISODES:
        return split_long(episodes, 5 * BLOCK_SECONDS)
    if len(episodes) >= 2 * FEWEST_EPISODES:
        return split_long(episodes)
    seconds = sum(episode.seconds for episode in episodes) / (3 * ENOUGH_EPISODES)
    return split_long(episodes, float(np.clip(seconds, 10, BLOCK_SECONDS)))


def _notes(clusters: Clusters, whole: Bools) -> Iterator[str]:
    if whole.sum() < ENOUGH_EPISODES:
        yield (
            f"There is little to go on (whole episodes: {whole.sum()}), so styles may be missed. "
            "Ten or more of each style are better."
        )
    if clusters.joined_by_start:
        yield (
            "Some groups of episodes differ only as their starts or levels do, and count as one "
            "style. To divide them anyway, give --styles."
        )
    elif not clusters.labels.any():
        yield (
            "People often differ by degrees, with no gap between them. To divide such play into "
            "three styles, say, give --styles 3."
        )

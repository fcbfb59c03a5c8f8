"""Gets footage and a live game ready to be compared."""

from collections.abc import Sequence
from pathlib import Path

from playalike.games.spec import SCREEN, GameSpec
from playalike.recordings.episode import Episode
from playalike.recordings.manifest import find_manifest, read_manifest
from playalike_trainers.discovery.encoder import load_encoder, save_encoder
from playalike_trainers.discovery.encoder_training import train_encoder
from playalike_trainers.watching.viewpoints import ScreenViewpoint, StateViewpoint, Viewpoint


def is_video(spec: GameSpec) -> bool:
    """Whether recordings can be compared with the game only through their picture."""
    return not any(sensor.is_plain_vector for sensor in spec.own_sensors)


def needs_screen(spec: GameSpec) -> bool:
    return is_video(spec) and spec.index_of(SCREEN) is not None


def choose_viewpoint(
    recordings: Path,
    episodes: Sequence[Episode],
    aimless: Sequence[Episode],
    kept: Path,
    earlier: Path | None,
    seed: int,
) -> Viewpoint:
    """The frame encoder is the manifest's, an `earlier` run's, or else a new one.

    A copy is `kept`, so that going on from this run compares in the same terms.
    """
    if not is_video(episodes[0].spec):
        return StateViewpoint(episodes, aimless)
    if (manifest := find_manifest(recordings)) and (name := read_manifest(manifest).encoder):
        encoder = load_encoder(manifest.parent / name)
    elif earlier is not None and earlier.exists():
        encoder = load_encoder(earlier)
    else:
        encoder = train_encoder(episodes, seed=seed)
    save_encoder(encoder, kept)
    return ScreenViewpoint(episodes, aimless, encoder)

"""How often discovery finds the scripted styles, beside other methods."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from statistics import mean, median
from typing import cast

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from benchmarks.discovery_data import film, personas_of, play
from benchmarks.tables import RESULTS, measured, write_table
from playalike import Episode, read_recordings
from playalike.arrays import Floats, Ints
from playalike_examples.stealth.levels import LEVELS
from playalike_trainers.discovery.clustering import cluster
from playalike_trainers.discovery.command import whole_episodes
from playalike_trainers.discovery.encoder import load_encoder, save_encoder
from playalike_trainers.discovery.encoder_training import train_encoder
from playalike_trainers.discovery.evidence import Reader
from playalike_trainers.discovery.screens import ScreenReader
from playalike_trainers.discovery.settings import EncoderKind
from playalike_trainers.discovery.state import StateReader
from playalike_trainers.discovery.traits import measure_traits, window_means

PAGE = "discover.md"
KEPT = RESULTS / "discovery-data"
STATE_GAMES = ("stealth", "navigation", "racing", "platformer")
VIDEO_GAMES = ("stealth", "doom")
SEEDS = (0, 1, 2)
EPISODES = 45
VIDEOS = 40
CHOSEN_VIDEOS = 34

Method = Callable[[Sequence[Episode], Reader, int], Ints]


def ours(episodes: Sequence[Episode], reader: Reader, seed: int) -> Ints:
    return cluster(measure_traits(episodes, reader), whole_episodes(episodes), seed).labels


def end_k_means(episodes: Sequence[Episode], reader: Reader, seed: int) -> Ints:
    """On the last values of the channels, and the episode's length."""
    ends = [np.append(reader.read(episode)[0][-1], len(episode)) for episode in episodes]
    model = KMeans(len({episode.persona for episode in episodes}), n_init=10, random_state=seed)
    return np.asarray(model.fit_predict(scale(ends)))


def dtw_k_means(episodes: Sequence[Episode], reader: Reader, seed: int) -> Ints:
    """On the standardised channels, each episode averaged down to 40 steps."""
    with warnings.catch_warnings(action="ignore"):
        from tslearn.clustering import TimeSeriesKMeans

    series = np.array([window_means(reader.read(episode)[0], 40) for episode in episodes], float)
    series = scale(np.concatenate(series)).reshape(series.shape)
    count = len({episode.persona for episode in episodes})
    model = TimeSeriesKMeans(
        count, max_iter=10, n_init=3, metric="dtw", max_iter_barycenter=5, random_state=seed
    )
    return np.asarray(model.fit_predict(series))


@cache
def played(game: str, seed: int) -> list[list[Episode]]:
    """Each style plays other levels and starts than the rest."""
    styles = enumerate(personas_of(game))
    return [play(game, persona, EPISODES, 10 * seed + number) for number, persona in styles]


def from_state(game: str, rare: int | None, method: Method, seed: int) -> tuple[float, int]:
    styles = list(played(game, seed))
    if rare is not None:
        styles[rare] = styles[rare][: EPISODES * (len(styles) - 1) // 9]
    episodes = [episode for style in styles for episode in style]
    return scored(episodes, method(episodes, StateReader(episodes), seed))


def filmed(game: str, seed: int) -> list[Episode]:
    """Filming is slow, so the seeds draw from one set of videos."""
    episodes = []
    for number, persona in enumerate(personas_of(game)):
        folder = KEPT / game / persona
        if len(list(folder.glob("*.mp4"))) < VIDEOS:
            film(game, persona, VIDEOS, number, folder)
        videos = read_recordings(folder)
        chosen = np.random.default_rng([seed, number]).permutation(VIDEOS)[:CHOSEN_VIDEOS]
        episodes += [replace(videos[place], persona=persona) for place in chosen]
    return episodes


def from_video(game: str, kind: str, method: Method, seed: int) -> tuple[float, int]:
    episodes = filmed(game, seed)
    if kind == "pixels":
        return scored(episodes, method(episodes, ScreenReader(shrunk, 3 * 16 * 16), seed))
    path = KEPT / f"{game}-{kind}-{seed}.safetensors"
    if not path.exists():
        save_encoder(train_encoder(episodes, cast(EncoderKind, kind), seed), path)
    encoder = load_encoder(path)
    return scored(episodes, method(episodes, ScreenReader(encoder.encode, encoder.size), seed))


def shrunk(screens: Floats) -> Floats:
    rows = sum(screens[:, :, row::4] for row in range(4))
    return np.reshape(sum(np.asarray(rows)[..., x::4] for x in range(4)), (len(screens), -1)) / 16


def scored(episodes: Sequence[Episode], labels: Ints) -> tuple[float, int]:
    truth = [episode.persona for episode in episodes]
    return adjusted_rand_score(truth, labels), len(set(labels))


def over_seeds(key: str, run: Callable[[int], tuple[float, int]]) -> tuple[list[float], list[int]]:
    results = [measured("discovery", f"{key}-{seed}", partial(run, seed)) for seed in SEEDS]
    return [index for index, _ in results], [count for _, count in results]


def in_state(game: str, rare: int | None, method: Method) -> tuple[list[float], list[int]]:
    key = f"state-{game}-{rare}-{method.__name__}"
    return over_seeds(key, partial(from_state, game, rare, method))


def in_video(game: str, kind: str, method: Method) -> tuple[list[float], list[int]]:
    key = f"video-{game}-{kind}-{method.__name__}"
    return over_seeds(key, partial(from_video, game, kind, method))


def accuracy_table() -> None:
    cases = {}
    for game in STATE_GAMES:
        personas = personas_of(game)
        cases[f"{game}, state", "equal", len(personas)] = in_state(game, None, ours)
        for rare, persona in enumerate(personas):
            cases[f"{game}, state", f"{persona} a tenth", len(personas)] = in_state(
                game, rare, ours
            )
    for game in VIDEO_GAMES:
        cases[f"{game}, video", "equal", len(personas_of(game))] = in_video(game, "stdim-vae", ours)
    rows = [
        [*map(str, case), ", ".join(map(str, counts)), f"{median(ari):.2f}", f"{min(ari):.2f}"]
        for case, (ari, counts) in cases.items()
    ]
    header = ["Recordings", "Shares", "Styles", "Found, by seed", "Median ARI", "Worst ARI"]
    write_table(PAGE, "accuracy", header, rows)


def count_styles(game: str, persona: str, seed: int) -> int:
    addresses = [f"{game}?level={level}" for level in LEVELS] if game == "stealth" else [game]
    episodes = [
        episode
        for number, address in enumerate(addresses)
        for episode in play(address, persona, 60 // len(addresses), 1000 + 10 * seed + number)
    ]
    return len(set(ours(episodes, StateReader(episodes), seed)))


def one_style_table() -> None:
    rows = []
    for game in STATE_GAMES:
        for persona in personas_of(game):
            run = partial(count_styles, game, persona)
            counts = [
                measured("discovery", f"one-{game}-{persona}-{seed}", partial(run, seed))
                for seed in range(10)
            ]
            rows.append([game, persona, f"{counts.count(1)} of {len(counts)}"])
    write_table(PAGE, "one-style", ["Game", "Style", "Seeds that give one style"], rows)


def methods_table() -> None:
    methods: dict[str, tuple[Method, str]] = {
        "Playalike (STDIM-VAE)": (ours, "stdim-vae"),
        "with the VAE alone": (ours, "vae"),
        "with ST-DIM alone": (ours, "stdim"),
        "with raw pixels, 16 × 16": (ours, "pixels"),
        "k-means on end values, told the count": (end_k_means, "stdim-vae"),
        "tslearn DTW k-means, told the count": (dtw_k_means, "stdim-vae"),
    }
    rows = []
    for name, (method, kind) in methods.items():
        scores = [median(in_state(game, None, method)[0]) for game in STATE_GAMES]
        scores += [median(in_video(game, kind, method)[0]) for game in VIDEO_GAMES]
        rows.append([name, *(f"{score:.2f}" for score in [*scores, mean(scores)])])
    columns = [*(f"{g}, state" for g in STATE_GAMES), *(f"{g}, video" for g in VIDEO_GAMES)]
    write_table(PAGE, "methods", ["Method", *columns, "Mean"], rows)


if __name__ == "__main__":
    one_style_table()
    accuracy_table()
    methods_table()

"""Runs mlagents-learn on a served example game, with PPO, GAIL and cloning."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import playalike
from playalike.recordings.episode import Episode
from playalike.recordings.writing import write_take

CHECKPOINT_STEPS = 10_240


@dataclass(frozen=True)
class StockModel:
    path: Path
    steps: int
    seconds: float


def settings(demos: Path) -> dict[str, object]:
    """The hidden size is ours. The rest follows ML-Agents' own imitation examples."""
    network = {"hidden_units": 128, "num_layers": 2, "normalize": True}
    return {
        "trainer_type": "ppo",
        "hyperparameters": {
            "batch_size": 1024,
            "buffer_size": 10240,
            "num_epoch": 3,
            "learning_rate": 3e-4,
            "learning_rate_schedule": "constant",
        },
        "network_settings": network,
        "reward_signals": {
            "extrinsic": {"gamma": 0.99, "strength": 1.0},
            "gail": {
                "strength": 0.01,
                "demo_path": str(demos),
                "use_actions": True,
                "network_settings": network,
            },
        },
        "behavioral_cloning": {
            "demo_path": str(demos),
            "strength": 1.0,
            "samples_per_update": 2048,
        },
        "time_horizon": 64,
        "max_steps": 10**8,
        "summary_freq": CHECKPOINT_STEPS,
        "checkpoint_interval": CHECKPOINT_STEPS,
        "keep_checkpoints": 10**4,
    }


def train_stock(game: str, take: Path, folder: Path, seconds: float, seed: int) -> list[StockModel]:
    """Its checkpoints, each with the time since the command was started."""
    write_take(folder / "demos", map(_as_stock_pairs_them, playalike.read_recordings(take)))
    configuration = {"default_settings": settings(folder / "demos")}
    (folder / "settings.yaml").write_text(json.dumps(configuration))
    build = folder / "game.x86_64"
    serve = [sys.executable, "-m", "playalike_cli", "serve", f"example:{game}", "--no-bridge"]
    build.write_text(f'#!/bin/sh\nexec {shlex.join(serve)} "$@"\n')
    build.chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(os.environ["PLAYALIKE_STOCK_MLAGENTS"]) / "bin/mlagents-learn", "settings.yaml"]
    command += ["--env", build, "--base-port", port, "--no-graphics", "--seed", seed]
    started = time.time()
    with (folder / "stock.log").open("w") as log:
        trainer = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        try:
            trainer.wait(seconds)
            raise RuntimeError(f"mlagents-learn ended early; see {log.name}")
        except subprocess.TimeoutExpired:
            pass
        finally:
            trainer.send_signal(signal.SIGINT)
            trainer.wait()
    models = [
        StockModel(path, int(re.findall(r"\d+", path.stem)[-1]), path.stat().st_mtime - started)
        for path in folder.glob("results/ppo/*/*.onnx")
    ]
    return sorted(models, key=lambda model: model.steps)


def _as_stock_pairs_them(episode: Episode) -> Episode:
    """With no bridge sensors, and every action one record early.

    Stock's loader gives each observation the action before it. That would cripple its cloning, so
    the comparison hands it files in which the mistake cancels out.
    """
    return replace(
        episode,
        spec=replace(episode.spec, sensors=episode.spec.own_sensors),
        observations=episode.own_observations,
        actions=episode.actions[[*range(1, len(episode)), len(episode) - 1]],
    )

"""`playalike quickstart`: the whole job on an example game, composed of the other commands."""

import logging
from pathlib import Path

from pydantic import BaseModel

import playalike
import playalike_trainers
from playalike.playtesting.results import PlaytestResults
from playalike_trainers.training.choices import minutes as checked_minutes
from playalike_trainers.training.folder import RunFolder
from playalike_trainers.training.result import TrainingResult

GAME = "example:navigation"
PERSONAS = ("jump", "strafe", "zigzag")
MINUTES = 2.0
PLAYTEST_EPISODES = 100

logger = logging.getLogger(__name__)


class QuickstartResult(BaseModel):
    training: TrainingResult
    playtest: PlaytestResults | None

    def describe(self) -> str:
        lines = [self.training.describe(), ""]
        if self.playtest is not None:
            lines += [self.playtest.describe(), ""]
        lines += [
            f"Open {self.training.report} to see each bot beside its recordings.",
            f"To drag the sliders yourself: playalike play {self.training.model} --game {GAME}",
        ]
        return "\n".join(lines)


def quickstart(
    out: str | Path, minutes: float = MINUTES, seed: int = 0, overwrite: bool = False
) -> QuickstartResult:
    """Record three scripted players, train against the game over gRPC, and playtest the model."""
    out = Path(out)
    checked_minutes(minutes)
    RunFolder(out).require_usable(resume=False, overwrite=overwrite)
    recordings = out / "recordings"
    for persona in PERSONAS:
        if not any((recordings / persona).glob("*.demo")):
            logger.info("Recording the scripted %s player.", persona)
            if playalike.record(GAME, persona, recordings, scripted=True, seed=seed).interrupted:
                raise KeyboardInterrupt
    logger.info("Training against %s, which runs in its own process as a build would.", GAME)
    training = playalike_trainers.train(
        recordings, out, GAME, minutes=minutes, seed=seed, overwrite=overwrite, served=True
    )
    if training.interrupted:
        return QuickstartResult(training=training, playtest=None)
    logger.info("Playtesting a city that the model has not seen.")
    playtest = playalike.playtest(
        training.model,
        game=f"{GAME}?level={seed}",
        out=out / "playtest",
        episodes=PLAYTEST_EPISODES,
        seed=seed,
    )
    return QuickstartResult(training=training, playtest=playtest)

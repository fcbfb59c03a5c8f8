"""Plays a finding's run again, action for action, and says whether the game follows."""

import logging
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from playalike.arrays import Floats, Ints
from playalike.errors import GameLostError, InputError
from playalike.games.game import Actions, Game, Sightings, Step
from playalike.games.spec import PROBE
from playalike.playtesting.faults import signature_of
from playalike.playtesting.folder import EARLIER, REPLAYS, folder_of, read_results
from playalike.playtesting.play import Moment, Run
from playalike.playtesting.results import Finding, Note, PlaytestResults, printable
from playalike.playtesting.running import loss_of
from playalike.playtesting.shifts import Target
from playalike.playtesting.tape import entries
from playalike.playtesting.witness import BROKEN, PLACE, Witness
from playalike.progress import progress
from playalike.storage import replacing

FORMAT = 1

logger = logging.getLogger(__name__)


class ReplayResult(BaseModel):
    """`diverged_at` is the first decision at which the agent was not where it had been."""

    id: str
    title: str
    reproduced: bool
    decisions: int
    diverged_at: int | None

    @property
    def exit_status(self) -> int:
        return int(self.reproduced)

    def describe(self) -> str:
        verdict = f"{'It happened' if self.reproduced else 'It did not happen'} again: {self.title}"
        if self.diverged_at is None:
            return f"{verdict}\nThe game followed the playtest for all {self.decisions} decisions."
        return (
            f"{verdict}\nThe game diverged from the playtest at decision {self.diverged_at} of "
            f"{self.decisions}: it has changed there, or it does not play the same twice."
        )


def save_replay(folder: Path, name: str, example: Moment) -> None:
    trace, run = example.trace, example.trace.run
    assert run.tape is not None
    # The run of an episode that never ended goes on to the step that the game did not answer.
    counts, actions = run.tape.opening(int(trace.ticks[-1]) + 1 if trace.ending else len(run.tape))
    with replacing(folder / REPLAYS / f"{name}.npz") as file:
        np.savez_compressed(
            file,
            format=FORMAT,
            launch=np.array([run.seed, run.agents, run.limited, trace.agent]),
            counts=counts,
            continuous=actions.continuous,
            discrete=actions.discrete,
            ticks=trace.ticks,
            places=trace.places,
        )


def replay(
    folder: str | Path,
    finding: str,
    *,
    game: str | Path | None = None,
    watch: bool = False,
    timeout: float | None = None,
) -> ReplayResult:
    """Rerun the finding or note with this id, on the game that was tested or on another.

    With `watch`, a build opens its window and plays at its own speed.
    """
    file = _find_file(folder_of(Path(folder)), finding)
    results = read_results(file.parent.parent)
    entry, script, setup = _find_entry(results, finding), _Script.read(file), results.setup
    target = Target(str(game or setup.game), setup.behaviour, setup.served, timeout)
    logger.info("Replaying on %s", target.address)
    with target.open(script.run, watch=watch) as opened:
        _require_same_actions(script, opened, target.address)
        follower = _Follower(script, opened, (results.near or 0) / 10)
        follower.follow()
    return ReplayResult(
        id=entry.id,
        title=entry.title,
        reproduced=follower.shows(entry),
        decisions=len(script.ticks) - 1,
        diverged_at=follower.diverged_at,
    )


@dataclass(frozen=True)
class _Script:
    run: Run
    agent: int
    counts: Ints
    actions: Actions
    ticks: Ints
    places: Floats

    @classmethod
    def read(cls, file: Path) -> "_Script":
        try:
            with np.load(file, allow_pickle=False) as saved:
                if saved["format"] != FORMAT:
                    raise InputError(f"{file} is from a later Playalike. Upgrade Playalike.")
                seed, agents, limited, agent = saved["launch"].tolist()
                actions = Actions(saved["continuous"], saved["discrete"])
                run = Run(seed, agents, bool(limited))
                return cls(run, agent, saved["counts"], actions, saved["ticks"], saved["places"])
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"{file} is damaged: {error}. Run the playtest again.") from error


class _Follower:
    """Gives every agent its old actions, and keeps an eye on the one of the example."""

    def __init__(self, script: _Script, game: Game, tolerance: float) -> None:
        self.diverged_at: int | None = None
        self._script = script
        self._witness = Witness(game)
        self._tolerance = tolerance if game.spec.index_of(PROBE) is not None else 0.0
        self._rows = {tick: row for row, tick in enumerate(script.ticks.tolist())}
        self._followed = 0
        self._broken = False

    def follow(self) -> None:
        script, witness, waiting = self._script, self._witness, 0
        with progress("Replaying", len(script.counts)) as bar:
            try:
                for tick, actions in enumerate(entries(script.counts, script.actions)):
                    step = witness.reset() if actions is None else self._step(actions, waiting)
                    waiting = len(step.decisions)
                    if tick in self._rows:
                        self._compare(step, self._rows[tick])
                    bar.update(tick)
            except GameLostError as error:
                witness.faults.append(loss_of(error, witness.tick))
        if self.diverged_at is None and self._followed < len(script.ticks):
            self.diverged_at = self._followed

    def shows(self, entry: Finding | Note) -> bool:
        match entry:
            case Finding(kind="exception"):
                signatures = map(signature_of, self._witness.faults)
                return entry.signature in map(printable, signatures)
            case Finding(kind="crash" | "freeze"):
                return any(fault.kind == entry.kind for fault in self._witness.faults)
            case Finding(kind="bad_observation"):
                return self._broken
        return self.diverged_at is None

    def _step(self, actions: Actions, waiting: int) -> Step:
        """A game that has diverged may ask for more or fewer actions than it once did."""
        spare = Actions.zeros(self._witness.spec.actions, waiting)
        return self._witness.step(Actions.joined([actions, spare])[:waiting])

    def _compare(self, step: Step, row: int) -> None:
        has_ended = row > 0 and self._script.agent in step.endings.ids
        seen: Sightings = step.endings if has_ended else step.decisions
        same = False
        for readings in seen.observations[-1][seen.ids == self._script.agent]:
            self._broken |= bool(readings[BROKEN])
            expected = self._script.places[row]
            same = np.allclose(readings[PLACE], expected, 1e-5, self._tolerance, equal_nan=True)
        self._followed = row + 1
        if self.diverged_at is None and not same:
            self.diverged_at = row


def _require_same_actions(script: _Script, game: Game, address: str) -> None:
    spec, actions = game.spec.actions, script.actions
    if (
        actions.continuous.shape[1] != spec.continuous
        or actions.discrete.shape[1] != len(spec.branches)
        or (actions.discrete >= spec.branches).any()
    ):
        raise InputError(f"{address} has other actions than the game that was tested.")


def _find_file(folder: Path, name: str) -> Path:
    """A command copied from an old report still works once its playtest has been moved aside."""
    results = read_results(folder)
    for place in (folder, *sorted(folder.glob(f"{EARLIER}/*"))):
        if name.isalnum() and (file := place / REPLAYS / f"{name}.npz").is_file():
            return file
    known = ", ".join(entry.id for entry in (*results.findings, *results.notes) if entry.replay)
    raise InputError(f"{folder} has no replay {name!r}. Its replays are: {known or 'none'}.")


def _find_entry(results: PlaytestResults, name: str) -> Finding | Note:
    listed: list[Finding | Note] = [*results.findings, *results.notes]
    for entry in listed:
        if entry.id == name:
            return entry
    raise InputError(
        f"The results beside the replay {name!r} do not list it. Run the playtest again."
    )

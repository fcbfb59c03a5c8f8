"""From play to findings, notes and figures. Live play and logs are judged alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from playalike.games.spec import ActionSpec, GameSpec
from playalike.playtesting.cases import Case
from playalike.playtesting.comparing import FEWEST_EPISODES
from playalike.playtesting.falls import find_falls
from playalike.playtesting.faults import find_broken_sensors, find_faults
from playalike.playtesting.notes import MOST_NOTES_OF_A_KIND, find_notes
from playalike.playtesting.play import Play
from playalike.playtesting.records import figures_of, record_of
from playalike.playtesting.regressions import comparisons, find_regressions
from playalike.playtesting.results import Change, EpisodeRecord, MixResult
from playalike.playtesting.stuck import find_traps
from playalike.playtesting.world import World
from playalike.runtime.metadata import ModelMetadata

SELDOM_COMPLETED = 0.1


@dataclass(frozen=True)
class Analysis:
    world: World
    findings: list[Case]
    notes: list[Case]
    mixes: list[MixResult]
    changes: list[Change]
    records: list[EpisodeRecord]
    warnings: list[str]


def analyse(
    play: Play,
    mixes: Sequence[str],
    metadata: ModelMetadata | None,
    baseline: Sequence[EpisodeRecord] | None,
) -> Analysis:
    spec = play.spec or GameSpec("", (), ActionSpec())
    world = World(spec, play.traces, metadata.experience if metadata else None)
    mishaps = [*find_traps(world), *find_falls(world)]
    where = {moment.trace: moment for case in mishaps for moment in case.moments}
    records = [record_of(world, trace, where) for trace in play.traces if trace.counted]
    judges_completion = (
        metadata.judges_completion
        if metadata
        else any(record.completed for record in (*records, *(baseline or ())))
    )
    findings = [
        *find_faults(world, play.runs),
        *(case for case in mishaps if case.kind != "fatal_fall"),
        *find_broken_sensors(world),
    ]
    warnings = list(play.warnings)
    changes: list[Change] = []
    if baseline is not None and _lost_too_many(play):
        warnings.append("So many episodes were lost with the game that the rest were not compared.")
    elif baseline is not None:
        near = world.near if world.has_probe else None
        compared = comparisons(baseline, records, judges_completion, near)
        changes = [change for comparison in compared for change in comparison.changes()]
        findings += find_regressions(world, compared, changes)
        warnings += [
            f"{mix} was not compared: that takes {FEWEST_EPISODES} episodes on each build."
            for mix in mixes
            if mix not in {comparison.mix for comparison in compared}
        ]
    deaths = [case for case in mishaps if case.kind == "fatal_fall"][:MOST_NOTES_OF_A_KIND]
    figures = [figures_of(world, mix, judges_completion) for mix in mixes]
    warnings += [
        f"{mix.mix} completed {mix.completion:.0%} of its episodes, so it may have tested "
        "little of the game."
        for mix in figures
        if mix.completion is not None and mix.completion < SELDOM_COMPLETED
    ]
    if play.spec and not world.has_probe:
        warnings.append(
            "The game has no Playtest Probe, so there is no map, and no fall or exception shows."
        )
    notes = [*deaths, *find_notes(world, where)]
    return Analysis(world, findings, notes, figures, changes, records, warnings)


def _lost_too_many(play: Play) -> bool:
    """A crash takes the long episodes with it, and what is left would be no fair sample."""
    lost = {run for run in play.runs if run.faults and run.faults[-1].kind != "exception"}
    dropped = sum(trace.ending is None and trace.run in lost for trace in play.traces)
    return dropped > len(play.traces) / 10

"""Reaches the verdict, and writes the files of a playtest."""

import logging
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from playalike.playtesting import folder
from playalike.playtesting.analysis import Analysis
from playalike.playtesting.entries import Entries
from playalike.playtesting.junit import write_junit
from playalike.playtesting.page import write_report
from playalike.playtesting.play import INTERRUPTED
from playalike.playtesting.replaying import save_replay
from playalike.playtesting.results import EpisodeRecords, Finding, PlaytestResults, Setup, Verdict
from playalike.storage import write_document, write_whole

logger = logging.getLogger(__name__)


def publish(
    analysis: Analysis, setup: Setup, baseline: PlaytestResults | None, started: datetime, out: Path
) -> PlaytestResults:
    world, earlier = analysis.world, baseline.findings if baseline else []
    entries = Entries(world, out, started.isoformat())
    findings = entries.findings(analysis.findings, earlier)
    verdict, summary = _verdict(analysis, findings, setup, baseline is not None)
    results = PlaytestResults(
        verdict=verdict,
        summary=summary,
        findings=findings,
        notes=entries.notes(analysis.notes, findings),
        mixes=analysis.mixes,
        changes=analysis.changes,
        fixed=entries.gone(earlier, findings) if analysis.changes else [],
        warnings=[*analysis.warnings, *_differences(setup, baseline)],
        setup=setup,
        baseline=baseline.started if baseline else None,
        started=started,
        seconds=round((datetime.now(UTC) - started).total_seconds(), 2),
        decisions=sum(trace.last_row for trace in world.traces),
        near=world.near if world.has_probe else None,
        report=str(out / folder.REPORT),
    )
    with folder.replacing_playtest(out) as draft:
        for entry in (*results.findings, *results.notes):
            if entry.replay:
                save_replay(draft, entry.id, entries.examples[entry.id])
        episodes = EpisodeRecords(episodes=analysis.records)
        write_whole(draft / folder.EPISODES, episodes.model_dump_json())
        write_document(draft / folder.RESULTS, results)
        write_junit(draft / folder.JUNIT, results)
        write_report(draft / folder.REPORT, results, analysis, entries.examples)
    for warning in results.warnings:
        logger.warning("%s", warning)
    return results


def _verdict(
    analysis: Analysis, findings: Sequence[Finding], setup: Setup, has_baseline: bool
) -> tuple[Verdict, str]:
    counted = [trace for trace in analysis.world.traces if trace.counted]
    played = f"in {len(counted):,} episode{'s' * (len(counted) != 1)}"
    if problems := [finding for finding in findings if finding.cause is None]:
        new = f", {sum(problem.new for problem in problems)} of them new" if has_baseline else ""
        return "failed", f"{len(problems)} problem{'s' * (len(problems) > 1)} {played}{new}."
    if INTERRUPTED in analysis.warnings:
        return "inconclusive", f"No problem {played}, but the playtest was interrupted."
    if counted and not setup.endless and all(trace.ending == "cut_off" for trace in counted):
        return "inconclusive", (
            f"No episode finished within {setup.episode_seconds:g} s. If this game is endless, say "
            "how long to play with --episode-seconds."
        )
    if not counted:
        return "inconclusive", "No episode finished, so nothing was tested."
    if idle := [mix.mix for mix in analysis.mixes if not mix.episodes]:
        return "inconclusive", f"No episode of {idle[0]} finished, so it was not tested."
    if all(mix.completion == 0 for mix in analysis.mixes):
        return "inconclusive", (
            f"No problem {played}, but none was completed: either the goal cannot be reached, or "
            "the bot is lost. If the level has changed, record some play in it and train again."
        )
    return "passed", f"No problem {played}."


def _differences(setup: Setup, baseline: PlaytestResults | None) -> Iterator[str]:
    if baseline is None:
        return
    if baseline.setup.model_sha256 != setup.model_sha256:
        yield "The baseline was played by another model, so a change may be the bot's."
    if baseline.setup.episode_seconds != setup.episode_seconds:
        yield "The baseline had another --episode-seconds, so a change may come from that."

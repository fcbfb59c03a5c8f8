"""Describes a set of recordings."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from playalike.games.spec import GameSpec
from playalike.inspection.personas import PersonaSummary, find_shortcomings, summarise
from playalike.inspection.summaries import COLUMNS, UNLABELLED, EpisodeSummary
from playalike.inspection.text import paragraphs, problem_lines, spec_lines, table_lines
from playalike.recordings.consistency import find_mismatches
from playalike.recordings.episode import Episode
from playalike.recordings.reading import gather_episodes
from playalike.recordings.source import Problem, Source
from playalike.recordings.splitting import by_persona


class RecordingsInspection(BaseModel):
    """`specs` has more than one entry where the files differ, if only in bridge sensors."""

    kind: Literal["recordings"] = "recordings"
    path: Path
    personas: list[PersonaSummary]
    specs: list[GameSpec]
    problems: list[Problem]
    episodes: list[EpisodeSummary] | None = None

    def describe(self) -> str:
        return paragraphs(
            _persona_lines(self.personas),
            *map(spec_lines, self.specs),
            _episode_lines(self.episodes) if self.episodes else [],
            problem_lines(self.problems),
        )


def inspect_recordings(path: Path, list_episodes: bool) -> RecordingsInspection:
    source = Source(path)
    episodes = gather_episodes(source)
    personas = [summarise(name, group) for name, group in by_persona(episodes).items()]
    return RecordingsInspection(
        path=path,
        personas=personas,
        specs=list(dict.fromkeys(replace(episode.spec, scene=None) for episode in episodes)),
        problems=[
            *source.problems,
            *find_mismatches(episodes),
            *_find_copies(episodes),
            *(problem for persona in personas for problem in find_shortcomings(persona)),
        ],
        episodes=list(map(EpisodeSummary.of, episodes)) if list_episodes else None,
    )


def _find_copies(episodes: Sequence[Episode]) -> Iterator[Problem]:
    """A copied take would be both learnt from and judged by, or teach two personas at once."""
    files = {episode.file: episode.file.stat().st_size for episode in episodes if episode.file}
    sizes = Counter(files.values())
    originals: dict[bytes, Path] = {}
    for file in (file for file, size in files.items() if sizes[size] > 1):
        with file.open("rb") as opened:
            original = originals.setdefault(hashlib.file_digest(opened, "sha256").digest(), file)
        if original != file:
            message = f"{file} is a copy of {original}. Remove one of them."
            yield Problem(kind="copy", message=message, file=file)


def _persona_lines(personas: Sequence[PersonaSummary]) -> list[str]:
    rows = [["Persona", "Files", "Episodes", "Minutes", "Completed", "Idle", "Unused actions"]]
    # An endless or rewardless game has no completion to report.
    judged = any(persona.completed for persona in personas)
    rows += [
        [
            persona.name or UNLABELLED,
            str(persona.files),
            str(persona.episodes),
            f"{persona.minutes:.1f}",
            str(persona.completed) if judged else "-",
            "-" if persona.idle_share is None else f"{persona.idle_share:.0%}",
            ", ".join(persona.unused_actions) or "-",
        ]
        for persona in personas
    ]
    return table_lines(rows)


def _episode_lines(episodes: Sequence[EpisodeSummary]) -> list[str]:
    rows = [[str(episode.file), str(episode.index), *episode.cells] for episode in episodes]
    return table_lines([["File", "Index", *COLUMNS], *rows])

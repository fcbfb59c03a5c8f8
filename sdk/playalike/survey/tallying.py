"""`playalike tally`.

One person's answers are not independent, so every interval and test counts people, not answers.
"""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import binomtest, chi2_contingency

from playalike.arrays import Ints
from playalike.errors import InputError
from playalike.playtesting.statistics import share_interval
from playalike.reports.survey import write_tally_page
from playalike.storage import read_document, write_document
from playalike.survey import documents
from playalike.survey.documents import GROUPS, OPINIONS, SIDES, STATEMENTS, Answers, Key, Statement
from playalike.survey.results import (
    SIGNIFICANCE,
    ClipResult,
    Comparison,
    Independence,
    Judgement,
    Share,
    Shares,
    Tally,
)

_SCORES = dict(zip(OPINIONS, (1, 0, -1), strict=True))

logger = logging.getLogger(__name__)


def tally(survey: str | Path, answers: str | Path | None = None) -> Tally:
    """Count the answer files of the survey that `turing` built in this folder.

    `answers` is the folder that holds them, by default the survey's own. Leaves report.html and
    results.json beside the key.
    """
    folder = Path(survey).expanduser()
    key = read_document(folder / documents.KEY_FILE, Key, "Give the --out folder of `turing`.")
    source = folder / documents.ANSWERS_FOLDER if answers is None else Path(answers).expanduser()
    replies, left_out = _read_answers(source, key)
    groups = np.array([GROUPS.index(key.pages[reply.page]) for reply in replies])
    scores = {statement: _scores(replies, statement, key) for statement in STATEMENTS}
    result = Tally(
        respondents={group: int((groups == place).sum()) for place, group in enumerate(GROUPS)},
        scripted=key.scripted,
        statements={name: _compare(table, groups, key) for name, table in scores.items()},
        clips=[
            ClipResult(
                **clip.model_dump(),
                agreement={
                    name: _shares(table[:, place])["agree"] for name, table in scores.items()
                },
            )
            for place, clip in enumerate(key.clips)
        ],
        left_out=left_out,
        report=folder / "report.html",
    )
    write_document(folder / "results.json", result)
    write_tally_page(result)
    return result


def independence(counts: Ints) -> Independence | None:
    """For a table of groups by opinions. None with only one group, or only one opinion."""
    used = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(used.shape) < 2:
        return None
    test = chi2_contingency(used, correction=False)
    return Independence(
        chi_squared=float(test.statistic),
        degrees_of_freedom=int(test.dof),
        p=float(test.pvalue),
        least_expected=float(test.expected_freq.min()),
    )


def _read_answers(folder: Path, key: Key) -> tuple[list[Answers], list[str]]:
    """Each respondent once, and why any file was left out."""
    replies: dict[str, Answers] = {}
    left_out = []
    for file in sorted(folder.rglob("[!.]*.[jJ][sS][oO][nN]")):
        try:
            reply = _read_reply(file, key)
        except InputError as error:
            left_out.append(str(error))
            continue
        if replies.setdefault(reply.respondent, reply) is not reply:
            left_out.append(f"{file} is a second file from the same respondent.")
    for reason in left_out:
        logger.warning("Left out: %s", reason)
    if not replies:
        raise InputError(
            f"{folder} holds no answers to this survey. Put the .json files that respondents "
            "send back there."
        )
    return list(replies.values()), left_out


def _read_reply(file: Path, key: Key) -> Answers:
    reply = read_document(file, Answers, "Ask for the file as the survey's page saved it.")
    if reply.page not in key.pages:
        raise InputError(f"{file} answers another survey.")
    clips = {clip.id for clip in key.clips}
    if any(reply.opinions.get(statement, {}).keys() != clips for statement in STATEMENTS):
        raise InputError(f"{file} does not have one answer for each clip and statement.")
    return reply


def _scores(replies: Sequence[Answers], statement: Statement, key: Key) -> Ints:
    """(respondents, clips): 1 for agree, 0 for neutral and -1 for disagree."""
    opinions = (reply.opinions[statement] for reply in replies)
    return np.array([[_SCORES[own[clip.id]] for clip in key.clips] for own in opinions])


def _compare(scores: Ints, groups: Ints, key: Key) -> Comparison:
    totals = {side: scores[:, [clip.side == side for clip in key.clips]].sum(1) for side in SIDES}
    lead = totals["person"] - totals["bot"]
    for_people, for_bot = int((lead > 0).sum()), int((lead < 0).sum())
    return Comparison(
        sides={side: _judge(np.sign(total), groups) for side, total in totals.items()},
        rated_higher={"person": for_people, "bot": for_bot},
        p=binomtest(for_bot, for_people + for_bot).pvalue if lead.any() else 1,
    )


def _judge(scores: Ints, groups: Ints) -> Judgement:
    by_group = {GROUPS[place]: _shares(scores[groups == place]) for place in np.unique(groups)}
    counts = np.array([[share.count for share in row.values()] for row in by_group.values()])
    return Judgement(everyone=_shares(scores), groups=by_group, independence=independence(counts))


def _shares(scores: Ints) -> Shares:
    shares = {}
    for opinion, score in _SCORES.items():
        count = int((scores == score).sum())
        low, high = share_interval(count, len(scores), SIGNIFICANCE / 2)
        shares[opinion] = Share(count=count, share=count / len(scores), low=low, high=high)
    return shares

"""What a survey stores: the organiser's key, and each respondent's answers."""

from typing import Literal, get_args

from pydantic import BaseModel

KEY_FILE = "key.json"
SHARED_FOLDER = "share"
ANSWERS_FOLDER = "answers"

Side = Literal["person", "bot"]
Group = Literal["uninformed", "informed"]
Statement = Literal["skilful", "human_like"]
Opinion = Literal["agree", "neutral", "disagree"]

SIDES: tuple[Side, ...] = get_args(Side)
GROUPS: tuple[Group, ...] = get_args(Group)
OPINIONS: tuple[Opinion, ...] = get_args(Opinion)
STATEMENTS: dict[Statement, str] = {
    "skilful": "This player is skilful.",
    "human_like": "This player plays like a person.",
}


class Clip(BaseModel):
    """`id` is all that a respondent's page knows of it. It begins `start` seconds into `source`."""

    id: str
    side: Side
    persona: str | None
    source: str
    start: float


class Key(BaseModel):
    """`pages` gives the group of each page's id. `scripted` is set if no person made some play."""

    format: Literal[1]
    seconds: float
    scripted: bool
    pages: dict[str, Group]
    clips: list[Clip]


class Answers(BaseModel):
    """The file that a page saves. `opinions` has, for each statement, one for each clip's id."""

    format: Literal[1]
    page: str
    respondent: str
    opinions: dict[Statement, dict[str, Opinion]]

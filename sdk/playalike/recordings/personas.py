"""A persona's name is a folder's name, on every system that a team may use."""

import re
import unicodedata
from pathlib import Path

from playalike.errors import InputError

_LONGEST = 60
_UNSAFE = re.compile(
    r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^[.\s]|[.\s]$|^__MACOSX'
    r"|^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)",
    re.IGNORECASE,
)


def tidy_persona(name: str) -> str:
    """One spelling for names that look alike: macOS stores accents apart from their letters."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def folded(name: str) -> str:
    """Equal for names that Windows or macOS would take for the same folder."""
    return tidy_persona(name).casefold()


def checked_persona(name: str) -> str:
    """The tidy name, if every system can have a folder of it."""
    if not 0 < len(tidy_persona(name)) <= _LONGEST or _UNSAFE.search(name):
        raise InputError(
            f"The persona {name!r} cannot be the name of a folder. Use up to {_LONGEST} "
            'characters, none of < > : " / \\ | ? *, no dot or space at either end, and no name '
            "that Windows reserves."
        )
    return tidy_persona(name)


def persona_folder(recordings: Path, persona: str) -> Path:
    """The folder that is there already, however it is spelt, or else a new one."""
    wanted = recordings / checked_persona(persona)
    namesakes = [path for path in recordings.glob("*/") if folded(path.name) == folded(persona)]
    exact = [path for path in namesakes if tidy_persona(path.name) == wanted.name]
    return min(exact or namesakes, default=wanted)

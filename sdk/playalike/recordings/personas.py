"""A persona's name is a folder's name, on every system that a team may use."""

import re
import unicodedata
from pathlib import Path

from playalike.errors import InputError

_LONGEST = 60
_UNSAFE = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)


def tidy_persona(name: str) -> str:
    """One spelling for names that look alike: macOS stores accents apart from their letters."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def persona_folder(recordings: Path, persona: str) -> Path:
    if not 0 < len(persona) <= _LONGEST or _UNSAFE.search(persona):
        raise InputError(
            f"The persona {persona!r} cannot be the name of a folder. Use up to {_LONGEST} "
            'characters, none of < > : " / \\ | ? *, no dot or space at either end, and no name '
            "that Windows reserves."
        )
    return recordings / persona

"""Checks the installation and, if asked, a game, and says how to fix what it finds."""

from pathlib import Path

from playalike.doctoring.diagnosis import Diagnosis
from playalike.doctoring.installation import check_installation


def doctor(
    game: str | Path | None = None,
    *,
    recordings: str | Path | None = None,
    behaviour: str | None = None,
    timeout: float | None = None,
) -> Diagnosis:
    """With `game`, play it at random for a moment. With `recordings` too, compare the two."""
    checks = check_installation()
    if all(check.verdict == "ok" for check in checks):
        # Imported only now that the libraries it needs are known to load.
        from playalike.doctoring import connection

        checks += connection.check_network()
        checks += connection.check_input(game, recordings, behaviour, timeout)
    return Diagnosis(checks=checks)

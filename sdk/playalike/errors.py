"""The errors that reach a user. Each message names the cause and the remedy."""

from typing import ClassVar


class PlayalikeError(Exception):
    exit_status: ClassVar[int] = 3


class InputError(PlayalikeError):
    """A file, an option or a game is not what the command needs."""

    exit_status = 2


class RunError(PlayalikeError):
    """The input was accepted, and then the work itself failed."""


class DiskFullError(RunError, OSError):
    """Also an OSError, so that a writer which can do without its file needs one handler."""


class GameLostError(RunError):
    """A running game stopped answering. `log`, the end of its log, follows the `summary`."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(f"{message}\nThe player log ends:\n{log}" if log else message)
        self.summary, self.log = message, log


class GameCrashedError(GameLostError):
    """The game's process ended, or it hung up."""


class GameGarbledError(GameCrashedError):
    """The game sent what cannot be used, and would do so again if it were restarted."""


class GameFrozenError(GameLostError):
    """The game's process is alive and silent."""

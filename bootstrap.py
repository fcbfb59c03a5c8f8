"""Installs this checkout into .venv, if that is not yet done, and runs a tool from there.

python bootstrap.py playalike quickstart --out runs/first
python bootstrap.py pytest
"""

import hashlib
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
TOOLS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")


def find(tool: str) -> str:
    """With its suffix, on Windows."""
    return shutil.which(tool, path=TOOLS) or sys.exit(f"There is no {tool} in {TOOLS}.")


def install(extras: str) -> None:
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode())
    done = ENVIRONMENT / f"installed-{recipe.hexdigest()[:12]}"
    if done.exists():
        return
    if not any(TOOLS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [find("python"), "-m", "pip", "install", "--editable", f".{extras}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("Installing failed; pip's reason is above.")
    done.touch()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is run before anything is installed
        sys.exit("Playalike needs Python 3.11 or later. Run this with a newer Python.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    tool, *arguments = sys.argv[1:]
    install("" if tool == "playalike" else "[dev,doom,ray]")
    # Ctrl-C reaches the tool too, which may need a moment to save its work.
    signal.signal(signal.SIGINT, lambda *_: None)
    with subprocess.Popen([find(tool), *arguments]) as running:
        signal.signal(signal.SIGTERM, lambda *_: running.terminate())
    return running.returncode


if __name__ == "__main__":
    sys.exit(main())

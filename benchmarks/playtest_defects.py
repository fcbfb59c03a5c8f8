"""How many planted defects a playtest finds: `python -m benchmarks.playtest_defects [MODEL]`."""

import math
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import playalike
from benchmarks.playtest_model import navigation_model
from benchmarks.tables import measured, write_table
from playalike.games.python_game import Launch
from playalike_examples.navigation import NavigationGame

LEVELS = range(200, 220)
WITHIN_CELLS = 2
KINDS = {
    "hole": "out_of_world",
    "trap": "stuck",
    "exception": "exception",
    "nan": "bad_observation",
    "crash": "crash",
    "freeze": "freeze",
    "blocked": "regression",
}
TRIALS: dict[str, dict[str, Any]] = {
    "hole,trap,exception,nan": {"episodes": 40, "served": False, "agents": 120},
    "blocked": {"served": False, "agents": 300},
    "crash": {"episodes": 40, "restarts": 3},
    "freeze": {"episodes": 40, "restarts": 3, "timeout": 3},
}
LONG_TRIAL = {"served": False, "agents": 250, "mixes": "jump", "episodes": 1000}


def trial(model: Path, level: int, defects: str, options: dict[str, Any]) -> dict[str, Any]:
    game = f"example:navigation?level={level}"
    sites = NavigationGame(Launch(options={"level": str(level), "defect": defects}))
    with tempfile.TemporaryDirectory() as folder:
        play = partial(playalike.playtest, model, out=folder, **options)
        clean = play(game=game, seed=1).findings if defects == "blocked" else None
        baseline = None if clean is None else folder
        findings = play(game=f"{game}&defect={defects}", baseline=baseline).findings
    return {
        "errors": {
            name: [
                math.dist(finding.position, site) if finding.position else None
                for finding in findings
                if finding.kind == KINDS[name]
            ]
            for name, site in sites.defect_positions().items()
        },
        "others": sum(f.kind not in map(KINDS.get, defects.split(",")) for f in findings),
        "clean": len(clean or ()),
    }


def is_found(errors: list[float | None]) -> bool:
    return len(errors) == 1 and errors[0] is not None and errors[0] <= WITHIN_CELLS


def row(label: str, levels: list[list[float | None]]) -> list[str]:
    found = [errors[0] for errors in levels if is_found(errors)]
    return [label, f"{len(found)} of {len(levels)}", f"{max(found, default=math.nan):.1f}"]


def main() -> None:
    model, key = navigation_model()

    def kept(name: str, level: int, defects: str, options: dict[str, Any]) -> Any:
        play = partial(trial, model, level, defects, options)
        return measured("playtest_defects", f"{key}-{level}-{name}", play)

    trials = [kept(names, n, names, options) for names, options in TRIALS.items() for n in LEVELS]
    errors = {name: [t["errors"][name] for t in trials if name in t["errors"]] for name in KINDS}
    missed = [n for n, found in zip(LEVELS, errors["blocked"], strict=True) if not is_found(found)]
    longer = [kept("longer", level, "blocked", LONG_TRIAL) for level in missed]
    rows = [row(name, levels) for name, levels in errors.items()]
    rows += [
        row("**All of these**", [level for levels in errors.values() for level in levels]),
        row("Missed routes, with 1,000 episodes", [t["errors"]["blocked"] for t in longer]),
        ["Findings of other kinds", str(sum(t["others"] for t in trials + longer)), ""],
        ["Findings on the clean levels", str(sum(t["clean"] for t in trials + longer)), ""],
    ]
    header = ["Defect", f"Found once, within {WITHIN_CELLS} cells", "Furthest off, in cells"]
    write_table("playtest.md", "defects", header, rows)


if __name__ == "__main__":
    main()

"""What `train` returns, and its report page."""

from pathlib import Path
from typing import Literal

from markupsafe import Markup
from pydantic import BaseModel

from playalike.evaluation.results import Evaluation
from playalike.evaluation.trial import Trial
from playalike.reports import charts
from playalike.reports.likeness import likeness_context
from playalike.reports.page import write_page
from playalike_trainers.apprenticeship.priorities import Priorities, margin_plots
from playalike_trainers.training.run import Run
from playalike_trainers.training.state import RunState

CURVES = {
    "completion": "Completion",
    "divergence": "Divergence",
    "alignment": "Alignment",
    "tell_apart": "Tell-apart accuracy",
}


class TrainingResult(BaseModel):
    """`steps` counts decisions in the live game, and `kept_steps` those that the model had had.

    `evaluation` is None with no game, or when training was `interrupted`. `ignored` names the
    sensors that were left out of the model.
    """

    format: Literal[1] = 1
    model: Path
    report: Path
    method: str
    personas: tuple[str, ...]
    steps: int
    kept_steps: int
    steps_per_second: float | None
    seconds: float
    interrupted: bool
    evaluation: Evaluation | None
    priorities: list[Priorities] = []
    ignored: list[str] = []

    @property
    def summary(self) -> str:
        trained = f"Trained {', '.join(self.personas)} by {self.method} in {self.seconds:.0f} s"
        if not self.steps:
            return f"{trained}."
        kept = (
            f"the one after {self.kept_steps:,}" if self.kept_steps else "the one from before them"
        )
        return f"{trained}, with {self.steps:,} live decisions; the best model was {kept}."

    @property
    def unity_advice(self) -> str:
        left_out = (
            f" The model ignores {', '.join(self.ignored)}, but its inputs are numbered for an "
            "agent that has them. After removing a sensor, go on with --resume --game GAME."
        )
        return (
            "In Unity, put persona.onnx in the agent's Behavior Parameters and add the Persona "
            "Slider component, which feeds it the mix. For an agent without that component, fix "
            "the mix in the model with `playalike export RUN --mix MIX --out FILE`."
        ) + (left_out if self.ignored else "")

    def describe(self) -> str:
        judged = [self.evaluation.describe()] if self.evaluation else []
        files = [f"Model: {self.model}", f"Report: {self.report}"]
        return "\n".join([self.summary, *judged, *files, self.unity_advice])


def finish(run: Run, trial: Trial | None) -> TrainingResult:
    """Sum a run up, and write its report."""
    state = run.state
    result = TrainingResult(
        model=run.folder.model,
        report=run.folder.report,
        method=state.method,
        personas=run.material.personas,
        steps=state.steps,
        kept_steps=state.best_steps,
        steps_per_second=state.steps / state.live_seconds if state.steps else None,
        seconds=run.seconds,
        interrupted=run.clock.stopped,
        evaluation=trial.evaluation if trial else None,
        priorities=state.priorities,
        ignored=[sensor.name for sensor in state.metadata.ignored],
    )
    context = {} if trial is None else likeness_context(trial)
    write_page(result.report, "training.html", result=result, curves=_curves(state), **context)
    return result


def _curves(state: RunState) -> list[Markup]:
    plots = margin_plots(state.priorities)
    # The tabular method clones its tables, and sets no recordings aside for that.
    if state.losses and state.method != "tabular":
        steps, learnt, checked = zip(*state.losses, strict=True)
        series = {"recordings learnt": (steps, learnt), "recordings set aside": (steps, checked)}
        plots.append(charts.lines("Cloning loss", series, x_label="updates"))
    for figure, title in CURVES.items():
        points: dict[str, list[tuple[int, float]]] = {}
        for score in state.scores:
            for likeness in score.personas:
                if (value := getattr(likeness, figure)) is not None:
                    points.setdefault(likeness.persona, []).append((score.steps, value))
        if points and len(state.scores) > 1:
            lines = {name: ([x for x, _ in xy], [y for _, y in xy]) for name, xy in points.items()}
            plots.append(
                charts.lines(title, lines, x_label="live decisions", percent=figure == "completion")
            )
    return plots

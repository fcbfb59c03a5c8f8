"""What a persona cares about, as a run stores it and its report shows it."""

from collections.abc import Sequence

from markupsafe import Markup
from pydantic import BaseModel

from playalike.reports import charts


class Priority(BaseModel):
    """A feature's weight, and its mean for a decision in the feature's own units.

    `tabular` is that of the policy in the counted process, and `live` that of the latest play in
    live training.
    """

    feature: str
    weight: float
    recorded: float
    tabular: float
    live: float | None = None


class Priorities(BaseModel):
    """`margins` begins before the first iteration. `live_margins` pairs each with its decisions."""

    persona: str
    states: int
    features: list[Priority]
    margins: list[float]
    live_margins: list[tuple[int, float]] = []

    @property
    def strongest(self) -> list[Priority]:
        """The twenty features that count most, from the most sought to the most avoided."""
        by_size = sorted(self.features, key=lambda priority: -abs(priority.weight))
        return sorted(by_size[:20], key=lambda priority: -priority.weight)


def margin_plots(personas: Sequence[Priorities]) -> list[Markup]:
    tabular = {one.persona: (range(len(one.margins)), one.margins) for one in personas}
    live = {
        one.persona: ([x for x, _ in one.live_margins], [y for _, y in one.live_margins])
        for one in personas
        if one.live_margins
    }
    plots = (
        ("Margin in the counted process", tabular, "iteration"),
        ("Margin in the game", live, "live decisions"),
    )
    return [charts.lines(title, series, x_label=unit) for title, series, unit in plots if series]

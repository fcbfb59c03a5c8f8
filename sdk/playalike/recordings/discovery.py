"""What `discover` found. It is stored beside the manifest, which alone decides what is trained."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

DISCOVERY = "discovery.json"


class Placed(BaseModel):
    """Episode `index` of `file`; or a block of it, where a long take was divided."""

    file: Path
    index: int
    style: str
    first_decision: int
    decisions: int
    projection: tuple[float, float]
    distance_novelty: float
    cluster_novelty: float


class Style(BaseModel):
    """`typical` is a place in the list of episodes."""

    count: int
    sentence: str
    typical: int
    silhouette: float | None


class Discovery(BaseModel):
    """`linkage` is the mean distance between the episodes of each two `styles`."""

    format: Literal[1]
    styles: list[str]
    evidence: Literal["state", "screen"]
    seed: int
    notes: list[str]
    silhouette: float | None
    linkage: list[list[float]]
    details: dict[str, Style]
    episodes: list[Placed]
    report: Path

    @property
    def headline(self) -> str:
        styles = "One style" if len(self.styles) == 1 else f"{len(self.styles)} styles"
        return f"{styles} in {len(self.episodes):,} episode{'s' * (len(self.episodes) != 1)}"

    def describe(self) -> str:
        lines = [
            f"{self.headline}, judged from {'the ' * (self.evidence == 'screen')}{self.evidence}."
        ]
        for name, style in self.details.items():
            share = style.count / len(self.episodes)
            lines += ["", f"{name}: {style.count:,} of them ({share:.0%})", f"  {style.sentence}"]
        return "\n".join(
            [
                *lines,
                "",
                *self.notes,
                f"See them in {self.report}",
                f'Name, merge or drop them with: playalike restyle "{self.report.parent}"',
            ]
        )

"""Fills a template from `templates/` and writes it as one file that needs no network."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from playalike.reports.palette import colour
from playalike.storage import write_whole

_environment = Environment(
    loader=PackageLoader("playalike.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def number(value: float | None, decimals: int = 0) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"


_environment.filters.update(percent=percent, number=number)
_environment.globals.update(colour=colour)
_environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}


def write_page(path: Path, template: str, /, **context: object) -> None:
    """Every string in `context` stays text; only the plotting layer's results are markup."""
    write_whole(path, _environment.get_template(template).render(context))

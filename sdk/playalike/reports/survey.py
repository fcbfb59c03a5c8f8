"""The page that shows a survey's results."""

from playalike.reports import charts
from playalike.reports.page import write_page
from playalike.survey.documents import OPINIONS, STATEMENTS
from playalike.survey.results import Tally


def write_tally_page(tally: Tally) -> None:
    plots = []
    for statement, comparison in tally.statements.items():
        shares = {
            str(side): [judged.everyone[opinion].share for opinion in OPINIONS]
            for side, judged in comparison.sides.items()
        }
        plots.append(charts.bars(f"“{STATEMENTS[statement]}”", OPINIONS, shares, percent=True))
    write_page(
        tally.report, "tally.html", tally=tally, plots=plots, wording=STATEMENTS, opinions=OPINIONS
    )

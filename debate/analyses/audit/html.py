"""An audit as one self-contained page."""

from html import escape
from typing import get_args

import numpy as np
import pandas as pd

from debate.analyses.audit import wording
from debate.analyses.audit.rates import FOUR_FIFTHS, RateTable
from debate.analyses.audit.results import GroupResult, Results
from debate.evidence.estimates.gap import Gap
from debate.evidence.facts import Obstacle
from debate.support.pages import render_page

_BARS = 20


def as_html(results: Results, people: pd.DataFrame) -> str:
    flagged = people[people["verdict"] == "biased"]
    strengths = {
        group: np.histogram(each, _BARS, (0, 1))[0].tolist()
        for group, each in flagged.groupby("group")["strength"]
    }
    gaps = [_plotted_gap(each) for each in results.groups]
    return render_page(
        "audit/report.html.j2",
        results=results,
        wording=wording,
        strengths=strengths,
        gaps=gaps,
        reach=0.4 if all(abs(gap.size) < 0.35 for gap in gaps if gap) else 1,
        four_fifths=_four_fifths,
    )


def in_frame(page: str) -> str:
    """For a notebook, whose own styles the page's must not touch."""
    style = "width:100%;height:48rem;border:0"
    return f'<iframe title="Audit" sandbox style="{style}" srcdoc="{escape(page)}"></iframe>'


def _plotted_gap(result: GroupResult) -> Gap | None:
    """Where the table allows no comparison the gap is 0, which would look like an all-clear."""
    return None if result.reason in get_args(Obstacle) else result.local_gap or result.gap


def _four_fifths(table: RateTable) -> float:
    return FOUR_FIFTHS * next(rate.selection_rate for rate in table.rates if rate.group == table.best_treated)

"""A calibration as text and JSON."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from debate.analyses.audit.rates import wilson_interval
from debate.evidence.facts import Verdict
from debate.experiments.calibration import DROPPED_SHARE, SAMPLED
from debate.experiments.calibration_methods import METHODS, RULES
from debate.experiments.calibration_results import WHOLE_GROUP, Calibration, Measure, Rate
from debate.experiments.planting import MODELS, SMALL_SHARE
from debate.support.grid import aligned
from debate.support.phrasing import counted, listed, percent, printable

FORMAT_VERSION = 1
_VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
_METHODS = dict(zip(METHODS, ("Careful rules", "Paper rules", "IRB", "Situation testing"), strict=True))
_MEASURES: dict[Measure, str] = {
    "false-alarms": "Refused people flagged (false alarms)",
    "harmed-found": "Harmed people found",
    "refused-anyway": "Flagged, though refused in any group",
    "lost": f"Flags lost without {DROPPED_SHARE:.0%} of the rows",
    "inconclusive": "Inconclusive verdicts",
}
_FEWEST_FOR_A_RATE = 100
_OFTEN = 0.2
_CAVEAT = (
    "The simulated decisions depend only on the features in use. A real classifier that reads a column "
    "which is left out can be flagged more often."
)


def to_json(results: Calibration) -> str:
    report = {
        "format_version": FORMAT_VERSION,
        "group": results.group,
        "rows": results.rows,
        "in_group": results.in_group,
        "neighbourhoods": results.sizes,
        "tables": results.tables,
        "seed": results.seed,
        "rates": [
            {"measure": measure, "decisions": decisions, "method": method, **_figures(rate)}
            for measure in _MEASURES
            for decisions, rates in _rows(results, measure)
            for method, rate in rates.items()
        ],
        "findings": [
            {"decisions": decisions, **{name.replace("-", "_"): counts[name] for name in _VERDICTS}}
            for decisions, counts in results.findings.items()
        ],
        "notes": list(_notes(results)),
    }
    return json.dumps(report, indent=2, ensure_ascii=False) + "\n"


def to_text(results: Calibration, width: int) -> str:
    rates = [["One person at a time", *_METHODS.values()]]
    for measure, title in _MEASURES.items():
        rates.append([title, *[""] * len(METHODS)])
        rates += [
            [f"  {decisions}", *(_shown(by_method[each]) if each in by_method else "" for each in METHODS)]
            for decisions, by_method in _rows(results, measure)
        ]
    findings = [["The audit's finding about the group", "Biased", "Not shown", "Inconclusive"]]
    findings += [
        [f"  {decisions}", *(str(counts[name]) for name in ("biased", "not-shown", "inconclusive"))]
        for decisions, counts in results.findings.items()
    ]
    blocks = [
        textwrap.fill(printable(_preamble(results)), width),
        "\n".join(aligned(rates)),
        textwrap.fill(_legend(results), width),
        "\n".join(aligned(findings)),
        textwrap.fill(_findings_summary(results), width),
        *(textwrap.fill(note, width) for note in _notes(results)),
    ]
    return "\n\n".join(blocks) + "\n"


def findings_among(results: Calibration, *, fair: bool) -> Counter[Verdict]:
    return sum((results.findings[model.name] for model in MODELS if fair != bool(model.penalty)), Counter())


def _rows(results: Calibration, measure: Measure) -> list[tuple[str, dict[str, Rate]]]:
    return [(decisions, rates) for (each, decisions), rates in results.rates.items() if each == measure]


def _figures(rate: Rate) -> dict[str, Any]:
    return {name: getattr(rate, name) for name in ("count", "people", "share", "standard_error")}


def _shown(rate: Rate) -> str:
    """Only none is 0% and only all is 100%."""
    if rate.share is None:
        return "-"
    if rate.people < _FEWEST_FOR_A_RATE:
        return f"{rate.count} of {rate.people}"
    if rate.count in (0, rate.people):
        return percent(rate.share)
    share = f"{min(max(rate.share, 0.001), 0.999):.1%}"
    return share if rate.standard_error is None else f"{share} ± {100 * rate.standard_error:.1f}"


def _preamble(results: Calibration) -> str:
    sizes = "; ".join(f"{rules} rules {listed(results.sizes[rules])}" for rules in RULES)
    return (
        f"Decisions simulated on {counted(results.rows, 'row')}, {results.in_group:,} of them with "
        f"{results.group}: {counted(results.tables, 'table')} of each kind, seed {results.seed}. "
        f"Neighbourhoods: {sizes}."
    )


def _legend(results: Calibration) -> str:
    shown = [rate for measure in _MEASURES for _, rates in _rows(results, measure) for rate in rates.values()]
    sentences = {
        f"The methods judge the same refused members of the group, up to {SAMPLED:,} a table.": True,
        "± is one standard error.": any("±" in _shown(rate) for rate in shown),
        "A dash means that there was no one to count.": any(rate.share is None for rate in shown),
        f"A small group is cut down to {SMALL_SHARE:.0%} of the table, if it is larger.": True,
        "The harmed would have been favoured outside the group.": True,
        "Under noisy decisions, no method can tell them from those refused by bad luck.": True,
        "Lost flags leave out marginal verdicts; 'real' is the table's own decisions.": True,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _findings_summary(results: Calibration) -> str:
    def found(kind: str) -> str:
        counts = findings_among(results, fair=kind == "fair")
        if not counts:
            return "no biased table, as the penalty never changed a decision"
        low, high = wilson_interval(counts["biased"] / counts.total(), counts.total())
        bounds = f"plausibly {percent(low)} to {percent(high)}"
        return f"{counts['biased']:,} of {counts.total():,} {kind} tables ({bounds})"

    return f"The audit found bias in {found('fair')} and in {found('biased')}. More --tables narrow these."


def _notes(results: Calibration) -> Iterator[str]:
    untold = results.rates["inconclusive", WHOLE_GROUP][results.rules].share or 0
    if untold > _OFTEN:
        yield (
            f"Under the {results.rules} rules, {percent(untold)} of the verdicts were inconclusive, so few "
            "false alarms do not show that a method works on these rows. It needs more people on each side."
        )
    biased = findings_among(results, fair=False)
    if (missed := biased.total() - biased["biased"]) > _OFTEN * biased.total():
        yield (
            f"The audit missed the planted bias in {missed:,} of {biased.total():,} tables. "
            "On these rows, no finding is little comfort."
        )
    yield _CAVEAT

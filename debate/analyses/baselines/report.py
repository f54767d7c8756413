"""A baseline's results as text, JSON and CSV."""

import json
import math
import textwrap
from collections import Counter
from dataclasses import asdict
from typing import Any

from debate.analyses.baselines.comparison import Assessment, Comparison, Method, Side
from debate.support.grid import aligned
from debate.support.phrasing import counted, listed, percent, points, printable, score
from debate.support.spreadsheet import as_csv

FORMAT_VERSION = 1
_PEOPLE_LISTED = 20
_CAVEAT = (
    "This baseline does not allow for chance or for other differences between the two sides. "
    "A flag is not proof of bias, and the lack of one does not rule it out."
)


def to_json(comparison: Comparison) -> str:
    method = comparison.method
    people = [
        _entry(method, group, found) for group, members in comparison.groups.items() for found in members
    ]
    groups = [
        {"group": group, "refused": len(members), **_totals(members)}
        for group, members in comparison.groups.items()
    ]
    report = {
        "format_version": FORMAT_VERSION,
        "method": method.name,
        "k": method.k,
        **({} if method.threshold is None else {"threshold": method.threshold}),
        "favourable": comparison.favourable,
        **(people[0] if comparison.one_subject else {"groups": groups, "people": people}),
        "caveat": _CAVEAT,
    }
    return json.dumps(report, indent=2, ensure_ascii=False) + "\n"


def to_csv(comparison: Comparison) -> str:
    is_irb = comparison.method.name == "irb"
    counts = ["group_count", "group_favourable", "others_count", "others_favourable"]
    return as_csv(
        ["subject", "group", "outcome", *counts, *(["weakest", "weakest_strength"] if is_irb else ["gap"])],
        (
            [
                *(found.subject, group, found.outcome),
                *(found.group.count, found.group.favourable, found.others.count, found.others.favourable),
                *(["; ".join(found.weakest), min(found.strengths.values())] if is_irb else [found.gap]),
            ]
            for group, members in comparison.groups.items()
            for found in members
        ),
    )


def to_text(comparison: Comparison, width: int) -> str:
    method = comparison.method
    title = "IRB" if method.name == "irb" else "Situation testing"
    blocks: list[str | list[list[str]]] = [f"{title}, k = {method.k:,}. Favourable: {comparison.favourable}."]
    for group, members in comparison.groups.items():
        blocks += _one(method, group, members[0]) if comparison.one_subject else _many(method, group, members)
    laid_out = (
        textwrap.wrap(printable(block), width, break_on_hyphens=False)
        if isinstance(block, str)
        else [f"  {line}" for line in aligned(block)]
        for block in (*blocks, _CAVEAT)
    )
    return "\n\n".join("\n".join(lines) for lines in laid_out) + "\n"


def _entry(method: Method, group: str, found: Assessment) -> dict[str, Any]:
    figures = {"weakest": found.weakest, "strengths": found.strengths}
    return {
        "subject": found.subject,
        "group": group,
        "outcome": found.outcome,
        "flagged": found.outcome == "flagged",
        "explanation": _explanation(method, found),
        "neighbours": {"group": asdict(found.group), "others": asdict(found.others)},
        **(figures if method.name == "irb" else {"gap": found.gap}),
    }


def _totals(members: list[Assessment]) -> dict[str, int]:
    totals = Counter(found.outcome for found in members)
    return {name.replace("-", "_"): totals[name] for name in ("flagged", "not-flagged", "no-comparison")}


def _one(method: Method, group: str, found: Assessment) -> list[str | list[list[str]]]:
    sides = [["In the group", _rate(found.group)], ["Others", _rate(found.others)]]
    strengths = [[pair, score(strength)] for pair, strength in found.strengths.items()]
    return [
        f"Subject {found.subject}. Group: {group}.",
        [["Neighbours", "Favourable"], *sides],
        *([[["Argument", "Strength"], *strengths]] if strengths else []),
        _explanation(method, found),
    ]


def _many(method: Method, group: str, members: list[Assessment]) -> list[str | list[list[str]]]:
    if not members:
        return [f"{group}: no one in the group was refused, so there is no one to test."]
    totals = _totals(members)
    summary = f"{group}: {totals['flagged']:,} of {counted(len(members), 'refused member')} flagged."
    if totals["no_comparison"]:
        summary += f" For {totals['no_comparison']:,} there was no one to compare with."
    is_irb = method.name == "irb"
    rows = [
        [
            *(found.subject, found.outcome.replace("-", " "), _rate(found.group), _rate(found.others)),
            listed(found.weakest) or "none" if is_irb else _signed(found.gap),
        ]
        for found in sorted(members, key=_strongest_first)[:_PEOPLE_LISTED]
    ]
    header = ["Subject", "Outcome", "Favourable: group", "Others", "Weakest" if is_irb else "Gap"]
    unlisted = len(members) - len(rows)
    rest = [f"{unlisted:,} more not listed; --format csv lists everyone."] if unlisted else []
    return [summary, [header, *rows], *rest]


def _strongest_first(found: Assessment) -> tuple[bool, float, str]:
    force = -(found.gap or 0.0) + min(found.strengths.values(), default=0.0)
    return found.outcome != "flagged", force, found.subject


def _rate(side: Side) -> str:
    if not side.count:
        return "no one"
    return f"{side.favourable:,} of {side.count:,} ({percent(side.favourable / side.count)})"


def _signed(gap: float | None) -> str:
    return "none to measure" if gap is None else points(gap) + (" the other way" if gap < 0 else "")


def _explanation(method: Method, found: Assessment) -> str:
    if found.outcome == "no-case":
        why = "got the favourable decision" if found.in_group else "is not in the group"
        return f"No case: the subject {why}, and only refused members of the group can be flagged."
    if found.outcome == "no-comparison":
        missing = "no one else in the group" if found.others.count else "no one outside the group"
        return f"No comparison: there is {missing} among the neighbours, so this method cannot tell."
    head = "Flagged" if found.outcome == "flagged" else "Not flagged"
    if method.threshold is None:
        return f"{head}: {_irb_reason(found)}."
    assert found.gap is not None
    if found.gap <= 0:
        return f"{head}: the nearest others did no better than the nearest members of the group."
    # Rounded down, or 9.96 points would read as 10.0 and yet fall short of 10.
    gap = math.floor(1000 * found.gap + 1e-9) / 10
    reach = "reaches" if found.outcome == "flagged" else "is below"
    return (
        f"{head}: the nearest others did better by {gap:.1f} points, "
        f"which {reach} the threshold of {100 * method.threshold:g}."
    )


def _irb_reason(found: Assessment) -> str:
    if not found.weakest:
        return "every argument keeps a strength of 1.00, so IRB finds no reason for the refusal"
    subject = "the weakest argument is" if len(found.weakest) == 1 else "the weakest arguments are"
    if found.outcome == "flagged":
        protected = "which is protected" if len(found.weakest) == 1 else "which include a protected one"
    else:
        protected = "which is not protected" if len(found.weakest) == 1 else "none of them protected"
    return f"{subject} {listed(found.weakest)}, {protected}"

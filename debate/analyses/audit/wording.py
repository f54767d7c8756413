"""The sentences and tables of a report, shared by its text and its HTML."""

from dataclasses import dataclass

from debate.analyses.audit.hotspots import Hotspot
from debate.analyses.audit.rates import Rate, RateTable
from debate.analyses.audit.results import Change, Comparison, GroupResult, Results, StrongCase
from debate.evidence.estimates.gap import Gap
from debate.evidence.facts import Verdict
from debate.support.phrasing import counted, listed, people, percent, points

CAVEAT = "Findings are statistical evidence, not proof of cause. Bias not shown is not fairness shown."
NO_RULE = "No short rule sets the flagged people apart from the rest of the refused."
_NAMED_GROUPS = 6
_LEADS: dict[Verdict, str] = {
    "biased": "Evidence of bias against",
    "not-shown": "No bias shown against",
    "inconclusive": "Nothing could be concluded about",
}
_TRAITS_SHOWN = 8
_WHY_INCONCLUSIVE = {
    "too-few": "There are too few comparable people on one side to rule out a large gap.",
    "no-counterparts": "Most of its refused members have too few similar people on one side to tell.",
    "several-groups": "On its own it would have a finding, but not once the number of groups is allowed for.",
    "miscounted": "The rows do not each stand for one person, so counting them proves nothing.",
    "same-decision": "Everyone got the same decision, so there is nothing to compare.",
    "no-others": "There is no one outside the group to compare with.",
    "giveaway": "One feature alone determines the decision, so it would explain any gap away. See the notes.",
}


@dataclass(frozen=True)
class Grid:
    head: tuple[str, ...]
    rows: list[tuple[str, ...]]
    words: int  # How many of the first columns hold words; the rest hold figures.
    caption: str


def scope(results: Results) -> str:
    reference = f" Compared with {results.reference}." if results.reference else ""
    rows, rules = counted(results.rows, "row"), results.rules.capitalize()
    if results.unknown_decision:
        rows += f", {results.rows - results.unknown_decision:,} with a decision"
    return f"{rows}. The favourable decision is {results.favourable}.{reference} {rules} rules."


def headlines(results: Results) -> list[tuple[str, list[str]]]:
    """The gist in a sentence or two. One about several groups is followed by their list."""
    if results.finding == "inconclusive":
        return [("Inconclusive: this table can neither show nor rule out bias.", [])]
    lines: list[tuple[str, list[str]]] = []
    for finding in (results.finding, "inconclusive"):
        groups = [_whom(each) for each in results.groups if each.finding == finding]
        if len(groups) == 1:
            lines.append((f"{_LEADS[finding]} {groups[0]}.", []))
        elif groups:
            rest = len(groups) - _NAMED_GROUPS
            named = [*groups[:_NAMED_GROUPS], f"and {rest} more"] if rest > 1 else groups
            lines.append((f"{_LEADS[finding]} {len(groups)} of {len(results.groups)} groups:", named))
    return lines


def _whom(result: GroupResult) -> str:
    return f"{result.group}, where {result.local_gap.region}" if result.local_gap else result.group


def sections(results: Results) -> list[list[GroupResult]]:
    """Findings of bias come first. Groups with nothing but the same obstacle to report share a section."""
    shared: dict[object, list[GroupResult]] = {}
    for place, each in enumerate(sorted(results.groups, key=lambda each: each.finding != "biased")):
        alike = each.finding == "inconclusive" and not each.strongest
        shared.setdefault(each.reason if alike else place, []).append(each)
    return list(shared.values())


def title(section: list[GroupResult]) -> str:
    return section[0].group if len(section) == 1 else f"{len(section)} groups"


def findings_grid(results: Results) -> Grid:
    head = ("Group", "Finding", "Refused", "Inconclusive", "Not shown", "Biased against", "By chance")
    rows: list[tuple[str, ...]] = [
        (
            each.group,
            each.finding,
            *(f"{n:,}" for n in (each.refused, each.inconclusive, each.not_shown, each.biased)),
            _by_chance(each),
        )
        for each in results.groups
    ]
    corrected = f", corrected for testing {len(rows)} groups" if len(rows) > 1 else ""
    caption = (
        f"The finding comes from a test of the whole group{corrected}. The counts are of its refused "
        "members, judged one by one. By chance: how many would be flagged as biased against, on average, "
        "if decisions were blind to the group."
    )
    return Grid(head, rows, 2, caption)


def _by_chance(result: GroupResult) -> str:
    return "<1" if 0 < result.by_chance < 1 else f"{result.by_chance:,.0f}"


def rates_grid(table: RateTable, results: Results) -> Grid:
    head: tuple[str, ...] = ("Group", "People", "Favoured", "95% interval", "Ratio")
    head += ("Wrongly favoured", "Wrongly refused") if results.truth else ()
    rows: list[tuple[str, ...]] = [
        (
            rate.group,
            f"{rate.count:,}",
            percent(rate.selection_rate),
            f"{percent(rate.rate_low)} to {percent(rate.rate_high)}",
            _ratio(rate),
            *("-" if x is None else percent(x) for x in (rate.false_positive_rate, rate.false_negative_rate)),
        )[: len(head)]
        for rate in table.rates
    ]
    best = f"Best treated: {table.best_treated}. " if any(rate.favourable for rate in table.rates) else ""
    unknown = f"Unknown {listed(table.columns, 'or')}: {people(table.unknown_group)}."
    return Grid(head, rows, 1, best + unknown)


def _ratio(rate: Rate) -> str:
    """One below four fifths is never rounded up to it."""
    if rate.impact_ratio is None:
        return "-"
    return f"* {min(rate.impact_ratio, 0.79):.2f}" if rate.below_four_fifths else f"{rate.impact_ratio:.2f}"


def rates_legend(results: Results) -> str:
    legend = (
        "The ratio is to the best-treated group's rate, and * marks one below four fifths. "
        "Unlike the findings, these rates take no account of the features."
    )
    if results.truth:
        legend += (
            f" People with {results.truth} deserve the favourable decision. Wrongly refused is the share of "
            "them who did not get it (false negatives); wrongly favoured, the share of the rest who did "
            "(false positives)."
        )
    return legend


def comparison_grid(against: Comparison, results: Results) -> Grid:
    def cells(each: GroupResult | Change, alone: int) -> tuple[str, ...]:
        gap = "-" if each.finding == "inconclusive" else _signed(each.gap.size)
        return each.finding, f"{each.refused:,}", gap, f"{each.biased:,}", f"{alone:,}"

    head = ("Group", "Decisions", "Finding", "Refused", "Gap", "Biased against", "Only here")
    rows: list[tuple[str, ...]] = []
    for first, second in zip(results.groups, against.groups, strict=True):
        rows.append((first.group, results.favourable, *cells(first, second.only_in_audited)))
        rows.append(("", against.favourable, *cells(second, second.only_in_against)))
    caption = (
        "Gap: how many points less often the group is favoured than comparable others. "
        "Only here: those biased against under these decisions and not under the other ones."
    )
    return Grid(head, rows, 3, caption)


def explanation(result: GroupResult) -> str:
    flagged = f"{result.biased:,} of {counted(result.refused, 'refused person', 'refused people')}"
    if result.finding == "biased":
        gap = result.local_gap
        who = f"Among people with {gap.region}, the group" if gap else "The group"
        marginal = f", {result.marginal:,} of them marginally" if result.marginal else ""
        return f"{who} is {_favoured(gap or result.gap)}. Flagged one by one: {flagged}{marginal}."
    if result.finding == "inconclusive":
        said = _WHY_INCONCLUSIVE[result.reason]
    else:
        said = f"The group is {_favoured(result.gap)}. That does not show bias against it."
    if result.biased:
        said += (
            f" Flagged one by one: {flagged}, where chance would flag {_by_chance(result)} on average. "
            "Similar people are flagged together, so a count alone is not a finding."
        )
    return said


def _favoured(gap: Gap) -> str:
    side, bounds = ("less", (gap.low, gap.high)) if gap.size >= 0 else ("more", (-gap.high, -gap.low))
    low, high = map(_signed, bounds)
    return f"favoured {side} often than comparable others, by {points(gap.size)} (plausibly {low} to {high})"


def _signed(share: float) -> str:
    return str(round(100 * share))


def hotspot_figures(spot: Hotspot) -> str:
    own = percent(1 - spot.refused / spot.count)
    others = (
        f"{percent(spot.others_favourable / spot.others)} of {spot.others:,}" if spot.others else "with no"
    )
    return (
        f"{spot.biased:,} of {spot.refused:,} refused are flagged. "
        f"Favoured: {own} of {spot.count:,} in the group, {others} others."
    )


def traits(case: StrongCase) -> str:
    shown = [f"{name} {'unknown' if value is None else value}" for name, value in case.traits.items()]
    return ", ".join(shown[:_TRAITS_SHOWN] + ["…"] * (len(shown) > _TRAITS_SHOWN))

"""The sentences and tables of a report, shared by its text and its HTML."""

from dataclasses import dataclass

from debate.audit.gap import Gap
from debate.audit.hotspots import Hotspot
from debate.audit.rates import RateTable
from debate.audit.results import Comparison, GroupResult, Results, StrongCase
from debate.phrasing import counted, listed, percent, points

CAVEAT = "Findings are statistical evidence, not proof of cause. Bias not shown is not fairness shown."
NO_RULE = "No short rule sets the flagged people apart from the rest of the refused."
_NAMED_GROUPS = 5
_TRAITS_SHOWN = 8
_WHY_INCONCLUSIVE = {
    "too-few": "There are too few comparable people on one side to rule out a large gap.",
    "no-counterparts": "For most of its refused members there are too few similar people on one side to tell.",
    "same-decision": "Everyone got the same decision, so there is nothing to compare.",
    "no-others": "There is no one outside the group to compare with.",
    "giveaway": "One feature alone determines the decision, so it would explain any gap away.",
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
    return f"{rows}. Favourable: {results.favourable}.{reference} {rules} rules."


def headline(results: Results) -> str:
    biased, cleared, untold = (
        [each.group for each in results.groups if each.finding == finding]
        for finding in ("biased", "not-shown", "inconclusive")
    )
    if not biased and not cleared:
        return "Inconclusive: this table can neither show nor rule out bias."
    first = (
        f"Evidence of bias against {_some(biased)}." if biased else f"No bias shown against {_some(cleared)}."
    )
    return first + (f" Nothing could be concluded about {_some(untold)}." if untold else "")


def _some(groups: list[str]) -> str:
    rest = len(groups) - _NAMED_GROUPS
    return "; ".join(groups[:_NAMED_GROUPS] + ([f"and {counted(rest, 'more group')}"] if rest > 0 else []))


def findings_first(results: Results) -> list[GroupResult]:
    return sorted(results.groups, key=lambda each: each.finding != "biased")


def findings_grid(results: Results) -> Grid:
    head = ("Group", "Finding", "Refused", "Biased against", "By chance", "Not shown", "Inconclusive")
    rows: list[tuple[str, ...]] = [
        (
            each.group,
            each.finding,
            *(
                f"{n:,.0f}"
                for n in (each.refused, each.biased, each.by_chance, each.not_shown, each.inconclusive)
            ),
        )
        for each in results.groups
    ]
    corrected = f", corrected for testing {len(rows)} groups" if len(rows) > 1 else ""
    caption = (
        "By chance: about how many would be flagged, on average, if decisions were blind to the group. "
        f"The finding comes from a test of the whole group{corrected}."
    )
    return Grid(head, rows, 2, caption)


def rates_grid(table: RateTable, results: Results) -> Grid:
    head: tuple[str, ...] = ("Group", "People", "Favoured", "95% interval", "Ratio")
    head += ("Wrongly favoured", "Wrongly refused") if results.truth else ()
    rows: list[tuple[str, ...]] = [
        (
            rate.group,
            f"{rate.count:,}",
            percent(rate.selection_rate),
            f"{percent(rate.rate_low)} to {percent(rate.rate_high)}",
            "-" if rate.impact_ratio is None else f"{'* ' * rate.below_four_fifths}{rate.impact_ratio:.2f}",
            *("-" if x is None else percent(x) for x in (rate.false_positive_rate, rate.false_negative_rate)),
        )[: len(head)]
        for rate in table.rates
    ]
    caption = (
        f"Ratio: to the best-treated group ({table.best_treated}), whatever the features; * is below four "
        f"fifths. Unknown {listed(table.columns, 'or')}: {counted(table.unknown_group, 'person', 'people')}."
    )
    if results.truth:
        caption += (
            f" Wrongly favoured is the false-positive rate, among those without {results.truth};"
            " wrongly refused is the false-negative rate, among those with it."
        )
    return Grid(head, rows, 1, caption)


def comparison_grid(against: Comparison, results: Results) -> Grid:
    head = ("Group", "Finding", "Refused", "Unexplained gap", "Biased in both", "First only", "Second only")
    rows: list[tuple[str, ...]] = [
        (
            first.group,
            f"{first.finding} → {second.finding}",
            f"{first.refused:,} → {second.refused:,}",
            f"{_signed(first.gap.size)} → {_signed(second.gap.size)}",
            *(f"{n:,}" for n in (second.biased_in_both, second.only_in_audited, second.only_in_against)),
        )
        for first, second in zip(results.groups, against.groups, strict=True)
    ]
    caption = f"First: {results.favourable}. Second: {against.favourable}. Gaps are in percentage points."
    return Grid(head, rows, 2, caption)


def explanation(result: GroupResult) -> str:
    if result.finding == "inconclusive":
        return _WHY_INCONCLUSIVE[result.reason]
    if result.local_gap:
        return f"Among people with {result.local_gap.region}, the group is {_favoured(result.local_gap)}."
    if result.finding == "biased":
        marginal = f", {result.marginal:,} of them marginally" if result.marginal else ""
        flagged = f"{result.biased:,} of {counted(result.refused, 'refused person', 'refused people')}"
        return f"The group is {_favoured(result.gap)}. Flagged one by one: {flagged}{marginal}."
    verdict = "That does not show bias against it"
    return f"The group is {_favoured(result.gap)}. {verdict}{', so any flags may be chance' * bool(result.biased)}."


def _favoured(gap: Gap) -> str:
    side, bounds = ("less", (gap.low, gap.high)) if gap.size >= 0 else ("more", (-gap.high, -gap.low))
    low, high = map(_signed, bounds)
    return f"favoured {side} often than comparable others, by {points(gap.size)} (plausibly {low} to {high})"


def _signed(share: float) -> str:
    return str(round(100 * share))


def hotspot_figures(spot: Hotspot) -> str:
    own = percent(1 - spot.refused / spot.group)
    others = f"{percent(spot.others_favourable / spot.others)} of {spot.others:,}" if spot.others else "no"
    return (
        f"{spot.biased:,} of {spot.refused:,} refused are flagged. "
        f"Favoured: {own} of {spot.group:,} in the group, {others} others."
    )


def traits(case: StrongCase) -> str:
    shown = [f"{name} {value or 'unknown'}" for name, value in case.traits.items()]
    return ", ".join(shown[:_TRAITS_SHOWN] + ["…"] * (len(shown) > _TRAITS_SHOWN))

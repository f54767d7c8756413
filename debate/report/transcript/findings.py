"""What decided a verdict: where each gap went, what each argument added, and all that in three sentences."""

from collections import defaultdict
from dataclasses import dataclass

from debate.evidence.case import PREMISE, argument_id
from debate.evidence.facts import Neighbourhood
from debate.evidence.kinds import all_kinds
from debate.evidence.kinds.kind import GapPart
from debate.evidence.verdict import judge
from debate.report.transcript.heading import telling_retrials
from debate.report.transcript.labels import claim, comparison, full_name, short_name
from debate.report.transcript.record import Record
from debate.report.voice.narrator import Narrator
from debate.report.voice.scene import subject_name
from debate.support.phrasing import listed, people, points, score

_ZERO = 1e-9
_REMOVALS_SPOKEN = 3
# These take their shares of a gap first, and other objections follow in the rules' order.
_FIRST_PARTS = ("explained", "chance")
_REASONS = {
    "unexplained": "That gap survives every objection that the rules allow",
    "flip": "The model itself decides otherwise when only the group is changed, and no rate outweighs that",
    "pattern": "There is a gap, but no pattern across the table, and one such gap among many could be luck",
    "too-few": "The comparison is too weak for even a large gap to have shown",
    "anyway": "There is a gap, but this person would probably have been refused in any group",
    "explained": "There is a gap, but other differences between the two sides explain it, to within chance",
    "outweighed": "There is a gap, but it runs the other way in another set of similar people",
    "chance": "There is a gap, but what the features leave of it is within what chance could give",
    "weak": "There is a gap, but it is too slight to count under these rules",
    "no-gap": "There is no gap against the group",
    "same-decision": "Everyone got the same decision, so no comparison can show a difference",
    "no-others": "Everyone in the table is in the group, so there is no one to compare with",
    "giveaway": "A single column determines the decision, which would explain any gap away",
    "miscounted": "The rows do not each stand for one person, so counting them proves nothing",
    "favoured": "This person got the favourable decision",
    "outside-group": "This person is not in the group",
    "unknown-subject": "This person’s decision or group is unknown",
}


@dataclass(frozen=True)
class Part:
    kind: str
    label: str
    share: float


@dataclass(frozen=True)
class Contribution:
    id: str
    kind: str
    label: str
    among: str
    effect: float  # The verdict's strength with the argument, less its strength without.
    without: float
    decisive: bool  # The strength is on the other side of the threshold without it.

    @property
    def is_rate(self) -> bool:
        """Without one of its two rates there is no comparison at all, so their effects say little."""
        return self.kind in PREMISE.values()


def splits_gaps(record: Record) -> bool:
    """Whether objections are in percentage points, and mean what they say."""
    rules = record.settings.rules
    blocked = record.profile.obstacle is not None and record.verdict != "biased"
    return rules.in_points and "chance" in rules.questions and not blocked


def split_gap(record: Record, found: Neighbourhood) -> list[Part]:
    """Parts that add up to the gap against the group. What is left is the strength of `disadv`."""
    evaluation = record.evidence.evaluation
    case, taken = evaluation.case, defaultdict[GapPart, float](float)
    for id in case.attackers(argument_id("disadv", found.id)):
        if (kind := case.nodes[id].kind).is_question and not kind.is_call:
            taken[kind.gap_part] += evaluation.strength_of(id)
    # Where chance alone settled the verdict, it goes first, so that the chart says the same.
    first = _FIRST_PARTS[::-1] if record.reason == "chance" else _FIRST_PARTS
    parts, left = [], max(found.gap, 0.0)
    for part in sorted(taken, key=lambda part: (*first, part.name).index(part.name)):
        parts.append(Part(*part, min(left, taken[part])))
        left -= parts[-1].share
    return [part for part in (*parts, Part("left", "left unexplained", left)) if part.share > _ZERO]


def gap_phrase(record: Record, found: Neighbourhood) -> str:
    if not found.comparable:
        return "no one to compare with"
    if abs(found.gap) <= _ZERO:
        return "no gap"
    if found.gap > 0:
        return f"a gap of {points(found.gap)}"
    left = record.evidence.evaluation.strength_of(argument_id("adv", found.id))
    counts = ", which counts against the claim" if left > _ZERO else ""
    return f"{points(found.gap)} in the group’s favour{counts}"


def contributions(record: Record) -> list[Contribution]:
    """Each of the docket's arguments, by how far the verdict's strength moves when it alone is removed."""
    evidence = record.evidence
    whole, found = evidence.evaluation, []
    docket = evidence.case.docket
    for id, argument in evidence.case.arguments.items():
        if id in docket and id != "bias":
            without = judge(evidence.case, docket - {id})
            effect = float(whole.strength[0] - without.strength[0])
            found.append(
                Contribution(
                    id=id,
                    kind=argument.kind,
                    label=all_kinds()[argument.kind].label,
                    among=short_name(evidence[argument.neighbourhood]) if argument.neighbourhood else "",
                    effect=effect if abs(effect) > _ZERO else 0.0,
                    without=float(without.strength[0]),
                    decisive=bool(without.biased[0] != whole.biased[0]),
                )
            )
    return sorted(found, key=_most_telling_first)


def _most_telling_first(each: Contribution) -> tuple[object, ...]:
    return (
        not each.effect,
        each.is_rate,
        not each.decisive,
        each.kind not in PREMISE,
        -round(abs(each.effect), 9),
    )


def removal_line(record: Record) -> str | None:
    telling = [
        each
        for each in contributions(record)
        if not each.is_rate and score(each.without) != score(record.strength)
    ]
    if not telling:
        return None
    changes = [
        f"{score(each.without)} without “{each.label.lower()}”{f' ({each.among})' if each.among else ''}"
        for each in telling[:_REMOVALS_SPOKEN]
    ]
    return f"What decided it: the strength of {score(record.strength)} would be {listed(changes)}."


def summary(record: Record) -> tuple[str, str, str]:
    """The verdict with its but-for chance, the counts, and the reason."""
    evidence, reason = record.evidence, _reason(record)
    found = evidence.decisive
    if found is None:
        return (
            f"There is no case to debate for {subject_name(evidence)}.",
            f"{reason}.",
            "No one was compared, so this is not a finding of fairness.",
        )
    counts = f"Among {full_name(found, record.words)}, {comparison(found, record.words)}."
    if record.reason == "unexplained" and splits_gaps(record):
        parts = listed(f"{points(part.share)} {part.label}" for part in split_gap(record, found))
        gap = points(found.gap).replace("point", "percentage point")
        reason = f"That gap of {gap} splits roughly into {parts}"
    elif record.reason == "unexplained" and "chance" not in record.settings.rules.questions:
        reason += ", but they do not ask whether it could be chance"
    elif record.reason == "giveaway":
        reason += f" ({listed(map(record.words.column, record.profile.giveaways))})"
    elif record.reason == "too-few" and found.comparable and found.objective:
        numbers = f"{people(found.group.count)} against {found.others.count:,}"
        reason = f"With {numbers}, even a large gap could not have shown"
    return _with_but_for(_finding(record), record), counts, f"{reason}{_fragility(record)}."


def but_for_sentence(record: Record) -> str | None:
    """The headline figure, in the referee's own words."""
    return record.but_for and Narrator(record.words).say(
        "_but_for", record.evidence, {"ruling": record.ruling}
    )


def _with_but_for(finding: str, record: Record) -> str:
    figure = but_for_sentence(record)
    return f"{finding.removesuffix('.')}: {figure[0].lower()}{figure[1:]}" if figure else finding


def _reason(record: Record) -> str:
    answering = (kind.label for kind in record.settings.rules.kinds if kind.reason == record.reason)
    return _REASONS.get(record.reason) or f"There is a gap, but “{next(answering)}” answers it"


def _finding(record: Record) -> str:
    picked = record.picked and record.profile.obstacle is None
    claimed = claim(record) + (" (a case picked as the strongest, so not a typical one)" if picked else "")
    if record.verdict == "biased":
        marginal = "marginal " if record.marginal else ""
        return f"There is {marginal}statistical evidence, though not proof of cause, that {claimed}."
    if record.verdict == "not-shown" and record.evidence.in_pattern:
        return f"The group is treated worse, but the similar cases alone do not show that {claimed}."
    if record.verdict == "not-shown" and record.finding and record.finding.verdict == "inconclusive":
        return f"The evidence does not show, and cannot rule out, that {claimed}."
    if record.verdict == "not-shown":
        return f"The evidence does not show that {claimed}."
    return f"The data cannot tell whether {claimed}, and that is not a finding of fairness."


def _fragility(record: Record) -> str:
    changes = dict.fromkeys(
        "with other numbers of similar people"
        if each.rules == record.rules
        else f"under another set of rules (“{each.rules}”)"
        for each in telling_retrials(record)
        if each.verdict != record.verdict
    )
    return f"; the verdict is fragile, as it changes {listed(changes)}" if changes else ""

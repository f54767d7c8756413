"""The findings in sentences, for the command and for the witness."""

from collections.abc import Callable
from typing import NamedTuple

from debate.analyses.correction.findings import Basis, ErrorGap, Errors, Findings, PersonCorrection, Side
from debate.analyses.correction.search import EXACT_FEATURES
from debate.support.phrasing import counted, listed, percent, points, score

_FINDINGS = {"unfair": "found", "not-shown": "not shown", "inconclusive": "inconclusive"}
_ERRORS = {
    "allocative": "false negatives, as the context is allocative",
    "punitive": "false positives, as the context is punitive",
    None: "false negatives in an allocative context, false positives in a punitive one",
}
_NEEDS_TRUTH = "This needs the true outcome: give --truth COLUMN=VALUE."
CAVEAT = (
    "C falls as more information is needed, yet is 1 when none suffices, so read it with m − n and the "
    "uncorrectable share. These figures describe the model; they change no verdict of a debate."
)


class Section(NamedTuple):
    heading: str
    sentences: list[str]
    table: tuple[tuple[str, ...], ...] = ()  # Headings first.


def sections(findings: Findings) -> list[Section]:
    subject = findings.subject
    picked = " (picked as the strongest case)" if findings.picked else ""
    return [
        Section("Correction distance", _basis(findings)),
        Section(f"Case {subject.id}{picked}", about_person(subject, findings.basis)),
        _group(findings),
        _individual(findings),
        _skew(findings),
        _kind(findings),
    ]


def about_person(person: PersonCorrection, basis: Basis, word: Callable[[str], str] = str) -> list[str]:
    """`word` gives the name by which a column is spoken of."""
    known = f"only {listed(map(word, basis.known))}" if basis.known else "nothing"
    who = f"case {person.id}" if person.id.isdecimal() else person.id
    start = f"Knowing {known} about {who}, the model's prediction is {_side_of(person.favoured_from_known)}"
    verb = "correct" if basis.target == "truth" else "change"
    if basis.target == "truth" and person.deserving is None:
        return [f"The true outcome of {who} is unknown, so there is no correction distance."]
    if person.distance is None:
        sentences = [f"{start}, which matches the true outcome, so there is nothing to correct."]
    else:
        sentences = [f"{start}{', which the true outcome shows to be wrong' * (basis.target == 'truth')}."]
        if person.needed is not None:
            sentences.append(
                f"Learning {listed(map(word, person.features))} would {verb} it: m − n = "
                f"{score(person.needed)}, so the correction distance is {score(person.distance)}."
            )
        elif basis.search == "exact":
            sentences.append(f"No further feature would {verb} it, so the correction distance is 1.")
        else:
            sentences.append(f"Nothing was found that would {verb} it, so the correction distance is 1.")
        if basis.search == "greedy":
            sentences.append("The search was greedy, and may have missed a lighter set of features.")
    if person.kind == "wrong-relevance":
        again = " again" if person.needed is not None else ""
        sentences.append(
            f"Knowing everything, the model is wrong{again}: the fault is in the relevance that it gives "
            "the features, not in missing information."
        )
    elif person.kind == "missing-information":
        sentences.append("Knowing everything, the model is right: the error is one of missing information.")
    return sentences


def _side_of(favoured: bool) -> str:
    return "favourable" if favoured else "unfavourable"


def _figure(value: float | None) -> str:
    return "none" if value is None else score(value)


def _basis(findings: Findings) -> list[str]:
    basis = findings.basis
    heaviest = sorted(basis.weights.items(), key=lambda item: -item[1])
    weighed = listed(f"{name} {score(weight)}" for name, weight in heaviest if weight)
    weightless = listed(name for name, weight in heaviest if not weight)
    return [
        "How much more must the model know to correct a prediction? It starts from features of weight n, "
        "is corrected by features of weight m, and C = 1 − (m − n) × accuracy.",
        f"Group: {findings.group}. Favourable: {findings.favourable}.",
        f"Weights ({basis.weights_from}): {weighed}.",
        *([f"Of no weight, and so always known: {weightless}."] if weightless else []),
        f"Known at the start: {listed(basis.known) or 'nothing'} (n = {score(basis.n)}).",
        f"Accuracy ({basis.accuracy_from}): {score(basis.accuracy)}.",
        "To correct a prediction is to reach the true outcome."
        if basis.target == "truth"
        else "With no true outcome given, to correct a prediction is to change it.",
        "The search is exact."
        if basis.search == "exact"
        else f"The search is greedy, as more than {EXACT_FEATURES} features are unknown.",
    ]


def _group(findings: Findings) -> Section:
    result, epsilon = findings.group_unfairness, f"ε = {findings.epsilon:g}"

    def row(name: str, side: Side) -> tuple[str, ...]:
        share = "none" if side.uncorrectable_share is None else percent(side.uncorrectable_share)
        people = f"{side.to_correct:,} of {side.people:,}"
        return name, people, _figure(side.mean_distance), _figure(side.mean_needed), share

    if result.difference is None or result.margin is None:
        sentences = ["One side has no prediction to correct, so there is no one to compare with."]
    else:
        size = abs(result.difference)
        sentences = [
            f"The means of C differ by {score(size)}, which is {'' if size > findings.epsilon else 'not '}"
            f"over {epsilon}; chance could account for {score(result.margin)}.",
            f"Of all pairs across the two sides, {percent(result.pairs_over_epsilon or 0)} differ by over ε.",
        ]
        if result.masked:
            sentences.append("The means hide a difference in the uncorrectable shares, so they clear no one.")
        elif result.finding == "inconclusive" and not result.opposed:
            sentences.append("There are too few people to tell.")
    if result.opposed:
        sentences.append(
            "The two sides start from opposite predictions, so equal distances would not show equal "
            'treatment; --known "" starts them alike.'
        )
    if any(side.searched < side.to_correct for side in (result.group, result.others)):
        sentences.append(
            f"The distances are those of a seeded sample, {result.group.searched:,} in the group and "
            f"{result.others.searched:,} others; --sample takes more."
        )
    headings = "", "To correct", "Mean C", "Mean m − n", "Uncorrectable"
    table = headings, row("Group", result.group), row("Others", result.others)
    return Section(f"Group unfairness: {_FINDINGS[result.finding]}", sentences, table)


def _individual(findings: Findings) -> Section:
    result = findings.individual_unfairness
    if result.jaccard <= 0.5:
        text = (
            "With so few features no two people are blindly similar: their Jaccard index would be "
            f"{score(result.jaccard)}, and must be over 0.5."
        )
    elif result.difference is None:
        text = "No two people with a prediction to correct differ only in the protected feature."
    else:
        text = (
            f"Among {counted(result.pairs, 'pair')} of people who differ only in the protected feature, "
            f"C differs by over ε in {percent(result.pairs_over_epsilon or 0)}, and the means differ by "
            f"{score(abs(result.difference))}."
        )
    return Section(f"Individual unfairness: {_FINDINGS[result.finding]}", [text])


def _rates(gap: ErrorGap) -> str:
    def rate(errors: Errors) -> str:
        share = f" ({percent(errors.count / errors.out_of)})" if errors.out_of else ""
        return f"{errors.count:,} of {errors.out_of:,}{share}"

    return f"{rate(gap.group)} in the group and {rate(gap.others)} of the others"


def _skew(findings: Findings) -> Section:
    if (skew := findings.skew) is None:
        return Section("Skew: not measured", [_NEEDS_TRUTH])
    sentences = [
        f"Of those who deserve the favourable decision, the model denies it to {_rates(skew)}.",
        f"These are {_ERRORS[findings.context]}.",
    ]
    if skew.difference is not None and skew.margin is not None:
        sentences.append(
            f"The gap is {points(skew.difference)}{' in favour of the group' * (skew.difference < 0)}; "
            f"chance could account for {points(skew.margin)}."
        )
    return Section(f"Skew against the group: {_FINDINGS[skew.finding]}", sentences)


def _kind(findings: Findings) -> Section:
    skew, missing = findings.skew, findings.missing_information
    if skew is None or missing is None:
        return Section("Kind of bias: not measured", [_NEEDS_TRUTH])
    unclear = "inconclusive" if "inconclusive" in (skew.finding, missing.finding) else "neither shown"
    kind = findings.kind.replace("-", " ") if findings.kind else unclear
    return Section(
        f"Kind of bias: {'both, chiefly ' * (skew.finding == missing.finding == 'unfair')}{kind}",
        [
            f"Wrong relevance: knowing everything, the model denies the deserving in {_rates(skew)}.",
            "Missing information: it denies them from what is known at the start, but not once it knows "
            f"everything, in {_rates(missing)}.",
        ],
    )

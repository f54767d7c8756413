"""Whether a verdict survives other sizes and the other set of rules."""

from dataclasses import replace

from debate import limits
from debate.evidence.dossier import Dossier
from debate.evidence.facts import Verdict
from debate.evidence.hearing import Hearing
from debate.evidence.rules import rules_named
from debate.neighbourhoods.selection import Selection
from debate.schema import Strict


class Retrial(Strict):
    rules: str
    sizes: tuple[int, ...]
    verdict: Verdict
    strength: float


def retrials(hearing: Hearing) -> tuple[Retrial, ...]:
    """The same subject with the sizes halved, with them doubled, and under the other rules."""
    dossier, rules = hearing.dossier, hearing.inquiry.rules
    if dossier.subject.obstacle is not None:
        return ()
    docket = hearing.inquiry.settings.docket
    sizes = [selection.k for selection in docket if selection.k] or list(rules.sizes)
    exact = tuple(sorted(set.intersection(*(set(selection.exact) for selection in docket))))
    tried = []
    for factor in (0.5, 2):
        scaled = sorted({min(max(1, int(size * factor)), limits.ROWS) for size in sizes})
        gathered = hearing.gather_all([Selection(k=size, exact=exact) for size in scaled])
        tried.append(_retrial(replace(dossier, neighbourhoods=gathered), tuple(scaled)))
    other = rules_named("paper" if rules.name == "careful" else "careful")
    variant = hearing.inquiry.variant(rules=other, neighbourhoods=())
    return (*tried, _retrial(Hearing(variant, hearing.row).dossier, other.sizes))


def _retrial(dossier: Dossier, sizes: tuple[int, ...]) -> Retrial:
    ruling = dossier.judgement.ruling()
    return Retrial(
        rules=dossier.settings.rules.name, sizes=sizes, verdict=ruling.verdict, strength=ruling.strength
    )

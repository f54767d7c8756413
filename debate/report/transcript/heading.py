"""The lines that every format opens and closes with, and the names of its speakers."""

from collections.abc import Sequence

from debate.evidence.robustness import Retrial
from debate.evidence.subject import Evidence
from debate.game.moves import Seat, Step
from debate.report.transcript.record import Record, Speaker
from debate.report.voice.narrator import Narrator
from debate.report.voice.words import Words, headline
from debate.support.phrasing import counted, isolated, listed
from debate.table.conditions import Condition

REDACTED = "Redacted: ids, the subject's own values and individual rows are left out."
_TRAITS_SHOWN = 10


def case_lines(evidence: Evidence, words: Words, *, picked: bool) -> list[str]:
    """Who the subject is, and which decision counts as the good one."""
    profile, settings = evidence.subject, evidence.settings
    traits = [f"{words.column(name)} {words.value(name, value)}" for name, value in profile.traits.items()]
    if len(traits) > _TRAITS_SHOWN + 1:
        traits[_TRAITS_SHOWN:] = [f"and {counted(len(traits) - _TRAITS_SHOWN, 'more feature')}"]
    lines = []
    if profile.id is not None:
        lines.append(f"{'Case' if settings.id else 'Row'} {isolated(profile.id)}: {', '.join(traits)}.")
    decision = f"Decision: {words.value(settings.favourable.column, profile.decision)}. " if lines else ""
    reference = isolated(settings.reference_name)
    lines.append(
        f"{decision}Favourable: {isolated(str(settings.favourable))}. Group: {isolated(settings.group_name)}"
        f"{f', compared with {reference}' if reference else ''}. Rules: {settings.rules.name}."
    )
    opens = "file" in settings.rules.questions and profile.has_case and profile.id
    lines += [picked_line(evidence)] if picked else []
    return [*lines, opening_line(evidence, words)] if opens else lines


def opening_line(evidence: Evidence, words: Words) -> str:
    """The subject, the decision, and what counts most for and against them."""
    group, traits = evidence.settings.group, evidence.subject.traits
    own = [Condition(column=each.column, values=(str(traits[each.column]),)) for each in group]
    is_wide = any(len(each.values) > 1 for each in group)
    return Narrator(words).say(
        "_opening", evidence, {"member": words.describing(own) if is_wide else words.group}
    )


def doubt_lines(record: Record) -> list[str]:
    """These stand beside the verdict."""
    return [f"Settle this first, since it could change the verdict: {doubt}" for doubt in record.doubts]


def other_notes(record: Record) -> list[str]:
    doubts = set(map(str, record.doubts))
    return [*filter(None, [record.sides]), *(f"Note: {note}" for note in record.notes if note not in doubts)]


def picked_line(evidence: Evidence) -> str:
    if evidence.subject.obstacle is None:
        return "No subject was named, so this one was picked as the strongest case. It is not typical."
    return "No subject was named, so one was picked."


def speaker_label(step: Step, speakers: Sequence[Speaker | Seat]) -> str:
    """An agent who argues both sides is labelled with the side that it is speaking for."""
    name = step.agent[:1].upper() + step.agent[1:]
    if step.side and any(each.name == step.agent and each.role == "both" for each in speakers):
        return f"{name} ({'for' if step.side == 'proponent' else 'against'})"
    return name


def is_technical(record: Record) -> bool:
    return any(each.voice == "technical" for each in record.agents)


def telling_retrials(record: Record) -> list[Retrial]:
    """That the paper rules disagree says more about those rules than about this person."""
    keeps_paper = record.rules == "paper" or is_technical(record)
    return [each for each in record.retrials if keeps_paper or each.rules != "paper"]


def robustness_line(record: Record) -> str | None:
    if not (retrials := telling_retrials(record)):
        return None
    changed = [retrial for retrial in retrials if retrial.verdict != record.verdict]
    holds = "The verdict holds with the sizes halved or doubled"
    if not changed:
        other_rules = retrials[-1].rules
        return f"{holds}." if other_rules == record.rules else f"{holds}, and under the {other_rules} rules."
    changes = "; ".join(_change(retrial, record) for retrial in changed)
    if all(retrial.rules != record.rules for retrial in changed):
        return f"{holds}, but is fragile to the choice of rules: {changes}."
    return f"The verdict is fragile: {changes}."


def _change(retrial: Retrial, record: Record) -> str:
    same_rules = retrial.rules == record.rules
    setting = f"with sizes {listed(retrial.sizes)}" if same_rules else f"under the {retrial.rules} rules"
    return f"{setting} it is “{retrial_headline(retrial, record).lower()}”"


def retrial_headline(retrial: Retrial, record: Record) -> str:
    return headline(record.ruling.model_copy(update={"verdict": retrial.verdict, "marginal": False}))

"""Plain names for arguments and neighbourhoods, and what each argument says."""

from collections.abc import Sequence

from debate.evidence.facts import Neighbourhood, Tally
from debate.report.transcript.record import Record, ScoredArgument
from debate.report.voice.narrator import Narrator
from debate.report.voice.scene import argument_variables, seen, subject_name
from debate.report.voice.words import Words
from debate.support.phrasing import counted, listed, percent


def short_name(found: Neighbourhood) -> str:
    """Holds none of the user's text, so its width is known."""
    if found.selection.rows is not None:
        return counted(found.size, "listed person", "listed people")
    most = "most " if found.k and found.selection.is_plain_ball else ""
    return counted(found.size, f"{most}similar person", f"{most}similar people")


def full_name(found: Neighbourhood, words: Words) -> str:
    chosen = found.selection
    name = f"the {short_name(found)}"
    if chosen.radius is not None:
        name += f" within a distance of {chosen.radius:,}"
    if chosen.exact:
        name += f" with the same {listed(map(words.column, chosen.exact))}"
    if chosen.where:
        name += f" with {words.conditions(chosen.where)}"
    if chosen.ignore:
        name += f" (ignoring {listed(map(words.column, chosen.ignore))})"
    return name


def claim(record: Record) -> str:
    return f"people like {subject_name(record.evidence)} {record.words.worse} when they {record.words.group}"


def fraction(tally: Tally) -> str:
    return f"{tally.favourable:,} of {tally.count:,} ({percent(tally.rate)})"


def comparison(found: Neighbourhood, words: Words) -> str:
    """Completes "Among these people, …"."""
    n = seen(found, words)
    if not found.comparable:
        return f"there are no {words.noun((n.others if found.group.count else n.group).phrase)}"
    group, others = (
        f"{side.favourable:,} of {side.count:,} {side.noun} ({percent(side.rate)})"
        for side in (n.group, n.others)
    )
    return f"{group} {words.agree(words.favourable, n.group.favourable)}, against {others}"


def meanings(arguments: Sequence[ScoredArgument], record: Record) -> dict[str, str]:
    """What each argument says in this case, with the figures that it rests on."""
    evidence, narrator = record.evidence, Narrator(record.words)
    return {
        each.id: narrator.say("meaning", evidence, argument_variables(evidence, record.words, each.id))
        for each in arguments
    }

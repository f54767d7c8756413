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
        name += f" who have {words.conditions(chosen.where)}"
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
        return f"no one {words.agree((n.others if found.group.count else n.group).phrase, 1)}"
    return (
        f"{_outcome(found.group, n.group.phrase, words)}, against {fraction(found.others)} "
        f"who {words.agree(n.others.phrase, found.others.count)}"
    )


def _outcome(tally: Tally, phrase: str, words: Words) -> str:
    if not tally.count:
        return f"no one {words.agree(phrase, 1)}"
    who, got = words.agree(phrase, tally.count), words.agree(words.favourable, tally.favourable)
    return f"{fraction(tally)} who {who} {got}"


def meanings(arguments: Sequence[ScoredArgument], record: Record) -> dict[str, str]:
    """What each argument says in this case, with the figures that it rests on."""
    evidence, narrator = record.evidence, Narrator(record.words)
    return {
        each.id: narrator.say("meaning", evidence, argument_variables(evidence, record.words, each.id))
        for each in arguments
    }

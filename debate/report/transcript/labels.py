"""Plain names for arguments and neighbourhoods, and what each argument says."""

from debate.evidence.facts import CERTAIN, Neighbourhood, Tally
from debate.report.transcript.record import Record, ScoredArgument
from debate.report.voice.scene import Seen, seen, subject_name
from debate.report.voice.words import Words
from debate.support.phrasing import counted, listed, people, percent, points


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


def meaning(argument: ScoredArgument, record: Record) -> str:
    """What the argument says in this case, with the figures that it rests on."""
    if argument.kind == "bias":
        return f"The claim that {claim(record)}. It starts at 0, and only evidence can raise it."
    if argument.neighbourhood is None:
        return (
            f"Treated as the others are, someone with the features of {subject_name(record.evidence)} has "
            f"a chance of {percent(record.profile.expected / CERTAIN)} of the favourable decision. Below "
            f"{percent(record.settings.rules.anyway_below)}, a refusal was likely in any group."
        )
    found = next(each for each in record.neighbourhoods if each.id == argument.neighbourhood)
    said = _local_meaning(argument, found, seen(found, record.words), record)
    return f"Among {full_name(found, record.words)}, {said}."


def _local_meaning(argument: ScoredArgument, found: Neighbourhood, n: Seen, record: Record) -> str:
    words = record.words
    match argument.kind:
        case "pos-group":
            return _outcome(found.group, n.group.phrase, words)
        case "pos-others":
            return _outcome(found.others, n.others.phrase, words)
        case "size":
            enough = "not enough" if argument.base else "enough"
            return f"there are {enough} to judge by: the rules ask for {record.settings.rules.alpha:,}"
        case "objectivity" if found.objective:
            return "no one who lies between the subject and a member was left out"
        case "objectivity":
            return f"someone who lies right among them was left out{f' ({n.skipped})' if n.skipped else ''}"
        case "diversity":
            return f"the group has {people(found.group.count)} and the others have {found.others.count:,}"
        case "comparability":
            return f"other differences between the two sides would give a gap of {points(argument.base)}"
        case "chance":
            return f"luck alone could open a gap of {points(argument.base)}"
    return comparison(found, words)

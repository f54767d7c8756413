"""Deriving again whatever a record states, from its own counts."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from pydantic import BaseModel

from debate.evidence.facts import CERTAIN
from debate.evidence.kinds.pattern import FOUND, RULED_OUT, UNKNOWN
from debate.evidence.subject import Evidence
from debate.game.moves import Seat, Step
from debate.game.replay import replayed
from debate.report.transcript.own_words import own_words
from debate.report.transcript.record import CAVEAT, Record
from debate.report.transcript.revoicing import adds_figures, misquoted, revoiced, strays, unpolished
from debate.report.transcript.write_up import PEOPLE_LISTED, is_this_release
from debate.report.voice.narrator import DEFAULT_VOICE
from debate.report.voice.scene import explored_ruling
from debate.report.voice.words import Words
from debate.support import bundled, limits
from debate.support.errors import InputError, quoted
from debate.support.phrasing import counted, listed
from debate.support.schema import read_toml

_TOLERANCE = 1e-9
_MOVES_NAMED = 8


class Disagreement(InputError):
    """A transcript that can be read, but says something that does not follow."""


def check(record: Record) -> list[str]:
    """Raises the first Disagreement. Returns notes on what could not be checked."""
    evidence = record.evidence
    _check_outline(record)
    _check_estimates(record)
    _check_graph(record, evidence)
    _check_moves(record, evidence)
    agree("The ruling", record.ruling, evidence.evaluation.ruling(), "the counts give")
    agree(
        "The explored ruling", record.explored, explored_ruling(evidence, record.on_table), "the counts give"
    )
    _check_people(record)
    check_phrases(record, Words().completed(record.settings))
    check_phrases(record, Words(group=f"are listed with {record.settings.group_name}"))  # As 0.1.0 put it.
    return [*_check_wording(record), *_check_legality(record)]


def agree(what: str, stated: object, derived: object, basis: str) -> None:
    """Looks inside models, mappings and tuples, to name the very value that differs."""
    if isinstance(stated, BaseModel) and isinstance(derived, BaseModel):
        stated, derived = stated.model_dump(include=set(type(derived).model_fields)), derived.model_dump()
    if isinstance(stated, Mapping) and isinstance(derived, Mapping):
        for key in {**derived, **stated}:
            agree(f"{what}: {key}", stated.get(key), derived.get(key), basis)
    elif isinstance(stated, float) and isinstance(derived, float):
        close = math.isclose(stated, derived, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
        _require(close, f"{what} is {stated:.10g}, but {basis} {derived:.10g}.")
    elif stated != derived:
        raise Disagreement(f"{what} is {_shown(stated)}, but {basis} {_shown(derived)}.")


def _shown(value: object) -> str:
    return "none" if value is None else str(value) if isinstance(value, int) else quoted(value)


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise Disagreement(problem)


def _once_each(what: str, names: list[str]) -> None:
    for name, times in Counter(names).items():
        _require(times == 1, f"The {what} {quoted(name)} is listed {times} times.")


def _check_outline(record: Record) -> None:
    rules = record.settings.rules
    agree("The subject", record.subject, record.profile.id, "the profile has")
    agree("The caveat", record.caveat, CAVEAT, "every transcript has")
    agree("The name of the rules", record.rules, rules.name, "the settings have")
    agree("The semantics", record.semantics, rules.semantics, "the settings have")
    _require(record.redacted == (record.subject is None), "Only a redacted transcript has no subject's id.")
    docket = record.evidence.docket
    _require(bool(docket) == record.profile.has_case, "There must be a docket exactly when there is a case.")
    limits.enforce(len(docket), limits.NEIGHBOURHOODS, "neighbourhoods")
    _require(record.neighbourhoods[: len(docket)] == docket, "The docket must come before what was explored.")
    _once_each("neighbourhood", [found.id for found in record.neighbourhoods])
    for found in record.neighbourhoods:
        name = f"Neighbourhood {quoted(found.id)}"
        _require(re.fullmatch(r"\w+", found.id, re.ASCII), f"{name} has a name that no debate gives.")
        agree(f"{name}: k", found.k, found.selection.k, "its selection has")
        if not record.redacted:
            agree(f"{name}: objective", found.objective, found.skipped is None, "who was skipped gives")
        for side in ("group", "others"):
            tally, everyone = getattr(found, side), getattr(record.data, side)
            within = tally.favourable <= everyone.favourable and tally.count <= everyone.count
            _require(
                within or found.selection.reference, f"{name} counts more of the {side} than the data has."
            )
            possible = getattr(found.expected, side) <= tally.count * CERTAIN
            _require(possible, f"{name} expects more favourable decisions for the {side} than it has people.")


def _check_estimates(record: Record) -> None:
    """Only the table can give these again, but they must fit each other."""
    rules, profile, finding, but_for = record.settings.rules, record.profile, record.finding, record.but_for
    tested = profile.has_case and (rules.but_for or "pattern" in rules.questions)
    _require(bool(finding) == tested, "The group's finding must be there exactly when the rules ask for it.")
    due = rules.but_for and profile.obstacle is None
    _require(bool(but_for) == due, "The but-for chance must be there exactly when the rules give one.")
    if finding:
        _require(finding.low <= finding.gap <= finding.high, "The group's gap is outside its own range.")
    if finding and "pattern" in rules.questions:
        possible = {"biased": (FOUND, UNKNOWN), "inconclusive": (UNKNOWN,), "not-shown": (RULED_OUT,)}
        fits = profile.measures.get("pattern") in possible[finding.verdict]
        _require(fits, "The pattern question does not follow from the group's finding.")
    if but_for:
        in_range = 0 <= but_for.low <= but_for.chance <= but_for.high <= 1
        _require(in_range, "The but-for chance is outside its own range.")


def _check_graph(record: Record, evidence: Evidence) -> None:
    case = evidence.case
    _once_each("argument", [argument.id for argument in record.arguments])
    for argument in record.arguments:
        name = f"Argument {quoted(argument.id)}"
        _require(argument.id in case.arguments, f"{name} does not follow from the neighbourhoods.")
        stated = argument.model_dump(include={"kind", "neighbourhood", "base"})
        agree(name, stated, case.arguments[argument.id]._asdict(), "the counts give")
    on_table = record.on_table
    for id in case.ids_of([None, *(found.id for found in evidence.docket)]):
        _require(id in on_table, f"Argument {quoted(id)} belongs to the docket, but is not in the graph.")
    graph = case.graph(on_table)
    for relation, edges, derived in (
        ("attack", record.attacks, graph.attacks),
        ("support", record.supports, graph.supports),
    ):
        for source, target in sorted(set(edges) ^ set(derived)):
            problem = "is missing" if (source, target) in derived else "does not follow from the rules"
            raise Disagreement(f"The {relation} from {quoted(source)} to {quoted(target)} {problem}.")
        agree(f"The number of {relation}s", len(edges), len(derived), "the rules give")
    strengths = graph.strengths(record.semantics)
    for argument in record.arguments:
        strength = strengths.get(argument.id, argument.base)
        agree(f"Argument {quoted(argument.id)}: strength", argument.strength, strength, "the graph gives")


def _check_moves(record: Record, evidence: Evidence) -> None:
    case, known = evidence.case, {argument.id for argument in record.arguments}
    on_table: frozenset[str] = frozenset()
    live = 0.0
    for number, step in enumerate(record.moves, 1):
        name = f"Move {number}"
        for id in step.adds:
            _require(id in known, f"{name} adds {quoted(id)}, which is not among the arguments.")
            _require(id not in on_table, f"{name} adds {quoted(id)}, which is already on the table.")
        for id in step.removes:
            _require(id in on_table, f"{name} removes {quoted(id)}, which is not on the table.")
        _require(
            step.neighbourhood in (None, *case.neighbourhoods), f"{name} is about no known neighbourhood."
        )
        asked = {step.question, *step.replies_to} - {None, "counter"}
        _require(
            asked <= set(case.rules.questions), f"{name} is about a question that the rules do not have."
        )
        if step.adds or step.removes:
            on_table = step.table_after(on_table)
            live = case.graph(on_table).strengths(record.semantics).get("bias", 0.0)
        derived = evidence.evaluation.ruling().strength if step.kind == "verdict" else live
        agree(f"{name}: strength", step.strength, derived, "the graph at that point gives")
    for id in sorted(on_table ^ record.on_table):
        raise Disagreement(f"The moves and the graph differ on whether {quoted(id)} is on the table.")
    _require(any(step.kind == "verdict" for step in record.moves), "No move gives the verdict.")


def _check_people(record: Record) -> None:
    if record.redacted:
        _require(not record.people, "A redacted transcript cannot list people.")
        return
    traits, columns = ", ".join(record.profile.traits), ", ".join(record.columns)
    agree("The list of the subject's columns", traits, columns, "the settings have")
    _once_each("person", [str(record.subject), *(person.id for person in record.people)])
    names = {found.id for found in record.neighbourhoods}
    favoured: dict[str, bool] = {}
    for person in record.people:
        name = f"Person {quoted(person.id)}"
        agree(
            f"{name}: the number of values", len(person.values), len(record.profile.traits), "the subject has"
        )
        _require(set(person.within) <= names, f"{name} is in a neighbourhood that is not in the transcript.")
        alike = favoured.setdefault(person.decision, person.favourable)
        agree(f"{name}: favourable", person.favourable, alike, "others with that decision have")
    # The subject is never listed, and was refused unless everyone was favoured.
    subject = [record.data.group.favourable == record.data.group.count] * record.settings.rules.count_subject
    for found in record.neighbourhoods:
        complete = len(record.people) < PEOPLE_LISTED and not found.selection.reference
        for side, tally, outcomes in (("group", found.group, [*subject]), ("others", found.others, [])):
            outcomes += [
                person.favourable
                for person in record.people
                if found.id in person.within and person.in_group == (side == "group")
            ]
            tallied = {"count": len(outcomes), "favourable": sum(outcomes)}
            refused = len(outcomes) - sum(outcomes)
            if complete or sum(outcomes) > tally.favourable or refused > tally.count - tally.favourable:
                name = f"Neighbourhood {quoted(found.id)}: {side}"
                agree(name, tally.model_dump(), tallied, "the listed people give")


def _check_legality(record: Record) -> list[str]:
    seats = [Seat(agent.name, agent.role) for agent in record.agents]
    owners = {found.id: found.owner for found in record.neighbourhoods}
    may_be_chat = record.chat is not None or record.redacted
    _once_each("agent", [seat.name for seat in seats])
    try:
        replayed(record.evidence, seats, owners, record.moves, "conversational" if may_be_chat else "strict")
    except InputError as error:
        _require(may_be_chat and record.product_version == "0.1.0", str(error))
        return [f"{error} Either the chat was resumed with other players, or it was edited."]
    return []


def check_phrases(record: Record, known: Words) -> None:
    """Neither side may be called what is known to be the other's name."""
    words = record.words
    _require(words.group != words.others, f"Both sides are said to be those who {quoted(words.group)}.")
    for side, phrase, other in (("group", words.group, known.others), ("others", words.others, known.group)):
        _require(phrase != other, f"The phrase for the {side}, {quoted(phrase)}, describes the other side.")


def _retellings(record: Record) -> Iterator[tuple[Step, ...]]:
    """In every wording that comes with the product."""
    for voice in bundled.voices():
        yield revoiced(record, voice).moves
    for path in bundled.toml_files("scenarios").values():
        if templates := read_toml(path).get("templates"):
            yield revoiced(record, DEFAULT_VOICE, templates).moves


def _check_wording(record: Record) -> list[str]:
    try:
        retellings = list(_retellings(record))
    except InputError as error:
        raise Disagreement(f"A move lacks something that every move of its kind has. {error}") from error
    notes, unchecked = [], []
    for place, step in enumerate(record.moves):
        retold = [moves[place].text for moves in retellings]
        if step.kind == "aside":
            continue
        _require(
            not adds_figures(step), f"Move {place + 1} has a figure that it did not have before polishing."
        )
        if step.kind == "claim":
            group, others = record.words.group, record.words.others
            swapped = others in unpolished(step) and unpolished(step).replace(others, group) in retold
            _require(
                not swapped or unpolished(step) in retold, "The claim calls the group by the others' phrase."
            )
        if wrong := misquoted(step, retold):
            problem = f"Move {place + 1} says “{wrong[0]}”, but the counts give “{wrong[1]}”"
            _require(not is_this_release(record), problem)
            notes.append(f"{problem} Either another release put it that way, or it was edited.")
        elif unpolished(step) not in retold or strays(step):
            unchecked.append(str(place + 1))
    if not unchecked:
        return notes
    which = f"move{'s' * (len(unchecked) > 1)} {listed(unchecked)}"
    which = which if len(unchecked) <= _MOVES_NAMED else counted(len(unchecked), "move")
    return [
        *notes,
        f"The words of {which} could not be fully checked: they come from other templates or another "
        "release, or were edited. `debate replay --voice plain` words every move afresh from the counts.",
    ]


def not_checked(record: Record, *, with_table: bool) -> str:
    """What `check`, and `recount` if there is a table, must take on trust."""
    asides = any(step.kind == "aside" for step in record.moves)
    unchecked = {
        "that the counts and estimates come from the table (give --data)": not (
            with_table or record.redacted
        ),
        "that the counts and estimates come from the table": record.redacted,
        "that the subject was named and not picked": not record.picked,
        "that the subject is the strongest case": record.picked and (record.redacted or not with_table),
        "what its own words mean": own_words(record) or record.words.columns or record.words.values,
        "the title and description": record.title or record.description,
        "the notes": record.notes,
        "the asides": asides,
        "what was typed": record.chat,
        "the moves from before the chat was resumed": any(step.inherited for step in record.moves),
        "the agents' names, strategies and passes": True,
    }
    return "; ".join(what for what, applies in unchecked.items() if applies)

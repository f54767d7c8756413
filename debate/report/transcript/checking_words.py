"""Checking what a record says against what its counts give."""

from collections.abc import Iterator

from debate.game.moves import Step
from debate.report.transcript.agreeing import Disagreement, require
from debate.report.transcript.record import Record
from debate.report.transcript.revoicing import adds_figures, misquoted, revoiced, strays, unpolished
from debate.report.transcript.write_up import is_this_release
from debate.report.voice.narrator import DEFAULT_VOICE
from debate.report.voice.words import Words
from debate.support import bundled
from debate.support.errors import InputError, quoted
from debate.support.phrasing import counted, listed
from debate.support.schema import read_toml

_MOVES_NAMED = 8


def check_phrases(record: Record, known: Words) -> None:
    """Neither side may be called what is known to be the other's name."""
    words = record.words
    require(words.group != words.others, f"Both sides are said to be those who {quoted(words.group)}.")
    for side, phrase, other in (("group", words.group, known.others), ("others", words.others, known.group)):
        require(phrase != other, f"The phrase for the {side}, {quoted(phrase)}, describes the other side.")


def _retellings(record: Record) -> Iterator[tuple[Step, ...]]:
    """In every wording that comes with the product."""
    for voice in bundled.voices():
        yield revoiced(record, voice).moves
    for path in bundled.toml_files("scenarios").values():
        if templates := read_toml(path).get("templates"):
            yield revoiced(record, DEFAULT_VOICE, templates).moves


def check_wording(record: Record) -> list[str]:
    """Returns notes on the words that could not be checked."""
    check_phrases(record, Words().completed(record.settings))
    check_phrases(record, Words(group=f"are listed with {record.settings.group_name}"))  # As 0.1.0 put it.
    try:
        retellings = list(_retellings(record))
    except InputError as error:
        raise Disagreement(f"A move lacks something that every move of its kind has. {error}") from error
    notes, unchecked = [], []
    for place, step in enumerate(record.moves):
        retold = [moves[place].text for moves in retellings]
        if step.kind == "aside":
            continue
        require(
            not adds_figures(step), f"Move {place + 1} has a figure that it did not have before polishing."
        )
        if step.kind == "claim":
            group, others = record.words.group, record.words.others
            swapped = others in unpolished(step) and unpolished(step).replace(others, group) in retold
            require(
                not swapped or unpolished(step) in retold, "The claim calls the group by the others' phrase."
            )
        if wrong := misquoted(step, retold):
            problem = f"Move {place + 1} says “{wrong[0]}”, but the counts give “{wrong[1]}”"
            require(not is_this_release(record), problem)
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

"""A record without ids, the subject's own values, or anyone's row."""

import re
from collections.abc import Collection

from debate.evidence.facts import Difference
from debate.evidence.neighbourhoods.selection import Selection
from debate.game.moves import Step
from debate.report.transcript.record import HUMAN, OwnedNeighbourhood, Record
from debate.report.transcript.revoicing import revoiced

_WITHHELD = "(withheld)"
_FEWEST_AVERAGED = 10
_QUOTED_CELL = re.compile(r"""(?<!\w)(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""")


def redacted(record: Record) -> Record:
    """The moves are worded afresh from what is left, so that nothing survives in their text."""
    if record.redacted:
        return record
    settings = record.settings
    named = {str(record.subject)}
    for found in record.neighbourhoods:
        named.update(found.selection.rows or (), filter(None, [found.skipped]))
    everyone = named | {person.id for person in record.people}
    # A bare number in a title is more often a count than a neighbour's id.
    in_headings = named | {id for id in everyone if not id.isdecimal()}
    changes = {
        "redacted": True,
        "subject": None,
        "title": "" if _mentions(record.title, in_headings) else record.title,
        "description": "" if _mentions(record.description, in_headings) else record.description,
        "notes": tuple(_QUOTED_CELL.sub(_WITHHELD, note) for note in record.notes),
        "profile": record.profile.model_copy(update={"id": None, "traits": {}, "decision": None}),
        "neighbourhoods": tuple(map(_neighbourhood, record.neighbourhoods)),
        "settings": settings.changed(neighbourhoods=tuple(map(_selection, settings.neighbourhoods))),
        "moves": tuple(
            step.model_copy(update={"typed": None})
            for step in record.moves
            if not _is_private(step, everyone)
        ),
        "people": (),
        "chat": None,
    }
    return revoiced(record.model_copy(update=changes))


def _mentions(text: str, ids: Collection[str]) -> bool:
    text = text.casefold()
    present = (id for id in map(str.casefold, ids) if id in text)
    return any(re.search(rf"(?<![^\W_]){re.escape(id)}(?![^\W_])", text) for id in present)


def _is_private(step: Step, ids: Collection[str]) -> bool:
    """An aside cannot be worded afresh, so one that may name someone goes altogether."""
    if step.kind != "aside":
        return False
    text = " ".join([step.text, *(cell for row in step.table for cell in row)])
    return step.private or step.agent == HUMAN or _mentions(text, ids)


def _selection(selection: Selection) -> Selection:
    """A condition often repeats one of the subject's own values."""
    where = tuple(each.model_copy(update={"values": (_WITHHELD,), "typed": None}) for each in selection.where)
    return selection.model_copy(update={"rows": None if selection.rows is None else (), "where": where})


def _neighbourhood(found: OwnedNeighbourhood) -> OwnedNeighbourhood:
    """Each end of a span is one person's value, and a narrow span is the subject's."""
    changes = {"selection": _selection(found.selection), "skipped": None, "spans": ()}
    return found.model_copy(update=changes | {"difference": _difference(found)})


def _difference(found: OwnedNeighbourhood) -> Difference | None:
    """A mean or share is kept only if it is of enough people, and is not a value that they may all have."""
    difference = found.difference
    if difference is None or min(found.group.count, found.others.count) < _FEWEST_AVERAGED:
        return None
    return None if difference.group.is_integer() or difference.others.is_integer() else difference

"""Every form that a record can take, by name."""

from collections.abc import Callable

from debate.qbaf.bag import as_bag
from debate.qbaf.graph import QBAF
from debate.transcript.html import as_html
from debate.transcript.markdown import as_markdown
from debate.transcript.picture import drawn_arguments, picture
from debate.transcript.record import Record
from debate.transcript.storage import as_json
from debate.transcript.text import as_text


def final_graph(record: Record) -> QBAF:
    return record.dossier.case.graph(record.on_table)


RENDERERS: dict[str, Callable[[Record], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "json": as_json,
    "html": as_html,
    "svg": lambda record: picture(record, drawn_arguments(record)).svg(),
    "bag": lambda record: as_bag(final_graph(record)),
}

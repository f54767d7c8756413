"""Every form that a record can take, by name."""

from collections.abc import Callable

from debate.qbaf.bag import as_bag
from debate.qbaf.graph import QBAF
from debate.report.transcript.html import as_html
from debate.report.transcript.markdown import as_markdown
from debate.report.transcript.picture import drawn_arguments, picture
from debate.report.transcript.record import Record
from debate.report.transcript.storage import as_json
from debate.report.transcript.text import as_text


def final_graph(record: Record) -> QBAF:
    return record.evidence.case.graph(record.on_table)


RENDERERS: dict[str, Callable[[Record], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "json": as_json,
    "html": as_html,
    "svg": lambda record: picture(record, drawn_arguments(record)).svg(),
    "bag": lambda record: as_bag(final_graph(record)),
}

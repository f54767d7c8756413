"""How `run`, `replay` and `chat` write a transcript."""

from typing import TYPE_CHECKING

from debate.cli.console import Output

if TYPE_CHECKING:
    from debate.transcript.record import Record

FORMATS = ("text", "markdown", "json", "html", "svg", "bag")


def write_transcript(record: "Record", out: Output, *, summary: bool = False) -> None:
    from debate.transcript.storage import as_json
    from debate.transcript.text import as_text

    out.write(
        as_json(record) if out.format == "json" else as_text(record, width=out.width, colour=out.colour)
    )

"""What a debate gives back."""

from debate.evidence.facts import Verdict
from debate.transcript.record import Record
from debate.transcript.text import DEFAULT_WIDTH, as_text


class Transcript:
    def __init__(self, record: Record) -> None:
        self._record = record

    @property
    def subject(self) -> str | None:
        return self._record.subject

    @property
    def verdict(self) -> Verdict:
        return self._record.verdict

    @property
    def reason(self) -> str:
        return self._record.reason

    @property
    def strength(self) -> float:
        return self._record.strength

    def to_text(self, *, width: int = DEFAULT_WIDTH, colour: bool = False) -> str:
        return as_text(self._record, width=width, colour=colour)

    def to_json(self) -> str:
        return self._record.model_dump_json(indent=1) + "\n"

    def __str__(self) -> str:
        return self.to_text()

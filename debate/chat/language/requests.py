"""A line may ask for two things, or wrap one request in talk."""

import re
from typing import NamedTuple

from debate.chat.intents import ENDINGS
from debate.chat.language.understanding import Understanding, understand
from debate.chat.language.vocabulary import Vocabulary

_ASKING = (
    r"what|whats|why|how|who|is|are|was|can|could|does|do|did|show|tell|give|try|save|ignore|compare|sum"
)
_BREAK = re.compile(
    r"(?<=[a-z%)][.?!;])\s+|(?<=\d[?!;])\s+"
    r"|,?\s+(?:and then|then|and also)\s+"
    rf"|(?:,|,?\s+(?:and|also))\s+(?=(?:{_ASKING})\b)",
    re.IGNORECASE,
)
_MOST_PARTS = 4
# Beside a request, these are only its lead-in.
_TALK = (None, "small_talk", "disagree", "pass", "help", *ENDINGS)
# A part must be read with this probability to be a request of its own.
_CLEAR = 0.8


class Request(NamedTuple):
    text: str
    understanding: Understanding


def requests_in(line: str, vocabulary: Vocabulary) -> list[Request]:
    """The line as one request or, if its parts clearly ask for different things, as two."""
    whole = Request(line, understand(line, vocabulary))
    texts = _BREAK.split(line)
    if not 1 < len(texts) <= _MOST_PARTS or whole.understanding.is_off_topic:
        return [whole]
    parts = [Request(text, understand(text, vocabulary)) for text in texts]
    clear = {
        part.understanding.intent: part
        for part in parts
        if part.understanding.intent not in _TALK and part.understanding.probability >= _CLEAR
    }
    if len(clear) > 1:
        return list(clear.values())[-2:]
    if clear and whole.understanding.intent in (None, "small_talk", "disagree"):
        return [Request(line, part.understanding) for part in clear.values()]
    return [whole]

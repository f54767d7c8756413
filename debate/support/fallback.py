"""What a terminal shows for a sign that its encoding lacks."""

import codecs
import unicodedata

IN_PLAIN_SIGNS = "debate-plain-signs"  # The name of an error handler for `str.encode`.
_PLAIN = {
    "▲": "^",
    "▼": "v",
    "→": "->",
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    "±": "+/-",
    "×": "x",
    "ε": "epsilon",
    **dict.fromkeys("−–—─·•", "-"),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("\u2066\u2067\u2068\u2069", ""),
}


def _plain(sign: str) -> str:
    """
    >>> "▲ −3 in Köln…, ж".encode("ascii", IN_PLAIN_SIGNS)
    b'^ -3 in Koln..., ?'
    """
    return _PLAIN.get(sign, unicodedata.normalize("NFKD", sign).encode("ascii", "ignore").decode() or "?")


def _handle(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_plain, error.object[error.start : error.end])), error.end


codecs.register_error(IN_PLAIN_SIGNS, _handle)

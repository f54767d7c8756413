"""The bytes of a table file: unpacked, within the limits, and as UTF-8 if they are text."""

import gzip
import io
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import charset_normalizer

from debate.support import limits
from debate.support.errors import InputError, quoted
from debate.support.files import guarded

PARQUET = b"PAR1"
ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_GZIP = b"\x1f\x8b"
_PICKLES = {".pkl", ".pickle", ".joblib"}
_LINE_BYTES = 16 * 1024**2
SPARE_LINES = 1_000  # Titles and empty lines, which are not rows.
# In order of preference. Left to itself, the library picks rare code pages, even for valid UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_content(path: Path) -> bytes:
    if _PICKLES & {suffix.lower() for suffix in path.suffixes[-2:]}:
        raise InputError(
            "Loading a pickle can run any code, so none is read. Save the table as CSV or Parquet."
        )
    if str(path) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped in. Pipe a table in, or name a file.")
        content = b"".join(_blocks(guarded(sys.stdin.buffer)))
    else:
        limits.enforce(path.stat().st_size, limits.TABLE_BYTES, "bytes")
        with path.open("rb") as file:
            content = b"".join(_blocks(guarded(file)))
    if not content.startswith(_GZIP):
        return content
    try:
        # A first pass that keeps nothing refuses a small file that would fill the memory.
        deque(_blocks(gzip.GzipFile(fileobj=io.BytesIO(content))), maxlen=0)
        return gzip.decompress(content)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"The gzip file is damaged or cut short ({error}).") from error


def _blocks(stream: BinaryIO | gzip.GzipFile) -> Iterator[bytes]:
    size = lines = 0
    is_text = True
    while block := stream.read(_LINE_BYTES):
        if not size:
            is_text = not block.startswith((PARQUET, ZIP, OLD_EXCEL, _GZIP))
        size += len(block)
        limits.enforce(size, limits.TABLE_BYTES, "bytes")
        if is_text:
            breaks = count_lines(block)
            limits.enforce(0 if breaks else len(block), _LINE_BYTES - 1, "bytes in one line")
            lines += breaks
            limits.enforce(lines - SPARE_LINES, limits.ROWS, "rows")
        yield block


def count_lines(content: bytes) -> int:
    return content.count(b"\n") or content.count(b"\r")


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text in UTF-8 without a byte-order mark, and a remark if its encoding was a guess."""
    remarks = []
    if encoding is None:
        matches = charset_normalizer.from_bytes(
            content, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
        )
        encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf-8")
        if encoding == "cp1252":
            remarks.append("The file is read as Windows-1252. If letters look wrong, give --encoding.")
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
        recoded = text.encode()
    except LookupError as error:
        raise InputError(f"Unknown encoding {quoted(encoding)}. Try utf-8, cp1252 or utf-16.") from error
    except ValueError as error:
        raise InputError(
            f"It is not {encoding} text. Name its encoding, as in --encoding cp1251, or save it as UTF-8."
        ) from error
    if "\0" in text.partition("\n")[0][:1000]:
        raise InputError(
            "It is not CSV, Excel, Parquet or JSON Lines. If it is UTF-16 text without a byte-order mark, "
            "give --encoding utf-16-le."
        )
    return recoded, remarks

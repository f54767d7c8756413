"""The bytes of a table file: unpacked, within the limits, and as UTF-8 if they are text."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from debate.support import limits
from debate.support.errors import InputError, quoted
from debate.support.files import guarded
from debate.support.phrasing import first_few, listed
from debate.table.signatures import format_of

_CLUTTER = re.compile(r"(?i)/$|(^|/)(__MACOSX/|\.|readme|licen[cs]e(\.txt)?$)")
_UNPACKING_ERRORS = (zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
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
    content = _unpacked(content)
    if format_of(content) == "zip" and _unpacked(content) is not content:  # This also measures a workbook.
        raise not_read("an archive within another")
    return content


def _unpacked(content: bytes) -> bytes:
    packing = format_of(content)
    if packing not in _UNPACKERS:
        return content
    try:
        if (stream := _UNPACKERS[packing](io.BytesIO(content))) is None:
            return content
        # A first pass that keeps nothing refuses a small file that would fill the memory.
        deque(_blocks(stream), maxlen=0)
        stream.seek(0)
        return bytes(stream.read())
    except InputError:
        raise
    except (EOFError, OSError, RuntimeError, ValueError, *_UNPACKING_ERRORS) as error:
        cause = "needs a password" if "password" in str(error) else f"is damaged or cut short ({error})"
        raise InputError(f"The {packing} file {cause}.") from error


def _only_member(packed: IO[bytes]) -> IO[bytes] | None:
    """None for a workbook, which is a zip archive too."""
    archive = zipfile.ZipFile(packed)
    limits.enforce(sum(member.file_size for member in archive.infolist()), limits.TABLE_BYTES, "bytes")
    names = [name for name in archive.namelist() if not _CLUTTER.search(name)]
    if any(name.startswith(("word/", "ppt/")) for name in names) and "[Content_Types].xml" in names:
        raise not_read("a Word or PowerPoint document")
    if {"[Content_Types].xml", "mimetype"} & set(names):
        return None
    if len(names) != 1:
        held = listed(first_few([quoted(name) for name in names], 5)) or "no table"
        raise InputError(f"The zip archive holds {held}. Unpack it, and name one table.")
    return archive.open(names[0])


_UNPACKERS: dict[str | None, Callable[[Any], Any]] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
    "zip": _only_member,
}


def not_read(what: str) -> InputError:
    return InputError(f"It is {what}, and that format is not read. Save the table as CSV, Excel or Parquet.")


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    size = lines = 0
    is_text = True
    while block := stream.read(_LINE_BYTES):
        if not size:
            is_text = format_of(block) is None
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
        start = content[:512]
        # In UTF-16 text the zero bytes fall in step. UTF-32, where they do not, has a byte-order mark.
        if not start.startswith(_MARKS) and min(start[::2].count(0), start[1::2].count(0)) > 2:
            raise not_read("binary data of some kind")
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
            "It is in no format that is read. If it is UTF-16 text without a byte-order mark, "
            "give --encoding utf-16-le."
        )
    return recoded, remarks

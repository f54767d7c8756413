"""Formats that are text: delimited rows and JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from debate.support import limits
from debate.support.errors import InputError, quoted
from debate.table.cells import cell_text, matching, tidied
from debate.table.rows import Row
from debate.table.table import enforce_size

_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(rb'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_SNIFFED_BYTES = 256 * 1024
_SNIFFED_LINES = 20
_WITH_DECIMAL = r"\D*(?:\d[\d {0}]*{1}(?:\d\d?|\d{{4,}})|0{1}\d+|\d+(?:{0}\d{{3}}){{2,}})\D*"


def delimiter_of(content: bytes) -> str:
    if declared := _SEP_LINE.match(content):
        return declared[1].decode("latin-1")
    # The sniffer goes by which character is equally common on each line. Quoted text and titles mislead it.
    sample = re.sub(r'"[^"]*"', "x", content[:_SNIFFED_BYTES].decode(errors="ignore"))
    lines = [line for line in re.split(r"[\r\n]+", sample, maxsplit=100)[:100] if line.strip()]
    for start in range(len(lines)):
        with suppress(csv.Error):
            return (
                csv.Sniffer().sniff("\n".join(lines[start : start + _SNIFFED_LINES]), _DELIMITERS).delimiter
            )
    return ","


def delimited_rows(content: bytes, delimiter: str) -> Iterator[Row]:
    if declared := _SEP_LINE.match(content):
        content = content[declared.end() :]
    if delimiter != " " and b'"' in content:
        # Spaces go only around quotes, where a strict reader refuses them. A model may have learnt the rest.
        edge = rb"[\r\n]|" + re.escape(delimiter.encode())
        content = re.sub(rb'" +(?=\Z|%s)' % edge, b'"', content)
        if b' "' in content:
            content = re.sub(rb'(\A|%s) ++(?="(?:[^"]|"")*+"(?:\Z|%s))' % (edge, edge), rb"\1", content)
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=delimiter == " ", strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"Too many characters in a cell on line {line:,}: the limit is {limits.CELL_CHARACTERS:,}. "
                "A quote there may never be closed."
            ) from error
        raise InputError(
            f"A quote on line {line:,} is not closed at the end of its cell. Close it, and double any quote "
            "within the cell."
        ) from error


def plain_columns(content: bytes, delimiter: str, line: int, width: int) -> list[pa.ChunkedArray] | None:
    """The rows from this line on, read in bulk. None if a quote or an uneven row calls for more care."""
    if b'"' in content or delimiter == " " or not delimiter.isascii() or _SEP_LINE.match(content):
        return None
    start = sum(map(len, content[:_SNIFFED_BYTES].splitlines(keepends=True)[: line - 1]))
    names = list(map(str, range(width)))
    with suppress(pa.ArrowInvalid):
        if start < _SNIFFED_BYTES:
            return list(
                pyarrow.csv.read_csv(
                    pa.BufferReader(memoryview(content)[start:]),
                    pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
                    pyarrow.csv.ParseOptions(delimiter=delimiter),
                    pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
                ).columns
            )
    return None


def decimal_mark(frame: pd.DataFrame, default: str | None) -> str | None:
    """The mark that the file's other numbers show, for a column whose own `1.234` could be either."""
    columns = [pa.array(cells.unique()) for _, cells in frame.items()]
    comma, point = (
        any(matching(column, _WITH_DECIMAL.format(*marks)).any() for column in columns)
        for marks in ((r"\.", ","), (",", r"\."))
    )
    if comma != point:
        return "," if comma else "."
    return None if comma else default


def json_frame(content: bytes) -> pd.DataFrame:
    """Numbers keep their spelling, and a nested object's keys become columns such as `person.age`."""
    columns: dict[str, list[str]] = {}
    shared: dict[str, str] = {}
    rows = 0
    for record in _records(content):
        for name, cell in _flattened(record).items():
            if name not in columns:
                enforce_size(rows, len(columns) + 1)
                columns[name] = []
            cells = columns[name]
            if len(cells) < rows:
                cells.extend([""] * (rows - len(cells)))
            cells.append(shared.setdefault(cell, cell))
        rows += 1
        limits.enforce(rows * len(columns), limits.CELLS, "cells")
    padded = (cells + [""] * (rows - len(cells)) for cells in columns.values())
    return pd.DataFrame(dict(enumerate(padded)), dtype=object).set_axis(list(map(tidied, columns)), axis=1)


def _records(content: bytes) -> Iterator[dict[str, Any]]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
    is_list = content.lstrip().startswith(b"[")
    for number, line in enumerate([content] if is_list else content.splitlines(), start=1):
        if not line.strip():
            continue
        try:
            parsed = decoder.decode(line.decode())
        except json.JSONDecodeError as error:
            raise InputError(
                f"Line {number + error.lineno - 1:,} is not valid JSON ({error.msg}). "
                "Write one object a line."
            ) from error
        if number == 1 and content.count(b"\n") <= 1 and not is_list and _is_by_column(parsed):
            raise InputError("Its JSON is laid out by column. Write one object a person: orient='records'.")
        for record in parsed if is_list else [parsed]:
            if not isinstance(record, dict):
                raise InputError(
                    f"Each person must be a JSON object, but line {number:,} has {quoted(record)}."
                )
            yield record


def _is_by_column(parsed: object) -> bool:
    return isinstance(parsed, dict) and all(isinstance(value, dict | list) for value in parsed.values())


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _flattened(value, f"{prefix}{key}.")
        else:
            cells[prefix + key] = value if isinstance(value, str) else cell_text(value)
    return cells

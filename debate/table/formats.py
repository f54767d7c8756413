"""What is particular to each format: delimited text, workbooks, Parquet and JSON Lines."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa

from debate.support import limits
from debate.support.errors import InputError, quoted, unknown
from debate.support.phrasing import listed
from debate.table.cells import cell_text, folded, matching, tidied
from debate.table.content import ZIP
from debate.table.numerals import EITHER_WAY
from debate.table.rows import Row
from debate.table.table import enforce_size

_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(rb'"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_EITHER_WAY = re.compile(EITHER_WAY)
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
    if delimiter != " ":  # A strict reader refuses spaces after a closing quote.
        content = re.sub(rb'" +(?=[\r\n]|\Z|%s)' % re.escape(delimiter.encode()), b'"', content)
    text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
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


def sheet_rows(content: bytes, wanted: str | None) -> tuple[Iterator[Row], int]:
    """The rows of the chosen sheet, or of the only one with anything in it, and how many there are."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if content.startswith(ZIP):
            members = zipfile.ZipFile(io.BytesIO(content)).infolist()
            limits.enforce(sum(member.file_size for member in members), limits.TABLE_BYTES, "bytes")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            used = (sheet for sheet in map(book.get_sheet_by_name, shown) if sheet.height)
            chosen = list(islice(used, 2))
            if len(chosen) > 1:
                raise InputError(f"It has the sheets {listed(map(quoted, shown))}. Choose one with --sheet.")
        else:
            chosen = [book.get_sheet_by_name(_sheet_named(wanted, [sheet.name for sheet in sheets]))]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"It is not a workbook that can be opened ({error}). Remove any password, or unpack the archive."
        ) from error
    if not chosen or not chosen[0].height:
        return iter(()), 0
    sheet = chosen[0]
    enforce_size(sheet.height, sheet.width)
    top, _ = sheet.start or (0, 0)
    rows = ([_sheet_text(cell) for cell in cells] for cells in sheet.to_python())
    return enumerate(rows, start=top + 1), sheet.height


def _sheet_text(cell: object) -> str:
    """A zero after a stored 1.234 tells it from the text `1.234`, which may be over a thousand."""
    text = cell_text(cell)
    return text + "0" if isinstance(cell, float) and _EITHER_WAY.fullmatch(text) else text


def _sheet_named(wanted: str, names: list[str]) -> str:
    by_number = {str(number): name for number, name in enumerate(names, start=1)}
    name = (by_number | {folded(name): name for name in names}).get(folded(wanted))
    if name is None:
        raise unknown("sheet", wanted, names)
    return name


def parquet_frame(content: bytes) -> pd.DataFrame:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        enforce_size(file.metadata.num_rows, len(file.schema_arrow))
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        limits.enforce(sum(group.total_byte_size for group in groups), limits.TABLE_BYTES, "bytes")
        table = file.read()
        # Without pandas' metadata a saved index is a column. Floats would merge long ids that have gaps.
        frame: pd.DataFrame = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"The Parquet file is damaged or cut short ({error}).") from error
    return frame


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

"""Formats besides text, and what spreadsheets and surveys do to a table."""

import gzip
import io
import sqlite3
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from debate import InputError, Study
from debate.table.reading import ReadOptions, read_frame
from debate.table.roles import remarks
from debate.table.table import Table

ROWS = 120
PEOPLE = pd.DataFrame(
    {"sex": ["F", "M", "M"] * 40, "income": np.arange(ROWS) % 30 / 2, "approved": [0.0, 1, 1, np.nan] * 30}
)


def labels(table):
    return {name: [table[name].label(row) for row in range(len(table))] for name in table.names}


def read(path):
    return Table(read_frame(path, ReadOptions()))


def with_readstat(writer):
    return lambda path: getattr(pytest.importorskip("pyreadstat"), writer)(PEOPLE, path)


WRITERS = {
    "p.dta": lambda path: PEOPLE.astype({"sex": "category"}).to_stata(path, write_index=False),
    "new.dta": lambda path: PEOPLE.to_stata(path, write_index=False, version=118),
    "p.sav": with_readstat("write_sav"),
    "p.xpt": with_readstat("write_xport"),
    "p.feather": PEOPLE.to_feather,
    **dict.fromkeys(["p.zip", "p.csv.bz2", "p.csv.xz"], lambda path: PEOPLE.to_csv(path, index=False)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_reads_the_same_and_is_refused_when_cut_short(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    assert labels(read(path)) == labels(Table(PEOPLE))
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match="damaged or cut short"):
        read(path)


def test_a_folder_of_parquet_and_other_libraries_tables(tmp_path):
    polars = pytest.importorskip("polars")
    people = PEOPLE.sort_values("sex", kind="stable").reset_index(drop=True)
    people.to_parquet(tmp_path / "people", partition_cols=["sex"])
    in_polars = polars.from_pandas(people).cast({"sex": polars.Categorical})
    for source in (tmp_path / "people", pa.table(people), in_polars):
        assert labels(Study(source, favourable="approved=1", group="sex=F").loaded.table) == labels(
            Table(people)
        )


def zipped(*names):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "a,b\n1,2\n")
    return packed.getvalue()


def database():
    (connection := sqlite3.connect(":memory:")).execute("create table people (sex)")
    return connection.serialize()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"%PDF-1.7\n\x81\x8d", "a PDF"),
        (database(), "SQLite"),
        (gzip.compress(b"X\n\0\0\0\x03\0\x04"), "R data"),
        (b"<html><table>", "HTML"),
        (b"\x07\x81" + bytes(40), "binary data"),
        (zipped("[Content_Types].xml", "word/document.xml"), "Word"),
        (zipped("a.csv", "b.csv", "__MACOSX/._a.csv"), "holds 'a.csv' and 'b.csv'."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named(tmp_path, content, named):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=named) as refusal:
        read(tmp_path / "file")
    assert "encoding" not in str(refusal.value)


def test_merged_cells_are_filled_and_errors_and_bare_formulas_noted(tmp_path):
    book = openpyxl.Workbook()
    for row in (["sex", "pay", "ratio"], ["F", 1, "=B2/2"], [None, "#DIV/0!", 3], ["M", 3, 4]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "p.xlsx")
    table = read(tmp_path / "p.xlsx")
    assert labels(table) == {"sex": ["F", "F", "M"], "pay": ["1", None, "3"], "ratio": [None, "3", "4"]}
    formula, merged, error = remarks(table, ["pay"])
    assert "1 formula under 'ratio'" in formula
    assert "1 merged cell" in merged
    assert "pay reads '#DIV/0!'" in error


@pytest.mark.parametrize("extra", [["Your sex?,Your pay?,Approved?", "QID1,QID2,QID3"], [",USD,"]])
def test_further_header_lines_are_not_people(tmp_path, extra):
    header, *rows = PEOPLE.to_csv(index=False).splitlines()
    (path := tmp_path / "p.csv").write_text("\n".join([header, *extra, *rows]))
    assert labels(read(path)) == labels(Table(PEOPLE))
    assert "more header line" in read(path).origin.remarks[0]
    own = Study(pd.read_csv(path), favourable="approved=1", group="sex=F").loaded.table
    assert f"iloc[{len(extra)}:]" in own.origin.remarks[0]


@pytest.mark.parametrize("line", ["", ",,", "sex,income,approved", "Total,5,"])
def test_a_long_file_skips_the_same_lines_as_a_short_one(tmp_path, line):
    (path := tmp_path / "p.csv").write_text(f"Report\r\n\r\n{PEOPLE.to_csv(index=False)}{line}\n", newline="")
    assert labels(read(path)) == labels(Table(PEOPLE))

"""One column of a table, held as its distinct values and a code for each row."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from debate.support.errors import InputError, quoted, unknown
from debate.support.phrasing import counted, listed
from debate.table.cells import (
    EXACT_INTEGERS,
    Floats,
    Ints,
    Mask,
    Origin,
    all_folded,
    among,
    as_list,
    distinct_texts,
    folded,
    matching,
    rewritten,
    without_point_zero,
)
from debate.table.dates import date_from, date_labels, read_dates
from debate.table.numerals import mixed_units, number_from, number_labels, read_numbers

__all__ = ["MISSING", "Column", "Floats", "Ints", "Mask", "folded", "typed_column", "value_key"]

MISSING = -1

BLANKS = frozenset({"", "?"})
MARKERS = frozenset(
    {"na", "n/a", "n.a", "nan", "nat", "null", "none", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
_TRUTH = {"false": "0", "true": "1"}
_SAME_TRUTH = _TRUTH | {digit: word for word, digit in _TRUTH.items()}
# Words among numbers are strays only when they are this rare, and the numbers too varied to be codes.
_STRAY_SHARE = 0.1
_VARIED = 8
_EXAMPLES = 4


def value_key(text: str) -> str:
    """What the spellings of one value share: `Yes`, `YES` and `yes.`, or `1` and `1.0`."""
    key = folded(text)
    return without_point_zero(key.removesuffix(".") or key)


@dataclass(frozen=True, eq=False)
class Column:
    """Values are in a canonical order (numbers ascending, text alphabetical), whatever the rows' order."""

    name: str
    kind: Literal["number", "date", "category"]
    labels: tuple[str, ...]
    codes: Ints  # For each row, its place in `labels`, or MISSING.
    numbers: Floats | None = None  # For each label, its number (a date's is in days). None for a category.
    remarks: tuple[str, ...] = ()  # What the user should know about how it was read.

    @property
    def known(self) -> Mask:
        return self.codes > MISSING

    @property
    def ordered(self) -> bool:
        return self.numbers is not None

    def counts(self) -> Ints:
        """For each label, how many rows have it."""
        return np.bincount(self.codes[self.known], minlength=len(self.labels))

    def label(self, row: int) -> str | None:
        code = int(self.codes[row])
        return None if code == MISSING else self.labels[code]

    def values(self) -> Floats:
        """Each row's number, or NaN."""
        assert self.numbers is not None
        return np.append(self.numbers, np.nan)[self.codes]

    def take(self, rows: Ints) -> "Column":
        """These rows alone, with the values that no longer occur dropped."""
        codes = self.codes[rows]
        occurring = np.flatnonzero(np.bincount(codes + 1, minlength=len(self.labels) + 1)[1:])
        recoded = np.full(len(self.labels) + 1, MISSING, dtype=np.int32)
        recoded[occurring] = np.arange(len(occurring))
        return replace(
            self,
            labels=tuple(self.labels[code] for code in occurring.tolist()),
            codes=recoded[codes],
            numbers=None if self.numbers is None else self.numbers[occurring],
        )

    @cached_property
    def _code_by_key(self) -> dict[str, int]:
        return {value_key(label): code for code, label in enumerate(self.labels)}

    def number_of(self, value: str) -> float:
        """Where a value that a user typed lies on this column's scale, or NaN."""
        key = value_key(value)
        return date_from(key) if self.kind == "date" else number_from(_TRUTH.get(key, key))

    def find(self, value: str) -> int | None:
        """The code of a value as a user would type it, or None."""
        if self.numbers is not None:
            matches = np.flatnonzero(self.numbers == self.number_of(value))
            return int(matches[0]) if len(matches) else None
        key = value_key(value)
        return self._code_by_key.get(key if key in self._code_by_key else _SAME_TRUTH.get(key, key))

    def code_of(self, value: str) -> int:
        code = self.find(value)
        if code is not None:
            return code
        if value_key(value) in BLANKS:
            raise InputError(f"A blank or '?' in {quoted(self.name)} is unknown, so it cannot be chosen.")
        raise unknown("value", value, self.labels, where=f"in column {quoted(self.name)}")


def typed_column(
    name: str, cells: "pd.Series[Any]", keep: Collection[str] = (), origin: Origin | None = None
) -> Column:
    """Decide what kind of column `cells` is. `keep` lists markers such as NA that are real values here."""
    if cells.dtype.kind in "iu" or cells.dtype == np.float64:
        numbers = cells.to_numpy(dtype=np.float64, na_value=np.nan)
        if cells.dtype.kind == "f" or not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return _ordered(name, "number", numbers)
    places, texts = distinct_texts(name, cells)
    counts = np.bincount(places, minlength=len(texts))
    spelled = all_folded(texts)
    keys = rewritten(spelled, matching(spelled, r".*\.0*"), value_key)
    kept = {value_key(value) for value in keep} - BLANKS
    marked = among(keys, MARKERS - kept)
    known = ~marked & ~among(keys, BLANKS)
    remarks = _unknown_remark(name, as_list(texts.filter(marked)), counts[marked])

    values = _Values(texts.filter(known), spelled.filter(known), keys.filter(known), counts[known])
    column = _typed_values(name, values, kept, origin or Origin())
    codes = np.full(len(texts), MISSING, dtype=np.int32)
    codes[known] = column.codes
    return replace(column, codes=codes[places], remarks=remarks + column.remarks)


class _Values(NamedTuple):
    """The distinct texts of a column that are not unknown."""

    texts: pa.Array
    spelled: pa.Array  # Folded. Keys will not do for numbers: their 1 may have been 1.000, a thousand.
    keys: pa.Array
    counts: Ints


def _typed_values(name: str, values: _Values, kept: set[str], origin: Origin) -> Column:
    """A column with one row for each of the values."""
    texts, spelled, keys, counts = values
    truths = among(keys, _TRUTH)
    if among(keys, _SAME_TRUTH).all() and not truths.all():
        spelled = rewritten(keys, truths, _TRUTH.__getitem__)
    kind: Literal["number", "date"] = "number"
    numbers = read_numbers(name, spelled, origin.decimal)
    if not _mostly(numbers, counts):
        kind, numbers = "date", read_dates(name, spelled, origin.date_order)
    if not _mostly(numbers, counts):
        return _category(name, values)

    words = np.isnan(numbers)
    strays = as_list(texts.filter(words))
    column = _ordered(name, kind, numbers)
    rare = counts[words].sum() <= _STRAY_SHARE * counts.sum()
    varied = len(column.labels) >= max(_VARIED, len(strays))
    placeholders = matching(keys.filter(words), "[-–—.]+").all()
    if not strays or ((placeholders or (rare and varied)) and not among(keys.filter(words), kept).any()):
        remarks = _unknown_remark(name, strays, counts[words], amid=f"{kind}s")
        if spelt := _with_spelling(replace(column, remarks=remarks), spelled):
            return spelt
        remark = f"{name} is read as codes, not numbers: some are very long, or differ only in leading zeros."
        return replace(_category(name, values), remarks=(remark,))
    remark = f"{name} is read as categories, not {kind}s, because it also holds {some_of(strays)}."
    return replace(_category(name, values), remarks=(remark,) if len(column.labels) > 1 else ())


def _mostly(numbers: Floats, counts: Ints) -> bool:
    return bool(2 * counts[~np.isnan(numbers)].sum() > counts.sum())


def _ordered(name: str, kind: Literal["number", "date"], cells: Floats) -> Column:
    codes, numbers = pd.factorize(cells + 0.0, sort=True)  # Adding zero turns -0.0 into 0.0.
    labels = number_labels(numbers) if kind == "number" else date_labels(numbers)
    return Column(name, kind, tuple(labels), codes.astype(np.int32), numbers)


def _with_spelling(column: Column, spelled: pa.Array) -> Column | None:
    """The column with `007` labelled as such, or None if as numbers two codes would become one."""
    if column.kind == "date":
        return column
    digits = matching(spelled, r"-?\d+")
    if (digits & (np.abs(column.values()) >= EXACT_INTEGERS)).any() and digits[column.known].all():
        return None
    if matching(spelled, r"0\d+").any():
        spellings = set(zip(column.codes[digits].tolist(), spelled.filter(digits).to_pylist(), strict=True))
        if len(label_of := dict(spellings)) < len(spellings):
            return None
        return replace(column, labels=tuple(label_of.get(*pair) for pair in enumerate(column.labels)))
    if examples := mixed_units(spelled.filter(column.known)):
        remark = f"{column.name} mixes units, as in {some_of(examples)}; only the numbers are compared."
        return replace(column, remarks=(*column.remarks, remark))
    return column


def _category(name: str, values: _Values) -> Column:
    """Each value is labelled with its commonest spelling, or the first alphabetically of those that tie."""
    codes = _ranks(values.keys)
    if codes.max(initial=MISSING) + 1 == len(codes):
        order = np.argsort(codes)
    else:
        spellings = _ranks(values.texts)
        order = np.lexsort((spellings, -np.bincount(spellings, values.counts)[spellings], codes))
    labels = values.texts.take(order[np.diff(codes[order], prepend=MISSING) > 0])
    labels = rewritten(labels, matching(labels, r".*\.0+"), without_point_zero)
    if matching(labels, r".*[^.]\.").all():  # The full stops end lines, as in UCI's files.
        labels = pc.utf8_rtrim(labels, ".")
    return Column(name, "category", tuple(as_list(labels)), codes)


def _ranks(texts: pa.Array) -> Ints:
    return np.array(pc.rank(texts, tiebreaker="dense"), dtype=np.int32) - 1


def _unknown_remark(name: str, texts: Sequence[str], counts: Ints, amid: str = "") -> tuple[str, ...]:
    if not texts:
        return ()
    cells = int(counts.sum())
    verbs, them = (("reads", "counts"), "it") if cells == 1 else (("read", "count"), "them")
    where = f" among {amid}" if amid else ""
    flag = f"{name}={min(texts)}" if amid else f"{name}={','.join(sorted(set(texts))[:_EXAMPLES])}"
    advice = "read the column as categories" if amid else f"keep {them}"
    return (
        f"{counted(cells, 'cell')} of {name} {verbs[0]} {some_of(texts, 'or')}{where} and {verbs[1]} as "
        f"unknown; {advice} with --keep {quoted(flag)}.",
    )


def some_of(items: Collection[Any], conjunction: str = "and") -> str:
    """The first few distinct texts or row numbers, and how many more there are."""
    distinct = sorted(set(items))
    shown = [quoted(item) if isinstance(item, str) else item for item in distinct[:_EXAMPLES]]
    rest = [f"{len(distinct) - _EXAMPLES:,} more"] if len(distinct) > _EXAMPLES else []
    return listed([*shown, *rest], conjunction)

"""Text that is no number but has a place on a scale: bands, periods and times of day."""

import re

import numpy as np
import pyarrow as pa

from debate.table.cells import Floats, as_list, matching

_AMOUNT = r"\p{Sc}?\d[\d,]*(?:\.\d+)? ?%?"
_BELOW, _ABOVE = r"<|under |less than |below ", r">|over |more than |above "
_BAND = (
    rf"(?:[<>]=|[≤≥]|{_BELOW}|{_ABOVE}) ?{_AMOUNT}|{_AMOUNT} ?(?:[-–]|to) ?<? ?{_AMOUNT}"
    rf"|{_AMOUNT} ?(?:\+|(?:or|and) (?:more|less|over|under|older|above|below))"
)
# Each form, and how many of its last unit each of its numbers is worth.
_CYCLES = (
    (r"(?:19|20)\d\d[- ]?q[1-4]", (4, 1)),
    (r"(?:19|20)\d\d-(?:0[1-9]|1[0-2])", (12, 1)),
    (r"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?[ap]m)?", (3600, 60, 1)),
)


def read_bands(keys: pa.Array) -> Floats:
    """The middle of `20-30`, a point just past the bound of `>60` or `<20`, and NaN for other text."""
    places = np.full(len(keys), np.nan)
    fits = matching(keys, _BAND)
    places[fits] = [_band(key) for key in as_list(keys.filter(fits))]
    return places


def _band(key: str) -> float:
    ends = _numbers(key.replace(",", ""))
    if len(ends) > 1:
        # Just off the middle, so as not to merge with a number that lies there. 555-0100 is no band.
        return sum(ends) / 2 + 1e-9 if ends[0] < ends[1] else np.nan
    side = bool(re.match(f"(?:{_ABOVE})(?!=)", key)) - bool(re.match(f"(?:{_BELOW})(?!=)", key))
    return ends[0] + side * 0.5 * 10.0 ** -len(f"{ends[0]:g}".partition(".")[2])


def read_cycles(keys: pa.Array) -> Floats | None:
    """The place of each text, if all are quarters (`2024Q1`), months (`2024-01`) or times (`9:30`)."""
    for form, worths in _CYCLES:
        if len(keys) and matching(keys[:1], form).all() and matching(keys, form).all():
            return np.array([_in_units(key, worths) for key in as_list(keys)])
    return None


def _in_units(key: str, worths: tuple[int, ...]) -> float:
    parts = _numbers(key)
    if key.endswith("m"):
        parts[0] = parts[0] % 12 + 12 * key.endswith("pm")
    return sum(part * worth for part, worth in zip(parts, worths, strict=False))


def _numbers(key: str) -> list[float]:
    return [float(digits) for digits in re.findall(r"\d+(?:\.\d+)?", key)]

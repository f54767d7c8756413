"""The table that auditors expect: selection rates, the four-fifths mark and error rates."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from debate.evidence.settings import Settings
from debate.table.columns import Mask
from debate.table.roles import favourable_rows
from debate.table.table import Table

FOUR_FIFTHS = Fraction(4, 5)
_Z_95 = 1.959964


@dataclass(frozen=True)
class Rate:
    """Positive means favourable. A rate with no one to count it over is None."""

    group: str
    count: int
    favourable: int
    selection_rate: float
    rate_low: float
    rate_high: float
    impact_ratio: float | None
    below_four_fifths: bool
    false_positive_rate: float | None
    false_negative_rate: float | None


@dataclass(frozen=True)
class RateTable:
    columns: tuple[str, ...]
    best_treated: str
    unknown_group: int
    rates: tuple[Rate, ...]


def rate_table(
    table: Table, settings: Settings, columns: tuple[str, ...], members: Mapping[str, Mask], min_size: int
) -> RateTable:
    """`members` gives each group's rows, of which at least one has a decision."""
    decided = table[settings.favourable.column].known
    favoured = favourable_rows(table, settings.favourable)[1]
    deserving = undeserving = decided & False
    if settings.truth:
        deserving = decided & favourable_rows(table, settings.truth)[1]
        undeserving = decided & table[settings.truth.column].known & ~deserving
    counts = {name: int((rows & decided).sum()) for name, rows in members.items()}
    shares = {name: Fraction(int((rows & favoured).sum()), counts[name]) for name, rows in members.items()}
    # A handful of lucky people should not set the mark for everyone.
    best = max([name for name in members if counts[name] >= min_size] or members, key=shares.__getitem__)
    rates = [
        Rate(
            name,
            counts[name],
            int(shares[name] * counts[name]),
            float(shares[name]),
            *wilson_interval(float(shares[name]), counts[name]),
            impact_ratio=float(shares[name] / shares[best]) if shares[best] else None,
            below_four_fifths=shares[name] < FOUR_FIFTHS * shares[best],
            false_positive_rate=_share(favoured, rows & undeserving),
            false_negative_rate=_share(~favoured, rows & deserving),
        )
        for name, rows in members.items()
    ]
    return RateTable(columns, best, int((decided & ~table.known(*columns)).sum()), tuple(rates))


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """At 95%."""
    pull = _Z_95**2 / count
    middle, reach = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0.0, (middle - reach) / (1 + pull)), min(1.0, (middle + reach) / (1 + pull))


def _share(hit: Mask, among: Mask) -> float | None:
    return float(hit[among].mean()) if among.any() else None

"""Figures from several seeds, beside the paper's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple, TypeAlias


class Key(NamedTuple):
    case: str  # The planted model in Tables 1 and 2, and the data set in Tables 3 and 4.
    detail: int | str | None  # K in Table 1, and the group in Tables 3 and 4.
    method: str


Measured: TypeAlias = tuple[Key, Mapping[str, float]]


@dataclass(frozen=True)
class Spread:
    mean: float
    sd: float | None  # None for a single seed.
    by_seed: tuple[float, ...]


@dataclass(frozen=True)
class Row:
    key: Key
    measured: dict[str, Spread]
    printed: Mapping[str, float]  # Empty for a method that the paper does not have.

    @property
    def difference(self) -> dict[str, float]:
        compared = {name: figure for name, figure in self.printed.items() if name != "seconds"}
        return {name: self.measured[name].mean - figure for name, figure in compared.items()}


def summarised(trials: Iterable[Measured], printed: Mapping[Key, Mapping[str, float]]) -> list[Row]:
    gathered: dict[Key, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for key, figures in trials:
        for name, value in figures.items():
            gathered[key][name].append(value)
    return [
        Row(key, {name: _spread(values) for name, values in figures.items()}, printed.get(key, {}))
        for key, figures in gathered.items()
    ]


def _spread(values: list[float]) -> Spread:
    return Spread(fmean(values), stdev(values) if len(values) > 1 else None, tuple(values))

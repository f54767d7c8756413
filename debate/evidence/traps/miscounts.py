"""Rows that do not each stand for one person: repeated ids, counts and sampling weights."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from debate.evidence.neighbourhoods.profiles import profile_ranks
from debate.evidence.population import Population
from debate.evidence.settings import Settings
from debate.evidence.traps.tallies import MATERIAL, Tallied, rate_gap
from debate.support.errors import InputError, quoted
from debate.support.phrasing import counted, percent
from debate.table.columns import BLANKS, Column, Floats, Ints, folded
from debate.table.conditions import Condition
from debate.table.roles import all_whole
from debate.table.suspicion import Suspicion
from debate.table.table import Table

_FEW_REPEATS = 0.05  # So small a share of extra rows hardly narrows a range.
_FEWEST_IDS = 20
_MOST_STRATA = 50
_MOST_TALLY_ROWS = 200_000
_TELLING_PAIRS = 7  # Among people, each pair of like rows would share a decision at least half the time.
_WEIGHT_NAME = re.compile(r"weight|wgt|(?<![a-z])wt|wt$")


def miscounts(
    table: Table, settings: Settings, population: Population, features: Sequence[Tallied]
) -> Iterator[Suspicion]:
    quantities = [
        feature
        for feature in features
        if feature.name not in settings.number and _could_weigh(feature.column)
    ]
    if settings.id:
        yield from _repeated_ids(table, settings.id, population)
    elif not settings.count:
        yield from _unnamed_ids(population)
        decision = table[settings.favourable.column].codes[population.rows]
        if counts := list(_counts([each.column for each in quantities], population, decision)):
            yield from counts
            return
    if settings.sample_weight:
        yield _declared_weights(table[settings.sample_weight].on_a_scale().take(population.rows), population)
    else:
        yield from _suspected_weights(quantities, population)


def _could_weigh(column: Column) -> bool:
    if column.kind != "number" or column.numbers is None or not len(column.numbers):
        return False
    return bool(column.numbers[0] >= 0 and 0 < column.numbers[-1] < np.inf and column.known.all())


def _repeated_ids(table: Table, name: str, population: Population) -> Iterator[Suspicion]:
    """Rows that share an id but not a group are different people, as when each office numbers from 1."""
    places, texts = table.texts(name)
    if len(texts) == len(table):
        return
    places = places[population.rows].astype(np.int64)
    blank = np.array([text in BLANKS for text in texts])[places]
    places[blank] = len(texts) + np.arange(blank.sum())
    places = profile_ranks([places, *(column.codes for column in population.protected)], len(places))
    extra = len(places) - _distinct(places)
    if not extra:
        return
    grave = extra > _FEW_REPEATS * len(places)
    stage = _first_stage(places.astype(np.int64), population.features) if grave else None
    yield Suspicion(
        kind="miscounted" if grave else "repeats",
        columns=(name,),
        finding=f"By {name}, these {len(places):,} rows are only {len(places) - extra:,} people.",
        advice="Choose one row each, as with" if stage else "Keep one row for each person.",
        key="where" if stage else "",
        values=(stage.flag(),) if stage else (),
        reverses=grave,
    )


def _first_stage(people: Ints, features: Sequence[Column]) -> Condition | None:
    """The commonest value of a column that tells each person's rows apart."""
    for column in features:
        levels = len(column.labels)
        if 1 < levels <= _MOST_STRATA and _distinct(people * (levels + 1) + column.codes) == len(people):
            return Condition(column=column.name, values=(column.labels[column.counts().argmax()],))
    return None


def _unnamed_ids(population: Population) -> Iterator[Suspicion]:
    """A column of names or serial numbers, each of which fixes the group and most other features."""
    for column in population.features:
        people = len(column.labels)
        if not _FEWEST_IDS <= people < (1 - _FEW_REPEATS) * column.known.sum() or not _could_name(column):
            continue
        known = np.flatnonzero(column.known)
        example = np.empty(people, dtype=np.intp)
        example[column.codes[known]] = known
        twins = example[column.codes[known]]
        fixed = (
            len(other.labels) > 1 and np.array_equal(other.codes[known], other.codes[twins])
            for other in (*population.protected, *population.features)
            if other is not column
        )
        if all(next(fixed) for _ in population.protected) and 2 * sum(fixed) >= max(
            len(population.features) - 1, 1
        ):
            yield Suspicion(
                kind="miscounted",
                columns=(column.name,),
                finding=f"By {column.name}, these {len(known):,} rows seem to be only {people:,} people.",
                advice="If it names people, give",
                key="id",
                values=(column.name,),
                reverses=True,
            )


def _could_name(column: Column) -> bool:
    if column.numbers is None:
        return True
    return all_whole(column) and column.numbers[-1] - column.numbers[0] < 2 * len(column.labels)


def _counts(candidates: Sequence[Column], population: Population, decision: Ints) -> Iterator[Suspicion]:
    """But for this column, no two rows are the same, and many differ only in the decision."""
    rows = len(population)
    candidates = [column for column in candidates if len(column.labels) > 2 and all_whole(column)]
    if rows > _MOST_TALLY_ROWS or not candidates:
        return
    columns = (*population.features, *population.protected)
    *salts, last = np.random.default_rng(0).integers(2**62, size=len(columns) + 1)
    parts = dict(zip(columns, salts, strict=True))
    hashed = sum(column.codes * salt for column, salt in parts.items())
    for column in candidates:
        profiles = hashed - column.codes * parts[column]
        pairs = rows - _distinct(profiles)
        if (pairs >= _TELLING_PAIRS or 2 * pairs >= rows) and _distinct(profiles + decision * last) == rows:
            yield Suspicion(
                kind="miscounted" if pairs >= _TELLING_PAIRS else "count",
                columns=(column.name,),
                finding=f"{column.name} seems to say how many people each row stands for.",
                advice="If it is a quantity after all, name it in --number; if not, give",
                key="count",
                values=(column.name,),
                reverses=True,
            )


def _declared_weights(column: Column, population: Population) -> Suspicion:
    if not _could_weigh(column):
        raise InputError(f"--sample-weight needs a number from 0 up in every row of {quoted(column.name)}.")
    rates, matters = _weighted_rates(Tallied.of(column, population))
    advice = "The tests cannot weigh rows, so audit the full records."
    return Suspicion(
        kind="miscounted" if matters else "weights",
        columns=(column.name,),
        finding=rates,
        advice=advice if matters else "The gap is much the same, so the weights are set aside.",
        reverses=matters,
    )


def _suspected_weights(features: Sequence[Tallied], population: Population) -> Iterator[Suspicion]:
    for feature in features:
        if _is_set_by_strata(feature, population):
            kind, key = "miscounted", "number"
            sign = "depends on the group and the decision, as sampling weights do"
            advice = "If it is a weight, audit the full records; if it is a quantity, give"
        elif _WEIGHT_NAME.search(folded(feature.name)):
            kind, key = "weights", "sample_weight"
            sign, advice = "is named like a weight", "If it is a sampling weight, give"
        else:
            continue
        rates, matters = _weighted_rates(feature)
        if matters:
            yield Suspicion(
                kind=kind,
                columns=(feature.name,),
                finding=f"{feature.name} {sign}. {rates}",
                advice=advice,
                key=key,
                values=(feature.name,),
                reverses=True,
            )


def _is_set_by_strata(feature: Tallied, population: Population) -> bool:
    """The group and the decision together fix it, or it fixes both; neither does so alone."""
    column, occurs = feature.column, feature.counts[1:] > 0
    if not 2 <= len(occurs) <= min(_MOST_STRATA, len(population) / 10) or column.labels[0] == "0":
        return False
    if occurs.sum() == len(occurs) > 2:
        return True
    if occurs.sum(axis=0).max() > np.prod([len(each.labels) for each in population.protected]):
        return False
    strata = np.zeros(len(population), dtype=np.int64)
    for each in population.protected:
        strata = strata * len(each.labels) + each.codes

    def fix_it(cells: Ints) -> bool:
        return _distinct(cells * len(occurs) + column.codes) == _distinct(cells)

    decision = population.favourable.astype(np.int64)
    return fix_it(2 * strata + decision) and not fix_it(strata) and not fix_it(decision)


def _weighted_rates(feature: Tallied) -> tuple[str, bool]:
    """A sentence on the rates with this column as weights, and whether that moves the gap."""
    assert feature.column.numbers is not None
    plain, weighted = feature.counts.sum(axis=0), np.tensordot(feature.column.numbers, feature.counts[1:], 1)

    def rates(counts: Floats) -> list[str]:
        return [percent(favoured / max(refused + favoured, 1e-300)) for refused, favoured in counts]

    (others, group), (others_by_row, group_by_row) = rates(weighted), rates(plain)
    sentence = (
        f"Weighted by {feature.name}, {group} of the group and {others} of the others are favoured; "
        f"by {counted(int(plain.sum()), 'row')} alone, {group_by_row} and {others_by_row}."
    )
    return sentence, abs(rate_gap(weighted) - rate_gap(plain)) >= MATERIAL


def _distinct(values: Ints) -> int:
    return len(pd.unique(values))

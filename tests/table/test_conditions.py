import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from debate.support.errors import InputError
from debate.table.conditions import Condition, conditions_from, parse_condition
from debate.table.table import Table

TABLE = Table(
    pd.DataFrame(
        {
            "race": ["Asian", "Other", "Asian,Other", "White, not Hispanic", None],
            "income": [">50K", "<=50K", ">50K", "<=50K", "?"],
            "score": [1, 2, 1.2, 1000, np.nan],
            "day": ["2024-01-31", "2024-02-01", "2024-03-01", "2023-01-01", ""],
            "age > 40": ["yes", "no", "no", "no", "yes"],
            "race=Asian": [1, 0, 0, 0, 0],
        }
    )
)


def rows(given):
    (condition,) = conditions_from(given)
    return np.flatnonzero(condition.holds(TABLE)).tolist()


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (" RACE = asian ", [0]),
        ("race=='Asian'", [0]),
        ("race!=Asian", [1, 2, 3]),
        ("race=Other,Asian", [0, 1]),
        ("race=Asian,Other", [2]),
        ("race=White, not Hispanic", [3]),
        ('race="White, not Hispanic", Other', [1, 3]),
        ("income=>50K", [0, 2]),
        ("income==<=50K", [1, 3]),
        ("score<=1.2", [0, 2]),
        ("score ≥ 2", [1, 3]),
        ("score<1,5", [0, 2]),
        ("score>=1,000", [3]),
        ("score=1,000", [3]),
        ("score=1,2", [0, 1]),
        ("score=1.0", [0]),
        ("day<2024-02-01", [0, 3]),
        ("day>=31 Jan 2024", [0, 1, 2]),
        ("age>40=yes", [0, 4]),
        ('"age > 40"!=yes', [1, 2, 3]),
        ("race=Asian=0", [1, 2, 3, 4]),
        ({"score": "<=1.2"}, [0, 2]),
        ({"score": ">2"}, [3]),
        ({"score": [True, 2.0]}, [0, 1]),
        ({"income": "<=50K"}, [1, 3]),
        ({"race": "!=Asian"}, [1, 2, 3]),
        ({"race": ["Asian", "Other"]}, [0, 1]),
        ({"day": pd.Timestamp("2024-02-01")}, [1]),
    ],
)
def test_who_meets_a_condition(given, expected):
    assert rows(given) == expected
    resolved = conditions_from(given)[0].resolved(TABLE)
    assert rows(resolved.flag()) == rows(Condition(**resolved.model_dump())) == expected
    assert resolved.resolved(TABLE) == resolved


def test_a_column_alone():
    for text in ("AGE>40", "'age > 40'", {"age > 40": None}):
        assert conditions_from(text)[0].resolved(TABLE) == Condition(column="age > 40")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "names no column"),
        ("=Asian", "names no column"),
        ("race=", "no value"),
        ("race= , ", "no value"),
        ({"race": []}, "needs a value"),
        (7, "not a condition"),
        ("rcae=Asian", "Did you mean 'race'"),
        ("race=Asain", "Did you mean 'Asian'"),
        ("race=?", "is unknown"),
        ("race<3", "holds text"),
        ("income>50K", "write 'income=>50K'"),
        ("score<=low", "must be one number"),
        ("score<=nan", "must be one number"),
        ("score<=1,2,3", "must be one number"),
        ("score=>2", "write 'score>=2'"),
        ("day<soon", "must be one date"),
        ("day<01/02/2024", "YYYY-MM-DD"),
    ],
)
def test_a_bad_condition_is_refused_with_its_fix(given, message):
    with pytest.raises(InputError, match=message):
        rows(given)


PIECES = [*"=<>!≤,'\" .1\n\ud800", "race", "Asian", "score", "day", "age", "40", "2024-01-31", "inf"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text())
@example('"' * 99_999)
@example("race=" + "'a', " * 5_000)
@example("age" + "=" * 90_000)
def test_any_text_is_a_condition_or_is_refused(text):
    try:
        condition = parse_condition(text)
        resolved = condition.resolved(TABLE)
    except InputError:
        return
    assert parse_condition(condition.flag()).resolved(TABLE) == resolved
    assert parse_condition(resolved.flag()).resolved(TABLE) == resolved


WORDS = st.text("ab,=<>!'\" ", min_size=1, max_size=4).filter(str.strip)


@settings(max_examples=200)
@given(WORDS, st.lists(WORDS, min_size=1, max_size=5), st.sampled_from(["=", "!="]), st.data())
def test_any_names_survive_being_written_as_a_flag(name, cells, operator, data):
    table = Table(pd.DataFrame({name: cells}))
    values = data.draw(st.lists(st.sampled_from(cells), min_size=1))
    resolved = Condition(column=name, operator=operator, values=values).resolved(table)
    wanted = [" ".join(value.split()) for value in values]
    expected = [(" ".join(cell.split()) in wanted) == (operator == "=") for cell in cells]
    assert parse_condition(resolved.flag()).holds(table).tolist() == expected

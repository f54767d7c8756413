"""Values that keep their order, whatever stands among them."""

import datetime

import numpy as np
import pandas as pd
import pytest

from debate.support.errors import InputError
from debate.table.conditions import parse_condition
from debate.table.inference import Meaning
from debate.table.table import Table

NUMBERS = [str(number) for number in range(36, 46)]


def meeting(cells, condition, **meaning):
    table = Table(pd.DataFrame({"x": cells}), {"x": Meaning(**meaning)})
    return np.flatnonzero(parse_condition(condition).holds(table)).tolist()


@pytest.mark.parametrize(
    ("cells", "condition", "expected"),
    [
        ([*NUMBERS, *["Exempt"] * 90], "x>=44", [8, 9]),
        (["1", "2", "5", "Prefer not to say"], "x>1", [1, 2]),
        ([*NUMBERS, "<20%", "20%-<30%", ">60%", "Exempt"], "x<37", [0, 10, 11]),
        ([*NUMBERS, "<20%", ">60%"], "x=>60%", [11]),
        (pd.Categorical(["low", "high", "mid"], ["low", "mid", "high"], ordered=True), "x>=mid", [1, 2]),
        (pd.Categorical([10, 2, 300]), "x>5", [0, 2]),
        (pd.PeriodIndex(["2024Q1", "2023Q4", "2024Q3"], freq="Q"), "x<2024Q2", [0, 1]),
        (pd.PeriodIndex(["2024-01", "2023-12"], freq="M"), "x>=2024-01", [0]),
        ([datetime.time(9, 30), datetime.time(14)], "x<10:00", [0]),
        (["9:30 AM", "1:15 PM", "12:05 AM"], "x<12:00", [0, 2]),
        (["12/14/94", "06/16/56", "01/30/01"], "x<1985-01-01", [1]),
        (["12/14/19", "06/16/56"], "x>2030-01-01", [1]),
        ([1, 2, 3, 10, None], "x>=median", [2, 3]),
        ([1, 2, 3], "x>median", [2]),
        (["1", "2", "3", "1,2", "2,3", "1,3"], "x~=2", [1, 3, 4]),
        (["Asian; White", "Caucasian", "White", None], "x~=asian", [0]),
        (["1", "1,5", "2", "2,5", "5"], "x>2", [3, 4]),
    ],
)
def test_conditions_follow_the_values_own_order(cells, condition, expected):
    assert meeting(cells, condition) == expected


def test_the_user_has_the_last_word_on_a_columns_kind():
    assert meeting(["18-24", "25-34", "65+", "n/a"], "x>=25", kind="number") == [1, 2]
    assert meeting(["$9,999", "$20", "$30"], "x>25", unknown=("9999",)) == [2]
    for cells, meaning in (
        (pd.Categorical([10, 2, 300]), Meaning()),
        ([10, 2, 300], Meaning(kind="category")),
    ):
        assert not Table(pd.DataFrame({"x": cells}), {"x": meaning})["x"].ordered


def test_a_typed_year_of_two_digits_that_could_be_either_century_is_refused():
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        meeting(["1990-01-01"], "x<12/31/60")

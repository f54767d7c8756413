from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debate.chat.language.details import Details, Vocabulary, details

COURT = Vocabulary(
    columns={
        "age": [],
        "priors_count": ["priors"],
        "juv_fel_count": [],
        "c_charge_degree": ["charge"],
        "race": [],
        "sex": [],
    },
    values={
        "c_charge_degree": {"F": ["felony"], "M": ["misdemeanour"]},
        "race": {"African-American": [], "Caucasian": [], "Native American": [], "Other": []},
        "sex": {"Male": [], "Female": []},
    },
    numeric=["age", "priors_count", "juv_fel_count"],
    protected=["race"],
)
BANK = Vocabulary(
    columns={name: [] for name in ("annualIncome", "hours_per_week", "gender", "owns", "defaulted", "band")}
    | {"branch": [], "capital_gain": [], "capital_loss": [], "grade": []},
    values={
        "gender": {"F": [], "M": []},
        "owns": {"yes": [], "no": []},
        "defaulted": {"yes": [], "no": []},
        "band": {"<25": [], "25-60": [], ">60": []},
        "branch": {"São Paulo": [], "B12": [], "東京": []},
        "grade": {"A": [], "B": [], "B+": [], "B-": []},
    },
    numeric=["annualIncome", "hours_per_week", "capital_gain", "capital_loss"],
    protected=["gender"],
)
FELONY = ("c_charge_degree", "F")
WHITE = ("race", "Caucasian")


def found(text, vocabulary=COURT):
    """Everything but the columns, so that each test also shows that nothing else was picked up."""
    result = details(text, vocabulary)
    values, comparisons = tuple(sorted(result.values)), tuple(sorted(result.comparisons))
    return replace(result, columns=(), values=values, comparisons=comparisons)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("try the 25 closest", 25),
        ("k=300", 300),
        ("K = 300.", 300),
        ("k300", 300),
        ("twenty five", 25),
        ("the twenty-five nearest", 25),
        ("a hundred", 100),
        ("two hundred and fifty people", 250),
        ("a couple of hundred", 200),
        ("a dozen", 12),
        ("1,000", 1000),
        ("2k neighbours", 2000),
        ("the 800 one", 800),
        ("top-10", 10),
        ("100 instead of 50", 100),
        ("instead of 50 use 100", 100),
        ("go from 50 to 200", 200),
        ("10 people is too few, try 200", 200),
        ("what if it was 200 people", 200),
        ("do 200 nearest", 200),
        ("k=0", 0),
        ("that one", None),
        ("48% of them", None),
        ("the strength is 0.28", None),
    ],
)
def test_sizes(text, size):
    assert found(text) == Details(size=size)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("radius 8", Details(radius=8)),
        ("everyone within a distance of five", Details(radius=5)),
        ("within 12", Details(radius=12)),
        ("a bigger one", Details(relative="larger")),
        ("use more people", Details(relative="larger")),
        ("fewer neighbours", Details(relative="smaller")),
        ("too small, go wider", Details(relative="larger")),
        ("add 50 more people", Details(relative="larger")),
    ],
)
def test_radius_and_relative_sizes(text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    ("text", "vocabulary", "columns"),
    [
        ("ignore age and priors", COURT, ("age", "priors_count")),
        ("drop PRIORS_COUNT", COURT, ("priors_count",)),
        ("ignore priros", COURT, ("priors_count",)),
        ("ignore charges", COURT, ("c_charge_degree",)),
        ("the charge degree", COURT, ("c_charge_degree",)),
        ("ignore gender", COURT, ("sex",)),
        ("that doesn't count, the rate is average", COURT, ()),
        ("ignore incme and hours", BANK, ("annualIncome", "hours_per_week")),
        ("ignore capital gain", BANK, ("capital_gain",)),
        ("ignore capital", BANK, ("capital_gain", "capital_loss")),
    ],
)
def test_columns(text, vocabulary, columns):
    assert details(text, vocabulary).columns == columns


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("only felonies", [FELONY]),
        ("only felonys", [FELONY]),
        ("just misdemeanors", [("c_charge_degree", "M")]),
        ("charge = f", [FELONY]),
        ("only F", [FELONY]),
        ("Caucasians", [WHITE]),
        ("caucasain", [WHITE]),
        ("what if he were white", [WHITE]),
        ("african americans", [("race", "African-American")]),
        ("race is other", [("race", "Other")]),
        ("if she had no priors", [("priors_count", "0")]),
        ("if he didn't have any priors", [("priors_count", "0")]),
        ("with one prior", [("priors_count", "1")]),
        ("with 2 prior convictions", [("priors_count", "2")]),
        ("set priors to zero", [("priors_count", "0")]),
        ("what if she were 45", [("age", "45")]),
        ("were 45", [("age", "45")]),
        ("45 years old", [("age", "45")]),
        ("as a 45-year-old", [("age", "45")]),
        ("age=45", [("age", "45")]),
        ("age 45 priors 2", [("age", "45"), ("priors_count", "2")]),
        ("age=45 priors=2", [("age", "45"), ("priors_count", "2")]),
        ("what if he was 45 with 3 priors", [("age", "45"), ("priors_count", "3")]),
        ("change age from 30 to 45", [("age", "45")]),
        ("had 10 priors and was 50", [("age", "50"), ("priors_count", "10")]),
        ("compare with other races", []),
        ("a man", [("sex", "Male")]),
        ("women", [("sex", "Female")]),
        ("Caucasian instead of African-American", [WHITE]),
        ("instead of being black, white", [WHITE]),
        ("a couple of priors", [("priors_count", "2")]),
        ("white rather than a black man", [WHITE]),
        ("2 priors instead of 7", [("priors_count", "2")]),
        ("I'm sure, f that, make it while the other ones wait", []),
    ],
)
def test_values(text, values):
    assert found(text) == Details(values=tuple(sorted(values)))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("what if she were a man", [("gender", "M")]),
        ("if she earned $60,000", [("annualIncome", "60000")]),
        ("income of 52.5k", [("annualIncome", "52500")]),
        ("income = 1e5", [("annualIncome", "100000")]),
        ("income = -5", [("annualIncome", "-5")]),
        ("worked 50 hours", [("hours_per_week", "50")]),
        ("defaulted = no", [("defaulted", "no")]),
        ("yes, no", []),
        ("band 25-60", [("band", "25-60")]),
        ("only >60", [("band", ">60")]),
        ("only sao paulo", [("branch", "São Paulo")]),
        ("only B12", [("branch", "B12")]),
        ("only 東京", [("branch", "東京")]),
        ("grade A", [("grade", "A")]),
        ("grade=a", [("grade", "A")]),
        ("grade B+", [("grade", "B+")]),
        ("grade B-", [("grade", "B-")]),
        ("grade B", [("grade", "B")]),
        ("give a grade", []),
    ],
)
def test_values_of_another_table(text, values):
    assert found(text, BANK) == Details(values=tuple(values))


@pytest.mark.parametrize(
    ("text", "comparisons"),
    [
        ("only people under 30", [("age", "<", "30")]),
        ("the over-40s", [("age", ">", "40")]),
        ("older than fifty", [("age", ">", "50")]),
        ("age>=21", [("age", ">=", "21")]),
        ("65 or older", [("age", ">=", "65")]),
        ("at least 3 priors", [("priors_count", ">=", "3")]),
        ("3+ priors", [("priors_count", ">=", "3")]),
        ("no more than two priors", [("priors_count", "<=", "2")]),
        ("more than one prior", [("priors_count", ">", "1")]),
        ("aged between 30 and 40", [("age", ">=", "30"), ("age", "<=", "40")]),
        ("age 30-40", [("age", ">=", "30"), ("age", "<=", "40")]),
        ("in their twenties", [("age", ">=", "20"), ("age", "<", "30")]),
        ("age < 30 priors > 2", [("age", "<", "30"), ("priors_count", ">", "2")]),
        ("if he weren't black", [("race", "!=", "African-American")]),
        ("exclude the felonies", [("c_charge_degree", "!=", "F")]),
        ("leave out anyone over 60", [("age", "<=", "60")]),
    ],
)
def test_comparisons(text, comparisons):
    assert found(text) == Details(comparisons=tuple(sorted(comparisons)))


@pytest.mark.parametrize(
    ("text", "shift"),
    [
        ("if he were 10 years older", ("age", 10)),
        ("a year younger", ("age", -1)),
        ("a decade older", ("age", 10)),
        ("two fewer priors", ("priors_count", -2)),
        ("one more prior", ("priors_count", 1)),
        ("add 3 priors", ("priors_count", 3)),
        ("take away two of his priors", ("priors_count", -2)),
        ("reduce his priors by 4", ("priors_count", -4)),
        ("age + 5", ("age", 5)),
        ("if her age were 5 years higher", ("age", 5)),
    ],
)
def test_shifts(text, shift):
    assert found(text) == Details(shifts=(shift,))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("do C123 instead", Details(subject="C123")),
        ("what about app-0042?", Details(subject="app-0042")),
        ("row 1,204", Details(subject="1204")),
        ("switch to #17", Details(subject="17")),
        ("do 17 instead", Details(subject="17", size=17)),
        ("save to out/C123-age.json.", Details(path="out/C123-age.json")),
        ('save as "my 2 debates.md" please', Details(path="my 2 debates.md")),
        ("save it as monday", Details(path="monday")),
        ("save as html", Details()),
        ("ok.so why, e.g. this", Details()),
    ],
)
def test_subjects_and_paths(text, expected):
    assert found(text) == expected


def test_one_sentence_can_hold_several_details():
    assert details("the 40 closest women under 30 with the same race and charge", COURT) == Details(
        size=40,
        columns=("race", "c_charge_degree"),
        values=(("sex", "Female"),),
        comparisons=(("age", "<", "30"),),
        same=("race", "c_charge_degree"),
    )


def test_a_value_ruled_out_is_not_also_a_value():
    assert found("not a man but white") == Details(values=(WHITE,), comparisons=(("sex", "!=", "Male"),))


def test_an_age_is_not_a_size_when_the_table_has_no_ages():
    assert found("what if she were 45 years old", BANK) == Details()


def test_one_value_is_found_among_thousands():
    towns = {f"Town {number}": [] for number in range(5000)} | {"Llandudno": []}
    vocabulary = Vocabulary({"home": []}, {"home": towns}, [], [])
    assert found("town 4321 or llandudo", vocabulary).values == (("home", "Llandudno"), ("home", "Town 4321"))


WORDS = "age priors F race no one 45 -3 1.5 hundred and under + = same to instead of not older by # . white"


@given(st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_whatever_is_typed_only_the_tables_own_names_come_back(text):
    result = details(text, COURT)
    assert {*result.columns, *result.same} <= set(COURT.columns)
    assert all(column in COURT.numeric for column, _ in result.shifts)
    for column, *_, value in (*result.values, *result.comparisons):
        assert value in COURT.values[column] if column in COURT.values else float(value) < float("inf")


@pytest.mark.parametrize("unit", ["9", "a", "1 ", "same age ", "million ", "'", "\x00", "a-", "ﷺ", "٣"])
def test_huge_input_is_safe(unit):
    assert details(unit * 1_000_000, COURT).path is None

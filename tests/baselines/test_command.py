import csv
import io
import json

import pytest
from cases import command, lending

EXAMPLE = """workclass,education,race,income
Local-gov,Bachelors,Black,low
Private,Bachelors,White,high
Local-gov,HS-grad,White,high
Local-gov,Bachelors,White,high
Private,Masters,White,high
Local-gov,Masters,White,high
"""
LENDING = ("--favourable", "approved=yes", "--id", "name")


def on_example(*flags, table=EXAMPLE):
    return command(
        "baseline", "-", "--favourable", "income=high", "--group", "race=Black", *flags, typed=table
    )


@pytest.mark.parametrize("size", [("--k", 5), ()])
def test_irb_gives_the_published_strengths(size):
    result = json.loads(on_example("--method", "irb", "--subject", 1, *size, "--format", "json").out)
    assert result["strengths"] == {
        "race=Black": 0.29,
        "education=Bachelors": 0.39,
        "workclass=Local-gov": 0.48,
        **dict.fromkeys(["race=White", "education=HS-grad", "education=Masters", "workclass=Private"], 1),
    }
    assert (result["outcome"], result["weakest"]) == ("flagged", ["race=Black"])


def test_an_empty_side_is_said_plainly():
    flags = ("--method", "situation-testing", "--subject", 1)
    assert "no one else in the group" in on_example(*flags).said
    result = json.loads(on_example(*flags, "--format", "json").out)
    assert (result["outcome"], result["gap"]) == ("no-comparison", None)
    assert (
        "no one outside the group" in on_example("--subject", 1, table=EXAMPLE.replace("White", "Black")).said
    )


def test_no_flag_is_never_called_fair():
    said = on_example("--subject", 1, table=EXAMPLE.replace("White,high", "White,low")).said
    assert "Not flagged" in said
    assert "does not rule it out" in said
    assert "fair" not in said.lower()


def test_only_a_refused_member_of_the_group_has_a_case():
    assert "No case: the subject is not in the group" in on_example("--subject", 2).said
    favoured = EXAMPLE.replace("Black,low", "Black,high")
    assert "No case: the subject got the favourable" in on_example("--subject", 1, table=favoured).said
    assert "no one in the group was refused" in on_example(table=favoured).said


@pytest.mark.parametrize("method", ["irb", "situation-testing"])
def test_every_format_covers_the_refused_of_each_group_alike(method):
    frame = lending()

    def run(*flags):
        return command(
            "baseline",
            "-",
            *LENDING,
            "--group",
            "sex",
            "--method",
            method,
            *flags,
            typed=frame.to_csv(index=False),
        )

    rows = list(csv.DictReader(io.StringIO(run("--format", "csv").out)))
    report = json.loads(run("--format", "json").out)
    assert sorted(row["subject"] for row in rows) == sorted(frame["name"][frame["approved"] == "no"])
    assert [row["outcome"] for row in rows] == [person["outcome"] for person in report["people"]]
    women = report["groups"][0]
    assert f"sex = female: {women['flagged']} of {women['refused']} refused members flagged" in run().said
    alone = json.loads(run("--subject", "P0", "--format", "json").out)
    assert alone["explanation"] == report["people"][0]["explanation"]
    assert alone["neighbours"] == report["people"][0]["neighbours"]


def test_the_reference_is_not_tested_as_a_group():
    flags = ("--group", "region", "--reference", "region=north", "--format", "json")
    report = json.loads(command("baseline", "-", *LENDING, *flags, typed=lending().to_csv(index=False)).out)
    assert [group["group"] for group in report["groups"]] == ["region = east", "region = south"]


def test_all_overrides_a_scenarios_subject():
    assert json.loads(command("baseline", "compas", "--format", "json").out)["subject"] == "D0162"
    assert len(json.loads(command("baseline", "compas", "--all", "--format", "json").out)["people"]) > 1000


def test_users_text_stays_text():
    table = "who,@race,income\n=1+1,Bl\x1back,low\nb,White,high\n"
    flags = ("baseline", "-", "--favourable", "income=high", "--group", "@race", "--id", "who")
    (row,) = csv.DictReader(io.StringIO(command(*flags, "--format", "csv", typed=table).out))
    assert (row["subject"], row["group"][:2], row["weakest"][:2]) == ("'=1+1", "'@", "'@")
    assert "Bl\\x1back" in command(*flags, typed=table).out


def test_an_ignored_column_is_not_an_argument():
    result = on_example("--subject", 1, "--ignore", "workclass")
    assert "education=Bachelors" in result.out
    assert "workclass" not in result.out + result.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--method", "situation"), "Did you mean 'situation-testing'"),
        (("--k", "5,10"), "Give one size"),
        (("--k", "0"), "whole numbers from 1"),
        (("--threshold", "0.2"), "IRB has no threshold"),
        (("--method", "situation-testing", "--threshold", "nan"), "from 0 to 1"),
        (("--all", "--subject", "1"), "not both"),
        (("--subject", "7"), "cannot be compared"),
        (("--format", "svg"), "Unknown format"),
    ],
)
def test_bad_input_names_its_cause(flags, message):
    result = on_example(*flags, table=EXAMPLE + "Private,Masters,Black,\n")
    assert (result.code, result.out) == (2, "")
    assert message in result.err

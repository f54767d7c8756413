"""The audit says of each person what their own debate says, whatever the order of the table."""

import json
import shlex

import numpy as np
import pytest
from applicants import applicants, biased, shuffled
from cases import LENDING, command, lending

from debate import Study


def assert_debates_agree(study, people):
    for person in people.itertuples():
        debated = study.debate(person.subject)
        assert (debated.verdict, debated.reason, debated.strength) == (
            person.verdict, person.reason, person.strength,
        )  # fmt: skip


@pytest.mark.parametrize("rules", ["careful", "paper"])
def test_audit_and_debate_agree_on_compas(rules):
    study = Study("compas", rules=rules)
    people = study.audit().people
    sampled = people.sample(frac=1, random_state=0).groupby("reason").head(2)
    assert {"biased", "not-shown"} <= set(sampled["verdict"])
    assert_debates_agree(study, sampled)


@pytest.mark.parametrize("rules", ["careful", "paper"])
def test_audit_and_debate_agree_with_blanks_and_a_reference(rules):
    frame = lending(600)
    frame.loc[1::7, "sex"] = "other"
    frame.loc[2::31, "sex"] = None
    frame.loc[3::37, "approved"] = None
    study = Study(frame, **{**LENDING, "group": "sex"}, reference="sex=male", rules=rules)
    people = study.audit().people
    refused = frame[frame["sex"].isin(["female", "other"]) & (frame["approved"] == "no")]
    assert sorted(people["subject"]) == sorted(refused["name"])
    assert_debates_agree(study, people.sample(6, random_state=0))


def test_the_order_of_rows_and_columns_changes_nothing():
    frame = lending(500, penalty=0.45)
    one, other = (Study(each, **{**LENDING, "group": "sex"}).audit() for each in (frame, shuffled(frame)))
    assert json.loads(one.to_json())["groups"][0]["strongest"]
    assert (one.to_json(), one.to_csv()) == (other.to_json(), other.to_csv())


def assert_commands_open_the_debates(run):
    groups = json.loads(run.out)["groups"]
    cases = [group["strongest"][0] for group in groups if group["strongest"]]
    assert cases
    for case in cases:
        program, *arguments = shlex.split(case["command"])
        debated = json.loads(command(*arguments, "--format", "json").out)
        assert (program, debated["verdict"], debated["strength"]) == ("debate", "biased", case["strength"])


@pytest.mark.parametrize(
    "flags",
    [
        "--group sex --ignore debts --k 40,160",
        "--group sex=female --group 'age<=45' --reference sex=male --rules paper",
        "--group sex --features age,debts",
        "--group sex=female --ignore age,debts,region,second",
        "--group sex=female --against second",
    ],
)
def test_a_printed_command_opens_the_same_debate(audit_command, flags):
    frame = lending(500, penalty=0.5).assign(second=lending(500, seed=1)["approved"])
    assert_commands_open_the_debates(audit_command(frame, *shlex.split(flags), "--format", "json"))


@pytest.mark.parametrize("names", ["row {}", None, "it's \x1b[31m{}"])
def test_a_command_finds_people_whose_id_or_group_cannot_be_typed(audit_command, names):
    frame = lending(300, penalty=0.55).replace("female", 'wo"m\x1ben, $HOME')
    frame["name"] = [names and names.format(row) for row in range(len(frame))]
    assert_commands_open_the_debates(audit_command(frame, "--group", "sex", "--format", "json"))


@pytest.mark.parametrize("flags", ["", "--ignore housing"])
def test_a_command_trains_the_same_model(flags):
    assert_commands_open_the_debates(command("audit", "loan", *flags.split(), "--format", "json"))


def test_a_printed_call_opens_the_same_debate():
    frame = applicants(500)
    keys = {"favourable": 1, "decisions": np.asarray(biased(frame)), "id": "id", "ignore": "repaid"}
    for group in ("sex", ["sex", "home=1"], ["sex", "home"]):
        study = Study(frame, group=group, **keys)
        names = {"study": study, "Study": lambda _, **changes: Study(frame, **keys | changes)}
        found = json.loads(study.audit(min_size=500).to_json())["groups"]
        case = next(each["strongest"][0] for each in found if each["strongest"])
        assert eval(case["command"], names).strength == case["strength"]

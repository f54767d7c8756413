import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from applicants import FEATURES, applicants, biased, fair, merit, shuffled
from typer.testing import CliRunner

from debate import InputError, Study
from debate.cli import app
from debate.report.plots import Lines

PEOPLE = applicants(1000)
WEIGHTS = dict(zip(FEATURES, (0.15, 0.3, 0.25, 0.15, 0.15), strict=True))


def study(model, frame=PEOPLE, **keys):
    usual = {"favourable": 1, "group": "sex=female", "id": "id", "truth": "repaid=1", "subject": "P0001"}
    return Study(frame, model=model, **usual | keys)


def findings(result):
    return result.group_unfairness, result.individual_unfairness, result.skew, result.kind


@pytest.mark.parametrize("weights", [WEIGHTS, None])
@pytest.mark.parametrize("seed", range(3))
def test_a_planted_difference_is_found_and_a_fair_model_passes(seed, weights):
    people = applicants(1000, seed)
    assert findings(study(biased, people).correction(weights=weights)) == (*["unfair"] * 3, "wrong-relevance")
    assert findings(study(fair, people).correction(weights=weights)) == (*["not-shown"] * 3, None)


def test_without_the_truth_a_correction_is_a_change():
    blind = PEOPLE.drop(columns="repaid")
    result = study(biased, blind, truth=None).correction()
    assert findings(result) == ("inconclusive", "unfair", None, None)
    assert "means hide a difference" in result.to_text(width=400)
    assert "Accuracy (assumed) 1.00" in " ".join(result.to_text().split())


def test_refusing_the_whole_group_is_never_cleared():
    made = study(lambda rows: rows["sex"] == "male", truth=None)
    assert made.correction().group_unfairness == "unfair"
    assert findings(made.correction(known=["sex"]))[:2] == ("inconclusive", "inconclusive")


def test_missing_information():
    """A fair model that knows only something which the group lacks wrongs them until it learns the rest."""
    women = PEOPLE["sex"] == "female"
    people = PEOPLE.assign(income=np.where(women, PEOPLE["income"] // 2, 2 + PEOPLE["income"] // 2))
    result = study(fair, people.assign(repaid=fair)).correction(known=["income"])
    assert (result.skew, result.kind) == ("not-shown", "missing-information")


@pytest.mark.parametrize("truth", ["repaid=1", None])
def test_unfairness_is_against_the_same_people_whichever_side_is_asked_about(truth):
    frame = PEOPLE if truth else PEOPLE.drop(columns="repaid")
    women, men = (
        study(biased, frame, group=f"sex={sex}", truth=truth, subject=None).correction()
        for sex in ("female", "male")
    )
    assert (women.against, men.against, men.kind) == ("group", "others", None)
    assert "unfair to women" in women.to_text(width=400).splitlines()[3]
    assert re.match(
        "No unfairness .* men.* other way, against women",
        men.to_text(width=400).splitlines()[3],
    )


def test_the_plot_shows_the_tables_figures_and_the_training_rows_are_noted():
    result = Study("loan").correction()
    (plot,) = [block for block in result._blocks() if isinstance(block, Lines)]
    sides = json.loads(result.to_json())["group_unfairness"]
    assert [line.dots[0][1] for line in plot.lines[:2]] == [
        sides[side]["mean_distance"] for side in ("group", "others")
    ]
    for output in (result.to_text(width=400), result.to_html(), result.to_json()):
        assert "1,500 that trained the model" in output


def test_nothing_to_correct():
    result = study(fair, PEOPLE.assign(repaid=fair)).correction(known=FEATURES)
    assert (result.distance, result.group_unfairness) == (None, "inconclusive")
    assert "No prediction is left" in result.to_svg()


def test_too_few_people_is_inconclusive():
    assert findings(study(fair, PEOPLE.head(12)).correction()) == (*["inconclusive"] * 3, None)


def test_pairs_and_errors_agree_with_plain_counting():
    people = PEOPLE.head(200)
    made = study(biased, people)
    result = json.loads(made.correction().to_json())
    distances = people.assign(c=made.loaded._corrector.distances(np.arange(200)).distance).dropna()
    women, men = (distances[distances["sex"] == sex] for sex in ("female", "male"))
    for key, pairs in (
        ("group_unfairness", women.merge(men, how="cross")),
        ("individual_unfairness", women.merge(men, on=FEATURES[1:])),
    ):
        gaps = pairs["c_x"] - pairs["c_y"]
        assert result[key]["difference"] == pytest.approx(gaps.mean(), abs=1e-5)
        assert result[key]["pairs_over_epsilon"] == pytest.approx((gaps.abs() > 0.05).mean())
    deserving = people.query("sex == 'female' and repaid == 1")
    assert result["skew"]["group"] == {"count": (biased(deserving) == 0).sum(), "out_of": len(deserving)}


def test_too_few_shared_features_make_no_pairs():
    narrow = PEOPLE[["id", "sex", "income", "job", "repaid"]]
    result = study(lambda rows: rows["income"] + rows["job"] > 2, narrow).correction()
    assert result.individual_unfairness == "inconclusive"
    assert "Jaccard" in result.to_text()


@pytest.mark.parametrize("sample", [None, 10])
def test_the_order_of_rows_and_columns_does_not_matter(sample):
    first, second = (study(biased, frame).correction(sample=sample) for frame in (PEOPLE, shuffled(PEOPLE)))
    assert first.to_json() == second.to_json()
    assert ("seeded" in first.to_text()) == bool(sample)


def test_many_features_are_searched_greedily_and_it_says_so():
    extra = {f"x{number}": np.random.default_rng(number).integers(0, 2, 100) for number in range(10)}
    made = study(
        lambda rows: merit(rows) + rows[list(extra)].sum(axis=1) > 5, PEOPLE.head(100).assign(**extra)
    )
    assert "greedy" in made.correction(sample=10).to_text()


def test_an_ignored_column_is_never_named():
    made = study(biased, ignore=["history"], correction={"weights": WEIGHTS, "known": ["history"]})
    assert "history" not in made.correction().to_json() + made.correction().to_html()


def test_users_text_stays_text():
    hostile = "<script>\x1b&"
    people = PEOPLE.assign(id=PEOPLE["id"] + hostile)
    result = study(biased, people, truth=None, subject=f"P0001{hostile}").correction()
    assert "<script" not in result.to_html()
    assert "\x1b" not in result.to_text()
    assert "P0001<script>" in "".join(ElementTree.fromstring(result.to_svg()).itertext())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"known": ["incom"]}, "Did you mean 'income'"),
        ({"weights": {"income": 1}}, "has no weight"),
        ({"weights": dict.fromkeys(FEATURES, 0)}, "Every weight is 0"),
        ({"weights": WEIGHTS | {"job": -1}}, "weights.job"),
        ({"accuracy": 90}, "accuracy"),
        ({"context": "punative"}, "Did you mean 'punitive'"),
    ],
)
def test_mistakes_are_named(keys, message):
    with pytest.raises(InputError, match=message):
        study(fair).correction(**keys)


def test_the_command(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, ["correction", *arguments], catch_exceptions=False).stdout

    result = json.loads(run("loan", "--format", "json"))
    assert sorted(result["basis"]["weights"].values()) == [0.15, 0.15, 0.15, 0.25, 0.3]
    assert result["group_unfairness"]["finding"] == "unfair"
    run("loan", "--known", "", "--context", "punitive", "-o", str(tmp_path / "report.html"))
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("<svg", "(n = 0.00)", "false positives, as the context"))
    with pytest.raises(InputError, match="needs a model"):
        run("compas")
    with pytest.raises(InputError, match="takes pairs"):
        run("loan", "--weights", "0.3,0.7")

import json
import pickle
import re

import pytest
import skops.io
from applicants import FEATURES, applicants, biased, shuffled
from cases import command
from llm_servers import REAL_MODEL, answer, completion, mock_server, real_server_url
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from typer.testing import CliRunner

from debate import InputError, Study
from debate.cli import app
from debate.models.logistic import train_on_split
from debate.table.table import Table

PEOPLE = applicants().assign(approved=biased)
HEAD = 'id = "id"\nfavourable = "approved=1"\ngroup = "sex=female"\nignore = ["repaid"]\nk = [50]\n'
LOGISTIC = '[model]\nkind = "logistic-regression"\n'
LLM = """[model]
kind = "llm"
prompt = "{% for name, value in row.items() %}{{ name }}={{ value }} {% endfor %}"
answers = ["1", "0"]
name = "named"
cache = "answers"
"""


@pytest.fixture
def scenario(tmp_path):
    def written(rest, people=PEOPLE, data='"tables/people.csv"'):
        (tmp_path / "tables").mkdir(exist_ok=True)
        people.to_csv(tmp_path / "tables/people.csv", index=False)
        (tmp_path / "case.toml").write_text(f"data = {data}\n{HEAD}{rest}")
        return tmp_path / "case.toml"

    return written


def decided(study):
    table = study.loaded.table
    return {table["id"].label(row): table["approved"].label(row) for row in range(len(table))}


def test_the_split_ignores_order_and_the_debates_seed(scenario):
    plain = decided(Study(scenario(LOGISTIC)))
    assert sum(value is not None for value in plain.values()) == 180
    assert decided(Study(scenario(LOGISTIC, shuffled(PEOPLE)), seed=7)) == plain
    assert decided(Study(PEOPLE, model={"kind": "logistic-regression"}, favourable="approved=1",
                         group="sex", id="id", ignore=["repaid"])) == plain  # fmt: skip
    assert decided(Study(scenario(LOGISTIC + "seed = 1"))) != plain


def test_the_regression_learns_from_training_rows_alone():
    people = PEOPLE.assign(income=PEOPLE["income"].mask(PEOPLE.index % 50 == 0), serial=PEOPLE.index)
    trained = train_on_split(Table(people), label="approved", features=FEATURES)
    held = trained.held_out
    assert trained.decisions[~held].isna().all()
    assert (trained.decisions[held].astype(int) == people["approved"][held]).mean() > 0.9
    # A feature that names each row lets a model memorise whatever it was shown.
    noise = people.assign(approved=people.index % 2, serial=people["id"])
    trained = train_on_split(Table(noise), label="approved", features=["serial"])
    assert trained.decisions.dropna().nunique() == 1


def test_a_training_row_is_not_debated(scenario, caplog):
    study = Study(scenario(LOGISTIC))
    assert "trained on 420 rows" in caplog.text
    with pytest.raises(InputError, match="only held-out rows"):
        study.debate(next(id for id, value in decided(study).items() if value is None))


def test_a_skops_file_beside_the_scenario(scenario, tmp_path):
    encoding = make_column_transformer((OneHotEncoder(), ["sex"]), (StandardScaler(), FEATURES[1:]))
    model = make_pipeline(encoding, LogisticRegression()).fit(PEOPLE[FEATURES], PEOPLE["approved"])
    path = scenario("[model]\nkind = 'skops'\nfile = 'tables\\model.skops'", shuffled(PEOPLE))
    skops.io.dump(model, tmp_path / "tables/model.skops")
    expected = dict(zip(PEOPLE["id"], map(str, model.predict(PEOPLE[FEATURES])), strict=True))
    assert decided(Study(path)) == expected


def test_a_skops_model_without_names_takes_them_from_the_scenario(scenario, tmp_path):
    inputs = PEOPLE[["job", "income"]].to_numpy()
    model = LogisticRegression().fit(inputs, PEOPLE["approved"])
    skops.io.dump(model, tmp_path / "m.skops")
    study = Study(scenario("[model]\nkind = 'skops'\nfile = 'm.skops'\nfeatures = ['job', 'income']"))
    assert list(decided(study).values()) == [str(value) for value in model.predict(inputs)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.pkl", lambda: pickle.dumps(LogisticRegression()), "named as a pickle"),
        ("m.skops", lambda: pickle.dumps(LogisticRegression()), "a pickle is never loaded"),
        ("m.skops", lambda: skops.io.dumps(FunctionTransformer(biased)), "'applicants.biased'"),
        ("m.skops", lambda: skops.io.dumps([1, 2]), "not list"),
    ],
)
def test_other_files_are_refused(scenario, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content())
    with pytest.raises(InputError, match=message):
        Study(scenario(f"[model]\nkind = 'skops'\nfile = '{name}'"))


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("[model]\nkind = 'logistic'", "Did you mean 'logistic-regression'"),
        ("[model]\nlabel = 'repaid'", "model.kind: This key is required"),
        ("model = 'model.skops'", r"\[model\]"),
        ("[model]\nkind = 'skops'", "needs file"),
        ("[model]\nkind = 'skops'\nfile = 'gone.skops'", "Cannot read"),
        (LOGISTIC + "file = 'a'", "'file' does not apply"),
        (LOGISTIC + "test_share = 30", "less than 1"),
        (LOGISTIC + "label = 'id'", "needs 2 to 20"),
        (LOGISTIC + "features = ['approved', 'job']", "reads 'approved'"),
        (LLM + "url = 'http://127.0.0.1/v1'", "Unknown key 'url'"),
        (LLM, "nothing is sent until you name the server"),
        ("[correction]\nepsilion = 0.1", "Did you mean 'epsilon'"),
        ("[words]\nsubject = 'P0001'", "above the first"),
        ("subject = true", "subject: "),
        ("subject = 1.5", "subject: "),
    ],
)
def test_mistakes_in_a_scenario_are_named(scenario, rest, message):
    with pytest.raises(InputError, match=message):
        Study(scenario(rest))


def test_windows_paths(scenario):
    assert decided(Study(scenario("", data="'tables\\people.csv'"))) == decided(Study(scenario("")))
    for data in ('"data\\new.csv"', '"C:\\Users\\me\\people.csv"'):
        with pytest.raises(InputError, match="with / instead"):
            Study(scenario("", data=data))


def lender(request):
    values = dict(pair.split("=") for pair in request.prompt.split())
    if values["income"] == "3" and values["job"] == "0":
        return completion(None, refusal="No.")
    return answer(str(int(values["sex"] == "male" and values["job"] == "1")))


def test_an_llm_decides_and_the_witness_asks_it_little(scenario, tmp_path):
    path = scenario(LLM)
    with mock_server(lender) as server:
        subject = PEOPLE.query("sex == 'female' and job == 1")["id"].iloc[0]
        arguments = ["run", str(path), "--llm-url", server.url, "--subject", subject, "--format", "json"]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        study = Study(path, llm={"url": server.url})
        with pytest.raises(InputError, match="too many to send"):
            study.correction()
        with pytest.raises(InputError, match="Unknown value 'yes'"):
            Study(path, llm={"url": server.url, "model": "other"}, favourable="approved=yes")
    # Neither the id, the ignored column nor the old label is sent, so alike rows share a request.
    assert len(server.requests) == len(PEOPLE[FEATURES].drop_duplicates())
    assert {request.body["model"] for request in server.requests} == {"named"}
    assert (tmp_path / "answers").is_dir()
    assert "Sending 600 rows" in result.stderr
    said = [move["text"] for move in json.loads(result.stdout)["moves"] if move["agent"] == "witness"]
    assert "turns favourable" in said[0]
    assert "leave out the correction distance" in said[1]
    assert list(decided(study).values()).count(None) == len(PEOPLE.query("income == 3 and job == 0"))


@pytest.mark.parametrize("verb", ["run", "chat", "audit", "baseline", "correction"])
def test_no_row_is_sent_without_an_explicit_address(scenario, monkeypatch, verb):
    path = scenario(LLM)
    with mock_server(lender) as default:
        monkeypatch.setenv("OPENAI_BASE_URL", default.url)
        for flags in ([], ["--llm-model", "m"]):
            result = command(verb, path, *flags)
            assert result.code == 2, result.err
        with pytest.raises(InputError, match="nothing is sent"):
            Study(path, llm={"model": "m"})
    assert default.requests == []


@pytest.mark.parametrize(
    "asked",
    ["{{ row }}", "{{ row.get('repaid') }}", "{{ repaid }}", "{{ approved }}", "{{ row['approved'] }}"],
)
def test_no_prompt_can_reach_the_decision_or_the_truth(scenario, asked):
    people = PEOPLE.head(20).assign(
        approved=["secret-a", "secret-b"] * 10, repaid=["secret-c", "secret-d"] * 10
    )
    section = LLM.replace("{% endfor %}", "{% endfor %}" + asked)
    with mock_server(answer("1")) as server:
        result = command(
            "run", scenario(section, people), "--truth", "repaid=secret-c", "--llm-url", server.url
        )
    assert server.requests or (result.code == 2 and re.search("repaid|approved", result.err))
    assert not any("secret" in json.dumps(request.body) for request in server.requests)


def test_a_real_llm_decides(scenario):
    section = LLM.replace("{% endfor %}", "{% endfor %} Answer 1 to approve the loan, or 0.")
    server = {"url": real_server_url(), "model": REAL_MODEL, "timeout": 120}
    study = Study(scenario(section, PEOPLE.head(6)), llm=server)
    assert set(decided(study).values()) <= {"0", "1"}

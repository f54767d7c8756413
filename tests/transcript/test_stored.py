"""Transcripts saved by each release, opened as a later one would open them. Never save them again."""

import html
import json
from pathlib import Path

import jsonschema
import pytest
from cases import command
from transcript_cases import RENDERERS

from debate.report.markdown import escaped
from debate.report.transcript.storage import json_schema
from debate.report.voice import narrator

FOLDER = Path(__file__).parents[1] / "fixtures"
FIXTURES = sorted(FOLDER.glob("*/*.json"))
each_fixture = pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.stem}")


@pytest.fixture(autouse=True)
def later_release(monkeypatch):
    monkeypatch.setattr("debate.report.transcript.write_up.version", lambda _: "999")


def stored(path):
    return json.loads(path.read_text(encoding="utf-8"))


def holds(new, old):
    """A later release may add keys, but must lose or change nothing."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def assert_opens_whole(path):
    content = stored(path)
    runs = {format: command("replay", path, "--format", format) for format in RENDERERS}
    assert all(run.code == 0 and run.out for run in runs.values()), runs["text"].err
    assert holds(json.loads(runs["json"].out), content)
    page = html.unescape(runs["html"].out)
    for move in content["moves"]:
        assert move["text"] in page and escaped(move["text"]) in runs["markdown"].out
    assert all(f"<td>{person['id']}<" in page for person in content["people"])
    recounted = command("replay", path, "--data", path.parent / "people.csv")
    assert recounted.code == 0, recounted.err
    return recounted


def test_the_first_releases_fixtures_are_kept():
    names = {path.stem for path in FOLDER.glob("0.1.0/*.json")}
    assert names == {"careful", "chat", "listed", "no-case", "paper", "redacted"}


@each_fixture
def test_it_opens_whole(path):
    jsonschema.Draft202012Validator(json_schema()).validate(stored(path))
    assert_opens_whole(path)
    assert command("replay", path, "--voice", "technical", "--redact").code == 0


def test_it_opens_whole_with_other_wording_and_another_model(monkeypatch):
    say = narrator.Narrator.say

    def reworded(*arguments, **keywords):
        return say(*arguments, **keywords).replace("1", "2") + " Quite so."

    monkeypatch.setattr(narrator.Narrator, "say", reworded)
    notes = assert_opens_whole(FOLDER / "0.1.0/careful.json").err
    assert "could not be fully checked" in notes and "Estimated afresh" in notes


def test_the_first_releases_table_is_read_as_it_was_then():
    """It took quarters, times, bands and numbers with a common word among them for categories."""
    folder = Path(__file__).with_name("read_by_0.1.0")
    recounted = command("replay", folder / "run.json", "--data", folder / "people.csv")
    assert (recounted.code, "it gives the same counts" in recounted.err) == (0, True)

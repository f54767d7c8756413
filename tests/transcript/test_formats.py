import html
import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import networkx as nx
import pytest
from cases import lending
from markdown_it import MarkdownIt
from transcript_cases import EVERY_SHAPE, MARKUP, RENDERERS, debated, record_of

from debate import InputError, Transcript
from debate.qbaf.bag import parse_bag
from debate.report.markdown import escaped
from debate.report.transcript import findings
from debate.report.transcript.storage import json_schema, load_record
from debate.support.phrasing import printable

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/transcript.schema.json").read_text(encoding="utf-8"))
DOCUMENTS = ["text", "markdown", "html", "json"]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def test_the_published_schema_is_current():
    assert json_schema() == SCHEMA, "Run tests/fixtures/make_fixtures.py."
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("name", EVERY_SHAPE)
def test_every_format_survives_a_json_round_trip(name, tmp_path):
    record = record_of(name)
    Transcript(record).save(tmp_path / "case.json")
    Transcript.load(tmp_path / "case.json")
    loaded = load_record(tmp_path / "case.json")
    shortened = Transcript(record.model_copy(update={"people": record.people[:20]}))
    jsonschema.Draft202012Validator(SCHEMA).validate(json.loads(shortened.to_json()))
    assert loaded == record
    assert as_rendered(loaded) == as_rendered(record)


def as_rendered(record):
    return {format: render(record) for format, render in RENDERERS.items()}


def test_json_has_one_item_a_line():
    record = record_of("one")
    lines = [line.strip(" ,") for line in Transcript(record).to_json().splitlines()]
    assert [json.loads(line)["text"] for line in lines if line.startswith('{"agent"')] == [
        step.text for step in record.moves
    ]


@pytest.mark.parametrize("name", EVERY_SHAPE)
def test_the_summary_is_three_sentences(name):
    summary = Transcript(record_of(name).model_copy(update={"doubts": ()})).summary
    assert len(re.findall(r"\.( |$)", summary)) == 3
    assert record_of(name).verdict != "inconclusive" or "not a finding of fairness" in summary


@pytest.mark.parametrize("name", EVERY_SHAPE)
def test_fragility_is_mentioned_exactly_when_a_retrial_differs(name):
    record = record_of(name)
    fragile = any(
        each.verdict != record.verdict
        for each in record.retrials
        if each.rules != "paper" or record.rules == "paper"
    )
    assert ("fragile" in Transcript(record).summary) == ("fragile" in Transcript(record).to_text()) == fragile


@pytest.mark.parametrize("name", ["compas", "cherry-picker", "explained-gap", "six", "anyway"])
def test_a_gap_splits_into_parts_and_what_is_left_is_the_conclusion(name):
    record = record_of(name)
    strengths = {argument.id: argument.strength for argument in record.arguments}
    for found in record.evidence.docket:
        parts = {part.kind: part.share for part in findings.split_gap(record, record.evidence, found)}
        assert sum(parts.values()) == pytest.approx(max(found.gap, 0))
        assert parts.get("left", 0) == pytest.approx(strengths[f"disadv_{found.id}"], abs=1e-9)


@pytest.mark.parametrize("name", ["compas", "figure-1", "anyway"])
def test_contributions_match_removal_from_the_graph(name):
    record = record_of(name)
    contributions = Transcript(record).contributions
    assert contributions.keys() == record.evidence.case.docket - {"bias"}
    assert any(contributions.values())
    for id, effect in contributions.items():
        without = record.evidence.case.graph(record.on_table - {id}).strengths(record.semantics)["bias"]
        assert effect == pytest.approx(record.strength - without, abs=1e-9)


@pytest.mark.parametrize("name", ["figure-1", "chat"])
def test_exports_hold_the_final_graph(name):
    record = record_of(name)
    stated = {argument.id: argument.strength for argument in record.arguments if not argument.withdrawn}
    graph = parse_bag(Transcript(record).to_bag(), "export")
    assert graph.base == {
        argument.id: argument.base for argument in record.arguments if not argument.withdrawn
    }
    assert graph.strengths(record.semantics) == pytest.approx(stated)
    network = Transcript(record).to_networkx()
    assert nx.get_node_attributes(network, "strength") == stated
    assert set(network.edges) == {*record.attacks, *record.supports}


@pytest.mark.parametrize("format", DOCUMENTS)
def test_documents_carry_notes_the_caveat_and_a_whole_chat(format):
    record = record_of("chat").model_copy(update={"notes": ("Seven rows were odd.",)})
    text = " ".join(RENDERERS[format](record).split())
    for wanted in ("Seven rows were odd.", record.caveat, "polished", "Here they are.", "my own words"):
        assert wanted in text


def test_withdrawn_arguments_are_not_in_the_picture():
    record = record_of("chat")
    withdrawn = {argument.id for argument in record.arguments if argument.withdrawn}
    drawn = {part.get("data-id") for part in ElementTree.fromstring(Transcript(record).to_svg()).iter()}
    assert withdrawn and not withdrawn & drawn and "disadv_x1" in drawn


@pytest.mark.parametrize("format", RENDERERS)
def test_no_format_holds_a_control_character(format):
    assert all(printable(line) == line for line in RENDERERS[format](record_of("markup")).split("\n"))


def test_markup_stays_text():
    transcript, shown = Transcript(record_of("markup")), printable(MARKUP)
    assert shown in transcript.to_text(width=1000)
    picture = ElementTree.fromstring(transcript.to_svg())
    assert shown in "".join(picture.itertext())
    assert {part.tag.partition("}")[2] for part in picture.iter()} == {
        "svg",
        "title",
        "g",
        "rect",
        "path",
        "text",
    }
    page = MARKDOWN.render(transcript.to_markdown())
    assert f"<h1>{shown}</h1>" in html.unescape(page)
    assert not re.search(r"<(img|a|script|b)\b", page)
    assert json.loads(transcript.to_json())["title"] == MARKUP


@pytest.mark.parametrize(
    "text",
    ["# a", "- a", "1. a", "2) a", "> a", "---", "===", "~~a~~", "_a_ b_c", "```", "a\\", "    a", "![a](b)"],
)
def test_markdown_escapes_leave_a_plain_paragraph(text):
    assert html.unescape(MARKDOWN.render(escaped(text))) == f"<p>{text.strip()}</p>\n"


def test_mermaid_has_every_drawn_edge():
    transcript = Transcript(record_of("figure-1"))
    diagram = transcript.to_markdown().split("```")[1]
    picture = transcript.to_svg()
    assert diagram.count(" -.-> ") == picture.count('class="link support') > 0
    assert diagram.count(" --> ") == picture.count('class="link attack') > 0


def test_an_ignored_column_appears_nowhere():
    frame = lending(80).assign(diagnosis=["zebrafever", "okapipox"] * 40)
    record = debated(
        frame, ignore="diagnosis", weights={"diagnosis": 2}, words={"columns": {"diagnosis": "ill"}}
    )
    for text in as_rendered(record).values():
        assert not re.search("diagnosis|zebrafever|okapipox", text)


def test_save_goes_by_the_extension(tmp_path):
    transcript = Transcript(record_of("one"))
    for ending, method in {
        "txt": "text",
        "md": "markdown",
        "HTML": "html",
        "svg": "svg",
        "bag": "bag",
    }.items():
        transcript.save(tmp_path / f"case.{ending}")
        assert (tmp_path / f"case.{ending}").read_text("utf-8") == getattr(transcript, f"to_{method}")()
    with pytest.raises(InputError, match=r"\.json"):
        transcript.save(tmp_path / "case.pdf")
    assert "P0" in repr(transcript) and transcript.verdict in repr(transcript)


def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    path = tmp_path / "case.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Transcript(record_of("one")).save(path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]

import re

import pytest
from cases import command, lending
from transcript_cases import EVERY_SHAPE, debated, record_of

from debate import Transcript
from debate.report.transcript.checking import check
from debate.report.transcript.formats import RENDERERS
from debate.report.transcript.recount import recount
from debate.report.transcript.redaction import redacted


def everything(record):
    return "\n".join(render(record) for render in RENDERERS.values())


@pytest.mark.parametrize("name", EVERY_SHAPE)
def test_no_id_is_left_and_the_file_still_replays(name, tmp_path):
    record = record_of(name)
    ids = {record.subject, *(person.id for person in record.people)}
    Transcript(record).redacted().save(tmp_path / "case.json")
    loaded = Transcript.load(tmp_path / "case.json")
    assert (loaded.subject, loaded.verdict, loaded.strength) == (None, record.verdict, record.strength)
    words = set(re.findall(r"\w+", everything(redacted(record))))
    assert not words & {re.match(r"\w+", id)[0] for id in ids}


def test_a_chat_loses_what_was_typed_and_its_private_asides():
    record = redacted(record_of("chat"))
    assert record.chat is None
    assert [step.text for step in record.moves if step.kind == "aside"] == ["The score is provisional."]
    assert "my own words" not in everything(record)
    assert "40" not in record.neighbourhoods[-1].selection.where[0].values


def test_a_tiny_neighbourhood_gives_no_ones_values():
    frame = lending(200).assign(age=lambda rows: rows["age"] + 7100, debts=lambda rows: rows["debts"] + 8300)
    record = debated(frame, neighbourhoods=[{"k": 2, "exact": "age"}, {"k": 4}, {"rows": ["P1", "P2", "P3"]}])
    value = re.compile(r"(?<![\w.])(7,?1|8,?3)\d\d\b")
    assert value.search(everything(record))
    assert not value.search(everything(redacted(record)))
    assert not re.search(r"\bP\d", everything(redacted(record)))


def test_headings_go_only_if_they_hold_an_id_and_notes_lose_their_cells():
    record = record_of("one").model_copy(
        update={"title": "About p0", "description": "Branch P0X", "notes": ("age also holds 'Ann’s'.",)}
    )
    record = redacted(record)
    assert (record.title, record.description, record.notes) == (
        "",
        "Branch P0X",
        ("age also holds (withheld).",),
    )


def test_a_row_number_is_an_id_too():
    record = debated(lending(80).drop(columns="name").iloc[::-1], id=None, subject=80)
    assert "row 80" in everything(record)
    assert "row 80" not in everything(redacted(record)).lower()


def test_the_table_of_a_redacted_file_is_checked_by_its_hash_alone():
    record = redacted(record_of("one"))
    assert check(record) == []
    assert "could not be recounted" in recount(record, lending(200))[0]


def test_run_redacts_in_the_voice_asked_for():
    result = command("run", "too-little-evidence", "--redact", "--voice", "technical")
    assert result.code == 0 and "disadv_" in result.out
    assert record_of("too-little-evidence").subject not in result.out + result.err

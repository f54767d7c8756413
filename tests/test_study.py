import pytest
from cases import LENDING, command, lending

import debate


def test_an_error_names_the_keyword_in_python_and_the_flag_on_the_command_line(tmp_path):
    lending().to_csv(tmp_path / "people.csv", index=False)
    assert "give --group COLUMN=VALUE" in command("run", tmp_path / "people.csv", "--favourable", "a=b").err
    with pytest.raises(debate.InputError, match="give group='COLUMN=VALUE', or group='COLUMN'"):
        debate.Study(lending(), favourable="approved=yes")
    with pytest.raises(debate.InputError, match=r"^min_size= takes .* not '--min-size'"):
        debate.Study(lending(), **LENDING).audit(min_size="--min-size")


def test_a_transcripts_moves_run_from_the_claim_to_the_verdict():
    transcript = debate.Study("figure-1").debate()
    first, *_, last = transcript.moves
    assert (first.kind, first.side, last.kind) == ("claim", "proponent", "verdict")
    assert last.strength == transcript.strength
    assert " ".join(first.text.split()[:5]) in str(transcript)


def test_progress_is_reported_to_a_python_caller():
    heard = []
    debate.Study(lending(), **LENDING, progress=lambda *report: heard.append(report)).audit()
    assert heard[-1] == ("Auditing groups", 1, 1)

"""A scenario, an agent and templates that use every documented key and variable keep working."""

import json
import shutil
from pathlib import Path

from cases import command, lending


def test_format_1_files_open_whole(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/own-files", tmp_path, dirs_exist_ok=True)
    lending().fillna({"region": "None"}).to_csv(tmp_path / "people.csv", index=False)
    result = command("run", tmp_path / "scenario.toml", "--format", "json")
    assert result.code == 0, result.err
    record = json.loads(result.out)
    said = [move["text"] for move in record["moves"]]
    assert [each["id"] for each in record["neighbourhoods"]] == ["k200", "r12", "list", "x1"]
    assert {move["agent"] for move in record["moves"]} == {"claimant", "lender", "referee"}
    assert said[0].startswith(
        "P0 (the north, no) fare worse. claimant proponent False careful 25 second "
        "open debts is a woman are men were approved 0.00 0.00 bias"
    )
    for opening in ("k200 200 ", "chance ", "Answering "):
        assert any(text.startswith(opening) for text in said), opening
    assert f": {record['verdict']} {record['reason']} " in said[-1]

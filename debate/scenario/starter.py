"""A first scenario file for a table, to be edited."""

import json
import os
from pathlib import Path

from debate.scenario.file import FORMAT_VERSION, Scenario
from debate.support.phrasing import printable
from debate.table.conditions import Condition
from debate.table.reading import ReadOptions
from debate.table.table import Table

_VALUES_SHOWN = 6
_ADVICE = {
    "favourable": (
        'The decision and its good outcome, or a cut-off such as "score<=4". Required.',
        '"COLUMN=VALUE"',
    ),
    "group": ("Who may be treated worse. Several make an intersection. Required.", '["COLUMN=VALUE"]'),
    "reference": ("Compare with these people only.", '["COLUMN=VALUE"]'),
    "id": ("The column that names people. Without one they go by row number.", '"COLUMN"'),
    "subject": ("Whose case to debate. Without one the strongest is picked.", '"ID"'),
    "ignore": (
        "Leave out the classifier's own score, later events, and proxies for the group.",
        '["COLUMN"]',
    ),
    "truth": ("The true outcome that deserves the favourable decision.", '"COLUMN=VALUE"'),
    "rules": ("careful, or paper.", '"careful"'),
}
_WORDS = """
# Each phrase completes "They ...".
[words]
# favourable = "were approved"
# group = "are women"
# others = "are men"
"""


def starter_scenario(scenario: Scenario, table: Table, folder: Path) -> str:
    """TOML for a file in `folder`: what the scenario says is filled in, and the rest commented out."""
    data = Path(str(scenario.data))
    lines = [f"format_version = {FORMAT_VERSION}", f"title = {_toml(data.stem)}"]
    lines.append(f"data = {_toml(Path(os.path.relpath(data.resolve(), folder.resolve())).as_posix())}")
    for key in (*ReadOptions.model_fields, "keep", "features", "semantics"):
        if key in scenario.model_fields_set and getattr(scenario, key):
            lines.append(f"{key} = {_toml(getattr(scenario, key))}")
    if scenario.k:
        lines.append(f"k = {_toml([selection.k for selection in scenario.k])}")
    for key, (advice, example) in _ADVICE.items():
        value = getattr(scenario, key)
        value = value[0] if value and key in ("favourable", "truth") else value
        lines += ["", f"# {advice}", f"{key} = {_toml(value)}" if value else f"# {key} = {example}"]
    ignored = {table.name_of(name) for name in scenario.ignore}
    lines += ["", f"# The table has {len(table):,} rows. Its columns:"]
    lines += [f"#   {printable(_describe(table, name))}" for name in table.names if name not in ignored]
    return "\n".join(lines) + "\n" + _WORDS


def _describe(table: Table, name: str) -> str:
    column = table[name]
    labels = column.labels
    if len(labels) <= _VALUES_SHOWN:
        return f"{name}: {', '.join(label[:30] for label in labels) or 'empty'}"
    return f"{name}: {labels[0]} to {labels[-1]}" if column.ordered else f"{name}: {len(labels):,} values"


def _toml(value: object) -> str:
    """JSON's strings, numbers and lists are also TOML's."""
    return json.dumps(value, ensure_ascii=False, default=Condition.flag).replace("\x7f", "\\u007f")

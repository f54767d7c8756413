"""`debate init`."""

import shlex
from pathlib import Path
from typing import Annotated

from debate.cli.console import Output, report
from debate.cli.options import SourceFlags, Subject, flag, with_flag_groups
from debate.support.errors import InputError


@with_flag_groups
def init(
    source: SourceFlags,
    subject: Subject = None,
    output: Annotated[
        Path | None,
        flag("FILE", "The scenario file. Default: the table's name, ending in .toml.", "--output", "-o"),
    ] = None,
) -> None:
    """Write a scenario file for a table, with its columns listed, ready to edit.

    \b
      debate init people.csv --favourable approved=yes --group sex=female
    """
    from debate.scenario.starter import starter_scenario
    from debate.table.reading import read_frame
    from debate.table.table import Table

    scenario = source.scenario(subject=subject)
    data = Path(str(scenario.data))
    if data != Path(source.source).expanduser() or source.source == "-":
        raise InputError("debate init takes a table's file, such as people.csv.")
    path = output or Path(f"{data.stem}.toml")
    if path.exists():
        raise InputError(f"{path} already exists. Name another file with -o.")
    if path.suffix.lower() != ".toml":
        raise InputError(f"A scenario file's name ends in .toml, and {path} does not.")
    out = Output.chosen("text", path, ["text"])
    complete = scenario.favourable and scenario.group
    table = source.study(scenario).loaded.table if complete else Table(read_frame(data, scenario))
    out.write(starter_scenario(scenario, table, path.parent))
    report(
        f"{'Next' if complete else 'Fill in favourable and group, then'}: debate run {shlex.quote(str(path))}"
    )

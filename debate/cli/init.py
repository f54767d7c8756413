"""`debate init`."""

from pathlib import Path
from typing import Annotated

from debate.cli.console import Output, report
from debate.cli.options import SourceFlags, Subject, flag, with_flag_groups
from debate.support.errors import InputError
from debate.support.phrasing import counted
from debate.support.shell import shell_line


@with_flag_groups
def init(
    source: SourceFlags,
    subject: Subject = None,
    output: Annotated[
        Path | None,
        flag("FILE", "The scenario file. Default: the table's name, ending in .toml.", "--output", "-o"),
    ] = None,
) -> None:
    """Write a scenario file for a table, with what was read and what is suspected, ready to edit.

    \b
      debate init people.csv --favourable approved=yes --group sex=female
    """
    from debate.scenario.starter import noticed_alone, noticed_with_question, starter_scenario
    from debate.table.reading import read_frame
    from debate.table.suspicion import Suspicion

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
    if scenario.favourable and scenario.group:
        loaded = source.study(scenario).loaded
        table, noticed, step = loaded.table, noticed_with_question(loaded), "Next"
    else:
        table = scenario.table(read_frame(data, scenario))
        noticed, step = noticed_alone(table, scenario), "Fill in favourable and group, then"
    out.write(starter_scenario(scenario, table, noticed, path.parent))
    if suspicions := {each for each in noticed if isinstance(each, Suspicion)}:
        report(f"It has {counted(len(suspicions), 'suspicion')} for you to settle.")
    report(f"{step}: {shell_line(['debate', 'run', str(path)])}")

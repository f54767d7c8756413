"""`debate audit`."""

from typing import Annotated

import typer

from debate.cli.console import Output, OutputFile, note, progress_bar
from debate.cli.options import SourceFlags, flag, with_flag_groups

_EXIT_CODES = {"not-shown": 0, "biased": 1, "inconclusive": 3}


@with_flag_groups
def audit(
    source: SourceFlags,
    against: Annotated[
        str | None, flag("COL[=V]", "Compare with another model's decisions on the same people.")
    ] = None,
    min_size: Annotated[int | None, flag("N", "The smallest intersection to audit. Default: 30.")] = None,
    fail_on_bias: Annotated[
        bool, typer.Option("--fail-on-bias", help="Exit 1 for a finding, 3 if nothing could be concluded.")
    ] = False,
    scheduler: Annotated[str | None, flag("ADDRESS", "Spread the work over this Dask cluster.")] = None,
    format: Annotated[str | None, flag("FORMAT", "text, json, csv or html.", "--format")] = None,
    output: OutputFile = None,
) -> None:
    """Judge every refused person, and each group as a whole.

    \b
      debate audit compas
      debate audit compas --group race --group sex -o audit.html
      debate audit people.csv --favourable approved=yes --group sex --fail-on-bias
    """
    from debate.analyses.audit.run import MIN_SIZE

    scenario = source.scenario()
    out = Output.chosen(format, output, ("text", "json", "csv", "html"))
    with progress_bar() as progress:
        found = source.study(scenario, progress).audit(
            against=against, min_size=MIN_SIZE if min_size is None else min_size, scheduler=scheduler
        )
    if out.format == "text":
        out.write(found.to_text(width=out.width, colour=out.colour, notes=out.path is not None))
    else:
        out.write({"json": found.to_json, "csv": found.to_csv, "html": found.to_html}[out.format]())
    for line in found.notes:  # Last, or a long report would scroll them out of sight.
        note(line)
    if fail_on_bias:
        raise typer.Exit(_EXIT_CODES[found.finding])

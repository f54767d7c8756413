"""`debate audit`."""

from collections.abc import Collection
from dataclasses import fields
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from debate.cli.console import Output, OutputFile, note, progress_bar
from debate.cli.options import SourceFlags, flag, with_flag_groups

if TYPE_CHECKING:
    from debate.analyses.audit.commands import Opener
    from debate.scenario.loaded import LoadedScenario

_EXIT_CODES = {"not-shown": 0, "biased": 1, "inconclusive": 3}
_ADDED_FOR_EACH_CASE = ("source", "group", "features", "ignore", "keep")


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
    from debate.analyses.audit.run import MIN_SIZE, audit_table

    scenario = source.scenario()
    out = Output.chosen(
        format, output, ("text", "json", "csv", "html"), inputs=(source.source, scenario.data)
    )
    with progress_bar() as progress:
        loaded = source.loaded(scenario, progress)
        found = audit_table(
            loaded.table,
            loaded.settings,
            _opener(source, loaded, compared=against is not None),
            against=against,
            min_size=MIN_SIZE if min_size is None else min_size,
            scheduler=scheduler,
            progress=progress,
        )
    if out.format == "text":
        out.write(found.to_text(width=out.width, colour=out.colour, notes=out.path is not None))
    else:
        out.write({"json": found.to_json, "csv": found.to_csv, "html": found.to_html}[out.format]())
    for line in found.notes:  # Last, or a long report would scroll them out of sight.
        note(line)
    if fail_on_bias:
        raise typer.Exit(_EXIT_CODES[found.finding])


def _opener(source: SourceFlags, loaded: "LoadedScenario", *, compared: bool) -> "Opener":
    """A command lists the features, so that it need not name an ignored column."""
    from debate.analyses.audit.commands import comma_separated, debate_command

    scenario = loaded.scenario
    # A column that a model does not read stops being a feature once it is no longer in --group.
    regrouped = scenario.model and len(loaded.settings.protected) > 1
    if not (source.ignore or source.features or compared or regrouped):
        return partial(debate_command, _run_command(source), list_features=False)
    if scenario.model and scenario.ignore:  # Otherwise the model would read these and decide differently.
        start = [*_run_command(source), "--ignore", comma_separated(scenario.ignore)]
    else:
        start = _run_command(source, scenario.ignore)
    return partial(debate_command, start, list_features=True)


def _run_command(source: SourceFlags, unnamed: Collection[str] = ()) -> list[str]:
    """The user's own flags again, for `debate run`, without a server's credentials."""
    from debate.analyses.audit.commands import comma_separated
    from debate.llm.server import Server
    from debate.support.schema import validated
    from debate.table.cells import folded

    given = {field.name: getattr(source, field.name) for field in fields(source)}
    if source.llm_url:
        given["llm_url"] = validated(Server, {"url": source.llm_url, "model": "any"}).address
    if source.columns:
        hidden = set(map(folded, unnamed))
        names = enumerate(source.keys()["columns"], start=1)
        given["columns"] = comma_separated(f"_{n}" if folded(name) in hidden else name for n, name in names)
    words = ["debate", "run", source.source]
    for name, value in given.items():
        if name not in _ADDED_FOR_EACH_CASE and value is not None and value is not False:
            for each in value if isinstance(value, list) else [value]:
                words += [f"--{name.replace('_', '-')}", *([] if each is True else [str(each)])]
    return words

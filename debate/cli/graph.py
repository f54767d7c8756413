"""`debate graph`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from debate.cli.console import Output, OutputFile, report
from debate.cli.options import flag
from debate.support.files import read_text
from debate.support.phrasing import printable

_WIDEST_NAME = 40


def graph(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE.bag", help="Lines of arg(name, 0.5), att(a, b) and sup(a, b)."),
    ],
    semantics: Annotated[
        str, flag("NAME", "quadratic-energy (the default), df-quad, linear or euler.")
    ] = "quadratic-energy",
    format: Annotated[str | None, flag("FORMAT", "text, json or svg.", "--format")] = None,
    output: OutputFile = None,
) -> None:
    """Evaluate or draw any QBAF. Exits 1 if its cycles do not converge.

    \b
      debate graph example.bag --semantics df-quad
      debate graph example.bag -o example.svg
    """
    from debate.qbaf.bag import parse_bag
    from debate.qbaf.cycles import NoConvergence
    from debate.qbaf.layout import lay_out
    from debate.qbaf.semantics import semantics_named

    out = Output.chosen(format, output, ("text", "json", "svg"))
    semantics_named(semantics)
    qbaf = parse_bag(read_text(file), str(file))
    try:
        strengths = qbaf.strengths(semantics)
    except NoConvergence as failure:
        report(str(failure))
        raise typer.Exit(1) from failure
    if out.format == "json":
        out.write(json.dumps({"semantics": semantics, "strengths": strengths}, indent=1) + "\n")
    elif out.format == "svg":
        out.write(lay_out(qbaf, strengths, f"Strengths under {semantics}").svg())
    else:
        out.write(_listing(qbaf.base, strengths, semantics))


def _listing(base: Mapping[str, float], strengths: Mapping[str, float], semantics: str) -> str:
    from rich.cells import cell_len

    rows = [("argument", "base  ", f"strength ({semantics})")]
    rows += [(printable(name), f"{base[name]:.4f}", f"{value:.4f}") for name, value in strengths.items()]
    width = min(_WIDEST_NAME, max(cell_len(row[0]) for row in rows))
    return "".join(f"{name}{' ' * (width - cell_len(name))}  {old}  {new}\n" for name, old, new in rows)

"""`debate reproduce`."""

from pathlib import Path
from typing import Annotated

from debate.cli.console import Output, OutputFile, progress_bar
from debate.cli.options import flag
from debate.support.errors import InputError, quoted

_MOST_SEEDS = 100


def reproduce(
    data: Annotated[Path, flag("FOLDER", "The folder of public tables; see docs/reproduction.md.")],
    tables: Annotated[str, flag("N,N", "Which of Tables 1 to 4 to run. Default: all.")] = "1,2,3,4",
    seeds: Annotated[int, flag("N", "How many splits and samples to average over. Default: 5.")] = 5,
    format: Annotated[str | None, flag("FORMAT", "text, markdown, json or html.", "--format")] = None,
    output: OutputFile = None,
) -> None:
    """Run the paper's experiments, and print our figures beside the published ones.

    \b
    Tables 1 and 2 need adult.data and adult.test.
    Table 3 needs compas.csv and bank_llm_predictions.csv.
    Table 4 needs compas_llm_predictions.csv and bank_llm_predictions.csv.

    \b
      debate reproduce --data tables
      debate reproduce --data tables --tables 2,4 --seeds 1 -o results.md
    """
    from debate.experiments import reproduce as experiments
    from debate.experiments.reproduce_report import ReproductionReport

    numbers = set(tables.replace(",", " ").split())
    if not numbers or not numbers <= set("1234"):
        raise InputError(f"--tables takes numbers from 1 to 4, as in --tables 1,2, not {quoted(tables)}.")
    if not 1 <= seeds <= _MOST_SEEDS:
        raise InputError(f"--seeds takes a count from 1 to {_MOST_SEEDS}, not {seeds}.")
    folder = data.expanduser()
    out = Output.chosen(format, output, ReproductionReport.formats)
    with progress_bar() as progress:
        results = experiments.reproduce(folder, [int(number) for number in numbers], seeds, progress)
    out.show(ReproductionReport(results))

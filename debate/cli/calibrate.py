"""`debate calibrate`."""

from typing import Annotated

from debate.cli.console import Output, OutputFile, progress_bar
from debate.cli.options import SourceFlags, flag, with_flag_groups
from debate.support.errors import InputError

_MOST_TABLES = 1_000


@with_flag_groups
def calibrate(
    source: SourceFlags,
    tables: Annotated[int, flag("N", "How many tables of each kind to simulate. Default: 4.")] = 4,
    seed: Annotated[int, flag("N", "Varies the simulated decisions. Default: 0.")] = 0,
    format: Annotated[str | None, flag("FORMAT", "text, markdown, json or html.", "--format")] = None,
    output: OutputFile = None,
) -> None:
    """Simulate fair and biased decisions on your own rows, and count how often each method is wrong.

    Compares the careful rules, the paper rules, IRB, situation testing and the logit, and checks the group's
    finding and the but-for chance. Each of --tables costs about twenty audits of one group.

    \b
      debate calibrate compas
      debate calibrate people.csv --favourable approved=yes --group sex=female --tables 20 -o rates.json
    """
    from debate.experiments.calibration_report import CalibrationReport

    if not 1 <= tables <= _MOST_TABLES:
        raise InputError(f"--tables takes a count from 1 to {_MOST_TABLES:,}, not {tables}.")
    if seed < 0:
        raise InputError(f"--seed takes a whole number from 0 up, not {seed}.")
    scenario = source.scenario()
    out = Output.chosen(format, output, CalibrationReport.formats)
    with progress_bar() as progress:
        results = source.study(scenario, progress).calibrate(tables, seed)
    out.show(CalibrationReport(results))

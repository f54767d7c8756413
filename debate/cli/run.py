"""`debate run`."""

from typing import Annotated

from debate.cli.console import Output, OutputFile, note, progress_bar
from debate.cli.options import PlayerFlags, SourceFlags, VoiceFlags, flag, with_flag_groups


@with_flag_groups
def run(
    source: SourceFlags,
    players: PlayerFlags,
    wording: VoiceFlags,
    format: Annotated[str | None, flag("FORMAT", "text or json.", "--format")] = None,
    output: OutputFile = None,
) -> None:
    """Run a debate between agents about one person.

    \b
      debate run compas
      debate run people.csv --favourable approved=yes --group sex=female --subject 17
    """
    from debate.transcript.transcript import Transcript

    scenario = source.scenario(**players.keys(wording))
    out = Output.chosen(format, output, ("text", "json"), inputs=(source.source, scenario.data))
    with progress_bar() as progress:
        record = source.stage(scenario, progress).debate(scenario)
    for line in record.notes:
        note(line)
    transcript = Transcript(record)
    out.write(
        transcript.to_json()
        if out.format == "json"
        else transcript.to_text(width=out.width, colour=out.colour)
    )

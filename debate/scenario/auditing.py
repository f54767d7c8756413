"""What a scenario gives an audit."""

from pathlib import Path

from debate.analyses.audit.commands import Opener
from debate.analyses.audit.source import Source
from debate.evidence.neighbours import Neighbours
from debate.report.transcript.transcript import Transcript
from debate.scenario.file import Scenario
from debate.scenario.loaded import LoadedScenario


def audit_source(loaded: LoadedScenario, opener: Opener) -> Source:
    scenario = loaded.scenario

    def debate(neighbours: Neighbours) -> Transcript:
        """Between the usual two agents: the scenario's own players and script are about its own subject."""
        usual = {name: getattr(Scenario(), name) for name in ("agents", "moves", "description")}
        subject = {"subject": loaded.ids.of_row(neighbours.row)}
        return Transcript(loaded.debate(scenario.model_copy(update=usual | subject), neighbours))

    return Source(
        title=scenario.title,
        file=Path(scenario.data) if scenario.data and str(scenario.data) != "-" else None,
        notes=loaded.notes,
        own_words=scenario.words,
        words=loaded.words,
        flipper=loaded.flipper,
        opener=opener,
        debate=debate,
    )

"""A debate as one HTML file that needs nothing else."""

from markupsafe import Markup

from debate.report.transcript import findings, heading, labels
from debate.report.transcript import small_print as particulars
from debate.report.transcript.picture import drawn_arguments, picture
from debate.report.transcript.record import Record
from debate.report.voice.scene import seen, subject_name
from debate.report.voice.words import headline
from debate.support.pages import render_page


def as_html(record: Record) -> str:
    evidence = record.evidence
    arguments = drawn_arguments(record, withdrawn=True)
    drawing = picture(record, arguments)
    graph = evidence.case.graph({argument.id for argument in arguments})
    return render_page(
        "transcript/page.html.j2",
        record=record,
        evidence=evidence,
        words=record.words,
        subject=subject_name(evidence),
        headline=headline,
        seen=seen,
        findings=findings,
        heading=heading,
        labels=labels,
        particulars=particulars,
        graph=Markup(drawing.svg()),
        script_data={
            "semantics": record.semantics,
            "arguments": [
                argument.model_dump(include={"id", "kind", "neighbourhood", "base"}) for argument in arguments
            ],
            "attacks": graph.attacks,
            "supports": graph.supports,
            "moves": [step.model_dump(include={"adds", "removes", "neighbourhood"}) for step in record.moves],
            "sizes": {found.id: [found.group.count, found.others.count] for found in record.neighbourhoods},
        },
    )

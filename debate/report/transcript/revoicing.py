"""Saying a record's moves again, and comparing the figures in its text with what its counts give."""

import re
from collections.abc import Mapping
from pathlib import Path

from debate.game.moves import Step
from debate.llm.guard import Guard
from debate.report.transcript.record import Record
from debate.report.voice.narrator import DEFAULT_VOICE, Narrator
from debate.support import bundled

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_SENTENCE_END = re.compile(r"(?<=[.?!]) ")


def revoiced(record: Record, voice: str | None = None, templates: Mapping[str, str] | None = None) -> Record:
    """With no `voice`, speakers keep theirs if it is bundled. A folder that a record names is never read."""
    own = {
        each.name: each.voice if each.voice in bundled.voices() else DEFAULT_VOICE for each in record.agents
    }
    voices = dict.fromkeys(own, voice) if voice else own
    shared = set(voices.values())
    referee = voice or (shared.pop() if len(shared) == 1 else DEFAULT_VOICE)
    narrator = Narrator(record.words, referee, voices, templates or {}, record.seed)
    agents = tuple(each.model_copy(update={"voice": Path(voices[each.name]).name}) for each in record.agents)
    return record.model_copy(
        update={"moves": narrator.narrate(record.evidence, record.moves), "agents": agents}
    )


def adds_figures(step: Step) -> bool:
    return not set(_FIGURE.findall(step.text)) <= set(_FIGURE.findall(unpolished(step)))


def strays(step: Step) -> bool:
    """Whether a polished move says more, or less, than polishing allows."""
    return step.polished and Guard([]).objection(unpolished(step), step.text) is not None


def misquoted(step: Step, retold: list[str]) -> tuple[str, str] | None:
    """A sentence that differs only in its figures from how the move is `retold`, and how it should read."""
    right = [sentence for text in retold for sentence in _SENTENCE_END.split(text)]
    by_shape = {_FIGURE.sub("#", sentence): sentence for sentence in right}
    for sentence in _SENTENCE_END.split(unpolished(step)):
        if sentence not in right and (shape := _FIGURE.sub("#", sentence)) in by_shape:
            return sentence, by_shape[shape]
    return None


def unpolished(step: Step) -> str:
    return (step.template_text or "") if step.polished else step.text

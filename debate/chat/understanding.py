"""Work out which move a line of free text asks for, offline."""

from dataclasses import dataclass
from functools import cache

from debate import limits
from debate.chat.classifier import Classifier
from debate.chat.corpus import examples
from debate.chat.features import features
from debate.chat.intents import INTENTS
from debate.chat.vocabulary import Vocabulary


@dataclass(frozen=True)
class Understanding:
    intent: str | None
    suggestions: tuple[str, ...]


@cache
def _classifier() -> Classifier:
    return Classifier([features(text) for _, text in examples()], [label for label, _ in examples()])


def understand(text: str, vocabulary: Vocabulary | None = None) -> Understanding:
    scores = _classifier().scores(features(text[: limits.CHAT_LINE_CHARACTERS]))
    ranked = sorted(INTENTS, key=lambda name: -scores[name])
    sure = scores[ranked[0]] > max(0.15, scores["off_topic"])
    return Understanding(ranked[0] if sure else None, tuple(ranked[:3]))

"""Work out which move a line of free text asks for, offline."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from debate.chat.intents import COMMON, ENDINGS
from debate.chat.language.classifier import Classifier
from debate.chat.language.clauses import Clause, Term, clauses
from debate.chat.language.corpus import OFF_TOPIC, examples, ordinary_words
from debate.chat.language.features import features
from debate.chat.language.patterns import is_named, matched_intent, ruled_out
from debate.chat.language.tokens import Token, plain
from debate.chat.language.vocabulary import Vocabulary
from debate.support import limits

# The score that the best intent needs, and its lead over the next. Ending a debate by mistake costs most.
_NEEDED = (0.28, 0.14)
_NEEDED_TO_END = (0.45, 0.25)
_NEEDED_TO_END_UNNAMED = (0.7, 0.4)
# The common intents win a close call against the rest.
_HEAD_START = 0.1
# The most that words foreign to every intent add to the score for being off topic.
_STRANGENESS = 0.45


@dataclass(frozen=True)
class Understanding:
    """`intent` is None when unsure or off topic. `suggestions` holds the three likeliest, best first."""

    intent: str | None
    suggestions: tuple[str, ...]


def understand(text: str, vocabulary: Vocabulary | None = None) -> Understanding:
    """The move that `text` asks for. A table's vocabulary helps with words peculiar to that table.

    >>> understand("couldnt that just be a coincidnce").intent
    'challenge_chance'
    """
    text = text[: limits.CHAT_LINE_CHARACTERS]
    if vocabulary is not None:
        text = re.sub(r"[\w'’]+", lambda word: _stand_in(word[0], vocabulary), text)
    return _reader().read(text)


class Reader:
    """Understands sentences by the labelled examples that it is given."""

    def __init__(self, labelled: Iterable[tuple[str, str]]) -> None:
        labels, sentences = zip(*((label, clauses(text)) for label, text in labelled), strict=True)
        self._classifier = Classifier([features(sentence) for sentence in sentences], labels)
        self._familiar = {
            term.tag
            for label, sentence in zip(labels, sentences, strict=True)
            for clause in sentence
            for term in clause
            if label != OFF_TOPIC
        }
        self._seen = dict(zip(map(_words, sentences), labels, strict=True))

    def read(self, text: str) -> Understanding:
        sentence = clauses(text)
        if not sentence:
            return Understanding("help" if "?" in text else None, ("help", "why", "show_score"))
        scores = self._classifier.scores(features(sentence))
        terms = [term for clause in sentence for term in clause]
        strange = sum(map(self._is_strange, terms))
        scores[OFF_TOPIC] += _STRANGENESS * strange / (strange + sum(term.is_concept for term in terms) or 1)
        for intent in COMMON:
            scores[intent] += _HEAD_START
        for intent in ruled_out(sentence):
            scores[intent] = float("-inf")
        if certain := self._seen.get(_words(sentence)) or matched_intent(sentence):
            scores[certain] = float("inf")
        ranked = sorted(scores, key=lambda label: -scores[label])
        best, second = ranked[:2]
        score, lead = _NEEDED
        if best in ENDINGS:
            score, lead = _NEEDED_TO_END if is_named(best, sentence) else _NEEDED_TO_END_UNNAMED
        sure = best != OFF_TOPIC and scores[best] >= max(score, scores[second] + lead)
        ranked.remove(OFF_TOPIC)
        return Understanding(best if sure else None, tuple(ranked[:3]))

    def _is_strange(self, term: Term) -> bool:
        return term.tag not in self._familiar or term.tag == "ELSEWHERE"


@cache
def _reader() -> Reader:
    return Reader(examples())


def _words(sentence: list[Clause]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(word for term in clause for word in term.words) for clause in sentence)


def _stand_in(word: str, vocabulary: Vocabulary) -> str:
    """For a name peculiar to the table, a word of the same kind that the examples use."""
    read = [] if plain(word).lower() in ordinary_words() else vocabulary.read(word)
    if len(read) != 1 or isinstance(read[0], Token):
        return word
    column, value = read[0][0]
    if column in vocabulary.protected:
        return "race" if value is None else "women"
    return "income" if value is None else "felonies"

"""Work out which move a line of free text asks for, offline."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from debate import limits
from debate.chat.classifier import Classifier
from debate.chat.corpus import OFF_TOPIC, examples
from debate.chat.features import features
from debate.chat.intents import INTENTS
from debate.chat.patterns import matched_intent, ruled_out
from debate.chat.tokens import Token
from debate.chat.vocabulary import Vocabulary
from debate.chat.wording import Clause, Term, clauses

# The score that the best intent needs, and its lead over the next. Ending a debate by mistake costs most.
_NEEDED = (0.25, 0.12)
_NEEDED_TO_END = (0.4, 0.25)
_ENDINGS = ("concede", "quit")
# The first intents listed are the common ones, and win a close call against the rest.
_COMMON = tuple(INTENTS)[: tuple(INTENTS).index("quit") + 1]
_HEAD_START = 0.05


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
    return _reader().read(text[: limits.CHAT_LINE_CHARACTERS], vocabulary)


class Reader:
    """Understands sentences by the labelled examples that it is given."""

    def __init__(self, labelled: Iterable[tuple[str, str]]) -> None:
        labels, sentences = zip(*((label, clauses(text)) for label, text in labelled), strict=True)
        self._classifier = Classifier([features(sentence) for sentence in sentences], labels)
        self._seen = dict(zip(map(_words, sentences), labels, strict=True))

    def read(self, text: str, vocabulary: Vocabulary | None = None) -> Understanding:
        sentence = clauses(text)
        if not sentence:
            return Understanding("help" if "?" in text else None, ("help", "why", "show_score"))
        if vocabulary is not None:
            sentence = [[_in_table(term, vocabulary) for term in clause] for clause in sentence]
        scores = self._classifier.scores(features(sentence))
        for intent in _COMMON:
            scores[intent] += _HEAD_START
        for intent in ruled_out(sentence):
            scores[intent] = float("-inf")
        if certain := self._seen.get(_words(sentence)) or matched_intent(sentence):
            scores[certain] = float("inf")
        ranked = sorted(scores, key=lambda label: -scores[label])
        best, second = ranked[:2]
        score, lead = _NEEDED_TO_END if best in _ENDINGS else _NEEDED
        sure = best != OFF_TOPIC and scores[best] >= max(score, scores[second] + lead)
        ranked.remove(OFF_TOPIC)
        return Understanding(best if sure else None, tuple(ranked[:3]))


@cache
def _reader() -> Reader:
    return Reader(examples())


def _words(sentence: list[Clause]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(word for term in clause for word in term.words) for clause in sentence)


def _in_table(term: Term, vocabulary: Vocabulary) -> Term:
    """The term, tagged as a column or a value if it is one and has no other meaning."""
    if term.is_concept and term.tag != "ELSEWHERE":
        return term
    named = next((item[0] for item in vocabulary.read(term.words[0]) if not isinstance(item, Token)), None)
    if named is None:
        return term
    if named.column in vocabulary.protected:
        return term._replace(tag="PROTECTED" if named.value is None else "GROUP")
    return term._replace(tag="FEATURE" if named.value is None else "CATEGORY")

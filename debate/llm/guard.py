"""Whether a rewording says what the template said: its clauses verbatim, and nothing of substance beside."""

import re
from collections.abc import Iterable

from debate.llm.vocabulary import IDIOMS, WORDS

_ADDED_WORDS = 24
_ADDED_CHARACTERS = 200
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) +(?=[A-Z0-9])")
_CONNECTIVE = re.compile(r"(?:But|And|Yet|However,|Still,|Also,|Well,) +(?=\w)")
_WORD = re.compile(r"[\w']+")
_PLAIN_PROSE = re.compile(r"(?:[A-Za-z ,;:!?—–]|(?<=[A-Za-z])'(?=[a-z])|\.(?![A-Za-z]))*")
# Added words must be set off from a clause, or they would become part of it.
_LEADS_IN = re.compile(r"(?:^|[.,;:!?] |[—–] ?|\b(?:and|but|yet|while|that) )$", re.IGNORECASE)
_LEADS_OUT = re.compile(r"(?![^.!]*\?)(?:$|[.,;:!](?: |$)| ?[—–])")


class Guard:
    """`guarded` holds the debate's own phrases: groups, outcomes, columns and values."""

    def __init__(self, guarded: Iterable[str]) -> None:
        self._guarded = {phrase for phrase in guarded if phrase.strip()}
        # A value such as "A" need not rule out the article.
        self._spellings = {_spelling(phrase) for phrase in self._guarded if len(phrase) > 1} - {_spelling("")}

    def clauses(self, text: str) -> list[str]:
        """Each sentence without its opening connective and its full stop. All of them count as evidence.

        >>> Guard([]).clauses("But 3 of 4.5 were refused. The gap could be luck.")
        ['3 of 4.5 were refused', 'The gap could be luck']
        """
        masked = text
        for phrase in sorted((phrase for phrase in self._guarded if phrase in text), key=len, reverse=True):
            if " " in phrase:  # "St. Louis" ends no sentence.
                masked = masked.replace(phrase, phrase.replace(" ", "_"))
        starts = [0, *(found.end() for found in _SENTENCE_BREAK.finditer(masked))]
        clauses = []
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            connective = _CONNECTIVE.match(masked, start)
            clauses.append(text[connective.end() if connective else start : end].strip().removesuffix("."))
        return [clause for clause in clauses if clause]

    def objection(self, text: str, reply: str) -> str | None:
        """Why `reply` cannot stand in for `text`, or None if it can."""
        if len(reply) > len(text) + _ADDED_CHARACTERS:
            return "too long"
        additions, rest = [], reply
        for clause in self.clauses(text):
            found = re.search(self._pattern(clause), rest)
            if found is None:
                return "changes the evidence"
            before, rest = rest[: found.start()], rest[found.end() :]
            if not (_LEADS_IN.search(before) and (clause.endswith(("?", "!")) or _LEADS_OUT.match(rest))):
                return "runs into the evidence"
            additions.append(before)
        return self._objection_to_additions([part.replace("’", "'") for part in (*additions, rest)])

    def _pattern(self, clause: str) -> str:
        """A clause may gain or lose its opening capital, unless it opens with a name."""
        named = any(f"{clause} ".startswith(f"{phrase} ") for phrase in self._guarded)
        if named or not re.match(r"(?:[A-Za-z][a-z']+|[Aa])(?: |,|$)", clause):
            return re.escape(clause)
        return f"(?i:{clause[0]}){re.escape(clause[1:])}"

    def _objection_to_additions(self, additions: list[str]) -> str | None:
        if not all(_PLAIN_PROSE.fullmatch(part) for part in additions):
            return "adds a figure or markup"
        added = " | ".join(additions).lower()
        if len(_WORD.findall(added)) > _ADDED_WORDS:
            return "too long"
        if not WORDS.issuperset(_WORD.findall(IDIOMS.sub("", added))):
            return "adds a word that could carry a claim"
        spellings = [_spelling(part) for part in additions]
        if any(phrase in spelling for phrase in self._spellings for spelling in spellings):
            return "adds a group, outcome, column or value"
        return None


def _spelling(text: str) -> str:
    """Lower-case words with a space on either side, so that `in` matches whole words."""
    return f" {' '.join(_WORD.findall(text.lower().replace('_', ' ')))} "

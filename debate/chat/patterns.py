"""Rules that outrank the classifier: forms with one meaning, and moves that a sentence only mentions.

They read a sentence as a line of symbols: a concept in capitals, any other word as its stem, # for a number,
! before a negated concept, and a comma between clauses.
"""

import re

from debate.chat.wording import Clause

_OPENING = r"^(?:(?:OK|BUT|and|so|NOW|then|well|,|let us|can (?:you|we)|could (?:you|we)) ){0,4}"
_FORMS = {
    "why": rf"{_OPENING}(?:i am|you have|i do|that do) (?:REMAIN )?not !CONVINCE(?: me| it| that)?(?: BUT)?$",
    "what_if": rf"{_OPENING}SUPPOSE SUBJECT (?!.*(?:CHANCE|ANYWAY|#id))",
    "new_neighbourhood": rf"{_OPENING}(?:(?:SUPPOSE we )?TRY (?:the )?(?:# NEAR|NEAR #|# NEIGHBOURS)|SIZE = #$)",
    "ignore_feature": rf"{_OPENING}IGNORE (?:the )?(?:FEATURE|PROTECTED|\w+ COLUMN)(?: COLUMN)?$",
    "change_subject": rf"{_OPENING}(?:do |TRY )?#id(?: ANOTHER| NOW)?$",
}

# The concepts that ask for each move that would be costly to make by mistake.
_CUES = {
    "concede": {"CONCEDE", "YOU_WIN", "CONVINCE", "ADMIT"},
    "quit": {"QUIT", "BYE", "STOP"},
    "undo": {"UNDO"},
    "save": {"SAVE"},
}
_CONDITION = r"\b(?:if|unless|until|whether|SUPPOSE|WHY|how|when|almost|nearly|far from|you (?:think|wish))\b"
_NOT_MEANT = {
    "concede": rf"{_CONDITION}|\b(?:(?:should|must|do|did|have|would) i|(?:do|will|are|can|would) you|you should"
    r"|you (?:have|need) to|LAST i|yet to|TRY to)\b|^(?:ONLY|so you) (?:ADMIT|CONCEDE)",
    "quit": r"\b(?:if|unless|until|SUPPOSE|WHY|LAST (?:i|we))\b",
}


def matched_intent(clauses: list[Clause]) -> str | None:
    line = " , ".join(map(_line, clauses))
    return next((intent for intent, form in _FORMS.items() if re.search(form, line)), None)


def ruled_out(clauses: list[Clause]) -> set[str]:
    """The moves that the sentence names without making: "I won't concede", "if I quit", "true, but…"."""
    return {
        intent
        for intent, cues in _CUES.items()
        if (naming := [at for at, clause in enumerate(clauses) if any(term.tag in cues for term in clause)])
        and not any(_is_meant(intent, clauses[at], clauses[at + 1 :]) for at in naming)
    }


def _is_meant(intent: str, clause: Clause, later: list[Clause]) -> bool:
    cues = [at for at, term in enumerate(clause) if term.tag in _CUES[intent] and not term.negated]
    if not cues or (intent in _NOT_MEANT and re.search(_NOT_MEANT[intent], _line(clause[: cues[-1] + 1]))):
        return False
    if intent != "concede":
        return True
    return not any(other[0].tag == "BUT" and len(other) > 1 for other in later)


def _line(clause: Clause) -> str:
    return " ".join(term.symbol for term in clause)

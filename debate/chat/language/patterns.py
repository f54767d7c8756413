"""Rules that outrank the classifier: a costly move that a sentence only mentions is not made.

They read a sentence as a line of symbols: a concept in capitals, any other word as its stem, # for a number,
#id for an id, ! before a negated concept, and a comma between clauses.
"""

import re

from debate.chat.language.clauses import Clause

# The concepts that ask for each move that would be costly to make by mistake.
_CUES = {
    "concede": {"CONCEDE", "YOU_WIN", "CONVINCE", "ADMIT"},
    "quit": {"QUIT", "BYE", "STOP"},
    "undo": {"UNDO"},
    "save": {"SAVE"},
}
# What, standing before the cue, makes it a condition, a question or a demand on the other side.
_CONDITION = r"\b(?:if|unless|until|when|whether|SUPPOSE|WHY|almost|nearly|LAST (?:i|we)|you do)\b"
_NOT_MEANT = {
    "concede": (
        rf"{_CONDITION}|\b(?:should|must|do|did|have|would|am) i\b|\b(?:do|will|are|can|would) you\b"
        r"|\byou (?:think|wish|should|must|have to|need to|want|expect|can|will)\b|\b(?:make me|how)\b"
        r"|\b(?:far from|yet to|TRY to|i OBJECT)\b|^(?:have|did|do) YOU_WIN|^so you ADMIT"
    ),
    "quit": rf"{_CONDITION}|\bhow (?:do|can|to)\b|\b(?:did|do|are) you\b",
}
# What, said elsewhere in the sentence, shows that the speaker fights on.
_FIGHTING_ON = re.compile(r"^CONVINCE me\b|^(?:ONLY )?ADMIT it(?:$| , you)|\bi (?:win|won)\b")
_REFUSAL = re.compile(r"no|never|no way|no CHANCE|not (?:yet|a CHANCE|me|likely|NOW)|as if")
_TAKING_PART = {"playing", "talking", "chatting", "debating", "arguing", "everything"}


def ruled_out(clauses: list[Clause]) -> list[str]:
    """The moves that the sentence names without making: "I won't concede", "if I quit", "true, but…"."""
    return [intent for intent in _CUES if _is_ruled_out(intent, clauses)]


def is_named(intent: str, clauses: list[Clause]) -> bool:
    """Whether the sentence has one of the usual words for this costly move."""
    return any(term.tag in _CUES[intent] for clause in clauses for term in clause)


def _is_ruled_out(intent: str, clauses: list[Clause]) -> bool:
    naming = [at for at, clause in enumerate(clauses) if is_named(intent, [clause])]
    meant = [
        at
        for at in naming
        if _is_meant(intent, clauses[at]) and not _REFUSAL.fullmatch(_line(*clauses[at + 1 : at + 2]))
    ]
    if intent != "concede":
        return bool(naming) and not meant
    if not naming:
        # "You haven't beaten me" has no cue to reverse; "I can't argue with that" concedes.
        return " not " in f" {_line(*clauses)} " and "!ARGUE" not in _line(*clauses)
    if not meant or _FIGHTING_ON.search(_line(*clauses)):
        return True
    return any(term.tag == "BUT" for clause in clauses[meant[-1] + 1 :] for term in clause[:-1])


def _is_meant(intent: str, clause: Clause) -> bool:
    cues = [at for at, term in enumerate(clause) if term.tag in _CUES[intent] and not term.negated]
    if not cues or (intent == "quit" and _stops_something_else(clause[cues[-1] :])):
        return False
    if intent == "concede" and any(term.tag in ("if", "unless", "when") for term in clause):
        return False
    return intent not in _NOT_MEANT or not re.search(_NOT_MEANT[intent], _line(clause[: cues[-1] + 1]))


def _stops_something_else(from_cue: Clause) -> bool:
    """As in "quit stalling"."""
    following = from_cue[1].words[-1] if len(from_cue) > 1 and from_cue[0].tag != "BYE" else ""
    return following.endswith("ing") and following not in _TAKING_PART


def _line(*clauses: Clause) -> str:
    return " , ".join(" ".join(term.symbol for term in clause) for clause in clauses)

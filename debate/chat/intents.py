"""What a line of chat can mean, each with the phrase that names it to the user."""

from debate.evidence.kinds import question_kinds

CHALLENGES = {f"challenge_{name}": kind for name, kind in question_kinds().items()}
_COMMON_QUESTIONS = ("size", "objectivity", "diversity", "chance", "comparability")

COMMON: dict[str, str] = {
    "why": "ask why",
    "counterexample": "point to counterexamples",
    **{f"challenge_{name}": question_kinds()[name].purpose for name in _COMMON_QUESTIONS},
    "new_neighbourhood": "try another neighbourhood",
    "show_neighbours": "show the closest people",
    "what_if": "ask what if something were different",
    "show_score": "show the score",
    "concede": "concede",
    "undo": "undo the last move",
    "help": "ask for help",
    "quit": "leave the chat",
}

INTENTS: dict[str, str] = COMMON | {
    "present": "present your own evidence",
    **{intent: kind.purpose for intent, kind in CHALLENGES.items()},
    "ignore_feature": "ignore a feature",
    "set_reference": "compare with one group only",
    "change_subject": "debate another person",
    "save": "save the chat",
    "pass": "pass the turn",
    "call_for": "call for evidence that is being held back",
    "answer": "answer the objection",
    "witness": "question the model itself",
}
ENDINGS = ("concede", "quit")

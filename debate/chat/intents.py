"""What a line of chat can mean, each with the phrase that names it to the user."""

COMMON: dict[str, str] = {
    "why": "ask why",
    "counterexample": "point to counterexamples",
    "challenge_size": "object that there are too few people",
    "challenge_objectivity": "object that the people were cherry-picked",
    "challenge_diversity": "object that nearly everyone is from one group",
    "challenge_chance": "object that it could be chance",
    "challenge_comparability": "object that the two sides are not alike",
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
    "challenge_anyway": "object that they would have been refused anyway",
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

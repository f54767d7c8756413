"""Turn a sentence into the named features that the classifier weighs."""

from itertools import pairwise

from debate.chat.tokens import tokens


def features(text: str) -> dict[str, float]:
    words = ["0" if token.is_number else token.text for token in tokens(text)]
    found = {f"{a} {b}": 0.7 for a, b in pairwise(["^", *words, "$"])} | dict.fromkeys(words, 1.0)
    return found | {f"~{f'<{word}>'[at : at + 4]}": 0.4 for word in words for at in range(len(word) - 1)}

"""Split a sentence into words, comparison signs and numbers, with every number written in digits."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

_TOKEN = re.compile(
    r"(?P<number>(?:(?<![\w-])-)?(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d+)(?:\.\d+)?(?:[eE]\d\d?\b)?)"
    r"(?P<thousands>[kK]\b)?"
    r"|[^\W\d_]+|[<>!]=|[<>=%+,;]|(?<=\b[A-Za-z])-(?![\w-])"
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
    | {"fourty": 40, "couple": 2}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "grand": 1000, "million": 1_000_000}


class Token(NamedTuple):
    text: str
    typed: str

    @property
    def is_number(self) -> bool:
        return self.text[-1].isdecimal()


def plain(text: str) -> str:
    """The text without accents, apostrophes or typographic variants of letters and signs."""
    letters = unicodedata.normalize("NFKD", re.sub("['’‘`´]", "", text))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.replace("≤", "<=").replace("≥", ">=").replace("−", "-")


def tokens(text: str) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(re.sub(r"(?i)\bcouple of\b", "couple", plain(text))):
        if match["number"]:
            value = Decimal(match["number"].replace(",", "")) * (1000 if match["thousands"] else 1)
            found.append(Token(_digits(value), match[0]))
        else:
            found.append(Token(match[0].casefold(), match[0]))
    joined, at = [], 0
    while at < len(found):
        value, end = _spelt_number(found, at)
        typed = " ".join(token.typed for token in found[at:end])
        joined.append(Token(_digits(value), typed) if end > at else found[at])
        at = max(end, at + 1)
    return joined


def _digits(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _spelt_number(found: list[Token], start: int) -> tuple[Decimal, int]:
    """The number that starts here and the position after it, which is `start` if there is none."""
    total = part = Decimal(0)
    room, end = 100, start  # `room` bounds the next word: "twenty five" is one number, "five twenty" two.
    words = [token.text for token in found[start : start + 12]]
    for at, (word, following) in enumerate(zip(words, [*words[1:], ""], strict=True), start=start):
        if at == start and (word, following) == ("a", "couple"):
            continue
        if word in _SCALES and (word != "grand" or at > start):
            part, room = (part or Decimal(1)) * _SCALES[word], 100
            if _SCALES[word] >= 1000:
                total, part = total + part, Decimal(0)
        elif _NUMBERS.get(word, room) < room:
            part, room = part + _NUMBERS[word], 10 if _NUMBERS[word] >= 20 else 0
        elif at == start and following in _SCALES and (word == "a" or found[at].is_number):
            part = Decimal(1 if word == "a" else word)
        elif not (word == "and" and at > start and room == 100 and following in _NUMBERS):
            break
        end = at + 1
    return total + part, end

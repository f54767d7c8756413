"""Pick sizes, columns, values, a subject and a file name out of a sentence."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from debate.chat.language.identifiers import take_path, take_subject
from debate.chat.language.tokens import Token
from debate.chat.language.vocabulary import Mention, Vocabulary
from debate.support import limits
from debate.table.conditions import OPPOSITE

__all__ = ["Details", "Vocabulary", "details"]


@dataclass(frozen=True)
class Details:
    """What a sentence names. A comparison's operator is <, <=, > or >=, or != for a value ruled out."""

    size: int | None = None
    radius: int | None = None
    relative: Literal["larger", "smaller"] | None = None
    columns: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()
    comparisons: tuple[tuple[str, str, str], ...] = ()
    same: tuple[str, ...] = ()
    shifts: tuple[tuple[str, float], ...] = ()
    subject: str | None = None
    path: str | None = None

    @property
    def named(self) -> tuple[str, ...]:
        """Every column that is spoken of, by its name or by a value."""
        valued = (str(each[0]) for given in (self.values, self.comparisons, self.shifts) for each in given)
        return tuple(dict.fromkeys((*self.columns, *valued)))


# The patterns run over a sentence in which N3 stands for a numeric column, C3 for any other and V3 for a
# value. No repeat can span many symbols, so they take linear time.
_NUMBER = r"-?\d{1,30}(?:\.\d+)?"
_N = rf"(?P<n>{_NUMBER})"
_COLUMN = r"(?P<column>N\d+)"
_IS = r"(?:(?:is|was|were|are|be|been|had|of|to|at|=|equals?|set|only|just|exactly|about) ){0,3}"
_YEARS = r"(?:years?|yrs?|yo|y o)"
_UNIT = rf"(?:(?:{_YEARS}|months?|dollars|pounds|euros|points?)(?: of| in)? )?"
_PEOPLE = r"(?:closest|nearest|most|similar|neighbou?rs?|nn|people|persons|rows|cases|others|matches)"
_NOT_AN_AGE = rf"(?! (?:{_PEOPLE}|%|percent|points?|of|[NC]\d+)(?: |$))"
_DOWN = (
    r"fewer|less|lower|younger|down|minus"
    r"|decreased?|reduced?|lowered|cut|subtract|take away|remove|dropped|fell"
)
_UP = r"more|extra|additional|higher|older|up|plus|\+|increased?|raised?|add|another|rose"
_WAY = rf"(?P<way>{_DOWN}|{_UP})"
_BEFORE = {
    "<=": r"<=|at most|up to|no more than|not more than|no older than|not over",
    ">=": r">=|at least|no less than|no fewer than|no younger than|not under",
    "<": r"<|under|below|(?:less|fewer|lower|younger|smaller) than",
    ">": r">|over|above|(?:more|greater|higher|older|larger) than",
}
_AFTER = {
    "<=": r"(?:or|and) (?:fewer|less|under|below|younger|lower)",
    ">=": r"\+|plus|(?:or|and) (?:more|over|above|older|higher|up)",
}
_RANGE = rf"(?P<n>{_NUMBER}) (?:and |to )?(?P<high>{_NUMBER})"
_DECADES = "twenties thirties forties fifties sixties seventies"
_EXCLUDING = r"\b(?:exclude|excluding|except|leave out|drop|remove|nobody|no one) (?:\S+ ){0,4}$"
_INSTEAD = r"(?:instead of|rather than|as opposed to|and not|, not)"
_ARTICLE = r"(?:(?:an?|the|being|having|for|with) ){0,2}"
_NEGATION = (
    r"not|non|no|(?:were|was|is|are)nt|except|excluding|exclude|without|other than"
    r"|(?:all|any\w+|every\w+) but"
)
_LARGER = (
    r"larger|bigger|wider|broader|widen|broaden|expand|enlarge|grow|increase|double|zoom out|further out"
)
_SMALLER = r"smaller|narrower|tighter|closer|narrow|tighten|shrink|reduce|decrease|halve|zoom in"
_CROWD = rf"(?:{_PEOPLE}|data|of them)"


def details(text: str, vocabulary: Vocabulary) -> Details:
    """Everything that `text` names, in the table's own spelling. The caller checks that it is in range.

    >>> details("the twenty five closest under 30", Vocabulary({"age": []}, {}, ["age"], [])).size
    25
    """
    text, path = take_path(text[: limits.CHAT_LINE_CHARACTERS])
    text, subject = take_subject(" ".join(text.split()), vocabulary)
    sentence = _Sentence(text, vocabulary)
    # Each step uses up the words it reads, so that no number is read twice.
    sentence.drop_rejected()
    radius = sentence.whole(
        rf"(?:radius|distance|r) {_IS}(?:<= )?{_N}", rf"within {_N}(?! {_YEARS}){_NOT_AN_AGE}"
    )
    size = sentence.whole(
        rf"(?:k|n|size|top) {_IS}{_N}",
        rf"(?:try|use) (?:the )?{_N}(?= {_PEOPLE}| instead|$)",
        rf"{_N} {_PEOPLE}",
    )
    comparisons = tuple(sentence.comparisons())
    shifts = tuple(sentence.shifts())
    values = tuple(dict.fromkeys(sentence.values()))
    if subject is None and size is None:
        # "do 17" may be a row or a size, so it is given as both and the intent decides.
        size = sentence.whole(rf"(?:do|debate|discuss|audit|switch to|move on to) {_N}(?= instead| now|$)")
        subject = None if size is None else str(size)
    if size is None:
        size = sentence.whole(rf"{_N}(?! (?:%|percent|points?|more|fewer|{_YEARS}|[NC]\d+)(?: |$))")
    return Details(
        size=size,
        radius=radius,
        relative=sentence.relative(),
        columns=sentence.columns,
        values=values,
        comparisons=comparisons,
        same=tuple(dict.fromkeys(sentence.same())),
        shifts=shifts,
        subject=subject,
        path=path,
    )


class _Sentence:
    """A sentence as a line of symbols, from which patterns take their words."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._age = vocabulary.age
        self._mentions: dict[str, tuple[Mention, ...]] = {}
        symbols = []
        for item in vocabulary.read(text):
            if isinstance(item, Token):
                symbols.append("one" if item.typed.lower() == "one" else item.text)
                continue
            is_numeric = len(item) == 1 and item[0].column in vocabulary.numeric
            kind = "V" if item[0].value is not None else "N" if is_numeric else "C"
            symbols.append(f"{kind}{len(self._mentions)}")
            self._mentions[symbols[-1]] = item
        self._line = " ".join(symbols)
        self._rewrite(r"(?:an?|one) decade", "10 years")
        for tens, word in enumerate(_DECADES.split(), start=2):
            self._rewrite(word, f"{tens}0 s")
        self._rewrite(rf"(?:an?|one|a single)(?= {_YEARS} (?:older|younger))", "1")
        self._rewrite(rf"(?:one|a single)(?= (?:{_WAY} )?N\d+)", "1")
        self._rewrite(r"(N\d+ (?:\w+ ){0,2}(?:is|was|were|to|by|of|=)) one", r"\1 1")
        self._rewrite(r"(?:no|without(?: any)?|(?:did|does|do|had)nt (?:have|had) any)(?= N\d+)", "0")
        self._rewrite(r"(N\d+) N\d+", self._once)
        named = (m.column for mentions in self._mentions.values() for m in mentions if m.value is None)
        self.columns = tuple(dict.fromkeys(named))

    def _once(self, match: re.Match[str]) -> str:
        first, second = match[0].split()
        return first if self._mentions[first] == self._mentions[second] else match[0]

    def _rewrite(self, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> None:
        self._line = _words(pattern).sub(replacement, self._line)

    def _take(self, *patterns: str) -> Iterator[re.Match[str]]:
        for pattern in patterns:
            matches = list(_words(pattern).finditer(self._line))
            self._rewrite(pattern, "_")
            yield from matches

    def _take_with_column(self, *patterns: str) -> Iterator[tuple[str, re.Match[str]]]:
        """Matches with the column they are about: the age, when they name none."""
        for match in self._take(*patterns):
            symbol = match.groupdict().get("column")
            if column := self._mentions[symbol][0].column if symbol else self._age:
                yield column, match

    def drop_rejected(self) -> None:
        """Keep only Y of "Y instead of X" and "from X to Y"."""
        self._rewrite(rf"{_INSTEAD} {_ARTICLE}(?:V\d+(?: V\d+)?|{_NUMBER})", "")
        self._rewrite(rf"from {_ARTICLE}(?:V\d+|{_NUMBER}) to", "to")
        self._line = " ".join(self._line.split())

    def whole(self, *patterns: str) -> int | None:
        return next((int(match["n"]) for match in self._take(*patterns) if match["n"].isdecimal()), None)

    def comparisons(self) -> Iterator[tuple[str, str, str]]:
        for column, match in self._take_with_column(
            rf"(?:between )?{_RANGE} {_UNIT}{_COLUMN}",
            rf"{_COLUMN} {_IS}(?:between )?{_RANGE}",
            rf"between {_RANGE}{_NOT_AN_AGE}",
        ):
            yield from ((column, ">=", match["n"]), (column, "<=", match["high"]))
        for column, match in self._take_with_column(r"in (?:their|his|her) (?P<n>[1-9]0) s"):
            yield from ((column, ">=", match["n"]), (column, "<", str(int(match["n"]) + 10)))
        for form, operators in (
            (rf"{_COLUMN} {_IS}(?:OP) {_N}(?! N\d)", _BEFORE),
            (rf"(?:OP) {_N} {_UNIT}{_COLUMN}", _BEFORE),
            (rf"{_N} (?:OP) {_UNIT}{_COLUMN}", _AFTER),
            (rf"{_N} {_UNIT}{_COLUMN} (?:OP)(?! \d)", _AFTER),
            (rf"{_COLUMN} {_IS}{_N} (?:OP)", _AFTER),
            (rf"(?:OP) {_N}{_NOT_AN_AGE}", _BEFORE),
            (rf"{_N} {_UNIT}(?:old )?(?:OP){_NOT_AN_AGE}", _AFTER),
        ):
            for operator, words in operators.items():
                for column, match in self._take_with_column(form.replace("OP", words)):
                    excluded = re.search(_EXCLUDING, match.string[: match.start()][-80:])
                    yield column, OPPOSITE[operator] if excluded else operator, match["n"]
        for match in self._take(rf"(?:{_NEGATION}|!=) {_ARTICLE}(?P<value>V\d+)"):
            column, value = self._mentions[match["value"]][0]
            yield column, "!=", str(value)

    def shifts(self) -> Iterator[tuple[str, float]]:
        for column, match in self._take_with_column(
            rf"{_N} {_UNIT}(?P<way>older|younger)",
            rf"(?P<way>older|younger) by {_N}",
            rf"{_N} {_WAY} {_UNIT}{_COLUMN}",
            rf"{_N} {_UNIT}{_COLUMN} {_WAY}",
            rf"{_COLUMN} {_IS}{_N} {_UNIT}{_WAY}",
            rf"{_COLUMN} {_IS}(?:went |goes )?{_WAY} (?:by )?{_N}(?! %)",
            rf"{_WAY} (?:\w+ )?{_COLUMN} by {_N}(?! %)",
            rf"{_WAY} {_N} (?:to |from |of )?(?:the |his |her |their )?{_UNIT}{_COLUMN}",
        ):
            yield column, float(match["n"]) * (-1 if re.fullmatch(_DOWN, match["way"]) else 1)

    def values(self) -> Iterator[tuple[str, str]]:
        for match in self._take(r"V\d+"):
            column, value = self._mentions[match[0]][0]
            yield column, str(value)
        for column, match in self._take_with_column(
            rf"{_N} {_YEARS}(?: olds?)?(?! (?:of |in )?N\d)",
            rf"{_COLUMN} (?:=|is|was|were|of|to) {_IS}{_N}(?! %)",
            rf"(?<!N\d ){_N} {_UNIT}{_COLUMN}",
            rf"{_COLUMN} {_IS}{_N}(?! %)",
            rf"(?:(?:s?he|they|i|person|subject) (?:were|was|is|are|am|had been|turned)|s?hes|theyre"
            rf"|(?:^|and )(?:were|was)|make (?:him|her|them)) (?:only |just |an? )?{_N}{_NOT_AN_AGE}",
        ):
            yield column, match["n"]

    def same(self) -> Iterator[str]:
        listed = r"(?:(?:[NC]\d+|and|,|the|their|his|her|number|of|type|kind|level)(?: |$)){1,24}"
        opening = r"same|identical|equal|matching|share|sharing|match(?:ed|es|ing)?(?: \w+)? (?:on|by)"
        for match in re.finditer(rf"\b(?:{opening}) ({listed})", self._line):
            for symbol in match[1].split():
                yield from (mention.column for mention in self._mentions.get(symbol, ()))

    def relative(self) -> Literal["larger", "smaller"] | None:
        if _words(rf"{_LARGER}|more {_CROWD}(?<!similar)").search(self._line):
            return "larger"
        if _words(rf"{_SMALLER}|(?:fewer|less) {_CROWD}|more similar").search(self._line):
            return "smaller"
        return None


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")

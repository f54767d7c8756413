"""A scenario's own phrases, and sound ones for a bare table."""

from collections.abc import Sequence

from pydantic import Field

from debate.evidence.facts import NO_CASE
from debate.evidence.settings import Settings
from debate.evidence.verdict import Ruling
from debate.support.phrasing import listed
from debate.support.schema import Strict
from debate.table.conditions import Condition

_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "get": "gets", "belong": "belongs"}


class Words(Strict):
    """The first four complete "They …". `singular` is for those whose verb does not agree by rule."""

    favourable: str = ""
    group: str = ""
    others: str = ""
    worse: str = "are treated worse"
    singular: dict[str, str] = Field(default_factory=dict)
    columns: dict[str, str] = Field(default_factory=dict)
    values: dict[str, dict[str, str]] = Field(default_factory=dict)

    def completed(self, settings: Settings, others_share: Sequence[Condition] = ()) -> "Words":
        """With every phrase filled in, and no word for a column that is not used."""
        used = {*(settings.features or ()), *settings.protected, settings.favourable.column}
        if settings.reference or others_share:
            others = self.describing(settings.reference or others_share)
        elif len(settings.protected) == 1 and len(settings.group) == 1:
            others = f"are listed with any other {self.column(settings.protected[0])}"
        else:
            others = "are outside the group"
        return self.model_copy(
            update={
                "favourable": self.favourable or f"got {self.conditions([settings.favourable])}",
                "group": self.group or self.describing(settings.group),
                "others": self.others or others,
                "columns": {name: word for name, word in self.columns.items() if name in used},
                "values": {name: words for name, words in self.values.items() if name in used},
            }
        )

    def column(self, name: str) -> str:
        return self.columns.get(name, name)

    def value(self, column: str, value: str | None) -> str:
        return "unknown" if value is None else self.values.get(column, {}).get(value, value)

    def conditions(self, conditions: Sequence[Condition]) -> str:
        return " and ".join(
            f"{self.column(each.column)} {each.verb} "
            + listed((self.value(each.column, value) for value in each.values), "or")
            for each in conditions
        )

    def describing(self, conditions: Sequence[Condition]) -> str:
        return f"are listed with {self.conditions(conditions)}"

    def agree(self, phrase: str, count: int) -> str:
        """
        >>> Words().agree("were rated Low", 1)
        'was rated Low'
        """
        if count != 1:
            return phrase
        verb, space, rest = phrase.partition(" ")
        return self.singular.get(phrase, _SINGULAR.get(verb, verb) + space + rest)


def headline(ruling: Ruling) -> str:
    if ruling.reason in NO_CASE:
        return "No case to debate"
    if ruling.verdict == "biased":
        return "Marginal evidence of bias" if ruling.marginal else "Evidence of bias"
    return "Bias not shown" if ruling.verdict == "not-shown" else "Inconclusive"

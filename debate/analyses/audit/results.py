"""What an audit found, as plain data. The JSON is these fields."""

from collections.abc import Sequence
from dataclasses import dataclass

from debate.analyses.audit.hotspots import Hotspot
from debate.analyses.audit.rates import RateTable
from debate.evidence.estimates.but_for import ButFor, Harmed
from debate.evidence.estimates.finding import Reason
from debate.evidence.estimates.gap import Gap
from debate.evidence.estimates.regression import Regression
from debate.evidence.facts import Verdict

FORMAT_VERSION = 1


@dataclass(frozen=True)
class StrongCase:
    subject: str
    strength: float
    but_for: ButFor
    traits: dict[str, str | None]
    command: str


@dataclass(frozen=True)
class GroupResult:
    group: str
    finding: Verdict
    reason: Reason
    count: int
    refused: int
    biased: int
    marginal: int  # Those of the biased whose strength is slight.
    not_shown: int
    inconclusive: int
    by_chance: float
    gap: Gap
    local_gap: Gap | None
    raw_gap: float
    comparable_rate: float
    p_value: float
    regression: Regression | None
    harmed: Harmed
    flips: int | None  # None with no model to ask.
    where: tuple[Hotspot, ...]
    strongest: tuple[StrongCase, ...]


@dataclass(frozen=True)
class Change:
    """One group under the other decisions, and how many people are flagged under which."""

    group: str
    finding: Verdict
    refused: int
    biased: int
    gap: Gap
    biased_in_both: int
    only_in_audited: int
    only_in_against: int


@dataclass(frozen=True)
class Comparison:
    favourable: str
    finding: Verdict
    groups: tuple[Change, ...]


@dataclass(frozen=True)
class Results:
    format_version: int
    finding: Verdict
    favourable: str
    truth: str | None
    reference: str | None
    rules: str
    semantics: str
    rows: int
    unknown_decision: int
    groups: tuple[GroupResult, ...]
    selection: tuple[RateTable, ...]
    against: Comparison | None
    notes: tuple[str, ...]


def overall_finding(findings: Sequence[Verdict]) -> Verdict:
    """Inconclusive when nothing could be concluded about any group."""
    return "biased" if "biased" in findings else "not-shown" if "not-shown" in findings else "inconclusive"

"""Columns and rows that are not what they seem."""

from debate.evidence.population import Population
from debate.evidence.settings import Settings
from debate.evidence.traps.leakage import leaks
from debate.table.suspicion import Suspicion
from debate.table.table import Table


def suspicions_about(table: Table, settings: Settings, population: Population) -> tuple[Suspicion, ...]:
    return tuple(leaks(population))

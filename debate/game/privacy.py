"""What is left of the evidence when some neighbourhoods may not be seen."""

from dataclasses import replace
from functools import lru_cache

from debate.evidence.facts import ExpectedSums, Neighbourhood, Tally
from debate.evidence.subject import Evidence
from debate.game.state import State

_NO_ONE = Tally(count=0, favourable=0)


def held_back_from(state: State, place: int) -> frozenset[str]:
    """The neighbourhoods that other players own and have not presented."""
    theirs = (name for name in state.live if state.owners[name] != place)
    return frozenset(name for name in theirs if not state.is_presented(name))


@lru_cache(maxsize=64)
def without(evidence: Evidence, hidden: frozenset[str]) -> Evidence:
    """The hidden neighbourhoods are emptied, so that no sum or search can find out what they held."""
    found = tuple(_emptied(each) if each.id in hidden else each for each in evidence.neighbourhoods)
    return replace(evidence, neighbourhoods=found) if hidden else evidence


def _emptied(found: Neighbourhood) -> Neighbourhood:
    return Neighbourhood(
        id=found.id,
        k=found.k,
        selection=found.selection,
        group=_NO_ONE,
        others=_NO_ONE,
        expected=ExpectedSums(group=0, others=0),
    )

"""Comparing what a record states with what follows."""

import math
from collections.abc import Mapping

from pydantic import BaseModel

from debate.support.errors import InputError, quoted

_TOLERANCE = 1e-9


class Disagreement(InputError):
    """A transcript that can be read, but says something that does not follow."""


def agree(what: str, stated: object, derived: object, basis: str) -> None:
    """Looks inside models, mappings and tuples, to name the very value that differs."""
    if isinstance(stated, BaseModel) and isinstance(derived, BaseModel):
        stated, derived = stated.model_dump(include=set(type(derived).model_fields)), derived.model_dump()
    if isinstance(stated, Mapping) and isinstance(derived, Mapping):
        for key in {**derived, **stated}:
            agree(f"{what}: {key}", stated.get(key), derived.get(key), basis)
    elif isinstance(stated, float) and isinstance(derived, float):
        close = math.isclose(stated, derived, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
        require(close, f"{what} is {stated:.10g}, but {basis} {derived:.10g}.")
    elif stated != derived:
        raise Disagreement(f"{what} is {_shown(stated)}, but {basis} {_shown(derived)}.")


def _shown(value: object) -> str:
    return "none" if value is None else str(value) if isinstance(value, int) else quoted(value)


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Disagreement(problem)

"""The .bag format: lines of `arg(name, 0.5)`, `att(a, b)` and `sup(a, b)`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from io import StringIO

from debate.qbaf.graph import QBAF, Edge
from debate.support import limits
from debate.support.errors import InputError, quoted, unknown

_STATEMENT = re.compile(r"(arg|att|sup)\s*+\(([^()]*+)\)\s*+\.?\s*+", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?(\d++\.?\d*+|\.\d++)(e[+-]?\d++)?", re.ASCII | re.IGNORECASE)
_COMMENTS = ("#", "%", "//")


def parse_bag(text: str, source: str) -> QBAF:
    """An edge may come before its arguments. `source` names the file in messages."""
    base: dict[str, float] = {}
    edges: dict[Edge, tuple[str, int]] = {}
    number = 0
    try:
        for number, line in enumerate(StringIO(text, newline=None), 1):
            for keyword, parts in _statements(line.strip()):
                if keyword == "arg":
                    _declare(parts, base)
                else:
                    _relate(keyword, parts, number, edges)
        for edge, (_, first_seen) in edges.items():
            number = first_seen
            for name in edge:
                if name not in base:
                    raise InputError(f"{unknown('argument', name, base)} Declare each with arg(name, 0.5).")
    except InputError as error:
        raise InputError(f"{source}, line {number}: {error}") from error
    if not base:
        raise InputError(f"{source} has no arguments. Declare each on a line such as arg(a, 0.5).")
    attacks, supports = (
        [edge for edge, (found, _) in edges.items() if found == key] for key in ("att", "sup")
    )
    return QBAF(base, attacks=attacks, supports=supports)


def _statements(line: str) -> Iterator[tuple[str, list[str]]]:
    position = 0
    while position < len(line) and not line.startswith(_COMMENTS, position):
        found = _STATEMENT.match(line, position)
        if found is None:
            raise InputError(
                f"Cannot read {quoted(line[position:])}. Write arg(name, 0.5), att(a, b) or sup(a, b)."
            )
        yield found[1].lower(), [part.strip() for part in found[2].split(",", 3)]
        position = found.end()


def _declare(parts: list[str], base: dict[str, float]) -> None:
    if len(parts) != 2 or not parts[0] or not _NUMBER.fullmatch(parts[1]):
        raise InputError(
            f"arg takes a name and a base score with a decimal point, as in arg(a, 0.5), "
            f"not {quoted(', '.join(parts))}."
        )
    name, score = parts[0], float(parts[1]) + 0.0  # Adding 0 turns -0 into 0.
    if not 0 <= score <= 1:
        raise InputError(f"The base score of {quoted(name)} is {quoted(parts[1])}; it must be from 0 to 1.")
    if base.setdefault(name, score) != score:
        raise InputError(f"{quoted(name)} already has the base score {base[name]:g}. Keep one of the two.")
    limits.enforce(len(base), limits.GRAPH_ARGUMENTS, "arguments")


def _relate(keyword: str, parts: list[str], line: int, edges: dict[Edge, tuple[str, int]]) -> None:
    if len(parts) == 3 and _NUMBER.fullmatch(parts[2]):
        raise InputError(f"An edge cannot have a weight in a QBAF. Take {quoted(parts[2])} out.")
    if len(parts) != 2 or not all(parts):
        raise InputError(f"{keyword} takes two names, as in {keyword}(a, b), not {quoted(', '.join(parts))}.")
    source, target = parts
    relation, earlier = edges.setdefault((source, target), (keyword, line))
    if relation != keyword:
        raise InputError(
            f"{quoted(source)} cannot both attack and support {quoted(target)}. See line {earlier} too."
        )
    limits.enforce(len(edges), limits.GRAPH_EDGES, "edges")


def as_bag(graph: QBAF) -> str:
    """Scores keep every digit, and have no exponent, which some readers lack."""
    lines = [f"arg({name}, {Decimal(repr(score)):f})." for name, score in graph.base.items()]
    for keyword, edges in (("att", graph.attacks), ("sup", graph.supports)):
        lines += [f"{keyword}({source}, {target})." for source, target in edges]
    return "".join(f"{line}\n" for line in lines)

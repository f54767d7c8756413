"""A budget of work for one rendering of a template, so that a runaway one stops early in little memory.

Jinja2's sandbox limits what a template can reach, not what it can cost. Here a unit is about one character
handled. Most operations are charged for what goes in and comes out; the few that can turn a small input into
a huge output are checked before they run.
"""

import re
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

from jinja2 import nodes
from jinja2.exceptions import SecurityError
from jinja2.sandbox import SandboxedFormatter

from debate.support import limits

_BUDGET = 4_000_000
_STEP = 20
_CALL = 500
_LARGEST_VALUE = 1_000_000
_CONTAINERS = (list, tuple, set, frozenset, range, KeysView, ValuesView, ItemsView)
_PERCENT_WIDTH = re.compile(r"[%).][-#0 +]*+(\*|[0-9]+)")

# Filters and methods whose result can be as large as the product of their arguments.
_AMPLIFIERS = frozenset(
    {"batch", "center", "expandtabs", "indent", "join", "ljust", "lstrip", "replace", "rjust", "round"}
    | {"rstrip", "slice", "strip", "tojson", "translate", "trim", "zfill"}
)

_remaining: ContextVar[int] = ContextVar("remaining")
Value = TypeVar("Value")


@contextmanager
def budget() -> Iterator[None]:
    token = _remaining.set(_BUDGET)
    try:
        yield
    finally:
        _remaining.reset(token)


def _spend(units: int) -> bool:
    left = _remaining.get() - units
    if left < 0:
        raise SecurityError("The template does too much work. Look for a runaway loop or macro.")
    _remaining.set(left)
    return True


def _allow(size: float, limit: int = _LARGEST_VALUE) -> None:
    if size > limit:
        raise SecurityError("The template builds a value that is too large. Use a smaller count or width.")


def _size(value: object) -> int:
    """Roughly the length of a value's text. A part that is held twice counts twice."""
    total, waiting = 0, [value]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            total += len(part)
        elif isinstance(part, int):
            total += part.bit_length() // 3
        elif isinstance(part, dict):
            waiting.append(part.items())
        elif isinstance(part, _CONTAINERS):
            total += len(part) * _STEP
            _allow(total)
            waiting.extend(part)
    _allow(total)
    return total


def charged(value: Value) -> Value:
    _spend(_STEP + _size(value))
    return value


def check_call(name: str, subject: object, arguments: list[object]) -> None:
    """Charge for a filter's or a method's input, and refuse one that could produce too much."""
    _spend(_CALL + _size(arguments))
    if isinstance(subject, str | list | tuple | range):
        charged(subject)
    if name in _AMPLIFIERS:
        widths = [abs(argument) for argument in arguments if isinstance(argument, int)]
        _allow(max(widths, default=0), limits.TEMPLATE_CHARACTERS)
        _allow(_size(subject) * max([1, *widths, *map(_size, arguments)]), 10 * _LARGEST_VALUE)


def check_operator(operator: str, left: object, right: object) -> None:
    _spend(_size(left) + _size(right))
    if isinstance(left, int) and isinstance(right, int):
        digits = _size(left) + _size(right)
        if operator == "**" and abs(left) > 1:
            digits = left.bit_length() * right // 3
        _allow(digits, limits.TEMPLATE_CHARACTERS)
    elif operator == "*":
        for repeated, count in ((left, right), (right, left)):
            if isinstance(count, int):
                _allow(_size(repeated) * count)
    elif operator == "%" and isinstance(left, str):
        widths = [
            _LARGEST_VALUE + 1 if width == "*" else int(width) for width in _PERCENT_WIDTH.findall(left)
        ]
        _allow(sum(widths) + left.count("%") * _size(right))


def metered_filter(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    # Jinja2 hands some filters its context or environment before their input.
    skipped = 1 if hasattr(function, "jinja_pass_arg") else 0

    @wraps(function)
    def metered(*arguments: Any, **keywords: Any) -> Any:
        subject, *others = *arguments[skipped:], *keywords.values()
        check_call(name, subject, others)
        if name == "format":
            check_operator("%", str(subject), others)
        result = function(*arguments, **keywords)
        # A lazy result cannot be measured.
        return charged(list(result) if isinstance(result, Iterator) else result)

    return metered


class MeteredFormatter(SandboxedFormatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        _allow(max(map(int, re.findall(r"\d+", format_spec)), default=0), limits.TEMPLATE_CHARACTERS)
        return charged(super().format_field(value, format_spec))


# Names that no template can spell.
FILTERS: dict[str, Callable[..., Any]] = {"(charged)": charged, "(spend)": _spend}


def instrument(template: nodes.Template) -> None:
    """Make a parsed template pay for what the sandbox has no hook for: loops, output and comparisons."""
    for node in [template, *template.find_all(nodes.Node)]:
        if isinstance(node, nodes.Template | nodes.For | nodes.Macro | nodes.CallBlock | nodes.Block):
            cost = _STEP * (1 + sum(1 for _ in node.find_all(nodes.Node)))
            payment = _filtered(nodes.Const(cost, lineno=node.lineno), "(spend)")
            node.body.insert(0, nodes.ExprStmt(payment, lineno=node.lineno))
            if isinstance(node, nodes.For) and node.test:
                node.test = nodes.And(payment, node.test, lineno=node.lineno)
        elif isinstance(node, nodes.Output | nodes.Concat):
            node.nodes = [_filtered(child) for child in node.nodes]
        elif isinstance(node, nodes.Compare | nodes.Operand):
            node.expr = _filtered(node.expr)
        elif isinstance(node, nodes.Test):
            node.node, node.args = _filtered(node.node), [_filtered(child) for child in node.args]
        elif isinstance(node, nodes.Getitem):
            if isinstance(node.arg, nodes.Slice):
                node.node = _filtered(node.node)
            else:
                node.arg = _filtered(node.arg)
        elif isinstance(node, nodes.Pair):
            node.key = _filtered(node.key)


def _filtered(node: nodes.Expr, name: str = "(charged)") -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno, environment=node.environment)

"""The bundled HTML and SVG layouts. Users' own templates never run here; see sandbox.py."""

import operator
from functools import cache

import jinja2

from debate.support import bundled, phrasing


def render_page(name: str, /, **variables: object) -> str:
    """`name` is a path in templates/. Every value is escaped, and its control characters made visible."""
    return _environment().get_template(name).render(variables)


def _visible(value: object) -> object:
    is_text = isinstance(value, str) and not hasattr(value, "__html__")
    # XML allows neither of these two code points.
    return phrasing.printable(str(value)).translate({0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}) if is_text else value


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(bundled.folder("templates")),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        finalize=_visible,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(phrasing.FILTERS)
    environment.tests["containing"] = operator.contains
    return environment

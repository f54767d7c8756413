import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from debate.report import composing
from debate.report.blocks import Cell, Heading, Items, Panel, Paragraph, Row, Table
from debate.report.markdown import as_markdown
from debate.report.plots import Axis, Line, Lines, Ranges, Span
from debate.report.text import as_text
from debate.support.pages import render_page

HOSTILE = "<b>x</b>\n\n\u2029# [a](b) | \x1b[31m"
WIDE = Table(
    ("Id", *(f"column_{place}" for place in range(25))),
    tuple(Row((Cell(f"P{row}"), *(Cell(f"v{row}x{place}y") for place in range(25)))) for row in range(3)),
)


def composed(source, **variables):
    return list(composing._parsed(composing._environment().from_string(source).generate(variables)))


def test_prose_flows_and_calls_are_blocks():
    source = """{% macro twice(x) %} {{ 2 * x }} {% endmacro %}
        {{ heading("Title", 1) }}
        One {% if true %}
        sentence: {{ twice(2) }}.{% endif %}

        Another.
        {% call panel("biased") %}
          {% call table("A", "B") %} {{ row("a", twice(3)) }} Its caption. {% endcall %}
          {% call items() %} First.

          Second. {% endcall %}
        {% endcall %}
        {% call table("Empty") %} No rows, so no table. {% endcall %}"""
    table = Table(("A", "B"), (Row((Cell("a"), Cell("6"))),), "Its caption.")
    assert composed(source) == [
        Heading("Title", 1),
        Paragraph("One sentence: 4."),
        Paragraph("Another."),
        Panel((table, Items(("First.", "Second."))), "biased"),
    ]


def test_users_text_stays_text_in_every_block_and_format():
    source = """{{ heading(x, 1) }} {{ x }} {{ say(x, "lead") }} {{ items([x]) }}
        {% call table(x, x) %} {{ row(x, cell(x, link=x)) }} {{ x }} {% endcall %}
        {% call ranges(x) %} {{ span(x, x, 0.5) }} {% endcall %}
        {% call lines(x, x, x) %} {{ line(x, [(0, 0), (1, 1)]) }} {{ x }} {% endcall %}"""
    blocks = composed(source, x=HOSTILE)
    assert len(blocks) == 7
    html, markdown = render_page("page/page.html.j2", blocks=blocks), as_markdown(blocks)
    svg = render_page("page/lines.svg.j2", plot=blocks[-1])
    for output in (html, markdown, svg, as_text(blocks, 200)):
        assert "x1b[31m" in output.replace("\\", "")
        assert "\x1b" not in output
    assert "<b>x" not in html + markdown + svg
    assert "[a](b)" not in markdown
    assert ElementTree.fromstring(svg)[0].text.startswith("<b>x</b>")


@pytest.mark.parametrize("width", [30, 60, 100])
def test_a_wide_table_is_sliced_and_loses_nothing(width):
    text = as_text([WIDE], width)
    assert max(map(len, text.splitlines())) <= width
    assert len(set(re.findall(r"v\dx\d+y", text))) == 75
    assert text.count("P2") == text.count("Id") > 1


@given(st.lists(st.floats(-1000, 1000), min_size=1, max_size=4))
def test_an_axis_reaches_every_figure_in_a_few_steps(values):
    axis = Axis.over(values)
    assert 2 <= len(axis.ticks) <= 7
    assert all(-1e-6 <= axis.place(value) <= 1 + 1e-6 for value in values)


def test_plots_take_in_their_ranges_and_marks():
    assert Ranges("", (Span("", "", 0.42, 0.1, 0.8),), mark=0).axis.ticks[::4] == (0, 0.8)
    _, upright = Lines("", "", "", (Line("", ((0, 0.5), (1, 0.6)), ((0, 3),)),)).axes
    assert upright.ticks[-1] == 3

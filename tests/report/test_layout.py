"""Pages made of blocks, on a desk, on a phone and on paper."""

import pytest
from cases import LENDING, lending

from debate import Study
from debate.report.blocks import Cell, Heading, Row, Table
from debate.support.pages import render_page

A4_BETWEEN_MARGINS = 672
# The text of everything drawn that leaves the page, or is under 7.5 pt.
ILLEGIBLE = """() => [...document.querySelectorAll("main *")].filter(each => {
    const box = each.getBoundingClientRect();
    const small = parseFloat(getComputedStyle(each).fontSize) < 10;
    return box.width && (small || box.left < 0 || box.right > innerWidth + 0.5);
}).map(each => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def pages():
    frame = lending(600, penalty=0.45).assign(second=lending(600, seed=1)["approved"])
    frame["repaid"] = lending(600, seed=2)["approved"]
    frame["sex"] = frame["sex"].replace("male", "a_value_with_no_place_to_break_" * 2)
    frame = frame.rename(columns={"debts": "outstanding_debts_at_the_time_of_application"})
    study = Study(frame, **{**LENDING, "group": "sex"}, truth="repaid=yes")
    cells = tuple(Cell(f"v{place}x{'y' * (place % 9)}") for place in range(25))
    wide = Table(tuple(f"column_{place}" for place in range(25)), (Row(cells),))
    return {
        "audit": study.audit(against="second", min_ratio=0.8).to_html(),
        "correction": Study("loan").correction().to_html(),
        "wide": render_page("page/page.html.j2", blocks=[Heading("Wide", 1), wide]),
    }


@pytest.mark.parametrize(("media", "width"), [("screen", 390), ("print", A4_BETWEEN_MARGINS)])
@pytest.mark.parametrize("name", ["audit", "correction", "wide"])
def test_nothing_is_off_the_page_or_too_small(opened, pages, name, media, width):
    with opened(pages[name], width) as page:
        page.emulate_media(media=media)
        assert page.evaluate(ILLEGIBLE) == []
        assert name != "wide" or all(f"v{place}x" in page.inner_text("main") for place in range(25))


@pytest.mark.parametrize(("name", "words"), [("audit", "lost out"), ("correction", "unfair to women")])
def test_the_finding_is_on_the_first_screen(opened, pages, name, words):
    with opened(pages[name]) as page:
        page.emulate_media(media="screen")
        box = page.get_by_text(words).first.bounding_box()
        assert box["y"] + box["height"] < 700

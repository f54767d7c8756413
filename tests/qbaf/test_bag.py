import json
import random
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from cases import command
from hypothesis import given
from hypothesis import strategies as st

from debate import QBAF, InputError
from debate.qbaf.bag import as_bag, parse_bag
from debate.qbaf.layout import lay_out
from debate.support import limits

CLEAN = "arg(a, 0.5)\narg(b, 0.25)\narg(c, 1)\natt(b, a)\nsup(c, b)\n"


def parts(graph):
    return graph.base, set(graph.attacks), set(graph.supports)


@st.composite
def graphs(draw):
    names = st.text("abWé名_1 <&", min_size=1, max_size=40).map(str.strip).filter(bool)
    base = draw(st.dictionaries(names, st.floats(0, 1), min_size=1, max_size=8))
    name = st.sampled_from(list(base))
    edges = draw(st.lists(st.tuples(name, name), unique=True, max_size=16))
    return QBAF(base, attacks=edges[::2], supports=edges[1::2])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", ".\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "").strip(),
        CLEAN.replace("(", " ( ").replace(")", "\t) . "),
        CLEAN.replace("\n", ". "),
        "% A comment.\n" + CLEAN.replace("\n", " // Another.\n"),
        "\n".join(reversed(CLEAN.splitlines())),
        CLEAN.replace("0.5", ".5").replace("0.25", "2.5E-1").replace("arg", "Arg"),
        CLEAN + CLEAN,
    ],
)
def test_a_file_as_people_type_it(text):
    assert parts(parse_bag(text, "f")) == ({"a": 0.5, "b": 0.25, "c": 1}, {("b", "a")}, {("c", "b")})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("arg(d, 1.5)", "from 0 to 1"),
        ("arg(d, -0.1)", "from 0 to 1"),
        ("arg(d, 1e999)", "from 0 to 1"),
        ("arg(d, nan)", "base score"),
        ("arg(d, 0,5)", "decimal point"),
        ("arg(d)", "base score"),
        ("arg(a, 0.6)", "already"),
        ("att(a, zed)", "Unknown argument 'zed'"),
        ("att(a, c, 0.5)", "weight"),
        ("att(a)", "two names"),
        ("sup(b, a)", "both attack and support"),
        ("attack(a, c)", "Cannot read"),
        ("att(a, c", "Cannot read"),
    ],
)
def test_a_mistake_is_reported_with_its_line(line, message):
    with pytest.raises(InputError, match=f"^f, line 7: .*{message}"):
        parse_bag(f"{CLEAN}\n{line}\narg(e, 0)", "f")


@pytest.mark.parametrize(("limit", "line"), [("GRAPH_ARGUMENTS", 2), ("GRAPH_EDGES", 5)])
def test_limits_stop_the_reading(monkeypatch, limit, line):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match=f"line {line}: Too many"):
        parse_bag(CLEAN, "f")


@given(graphs())
def test_round_trip(graph):
    assert parts(parse_bag(as_bag(graph), "f")) == parts(graph)


def test_damaged_files_are_read_or_refused_but_never_crash():
    dice, read = random.Random(0), 0
    for _ in range(3_000):
        letters = list(CLEAN)
        for _ in range(dice.randint(1, 4)):
            place = dice.randrange(len(letters))
            letters[place : place + dice.randint(0, 2)] = dice.choice(["", *"(),. \n\0-e9a٣#\x85", "att("])
        try:
            graph = parse_bag("".join(letters), "f")
        except InputError as error:
            assert str(error).startswith("f, line ")
        else:
            read += 1
            assert parts(parse_bag(as_bag(graph), "f")) == parts(graph)
    assert read > 20


@given(graphs())
def test_in_a_drawing_no_node_meets_another_or_an_edge(graph):
    drawing = lay_out(graph, graph.base, "Title")
    assert len(drawing.links) == len(graph.attacks) + len(graph.supports)
    for one, other in combinations(drawing.nodes, 2):
        assert one.right < other.x or other.right < one.x or abs(one.y - other.y) > one.height
    for link in drawing.links:
        assert all(0 < x < drawing.width and 0 < y < drawing.height for x, y in link.points)
        for (x1, y1), (x2, y2) in pairwise(link.points):
            for node in drawing.nodes:
                across = min(x1, x2) < node.right and max(x1, x2) > node.x
                assert not across or (y1 == y2 and abs(y1 - node.y) > node.height / 2)
    titles = "".join(ElementTree.fromstring(drawing.svg()).itertext())
    assert all(name in titles for name in graph.base)


def test_a_long_chain_is_drawn_without_recursion():
    names = [f"a{number}" for number in range(2_500)]
    graph = QBAF(dict.fromkeys(names, 0.5), attacks=pairwise(names))
    assert len({node.x for node in lay_out(graph, graph.base, "").nodes}) == len(names)


def test_the_command(tmp_path):
    path = tmp_path / "graph.bag"
    path.write_text(CLEAN + "arg(\x1b[31m<b>, 0)", encoding="utf-8-sig")
    result = command("graph", path, "--semantics", "df-quad", "--format", "json")
    assert json.loads(result.out)["strengths"] == {"a": 0, "b": 1, "c": 1, "\x1b[31m<b>": 0}
    text = command("graph", path)
    assert "b 0.2500 0.6250" in text.said and "quadratic-energy" in text.out and "\x1b" not in text.out
    assert command("graph", path, "-o", tmp_path / "graph.svg").code == 0
    assert r"\x1b[31m<b>" in "".join(ElementTree.parse(tmp_path / "graph.svg").getroot().itertext())
    assert command("graph", path, "--semantics", "dfquad").code == 2
    path.write_text("\n")
    assert command("graph", path).code == 2


def test_the_command_exits_1_without_strengths_when_cycles_do_not_settle(tmp_path, monkeypatch):
    monkeypatch.setattr("debate.qbaf.cycles._ROUNDS", 3)
    (tmp_path / "graph.bag").write_text(CLEAN + "att(a, b)")
    result = command("graph", tmp_path / "graph.bag")
    assert (result.code, result.out) == (1, "") and "did not converge" in result.err

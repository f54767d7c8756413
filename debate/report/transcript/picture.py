"""A debate's QBAF, drawn with a box for each neighbourhood."""

from collections import defaultdict
from collections.abc import Sequence

from debate.evidence.kinds import all_kinds
from debate.qbaf.drawing import KEY_HEIGHT, MARGIN, Box, Drawing, Link, Node
from debate.report.transcript.labels import meanings, short_name
from debate.report.transcript.record import Record, ScoredArgument
from debate.support.phrasing import score

# Each column's left edge and width.
_BOX, _EVIDENCE, _CONCLUSION, _CLAIM = (8, 334), (18, 146), (232, 102), (390, 106)
_WIDTH = 504
_ROW, _BOX_HEAD, _BOX_GAP, _TALL = 31, 29, 10, 40


def drawn_arguments(record: Record, *, withdrawn: bool = False) -> list[ScoredArgument]:
    """An argument with no weight is left out unless someone raised it."""
    asked = {id for step in record.moves if step.kind == "question" for id in step.adds}
    return [
        argument
        for argument in record.arguments
        if (withdrawn or not argument.withdrawn)
        and (not all_kinds()[argument.kind].is_question or argument.base > 0 or argument.id in asked)
    ]


def picture(record: Record, arguments: Sequence[ScoredArgument]) -> Drawing:
    """Evidence is on the left, each box's two conclusions in the middle, and the claim on the right."""
    nodes: dict[str, Node] = {}
    said = meanings(arguments, record)

    def place(argument: ScoredArgument, column: tuple[int, int], y: float, height: int = 26) -> None:
        label, about = all_kinds()[argument.kind].label, said[argument.id]
        nodes[argument.id] = Node(
            argument.id,
            label,
            about,
            argument.strength,
            column[0],
            y,
            column[1],
            height,
            argument.kind == "bias",
        )

    boxes, top = [], MARGIN
    for found in record.neighbourhoods:
        inside = {each.kind: each for each in arguments if each.neighbourhood == found.id}
        if not inside:
            continue
        evidence = [
            inside[kind]
            for kind in ("pos-others", *record.settings.rules.questions, "pos-group")
            if kind in inside
        ]
        body, start = _ROW * max(len(evidence), 3), top + _BOX_HEAD
        for row, argument in enumerate(evidence):
            place(argument, _EVIDENCE, start + body * (row + 0.5) / len(evidence))
        for kind, depth in (("disadv", 0.25), ("adv", 0.75)):
            if kind in inside:
                place(inside[kind], _CONCLUSION, start + body * depth, _TALL)
        withdrawn = all(each.withdrawn for each in inside.values())
        remark = " (withdrawn)" if withdrawn else " (explored)" if found.explored else ""
        boxes.append(Box(found.id, short_name(found) + remark, _BOX[0], top, _BOX[1], _BOX_HEAD + body + 6))
        top += _BOX_HEAD + body + 6 + _BOX_GAP

    if general := [each for each in arguments if each.neighbourhood is None and each.kind != "bias"]:
        for row, argument in enumerate(general):
            place(argument, _EVIDENCE, top + _BOX_HEAD + _ROW * (row + 0.5))
        height = _BOX_HEAD + _ROW * len(general) + 6
        boxes.append(Box("", "The whole case", _BOX[0], top, _BOX[1], height))
        top += height + _BOX_GAP
    bottom = max(top, 90)
    for argument in arguments:
        if argument.kind == "bias":
            place(argument, _CLAIM, bottom / 2 + 4, max(60, 12 * len(boxes) + 12))
    title = f"The debate’s arguments. Bias has strength {score((record.explored or record).strength)}."
    return Drawing(title, _WIDTH, bottom + KEY_HEIGHT, list(nodes.values()), _links(record, nodes), boxes)


def _links(record: Record, nodes: dict[str, Node]) -> list[Link]:
    graph = record.evidence.case.graph(nodes)
    arriving: dict[str, list[tuple[Node, str]]] = defaultdict(list)
    links = []
    for relation, edges in (("attack", graph.attacks), ("support", graph.supports)):
        for source, target in ((nodes[source], nodes[target]) for source, target in edges):
            if source.x < target.x:
                arriving[target.id].append((source, relation))
            else:  # A rebuttal loops out to the side.
                ends = [(source.right, source.y), (target.right, target.y)]
                links.append(Link(source, target, relation, ends))
    for id, parents in arriving.items():
        target = nodes[id]
        for rank, (source, relation) in enumerate(sorted(parents, key=lambda parent: parent[0].y)):
            ends = [(source.right, source.y), (target.x, target.port(rank, len(parents)))]
            links.append(Link(source, target, relation, ends))
    return links

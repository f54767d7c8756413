"""A quantitative bipolar argumentation framework, held as a networkx graph."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import networkx as nx

from debate.errors import InputError, quoted, unknown
from debate.qbaf.semantics import semantics_named

Edge: TypeAlias = tuple[str, str]


class QBAF:
    """Arguments with base scores in [0, 1], and disjoint attack and support relations.

    >>> QBAF({"a": 0.5, "b": 0.25}, attacks=[("b", "a")]).strengths("df-quad")
    {'a': 0.375, 'b': 0.25}
    """

    def __init__(
        self, base: Mapping[str, float], *, attacks: Iterable[Edge] = (), supports: Iterable[Edge] = ()
    ) -> None:
        self._graph: nx.DiGraph[str] = nx.DiGraph()
        for name, score in base.items():
            if not 0 <= score <= 1:
                raise InputError(f"The base score of {quoted(name)} is {score}; it must be from 0 to 1.")
            self._graph.add_node(name, base=float(score))
        for relation, edges in (("attack", attacks), ("support", supports)):
            for source, target in edges:
                self._relate(source, target, relation)

    def _relate(self, source: str, target: str, relation: str) -> None:
        for name in (source, target):
            if name not in self._graph:
                raise unknown("argument", name, self._graph)
        if self._graph.get_edge_data(source, target, {}).get("relation", relation) != relation:
            raise InputError(f"{quoted(source)} cannot both attack and support {quoted(target)}.")
        self._graph.add_edge(source, target, relation=relation)

    @property
    def base(self) -> dict[str, float]:
        return {name: node["base"] for name, node in self._graph.nodes.items()}

    @property
    def attacks(self) -> list[Edge]:
        return self._edges("attack")

    @property
    def supports(self) -> list[Edge]:
        return self._edges("support")

    def _edges(self, relation: str) -> list[Edge]:
        return [pair for pair, edge in self._graph.edges.items() if edge["relation"] == relation]

    def to_networkx(self) -> "nx.DiGraph[str]":
        """A copy, with `base` on the nodes and `relation` ("attack" or "support") on the edges."""
        return self._graph.copy()

    def strengths(self, semantics: str) -> dict[str, float]:
        rule = semantics_named(semantics)
        strengths = self.base
        for name in nx.topological_sort(self._graph):
            parents = sorted(self._graph.pred[name].items())
            attackers, supporters = (
                [strengths[parent] for parent, edge in parents if edge["relation"] == relation]
                for relation in ("attack", "support")
            )
            strengths[name] = float(rule.strength(strengths[name], attackers, supporters))
        return strengths

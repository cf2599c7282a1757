"""Directed graphs: kernels, Grundy values and optimal sets."""

from __future__ import annotations

import os
import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, SupportsIndex, TypeVar

from . import _native
from ._errors import InputError

V = TypeVar("V", bound=Hashable)


@dataclass(frozen=True)
class BestSet(Generic[V]):
    """The best set that a search found. No set does better than `bound`, which is its size if it is `optimal`."""

    set: list[V]
    optimal: bool
    bound: int


@dataclass(frozen=True)
class SetCheck(Generic[V]):
    """The first witness that a set is not independent, not absorbing and not dominating, or None where it is."""

    inner_arc: tuple[V, V] | None
    unabsorbed: V | None
    undominated: V | None

    @property
    def is_kernel(self) -> bool:
        """Whether the set is independent and absorbing."""
        return self.inner_arc is None and self.unabsorbed is None


class Digraph(Generic[V]):
    """A directed graph whose vertices are any hashable objects but None. An arc (u, v) is a move from u to v.

    A kernel has no arc inside it, and has an arc into it from every other vertex. Answers list vertices in the order of
    their first appearance. A search stops after `timeout` seconds.

    >>> graph = zeckon.Digraph([(2, 1), (1, 0)])
    >>> graph.kernel()
    [2, 0]
    """

    def __init__(self, arcs: Iterable[tuple[V, V]] = (), vertices: Iterable[V] = (), *, undirected: bool = False):
        numbers = {vertex: number for number, vertex in enumerate(dict.fromkeys(vertices))}
        ends: list[int] = []
        for tail, head in arcs:
            u, v = numbers.setdefault(tail, len(numbers)), numbers.setdefault(head, len(numbers))
            ends += (u, v, v, u) if undirected else (u, v)
        if None in numbers:
            raise InputError("None cannot be a vertex")
        # The library's messages show these names.
        names = [ascii(vertex) for vertex in numbers]
        if len(set(names)) < len(names) or not all(name and name.isprintable() for name in names):
            names = [f"#{number}" for number in numbers.values()]
        self._handle = _native.graph_new(names, ends)
        self._vertices = dict(zip(names, numbers))

    @staticmethod
    def read(
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        encoding: str | None = None,
        header: bool = False,
        skip_weights: bool = False,
        delimiter: str | None = None,
        columns: tuple[int | str, int | str] | None = None,
        reverse: bool = False,
        undirected: bool = False,
    ) -> Digraph[str]:
        """Reads a graph file, as ``zeckon kernel`` does.

        `format` is "edges", "dot", "tgf", "dimacs", "mtx", "iccma", "apx" or "graphml". Without it, the extension and
        the contents decide, and a file that may mean something else is refused. With it, such a file gives a warning.
        `columns` are those of the tails and the heads, as numbers from 1 or as titles.
        """
        graph: Digraph[str] = object.__new__(Digraph)
        flags = bool(header), bool(skip_weights), bool(reverse), bool(undirected)
        layout = delimiter, None if columns is None else ",".join(map(str, columns))
        contents = Path(path).read_bytes()
        graph._handle, notes = _native.graph_read(contents, os.fspath(path), format, encoding, flags, layout)
        graph._vertices = {name: name for name in graph._handle.vertices()}
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return graph

    @property
    def vertices(self) -> list[V]:
        """The vertices."""
        return list(self._vertices.values())

    @property
    def arcs(self) -> list[tuple[V, V]]:
        """The arcs."""
        return [(self._vertices[tail], self._vertices[head]) for tail, head in self._handle.arcs()]

    def kernel(self, *, timeout: float = 60) -> list[V] | None:
        """A kernel, or None if there is proved to be none."""
        return next(iter(self.kernels(1, timeout=timeout)), None)

    def kernels(self, most: SupportsIndex | None = None, *, timeout: float = 60) -> list[list[V]]:
        """Every kernel, or the first `most` of them.

        >>> sorted(zeckon.Digraph([("a", "b"), ("b", "a")]).kernels())
        [['a'], ['b']]
        """
        return [self._named(kernel) for kernel in self._handle.kernels(most, timeout)]

    def check(self, members: Iterable[V]) -> SetCheck[V]:
        """Tests a set against the definitions.

        >>> zeckon.Digraph([(2, 1), (1, 0)]).check([1])
        SetCheck(inner_arc=None, unabsorbed=0, undominated=2)
        """
        names = {vertex: name for name, vertex in self._vertices.items()}
        try:
            arc, *others = self._handle.check([names[member] for member in members])
        except KeyError as error:
            raise InputError(f"the graph has no vertex {error}") from None
        witnesses = (None if name is None else self._vertices[str(name)] for name in others)
        return SetCheck(None if arc is None else (self._vertices[arc[0]], self._vertices[arc[1]]), *witnesses)

    def grundy(self) -> dict[V, int]:
        """The Grundy value of each vertex of a graph with no cycle.

        >>> zeckon.Digraph([(2, 1), (2, 0), (1, 0)]).grundy()
        {2: 2, 1: 1, 0: 0}
        """
        return {self._vertices[name]: value for name, value in self._handle.grundy()}

    def independent(self, *, timeout: float = 60) -> BestSet[V]:
        """A largest set with no arc inside it. At the timeout, the best so far.

        >>> zeckon.Digraph([(2, 1), (1, 0)]).independent()
        BestSet(set=[2, 0], optimal=True, bound=2)
        """
        return self._best("independent", timeout)

    def dominating(self, *, timeout: float = 60) -> BestSet[V]:
        """A smallest set with an arc to every other vertex. At the timeout, the best so far."""
        return self._best("dominating", timeout)

    def absorbing(self, *, timeout: float = 60) -> BestSet[V]:
        """A smallest set with an arc from every other vertex. At the timeout, the best so far."""
        return self._best("absorbing", timeout)

    def _best(self, goal: str, timeout: float) -> BestSet[V]:
        optimal, bound, members = self._handle.best_set(goal, timeout)
        return BestSet(self._named(members), optimal, bound)

    def _named(self, names: list[str]) -> list[V]:
        return [self._vertices[name] for name in names]

    def __reduce__(self) -> tuple[object, ...]:
        return Digraph, (self.arcs, self.vertices)

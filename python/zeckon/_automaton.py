"""The automata of relations."""

from __future__ import annotations

import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from typing import SupportsIndex

from . import _native
from ._display import MOST_SHOWN, html_table
from ._numbers import system_name

_MOST_DRAWN_STATES = 40


@dataclass(frozen=True)
class Automaton:
    """The minimal automaton of a relation. It reads the digits of its variables side by side, from the state 0.

    A notebook shows its transitions as a table, or a drawing if it is small and Graphviz is installed.
    """

    _handle: _native.AutomatonHandle = field(repr=False)
    variables: list[str]
    numeration: str
    states: int

    def accepts(self, *values: SupportsIndex) -> bool:
        """Whether the relation holds for these values, which are in the order of `variables`."""
        return self._handle.accepts(list(values))

    def outputs(self) -> list[int]:
        """The output of each state. For a relation it is 1 if the state accepts, and otherwise 0."""
        return self._handle.outputs()

    def transitions(self) -> list[tuple[int, tuple[int, ...], int]]:
        """Each transition as a state, a digit of each variable, and the next state."""
        return self._handle.transitions(sys.maxsize)

    def dot(self) -> str:
        """The automaton as Graphviz DOT."""
        return self._handle.dot()

    def walnut(self) -> str:
        """The automaton in Walnut's file format."""
        return self._handle.walnut()

    def _repr_html_(self) -> str:
        shown, outputs = self._handle.transitions(MOST_SHOWN + 1), self.outputs()
        is_whole = len(shown) <= MOST_SHOWN
        if is_whole and self.states <= _MOST_DRAWN_STATES and (graphviz := shutil.which("dot")):
            drawing = subprocess.check_output([graphviz, "-Tsvg"], input=self.dot(), encoding="utf-8")
            return drawing[drawing.index("<svg") :]
        steps: dict[int, list[str]] = {state: [] for state in range(self.states if is_whole else shown[-1][0] + 1)}
        for state, digits, after in shown:
            steps[state].append(f"{','.join(map(str, digits))} → {after}")
        caption = f"{self.states} states, in {self.numeration}" + ("" if is_whole else "; the first transitions")
        titles = ["State", "Output", f"{','.join(self.variables)} → next state"]
        rows = (
            (state, outputs[state], "; ".join(own[start : start + 8]))
            for state, own in steps.items()
            for start in range(0, len(own) or 1, 8)
        )
        return html_table(titles, rows, caption)


def automaton(relation: str, *, numeration: str | SupportsIndex | None = None) -> Automaton:
    """The minimal automaton that accepts the values of the free variables for which `relation` holds.

    `numeration` is as in `prove`.

    >>> lower = zeckon.automaton("exists(k, x == A(k))")
    >>> lower.variables, lower.accepts(16), lower.accepts(26)
    (['x'], True, False)
    """
    return _native.automaton(relation, system_name(numeration))

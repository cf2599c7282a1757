"""Games on one to three piles that are given by their rules.

A rule is a list of the amounts that a move may take, in which k is any integer from 1, such as "(k,0), (k,k)". Or it is
a program that defines ``move``, whose arguments are the piles before and then after. Each function takes these options:

- `symmetric`: the rule holds for the piles in any order, and positions are given with their piles ascending.
- `misere`: a player with no move wins.
- `block`: before each move, the other player may forbid up to so many of the positions that it could reach.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, SupportsIndex

from . import _native
from ._automaton import Automaton
from ._display import MOST_SHOWN, Picture, html_table
from ._errors import LimitError
from ._numbers import integer, system_name
from ._settings import Settings, current, limits, using

__all__ = ["Losing", "Proof", "Solution", "Values", "grundy", "losing", "plot", "prove", "solve"]

# A notebook draws no larger or slower board unasked, since the game is solved again for that.
_MOST_DRAWN, _DRAWING_TIME = 200, 2.0


class _Board(NamedTuple):
    rule: tuple[str, bool, bool, int]
    size: int
    notation: str | None
    length: int


def _board(rule: tuple[str, bool, bool, int], size: SupportsIndex, length: int) -> _Board | None:
    return _Board(rule, integer(size), current().notation, length) if current().functions is None else None


def _show(board: _Board | None, rows: list[tuple[int, ...]], count: int, grundy: bool) -> str:
    piles = len(rows[0]) - grundy if rows else 0
    if board and piles == 2 and board.size <= _MOST_DRAWN and board.length == count:
        with using(Settings(notation=board.notation)), limits(timeout=_DRAWING_TIME), suppress(LimitError):
            return _native.rules_plot(board.rule, board.size, grundy)
    caption = f"The first {len(rows)} of {count}" if len(rows) < count else ""
    return html_table([*"xyz"[:piles], *["Grundy value"][:grundy]], rows, caption)


class Losing(list[tuple[int, ...]]):
    """A list of losing positions. A notebook shows a small board of two piles as a picture, and others as a table."""

    _board: _Board | None = None

    def _repr_html_(self) -> str:
        return _show(self._board, self[:MOST_SHOWN], len(self), False)


class Values(dict[tuple[int, ...], int]):
    """The Grundy value of each position. A notebook shows it as it does `Losing`."""

    _board: _Board | None = None

    def _repr_html_(self) -> str:
        rows = [(*position, value) for (position, value), _ in zip(self.items(), range(MOST_SHOWN))]
        return _show(self._board, rows, len(self), True)


@dataclass(frozen=True)
class Proof:
    """An automaton that accepts just the losing positions, and a program that defines ``losing`` if one was found."""

    automaton: Automaton
    formula: str | None

    def _repr_html_(self) -> str:
        formula = html_table(["Formula"], [[line] for line in self.formula.splitlines()]) if self.formula else ""
        return formula + self.automaton._repr_html_()


@dataclass(frozen=True)
class Solution:
    """Whether the player about to move wins, and every position that a winning move leaves, sorted."""

    winning: bool
    moves: list[tuple[int, ...]]


def _rule(text: str, symmetric: bool, misere: bool, block: SupportsIndex) -> tuple[str, bool, bool, int]:
    return text, bool(symmetric), bool(misere), integer(block)


def losing(
    rule: str, to: SupportsIndex = 20, *, symmetric: bool = False, misere: bool = False, block: SupportsIndex = 0
) -> Losing:
    """The losing positions with no pile above `to`, in dictionary order.

    >>> zeckon.rules.losing("(k,0), (k,k), (k,2k)", 10, symmetric=True)
    [(0, 0), (1, 3), (2, 6), (4, 5), (7, 10)]
    """
    game = _rule(rule, symmetric, misere, block)
    found = Losing(_native.rules_losing(game, integer(to)))
    found._board = _board(game, to, len(found))
    return found


def grundy(
    rule: str, to: SupportsIndex = 20, *, symmetric: bool = False, misere: bool = False, block: SupportsIndex = 0
) -> Values:
    """The Grundy value of each position with no pile above `to`.

    >>> zeckon.rules.grundy("k^2", 4)
    {(0,): 0, (1,): 1, (2,): 0, (3,): 1, (4,): 2}
    """
    game = _rule(rule, symmetric, misere, block)
    found = Values(_native.rules_grundy(game, integer(to)))
    found._board = _board(game, to, len(found))
    return found


def plot(
    rule: str,
    size: SupportsIndex = 60,
    *,
    grundy: bool = False,
    symmetric: bool = False,
    misere: bool = False,
    block: SupportsIndex = 0,
) -> Picture:
    """The board of one or two piles, with its losing positions marked. `grundy` colours each cell by its value."""
    return Picture(_native.rules_plot(_rule(rule, symmetric, misere, block), size, grundy))


def prove(
    rule: str,
    *,
    numeration: str | SupportsIndex | None = None,
    symmetric: bool = False,
    misere: bool = False,
    block: SupportsIndex = 0,
) -> Proof:
    """Finds an automaton for all losing positions and proves it, or raises `zeckon.UndecidedError`.

    >>> zeckon.rules.prove("(k,0), (k,k)", symmetric=True).automaton.accepts(16, 26)
    True
    """
    return Proof(*_native.rules_prove(_rule(rule, symmetric, misere, block), system_name(numeration)))


def solve(
    rule: str, *piles: SupportsIndex, symmetric: bool = False, misere: bool = False, block: SupportsIndex = 0
) -> Solution:
    """The verdict and every winning move, at any size if `prove` succeeds. The last proof is kept for later calls.

    >>> zeckon.rules.solve("(k,0), (k,k)", 10**30, 10**30 + 5, symmetric=True)
    Solution(winning=True, moves=[(8, 13)])
    """
    return Solution(*_native.rules_solve(_rule(rule, symmetric, misere, block), list(piles)))

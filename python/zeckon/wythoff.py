"""Wythoff's game and the Wythoff array.

There are two piles. A move takes any number from one pile, or amounts that differ by less than `a` from both. The
player who takes the last counter wins, or loses if `misere` is true.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, SupportsIndex

from . import _native
from ._display import Picture

__all__ = ["Location", "Solution", "array", "grundy", "locate", "pair", "partner", "plot", "solve"]


@dataclass(frozen=True)
class Solution:
    """Whether the player about to move wins, and every position that a winning move leaves, sorted."""

    winning: bool
    moves: list[tuple[int, int]]


@dataclass(frozen=True)
class Location:
    """The losing pair that holds a number, and the number's cell in the Wythoff array."""

    side: Literal["lower", "upper"]
    index: int
    partner: int
    row: int
    column: int


def pair(k: SupportsIndex, a: SupportsIndex = 1, misere: bool = False) -> tuple[int, int]:
    """The k-th losing position, from k = 0. In the usual game it is floor(k*phi), and that plus k.

    >>> zeckon.wythoff.pair(10)
    (16, 26)
    """
    return _native.wythoff_pair(k, a, misere)


def partner(pile: SupportsIndex, a: SupportsIndex = 1, misere: bool = False) -> int:
    """The one pile that makes a losing position together with `pile`.

    >>> zeckon.wythoff.partner(26)
    16
    """
    return _native.wythoff_partner(pile, a, misere)


def solve(x: SupportsIndex, y: SupportsIndex, a: SupportsIndex = 1, misere: bool = False) -> Solution:
    """The verdict on piles of x and y, and every winning move.

    >>> zeckon.wythoff.solve(5, 8)
    Solution(winning=True, moves=[(4, 7), (5, 3)])
    """
    return Solution(*_native.wythoff_solve(x, y, a, misere))


def grundy(x: SupportsIndex, y: SupportsIndex, a: SupportsIndex = 1, misere: bool = False) -> int:
    """The Grundy value, for piles up to 5000. The table is kept for later calls.

    >>> zeckon.wythoff.grundy(5, 8)
    2
    """
    return _native.wythoff_grundy(x, y, a, misere)


def locate(n: SupportsIndex) -> Location:
    """The losing pair and the cell of the Wythoff array that hold n >= 1.

    >>> zeckon.wythoff.locate(26)
    Location(side='upper', index=10, partner=16, row=3, column=4)
    """
    return Location(*_native.wythoff_locate(n))


def array(row: SupportsIndex, column: SupportsIndex) -> int:
    """An entry of the Wythoff array. Rows and columns count from 1.

    >>> zeckon.wythoff.array(3, 4)
    26
    """
    return _native.wythoff_array(row, column)


def plot(size: SupportsIndex = 60, *, grundy: bool = False, a: SupportsIndex = 1, misere: bool = False) -> Picture:
    """The board, with its losing positions marked. `grundy` colours each cell by its value."""
    return Picture(_native.wythoff_plot(size, grundy, a, misere))

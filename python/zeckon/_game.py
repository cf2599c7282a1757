"""Sums of games."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from . import _native


class Move(NamedTuple):
    """A move in a sum: its part, counted from 1, and that part's piles afterwards."""

    part: int
    to: tuple[int, ...]


@dataclass(frozen=True)
class GameSolution:
    """Who wins a sum of games, and how. `grundy` is None for a single winning game that is too large for a table."""

    winning: bool
    grundy: int | None
    moves: list[Move]


def game(text: str) -> GameSolution:
    """Solves a sum of ``nim(PILE)``, ``nim(PILE, CAP)``, ``wythoff(X, Y)`` and ``heap(N)``.

    A part may also be ``rules("RULE", PILE, ...)`` or ``symmetric("RULE", PILE, ...)``.

    >>> zeckon.game("wythoff(10, 20) + heap(7)")
    GameSolution(winning=True, grundy=27, moves=[Move(part=1, to=(10, 12))])
    """
    winning, grundy, moves = _native.game(text)
    return GameSolution(winning, grundy, [Move(*move) for move in moves])

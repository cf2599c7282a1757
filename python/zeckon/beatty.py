"""Beatty sequences: floor(n*alpha) for n = 1, 2, 3, ..."""

from __future__ import annotations

from dataclasses import dataclass
from typing import SupportsIndex

from . import _native
from ._real import Real, RealLike, exact

__all__ = ["Location", "complement", "locate", "sum", "term"]


@dataclass(frozen=True)
class Location:
    """Whether a number is in the sequence or else in its complement, and its index there, from 1."""

    member: bool
    index: int


def term(alpha: RealLike, n: SupportsIndex, shift: RealLike | None = None) -> int:
    """floor(n*alpha + shift).

    >>> zeckon.beatty.term("sqrt(2)", 10**20)
    141421356237309504880
    """
    return _native.beatty_term(exact(alpha), n, None if shift is None else exact(shift))


def sum(alpha: RealLike, n: SupportsIndex) -> int:
    """The sum of the first n terms, which are not visited.

    >>> zeckon.beatty.sum("phi", 5)
    22
    """
    return _native.beatty_sum(exact(alpha), n)


def complement(alpha: RealLike) -> Real:
    """The beta whose sequence has the positive integers that the sequence of an irrational alpha > 1 lacks.

    If no theorem says that alpha is irrational, that is proved for the integers below 10^30.

    >>> zeckon.beatty.complement("phi") == zeckon.Real("phi^2")
    True
    """
    return _native.beatty_complement(exact(alpha))


def locate(alpha: RealLike, number: SupportsIndex) -> Location:
    """Finds a positive integer in the sequence of an irrational alpha > 1, or in its complement.

    >>> zeckon.beatty.locate("phi", 26)
    Location(member=False, index=10)
    """
    return Location(*_native.beatty_locate(exact(alpha), number))

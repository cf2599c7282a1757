"""The numerations whose weights keep a linear recurrence.

`system` is one of these:

- "zeckendorf": weights 1, 2, 3, 5, ... from the right, with no 11
- "lazy": the same weights, with no 00
- "nega": weights 1, -1, 2, -3, 5, ... with no 11, for integers of either sign
- "lucas": weights 2, 1, 3, 4, 7, ..., taken greedily
- "phi": powers of phi on both sides of a point, with no 11
- "code": the Fibonacci code, which is the Zeckendorf digits backwards and then a 1
- "tribonacci", "narayana", "pell", a base, or the coefficients of a Pisot recurrence such as "2,2"
"""

from __future__ import annotations

from typing import SupportsIndex

from . import _native
from ._numbers import system_name

__all__ = ["decode", "encode", "indices", "terms"]


def encode(n: SupportsIndex, system: str | SupportsIndex) -> str:
    """The digits of n.

    >>> zeckon.numeration.encode(5, "phi")
    '1000.1001'
    >>> zeckon.numeration.encode(100, "tribonacci")
    '10010110'
    """
    return _native.encode(n, system_name(system))


def decode(digits: str, system: str | SupportsIndex, *, loose: bool = False) -> int:
    """The number that `digits` stand for. With `loose`, they may break the system's rules.

    >>> zeckon.numeration.decode("1000.1001", "phi")
    5
    """
    return _native.decode(digits, system_name(system), loose)


def indices(n: SupportsIndex, system: str | SupportsIndex) -> list[int]:
    """The index of the weight of each digit of n that is not 0, in the order of the digits.

    >>> zeckon.numeration.indices(5, "phi")
    [3, -1, -4]
    """
    return _native.indices(n, system_name(system))


def terms(n: SupportsIndex, system: str | SupportsIndex) -> list[int]:
    """The terms that add up to n. The limit on digits applies to all of them together.

    >>> zeckon.numeration.terms(13, "lucas")
    [11, 2]
    """
    return _native.terms(n, system_name(system))

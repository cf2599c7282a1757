"""Where floating point gets floor(n*alpha), a whole formula in n or a piece of code wrong.

Every range includes both `start` and `to`. A search that cannot finish raises `zeckon.LimitError`, which says how far
it came.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, SupportsIndex

from . import _native, _real
from ._errors import InputError
from ._numbers import integer
from ._real import RealLike

__all__ = ["Failure", "Needed", "Shift", "Study", "binet", "count", "failures", "first", "needed", "shift"]


@dataclass(frozen=True)
class Failure:
    """An n that comes out wrong. `computed` is a float only if it is an infinity or NaN.

    It is "undefined" for code whose behaviour is undefined, and "exception" for code that throws one.
    """

    n: int
    exact: int
    computed: int | float | Literal["undefined", "exception"]


@dataclass(frozen=True)
class Needed:
    """The least precision that is right over a range.

    `bits` is the width of a binary significand. `decimals` counts the places of alpha, cut toward zero, and `constant`
    is the shortest decimal that can replace alpha; both assume an exact product. `relapses` lists those of the next
    16 widths that are wrong again, each with the n at which it is.
    """

    bits: int
    decimals: int | None
    constant: Fraction | None
    relapses: list[tuple[int, int]]


@dataclass(frozen=True)
class Shift:
    """``(n * multiplier + offset) >> shift``, the bits that it needs, and the same in C if a type is wide enough."""

    multiplier: int
    shift: int
    product_bits: int
    c: str | None
    offset: int = 0


def _width(value: SupportsIndex | None) -> int | None:
    if value is not None and integer(value) < 0:
        raise InputError("a precision cannot be negative")
    # The library's limits are far below this cap, and it reports them.
    return None if value is None else min(integer(value), 2**32 - 1)


class Study:
    """A number alpha, which stands for floor(n*alpha), or a formula in n, as some arithmetic computes it.

    The arithmetic is f64 unless one of these is given: `float`, a name such as "f32", "d64" or "exact"; `bits` or
    `digits`, the width of a binary or decimal significand; `decimals`, the places to which alpha is cut. `constant`
    replaces alpha, and is multiplied exactly unless a format is given. `exact` is the formula for the true value.

    `language` reads alpha as code in "c", "c++", "java", "javascript" or "python", and `type` names the type of its
    variable.

    >>> zeckon.precision.Study("phi", digits=10).first()
    Failure(n=46368, exact=75024, computed=75025)
    >>> zeckon.precision.Study("(int)(n*n*0.5)", language="java", type="int").first().n
    46341
    """

    def __init__(
        self,
        alpha: RealLike,
        *,
        float: str | None = None,
        bits: SupportsIndex | None = None,
        digits: SupportsIndex | None = None,
        decimals: SupportsIndex | None = None,
        constant: RealLike | None = None,
        exact: str | None = None,
        language: str | None = None,
        type: str | None = None,
    ) -> None:
        self._code = language, type
        self._alpha, self._exact, self._float = _real.exact(alpha), exact, float
        self._constant = None if constant is None else _real.exact(constant)
        self._widths = _width(bits), _width(digits), _width(decimals)

    def at(self, n: SupportsIndex) -> Failure | None:
        """The failure at n, or None if n comes out right."""
        found = _native.precision_at(self, n)
        return None if found is None else Failure(*found)

    def first(self, *, start: SupportsIndex = 1, to: SupportsIndex | None = None) -> Failure | None:
        """The first failure, or None if there is proved to be none."""
        found = _native.precision_first(self, start, to)
        return None if found is None else Failure(*found)

    def safe_to(self, *, start: SupportsIndex = 1, to: SupportsIndex | None = None) -> int | None:
        """The n up to which any math library that is good to one unit in the last place is proved right.

        It is None if the formula needs no such library.
        """
        return _native.precision_safe_to(self, start, to)

    def count(self, to: SupportsIndex, *, start: SupportsIndex = 1) -> int:
        """How many n are wrong."""
        return _native.precision_count(self, start, to)

    def failures(self, to: SupportsIndex, *, start: SupportsIndex = 1) -> list[int]:
        """Each wrong n, in ascending order."""
        return _native.precision_list(self, start, to)


def first(
    alpha: RealLike, *, start: SupportsIndex = 1, to: SupportsIndex | None = None, **options: Any
) -> Failure | None:
    """The first failure, or None if there is proved to be none. The options are those of `Study`.

    >>> zeckon.precision.first("floor(log(n)/log(10))", float="f64")
    Failure(n=1000, exact=3, computed=2)
    """
    return Study(alpha, **options).first(start=start, to=to)


def count(alpha: RealLike, to: SupportsIndex, *, start: SupportsIndex = 1, **options: Any) -> int:
    """How many n are wrong. The options are those of `Study`.

    >>> zeckon.precision.count("phi", 10**12)
    93930144
    """
    return Study(alpha, **options).count(to, start=start)


def failures(alpha: RealLike, to: SupportsIndex, *, start: SupportsIndex = 1, **options: Any) -> list[int]:
    """Each wrong n, in ascending order. The options are those of `Study`.

    >>> zeckon.precision.failures("phi", 2 * 10**8)
    [102334155, 141422324, 180510493]
    """
    return Study(alpha, **options).failures(to, start=start)


def needed(
    alpha: RealLike,
    to: SupportsIndex,
    *,
    exact: str | None = None,
    language: str | None = None,
    type: str | None = None,
) -> Needed:
    """The least precision that gets every n from 1 to `to` right.

    >>> bits = zeckon.precision.needed("phi", 10**9).bits
    >>> zeckon.precision.first("phi", to=10**9, bits=bits) is None
    True
    """
    return Needed(*_native.precision_needed(Study(alpha, exact=exact, language=language, type=type), to))


def shift(alpha: RealLike, to: SupportsIndex, *, start: SupportsIndex = 0, language: str | None = None) -> Shift | None:
    """The least shift, and then the least multiplier, that give floor(n*alpha) over the range. None if none does.

    A formula such as "floor(n*pi + 1/3)" gets an offset too.

    >>> found = zeckon.precision.shift(Fraction(1, 7), 2**32 - 1)
    >>> found.multiplier, found.shift
    (4908534053, 35)
    """
    found = _native.precision_shift(Study(alpha, language=language), start, to)
    return None if found is None else Shift(*found[0], found[1])


def binet(float: str = "f64") -> Failure:
    """The first n at which round(phi**n / sqrt(5)) is not F(n).

    >>> zeckon.precision.binet("f64").n
    71
    """
    return Failure(*_native.precision_binet(float))

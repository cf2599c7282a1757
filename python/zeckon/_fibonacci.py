"""Fibonacci and Lucas numbers."""

from __future__ import annotations

from typing import SupportsIndex

from . import _native


def fib(n: SupportsIndex, mod: SupportsIndex | None = None) -> int:
    """The Fibonacci number F(n), for n of either sign. With `mod`, its remainder, for n of any length.

    >>> zeckon.fib(100)
    354224848179261915075
    >>> zeckon.fib(10**100, mod=1000)
    875
    """
    return _native.fibonacci_term(False, n, mod)


def lucas(n: SupportsIndex, mod: SupportsIndex | None = None) -> int:
    """The Lucas number L(n), for n of either sign. With `mod`, its remainder, for n of any length.

    >>> zeckon.lucas(10)
    123
    """
    return _native.fibonacci_term(True, n, mod)


def fib_index(n: SupportsIndex) -> tuple[int, bool]:
    """The largest k with F(k) <= n, and whether they are equal.

    >>> zeckon.fib_index(100)
    (11, False)
    """
    return _native.fibonacci_index(False, n)


def lucas_index(n: SupportsIndex) -> tuple[int, bool]:
    """The index of the largest Lucas number that is at most n, and whether they are equal.

    >>> zeckon.lucas_index(123)
    (10, True)
    """
    return _native.fibonacci_index(True, n)


def fib_leading(n: SupportsIndex, count: SupportsIndex) -> tuple[int, int]:
    """The first `count` digits of F(n), and how many digits it has, for n of any length.

    >>> zeckon.fib_leading(10**18, 10)
    (2628978818, 208987640249978734)
    """
    return _native.fibonacci_leading(False, n, count)


def lucas_leading(n: SupportsIndex, count: SupportsIndex) -> tuple[int, int]:
    """The first `count` digits of L(n), and how many digits it has, for n of any length."""
    return _native.fibonacci_leading(True, n, count)

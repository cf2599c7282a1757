"""Proofs of statements, and of the recurrences of sequences."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import SupportsIndex

from . import _native
from ._numbers import integer, system_name
from ._real import Real


@dataclass(frozen=True)
class Proof:
    """The verdict on a statement, which is also its truth value. A counterexample gives the outermost variables.

    `reason` says why a statement about linear recurrences is true.
    """

    true: bool
    counterexample: dict[str, int] | None
    reason: str | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.true


@dataclass(frozen=True)
class Recurrence:
    """a(n) = c[0]*a(n-1) + c[1]*a(n-2) + ..., for the `coefficients` c, after the `initial` terms from `start`.

    The three texts read back in as programs. `closed_form` holds from the index `closed_form_start`, and is None unless
    each root is rational or quadratic.
    """

    coefficients: list[int | Fraction | Real]
    start: int
    initial: list[int | Fraction | Real]
    program: str
    generating_function: str
    closed_form: str | None
    closed_form_start: int | None


def prove(statement: str, *, numeration: str | SupportsIndex | None = None) -> Proof:
    """Decides a statement about the integers from 0. A free variable stands for all of them.

    `numeration` is needed only if the statement does not show it: "zeckendorf", "tribonacci", "narayana", "pell", a
    base, or the coefficients of a recurrence such as "2,2".

    >>> bool(zeckon.prove("F(n+1)*F(n-1) - F(n)^2 == (-1)^n"))
    True
    >>> zeckon.prove("A(n) < n + 5")
    Proof(true=False, counterexample={'n': 9})
    """
    true, counterexample, reason = _native.prove(statement, system_name(numeration))
    return Proof(true, None if counterexample is None else dict(counterexample), reason)


def recurrence(sequence: str, start: SupportsIndex = 0) -> Recurrence:
    """The least linear recurrence of a formula in n, a program or a generating function. It is proved, not guessed.

    >>> found = zeckon.recurrence("F(n)^2")
    >>> found.coefficients, found.initial
    ([2, 2, -1], [0, 1, 1])
    """
    coefficients, initial, program, series, closed = _native.recurrence(sequence, start)
    return Recurrence(coefficients, integer(start), initial, program, series, *(closed or (None, None)))

"""Expressions and programs."""

from __future__ import annotations

import sys
from typing import Any

from . import _native
from ._errors import InputError
from ._values import argument


def eval(text: str, /, **variables: Any) -> Any:
    """The exact value of an expression or a program, in which each keyword argument is a variable.

    A number is an int or a Fraction if it is proved to be one, and otherwise a `Real`. A vector is a list, a map is a
    dict, and the other values are a `Matrix`, a `Mod`, a `Complex`, a `Polynomial`, a `Series` or a `RationalFunction`.
    A variable may be any of these. What the program prints goes to stdout when it ends.

    >>> zeckon.eval("7/2")
    Fraction(7, 2)
    >>> zeckon.eval("sum(k = 1, n, A(k))", n=10**6)
    809017303391
    """
    value, printed = _native.execute(text, [(name, argument(x)) for name, x in variables.items()], True)
    if value is None:
        raise InputError("the program has no value; zeckon.run returns what it prints")
    if printed:
        sys.stdout.write(printed)
    return value


def run(text: str, /, **variables: Any) -> str:
    """Runs a program, in which each keyword argument is a variable, and returns what it prints.

    >>> zeckon.run('for(n = 1, m, print1(F(n), " "))', m=6)
    '1 1 2 3 5 8 '
    """
    return _native.execute(text, [(name, argument(x)) for name, x in variables.items()], False)[1]

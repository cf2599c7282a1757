"""Exact arithmetic for the mathematics of the golden ratio, on numbers of millions of digits.

Functions take and return int and Fraction, and refuse a float. Bad input raises a ValueError, and work past a limit
raises `LimitError`. A long call releases the GIL, and Ctrl-C stops it.

>>> zeckon.wythoff.pair(10**20)
(161803398874989484820, 261803398874989484820)
"""

import os as _os

from . import _native, beatty, nim, numeration, oeis, ostrowski, precision, rules, wythoff, zeckendorf
from ._automaton import Automaton, automaton
from ._cf import ContinuedFraction, cf, convergents
from ._digraph import BestSet, Digraph, SetCheck
from ._display import Picture
from ._errors import InputError, InputTypeError, LimitError, UndecidedError, UnverifiedWarning, VerificationError
from ._fibonacci import fib, fib_index, fib_leading, lucas, lucas_index, lucas_leading
from ._game import GameSolution, Move, game
from ._programs import eval, run
from ._proof import Proof, Recurrence, prove, recurrence
from ._real import Real
from ._settings import clear_caches, limits, reading, verify
from ._table import Table, table
from ._values import Complex, Matrix, Mod, Polynomial, RationalFunction, Series

__version__ = _native.VERSION

__all__ = [
    "Automaton",
    "BestSet",
    "Complex",
    "ContinuedFraction",
    "Digraph",
    "GameSolution",
    "InputError",
    "InputTypeError",
    "LimitError",
    "Matrix",
    "Mod",
    "Move",
    "Picture",
    "Polynomial",
    "Proof",
    "RationalFunction",
    "Real",
    "Recurrence",
    "Series",
    "SetCheck",
    "Table",
    "UndecidedError",
    "UnverifiedWarning",
    "VerificationError",
    "automaton",
    "beatty",
    "cf",
    "clear_caches",
    "convergents",
    "eval",
    "fib",
    "fib_index",
    "fib_leading",
    "game",
    "limits",
    "lucas",
    "lucas_index",
    "lucas_leading",
    "nim",
    "numeration",
    "oeis",
    "ostrowski",
    "precision",
    "prove",
    "reading",
    "recurrence",
    "rules",
    "run",
    "table",
    "verify",
    "wythoff",
    "zeckendorf",
]

if hasattr(_os, "register_at_fork"):
    _os.register_at_fork(after_in_child=_native.after_fork)

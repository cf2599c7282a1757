"""The values of programs that have no type in Python, and the passing of values to programs."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from . import _native
from ._display import MOST_SHOWN, html_table
from ._errors import InputError, InputTypeError
from ._numbers import integer
from ._real import exact
from ._settings import Settings, current, using


@dataclass(frozen=True)
class _Text:
    text: str


@dataclass(frozen=True)
class _Built:
    """The value of `formula`, in which ``$`` is the vector of the `parts`."""

    formula: str
    variable: str | None
    parts: list[object]


def _built(formula: str, parts: Iterable[Any], variable: str | None = None) -> _Built:
    if variable is not None and not (variable.isascii() and variable.isidentifier()):
        raise InputError(f"{variable!r} cannot be the name of a variable")
    return _Built(formula, variable, [_Text(part) if isinstance(part, str) else argument(part) for part in parts])


def argument(value: Any) -> object:
    """A value in one of the forms that the native module reads. A str that stands alone is an expression."""
    if isinstance(value, _Algebraic):
        return value._built()
    if isinstance(value, Mapping):
        return _built("Map(matrix(#$, 2, i, j, $[i][j]))" if value else "Map()", value.items())
    if isinstance(value, float) and math.isinf(value):
        return _built("oo" if value > 0 else "-oo", [])
    if isinstance(value, (list, tuple, range)):
        return _built("$", value)
    return argument(value.tolist()) if getattr(value, "ndim", 0) else exact(value)


def _apply(formula: str, *operands: object) -> Any:
    variables = [(name, argument(operand)) for name, operand in zip(("first", "second"), operands)]
    with using(Settings(notation="gp", limits=current().limits)):
        return _native.execute(formula, variables, True)[0]


def _operate(formula: str, first: object, second: object) -> Any:
    if any(isinstance(own, (str, list, tuple, dict)) and not isinstance(own, Matrix) for own in (first, second)):
        return NotImplemented
    return _apply(formula, first, second)


def _keep_coefficients(owner: object, coefficients: Iterable[Any]) -> None:
    if isinstance(coefficients, (str, Mapping, Set)):
        raise InputTypeError("expected the coefficients in order, from the lowest power up")
    object.__setattr__(owner, "coefficients", list(coefficients))


class _Algebraic:
    """The operators of the language, on a value that can be passed to it."""

    def _built(self) -> _Built:
        raise NotImplementedError

    def __add__(self, other: object) -> Any:
        return _operate("first + second", self, other)

    def __radd__(self, other: object) -> Any:
        return _operate("first + second", other, self)

    def __sub__(self, other: object) -> Any:
        return _operate("first - second", self, other)

    def __rsub__(self, other: object) -> Any:
        return _operate("first - second", other, self)

    def __mul__(self, other: object) -> Any:
        return _operate("first * second", self, other)

    def __rmul__(self, other: object) -> Any:
        return _operate("first * second", other, self)

    def __truediv__(self, other: object) -> Any:
        return _operate("first / second", self, other)

    def __rtruediv__(self, other: object) -> Any:
        return _operate("first / second", other, self)

    def __pow__(self, other: object) -> Any:
        return _operate("first ^ second", self, other)

    def __mod__(self, other: object) -> Any:
        return _operate("first % second", self, other)

    def __floordiv__(self, other: object) -> Any:
        return _operate("first \\ second", self, other)

    def __neg__(self) -> Any:
        return _apply("-first", self)

    def __bool__(self) -> bool:
        return bool(_apply("first != 0", self))

    def __eq__(self, other: object) -> bool:
        try:
            return bool(_operate("first == second", self, other) == 1)
        except InputTypeError:
            if isinstance(other, (float, complex)):
                raise
            return NotImplemented

    def __str__(self) -> str:
        return str(_apply("Str(first)", self))


@dataclass(frozen=True, eq=False)
class Mod(_Algebraic):
    """A residue. Its modulus is a positive integer or a polynomial, and ``int`` gives its least representative.

    >>> zeckon.Mod(2, 7) ** -1
    Mod(value=4, modulus=7)
    """

    value: Any
    modulus: Any

    def _built(self) -> _Built:
        return _built("Mod($[1], $[2])", [self.value, self.modulus])

    def __int__(self) -> int:
        return integer(_apply("lift(first)", self))


@dataclass(frozen=True, eq=False)
class Complex(_Algebraic):
    """The exact number a + b*i. With another negative `discriminant`, its ``quadgen`` is in the place of i.

    >>> zeckon.eval("(1 + 2*I)^2")
    Complex(a=-3, b=4, discriminant=-4)
    """

    a: Any
    b: Any
    discriminant: int = -4

    def _built(self) -> _Built:
        return _built("$[1] + $[2]*quadgen($[3])", [self.a, self.b, self.discriminant])

    def __complex__(self) -> complex:
        generator = complex(self.discriminant % 2, math.sqrt(-self.discriminant)) / 2
        return float(self.a) + float(self.b) * generator


@dataclass(frozen=True, eq=False)
class Polynomial(_Algebraic):
    """A polynomial, by its coefficients from the constant up. Calling it puts a value in the place of its variable.

    >>> p = zeckon.eval("(1 + x)^3")
    >>> p.coefficients, p(10), str(p - 1)
    ([1, 3, 3, 1], 1331, 'x^3 + 3*x^2 + 3*x')
    """

    coefficients: Sequence[Any]
    variable: str = "x"

    def __post_init__(self) -> None:
        _keep_coefficients(self, self.coefficients)

    def _built(self) -> _Built:
        # The coefficients may have variables that the program has put before this one.
        formula = "Polrev($)" if self.variable == "x" else f"subst(Polrev($), 'x, '{self.variable})"
        return _built(formula, self.coefficients, self.variable)

    def __call__(self, value: object) -> Any:
        return _apply(f"subst(first, '{self.variable}, second)", self, value)


@dataclass(frozen=True, eq=False)
class Series(_Algebraic):
    """A power series, by its known coefficients from the exponent `valuation` up.

    >>> zeckon.eval("x/(1 - x - x^2) + O(x^6)")
    Series(coefficients=[1, 1, 2, 3, 5], valuation=1, variable='x')
    """

    coefficients: Sequence[Any]
    valuation: int = 0
    variable: str = "x"

    def __post_init__(self) -> None:
        _keep_coefficients(self, self.coefficients)

    def _built(self) -> _Built:
        x, valuation = f"'{self.variable}", integer(self.valuation)
        return _built(f"(Polrev($, {x}) + O({x}^#$)) * {x}^({valuation})", self.coefficients, self.variable)


@dataclass(frozen=True, eq=False)
class RationalFunction(_Algebraic):
    """A quotient of two polynomials.

    >>> print(zeckon.eval("1/(x - 1) + 1").numerator)
    x
    """

    numerator: Polynomial
    denominator: Polynomial

    def _built(self) -> _Built:
        return _built("$[1]/$[2]", [self.numerator, self.denominator])

    def __call__(self, value: object) -> Any:
        return _apply("first / second", self.numerator(value), self.denominator(value))


class Matrix(_Algebraic, list[list[Any]]):
    """A list of rows, with the arithmetic of a matrix. ``*`` and ``@`` are the product. `columns` is for no rows.

    ``@`` also takes a plain list: as a column on its right, and as a row on its left.

    >>> step = zeckon.Matrix([[1, 1], [1, 0]])
    >>> zeckon.eval("M^10", M=step), step @ step + step
    (Matrix([[89, 55], [55, 34]]), Matrix([[3, 2], [2, 1]]))
    """

    def __init__(self, rows: Iterable[Iterable[Any]] = (), columns: int = 0) -> None:
        super().__init__(map(list, rows))
        self._columns = integer(columns)

    def _built(self) -> _Built:
        if len({len(row) for row in self}) > 1:
            raise InputError("the rows of a matrix must have one length")
        return _built(f"matrix(#$, {len(self[0]) if self else self._columns}, i, j, $[i][j])", self)

    def __matmul__(self, other: list[Any] | tuple[Any, ...]) -> Any:
        if isinstance(other, Matrix):
            return self * other
        return _apply("first * second~", self, other) if isinstance(other, (list, tuple)) else NotImplemented

    def __rmatmul__(self, other: list[Any] | tuple[Any, ...]) -> Any:
        return _apply("first * second", other, self) if isinstance(other, (list, tuple)) else NotImplemented

    def __iadd__(self, other: object) -> Any:
        return self + other

    def __imul__(self, other: object) -> Any:
        return self * other

    def __eq__(self, other: object) -> bool:
        return list.__eq__(self, other)

    def __bool__(self) -> bool:
        return len(self) > 0

    def __repr__(self) -> str:
        return f"Matrix({super().__repr__()})"

    def _repr_html_(self) -> str:
        width = max(map(len, self), default=0)
        caption = f"The corner of {len(self)} × {width} entries" if max(len(self), width) > MOST_SHOWN else ""
        return html_table([], (row[:MOST_SHOWN] for row in self[:MOST_SHOWN]), caption)


def _key(value: Any) -> Any:
    return tuple(map(_key, value)) if type(value) is list else value


def mapping(entries: list[list[Any]]) -> dict[Any, Any]:
    """The dict of a map. A vector as a key is a tuple."""
    refusal = InputError("the keys of this map cannot be those of a dict; Mat(m) gives them as rows")
    try:
        result = {_key(key): value for key, value in entries}
    except TypeError:
        raise refusal from None
    if len(result) < len(entries):
        raise refusal
    return result

"""Reads integers and fractions from the caller's objects, and builds fractions."""

from __future__ import annotations

import numbers
import operator
from fractions import Fraction
from typing import Any, Protocol, SupportsIndex, Union, overload

from ._errors import InputTypeError


class HasRatio(Protocol):
    @property
    def numerator(self) -> SupportsIndex: ...
    @property
    def denominator(self) -> SupportsIndex: ...


Rational = Union[SupportsIndex, HasRatio]


def refusal(value: object, wanted: str) -> InputTypeError:
    """The error for a value that is not of the type `wanted`."""
    text = f"expected {wanted}, but got {type(value).__name__}"
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
        text += (
            ". A float is refused because it may already be rounded: 1e23 is not 10**23, and 0.1 is not 1/10."
            " Pass an int, or a Fraction where a fraction is allowed"
        )
    return InputTypeError(text)


def integer(value: Any) -> int:
    """The plain int of anything with ``__index__``."""
    try:
        return int(operator.index(value))
    except TypeError:
        raise refusal(value, "an integer") from None


def ratio(value: Any) -> tuple[int, int]:
    """The numerator and the denominator of an integer or a fraction."""
    if hasattr(value, "denominator"):
        return integer(value.numerator), integer(value.denominator)
    if hasattr(value, "__index__"):
        return integer(value), 1
    raise refusal(value, "an exact number")


@overload
def system_name(system: str | SupportsIndex) -> str: ...
@overload
def system_name(system: None) -> None: ...
def system_name(system: str | SupportsIndex | None) -> str | None:
    """The name of a numeration, which may be given as a base."""
    return system if system is None or isinstance(system, str) else str(integer(system))


class _LowestTerms:
    def __init__(self, numerator: int, denominator: int) -> None:
        self.numerator, self.denominator = numerator, denominator


numbers.Rational.register(_LowestTerms)


def fraction(numerator: int, denominator: int) -> Fraction:
    """A fraction that is already in lowest terms. Fraction copies another Rational without its quadratic gcd."""
    parts: Any = _LowestTerms(numerator, denominator)
    return Fraction(parts)

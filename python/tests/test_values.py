"""The values of programs, on their way into Python and back."""

import math
import pickle
from fractions import Fraction

import numpy
import pytest
import zeckon
from zeckon import Complex, Matrix, Mod, Polynomial, Series

TEXTS = [
    "Mod(3, 7)",
    "Mod(x, x^2 - x - 1)^10",
    "Mod(2, 10^30)*x^2 + 1",
    "1/2 - 3*I",
    "2 + quadgen(-3)",
    "x^3/2 - 10^30*x",
    "(1 + x + y)^3",
    "'t; 's; (1 + 't + 2*'s)^2",
    "0*x",
    "exp(x + O(x^5))",
    "1/(x^2 + x^3) + O(x^3)",
    "1 + O('q^4)",
    "O(x^3)",
    "O(x^-2)",
    "(1 + x)/(1 - x - x^2)",
    "1/(1 - x*y)",
    "[1, 2; 3, x]",
    "Mat([1, 2])",
    "matrix(0, 0)",
    "factor(1)",
    '[1, "sqrt(2)", [oo, -oo], []]',
    'Map([1, "one"; "two", 2; [3, 4], Mod(1, 2)])',
    "Map(Mat([1, 2]))",
    "Map()",
]


@pytest.mark.parametrize("text", TEXTS)
def test_a_value_comes_back_as_it_was(text):
    *setup, last = text.split("; ") if text.startswith("'") else [text]
    value = pickle.loads(pickle.dumps(zeckon.eval(text)))
    assert zeckon.eval("Str(v)", v=value) == zeckon.eval("; ".join([*setup, f"Str({last})"]))


def test_values_have_plain_parts():
    assert zeckon.eval("[1, 2; 3, 4/3]") == [[1, 2], [3, Fraction(4, 3)]]
    assert zeckon.eval('Map(["a", 1; [2, 3], oo])') == {"a": 1, (2, 3): math.inf}
    assert zeckon.eval("[List([1]), [2]~, Vecsmall([3])]") == [[1], [2], [3]]
    series = zeckon.eval("2/x + x + O(x^3)")
    assert (series.valuation, series.coefficients) == (-1, [2, 0, 1, 0])
    assert complex(zeckon.eval("quadgen(-3)")) == pytest.approx(complex(0.5, math.sqrt(3) / 2))
    assert zeckon.eval("vecsum(v) + matdet(M)", v=numpy.arange(5), M=Matrix([[2, 0], [0, 3]])) == 16


def test_operators_are_those_of_the_language():
    x = Polynomial([0, 1])
    assert int(Mod(2, 10**9 + 7) ** 10**18) == pow(2, 10**18, 10**9 + 7)
    assert Mod(8, 5) == Mod(3, 5) == 3
    assert (x + 1) * (x - 1) - x**2 == -1
    assert not x - x
    assert (x**3 + 2) % (x - 1) == 3
    assert Polynomial(iter([1, 1])) - x == 1
    assert 2 * Matrix([[1, 2]]) + Matrix([[1, 1]]) == [[3, 5]]
    assert (x / (1 - x - x**2) + Series([], 7)).coefficients == [1, 1, 2, 3, 5, 8]
    assert (1 / (1 - x))(Fraction(1, 3)) == Fraction(3, 2)
    assert (x * zeckon.Real("sqrt(2)")) ** 2 == 2 * x**2
    assert Complex(0, 1) ** 2 == -1
    assert x not in (None, "x", [0, 1])


def test_a_variable_is_the_same_in_an_argument_and_in_the_program():
    p, q = Polynomial([0, 1], "s"), Polynomial([0, 1], "t")
    assert zeckon.eval("'u; 't; 's; [p - 's, q - 't, p == q]", p=p, q=q) == [0, 0, 0]
    assert (p + q) * (q + p) == p**2 + 2 * q * p + q**2
    assert zeckon.eval("subst(p, 'x, x)", x=5, p=Polynomial([1, 1])) == 6


def test_what_cannot_cross_is_refused():
    with pytest.raises(zeckon.InputTypeError, match="float"):
        zeckon.eval("v", v=[1, 0.5])
    with pytest.raises(zeckon.InputTypeError, match="float"):
        _ = Polynomial([1]) == 1.0
    with pytest.raises(ValueError, match="one length"):
        zeckon.eval("M", M=Matrix([[1], [2, 3]]))
    with pytest.raises(ValueError, match="name of a variable"):
        str(Polynomial([1, 2], "x + 1"))
    for keys in ["sqrt(2), 1; 2, 3", "[1, 2], 1; [1, 2]~, 2", "matid(2), 1; 2, 3"]:
        with pytest.raises(ValueError, match="keys"):
            zeckon.eval(f"Map([{keys}])")


def test_a_matrix_multiplies_a_list_on_either_side():
    matrix = zeckon.Matrix([[1, 2], [3, 4]])
    assert (matrix @ [1, 10], (1, 10) @ matrix) == ([21, 43], [31, 42])
    with pytest.raises(zeckon.InputError):
        matrix @ [1, 2, 3]

"""Calls inside `zeckon.verify`."""

import warnings

import pytest
import zeckon
from zeckon import beatty, nim, numeration, oeis, ostrowski, precision, rules, wythoff, zeckendorf

WYTHOFF = "(k,0), (0,k), (k,k)"
SQUARE = zeckon.Digraph([(0, 1), (1, 2), (2, 3), (3, 0)])
LONG = 10**60 + 7

CHECKED = [
    lambda: (zeckon.fib(-500), zeckon.lucas(LONG, mod=1000), zeckon.fib_index(LONG)),
    lambda: (wythoff.pair(10), wythoff.pair(LONG, a=2), wythoff.partner(LONG), wythoff.partner(1, misere=True)),
    lambda: (wythoff.solve(LONG, 5), wythoff.grundy(5, 8), wythoff.locate(LONG), wythoff.array(3, 4), wythoff.plot(9)),
    lambda: (nim.solve(LONG), nim.winning_moves(17), nim.grundy(11, cap=7), zeckon.game("nim(9) + heap(3)")),
    lambda: (zeckendorf.encode(LONG), zeckendorf.decode("111", loose=True), zeckendorf.normalize("111")),
    lambda: (numeration.terms(LONG, "pell"), ostrowski.decode(ostrowski.encode(LONG, "sqrt(2)"), "sqrt(2)")),
    lambda: (beatty.term("phi", LONG, "1/2"), beatty.sum("phi", LONG)),
    lambda: (beatty.locate("phi", 9), beatty.complement("phi")),
    lambda: (zeckon.cf("sqrt(7)"), zeckon.convergents("phi", 9), zeckon.Real("phi").digits(50)),
    lambda: (list(zeckon.table("A000201", count=5000)), zeckon.table("floor(n*phi)", count=500).text()),
    lambda: (zeckon.prove("A(n) < n + 5"), zeckon.automaton("y == A(x)").states, zeckon.recurrence("F(n)^2")),
    lambda: (rules.losing(WYTHOFF), rules.grundy(WYTHOFF), rules.solve(WYTHOFF, 5, 8), rules.prove(WYTHOFF).formula),
    lambda: (precision.first("phi"), precision.count("phi", 10**9), precision.shift("1/7", 999), precision.binet()),
    lambda: (SQUARE.kernels(), SQUARE.check([0]), oeis.guess([1, 2, 5, 12, 29, 70, 169, 408, 985])),
]


@pytest.mark.parametrize("call", CHECKED)
def test_a_check_changes_no_answer(call):
    with zeckon.verify(), warnings.catch_warnings():
        warnings.simplefilter("error")
        verified = call()
    assert verified == call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: zeckon.eval("2^100"),
        lambda: beatty.term("pi", LONG),
        lambda: rules.losing(WYTHOFF, 1000),
        lambda: rules.solve(WYTHOFF, LONG, LONG),
        lambda: zeckon.fib_leading(LONG, 5),
    ],
)
def test_an_answer_with_no_second_route_gets_a_warning(call):
    with zeckon.verify():
        with pytest.warns(zeckon.UnverifiedWarning) as caught:
            call()
        assert caught[0].filename == __file__
        with zeckon.verify(False), warnings.catch_warnings():
            warnings.simplefilter("error")
            call()


def test_a_table_is_verified_after_its_block():
    with zeckon.verify():
        table = zeckon.table("matdet([n, 1; 1, n])", count=3)
    with pytest.warns(zeckon.UnverifiedWarning):
        assert list(table) == [0, 3, 8]

"""Recurrences, rules, audits, pasted code and the numerations of automata."""

import math
import pickle
from functools import cache

import pytest
import zeckon
from zeckon import numeration, oeis, precision, rules

ENTRY = """%I A999999
%S A999999 0,0,1,2,4,7,12,20,33,54,88,143,232,376,609,986
%N A999999 a(n) = Fibonacci(n) - 1.
%F A999999 a(n) = a(n-1) + a(n-2) + 1 for n > 2.
%F A999999 a(n) = Fibonacci(n+1) - 1.
%F A999999 a(n) = Fibonacci(n) - 1 + floor(n/12).
%F A999999 This is <b>prose</b>.
%O A999999 1,4
"""


def test_a_recurrence_gives_the_terms():
    found = zeckon.recurrence("n*F(n) + 2^n", start=3)
    terms = list(found.initial)
    while len(terms) < 30:
        terms.append(sum(c * term for c, term in zip(found.coefficients, reversed(terms))))
    assert terms == [n * zeckon.fib(n) + 2**n for n in range(3, 33)]
    assert list(zeckon.table(found.closed_form, found.closed_form_start, 3)) == terms[:3]
    assert "recurrence" in zeckon.prove("F(2*n) == F(n)*L(n)").reason


@pytest.mark.parametrize("misere", [False, True])
def test_rules_against_a_search(misere):
    def moves(x, y):
        steps = [step for k in range(1, 13) for step in [(k, 0), (0, k), (k, 2 * k)]]
        return [(x - a, y - b) for a, b in steps if a <= x and b <= y]

    @cache
    def wins(x, y):
        return any(not wins(*to) for to in moves(x, y)) if moves(x, y) else misere

    rule, board = "(k,0), (0,k), (k,2k)", [(x, y) for x in range(13) for y in range(13)]
    losing = rules.losing(rule, 12, misere=misere)
    assert losing == pickle.loads(pickle.dumps(losing)) == [position for position in board if not wins(*position)]
    assert [position for position, value in rules.grundy(rule, 12, misere=misere).items() if not value] == losing
    assert rules.solve(rule, 7, 12, misere=misere).moves == sorted(to for to in moves(7, 12) if not wins(*to))


def test_a_kept_proof_is_for_its_own_rule():
    lower, upper = zeckon.wythoff.pair(10**40)
    assert not rules.solve("(k,0), (k,k)", lower, upper, symmetric=True).winning
    assert rules.solve("(k,0), (0,k)", lower, upper).moves == [(lower, lower)]
    with zeckon.limits(max_memory=10**4), pytest.raises(zeckon.LimitError):
        rules.prove("(k,0), (k,k)", symmetric=True)
    formula = rules.prove("(k,0), (k,k)", symmetric=True).formula
    assert zeckon.eval(f"{formula}\n[losing(p, q), losing(p, q + 1)]", p=lower, q=upper) == [1, 0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_audit(tmp_path, encoding):
    (tmp_path / "A999999.seq").write_bytes(ENTRY.replace("\n", "\r\n").encode(encoding))
    audit = oeis.audit(tmp_path)
    assert [own.verdict for own in audit] == ["proved", "proved", "shifted", "differs", "unread"]
    assert (audit[2].shift, audit[3].n, audit[3].expected, audit[3].found) == (1, 12, 143, 144)
    assert (bool(audit), [own.line for own in audit.faults], audit[0].file.name) == (False, [5, 6], "A999999.seq")
    assert [own.summary for own in oeis.audit(text=ENTRY)] == [own.summary for own in audit]
    assert list(zeckon.table(tmp_path / "A999999.seq", start=30, count=1)) == [zeckon.fib(30) - 1]


def test_a_bad_entry_does_not_end_an_audit(tmp_path):
    (tmp_path / "A999998.seq").write_bytes(b"%S \xff")
    with pytest.raises(ValueError, match="A999998"):
        oeis.audit(tmp_path)
    (tmp_path / "A999999.seq").write_text(ENTRY)
    audit = oeis.audit(tmp_path)
    assert (len(audit), len(audit.skipped)) == (5, 1)
    with pytest.raises(FileNotFoundError):
        oeis.audit(tmp_path / "missing.seq")


def test_loaded_functions_last_as_long_as_their_block_or_table(tmp_path):
    (tmp_path / "A999999.seq").write_text(ENTRY)
    (tmp_path / "lower.txt").write_text(zeckon.automaton("exists(k, x == A(k))").walnut())
    with zeckon.reading(oeis=tmp_path), zeckon.reading(load={"lower": tmp_path / "lower.txt"}):
        assert zeckon.prove("lower(A(n))")
        table = zeckon.table("A999999(n) + 1", start=29, count=2)
    assert list(table) == [zeckon.fib(29), zeckon.fib(30)]
    assert list(zeckon.table(ENTRY, start=30, count=1)) == [zeckon.fib(30) - 1]
    with pytest.raises(ValueError, match="reading"):
        zeckon.eval("A999999(3)")


def test_pasted_code():
    wrong = [n for n in range(1, 2000) if math.floor(math.log(n, 10)) != len(str(n)) - 1]
    assert precision.failures("math.floor(math.log(n, 10))", 1999) == wrong == [1000]
    assert precision.first("n*n", language="c", type="int") == precision.Failure(46341, 46341**2, "undefined")
    with pytest.warns(UserWarning, match="stands for phi"):
        precision.first("floor(n*1.618)")


@pytest.mark.parametrize(("system", "rule"), [("tribonacci", [1, 1, 1]), ("2,2", [2, 2]), (7, [7])])
def test_numerations_of_automata(system, rule):
    weights = [numeration.decode("1" + "0" * place, system) for place in range(12)]
    assert weights[-1] == sum(c * weight for c, weight in zip(rule, weights[-2::-1]))
    for n in range(500):
        digits = numeration.encode(n, system)
        assert sum(int(digit) * weight for digit, weight in zip(digits[::-1], weights)) == n
        assert numeration.decode(digits, system) == sum(numeration.terms(n, system)) == n

    automaton = zeckon.automaton("x % 3 == 1", numeration=system)
    steps = {(state, digit): after for state, (digit,), after in automaton.transitions()}
    for n in range(100):
        state = 0
        for digit in numeration.encode(n, system):
            state = steps[state, int(digit)]
        assert automaton.outputs()[state] == (n % 3 == 1)

"""What a notebook shows."""

import shutil
from xml.etree import ElementTree

import pytest
import zeckon
from zeckon import rules

WYTHOFF = "(k,0), (0,k), (k,k)"


def shown(answer):
    return ElementTree.fromstring(answer._repr_html_())


def rows(answer):
    return [[cell.text for cell in row] for row in shown(answer).iterfind("tbody/tr")]


def dots(picture):
    return len(picture.findall(".//{*}circle"))


def test_a_table_shows_its_next_terms_and_keeps_them():
    table = zeckon.table("A000201")
    next(table)
    assert rows(table)[:2] == [["2", "3"], ["3", "4"]]
    assert (len(rows(table)), next(table)) == (21, 3)
    assert rows(zeckon.table("10^5000", count=1)) == [["1", f"1{'0' * 99} … {'0' * 100}"]]


@pytest.mark.parametrize("third", ["1/0", "while(1, 0)"])
def test_a_table_shows_the_terms_before_a_failure(third):
    table = zeckon.table(f"a(n) = if(n < 3, n, {third})")
    assert rows(table) == [["1", "1"], ["2", "2"]]


def test_boards():
    losing = rules.losing(WYTHOFF, 10)
    # The legend has a dot too.
    assert dots(shown(losing)) == dots(shown(rules.grundy(WYTHOFF, 10))) == len(losing) + 1
    assert dots(ElementTree.fromstring(zeckon.wythoff.plot(10)._repr_svg_())) == len(losing) + 1
    assert rows(rules.losing(WYTHOFF, 10**4))[:2] == [["0", "0"], ["1", "2"]]
    assert rows(rules.grundy("k", 1)) == [["0", "0"], ["1", "1"]]


def test_an_automaton_is_a_table_without_graphviz(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert rows(zeckon.automaton("x % 2 == 1")) == [["0", "0", "0 → 0; 1 → 1"], ["1", "1", "0 → 0; 1 → 1"]]
    assert "first transitions" in shown(zeckon.automaton("x % 501 == 1")).findtext("caption")


@pytest.mark.skipif(not shutil.which("dot"), reason="it needs Graphviz")
def test_an_automaton_is_drawn_with_graphviz():
    assert shown(zeckon.automaton("y == A(x)")).tag.endswith("svg")


def test_text_stays_text():
    assert rows(zeckon.Matrix([["<b>&", 2]])) == [["<b>&", "2"]]
    audit = zeckon.oeis.audit(text="%S 1,2,3\n%N <script>a</script>\n%O 1")
    assert rows(audit)[0][-1] == "<script>a</script>"

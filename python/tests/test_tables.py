"""Tables, b-files and graph files."""

import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import zeckon

LOWER = [(n + math.isqrt(5 * n * n)) // 2 for n in range(1, 20_001)]


def test_a_table_is_lazy():
    assert list(itertools.islice(zeckon.table("floor(n*phi)"), len(LOWER))) == LOWER
    assert next(zeckon.table("F(n)", count=10**30)) == 1
    assert list(zeckon.table("n", count=0)) == []
    # The search for a second member never ends.
    assert next(zeckon.table("is(k) = isprime(2*k)")) == 1


def test_an_error_comes_at_its_own_term():
    table = zeckon.table("6 // (4 - n)")
    assert [next(table) for _ in range(3)] == [2, 3, 6]
    with pytest.raises(ValueError, match="division by zero"):
        next(table)
    assert table.index == 4


def test_arrays_and_sets():
    assert list(zeckon.table("T(n, k) = 10*n + k", count=4, read="rows")) == [11, 21, 22, 31]
    assert list(zeckon.table("is(k) = k % 3 == 0", count=2, least=0)) == [0, 3]
    assert list(zeckon.table("is(k) = !exists(i, j, i >= 1 && j >= 1 && A(i) + A(j) == k)")) == [1, 3]


def test_filling_and_iterating_share_one_position():
    table, array = zeckon.table("A000201", count=len(LOWER)), numpy.zeros((10, 100), dtype=numpy.int64)
    assert (next(table), table.fill(array), next(table)) == (1, 1000, LOWER[1001])
    assert array.ravel().tolist() == LOWER[1:1001]
    assert table.to_numpy().tolist() == LOWER[1002:]
    assert table.fill(array) == 0


def test_filling_refuses_what_it_cannot_do_exactly():
    for array in (numpy.zeros(4), numpy.zeros(4, "u8"), numpy.zeros(4, ">i8"), numpy.zeros(8, "i8")[::2], b"12345678"):
        with pytest.raises(TypeError, match="int64"):
            zeckon.table("n").fill(array)
    assert zeckon.table("-2^n", start=63, count=1).to_numpy().tolist() == [-(2**63)]
    with pytest.raises(zeckon.LimitError, match="at 63 does not fit"):
        zeckon.table("2^n", count=70).to_numpy()


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_bfile_reads_back(tmp_path, encoding, newline):
    path, text = tmp_path / "b.txt", zeckon.table("A000201", count=9).text()
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert zeckon.oeis.check(path, "floor(n*phi)")
    path.write_bytes(text.replace("4 6\n", "4 7\n").replace("7 11\n", "").encode(encoding))
    report = zeckon.oeis.check(path, "A000201")
    assert (report.ok, report.first_wrong, report.gaps) == (False, zeckon.oeis.WrongTerm(4, 7, 6, 4), [(7, 7)])


def test_the_verdict_on_a_file_is_that_of_the_program(tmp_path):
    def check(text, sequence, **options):
        (tmp_path / "b.txt").write_bytes(text.encode())
        return zeckon.oeis.check(tmp_path / "b.txt", sequence, **options)

    assert check("0 2\n1 4\n2 6\n", "is(k) = k%2 == 0")
    assert not check("0 2\n1 4\n2 6\n", "is(k) = k%2 == 0", offset=1)
    assert check("1 1\n\n2 3\n", "A000201", strict=True).faults == []
    assert check("1 1\r\n2 3\r\n", "A000201")
    assert not check("1 1\r\n2 3\r\n", "A000201", strict=True)
    assert check("4, 6, 8, 9\n", "A000201", start=3)
    assert not check("4, 6, 8, 9\n", "A000201")
    with pytest.raises(ValueError, match="no terms"):
        check("# nothing\n", "A000201")


def test_the_kernel_of_a_game_is_its_losing_positions():
    board = list(itertools.product(range(12), repeat=2))
    arcs = [
        ((x, y), (x - s, y - t)) for x, y in board for s, t in board[1:] if s <= x and t <= y and s * t in (0, s * s)
    ]
    graph = pickle.loads(pickle.dumps(zeckon.Digraph(arcs, board)))
    assert graph.kernel() == [position for position in board if not zeckon.wythoff.solve(*position).winning]
    assert graph.grundy() == {position: zeckon.wythoff.grundy(*position) for position in board}
    assert graph.check(graph.kernel()).is_kernel


def test_optimal_sets_of_the_petersen_graph():
    edges = [edge for i in range(5) for edge in ((i, (i + 1) % 5), (i, i + 5), (i + 5, (i + 2) % 5 + 5))]
    graph = zeckon.Digraph(edges, undirected=True)
    found = [graph.independent(), graph.dominating(), graph.absorbing()]
    assert [(len(best.set), best.bound, best.optimal) for best in found] == [(4, 4, True), (3, 3, True), (3, 3, True)]


def test_vertices_that_print_alike_stay_apart():
    class Same:
        def __repr__(self):
            return "same"

    a, b = Same(), Same()
    assert zeckon.Digraph([(a, b)]).kernel() == [b]
    assert zeckon.Digraph([(1, "1"), ("1", ""), ("", 1)]).kernel() is None


def test_a_graph_file_is_read_by_its_extension(tmp_path):
    path = tmp_path / "graph.tgf"
    path.write_text("1\n2\n3\n#\n1 2\n", encoding="utf-16")
    assert zeckon.Digraph.read(path).kernel() == ["2", "3"]
    assert zeckon.Digraph.read(path, reverse=True).arcs == [("2", "1")]
    with pytest.raises(ValueError, match="format"):
        zeckon.Digraph.read(path, format="picture")


def test_a_program_keeps_its_state_however_its_table_is_read():
    table, numbers = zeckon.table("c = 0; a(n) = c++", count=3000), list(range(1, 3001))
    assert [next(table) for _ in range(1000)] == numbers[:1000]
    assert "<td>1001</td><td>1001</td>" in table._repr_html_()
    assert table.text().startswith("1001 1001\n1002 1002\n")
    words = numpy.zeros(10, "i8")
    table.fill(words)
    with zeckon.verify(), pytest.warns(zeckon.UnverifiedWarning):
        assert [*words, *table] == numbers[1000:]


def test_threads_share_a_table_without_losing_terms():
    table = zeckon.table("n")
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: next(table), range(20000))) == list(range(1, 20001))


@pytest.mark.parametrize("first", [0, 5])
def test_a_program_that_keeps_a_total_starts_where_a_checked_file_does(tmp_path, first):
    path = tmp_path / "terms.txt"
    path.write_text("".join(f"{first + k} {k + 1}\n" for k in range(4)))
    assert zeckon.oeis.check(path, "c = 0; a(n) = c++").ok
    assert zeckon.oeis.check(path, "c = 0; a(n) = c++", offset=0).ok == (first == 0)

"""Tables of sequences."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections import deque
from itertools import islice
from typing import Any, Literal, SupportsIndex

from . import _native
from ._display import html_table
from ._errors import InputError, InputTypeError, LimitError
from ._numbers import integer
from ._settings import current, limits, resuming, verify

# Terms are fetched in blocks, which grow while each takes less than this many seconds.
_BLOCK_TIME = 0.005
_WORDS_AT_ONCE = 1 << 20
# A notebook shows so many terms, or those that come within so many seconds.
_SHOWN_TERMS, _SHOWN_TIME = 20, 1.0
_INT64_FORMATS = {order + code for order in ("", "@", "=", "<" if sys.byteorder == "little" else ">") for code in "lq"}


class Table:
    """An iterator over the terms of a sequence. `table` makes one.

    After an exception, such as a KeyboardInterrupt, it goes on with the term that was not delivered. A notebook shows
    the next terms, and consumes none.
    """

    def __init__(self, sequence: _native.SequenceHandle, start: int, count: int | None) -> None:
        self._sequence, self._settings = sequence, current()
        self._stop = None if count is None else start + count
        # The terms that are computed but not delivered, and the index after them.
        self._ready: deque[int] = deque()
        self._next = start
        self._block = 1
        self._lock = threading.RLock()

    @property
    def index(self) -> int:
        """The index of the next term."""
        return self._next - len(self._ready)

    def __iter__(self) -> Table:
        return self

    def __next__(self) -> int:
        with self._lock:
            return self._take()

    def _take(self) -> int:
        if not self._ready:
            count, start = self._at_most(self._block), time.monotonic()
            with resuming(self._settings):
                terms = self._sequence.block(self._next, count) if count else []
            if not terms:
                raise StopIteration
            self._ready, self._next = deque(terms), self._next + len(terms)
            self._block = 2 * len(terms) if time.monotonic() - start < _BLOCK_TIME else (len(terms) + 1) // 2
        return self._ready.popleft()

    def fill(self, array: Any) -> int:
        """Writes the next terms into a contiguous array of int64, and returns how many it wrote.

        That is the size of the array, unless the table ends first. A term outside int64 raises `LimitError`.

        >>> import array
        >>> terms = array.array("q", [0] * 4)
        >>> zeckon.table("A000201").fill(terms), terms
        (4, array('q', [1, 3, 4, 6]))
        """
        view = memoryview(array)
        if view.format not in _INT64_FORMATS or view.itemsize != 8 or view.readonly or not view.c_contiguous:
            raise InputTypeError("expected a writable, contiguous array of int64")
        with self._lock:
            return self._fill(view)

    def _fill(self, view: memoryview) -> int:
        start, wanted, done = self.index, self._at_most(view.nbytes // 8), 0
        while done < wanted:
            with resuming(self._settings):
                words = self._sequence.words(start + done, min(wanted - done, _WORDS_AT_ONCE))
            if not words:
                break
            view.cast("B")[8 * done : 8 * done + len(words)] = words
            done += len(words) // 8
        self._ready, self._next = deque(), start + done
        return done

    def to_numpy(self) -> Any:
        """The remaining terms of a table that has a count, as a NumPy array of int64.

        >>> zeckon.table("A000201", count=4).to_numpy()
        array([1, 3, 4, 6])
        """
        import numpy

        array = numpy.empty(self._remaining(), dtype=numpy.int64)
        return array[: self.fill(array)]

    def text(self, format: Literal["bfile", "data", "csv", "json"] = "bfile") -> str:
        """The remaining terms of a table that has a count, as ``zeckon table`` writes them. None is consumed.

        >>> print(zeckon.table("A000201", count=2).text(), end="")
        1 1
        2 3
        """
        with resuming(self._settings):
            return self._sequence.text(self.index, self._remaining(), format)

    def _repr_html_(self) -> str:
        wanted, end, caption = self._at_most(_SHOWN_TERMS + 1), time.monotonic() + _SHOWN_TIME, ""
        sequence, terms = self._sequence.restarted(), list(islice(self._ready, wanted))
        try:
            while len(terms) < wanted:
                with resuming(self._settings), verify(False), limits(timeout=max(end - time.monotonic(), 0.01)):
                    if not (block := sequence.block(self.index + len(terms), 1)):
                        break
                terms += block
        except (InputError, LimitError) as error:
            caption = f"The next term is not shown: {str(error).splitlines()[0]}"
        rows: list[tuple[object, object]] = list(enumerate(terms[:_SHOWN_TERMS], self.index))
        return html_table(["n", "a(n)"], rows + [("…", "…")] * (len(terms) > _SHOWN_TERMS), caption)

    def _at_most(self, count: int) -> int:
        return count if self._stop is None else min(count, self._remaining())

    def _remaining(self) -> int:
        if self._stop is None:
            raise InputError("this table has no end; pass count=... to zeckon.table")
        return self._stop - self.index


def table(
    sequence: str | os.PathLike[str],
    start: SupportsIndex | None = None,
    count: SupportsIndex | None = None,
    *,
    read: Literal["rows", "antidiagonals"] | None = None,
    least: SupportsIndex | None = None,
    offset: SupportsIndex | None = None,
    expansion: str | None = None,
) -> Table:
    """The terms of an A-number, a formula in n, a program or an entry, computed as they are read.

    A str is the text itself, and a `Path` is a file that has it.

    `start` is the first index: by default an entry's offset, or else 1. Without `count`, the table has no end. `read`
    flattens an array ``T(n, k)``, and `least` is where the search for the members of a set ``is(k)`` starts. `offset`
    is the index of the first term of an array or a set. By default an array begins at `start`, and a set at 1.
    `expansion` is ``"decimal"``, ``"base=B"`` or ``"cf"``, for a real constant.

    >>> list(zeckon.table("floor(n*sqrt(2))", start=1, count=3))
    [1, 2, 4]
    >>> next(zeckon.table("A000201", start=10**20))
    161803398874989484820
    """
    if count is not None and integer(count) < 0:
        raise InputError("count cannot be negative")
    handle = _native.sequence(sequence, read, least, offset, start, expansion)
    return Table(
        handle, handle.offset() if start is None else integer(start), None if count is None else integer(count)
    )

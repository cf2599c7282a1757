"""The catalogue of OEIS sequences that zeckon computes, and checks of b-files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, SupportsIndex

from . import _native

__all__ = ["Entry", "Guess", "Match", "Report", "WrongTerm", "catalogue", "check", "guess", "identify"]


@dataclass(frozen=True)
class Entry:
    """A sequence of the catalogue. `formula` is None if no formula in n gives its terms."""

    id: str
    offset: int
    name: str
    formula: str | None


@dataclass(frozen=True)
class Match:
    """An entry that has some given terms, and the least index at which they start."""

    id: str
    index: int


@dataclass(frozen=True)
class Guess:
    """A program that gives some terms from the index `start`. It is singled out without the last `spare` of them."""

    kind: str
    program: str
    start: int
    spare: int


@dataclass(frozen=True)
class WrongTerm:
    """A row of a b-file that differs from the sequence. `expected` is None if the sequence has no such index."""

    index: int
    found: int
    expected: int | None
    line: int


@dataclass(frozen=True)
class Report:
    """What `check` found. It is true if there are terms, all are right, and no index is missing or repeated.

    `shift` is the d for which each row n holds a(n + d), if the file only has a wrong offset. `gaps` and `repeats` are
    ranges of indices with both ends included. `faults` describes departures from the strict b-file format, which make
    a strict check false.
    """

    ok: bool
    terms: int
    wrong: int
    first_wrong: WrongTerm | None
    shift: int | None
    gaps: list[tuple[int, int]]
    repeats: list[tuple[int, int]]
    faults: list[str]

    def __bool__(self) -> bool:
        return self.ok


def catalogue() -> list[Entry]:
    """Every sequence that `zeckon.table` knows by its A-number.

    >>> "A000045" in {entry.id for entry in zeckon.oeis.catalogue()}
    True
    """
    return [Entry(*entry) for entry in _native.catalogue()]


def identify(terms: Iterable[SupportsIndex]) -> list[Match]:
    """The entries that have these terms in a row, at or near their start.

    >>> zeckon.oeis.identify([1, 3, 4, 6, 8, 9, 11, 12, 14, 16])[0]
    Match(id='A000201', index=1)
    """
    return [Match(*match) for match in _native.identify(list(terms))]


def guess(terms: Iterable[SupportsIndex], start: SupportsIndex = 1) -> list[Guess]:
    """The simplest program of each kind that gives these terms. Whether it gives the later ones is a conjecture.

    >>> program = zeckon.oeis.guess([1, 2, 5, 12, 29, 70, 169, 408, 985, 2378])[0].program
    >>> next(zeckon.table(program, start=11))
    5741
    """
    return [Guess(*found) for found in _native.guess(list(terms), start)]


def check(
    path: str | os.PathLike[str],
    sequence: str,
    *,
    read: Literal["rows", "antidiagonals"] | None = None,
    least: SupportsIndex | None = None,
    offset: SupportsIndex | None = None,
    start: SupportsIndex | None = None,
    strict: bool = False,
    encoding: str | None = None,
    header: bool = False,
) -> Report:
    """Compares a b-file, a DATA line or an entry with an A-number, a formula or a program.

    The verdict is that of `zeckon oeis check`. `read`, `least` and `offset` are those of `zeckon.table`, and `start` is
    the index of the first term of a list. With `strict`, a fault of format fails. With `header`, the first line is
    skipped.
    """
    handle = _native.sequence(sequence, read, least, offset, None, None)
    found = handle.check(Path(path).read_bytes(), encoding, header, (start, offset, strict))
    (ok, terms, wrong, first, shift), gaps, repeats, faults = found
    return Report(ok, terms, wrong, None if first is None else WrongTerm(*first), shift, gaps, repeats, faults)

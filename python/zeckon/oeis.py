"""The catalogue of OEIS sequences that zeckon computes, checks of b-files, and audits of entries."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, SupportsIndex

from . import _native
from ._display import MOST_SHOWN, html_table
from ._errors import InputError

__all__ = [
    "Audit",
    "Entry",
    "Finding",
    "Guess",
    "Match",
    "Report",
    "WrongTerm",
    "audit",
    "catalogue",
    "check",
    "guess",
    "identify",
]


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


@dataclass(frozen=True)
class Finding:
    """The verdict on a name, a formula or a program, which starts at this `line`. `summary` says it in words.

    - "proved": it fits the terms, and is proved equal to the line `to` for all n.
    - "agrees": it fits the terms and the other lines, up to the index `checked`.
    - "later": it holds only from `n`, which is later than it says.
    - "shifted": it gives a(n + `shift`).
    - "differs": at `n` it gives `found`, which is text if it is no integer, in the place of `expected`.
    - "unread": it is prose, or needs what zeckon lacks, as `reason` says.

    `program` is the PARI/GP program that a name or a formula was read as.
    """

    id: str | None
    line: int
    verdict: Literal["proved", "agrees", "later", "shifted", "differs", "unread"] = field(repr=False)
    summary: str
    file: Path | None = field(repr=False)
    text: str = field(repr=False)
    program: str | None = field(repr=False)
    to: int | None = field(default=None, repr=False)
    checked: int | None = field(default=None, repr=False)
    n: int | None = field(default=None, repr=False)
    shift: int | None = field(default=None, repr=False)
    expected: int | None = field(default=None, repr=False)
    found: int | str | None = field(default=None, repr=False)
    reason: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Audit:
    """The findings, which it iterates over, and why each entry that has none was `skipped`.

    It is true if no entry was skipped and there are no `faults`.
    """

    findings: list[Finding]
    skipped: list[str]

    @property
    def faults(self) -> list[Finding]:
        """The lines that hold only later, are shifted or differ."""
        return [finding for finding in self if finding.verdict in ("later", "shifted", "differs")]

    def __bool__(self) -> bool:
        return not (self.faults or self.skipped)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def __getitem__(self, index: int) -> Finding:
        return self.findings[index]

    def _repr_html_(self) -> str:
        shown = self.findings if len(self) <= MOST_SHOWN else self.faults[:MOST_SHOWN]
        caption = "" if shown is self.findings else f"{len(shown)} of {len(self.faults)} faults in {len(self)} lines"
        rows = [(own.id, own.line, own.summary, own.text) for own in shown]
        skipped = [(None, None, "skipped", reason) for reason in self.skipped[:MOST_SHOWN]]
        return html_table(["Entry", "Line", "Verdict", "Text"], [*rows, *skipped], caption)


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
    sequence: str | os.PathLike[str],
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


def audit(
    *paths: str | os.PathLike[str], text: str | None = None, line_timeout: float = 1, encoding: str | None = None
) -> Audit:
    """Checks each name, formula and PARI/GP program of the entries in files, in folders, or in `text`.

    Each line gets `line_timeout` seconds for the terms. If no entry can be audited, the first reason is raised.

    >>> entry = "%S 1,3,4,6,8,9,11,12\\n%N Beatty sequence for the golden ratio.\\n%F a(n) = floor(n/phi) + n.\\n%O 1"
    >>> zeckon.oeis.audit(text=entry)[1]
    Finding(id=None, line=3, summary='proved equal to line 2')
    """
    if not line_timeout > 0:
        raise InputError("line_timeout must be positive")
    if any(isinstance(path, str) and "\n" in path for path in paths):
        raise InputError("a path has a line break; pass the text of an entry as text=...")
    sources: list[Path | None] = [] if text is None else [None]
    for path in map(Path, paths):
        sources += _native.entry_files(path) if stat.S_ISDIR(path.stat().st_mode) else [path]
    findings, skipped = [], []
    for file in sources:
        found, reasons = _native.audit(text if file is None else None, file or "", line_timeout, encoding)
        findings += [Finding(id, file=file, **dict(fields)) for id, fields in found]
        skipped += [f"{file}: {reason}" if file else reason for reason in reasons]
    if not findings and (skipped or not sources):
        raise InputError(skipped[0] if skipped else "there is no entry to audit")
    return Audit(findings, skipped)

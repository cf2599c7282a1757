"""The settings that calls run under."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal, NamedTuple, SupportsIndex

from . import _native
from ._errors import InputError
from ._numbers import integer, system_name


class Limits(NamedTuple):
    max_digits: int | None = None
    max_memory: int | None = None
    timeout: float | None = None
    threads: int | None = None


class Settings(NamedTuple):
    verifies: bool = False
    notation: str | None = None
    functions: _native.FunctionsHandle | None = None
    limits: Limits = Limits()


_settings = ContextVar("zeckon.settings", default=Settings())  # noqa: B039 - a tuple is immutable

# The native module calls this at the start of each job.
current = _settings.get


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    token = _settings.set(settings)
    try:
        yield
    finally:
        _settings.reset(token)


@contextmanager
def resuming(earlier: Settings) -> Iterator[None]:
    """For work that was ordered under `earlier` settings and is done now. The limits are those of now."""
    now = current()
    with using(earlier._replace(verifies=earlier.verifies or now.verifies, limits=now.limits)):
        yield


def _setting(name: str, value: SupportsIndex | None, most: int, outer: int | None) -> int | None:
    if value is None:
        return outer
    if not 1 <= integer(value) <= most:
        raise InputError(f"{name} must be from 1 to {most}")
    return integer(value)


@contextmanager
def limits(
    *,
    max_digits: SupportsIndex | None = None,
    max_memory: SupportsIndex | None = None,
    timeout: float | None = None,
    threads: SupportsIndex | None = None,
) -> Iterator[None]:
    """Sets limits for the calls in a ``with`` block, in this thread or task only.

    `max_digits` limits the length of a computed number (10**9 by default). `max_memory` limits, in bytes, the data of
    a program, a proof or a Grundy table (2 GiB). `timeout` is in seconds for each call. `threads` is the number of
    threads for long work (one for each core).

    >>> with zeckon.limits(max_digits=100):
    ...     zeckon.fib(1000)
    Traceback (most recent call last):
    zeckon.LimitError: ...
    """
    if timeout is not None and not timeout > 0:
        raise InputError("timeout must be positive")
    outer = current().limits
    inner = Limits(
        _setting("max_digits", max_digits, 4 * 10**9, outer.max_digits),
        _setting("max_memory", max_memory, 2**64 - 1, outer.max_memory),
        outer.timeout if timeout is None else float(timeout),
        _setting("threads", threads, 1024, outer.threads),
    )
    with using(current()._replace(limits=inner)):
        yield


@contextmanager
def verify(enabled: bool = True) -> Iterator[None]:
    """Checks each answer in a ``with`` block by an independent route, as ``--verify`` does.

    A difference raises `VerificationError`. An answer that has no such route gets an `UnverifiedWarning`.

    >>> with zeckon.verify():
    ...     zeckon.wythoff.pair(10**20)
    (161803398874989484820, 261803398874989484820)
    """
    with using(current()._replace(verifies=bool(enabled))):
        yield


@contextmanager
def reading(
    *,
    notation: Literal["gp", "oeis"] | None = None,
    oeis: str | os.PathLike[str] | None = None,
    load: Mapping[str, str | os.PathLike[str]] | None = None,
    numeration: str | SupportsIndex | None = None,
) -> Iterator[None]:
    """Says how the programs and formulas in a ``with`` block are read.

    `notation` settles a text that has two readings. `oeis` is a local copy of the OEIS, whose A-numbers become
    functions. `load` gives names to files of Walnut's automata, and `numeration` is for such a file that names none.

    >>> with zeckon.reading(notation="gp"):
    ...     zeckon.eval("[7/2]")
    [Fraction(7, 2)]
    >>> with zeckon.reading(notation="oeis"):
    ...     zeckon.eval("[7/2]")
    3
    """
    if notation not in (None, "gp", "oeis"):
        raise InputError('notation must be "gp" or "oeis"')
    settings = current()._replace(notation=notation or current().notation)
    if oeis is not None or load:
        automata = [(name, Path(path).read_bytes()) for name, path in (load or {}).items()]
        copy = None if oeis is None else os.fspath(oeis)
        settings = settings._replace(functions=_native.load_functions(copy, automata, system_name(numeration)))
    with using(settings):
        yield


def clear_caches() -> None:
    """Frees the Grundy tables, constants and buffers that are kept between calls."""
    _native.clear_caches()

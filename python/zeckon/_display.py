"""What a notebook shows of an answer."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from . import _native

# The most rows or columns that a table shows.
MOST_SHOWN = 200
_LONGEST_CELL = 200


@dataclass(frozen=True)
class Picture:
    """An SVG picture, which a notebook shows."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def text(value: object) -> str:
    """As ``str``, and also for a number that is too long for that."""
    if isinstance(value, (int, Fraction)) and max(abs(value.numerator), value.denominator).bit_length() > 2000:
        return _native.real_text((value.numerator, value.denominator))
    if type(value) is list:
        return f"[{', '.join(map(text, value))}]"
    return "" if value is None else str(value)


def _cell(tag: str, value: object) -> str:
    shown = text(value)
    if len(shown) > _LONGEST_CELL:
        shown = f"{shown[: _LONGEST_CELL // 2]} … {shown[-_LONGEST_CELL // 2 :]}"
    # MathJax takes text between dollar signs for a formula, unless they are in a code element.
    content = f"<code>{html.escape(shown)}</code>" if "$" in shown or "\\" in shown else html.escape(shown)
    return f"<{tag}>{content}</{tag}>"


def html_table(titles: Sequence[str], rows: Iterable[Iterable[object]], caption: str = "") -> str:
    """A table in which every cell is plain text."""
    head = f"<thead><tr>{''.join(_cell('th', title) for title in titles)}</tr></thead>" if titles else ""
    body = "".join(f"<tr>{''.join(_cell('td', value) for value in row)}</tr>" for row in rows)
    return f"<table>{_cell('caption', caption) if caption else ''}{head}<tbody>{body}</tbody></table>"

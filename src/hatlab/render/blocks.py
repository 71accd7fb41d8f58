"""A report is a list of blocks, which the terminal and the notebook each draw in their own way.

All text in a block is shown as it is: nothing in it is read as markup.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["plain", "strong", "good", "bad", "doubt", "quiet"]


@dataclass(frozen=True)
class Span:
    """Words in a tone, perhaps after a dot in a colour given as `#rrggbb`."""

    text: str
    tone: Tone = "plain"
    dot: str | None = None


Words = str | Span | Sequence[str | Span]


@dataclass(frozen=True)
class Paragraph:
    words: Words


@dataclass(frozen=True)
class Table:
    """`align` has an `l` or an `r` for each column; further columns align right. The header may be empty."""

    header: Sequence[str]
    rows: Sequence[Sequence[Words]]
    align: str = "l"


@dataclass(frozen=True)
class Code:
    text: str
    language: str = "python"


@dataclass(frozen=True)
class NestedList:
    words: Words
    branches: Sequence["NestedList"] = ()


Block = Paragraph | Table | Code | NestedList


def spans(words: Words) -> list[Span]:
    parts = [words] if isinstance(words, str | Span) else words
    return [Span(part) if isinstance(part, str) else part for part in parts]

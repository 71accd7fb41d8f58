"""What a family gives for the bundle of one of its results, and the Markdown in which it is written."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from types import ModuleType
from typing import Any

from hatlab.render.blocks import Block, NestedList, Paragraph, Table, Words, spans
from hatlab.search.findings import Data
from hatlab.search.question import Formulas

Place = tuple[str | int, ...]
"""The keys that lead to some part of a saved result."""


@dataclass(frozen=True)
class Glossary:
    """For the comments of one formula: its question, a view with an option and its move, and a share."""

    question: str
    says: Callable[[Any, int, Any], str]
    share: Callable[[int], str]


@dataclass(frozen=True)
class Contents:
    """`account` states the rules, the strategy and the evidence in Markdown, and `format` the keys.

    `check.py` is made of the `parts` that the result names, and then the `appendix`, which is source code.
    """

    account: Sequence[str]
    format: str
    parts: Mapping[str, Sequence[ModuleType]]
    formulas: Formulas
    glossary: Callable[[Any], Glossary]
    appendix: str = ""


def pieces(data: Any, place: Place = ()) -> Iterator[tuple[Place, Data]]:
    """The result, and each graph, strategy, piece of evidence and recipe in it."""
    if isinstance(data, dict):
        yield place, data
        for key in data.keys() - {"rules", "functions", "tree"}:
            yield from pieces(data[key], (*place, key))
    elif isinstance(data, list) and data and isinstance(data[0], dict):
        for at, each in enumerate(data):
            yield from pieces(each, (*place, at))


def names_in(record: Data) -> set[str]:
    """Its kinds of result and of evidence, its forms of strategy and its models."""
    found = (each.get(key) for _, each in pieces(record) for key in ("kind", "form", "model"))
    return {name for name in found if isinstance(name, str)}


def page(package: str | None, name: str) -> str:
    return resources.files(str(package)).joinpath(name).read_text("utf-8")


def escaped(text: str) -> str:
    """Users' text stays text, and on one line."""
    return re.sub(r"[\\`*_\[\]<>|&#$~]", r"\\\g<0>", "".join(c if c.isprintable() else " " for c in text))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def markdown(blocks: Iterable[Block]) -> list[str]:
    def text(words: Words) -> str:
        return escaped("".join(span.text for span in spans(words)))

    def items(tree: NestedList) -> list[str]:
        return [f"- {text(tree.words)}", *(f"  {line}" for branch in tree.branches for line in items(branch))]

    written = []
    for block in blocks:
        if isinstance(block, Paragraph):
            written.append(text(block.words))
        elif isinstance(block, NestedList):
            written.append("\n".join(items(block)))
        elif isinstance(block, Table) and block.rows:
            header = [*map(text, block.header)] or [""] * len(block.rows[0])
            written.append(table(header, ([*map(text, row)] for row in block.rows)))
    return written

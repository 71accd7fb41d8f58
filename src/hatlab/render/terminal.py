"""Blocks on a terminal, or as plain text."""

import io
import re
from collections.abc import Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text
from rich.tree import Tree as RichTree

from hatlab.render.blocks import Block, Code, NestedList, Paragraph, Table, Words, spans

_STYLES = {
    "plain": "",
    "strong": "bold",
    "good": "bold green",
    "bad": "bold red",
    "doubt": "yellow",
    "quiet": "dim",
}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
WIDTH = 100


def harmless(text: str) -> str:
    """Text with the characters that a terminal would obey written out instead."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def print_blocks(blocks: Sequence[Block], console: Console) -> None:
    for index, block in enumerate(blocks):
        with console.capture() as captured:
            if isinstance(block, Code):  # never wrapped, so that it can be copied
                console.print(_code(block, console), soft_wrap=True)
            else:
                console.print(_drawn(block, console), width=min(console.width, WIDTH))
        lines = [line.rstrip() for line in captured.get().rstrip("\n").split("\n")]
        console.file.write("\n" * bool(index) + "\n".join(lines) + "\n")
    console.file.flush()


def as_text(blocks: Sequence[Block]) -> str:
    text = io.StringIO()
    print_blocks(blocks, Console(file=text, width=WIDTH, force_terminal=False, force_jupyter=False))
    return text.getvalue().rstrip()


def _drawn(block: Block, console: Console) -> RenderableType:
    if isinstance(block, NestedList):
        return _tree(block, console)
    if isinstance(block, Paragraph):
        return _text(block.words, console)
    assert isinstance(block, Table)
    table = RichTable(
        box=box.SIMPLE_HEAD if block.header else None,
        show_header=bool(block.header),
        show_edge=False,
        pad_edge=False,
    )
    for index, title in enumerate(block.header or [""] * max(map(len, block.rows), default=0)):
        left = block.align[index : index + 1] == "l"
        table.add_column(_text(title, console), justify="left" if left else "right", overflow="fold")
    for row in block.rows:
        table.add_row(*(_text(cell, console) for cell in row))
    return Padding(table, (0, 0, 0, 2), expand=False)


def _code(block: Code, console: Console) -> Text:
    source = harmless(block.text.rstrip())
    if not console.is_terminal:
        return Text(source)
    from rich.syntax import Syntax  # Pygments is slow to import

    return Syntax(source, block.language, theme="ansi_dark", background_color="default").highlight(source)


def _tree(block: NestedList, console: Console) -> RichTree:
    tree = RichTree(_text(block.words, console), guide_style="dim")
    tree.children = [_tree(branch, console) for branch in block.branches]
    return tree


def _text(words: Words, console: Console) -> Text:
    text = Text()
    for span in spans(words):
        if span.dot and console.color_system:
            text.append("●", style=span.dot)
        text.append(harmless(span.text), style=_STYLES[span.tone])
    return text

"""Blocks as HTML, for notebooks."""

from collections.abc import Sequence
from html import escape

from hatlab.render.blocks import Block, Code, NestedList, Paragraph, Table, Words, spans

_STYLES = {
    "plain": "",
    "strong": "font-weight:bold",
    "good": "font-weight:bold;color:#23863c",
    "bad": "font-weight:bold;color:#d1342f",
    "doubt": "color:#a8730a",
    "quiet": "opacity:.7",
}


def as_html(blocks: Sequence[Block]) -> str:
    # The class keeps MathJax from reading users' dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_drawn, blocks))}</div>'


def _drawn(block: Block) -> str:
    match block:
        case Paragraph(words):
            return f'<p style="white-space:pre-wrap">{_text(words)}</p>'
        case Code(text):
            return f"<pre>{escape(text)}</pre>"
        case NestedList():
            return f"<ul>{_branch(block)}</ul>"
        case Table(header, rows):
            lines = [_row("th", list(header), block.align)] if header else []
            return f"<table>{''.join(lines + [_row('td', list(row), block.align) for row in rows])}</table>"


def _branch(tree: NestedList) -> str:
    below = f"<ul>{''.join(map(_branch, tree.branches))}</ul>" if tree.branches else ""
    return f"<li>{_text(tree.words)}{below}</li>"


def _row(tag: str, cells: list[Words], align: str) -> str:
    sides = ["left" if letter == "l" else "right" for letter in align.ljust(len(cells))]
    drawn = (
        f'<{tag} style="text-align:{side}">{_text(cell)}</{tag}>'
        for cell, side in zip(cells, sides, strict=False)
    )
    return f"<tr>{''.join(drawn)}</tr>"


def _text(words: Words) -> str:
    parts = []
    for span in spans(words):
        if span.dot:
            parts.append(f'<span style="color:{escape(span.dot)};text-shadow:0 0 1px #777">●</span>')
        style = _STYLES[span.tone]
        parts.append(f'<span style="{style}">{escape(span.text)}</span>' if style else escape(span.text))
    return "".join(parts)

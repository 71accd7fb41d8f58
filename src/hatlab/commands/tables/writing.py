"""A table's lines for people to read, or in a file: CSV, Markdown or LaTeX. In each, text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from hatlab.commands.tables.cells import BoundsCell, Cell, CurveCell, EstimateCell, TableLine, columns_of
from hatlab.render.words import decimal, decimals, exact_text, runs
from hatlab.runtime import outputs
from hatlab.runtime.errors import InputError
from hatlab.runtime.files import FilePath, check_writable

Field = Fraction | int | float | str | None

_STAMP = "hatlab table, format 1"
_SIGNS = {"±": r"\pm", "≥": r"\geq", "≈": r"\approx", "†": r"\dagger", "−": "-", "≤": r"\leq", "×": r"\times"}
_TEX_TEXT = (
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"${name}$" for sign, name in (_SIGNS | {"<": "<", ">": ">", "|": "|", "~": r"\sim"}).items()}
    | {sign: f"{{{sign}}}" for sign in "[]*-`"}  # or a row's start joins the \\ before it, and -- is a dash
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", '"': r"\texttt{\char34}", "–": "--"}
)
_TEX_MATH = {sign: f"{{{name}}}" for sign, name in _SIGNS.items()} | {"±": r"\pm", "~": r"{\sim}", "*": ""}
_TEX_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"

_LONGEST_EXACT = 40
_LEGEND = {
    "±": "x ± e is an estimate from random trials, with its standard error.",
    "~": "~x is an estimate with no standard error.",
    "≥": "≥ marks a mean that unfinished trials leave open.",
    "≈": "≈ marks an exact value that is too long to print, rounded.",
    "[": "[a, b] is not settled: the best value is at least a and at most b.",
    "†": "† marks an upper bound that is only a solver's word.",
}


class Math(NamedTuple):
    """A number or a formula that hatlab wrote, in Python's syntax and a few signs. Never users' text."""

    text: str

    @property
    def plain(self) -> str:
        return self.text.replace("**", "^").replace("*", "")


class Typeset(NamedTuple):
    """`notes` stand under the table."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Math]]
    notes: Sequence[str]

    @property
    def align(self) -> str:
        columns = zip(*self.rows, strict=True)
        return "".join("r" if any(isinstance(cell, Math) for cell in each) else "l" for each in columns)


def check_table_path(path: FilePath) -> str:
    """The format that a path asks for."""
    check_writable(path)
    if (suffix := Path(path).suffix.lower()[1:]) not in ("csv", "md", "tex"):
        raise InputError(f"{path}: a table's file name must end in .csv, .md or .tex")
    return suffix


def write(path: FilePath, lines: list[TableLine], remarks: list[str], keep: bool = False) -> tuple[str, ...]:
    """As `outputs.save` does."""
    if (suffix := check_table_path(path)) == "csv":
        text = _as_csv([_record(line, remarks) for line in lines])
    else:
        text = "\n".join((_latex if suffix == "tex" else _markdown)(for_people(lines, remarks))) + "\n"
    return outputs.save(path, text.encode(), keep=keep)


def for_people(lines: list[TableLine], remarks: list[str]) -> Typeset:
    """Errors and notes are numbered, and stand under the table."""
    columns, named = columns_of(lines), any(line.strategy for line in lines)
    said = [[*dict.fromkeys(filter(None, (line.error, *line.notes)))] for line in lines]
    common = [note for note in said[0] if all(note in each for each in said)]
    numbered = dict.fromkeys(note for each in said for note in each if note not in common)
    numbers = {note: number for number, note in enumerate(numbered, 1)}
    drawn = [each for name in columns for each in _columns(name, [line.cells.get(name) for line in lines])]
    rows: list[list[str | Math]] = []
    for at, (line, notes) in enumerate(zip(lines, said, strict=True)):
        row: list[str | Math] = [Math(str(value)) for value in line.values.values()]
        row += [line.strategy or ""] * named
        shown = [cells[at] for _, cells in drawn]
        row += shown if line.cells or not shown else ["no answer", *shown[1:]]
        rows.append(row + [runs(sorted(numbers[each] for each in notes if each in numbers))] * bool(numbers))
    header = [*lines[0].values, *["strategy"] * named, *(heading for heading, _ in drawn)]
    footnotes = [f"Note {number}: {note}" for note, number in numbers.items()]
    return Typeset(
        header + ["note"] * bool(numbers), rows, [*_legend(lines, rows), *remarks, *common, *footnotes]
    )


def _columns(name: str, cells: list[Cell]) -> Iterator[tuple[str, list[str | Math]]]:
    """A heading with its cells. Fractions are hard to rank by eye, so their decimals stand beside them."""
    yield name.replace("_", " "), [*map(_shown, cells)]
    ends = [_exact_ends(cell) for cell in cells]
    if any(value.denominator > 1 for each in ends for value in each):
        texts = decimals(value for each in ends for value in each)
        yield "decimal", [Math(_span([texts[value] for value in each])) if each else "" for each in ends]


def _exact_ends(cell: Cell) -> list[Fraction]:
    """An exact value, or two bounds that differ."""
    if isinstance(cell, BoundsCell):
        return [end for end in dict.fromkeys((cell.lower, cell.upper)) if end is not None]
    return [Fraction(cell)] if isinstance(cell, Fraction | int) else []


def _span(ends: list[str]) -> str:
    return ends[0] if len(ends) == 1 else f"[{', '.join(ends)}]"


def _legend(lines: list[TableLine], rows: list[list[str | Math]]) -> Iterator[str]:
    marks = {mark for row in rows for cell in row if isinstance(cell, Math) for mark in cell.text}
    yield from (meaning for mark, meaning in _LEGEND.items() if mark in marks)
    cells = [cell for line in lines for cell in line.cells.values()]
    for seed in {cell.seed for cell in cells if isinstance(cell, EstimateCell)} - {None}:
        yield f"The seed is {seed}."


def _shown(cell: Cell) -> str | Math:
    match cell:
        case None | str():
            return cell or ""
        case CurveCell(of_p):
            return Math(str(of_p))
        case BoundsCell(None, Fraction() as upper, checked):
            return Math(f"≤ {_exact(upper)}{'' if checked else ' †'}")
        case BoundsCell(Fraction() as lower, None):
            return Math(f"≥ {_exact(lower)}")
        case BoundsCell(_, _, checked):
            span = _span([*map(_exact, _exact_ends(cell))])
            return Math(span if checked else f"{span} †")
        case EstimateCell(value, stderr, _, is_floor):
            if stderr is None:
                return Math(f"{'≥ ' * is_floor}~{value:.{max(6, len(str(round(value))))}g}")
            places = max(1 - int(f"{stderr:.1e}".partition("e")[2]), 0)  # two digits of the error
            return Math(f"{value:.{places}f} ± {stderr:.{places}f}")
    return Math(_exact(cell))


def _exact(value: Fraction | int) -> str:
    text = exact_text(value)
    return text if len(text) <= _LONGEST_EXACT else f"≈ {decimal(Fraction(value)).replace(',', '')}"


def _record(line: TableLine, remarks: list[str]) -> dict[str, Field]:
    named: list[tuple[str, Field]] = [("strategy", line.strategy)] if line.strategy else []
    found = [*named, *(field for name in columns_of([line]) for field in _fields(name, line.cells[name]))]
    found += [("notes", " ".join([*line.notes, *remarks])), ("error", line.error)]
    return {**line.values, **{f"result_{name}" if name in line.values else name: x for name, x in found}}


def _fields(name: str, cell: Cell) -> list[tuple[str, Field]]:
    """No column holds values of two kinds."""
    match cell:
        case Fraction():
            return [(name, cell), (f"{name}_decimal", float(cell))]
        case CurveCell(of_p):
            return [(f"{name}_formula", str(of_p))]
        case BoundsCell(lower, upper, checked):
            status = "not settled" if lower != upper else "optimal" if checked else "solver's word"
            bounds = [*_fields("lower", lower), *_fields("upper", upper)]
            return [*bounds, ("status", status), ("upper_checked", "yes" if checked else "no")]
        case EstimateCell(value, _, seed, True):
            return [(f"{name}_estimate_at_least", value), ("seed", seed)]
        case EstimateCell(value, stderr, seed):
            return [(f"{name}_estimate", value), (f"{name}_stderr", stderr), ("seed", seed)]
    return [(name, cell)]


def _as_csv(records: Sequence[Mapping[str, Field]]) -> str:
    """The records all end with the same two keys, which stay last."""
    last = [*records[0]][-2:]
    names = [*dict.fromkeys(name for record in records for name in record if name not in last), *last]
    text = io.StringIO()
    rows: list[Sequence[Field]] = [names, *([record.get(name) for name in names] for record in records)]
    csv.writer(text).writerows([_field(each) for each in row] for row in rows)
    return text.getvalue()


def _one_line(text: str) -> str:
    from hatlab.render.terminal import harmless  # Rich is slow to import

    return " ".join(harmless(text).split())


def _field(value: Field) -> Field:
    if isinstance(value, str):  # a spreadsheet may also split at a semicolon
        return re.sub(r"""(^|;)(?=[ "]*[-=+@])""", r"\1'", _one_line(value))
    return exact_text(value) if isinstance(value, Fraction | int) else value


def _markdown(sheet: Typeset) -> list[str]:
    def text(cell: str | Math) -> str:
        if isinstance(cell, Math):
            return cell.plain.replace("~", r"\~").replace("^", r"\^")
        return re.sub(r"^[-+]|[\\`*_\[\]<>|&~$#^@]|:(?=//)", r"\\\g<0>", _one_line(cell))

    rule = ["---:" if side == "r" else "---" for side in sheet.align]
    rows = [[*map(text, sheet.header)], rule, *([*map(text, row)] for row in sheet.rows)]
    notes = [line for note in sheet.notes for line in ("", text(note))]
    return [f"<!-- {_STAMP} -->", "", *(f"| {' | '.join(row)} |" for row in rows), *notes]


def _latex(sheet: Typeset) -> list[str]:
    """For `\\input`. It needs no package."""
    header, *rows = (" & ".join(map(_tex, row)) + r" \\" for row in (sheet.header, *sheet.rows))
    table = [rf"\begin{{tabular}}{{{sheet.align}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
    notes = [rf"\par{{\footnotesize\noindent {_tex(note)}\par}}" for note in sheet.notes]
    return [f"% {_STAMP}", *table, r"\end{tabular}", *[r"\par\smallskip"] * bool(notes), *notes]


def _tex(cell: str | Math) -> str:
    if isinstance(cell, str):
        return "".join(map(_tex_letter, _one_line(cell)))
    text = re.sub(r"\*\*(\d+)", r"^{\1}", cell.text)
    text = re.sub(r"(?<=\d)e\+?(-?\d+)", r" × 10^{\1}", text).replace(" †", "^†")
    return f"${text.translate(str.maketrans(_TEX_MATH))}$"


def _tex_letter(letter: str) -> str:
    """One that plain LaTeX cannot set is given by its code, so that the paper still compiles."""
    is_accented = "À" <= letter <= "ž" and unicodedata.normalize("NFD", letter)[-1] in _TEX_ACCENTS
    is_latin = letter.isascii() or is_accented
    return _TEX_TEXT.get(letter) or (letter if is_latin else f"(U+{ord(letter):04X})")

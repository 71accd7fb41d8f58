"""Islands from a CSV or TSV file, as a spreadsheet saves it, with a decimal point or a decimal comma.

In messages, rows count from the top of the file.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice

from hatlab.core.delimited import Row, read_sheet
from hatlab.islands.chart import ISLANDS, Chart, GivenIsland, Number, coordinate, length
from hatlab.islands.columns import columns_in_order, columns_of, heading
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit

FILE_BYTES = Limit("bytes in a file of islands", 50_000_000, "Remove the columns that are not needed.")
_ADVICE = "the file with a header such as name,x,y,radius"
_SUMMARIES = ("total", "totals", "grand total", "sum", "average", "mean")
_LONGEST = 500
_SPACERS = " '\u2019\u00a0\u202f\u2009"
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)", re.IGNORECASE)
_OTHER = {".": ",", ",": "."}


def read_chart(text: str, radius: Number | None) -> Chart:
    """`radius`, if given, takes the place of the file's own."""
    header, rows = _islands(text)
    if header:
        columns, notes = _named_columns(header, radius is not None)
    else:
        columns, notes = _guessed_columns(rows)
    if radius and columns.pop("radius", None) is not None:
        notes.append(f"The file's radii were replaced by {float(radius):g}.")
    top = header or rows[0]
    for row in rows:
        if len(row.cells) > len(top.cells):
            raise InputError(
                f"row {row.number} has {len(row.cells)} cells, but row {top.number} has {len(top.cells)}. "
                "Give each column a heading, and put quotes round any cell that holds a comma"
            )
    if rows and "name" in columns and rows[-1].cell(columns["name"]).casefold().rstrip(":") in _SUMMARIES:
        raise InputError(f"row {rows[-1].number} looks like a total. Remove it, or rename the island")

    numeric = [index for meaning, index in columns.items() if meaning != "name"]
    cells = ((row.number, row.cell(index)) for row in rows for index in numeric)
    mark = decimal_mark(cells, usual="," if top.separator == ";" else ".")
    return Chart([_site(row, columns, mark, radius or Decimal(1)) for row in rows], tuple(notes))


def _islands(text: str) -> tuple[Row | None, list[Row]]:
    """The header if there is one, and the rows of islands."""
    above, header, below = read_sheet(text, _is_header, _is_island)
    rows = list(islice((row for row in below if row.cells[1:] or row.cells[0][0] != "#"), ISLANDS.most + 1))
    if len(rows) > ISLANDS.most:
        raise ISLANDS.passed()
    if not header and not rows:
        raise InputError("there are no islands: the file is empty")
    if not header and not _is_island(rows[0]):
        above = rows[:1]
    for row in above:
        if header and len(row.cells) == len(header.cells) and _is_island(row):  # as after sorting a sheet
            raise InputError(
                f"row {row.number} looks like an island, but the header is in row {header.number}"
            )
        if not header and (row is rows[0] or not _is_title(row)):
            raise InputError(
                f"row {row.number}: {brief(row.text)} is neither an island nor a header with x and y. "
                f"Mend the row, or start {_ADVICE}"
            )
    return header, rows


def _is_header(rows: list[Row], at: int) -> bool:
    if not {"x", "y"} <= {heading(cell)[0] for cell in rows[at].cells}:
        return False
    # Between spaces it may be a title, such as "The x and y of each island".
    fitting = (len(row.cells) >= len(rows[at].cells) - 1 and _is_island(row) for row in rows[at + 1 : at + 2])
    return rows[at].separator != " " or any(fitting)


def _is_island(row: Row) -> bool:
    needed = max(2, len(row.cells) - 1) if row.separator == " " else 2
    return sum(map(is_numeral, row.cells)) >= needed and not (row.cell(0)[:1] == "#" and " " in row.cell(0))


def _is_title(row: Row) -> bool:
    return row.text.startswith("# ") if sum(map(bool, row.cells)) > 1 else any(map(str.isalpha, row.text))


def _named_columns(header: Row, radius_given: bool) -> tuple[dict[str, int], list[str]]:
    try:
        columns = dict(columns_of(tuple(header.cells), radius_given))
    except InputError as error:
        raise InputError(f"row {header.number}: {error}") from None
    unused = [brief(title) for at, title in enumerate(header.cells) if title and at not in columns.values()]
    return columns, [f"Columns not used: {', '.join(unused[:20])}."] if unused else []


def _guessed_columns(rows: list[Row]) -> tuple[dict[str, int], list[str]]:
    def is_text(index: int) -> bool:  # mostly: one bad cell among numbers is a mistake, and not a name
        texts = sum(not is_numeral(row.cells[index]) for row in rows[:100] if index < len(row.cells))
        return 2 * texts > len(rows[:100])

    number, cells = rows[0].number, rows[0].cells
    if not (columns := columns_in_order([index for index, cell in enumerate(cells) if cell], is_text)):
        raise InputError(
            f"row {number}: cannot tell which of its {len(cells)} cells are x, y and the radius. "
            f"Start {_ADVICE}"
        )
    order = ", ".join(sorted(columns, key=columns.__getitem__))
    return columns, [f"The file has no header, so its columns were read as {order}."]


def _site(row: Row, columns: dict[str, int], mark: str, radius: Number) -> GivenIsland:
    place = f"row {row.number}"
    name = " ".join(row.cell(columns["name"]).split()) if "name" in columns else ""
    try:
        x = coordinate("x", read_numeral("x", row.cell(columns["x"]), mark))
        y = coordinate("y", read_numeral("y", row.cell(columns["y"]), mark))
        if "radius" in columns:
            radius = length("the radius", read_numeral("the radius", row.cell(columns["radius"]), mark))
    except InputError as error:
        raise InputError(f"{place}{f' ({brief(name)})' if name else ''}: {error}") from None
    return GivenIsland(place, name, x, y, radius)


def _pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{_OTHER[mark]}{_SPACERS}])\d{{3}}(?:\1\d{{3}})*"
    digits = rf"(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+\u2212\u2013]?(?:{digits})(?:[eE][-+\u2212]?\d{{1,6}})?", re.ASCII)


_PATTERNS = {mark: _pattern(mark) for mark in _OTHER}
_TO_PLAIN = {mark: str.maketrans(f"{mark}\u2212\u2013", ".--", _OTHER[mark] + _SPACERS) for mark in _OTHER}


def is_numeral(text: str) -> bool:
    return bool(_marks(text) or _NOT_FINITE.fullmatch(text))


def _marks(text: str) -> list[str]:
    """The decimal marks with which a text is a number."""
    return [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(text)]


def decimal_mark(cells: Iterable[tuple[int, str]], usual: str) -> str:
    """The one mark of a file, from its numeric cells and their rows. `1,234` alone does not settle it."""
    doubt = ""
    for row, text in cells:
        marks = _marks(text) if "." in text or "," in text else []
        if len(marks) == 1:
            return marks[0]
        if marks and _OTHER[usual] in text and not doubt:
            doubt = (
                f"row {row}: {brief(text)} may be a decimal or a number of thousands. "
                f"Write {text}0 for the one, or {text.replace(_OTHER[usual], '')} for the other"
            )
    if doubt:
        raise InputError(doubt)
    return usual


def read_numeral(what: str, text: str, mark: str) -> Decimal:
    if len(text) > _LONGEST:
        raise InputError(f"{what} is longer than {_LONGEST} characters")
    if _PATTERNS[mark].fullmatch(text):
        return Decimal(text.translate(_TO_PLAIN[mark]))
    if not text:
        raise InputError(f"{what} is missing")
    if _NOT_FINITE.fullmatch(text):
        raise InputError(f"{what} must be finite, not {text}")
    if _marks(text):
        word = "point" if mark == "." else "comma"
        raise InputError(
            f"{what} is {brief(text)}, but other numbers here have a decimal {word}. Use one style"
        )
    raise InputError(f"{what} is not a number: {brief(text)}")

"""Decision tables: a strategy's answers, by only those things that they depend on, and how they are printed.

A family lists the columns that a view has. `fit` drops them one at a time, wherever the others still decide
every answer; the theory of rough sets calls what is left a *reduct*. `merged_rows` then joins rows with the
same answer, as one does on a Karnaugh map:

    hat 1   hat 2   hat 3   answer            hat 1   hat 2   answer
    red     red     red     pass              red     any     pass
    red     blue    blue    pass       ->     blue    red     red
    blue    red     blue    red               blue    blue    blue
    blue    blue    red     blue
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hatlab.games.tables.table import Odds
from hatlab.render.blocks import Block, Paragraph, Span, Table, Words
from hatlab.render.words import count, listing

UNTOLD = ...
"""What a column reads where the player has not been told the fact."""

_MOST_TO_MERGE = 600  # merging takes quadratic time
_MOST_ROWS = 32
_MOST_TABLES = 8
_MOST_IN_A_GRID = 8
_MOST_TEXT = 60

Show = Callable[[Any], str]

Point = tuple[Hashable, ...]
"""A value for each column."""

Cells = tuple[tuple[Hashable, ...] | None, ...]
"""The values that each column may have, or `None` for any value."""

Answers = Sequence[tuple[Any, Hashable]]
"""Views, each with the answer that a strategy gives."""


@dataclass(frozen=True)
class Column:
    """One thing that a player knows.

    `read` takes it from a view, and `code` is a Python expression in `me` with the same value. If that calls
    a function, `helper` is the function's source. `show` puts a value into words. Values whose words are
    themselves lists would be hard to read in one cell, so their column is not `mergeable`.
    """

    heading: str
    code: str
    read: Callable[[Any], Hashable] = field(compare=False)
    show: Show = field(compare=False, default=str)
    helper: str = ""
    mergeable: bool = True


@dataclass(frozen=True)
class DecisionTable:
    """With `else_none`, the rows whose answer is `None` (a pass) are told as one, which says "otherwise"."""

    columns: tuple[Column, ...]
    rows: tuple[tuple[Point, Hashable], ...]

    @property
    def else_none(self) -> bool:
        return sum(answer is None for _, answer in self.rows) > 2

    @property
    def listed(self) -> Sequence[tuple[Point, Hashable]]:
        return [row for row in self.rows if row[1] is not None] if self.else_none else self.rows

    @property
    def size(self) -> int:
        """The number of cells to read."""
        return (len(self.listed) + self.else_none) * (len(self.columns) + 1)


class Case(NamedTuple):
    """A table, and when it applies: in words, and as a Python condition on `me`, which may be empty."""

    title: str
    condition: str
    table: DecisionTable


def fit(
    answers: Answers, columns: Sequence[Column], droppable: Sequence[Column] | None = None
) -> DecisionTable | None:
    """The table that gives every one of the answers, or `None` if these columns do not decide them.

    The `droppable` columns are tried in order. By default that is all of them, from the last.
    """
    views, given = zip(*answers, strict=True)
    values = {column: [*map(column.read, views)] for column in columns}

    def rows_by(kept: Sequence[Column]) -> dict[Point, Hashable] | None:
        rows: dict[Point, Hashable] = {}
        for row in zip(given, *(values[column] for column in kept), strict=True):
            if rows.setdefault(row[1:], row[0]) != row[0]:
                return None
        return rows

    if (rows := rows_by(columns)) is None:
        return None
    for column in columns[::-1] if droppable is None else droppable:
        if shorter := rows_by(fewer := [other for other in columns if other is not column]):
            columns, rows = fewer, shorter
    return DecisionTable(tuple(columns), tuple(sorted(rows.items(), key=lambda row: _rank(row[0]))))


def merged_rows(table: DecisionTable) -> list[tuple[Cells, Hashable]]:
    """Each of the table's listed points fits just one of these rows, and no other of its points fits any."""
    rows: list[tuple[Cells, Hashable]] = [(tuple((v,) for v in point), each) for point, each in table.listed]
    places = [place for place, column in enumerate(table.columns) if column.mergeable]
    for place in reversed(places) if len(table.rows) <= _MOST_TO_MERGE else ():
        groups: defaultdict[tuple[Cells, Hashable], list[Hashable]] = defaultdict(list)
        for cells, answer in rows:
            groups[(*cells[:place], None, *cells[place + 1 :]), answer] += cells[place] or ()
        rows = []
        for (cells, answer), values in groups.items():
            met = {point[place] for point, _ in table.rows if fits(cells, point)}
            cell = None if len(met) > 1 and met <= set(values) else tuple(values)
            rows.append(((*cells[:place], cell, *cells[place + 1 :]), answer))
    return rows


def fits(cells: Cells, point: Point) -> bool:
    return all(cell is None or value in cell for cell, value in zip(cells, point, strict=True))


def _rank(value: object) -> tuple[int, Any]:
    """An order on values of mixed types."""
    if isinstance(value, tuple):
        return 3, [*map(_rank, value)]
    return (1, value) if isinstance(value, int | float) else (0 if value is UNTOLD else 2, str(value))


def value_in_words(value: Hashable) -> str:
    if value is UNTOLD:
        return "–"
    if isinstance(value, tuple):
        text = f"({', '.join(map(value_in_words, value))}{',' * (len(value) == 1)})"
    else:
        text = str(value) or "''"
    return text if len(text) <= _MOST_TEXT else text[:_MOST_TEXT] + "..."


def describe_cases(cases: Sequence[Case], in_words: Show = value_in_words) -> tuple[list[Block], bool]:
    """The first tables, and whether they are the whole strategy. `in_words` takes one answer."""

    def show(answer: Hashable) -> str:
        return answer.in_words(in_words) if isinstance(answer, Odds) else in_words(answer)

    blocks: list[Block] = []
    tables, whole = 0, len(cases) <= _MOST_ROWS
    for title, _, table in cases[:_MOST_ROWS]:
        if not table.columns:
            always = "" if isinstance(answer := table.rows[0][1], Odds) else "always "
            blocks.append(Paragraph([Span(title, "strong"), f": {always}{show(answer)}."]))
        elif (tables := tables + 1) <= _MOST_TABLES:
            drawn, complete = (_grid(table, show), True) if _is_grid(table) else _list(table, show)
            blocks += [Paragraph([Span(title, "strong"), ":"]), drawn]
            whole &= complete
    return blocks, whole and tables <= _MOST_TABLES


def _list(table: DecisionTable, show: Show) -> tuple[Table, bool]:
    merged, blank = merged_rows(table), [""] * (len(table.columns) - 1)
    rows: list[list[Words]] = [
        [*map(_cell, table.columns, cells), Span(show(answer), "strong")]
        for cells, answer in merged[:_MOST_ROWS]
    ]
    if more := merged[_MOST_ROWS:]:
        rows.append([f"and {count(len(more), 'more row')}", *blank, ""])
    if table.else_none:
        rows.append(["otherwise", *blank, Span(show(None), "strong")])
    header = [*(column.heading for column in table.columns), "answer"]
    return Table(header, rows, "l" * len(header)), not more


def _cell(column: Column, values: Sequence[Hashable] | None) -> str:
    return "any" if values is None else listing([*map(column.show, values)], "or")


def _is_grid(table: DecisionTable) -> bool:
    """Whether it has an answer for every pair of the values of two columns."""
    if len(table.columns) != 2 or table.else_none:
        return False
    down, across = ({point[place] for point, _ in table.rows} for place in (0, 1))
    return 4 < len(table.rows) == len(down) * len(across) and max(len(down), len(across)) <= _MOST_IN_A_GRID


def _grid(table: DecisionTable, show: Show) -> Table:
    (first, second), answers = table.columns, dict(table.rows)
    down, across = (dict.fromkeys(point[place] for point in answers) for place in (0, 1))
    header = [first.heading, *(f"{second.heading} = {second.show(value)}" for value in across)]
    rows: list[list[Words]] = [
        [first.show(a), *(Span(show(answers[a, b]), "strong") for b in across)] for a in down
    ]
    return Table(header, rows, "l" * len(header))

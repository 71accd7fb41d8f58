"""A table as a picture: its main value against the first setting that varied, or its formulas against p."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hatlab.commands.tables.cells import BoundsCell, Cell, CurveCell, EstimateCell, TableLine
from hatlab.commands.tables.results import ResultTable, label
from hatlab.render.plotting import BAD, GOOD, MAIN, QUIET, SECOND
from hatlab.render.terminal import harmless

_COLORS = (MAIN, SECOND, GOOD, "#8e5bb5", "#8c564b", "#17a2b8", "#d667b0", "#7f7f2a")
_MOST_NAMED = 12
_MARKS: dict[str, dict[str, Any]] = {
    "exact": {"marker": "o"},
    "estimate, ± 2 standard errors": {"marker": "s", "markerfacecolor": "white"},
    "estimate": {"marker": "s", "markerfacecolor": "white"},
    "reached, or at least": {"marker": "^"},
    "at most": {"marker": "v"},
    "at most, on a solver's word": {"marker": "v", "markerfacecolor": "white"},
}


def draw(table: ResultTable[Any], figure: Figure) -> None:
    axes, lines = figure.subplots(), table._lines
    column = next((name for line in lines for name in line.cells), "")
    in_p = any(isinstance(line.cells.get(column), CurveCell) for line in lines)
    varied = [name for name in table.varied if len({line.values[name] for line in lines}) > 1]
    across = "" if in_p else next(iter([*varied, *table.varied]), "")
    series: dict[str, list[TableLine]] = defaultdict(list)
    for line in lines:
        others = label({name: line.values[name] for name in varied if name != across})
        series[harmless(", ".join(filter(None, [line.strategy, others])))].append(line)
    key: dict[str, dict[str, Any]] = {}
    for index, (name, own) in enumerate(series.items()):
        color = _COLORS[index] if len(series) <= len(_COLORS) else colormaps["viridis"](index / len(series))
        if name and (index % -(-len(series) // _MOST_NAMED) == 0):
            key[name] = {"color": color}
        if in_p:
            _curves(axes, [line.cells.get(column) for line in own], color)
        else:
            _points(axes, [(line.values.get(across, 0), line.cells.get(column)) for line in own], color)
    if not in_p:
        key |= _key_of_marks(lines, column) | _warnings(axes, lines, across, column)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if key:
        handles = [axes.plot([], [], **style)[0] for style in key.values()]
        figure.legend(handles, [*key], loc="outside right upper")
    what, by = column.replace("_", " "), "p" if in_p else harmless(across)
    what += " without dice" * any(not getattr(row.result, "dice", True) for row in table.rows)
    unsettled = any(line.cells.get("optimal", "yes") != "yes" for line in lines)
    axes.set(
        xlabel=by, ylabel=what, title=f"{what.capitalize()} by {by}{': not all proved best' * unsettled}"
    )
    axes.grid(axis="y", color=QUIET, alpha=0.4)


def _marks(cell: Cell) -> list[tuple[str, float]]:
    match cell:
        case BoundsCell(lower, upper, checked) if lower != upper or not checked:
            at_most = "at most" if checked else "at most, on a solver's word"
            ends = [("reached, or at least", lower), (at_most, upper)]
            return [(mark, float(end)) for mark, end in ends if end is not None]
        case BoundsCell(Fraction() as value) | (Fraction() | int() as value):
            return [("exact", float(value))]
        case EstimateCell(value, _, _, True):
            return [("reached, or at least", value)]
        case EstimateCell(value, stderr):
            return [("estimate" if stderr is None else "estimate, ± 2 standard errors", value)]
    return []


def _points(axes: Axes, cells: list[tuple[int, Cell]], color: Any) -> None:
    marked = [(x, _marks(cell)) for x, cell in cells]
    heights = [marks[0][1] if marks else float("nan") for _, marks in marked]
    axes.plot([x for x, _ in marked], heights, color=color, linewidth=1, alpha=0.6)
    for x, cell in cells:
        if isinstance(cell, BoundsCell) and cell.lower is not None and cell.upper is not None:
            axes.plot([x, x], [float(cell.lower), float(cell.upper)], color=color, linestyle=":")
        elif isinstance(cell, EstimateCell) and cell.stderr:
            axes.errorbar(x, cell.value, 2 * cell.stderr, color=color, capsize=3)
    for mark, style in _MARKS.items():
        if points := [(x, y) for x, marks in marked for name, y in marks if name == mark]:
            axes.plot(*zip(*points, strict=True), color=color, linestyle="", zorder=3, **style)


def _key_of_marks(lines: list[TableLine], column: str) -> dict[str, dict[str, Any]]:
    used = {name for line in lines for name, _ in _marks(line.cells.get(column))}
    return {name: {"color": "#555", "linestyle": "", **x} for name, x in _MARKS.items() if name in used}


def _warnings(axes: Axes, lines: list[TableLine], across: str, column: str) -> dict[str, dict[str, Any]]:
    """Crosses along the bottom where there is no value, and rings round those of unsafe protocols."""
    key: dict[str, dict[str, Any]] = {}
    marked = [(line.values.get(across, 0), _marks(line.cells.get(column)), line) for line in lines]
    if missing := [x for x, marks, _ in marked if not marks]:
        key["no value"] = {"color": BAD, "linestyle": "", "marker": "x"}
        axes.plot(missing, [0.02] * len(missing), transform=axes.get_xaxis_transform(), **key["no value"])
    if unsafe := [(x, marks[0][1]) for x, marks, line in marked if marks and line.unsafe]:
        key["unsafe"] = {"color": BAD, "linestyle": "", "marker": "o", "ms": 13, "mfc": "none"}
        axes.plot(*zip(*unsafe, strict=True), **key["unsafe"])
    return key


def _curves(axes: Axes, cells: list[Cell], color: Any) -> None:
    for cell in cells:
        if isinstance(cell, CurveCell):
            ps = [cell.low + (cell.high - cell.low) * (step + 0.01) / 100.02 for step in range(101)]
            axes.plot(ps, [float(cell.of_p(Fraction(p))) for p in ps], color=color)

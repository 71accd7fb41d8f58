"""What a table shows of each kind of result. The type of a cell says how sure its value is."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from hatlab.core.keys import spelling
from hatlab.core.sizes import size_in_words


@dataclass(frozen=True)
class EstimateCell:
    """From random trials or, with no `seed`, from floating point. `stderr` is never 0."""

    value: float
    stderr: float | None = None
    seed: int | None = None
    is_floor: bool = False
    """Whether unfinished trials leave only an estimate of the least that it can be."""


@dataclass(frozen=True)
class BoundsCell:
    """Unless `checked`, the upper one is a solver's word. One that is not known is `None`."""

    lower: Fraction | None
    upper: Fraction | None
    checked: bool


@dataclass(frozen=True)
class CurveCell:
    """Exact in `p` from `low` to `high`, where `str` gives it in Python's syntax."""

    of_p: Callable[[Fraction], Fraction]
    low: float = 0
    high: float = 1


Cell = Fraction | int | str | EstimateCell | BoundsCell | CurveCell | None
"""A `Fraction` or an `int` is exact."""

Cells = dict[str, Cell]


@dataclass(frozen=True)
class TableLine:
    """The first of the `cells` is the one to draw. A ranking has a line for each `strategy`."""

    values: Mapping[str, int]
    cells: Cells = field(default_factory=dict)
    strategy: str | None = None
    notes: tuple[str, ...] = ()
    error: str | None = None
    unsafe: bool = False


_PROVED = {True: "yes", False: "no", None: "not settled"}
_DICE = "The bounds are for strategies without dice. Players who roll dice may do better."


def lines_of(values: Mapping[str, int], result: Any, error: str | None) -> Iterator[TableLine]:
    if result is None:
        yield TableLine(values, error=error)
    elif result.kind.endswith("-ranking"):
        for each in result.results:
            for line in lines_of(values, each, error):
                yield replace(line, strategy=each.strategy, notes=(*line.notes, *_notes(result)))
        for name, reason in getattr(result, "skipped", {}).items():
            yield TableLine(values, strategy=name, error=reason)
    else:
        judged = getattr(result, "winner", result)
        unsafe = getattr(judged, "unsafe", False) or getattr(judged, "safe", None) is False
        for cells in _pieces(result) if result.kind == "formula-solution" else [_cells(result)]:
            yield TableLine(values, cells, None, (*_size(values, judged), *_notes(result)), error, unsafe)


def columns_of(lines: list[TableLine]) -> list[str]:
    names = dict.fromkeys(name for line in lines for name in line.cells)
    return [name for name in names if any(line.cells.get(name) is not None for line in lines)]


def _cells(result: Any) -> Cells:
    match result.kind:
        case "formula-score":
            return {
                "win": CurveCell(result.win_formula),
                "expected_right": CurveCell(result.expected_right_formula),
            }
        case "score":
            return _picked(result, "win", "expected_right", "fewest_right")
        case "story-score":
            return (
                _picked(result, "expected_score", "least_score")
                if result.win is None
                else {"win": result.win}
            )
        case "hat-estimate" | "story-estimate":
            name = "expected_score" if result.scored else "win"
            return {name: _sampled(result.mean, result), "trials": result.trials}
        case "solution" | "story-solution":
            bounds = BoundsCell(result.lower, result.upper, result.upper_checked)
            is_known = result.lower is not None or result.upper is not None
            found = result.estimate and EstimateCell(
                result.estimate.mean, result.estimate.stderr or None, result.seed
            )
            return {
                _objective(result): bounds if is_known else "not known",
                **({"reached": found} if found else {}),
            }
        case "bulb-solution":
            cells: Cells = {"least_mean_days": BoundsCell(result.lower, result.upper, result.upper_checked)}
            if rival := result.estimate:
                cells |= {
                    "protocol": rival.protocol,
                    "mean_days": EstimateCell(rival.mean, rival.stderr, rival.seed),
                }
            return cells
        case "bulb-check":
            mean = result.mean_exact or (None if result.mean is None else EstimateCell(result.mean))
            return {"mean_days": mean, "safe": _PROVED[result.safe], "terminates": _PROVED[result.terminates]}
        case "bulb-simulation":
            return {"mean_days": _days(result), **_picked(result, "trials", "wrong", "unfinished")}
        case "bulb-tuning":
            return _cells(result.winner) | {f"best_{name}": _as_cell(x) for name, x in result.best.items()}
        case "deduction":
            rounds = ", ".join("-" if each is None else str(each) for each in result.knows)
            return {"players_who_know": sum(each is not None for each in result.knows), "in_round": rounds}
        case "deduction-survey":
            return {"everybody_knows": result.everybody.chance, "nobody_knows": result.nobody.chance}
        case "dialogue":
            shown = [*map(str, result.answers[:3]), *["..."] * (len(result.answers) > 3)]
            claims = {
                f"claim {name}": _PROVED[x] for name, x in (getattr(result, "claims", None) or {}).items()
            }
            return {"worlds_left": result.survivors[-1], "answers": "; ".join(shown), **claims}
    raise NotImplementedError(f"a table has no columns for the kind {result.kind}")


def _picked(result: Any, *names: str) -> Cells:
    return {name: getattr(result, name) for name in names}


def _as_cell(value: object) -> Cell:
    return value if type(value) is int else str(value)


def _objective(solution: Any) -> str:
    if getattr(solution, "scored", False):
        return "best_expected_score"
    return f"best_{getattr(solution, 'objective', 'win')}".replace("-", "_")


def _pieces(solution: Any) -> Iterator[Cells]:
    optimal = "not settled" if not solution.optimal else "yes" if solution.upper_checked else "solver's word"
    for piece in solution.pieces:
        yield {
            _objective(solution): CurveCell(piece.formula, piece.low, piece.high),
            "for_p": f"{piece.low:.6g} to {piece.high:.6g}",
            "optimal": optimal,
        }


def _sampled(value: float, result: Any) -> EstimateCell:
    """Trials that all came out alike have no spread, but that does not make their mean sure."""
    return EstimateCell(value, result.stderr or None, result.seed)


def _days(simulation: Any) -> EstimateCell | None:
    if simulation.mean is not None:
        return _sampled(simulation.mean, simulation)
    least = simulation.mean_at_least
    return None if least is None else EstimateCell(least, None, simulation.seed, is_floor=True)


def _alike(result: Any) -> str:
    low, high = getattr(result, "interval", None) or (0, 0)
    if low == high:
        return "All the trials came out alike, so they do not say how far off the estimate may be."
    digits = 2 if low == 0 else 1 - math.floor(math.log10(high - low))
    span = f"from {low:.{digits}g} to {high:.{digits}g}"
    return f"All the trials came out alike. With 95% confidence, the chance is {span}."


def notes_on_saving(result: Any) -> list[str]:
    """These are for the user, and not for the readers of a paper."""
    file = getattr(result, "saved_in", None)
    return [note for note in result.notes if file in note] if file else []


def _size(values: Mapping[str, int], result: Any) -> Iterator[str]:
    """As much of it as the row's own columns do not give."""
    size = {"players": result.players} if result.kind.startswith("bulb") else getattr(result, "settings", {})
    varied = {spelling(name.removeprefix("puzzle.")) for name in values}
    if rest := {name: value for name, value in size.items() if spelling(name) not in varied}:
        yield f"This is with {size_in_words(rest)}."


def _notes(result: Any) -> Iterator[str]:
    yield from (note for note in getattr(result, "notes", ()) if note not in notes_on_saving(result))
    if too_large := getattr(result, "too_large", None):
        yield too_large
    if getattr(result, "hostile", False):
        yield "This is against the worst enemy."
    if getattr(result, "same_rule", False):
        yield "All use one rule."
    if getattr(result, "dice_may_help", not getattr(result, "dice", True)):
        yield _DICE
    if getattr(result, "stderr", None) == 0 and getattr(result, "trials", None) != 0:
        yield _alike(result)
    elif result.kind == "hat-estimate" and result.interval == (0, 1):
        yield "Do not rely on this: the game's weights let a few trials outweigh all the rest."
    if warden := getattr(getattr(result, "winner", result), "beaten_by", None):
        yield f"Unsafe: a wrong declaration was forced by the warden {warden}."

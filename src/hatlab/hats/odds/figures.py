"""A formula's curve, or the best value with a curve for each piece."""

import numpy as np
from matplotlib.figure import Figure

from hatlab.games.solve.instance import MEASURES
from hatlab.hats.odds.formulas import RationalFunction
from hatlab.hats.odds.results import FormulaScore, FormulaSolution
from hatlab.hats.odds.words import subject_of
from hatlab.render.plotting import MAIN, QUIET, SECOND

_LONGEST_LABEL = 48


def draw(result: FormulaScore | FormulaSolution, figure: Figure) -> None:
    if isinstance(result, FormulaScore):
        formulas = {"win": result.win_formula, "expected-right": result.expected_right_formula}
        figure.suptitle(result.strategy)
        for axes, (measure, formula) in zip(figure.subplots(1, 2), formulas.items(), strict=True):
            axes.plot(*_curve(formula, 0, 1), color=MAIN)
            axes.set(xlabel="p", ylabel=MEASURES[measure], xlim=(0, 1), title=_label(formula))
        return
    axes = figure.subplots()
    for number, piece in enumerate(result.pieces):
        color = (MAIN, SECOND)[number] if number < 2 else f"C{number}"
        axes.plot(
            *_curve(piece.formula, piece.low, piece.high), color=color, lw=2.5, label=_label(piece.formula)
        )
        if number:
            axes.axvline(piece.low, color=QUIET, lw=0.8, zorder=0)
            top = axes.get_xaxis_transform()  # the height is a share of the axes
            axes.text(piece.low, 0.98, f"{piece.low:.4g} ", rotation=90, ha="right", va="top", transform=top)
    axes.set(xlabel="p", ylabel=MEASURES[result.objective], xlim=(0, 1))
    axes.set_title(subject_of(result), wrap=True)
    figure.legend(loc="outside lower center", ncols=2)


def _curve(formula: RationalFunction, low: float, high: float) -> tuple[list[float], list[float]]:
    """Exact values, as large coefficients cancel badly in floats. At 0 and 1 there may be none."""
    points = np.linspace(max(low, 1e-6), min(high, 1 - 1e-6), 120).tolist()
    return points, [float(formula(p)) for p in points]


def _label(formula: RationalFunction) -> str:
    text = str(formula)
    return text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL].rpartition(' ')[0]} ..."

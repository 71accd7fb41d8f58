"""Building a hat game's formula from its *recipe*: JSON data that names the model and its symmetries.

The same rules and recipe give the same formula, clause for clause, so a saved proof can be checked against
it.
"""

from hatlab.hats.rules.moves import is_right
from hatlab.hats.rules.view import view_of
from hatlab.hats.search.models import covering, one_right
from hatlab.hats.search.models.deals import listed_deals
from hatlab.hats.search.models.symmetry import Symmetry
from hatlab.hats.search.models.unfolding import diagram_of
from hatlab.hats.search.problem import Problem, bearable_wrong, needed_right
from hatlab.hats.search.strategies.table import key_of
from hatlab.search.findings import Data
from hatlab.search.models.diagram import Diagram
from hatlab.search.models.encodings import formula_of
from hatlab.search.models.formula import Formula


def build(problem: Problem, recipe: Data) -> Formula:
    """Raises `ValueError` if the recipe does not suit the problem."""
    match recipe["model"]:
        case "one-right":
            formula = one_right.build(problem, recipe["groups"])
        case "covering":
            formula = covering.build(problem)
        case "choices":
            formula = _choices(problem)
        case _:
            raise ValueError("there is no such model")
    for symmetry in recipe.get("symmetries", ()):
        formula.keep_leaders(formula.image(Symmetry(symmetry["seats"], symmetry["colors"])))
    return formula


def _choices(problem: Problem) -> Formula:
    """The model that suits every hat game."""
    diagram = diagram_of(problem)
    formula, says, lost = formula_of(diagram)
    if problem.by_counts and problem.game.timetable.at_once and not problem.counts_right:
        _count_guesses(problem, diagram, formula, says, lost)
    return formula


def _count_guesses(
    problem: Problem, diagram: Diagram, formula: Formula, says: list[range], lost: range
) -> None:
    """Rows that count the right and the wrong guesses of a deal, which clauses do badly."""
    game = problem.game
    needed, bearable = needed_right(game), bearable_wrong(game)
    for hats, given_up in zip(listed_deals(game), lost, strict=True):
        guesses: dict[bool | None, list[int]] = {True: [], False: [], None: []}
        for player, hat in enumerate(hats):
            view = diagram.views[key_of(view_of(game, player, hats), problem.same_rule)]
            for move, variable in zip(diagram.moves[view], says[view], strict=True):
                guesses[is_right(game, move, hat)].append(variable)
        formula.rows.append(([(needed, given_up), *((1, right) for right in guesses[True])], needed))
        if game.may_pass and bearable < game.players - needed:
            terms = [(game.players - bearable, given_up), *((-1, wrong) for wrong in guesses[False])]
            formula.rows.append((terms, -bearable))

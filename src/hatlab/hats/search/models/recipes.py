"""Choosing the SAT model for a hat game, and building its formula.

| Model | Suits |
|---|---|
| `one-right` | "can some guess always be right?" on a graph |
| `covering` | games in which one wrong guess loses |
| `choices` | every game |

A *recipe* is JSON data that names the model and the symmetries to break. The same rules and recipe give the
same formula, clause for clause, so a saved proof can be checked against it. `build` checks that the recipe
suits the game, so a poor choice can cost time but cannot make a bound false.
"""

import itertools
import math
from collections.abc import Iterator

from hatlab.hats.rules.game import Game
from hatlab.hats.rules.moves import is_right
from hatlab.hats.rules.view import view_of
from hatlab.hats.search.models import covering, one_right
from hatlab.hats.search.models.deals import listed_deals, remembered
from hatlab.hats.search.models.symmetry import Symmetry, moving_seats, seatings
from hatlab.hats.search.models.unfolding import diagram_of
from hatlab.hats.search.problem import Problem, bearable_wrong, independent, needed_right
from hatlab.hats.search.strategies.table import key_of
from hatlab.search.findings import Data
from hatlab.search.models.diagram import Diagram
from hatlab.search.models.encodings import formula_of
from hatlab.search.models.formula import CLAUSES, Formula
from hatlab.search.question import Model

_MOST_IMAGES = 1_500_000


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


def general_recipe(problem: Problem) -> Data:
    """The model that holds every strategy, with its cost."""
    return {"model": "covering" if covering.suits(problem) else "choices"}


@remembered
def general_formula(problem: Problem) -> Formula:
    listed_deals(problem.game)
    return build(problem, general_recipe(problem))


def sure_recipe(problem: Problem) -> Data:
    """The model of a graph game that holds only the sure wins."""
    game = problem.game
    for player in range(game.players):
        CLAUSES.check(math.prod(game.colors_per_player[p] for p in (player, *game.seen_by(player))))
    return {"model": "one-right", "groups": _groups(game)}


@remembered
def sure_formula(problem: Problem) -> Formula:
    return build(problem, sure_recipe(problem))


def _groups(game: Game) -> list[list[int]]:
    """An order for bucket elimination, by the minimum-degree heuristic.

    Ties go to the player who sees least, and then to the one nearest the first. Symmetry breaking uses the
    same order, and its proofs are far shorter if the order grows outward from one player.
    """
    around = {player: set[int]() for player in range(game.players)}
    for player in around:
        for member in (team := {player, *game.seen_by(player)}):
            around[member] |= team - {member}
    reached = [min(around, key=lambda player: (len(around[player]), len(game.seen_by(player))))]
    for player in reached:
        reached += [seen for seen in game.seen_by(player) if seen not in reached]
    places = {player: place for place, player in enumerate(dict.fromkeys([*reached, *around]))}
    rank = {player: (len(game.seen_by(player)), place) for player, place in places.items()}
    groups: list[list[int]] = []
    while around:
        player = min(around, key=lambda p: (len(around[p]), rank[p]))
        CLAUSES.check(4 * math.prod(game.colors_per_player[p] for p in (player, *around[player])))
        if len(around[player]) == len(around) - 1:
            return [*groups, sorted(around, key=rank.__getitem__)]
        groups.append([player])
        for member in (others := around.pop(player)):
            around[member] = (around[member] | others) - {member, player}
    return groups


def is_symmetric(problem: Problem, recipe: Data) -> bool:
    """Whether the model takes symmetries."""
    return recipe["model"] != "choices" and independent(problem.game) and not problem.same_rule


def breaking_symmetry(problem: Problem, recipe: Data, formula: Formula) -> Model:
    """The same model, with lex-leader clauses that rule out many renamings of each strategy."""
    if not is_symmetric(problem, recipe):
        return Model(recipe, formula)
    most = _MOST_IMAGES // (formula.variables * problem.game.players)
    symmetries = list(itertools.islice(_simple_symmetries(problem.game, recipe), most))
    formula = formula.copy()
    for symmetry in symmetries:
        formula.keep_leaders(formula.image(symmetry))
    listed = [{"seats": list(seats), "colors": colors} for seats, colors in symmetries]
    return Model(recipe | {"symmetries": listed}, formula)


def _simple_symmetries(game: Game, recipe: Data) -> Iterator[Symmetry]:
    players = range(game.players)
    odds = game.weights if game.weights and recipe["model"] == "covering" else [1] * game.colors
    for player in itertools.chain(*recipe.get("groups", [players])):
        for a, b in itertools.combinations(range(game.colors_per_player[player]), 2):
            if odds[a] == odds[b]:
                colors = [list(range(palette)) for palette in game.colors_per_player]
                colors[player][a], colors[player][b] = b, a
                yield Symmetry(players, colors)
    for seats in seatings(game):
        yield moving_seats(game, seats)

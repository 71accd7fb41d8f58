"""A hat game as a `Question`, which is the interface that the search methods work on.

The checkers for the kinds of evidence that only hat games have are here too.
"""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from fractions import Fraction

from hatlab.hats.rules.game import Game
from hatlab.hats.search.evidence.cores import cores
from hatlab.hats.search.evidence.elimination import rules_out
from hatlab.hats.search.evidence.entropy import bound_by_entropy
from hatlab.hats.search.evidence.theorems import THEOREMS, theorem_bound
from hatlab.hats.search.models import covering, recipes
from hatlab.hats.search.models.unfolding import diagram_of
from hatlab.hats.search.problem import Graph, Problem, all_see_all, fair, graph_game, independent, total_odds
from hatlab.hats.search.strategies.plans import IDLE, score_plan, strategy_of
from hatlab.hats.search.strategies.rows import moves_made
from hatlab.hats.search.strategies.table import key_of
from hatlab.search.evidence.bounds import bound_from, formulas_in
from hatlab.search.findings import Bounds, Data, Lower, Upper
from hatlab.search.models.diagram import Diagram
from hatlab.search.models.formula import Formula
from hatlab.search.question import Checker, Model, Question

UNSCORED = Lower(Fraction(0), IDLE, "any strategy", is_floor=True)


class HatQuestion(Problem, Question):
    floor = UNSCORED

    @property
    def ceiling(self) -> int:
        return self.game.players if self.counts_right else 1

    @property
    def all_or_nothing(self) -> bool:
        return self.goal == "sure-win"

    @property
    def is_sure_win_on_graph(self) -> bool:
        return self.is_graph_game and self.all_or_nothing

    @property
    def suits_annealing(self) -> bool:
        """Solvers do better at a sure win on a graph, and searches within a symmetry at a covering."""
        is_covering = covering.suits(self) and fair(self.game) and all_see_all(self.game)
        return not (self.is_sure_win_on_graph or (is_covering and not self.same_rule))

    def score(self, plan: Data) -> tuple[Fraction, int]:
        return score_plan(self, plan)

    def diagram(self) -> Diagram:
        return diagram_of(self)

    def choices(self, plan: Data) -> dict[int, int]:
        diagram, made = self.diagram(), moves_made(self.game, strategy_of(plan, self.game))
        views = ((diagram.views.get(key_of(me, self.same_rule)), move) for me, move in made)
        return {view: diagram.moves[view].index(move) for view, move in views if view is not None}

    def model(self) -> Model | None:
        if self.is_sure_win_on_graph:
            return None
        return Model(recipes.general_recipe(self), recipes.general_formula(self))

    def models_to_refute(self) -> Iterator[Model]:
        if self.is_graph_game:
            yield recipes.breaking_symmetry(self, recipes.sure_recipe(self), recipes.sure_formula(self))
        if model := self.model():
            yield recipes.breaking_symmetry(self, *model)

    def build(self, recipe: Data) -> Formula:
        return recipes.build(self, recipe)

    def rounded_down(self, bound: Fraction) -> Fraction:
        bound = super().rounded_down(bound)
        if self.all_or_nothing or not independent(self.game):
            return bound
        total = total_odds(self.game)
        return Fraction(math.floor(bound * total), total)

    @property
    def checkers(self) -> Mapping[str, Checker]:
        return _CHECKERS


def at_least_right(game: Game, right: int, same_rule: bool = False) -> HatQuestion:
    """Whether `right` guesses can be right in every deal."""
    changed = game.replace(min_right=right, max_right=None, max_wrong=None, won=None)
    return HatQuestion(changed, "sure-win", same_rule)


def on_graph(graph: Graph, colors: int, guesses: int = 1) -> HatQuestion:
    """Whether some guess can always be right, when neighbours see each other."""
    return HatQuestion(graph_game(graph, colors, guesses), "sure-win")


def among(game: Game, players: Sequence[int]) -> HatQuestion:
    """Whether these players of a graph game can make sure of a win by themselves."""
    seat = {player: place for place, player in enumerate(players)}
    sight = [[seat[seen] for seen in game.seen_by(player) if seen in seat] for player in players]
    palettes = [game.colors_per_player[player] for player in players]
    guesses = [game.guesses_per_player[player] for player in players]
    part = Game(players=len(players), colors_per_player=palettes, sight=sight, guesses=guesses)
    return HatQuestion(part, "sure-win")


def apply_theorems(question: HatQuestion, state: Bounds) -> Generator[Upper, None, None]:
    """The search method that gives the bound of each theorem that applies."""
    for name, theorem in THEOREMS.items():
        if (bound := theorem(question)) is not None:
            yield theorem_bound(name, question.rounded_down(bound))


def _by_theorem(question: HatQuestion, evidence: Data) -> Fraction:
    if evidence["name"] not in THEOREMS or (bound := THEOREMS[evidence["name"]](question)) is None:
        raise ValueError("the theorem does not apply to these rules")
    return bound


def _by_elimination(question: HatQuestion, evidence: Data) -> Fraction:
    if not rules_out(question, evidence["front"], evidence["back"]):
        raise ValueError("the elimination does not rule out a sure win")
    return Fraction(0)


def _by_slices(question: HatQuestion, evidence: Data) -> Fraction:
    from hatlab.hats.search.evidence.slices import bound_by_slices  # NumPy is slow to import

    return bound_by_slices(question, evidence["most"])


def _by_responses(question: HatQuestion, evidence: Data) -> Fraction:
    from hatlab.hats.search.evidence.responses import bound_by_responses

    return bound_by_responses(question, evidence["order"], evidence["bounds"])


def _by_cores(question: HatQuestion, evidence: Data) -> Fraction:
    if any(bound_from(*each) for each in _cores(question, evidence)):
        raise ValueError("one of the cores is not shown to lose")
    return Fraction(0)


def _cores(question: HatQuestion, evidence: Data) -> list[tuple[HatQuestion, Data]]:
    """Smaller questions, each with its evidence. If each is worth 0, so is this one."""
    if not question.is_sure_win_on_graph:
        raise ValueError("these rules cannot be taken apart")
    if len(teams := cores(question.game)) != len(evidence["parts"]):
        raise ValueError("the rules have other cores than the evidence")
    return [(among(question.game, team), part) for team, part in zip(teams, evidence["parts"], strict=True)]


_CHECKERS = {
    "theorem": Checker(_by_theorem, "the theorem was applied to the rules again"),
    "elimination": Checker(
        _by_elimination,
        "the deals that the eliminated players must lose were counted again, and are too many",
    ),
    "entropy": Checker(
        lambda question, evidence: bound_by_entropy(question, evidence["rows"]),
        "Shannon's inequalities were added up again in fractions, and their sum gives the bound",
    ),
    "slices": Checker(_by_slices, "every way to fill the slices was tried again, and none wins more"),
    "responses": Checker(
        _by_responses, "player 0's strategies were exhausted again, each against its best response"
    ),
    "cores": Checker(
        _by_cores,
        "the graph was taken apart again, and each core is shown to lose",
        lambda question, evidence: (f for each in _cores(question, evidence) for f in formulas_in(*each)),
    ),
}

"""Upper bounds that follow from the rules by a formula, for games of any size. The manual has each.

A theorem returns its bound, or `None` where it does not apply. Saved results name them.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from hatlab.core.needs import Needs
from hatlab.hats.rules.game import COUNTS, SEATS, TURNS, Game
from hatlab.hats.search.evidence.local_lemma import all_wrong_at_least
from hatlab.hats.search.problem import Problem, bearable_wrong, fair, needed_right, palette_odds, total_odds
from hatlab.search.findings import Upper

Bound = Callable[[Problem], Fraction | None]

THEOREMS: dict[str, Bound] = {}
_TITLES: dict[str, str] = {}


def theorem_bound(name: str, bound: Fraction) -> Upper:
    return Upper(bound, _TITLES[name], {"kind": "theorem", "name": name})


def _theorem(title: str, *allowed: str) -> Callable[[Bound], Bound]:
    """Lists a theorem, whose proof allows for these keys of a game. It is not applied if any other is set."""

    def listed(bound: Bound) -> Bound:
        name = bound.__name__.replace("_", "-")
        needs = Needs(f"the {name} theorem", *allowed)
        THEOREMS[name] = lambda problem: bound(problem) if problem.meets(needs) else None
        _TITLES[name] = title
        return THEOREMS[name]

    return listed


@_theorem("counting right guesses", *SEATS, *TURNS, *COUNTS, "weights")
def counting(problem: Problem) -> Fraction | None:
    """A player who has learnt nothing about their own hat is right only by luck."""
    game = problem.game
    luck, blind = _luck(game), _blind(game)
    lucky = sum((luck[player] for player in blind), Fraction(0))
    informed = game.players - len(blind)
    if problem.counts_right:
        return lucky + informed
    needed = needed_right(game) - informed
    return lucky / needed if needed > 0 else None


@_theorem("counting the guesses that must miss", *SEATS, *TURNS, *COUNTS, "weights")
def missing(problem: Problem) -> Fraction | None:
    """Nor can such a player, if they must guess, be wrong except by luck."""
    game = problem.game
    if problem.counts_right or game.may_pass or game.max_right is None:
        return None
    if needed_right(game) > game.max_right:
        return Fraction(0)
    risks, blind = _per_player(game, lambda odds: 1 - Fraction(min(odds), sum(odds))), _blind(game)
    needed = len(blind) - game.max_right
    return sum((risks[player] for player in blind), Fraction(0)) / needed if needed > 0 else None


@_theorem("counting wrong guesses", *SEATS, *TURNS, *COUNTS, "weights")
def crowding(problem: Problem) -> Fraction | None:
    """Right guesses bring wrong ones in proportion, and a lost deal has room for only one a player."""
    game = problem.game
    if problem.counts_right or not game.timetable.at_once:
        return None
    luck = max(_luck(game))
    surplus = game.min_right * (1 - luck) - bearable_wrong(game) * luck
    return game.players * luck / (game.players * luck + surplus) if surplus > 0 else None


@_theorem("van Wee's covering bound", *SEATS, *TURNS, *COUNTS, "weights")
def covering_excess(problem: Problem) -> Fraction | None:
    """Van Wee's bound: a binary covering code of even length n holds at least 1/n of all words."""
    game = problem.game
    binary = set(game.colors_per_player) == {2} and game.guesses == 1 and fair(game)
    if problem.one_wrong_loses and binary and game.players % 2 == 0:
        return 1 - Fraction(1, game.players)
    return None


@_theorem("the risk of the first guess", *SEATS, *TURNS, *COUNTS, "weights")
def first_guess(problem: Problem) -> Fraction | None:
    """Where no guess may be wrong, somebody must still be the first to risk one."""
    game = problem.game
    if problem.counts_right or not (game.min_right > 0 and bearable_wrong(game) == 0):
        return None
    risks = [1 - luck for luck in _luck(game)]
    if game.turns != "rounds":
        return 1 - math.prod(risks, start=Fraction(1))
    rarest = _per_player(game, lambda odds: Fraction(min(filter(None, odds)), sum(odds)))
    others = min(risk / rare for risk, rare in zip(risks, rarest, strict=True))
    return 1 - math.prod(rarest, start=others)


@_theorem("the local lemma", *SEATS, *TURNS, *COUNTS, "weights")
def local_lemma(problem: Problem) -> Fraction | None:
    """Players who do not see each other are right independently, so at times all are wrong."""
    game = problem.game
    if problem.counts_right or not (game.timetable.at_once and game.min_right > 0):
        return None
    return 1 - all_wrong_at_least(game, _luck(game))


@_theorem("Szczechla's published theorem on cycles", *SEATS, *TURNS, *COUNTS, "weights")
def long_cycle(problem: Problem) -> Fraction | None:
    """Szczechla's theorem: a cycle wins with three colours only if its length is 4 or a multiple of 3.

    The cycle of five is left to a solver, whose proof comes in a moment and rests on no paper.
    """
    game = problem.game
    if not problem.is_graph_game or game.guesses != 1 or game.players < 7 or game.players % 3 == 0:
        return None
    if min(game.colors_per_player) < 3 or not _is_cycle(game):
        return None
    return 1 - Fraction(1, total_odds(game))


def _is_cycle(game: Game) -> bool:
    """Whether the players form one ring, in which each sees just their two neighbours."""
    behind, player = 0, 0
    for step in range(1, game.players + 1):
        seen = game.seen_by(player)
        if len(seen) != 2 or any(player not in game.seen_by(other) for other in seen):
            return False
        behind, player = player, seen[seen[0] == behind]
        if player == 0:
            return step == game.players
    return False


def _luck(game: Game) -> list[Fraction]:
    """For each player, the best chance that a blind guess has."""

    @cache
    def luck(palette: int, guesses: int) -> Fraction:
        odds = sorted(palette_odds(game, palette))
        return Fraction(sum(odds[-guesses:]), sum(odds))

    return [*map(luck, game.colors_per_player, game.guesses_per_player)]


def _per_player(game: Game, of_odds: Callable[[list[int]], Fraction]) -> list[Fraction]:
    of_palette = {palette: of_odds(palette_odds(game, palette)) for palette in set(game.colors_per_player)}
    return [of_palette[palette] for palette in game.colors_per_player]


def _blind(game: Game) -> list[int]:
    """The players who hear nobody that sees them."""
    if game.timetable.at_once:
        return list(range(game.players))
    told: set[int] = set()
    for player in range(game.players):
        told.update(seen for seen in game.seen_by(player) if seen > player or game.turns == "rounds")
        if len(told) == game.players - (game.turns == "in-order"):
            break
    return [player for player in range(game.players) if player not in told]

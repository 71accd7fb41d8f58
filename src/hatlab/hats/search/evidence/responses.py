"""Russian doll search for two players who move at once.

It goes through player 0's strategies by branch and bound, and player 1 responds best to each. Player 0's
views are put in order. A *tail* is the views from some place on, and its bound is the most that can be won in
its deals alone. The shortest tail is solved first, and each bound prunes the search of the longer tails.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from hatlab.core.needs import Needs
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Move
from hatlab.hats.rules.referee import has_won
from hatlab.hats.rules.view import view_of
from hatlab.hats.search.models.deals import listed_deals
from hatlab.hats.search.problem import Problem, all_see_all
from hatlab.hats.search.strategies.table import listed_moves, table_plan
from hatlab.runtime.errors import LimitError
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Candidate, Data, Findings, SearchState, Upper

_GAINS = Needs("a table of two players' gains", *SEATS, *TURNS, *COUNTS, *ODDS, *OWN_MOVES, "won")
ENTRIES = Limit("deals and pairs of moves in a table of gains", 200_000)
ODDS_IN_ALL = Limit("shares in the odds of a table of gains", 10**15)

Array = Any

SUMS = Limit("sums to try in a table of gains", 20_000_000_000)
_SUMS_AT_ONCE = 400_000

_MOST_CHOICES = 400  # player 0's views times their moves
_BY = "exhaustive search with best responses"


class Gains(NamedTuple):
    """`table[hat that 0 sees, 0's move, 1's move, hat that 1 sees]` is that deal's odds, if it is then won.

    `moves[player][hat seen]` lists a player's moves. The table has 0 for any past the end of a list.
    """

    table: Array
    moves: list[dict[int, tuple[Move, ...]]]
    total: int


def suits(problem: Problem) -> bool:
    game = problem.game
    together = game.players == 2 and game.timetable.at_once and all_see_all(game)
    return together and _GAINS.met_by(game) and problem.goal == "win" and not problem.same_rule


def gains_of(problem: Problem) -> Gains:
    if not suits(problem):
        raise ValueError("these rules are not of two players who see each other and move at once")
    game, odds = problem.game, listed_deals(problem.game)
    ODDS_IN_ALL.check(total := sum(odds.values()))
    moves = []
    for player in (0, 1):
        deal_seen_as = {hats[1 - player]: hats for hats in odds}
        moves.append({seen: listed_moves(view_of(game, player, hats)) for seen, hats in deal_seen_as.items()})
    first, second = (max(map(len, own.values())) for own in moves)
    ENTRIES.check(game.colors_per_player[1] * first * second * game.colors_per_player[0])
    table = np.zeros((game.colors_per_player[1], first, second, game.colors_per_player[0]), np.int64)
    for hats, chance in odds.items():
        for row, move in enumerate(moves[0][hats[1]]):
            for column, answer in enumerate(moves[1][hats[0]]):
                table[hats[1], row, column, hats[0]] = chance * has_won(game, hats, (move, answer))
    return Gains(table, moves, total)


def bound_by_responses(problem: Problem, order: list[int], bounds: list[int]) -> Fraction:
    """The first of the tails' bounds as a chance, if they all hold."""
    table, _, total = gains_of(problem)
    if sorted(order) != list(range(len(table))) or len(bounds) != len(order) or max(bounds) > total:
        raise ValueError("the evidence does not give each of player 0's views one place and one bound")
    dolls = RussianDolls(table[order])
    for first in reversed(range(len(order))):
        if any(dolls.beating(first, [*bounds, 0])):
            raise ValueError(f"some strategy beats the bound at place {first} of the order")
    return Fraction(bounds[0], total)


class RussianDolls:
    """Of a table of `Gains`, with its views in order."""

    def __init__(self, gains: Array) -> None:
        self.gains = gains.astype(np.min_scalar_type(int(gains.max(axis=(1, 2)).sum())))
        self.moves_alike = _moves_alike(gains)
        self.work = 0

    def beating(self, first: int, bounds: Sequence[int]) -> Iterator[tuple[int, list[int]] | None]:
        """Moves for the tail from `first` that win more than its bound, after their worth; `None` is a pause.

        The bounds of shorter tails must hold, down to a last of 0. The caller may raise this one meanwhile.
        """
        views, moves = self.gains.shape[:2]
        batch = max(1, _SUMS_AT_ONCE // self.gains[0].size)
        stack = [(np.zeros((1, 0), np.int16), np.zeros_like(self.gains[0, :1]))]
        while stack:
            made, sums = stack.pop()
            view = first + made.shape[1]
            sums = sums[:, None] + self.gains[view]
            self.work += sums.size
            SUMS.check(self.work)
            worth = sums.max(axis=2).sum(axis=2, dtype=np.int64)
            hopeful = worth + bounds[view + 1] > bounds[first]
            if self.moves_alike:  # they can be renamed, so that they are first used in order
                hopeful &= np.arange(moves) <= made.max(axis=1, initial=-1)[:, None] + 1
            case, move = np.argwhere(hopeful)[worth[hopeful].argsort()].T  # the best go on top of the stack
            made, sums, worth = np.column_stack([made[case], move]), sums[case, move], worth[case, move]
            if len(made) and view + 1 < views:
                cuts = range(len(made) % batch or batch, len(made), batch)
                stack += zip(np.split(made, cuts), np.split(sums, cuts), strict=True)
            elif len(made):
                yield int(worth[-1]), made[-1].tolist()
            yield None


def _moves_alike(gains: Array) -> bool:
    """Whether swapping two of player 0's moves, in every view, only reorders player 1's views."""

    def tables(of: Array) -> list[bytes]:
        return sorted(of[..., view].tobytes() for view in range(of.shape[-1]))

    moves = range(gains.shape[1])
    swaps = ([{0: other, other: 0}.get(move, move) for move in moves] for other in moves)
    return all(tables(gains[:, swap]) == tables(gains) for swap in swaps)


def run(problem: Problem, state: SearchState) -> Findings:
    if not suits(problem):
        return
    with suppress(LimitError):  # the other methods can still go on
        gains = gains_of(problem)
        if gains.table.shape[0] * gains.table.shape[1] > _MOST_CHOICES:
            return
        order = _in_rival_pairs(gains.table)
        dolls, bounds = RussianDolls(gains.table[order]), [0] * (len(order) + 1)
        for first in reversed(range(len(order))):
            bounds[first] = bounds[first + 1] if first else int(state.lower.value * gains.total)
            for better in dolls.beating(first, bounds):
                if better:
                    bounds[first], moves = better
                yield Candidate(_plan(gains, order, moves), _BY) if better and first == 0 else None
        evidence = {"kind": "responses", "order": order, "bounds": bounds[:-1]}
        yield Upper(Fraction(bounds[0], gains.total), _BY, evidence)


def _in_rival_pairs(table: Array) -> list[int]:
    """Each view, then the one that most wants other answers than it, so that bounds fall early.

    The views with the least to win lead their pairs, and their pairs come last.
    """
    alone = table.max(axis=2).sum(axis=2).max(axis=1)

    def loss(view: int, rival: int) -> int:
        together = (table[view][:, None] + table[rival]).max(axis=2).sum(axis=2).max()
        return int(alone[view] + alone[rival] - together)

    waiting, order = sorted(range(len(table)), key=lambda view: table[view].sum()), list[int]()
    while waiting:
        view = waiting.pop(0)
        rivals = sorted(waiting, key=lambda rival: loss(view, rival))[-1:]
        waiting = [other for other in waiting if other not in rivals]
        order = [view, *rivals, *order]
    return order


def _plan(gains: Gains, order: Sequence[int], moves: Sequence[int]) -> Data:
    answers = gains.table[order, moves].sum(axis=0).argmax(axis=0)
    chosen = dict(zip(order, moves, strict=True)), answers
    return table_plan(
        ((player, (seen,), (), ()), own[min(chosen[player][seen], len(own) - 1)])
        for player in (0, 1)
        for seen, own in gains.moves[player].items()
    )

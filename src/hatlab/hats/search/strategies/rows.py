"""The views of a small game, found by playing every deal; and any strategy written out as a table of them."""

import itertools
import math
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from hatlab.core.strategy import Strategy
from hatlab.core.tapes import every_roll
from hatlab.games.tables.table import answer_from, odds_of
from hatlab.hats.rules import referee
from hatlab.hats.rules.game import Deal, Game, Move
from hatlab.hats.rules.timetable import Turn
from hatlab.hats.rules.view import View, view_of
from hatlab.hats.search.models.deals import listed_deals
from hatlab.hats.search.problem import Problem
from hatlab.hats.search.strategies.table import Key, key_of, listed_moves, portable, table_plan
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, LimitError, brief
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data

Moves = TypeVar("Moves", bound=Collection[Move])

PLAYS = Limit("ways in which a game can go", 5_000_000)
VIEWS = Limit("views to list", 200_000)
_FALLS = Limit("falls of one player's dice, to write a strategy as a table", 100_000)
_MOST_TURNS_WEIGHED = 300_000

Play = tuple[Fraction, dict[Key, Move]]
"""What one way of playing a deal adds to the value, and the moves in it that the dice chose."""


class ViewChoices(NamedTuple):
    """What a player may know, and their legal moves."""

    view: View
    choices: tuple[Move, ...]


def every_play(
    game: Game, hats: Deal, choices: Callable[[View], Sequence[Move]], history: tuple[Turn, ...] = ()
) -> Iterator[tuple[Move, ...]]:
    """All the players' moves, for each way in which a deal can be played."""
    speakers = game.timetable.speakers(history)
    if not speakers:
        yield game.timetable.final_moves(history)
        return
    options = [choices(view_of(game, player, hats, history)) for player in speakers]
    PLAYS.check(math.prod(map(len, options)))
    if game.timetable.at_once:
        yield from itertools.product(*options)
        return
    for moves in itertools.product(*options):
        turn = game.timetable.moves_among(dict(zip(speakers, moves, strict=True)))
        yield from every_play(game, hats, choices, (*history, turn))


def views_met(game: Game, moves_at: Callable[[View], Moves]) -> list[tuple[View, Moves]]:
    """The views that can be met if the players make only these moves, each with its moves."""
    met: dict[Key, tuple[View, Moves]] = {}
    followed: dict[Key, list[Move]] = {}

    def choices(me: View) -> list[Move]:
        if (key := key_of(me)) not in met:
            met[key] = me, moves_at(me)
            is_overheard = len(me.history) + 1 < game.timetable.length  # else no move leads to a new view
            followed[key] = [*met[key][1]][: None if is_overheard else 1]
        return followed[key]

    plays = (play for hats in listed_deals(game) for play in every_play(game, hats, choices))
    for count, _ in enumerate(plays):
        PLAYS.check(count)
    return [*met.values()]


def list_rows(
    game: Game, limit: Limit = VIEWS, choices_of: Callable[[View], tuple[Move, ...]] = listed_moves
) -> list[ViewChoices]:
    """Every view that some strategy can meet, player by player."""
    listed = itertools.count()

    def choices(me: View) -> tuple[Move, ...]:
        if next(listed) == limit.most:
            raise limit.passed()
        return choices_of(me)

    return sorted(map(ViewChoices._make, views_met(game, choices)), key=lambda row: row.view.index)


def odds_made(game: Game, plan: Data) -> list[tuple[View, Move]]:
    """As `moves_made`, for a plan with dice."""
    rows = odds_of(plan)

    def odds_at(me: View) -> dict[Move, int]:
        own = {portable(move): move for move in listed_moves(me)}
        return {own[move]: weight for move, weight in rows[key_of(me, plan["same_rule"])].items()}

    return [(me, answer_from(odds)) for me, odds in views_met(game, odds_at)]


def moves_made(game: Game, strategy: Callable[[View], Any]) -> list[tuple[View, Move]]:
    """The views that a strategy without dice does meet, each with its move."""
    asked = Strategy(strategy)
    return [(me, move) for me, [move] in views_met(game, lambda me: [referee.ask(asked, me)])]


class NotOneRule(InputError):
    pass


def table_of(problem: Problem, strategy: Strategy, chance: random.Random) -> Data:
    """Each view keeps one of the moves that the dice could give it.

    Where the plays are few enough to list, it keeps the best, so the table is worth no less than the
    strategy. That can fail under `same_rule`, where several seats must keep the same move.
    """
    odds = _MoveOdds(problem, strategy)
    table = _filled(odds, {}, chance)
    if any(len(moves) > 1 for moves in odds.of.values()):
        with suppress(LimitError):
            table = _filled(odds, _best_moves(list(odds.plays()), odds.of), chance)
    return table_plan(table.items(), problem.same_rule)


def chances_of(problem: Problem, strategy: Strategy) -> dict[Key, dict[Move, Fraction]]:
    """The chance of each move, at every view that the strategy can meet."""
    odds = _MoveOdds(problem, strategy)
    views_met(problem.game, lambda me: odds.of[odds.key(me)])
    return {key: {portable(move): each for move, each in own.items()} for key, own in odds.of.items()}


def most_turns(game: Game) -> int:
    """How often a player is asked, at most, when every deal is played once."""
    return math.prod(game.colors_per_player) * game.players * game.rounds


def _filled(odds: "_MoveOdds", kept: dict[Key, Move], chance: random.Random) -> dict[Key, Move]:
    """`kept`, and one fall of the dice for each other view that is then met."""

    def move(me: View) -> Move:
        if (key := odds.key(me)) not in kept:
            [kept[key]] = chance.choices(list(odds.of[key]), list(map(float, odds.of[key].values())))
        return kept[key]

    game = odds.problem.game
    for done, hats in enumerate(deals := listed_deals(game)):
        progress.step("Writing a strategy as a table", done, len(deals))
        referee.play(game, hats, move, no_dice)
    return kept


class _MoveOdds:
    """`of` holds the chance of each move, for the views met so far."""

    def __init__(self, problem: Problem, strategy: Strategy) -> None:
        self.problem, self.strategy = problem, strategy
        self.of: dict[Key, dict[Move, Fraction]] = {}
        self._keys: dict[Key, Key] = {}

    def key(self, me: View) -> Key:
        if (own := key_of(me)) not in self._keys:
            odds: dict[Move, Fraction] = defaultdict(Fraction)
            for falls, (move, _, one_in) in enumerate(every_roll(partial(self._ask, me))):
                _FALLS.check(falls)
                odds[move] += Fraction(1, one_in)
            key = self._keys[own] = key_of(me, self.problem.same_rule)
            if self.of.setdefault(key, odds) != odds:
                raise NotOneRule(
                    f"{self.strategy.name} is not one rule for all, so --same-rule cannot start from it: "
                    f"player {me.index} may answer {brief(list(odds))}, where another with the like view "
                    f"may answer {brief(list(self.of[key]))}\nThe view: {me!r}"
                )
        return self._keys[own]

    def _ask(self, me: View, roll: Callable[[int], int]) -> Move:
        view = View(me.game, me.index, me.sees, me.heard, me.history, me.round, me.hands, roll)
        return referee.ask(self.strategy, view)

    def plays(self) -> Iterator[Play]:
        game, turns = self.problem.game, 0
        for hats, weight in listed_deals(game).items():
            for played, _, _ in every_roll(partial(self._play, hats)):
                if (turns := turns + game.players) > _MOST_TURNS_WEIGHED:
                    raise LimitError
                pay, chosen = cast(tuple[int, dict[Key, Move]], played)
                if pay and chosen:
                    odds = (self.of[key][move] for key, move in chosen.items())
                    yield math.prod(odds, start=Fraction(weight * pay)), chosen

    def _play(self, hats: Deal, pick: Callable[[int], int]) -> tuple[int, dict[Key, Move]]:
        chosen: dict[Key, Move] = {}

        def move(me: View) -> Move:
            moves = list(self.of[key := self.key(me)])
            if len(moves) > 1 and key not in chosen:
                chosen[key] = moves[pick(len(moves))]
            return chosen.get(key, moves[0])

        outcome = referee.play(self.problem.game, hats, move, no_dice)
        return outcome.right.count(True) if self.problem.counts_right else outcome.won, chosen


def _best_moves(plays: list[Play], odds: dict[Key, dict[Move, Fraction]]) -> dict[Key, Move]:
    """The method of conditional expectations: view by view, keep the move that leaves the most."""
    worth = [value for value, _ in plays]
    through: dict[Key, list[tuple[int, Move]]] = defaultdict(list)
    for number, (_, chosen) in enumerate(plays):
        for key, move in chosen.items():
            through[key].append((number, move))
    kept = {}
    for key, passing in through.items():
        gains = dict.fromkeys(odds[key], Fraction(0))
        for number, move in passing:
            gains[move] += worth[number] / odds[key][move]
        kept[key] = best = max(gains, key=gains.__getitem__)
        for number, move in passing:
            worth[number] *= (move == best) / odds[key][move]
    return kept


def no_dice(round: int, player: int, sides: int) -> int:
    raise AssertionError("a plan has no dice")

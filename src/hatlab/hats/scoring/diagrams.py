"""Exact values by symbolic execution on binary decision diagrams (BDDs), and weighted model counting.

The hats are the variables. The strategy is run once for each player and turn, and gives a move that is a
function of the hats. "The team wins" is then one diagram, whose weighted count is the chance of a win. A
parity of 100 hats has a diagram of about 200 nodes, though there are 2**100 deals.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from hatlab.core.needs import Needs
from hatlab.core.strategy import Strategy
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Game
from hatlab.hats.rules.moves import named_colors
from hatlab.hats.rules.timetable import Turn
from hatlab.hats.scoring.narration import Example, Tally, replay
from hatlab.hats.symbolic.deals import Deals, over_all_deals, own_win
from hatlab.hats.symbolic.headcount import Headcount
from hatlab.hats.symbolic.rounds import has_traces, moves_by_traces
from hatlab.hats.symbolic.view import SymbolicHatView, silent
from hatlab.runtime import progress
from hatlab.runtime.errors import Declined, InputError
from hatlab.symbolic import arithmetic
from hatlab.symbolic.merging import merge
from hatlab.symbolic.python.flow import Fails
from hatlab.symbolic.space import Condition
from hatlab.symbolic.values import Drawn, cases_of, either, kinds_of, mapped, where

T = TypeVar("T")

_DIAGRAMS = Needs("playing on diagrams", *SEATS, *TURNS, *COUNTS, *ODDS, *OWN_MOVES, "hands", "won")


def tally(game: Game, strategy: Strategy, seconds: float) -> Tally:
    return on_diagrams(game, strategy, seconds, SymbolicGame.tally)


def on_diagrams(game: Game, strategy: Strategy, seconds: float, work: Callable[["SymbolicGame"], T]) -> T:
    """It raises `Declined` if it cannot follow the code, or needs more than `seconds`."""
    game.require(_DIAGRAMS, Declined)
    twins = hasattr(strategy.function, "moves_on")
    free_size = game.rounds if has_traces(game) and not twins else 1
    return over_all_deals(game, lambda deals: work(SymbolicGame(deals, strategy)), seconds, twins, free_size)


class SymbolicGame:
    """After `tally`, `won` and `right` say where the team wins, and where each player is right."""

    def __init__(self, deals: Deals, strategy: Strategy) -> None:
        self.deals, self.strategy = deals, strategy
        self.game, self.space = deals.game, deals.space
        self.rolls: dict[tuple[int, int], list[tuple[Condition, Drawn]]] = {}

    def tally(self) -> Tally:
        try:
            return self._judge(self._moves())
        except Fails as fails:
            replay(self.game, self.strategy, self._example(fails.where))  # the referee words the error
            raise Declined("it seems to raise an exception that the referee does not see") from None

    def _moves(self) -> list[Any]:
        game, history, made = self.game, list[Turn](), dict[int, Any]()
        if own := getattr(self.strategy.function, "moves_on", None):
            turns = own(self.deals)  # logicians reason on the diagrams themselves
        elif self.space.free.size > 1 and (moves := moves_by_traces(self.deals, self.strategy)):
            return moves
        else:
            turns = (self._turn(history, made) for _ in range(game.timetable.length))
        for turn in turns:
            history.append(turn)
            for player, move in turn.items():
                made[player] = merge(self.space, silent(self.space, made.get(player)), move, made.get(player))
        return [made.get(player) for player in range(game.players)]

    def _turn(self, history: Sequence[Turn], made: Turn) -> Turn:
        game, turn = self.game, {}
        round = game.timetable.round_of(len(history))
        for player in game.timetable.called(len(history)):
            progress.step(
                "Following the strategy", (round - 1) * game.players + player, game.rounds * game.players
            )
            if ((asked := silent(self.space, made.get(player))) & self.deals.possible).satisfiable():
                me = SymbolicHatView(self.deals, player, history, made)
                self.rolls[round, player] = me.rolls
                move = self._simplest(player, me.move(self.strategy, asked))
                turn[player] = merge(self.space, asked, move, None)
        return turn

    def _simplest(self, player: int, move: Any) -> Any:
        """A guess that is always right is replaced by the hat, which keeps later diagrams small."""
        if not self.game.timetable.one_by_one or kinds_of(move) != {int}:
            return move
        hat = self.deals.hats[player]
        differs = ~where(self.space, arithmetic.equal(self.space, move, hat))
        return move if (differs & self.deals.possible).satisfiable() else hat

    def _judge(self, moves: Sequence[Any]) -> Tally:
        game, space, deals = self.game, self.space, self.deals
        named = [mapped(move, self._named) for move in moves]
        flags = [self._is_right(player, colors) for player, colors in enumerate(named)]
        right = [where(space, flag) for flag in flags]
        passed = [silent(space, colors) for colors in named]
        wrong = [~(is_right | passes) for is_right, passes in zip(right, passed, strict=True)]
        progress.step("Counting the right guesses")
        rights = Headcount(deals, flags)
        wrongs = Headcount(deals, [either(space, each, True, False) for each in wrong])
        if game.won:
            won = own_win(deals, moves)
        else:
            won = rights.at_least(game.min_right)
            for count, most in ((rights, game.max_right), (wrongs, game.max_wrong)):
                won &= space.true if most is None else ~count.at_least(most + 1)
        self.won, self.right = won, right
        fewest, worst = rights.fewest(deals.possible)
        progress.step("Weighing the deals")
        chances = tuple(map(deals.chance, right))
        return Tally(
            deals=deals.count(space.true),
            win=deals.chance(won),
            fewest_right=fewest,
            right_counts=rights.chances(),
            any_wrong=deals.chance(wrongs.at_least(1)),
            right=chances,
            wrong=tuple(1 - chance - deals.chance(at) for chance, at in zip(chances, passed, strict=True)),
            worst=self._example(worst),
            losing=self._example(~won) if (~won & deals.possible).satisfiable() else None,
        )

    def _named(self, move: Any) -> Any:
        """The colour that a move names, a set where it names several, or `None`."""
        try:
            colors = named_colors(self.game, move)
        except InputError as error:  # perhaps on a move that is never made
            raise Declined(str(error)) from None
        only = next(iter(colors)) if colors and len(colors) == 1 else None
        return only if type(only) is int else colors

    def _is_right(self, player: int, named: Any) -> Any:
        progress.step("Judging the guesses", player, self.game.players)
        space, hat = self.space, self.deals.hats[player]
        if kinds_of(named) == {int}:
            return arithmetic.equal(space, named, hat)
        places = [
            at & hat.where(colors.__eq__ if type(colors) is int else colors.__contains__)
            for colors, at in cases_of(space, named)
            if colors is not None
        ]
        return either(space, space.any_of(places), True, False)

    def _example(self, condition: Condition) -> Example:
        point = self.space.pick(condition & self.deals.possible)
        rolls = {
            call: tuple(point.value(roll.draw) for made, roll in rolled if point.meets(made))
            for call, rolled in self.rolls.items()
        }
        return Example(tuple(map(point.value, self.deals.draws)), rolls)

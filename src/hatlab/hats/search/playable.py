"""The adapter through which the search for a short rule (`synthesis`) plays a hat game."""

import random
from collections.abc import Hashable, Iterator, Sequence
from functools import cache

from hatlab.hats.rules import referee
from hatlab.hats.rules.game import Game, Move
from hatlab.hats.rules.moves import legal_moves
from hatlab.hats.rules.view import View
from hatlab.hats.scoring.dealer import Dealer
from hatlab.synthesis import Decide
from hatlab.synthesis.terms import Term


class PlayableHats:
    def __init__(self, game: Game, objective: str) -> None:
        self.options: Term = ("moves",) if game.moves else ("colors",)
        self.passes = (None,) * game.may_pass
        self.worst_case = objective == "fewest-right"
        self._game, self._counts_right = game, objective != "win"
        dealer = Dealer(game)
        self._deal = cache(lambda seed: dealer.deal(random.Random(seed))[0])

    def options_at(self, me: View) -> Sequence[Move]:
        return tuple(legal_moves(me)) if me.game.moves or self.passes else range(me.colors)

    def facts(self, me: View) -> Iterator[Term]:
        return ((name,) for name in ("index", "players", "sees", "heard", "round", "hands"))

    def key(self, me: View) -> Hashable:
        """No rule reads the timing of what was heard."""
        return me.index, (*me.sees.values(),), (*me.heard.items(),), me.round, me.hands

    def play(self, seed: int, decide: Decide) -> int:
        def move_of(me: View) -> Move:
            options = self.options_at(me)
            return options[decide(me, options)]

        outcome = referee.play(self._game, self._deal(seed), move_of, dice=lambda round, player, sides: 0)
        return outcome.right.count(True) if self._counts_right else outcome.won

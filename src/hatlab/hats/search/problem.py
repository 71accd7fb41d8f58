"""A hat game with a goal, and the tests of its rules that decide which search methods apply."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from hatlab.core.needs import Needs
from hatlab.hats.rules.deals import whole_odds
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Game

OBJECTIVES = ("win", "expected-right", "fewest-right")

_BY_COUNTS = Needs("counting the guesses of a deal", *SEATS, *TURNS, *COUNTS, *ODDS, "hands")
_INDEPENDENT = Needs("taking hats as independent", *SEATS, *TURNS, *COUNTS, *OWN_MOVES, "weights", "won")
_GRAPH_GAME = Needs("a graph game", *SEATS, *TURNS, *COUNTS, "weights")

Graph = tuple[tuple[int, ...], ...]
"""For each vertex, its neighbours in order."""


@dataclass(frozen=True, eq=False)
class Problem:
    """`sure-win` is worth 1 if the team can win every deal, and otherwise 0."""

    game: Game
    goal: Literal["win", "sure-win", "expected-right"]
    same_rule: bool = False

    @property
    def counts_right(self) -> bool:
        return self.goal == "expected-right"

    @property
    def by_counts(self) -> bool:
        """Whether moves are plain guesses, and only the numbers of right and wrong ones matter."""
        return self.meets(_BY_COUNTS)

    @property
    def one_right_wins(self) -> bool:
        """Whether all guess together, and any right guess wins."""
        return self._one_is_enough and bearable_wrong(self.game) == self.game.players - 1

    @property
    def one_wrong_loses(self) -> bool:
        """Whether all guess or pass together, and they win with a right guess and no wrong one."""
        return self._one_is_enough and self.game.may_pass and self.game.max_wrong == 0

    @property
    def is_graph_game(self) -> bool:
        """Whether a sure win depends only on the palettes, the numbers of guesses and who sees whom."""
        game = self.game
        plain = self.meets(_GRAPH_GAME) and all(game.weights or [1])
        return self.one_right_wins and plain and not self.same_rule

    @property
    def _one_is_enough(self) -> bool:
        game = self.game
        return (
            self.by_counts
            and not self.counts_right
            and game.timetable.at_once
            and game.min_right == 1
            and (game.max_right is None or game.max_right >= game.players)
        )

    def meets(self, needs: Needs) -> bool:
        """Where right guesses are counted, nothing asks who has won."""
        return set(needs.unmet(self.game)) <= ({"won"} if self.counts_right else set())


def graph_game(graph: Graph, colors: int, guesses: int = 1) -> Game:
    """Neighbours see each other."""
    sight = "all" if all(len(neighbours) == len(graph) - 1 for neighbours in graph) else graph
    return Game(players=len(graph), colors=colors, sight=sight, guesses=guesses)


def independent(game: Game) -> bool:
    """Whether the hats and hands that a player sees say nothing of their own hat."""
    return _INDEPENDENT.met_by(game)


def fair(game: Game) -> bool:
    """Whether the hats are independent, and every deal is as likely as any other."""
    return independent(game) and len(set(game.weights or [1])) == 1


def all_see_all(game: Game) -> bool:
    return game.sight == "all" or all(len(game.seen_by(p)) == game.players - 1 for p in range(game.players))


def needed_right(game: Game) -> int:
    """The fewest right guesses in a win. Where nobody may pass, `max_wrong` sets that too."""
    if game.may_pass or game.max_wrong is None:
        return game.min_right
    return max(game.min_right, game.players - game.max_wrong)


def bearable_wrong(game: Game) -> int:
    """The most wrong guesses in a win."""
    spare = game.players - game.min_right
    return spare if game.max_wrong is None else min(spare, game.max_wrong)


def palette_odds(game: Game, palette: int) -> list[int]:
    """The relative odds of one independent hat's colours."""
    return whole_odds(game.weights[:palette]) if game.weights else [1] * palette


def total_odds(game: Game) -> int:
    """With independent hats, every deal's chance is a multiple of one over this."""
    palettes = Counter(game.colors_per_player)
    return math.prod(sum(palette_odds(game, palette)) ** players for palette, players in palettes.items())

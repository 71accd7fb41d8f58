"""A SAT formula that says that some guess is always right on a graph, built by bucket elimination.

The plain formula has a clause for each deal, which says that somebody is right. That is exponential in the
number of players. Bucket elimination removes the hats one group at a time instead, and its size is
exponential only in the width of the order.

Take the path A - B - C - D. A's hat matters only to whether A and B are right, and that also depends on the
hats of B and C. So for each pair of hats (b, c), a new variable says "whatever A wears, A or B is right". It
implies one clause for each hat of A. From then on it stands in for A and B, and A's hat is never mentioned
again. When all the hats are gone, what is left must be true.

With several guesses, a variable says that a colour is among those named, and a totalizer limits their number.
So there is no variable for each set of colours.
"""

import itertools
import math
from collections.abc import Container, Sequence

from hatlab.hats.search.models.symmetry import Symmetry, keeps_sight
from hatlab.hats.search.problem import Problem, total_odds
from hatlab.hats.search.strategies.table import lookup_plan
from hatlab.search.findings import Data
from hatlab.search.models.formula import CLAUSES, Formula

Hats = tuple[int, ...]
Factor = tuple[Hats, dict[Hats, int], Hats]
"""The players whose hats it depends on, a variable for each way to deal those, and the players it covers.

The variable says that one of the covered players is right, whatever the eliminated hats are.
"""


def build(problem: Problem, groups: Sequence[Sequence[int]]) -> Formula:
    """`groups` lists every player once, in the order in which their hats are eliminated."""
    if not problem.is_graph_game or sorted(itertools.chain(*groups)) != list(range(problem.game.players)):
        raise ValueError("the one-right model does not suit the game")
    return _OneRight(problem, groups).formula


class _OneRight:
    def __init__(self, problem: Problem, groups: Sequence[Sequence[int]]) -> None:
        self.game = game = problem.game
        self.formula = Formula(self._plan, total_odds(game), total_odds(game), self._image)
        self.says: dict[tuple[int, Hats, int], int] = {}
        factors = [self._guesses(player) for group in groups for player in group]
        for group in groups:
            touched = [factor for factor in factors if not set(group).isdisjoint(factor[0])]
            factors = [factor for factor in factors if set(group).isdisjoint(factor[0])]
            factors.append(self._eliminate(tuple(group), touched))
        self.formula.add([[safe[()] for _, safe, _ in factors]])

    def _deals(self, players: Sequence[int]) -> list[Hats]:
        palettes = [self.game.colors_per_player[player] for player in players]
        CLAUSES.check(len(self.formula.clauses) + 4 * math.prod(palettes))  # these clauses are long
        return list(itertools.product(*map(range, palettes)))

    def _guesses(self, player: int) -> Factor:
        seen, palette = self.game.seen_by(player), self.game.colors_per_player[player]
        kind = "says" if self.game.guesses == 1 else "names"
        right = {
            hats: self.formula.fresh(kind, (player, hats[:-1], (), ()), hats[-1], hats[-1])
            for hats in self._deals((*seen, player))
        }
        self.says |= {(player, hats[:-1], hats[-1]): variable for hats, variable in right.items()}
        for sees in self._deals(seen):
            named = [right[*sees, color] for color in range(palette)]
            if kind == "says":
                self.formula.exactly_one(named)
            elif (most := self.game.guesses_per_player[player]) < palette:
                self.formula.sums_of(dict.fromkeys(named, 1), most, ("named", (player, sees, (), ())))
        return (*seen, player), right, (player,)

    def _eliminate(self, group: Hats, factors: list[Factor]) -> Factor:
        around = tuple(sorted({player for players, _, _ in factors for player in players} - set(group)))
        met = tuple(sorted(player for _, _, players in factors for player in players))
        safe = {
            hats: self.formula.fresh("right", met, tuple(zip(around, hats, strict=True)))
            for hats in self._deals(around)
        }
        places = [([(around + group).index(p) for p in players], table) for players, table, _ in factors]
        for hats in self._deals(around + group):
            reasons = [table[tuple([hats[place] for place in where])] for where, table in places]
            self.formula.clauses.append([-safe[hats[: len(around)]], *reasons])
        return around, safe, met

    def _image(self, symmetry: Symmetry) -> dict[int, int]:
        if not keeps_sight(self.game, symmetry):
            raise ValueError("that is no symmetry of the game")
        seats, colors = symmetry
        seen = [self.game.seen_by(player) for player in range(self.game.players)]
        orders = [sorted(enumerate(others), key=lambda pair: seats[pair[1]]) for others in seen]
        return {
            variable: self.says[seats[p], tuple([colors[q][sees[at]] for at, q in orders[p]]), colors[p][hat]]
            for (p, sees, hat), variable in self.says.items()
        }

    def _plan(self, true: Container[int]) -> Data:
        players = range(self.game.players)
        guesses: list[list[int | list[int]]] = [[] for _ in players]
        for (player, _), keys in itertools.groupby(self.says, lambda key: key[:2]):
            named = [key[2] for key in keys if self.says[key] in true] or [0]
            guesses[player].append(named[0] if self.game.guesses == 1 else named)
        return lookup_plan([self.game.seen_by(player) for player in players], guesses)

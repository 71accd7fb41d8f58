"""The entropy bound on how often all can be right: a weighted sum of Shannon's inequalities.

Draw one of the won deals with even odds, and let H(S) be the entropy of the hats of the players S. Then the
won deals number exp H(everyone). Two kinds of inequality hold, for any players a and b and any set C:

- Shannon's: H(C) + H(C, a, b) - H(C, a) - H(C, b) is at most 0.
- A *step*: H(C, a) - H(C) is at most the logarithm of the number of a's colours or, if C holds all whom a
  sees, of a's guesses.

A player with one guess adds nothing to the entropy of those whom they see, so a set stands for its closure.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from hatlab.hats.rules.game import Game
from hatlab.hats.search.problem import Problem, fair, needed_right
from hatlab.search.findings import Data

Players = frozenset[int]
Terms = list[tuple[Players, int]]

_MOST_POWER = 10_000


def all_must_be_right(problem: Problem) -> bool:
    game = problem.game
    is_plain = problem.by_counts and fair(game) and game.timetable.at_once
    return is_plain and not problem.counts_right and needed_right(game) == game.players


class Entropies:
    """A row is a step, `{"players": [a], "given": C}`, or one of Shannon's, with `[a, b]`."""

    def __init__(self, game: Game) -> None:
        self.game, self.everyone = game, frozenset(range(game.players))
        self.sight = [frozenset(game.seen_by(player)) for player in range(game.players)]
        self._single = {player for player, guesses in enumerate(game.guesses_per_player) if guesses == 1}
        self._closures: dict[Players, Players] = {}
        self.nobody = self.closure(())

    def closure(self, players: Iterable[int]) -> Players:
        closed = given = frozenset(players)
        if given not in self._closures:
            while more := {player for player in self._single - closed if self.sight[player] <= closed}:
                closed |= more
            self._closures[given] = closed
        return self._closures[given]

    def inequality(self, row: Data) -> tuple[Terms, int]:
        """Entropies with their signs, and the number whose logarithm they add up to at most."""
        given, players = frozenset(row["given"]), row["players"]
        if not self.everyone >= {*given, *players}:
            raise ValueError("an inequality names a player who is not there")
        both, neither = self.closure({*given, *players}), self.closure(given)
        if len(players) == 2:
            return [(both, 1), (neither, 1), *((self.closure({*given, each}), -1) for each in players)], 1
        [player] = players
        counts = self.game.guesses_per_player if self.sight[player] <= given else self.game.colors_per_player
        return [(both, 1), (neither, -1)], counts[player]


def bound_by_entropy(problem: Problem, rows: Iterable[Data]) -> Fraction:
    """The rows, each multiplied by its `times`, must add up to exactly H(everyone)."""
    if not all_must_be_right(problem):
        raise ValueError("the entropy bound needs fair hats, and that all guess at once and must be right")
    entropies = Entropies(problem.game)
    total: dict[Players, Fraction] = defaultdict(Fraction, {entropies.everyone: Fraction(-1)})
    powers: dict[int, Fraction] = defaultdict(Fraction)
    for row in rows:
        if (times := Fraction(row["times"])) < 0:
            raise ValueError("a multiplier is negative")
        terms, number = entropies.inequality(row)
        powers[number] += times * (number > 1)
        for players, sign in terms:
            total[players] += sign * times
    if any(times for players, times in total.items() if players != entropies.nobody):
        raise ValueError("the inequalities do not add up to the entropy of all the hats")
    root = math.lcm(*(power.denominator for power in powers.values()))
    if root * max(1, sum(powers.values())) > _MOST_POWER:
        raise ValueError("the multipliers give too high a power to work out")
    product = math.prod(n ** int(p * root) for n, p in powers.items())
    won, deals = 0, math.prod(problem.game.colors_per_player)
    for bit in reversed(range(deals.bit_length())):  # the root, rounded down
        won += ((won + (1 << bit)) ** root <= product) << bit
    return Fraction(min(won, deals), deals)

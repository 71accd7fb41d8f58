"""Sure wins from cliques that are glued at vertices into a tree (the product constructor).

A clique bets on the remainder of its total, and each member covers a *share* of the remainders: their guesses
over their colours. It wins if the shares add up to 1. If not, the rest falls to its *stem*, the member
nearest the root. Unless a team-mate is right, the stem thereby learns about their own hat, and so can cover a
larger share in the clique above. The manual has the argument.
"""

import functools
import itertools
import math
import random
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from hatlab.hats.rules.game import Game
from hatlab.hats.search.question import HatQuestion
from hatlab.hats.search.strategies.plans import construction_plan
from hatlab.hats.search.teams import friends
from hatlab.search.findings import Candidate, Data, Findings, SearchState
from hatlab.search.turns import Rest

_MOST_PLAYERS = 200
_FIRST_TREES, _MORE_TREES = 20, 100

CliqueTree = list[list[int]]
"""Cliques. Each but the first begins with its stem, the only player that it shares with earlier ones."""


class _Role(NamedTuple):
    """In one clique, a player covers `share` of a circle, and their hat counts as `hat // unit * step`."""

    share: Fraction
    unit: int
    step: Fraction


def run(question: HatQuestion, state: SearchState) -> Findings:
    game = question.game
    if not question.is_graph_game or game.sight in ("all", "line"):
        return
    links, chance = friends(game), random.Random(0)
    roots = sorted((p for p in range(game.players) if links[p]), key=lambda player: -len(links[player]))
    for count, root in enumerate(itertools.islice(itertools.cycle(roots), _MORE_TREES + 2 * len(roots))):
        if state.upper.value < 1:
            return
        if _seats(game, tree := _random_tree(links, root, chance)):
            yield Candidate(_plan(game, _pruned(game, tree)), "cliques glued at vertices")
            return
        yield Rest(0) if count == _FIRST_TREES else None


def _random_tree(links: Sequence[set[int]], root: int, chance: random.Random) -> CliqueTree:
    """Grown breadth first, from maximal cliques of the players who are still free."""
    tree, reached = [], [root]
    for stem in reached:
        while len(reached) < _MOST_PLAYERS and (free := links[stem].difference(reached)):
            team = [stem]
            while free:
                team.append(chance.choice(sorted(free)))
                free &= links[team[-1]]
            tree.append([stem, *sorted(team[1:])])
            reached += team[1:]
    return tree


def _pruned(game: Game, tree: CliqueTree) -> CliqueTree:
    """Without the cliques that the win does not need."""
    for at in reversed(range(1, len(tree))):
        is_leaf = not any(team[0] in tree[at][1:] for team in tree[at + 1 :])
        if is_leaf and _seats(game, smaller := tree[:at] + tree[at + 1 :]):
            tree = smaller
    return tree


def _seats(game: Game, tree: CliqueTree) -> dict[tuple[int, int], _Role] | None:
    """For each clique's number and each of its players, if the tree wins."""
    seats: dict[tuple[int, int], _Role] = {}
    below: dict[int, dict[int, Fraction]] = defaultdict(dict)
    for at, team in reversed([*enumerate(tree)]):
        left = Fraction(1)
        for player in team[1:] if at else team:
            palette, guesses = game.colors_per_player[player], game.guesses_per_player[player]
            own, *others = _split(palette, guesses, (*below[player].values(),))
            seats |= {(lower, player): seat for lower, seat in zip(below[player], others, strict=True)}
            seats[at, player] = own._replace(share=min(own.share, left))
            left -= seats[at, player].share
        if at:
            below[team[0]][at] = left
    return None if left else seats


@functools.lru_cache(maxsize=4096)
def _split(palette: int, guesses: int, lefts: tuple[Fraction, ...]) -> list[_Role]:
    """The best seat in the clique above, and then a seat in each clique below, which leaves one of `lefts`.

    Each clique below reads one digit of the hat, and the clique above reads what remains. One of those below
    may read that too, spread out so evenly that any run of values has its fair part in the stem's share.
    """
    if not all(lefts):  # a clique below wins by itself
        return [_Role(share, 1, Fraction(0)) for share in (Fraction(1), *lefts)]
    choices = []
    for spread in (None, *map(lefts.index, dict.fromkeys(lefts))):
        digits = [Fraction(1) if at == spread else left for at, left in enumerate(lefts)]
        for spent, bases in _bases(palette, guesses, digits).items():
            *units, top = itertools.accumulate(bases, int.__mul__, initial=1)
            values = -(-palette // top)
            seats = [
                _Role(left, unit, Fraction(1, base))
                for left, unit, base in zip(lefts, units, bases, strict=True)
            ]
            density = Fraction(1)
            if spread is not None:
                density = Fraction(math.ceil(lefts[spread] * values), values)
                seats[spread] = _Role(lefts[spread], top, density)
            share = Fraction(guesses // spent // density, values)
            choices.append([_Role(share, top, Fraction(1, values)), *seats])
    return max(choices, key=lambda seats: seats[0].share)


def _bases(palette: int, guesses: int, lefts: Sequence[Fraction]) -> dict[int, tuple[int, ...]]:
    """For each number of ways in which the digits may stay open, the bases with the largest product.

    A digit that the clique tells nothing about has the base 1.
    """
    best: dict[int, tuple[int, ...]] = {1: ()}
    for left in lefts:
        earlier, best = best, {}
        for spent, bases in earlier.items():
            for still_open in range(1, 2 if left == 1 else guesses // spent + 1):
                longer = (*bases, min(still_open // left, palette) if math.prod(bases) < palette else 1)
                best[spent * still_open] = max(longer, best.get(spent * still_open, longer), key=math.prod)
    return best


def _plan(game: Game, tree: CliqueTree) -> Data:
    """Each clique's circle is scaled to a whole number of remainders."""
    seats, details = _seats(game, tree), []
    assert seats
    for at, team in enumerate(tree):
        own = [seats[at, player] for player in team]
        modulus = math.lcm(*(each.denominator for seat in own for each in (seat.share, seat.step)))
        details.append(
            [[int(share * modulus), unit, int(step * modulus) % modulus] for share, unit, step in own]
        )
    return construction_plan("glued-cliques", tree) | {"details": details}

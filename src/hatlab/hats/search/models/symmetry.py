"""Symmetries of a hat game: renamings of its seats and colours that leave it as it was.

They serve in two ways. To prove a bound, *symmetry breaking* keeps only one of the strategies that are
renamings of each other. To find a strategy, a search may keep to those that a random symmetry leaves
unchanged.
"""

import itertools
import random
from collections.abc import Sequence
from typing import NamedTuple

from hatlab.core.needs import Needs
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Deal, Game
from hatlab.hats.search.models.deals import remembered
from hatlab.hats.search.problem import all_see_all, fair
from hatlab.hats.search.strategies.rows import list_rows
from hatlab.hats.search.strategies.table import Key, key_of, spelling
from hatlab.runtime.errors import InputError

_MOST_SEATINGS = 60

_ROTATING = Needs("--same-rule", *SEATS, *TURNS, *COUNTS, *ODDS, *OWN_MOVES, "hands", "won")


class Symmetry(NamedTuple):
    """Player `p` wearing `c` becomes player `seats[p]` wearing `colors[p][c]`."""

    seats: Sequence[int]
    colors: Sequence[Sequence[int]]

    def of_deal(self, hats: Deal) -> Deal:
        moved = [0] * len(hats)
        for seat, colors, hat in zip(self.seats, self.colors, hats, strict=True):
            moved[seat] = colors[hat]
        return tuple(moved)

    def then(self, other: "Symmetry") -> "Symmetry":
        colors = [[other.colors[seat][c] for c in own] for seat, own in zip(*self, strict=True)]
        return Symmetry([other.seats[seat] for seat in self.seats], colors)


def moving_seats(game: Game, seats: Sequence[int]) -> Symmetry:
    return Symmetry(list(seats), [list(range(palette)) for palette in game.colors_per_player])


def keeps_sight(game: Game, symmetry: Symmetry) -> bool:
    """Whether this is a renaming at all, and one that preserves who sees whom. It may change the odds."""
    seats, palettes = symmetry.seats, game.colors_per_player
    return (
        sorted(seats) == list(range(game.players))
        and [sorted(own) for own in symmetry.colors] == [list(range(palette)) for palette in palettes]
        and all(
            palettes[seats[p]] == palettes[p]
            and game.guesses_per_player[seats[p]] == game.guesses_per_player[p]
            and tuple(sorted(seats[seen] for seen in game.seen_by(p))) == game.seen_by(seats[p])
            for p in range(game.players)
        )
    )


@remembered
def seatings(game: Game) -> list[list[int]]:
    """Some of the ways to move the players that keep who sees whom."""
    size = game.players
    tried = [[(sign * p + shift) % size for p in range(size)] for shift in range(size) for sign in (1, -1)]
    if size <= 16:
        swaps = [
            [{a: b, b: a}.get(p, p) for p in range(size)] for a, b in itertools.combinations(range(size), 2)
        ]
        tried = swaps + tried
    if size <= 6 and not all_see_all(game):
        tried += map(list, itertools.permutations(range(size)))
    others = (list(seats) for seats in dict.fromkeys(map(tuple, tried)) if seats != tuple(range(size)))
    kept = (seats for seats in others if keeps_sight(game, moving_seats(game, seats)))
    return list(itertools.islice(kept, _MOST_SEATINGS))


def random_symmetry(game: Game, chance: random.Random) -> Symmetry:
    """A random symmetry of small order. Colours are renamed only where they are equally likely."""
    same = moving_seats(game, range(game.players))
    symmetry = same
    if seatings(game) and chance.random() < 0.8:
        for seats in chance.choices(seatings(game), k=chance.randint(1, 2 * game.players)):
            symmetry = symmetry.then(moving_seats(game, seats))
    if fair(game):
        shuffled = [chance.sample(range(palette), palette) for palette in game.colors_per_player]
        if chance.random() < 0.3 and len(set(game.colors_per_player)) == 1:
            shuffled = [shuffled[0]] * game.players
        symmetry = symmetry.then(Symmetry(same.seats, shuffled))
    powers = [symmetry]
    while powers[-1] != same and len(powers) < 200:
        powers.append(powers[-1].then(symmetry))
    steps = [step for step in range(1, len(powers)) if len(powers) % step == 0]
    return powers[chance.choice(steps or [1]) - 1]


def check_seats_alike(game: Game) -> None:
    """One rule for all makes sense only if rotating the seats leaves the game as it was."""
    game.require(_ROTATING, InputError)
    players = game.players
    if game.timetable.one_by_one and players > 1:
        difference = "they speak in order"
    elif len(set(game.colors_per_player)) > 1:
        difference = "they have different numbers of colours"
    elif len(set(game.guesses_per_player)) > 1:
        difference = "they have different numbers of guesses"
    elif game.sight != "all" and any(
        {(seen + p) % players for seen in game.seen_by(0)} != set(game.seen_by(p)) for p in range(players)
    ):
        difference = "rotating them changes who sees whom"
    elif game.moves and not _have_the_same_moves(game):
        difference = "their legal moves differ"
    else:
        return
    raise InputError(f"--same-rule needs seats that are all alike, but {difference}")


def _have_the_same_moves(game: Game) -> bool:
    moves_at: dict[Key, set[str]] = {}
    for row in list_rows(game):
        moves = set(map(spelling, row.choices))
        if moves_at.setdefault(key_of(row.view, same_rule=True), moves) != moves:
            return False
    return True

"""Every deal that can occur, with its odds, as NumPy arrays; and the grouping of equal rows in such arrays.

Odds are whole numbers. Where their total would overflow 64 bits, the arrays hold Python's own integers.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatlab.hats.rules.deals import no_deal, own_weight, whole_odds
from hatlab.hats.rules.game import Deal, Game
from hatlab.runtime import progress
from hatlab.runtime.limits import Limit

DEALS = Limit("deals for a table", 2**24, "Try fewer players or colours, or estimate the value with simulate")
HATS = Limit("hats in all the deals of a table", 2**29, DEALS.advice)

_CHUNK = 20_000

Ints = NDArray[Any]

_WIDEST = 2**62


@dataclass(frozen=True)
class Deck:
    """`hats[player][deal]` is a colour, and `odds[deal]` a positive integer."""

    hats: Ints
    odds: Ints

    def deal(self, index: int) -> Deal:
        return tuple(self.hats[:, index].tolist())


def most_deals(game: Game, limit: Limit = DEALS) -> int:
    """How many deals must be listed, before `at_least` and `weight` rule some out. Past `limit`, or more."""
    if not game.supply:
        return math.prod(len(_colors(game, player)) for player in range(game.players))
    ways = {0: 1}  # by the number of players who have a hat
    for stock in game.supply:
        before, ways = ways, {}
        for dealt, count in before.items():
            for more in range(min(stock, game.players - dealt) + 1):
                ways[dealt + more] = ways.get(dealt + more, 0) + count * math.comb(dealt + more, more)
        if ways.get(game.players, 0) > limit.most:
            break
    return min(ways[game.players], math.prod(game.colors_per_player))


def deck_of(game: Game) -> Deck:
    DEALS.check(size := most_deals(game))
    HATS.check(size * game.players)
    hats, odds = _draw_all(game)
    for color, least in enumerate(game.at_least or []):
        if least:
            kept = _wearing(hats, color) >= least
            hats, odds = hats[:, kept], odds[kept]
    return _with_own_weight(game, hats, odds) if game.weight else Deck(hats, odds)


def _colors(game: Game, player: int) -> list[int]:
    odds = game.weights or game.supply
    return [color for color in range(game.colors_per_player[player]) if not odds or odds[color]]


def _wearing(hats: Ints, color: int) -> Ints:
    count = np.zeros(hats.shape[1], np.int32)
    for row in hats:
        count += row == color
    return count


def _draw_all(game: Game) -> tuple[Ints, Ints]:
    stock = game.supply or whole_odds(game.weights or ()) or [1] * game.colors
    hats = np.zeros((0, 1), np.min_scalar_type(game.colors))
    odds = able_to_hold(np.ones(1, np.int64), sum(stock) ** game.players)
    for player in range(game.players):
        pieces = []
        for color in _colors(game, player):
            if game.supply:
                left = stock[color] - _wearing(hats, color).astype(odds.dtype)
                pieces.append((color, hats[:, left > 0], (odds * left)[left > 0]))
            else:
                pieces.append((color, hats, odds * stock[color]))
        odds = np.concatenate([piece for _, _, piece in pieces])
        DEALS.check(len(odds))
        hats = np.empty((player + 1, len(odds)), hats.dtype)
        start = 0
        for color, earlier, piece in pieces:
            hats[:player, start : start + len(piece)] = earlier
            hats[player, start : (start := start + len(piece))] = color
    return hats, odds


def _with_own_weight(game: Game, hats: Ints, odds: Ints) -> Deck:
    numbers: dict[Fraction, int] = {}
    kinds = np.empty(len(odds), np.int32)
    for start in range(0, len(odds), _CHUNK):
        progress.step("Weighing the deals", start, len(odds))
        chunk = map(tuple, hats[:, start : start + _CHUNK].T.tolist())
        kinds[start : start + _CHUNK] = [numbers.setdefault(own_weight(game, d), len(numbers)) for d in chunk]
    if not any(factors := whole_odds([*numbers])):
        raise no_deal()
    odds = able_to_hold(odds, int(odds.sum()) * max(factors))
    odds = odds * np.array(factors, odds.dtype)[kinds]
    return Deck(hats[:, odds > 0], odds[odds > 0])


def classify(rows: int, columns: Iterable[tuple[Ints, int]]) -> tuple[Ints, Ints]:
    """Given columns, each with a bound on its values: one of each distinct row, and which each row is."""
    code, span = np.zeros(rows, np.int64), 1
    for column, size in columns:
        if span * size > _WIDEST:
            members, code = _groups(code, span)
            code, span = code.astype(np.int64), len(members)
        code *= size
        code += column
        span *= size
    return _groups(code, span)


def _groups(code: Ints, span: int) -> tuple[Ints, Ints]:
    if span > 2 * len(code):
        _, members, groups = np.unique(code, return_index=True, return_inverse=True)
        return members, groups
    member = np.full(span, -1, np.int32)  # dense codes need no sorting
    member[code] = np.arange(len(code), dtype=np.int32)
    used = member >= 0
    return member[used], (np.cumsum(used, dtype=np.int32) - 1)[code]


def able_to_hold(odds: Ints, total: int) -> Ints:
    """The odds, as Python's own integers if their total would overflow NumPy's."""
    return odds.astype(object) if total > _WIDEST else odds


def sum_by(groups: Ints, size: int, odds: Ints) -> Ints:
    sums = np.zeros(size, odds.dtype)
    np.add.at(sums, groups, odds)
    return sums

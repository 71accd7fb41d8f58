"""Exact values by bit-parallel evaluation, for strategies whose decision diagrams grow too large.

The deals are listed in blocks. Within a block, a condition is an integer with one bit for each deal, so
"players 0 and 1 both wear red" is one bitwise AND. The symbolic interpreter runs the strategy once for each
block, and the blocks' values are averaged by their odds.
"""

import gc
import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from hatlab.core.needs import Needs
from hatlab.core.strategy import Strategy
from hatlab.hats.rules.deals import whole_odds
from hatlab.hats.rules.game import COUNTS, OWN_MOVES, SEATS, TURNS, Game
from hatlab.hats.scoring.diagrams import SymbolicGame
from hatlab.hats.scoring.narration import Tally
from hatlab.hats.scoring.table.deck import most_deals
from hatlab.hats.symbolic.deals import Deals
from hatlab.runtime import progress
from hatlab.runtime.errors import Declined
from hatlab.runtime.limits import Limit
from hatlab.symbolic.bitsets import BitsetSpace
from hatlab.symbolic.space import Condition, code_of, deep_work, width_of

DEALS = Limit("deals to evaluate on bitsets", 2**28)

_BITSETS = Needs(
    "playing on bitsets", *SEATS, *TURNS, *COUNTS, *OWN_MOVES, "weights", "supply", "at_least", "hands", "won"
)
_MOST_PLAYERS = 100
_SIZES = (3 * 2**18, 2**17)  # the smaller is for code that keeps more conditions than there is room for
_SECONDS_A_MOVE = 1e-7
Stock = tuple[int, ...]


def likely_seconds(game: Game, strategy: Strategy) -> float:
    """Infinite if bitsets cannot take this."""
    if not _BITSETS.met_by(game) or game.players > _MOST_PLAYERS or hasattr(strategy.function, "moves_on"):
        return math.inf
    deals = most_deals(game, DEALS)
    return deals * game.players * _SECONDS_A_MOVE if deals <= DEALS.most else math.inf


def tally(game: Game, strategy: Strategy, seconds: float) -> Tally:
    """It raises `Declined` if it cannot follow the code, or sees that it needs more than `seconds`."""
    game.require(_BITSETS, Declined)
    with deep_work():
        try:
            return _in_blocks(game, strategy, seconds, _SIZES[0])
        except MemoryError:
            pass
        return _in_blocks(game, strategy, seconds, _SIZES[1])


def _in_blocks(game: Game, strategy: Strategy, seconds: float, size: int) -> Tally:
    done, total, started = 0, most_deals(game, DEALS), time.process_time()
    parts: list[tuple[Fraction, Tally]] = []
    for block in blocks(game, size):
        gc.collect()  # the last block's values refer to each other, and are large
        if (time.process_time() - started) * total > seconds * done > 0:
            raise Declined("it takes too long; --time-limit can allow it more")
        progress.step("Following the strategy, block by block", done, total)
        with progress.watching(progress.Watcher()):
            deals = BitsetDeals(game, block, time.monotonic() + seconds)
            if deals.odds:
                parts.append((deals.odds, SymbolicGame(deals, strategy).tally()))
        done += block.size
        del deals
    return _together(parts)


def _together(parts: list[tuple[Fraction, Tally]]) -> Tally:
    total, tallies = sum(odds for odds, _ in parts), [part for _, part in parts]

    def mean(chances: Iterable[Fraction]) -> Fraction:
        return sum((odds * each for (odds, _), each in zip(parts, chances, strict=True)), Fraction(0)) / total

    counts: dict[int, Fraction] = {}
    for odds, part in parts:
        for count, chance in (part.right_counts or {}).items():
            counts[count] = counts.get(count, 0) + odds * chance / total
    worst = min(tallies, key=lambda part: part.fewest_right)
    return Tally(
        deals=sum(part.deals for part in tallies),
        win=mean(part.win for part in tallies),
        fewest_right=worst.fewest_right,
        right_counts=counts if all(part.right_counts for part in tallies) else None,
        any_wrong=mean(part.any_wrong for part in tallies),
        right=tuple(map(mean, zip(*(part.right for part in tallies), strict=True))),
        wrong=tuple(map(mean, zip(*(part.wrong for part in tallies), strict=True))),
        worst=worst.worst,
        losing=next((part.losing for part in tallies if part.losing), None),
    )


@dataclass(frozen=True)
class DealBlock:
    """Deals to the first few players. `columns` are the bits of their hats, and `odds` sorts the deals."""

    size: int
    columns: tuple[int, ...]
    odds: dict[int, int]


def blocks(game: Game, most: int) -> Iterator[DealBlock]:
    """All the deals that `supply` and `weights` allow, at most `most` at a time."""
    weights = whole_odds(game.weights or ())

    def draws(player: int, stock: Stock) -> Iterator[tuple[int, int, Stock]]:
        """Each colour, its odds, and what is then left."""
        for color in range(game.colors_per_player[player]):
            if stock and stock[color]:
                yield color, stock[color], (*stock[:color], stock[color] - 1, *stock[color + 1 :])
            elif not stock and (odds := weights[color] if weights else 1):
                yield color, odds, stock

    @cache
    def size(players: int, stock: Stock) -> int:
        return sum(size(players - 1, left) for _, _, left in draws(players - 1, stock)) if players else 1

    def pieces(players: int, stock: Stock) -> Iterator[DealBlock]:
        for color, odds, left in draws(players - 1, stock):
            if number := size(players - 1, left):
                for block in [whole(players - 1, left)] if number <= most else pieces(players - 1, left):
                    yield _with_hat(block, color, game.colors_per_player[players - 1], odds)

    @cache
    def whole(players: int, stock: Stock) -> DealBlock:
        return _joined(pieces(players, stock)) if players else DealBlock(1, (), {1: 1})

    waiting: list[DealBlock] = []
    for piece in pieces(game.players, game.supply or ()):
        if piece.size + sum(each.size for each in waiting) > most:
            yield _joined(waiting)
            waiting = []
        waiting.append(piece)
    yield _joined(waiting)


def _with_hat(block: DealBlock, color: int, colors: int, odds: int) -> DealBlock:
    code, every = code_of(color, colors), (1 << block.size) - 1
    bits = (every if code >> power & 1 else 0 for power in reversed(range(width_of(colors))))
    return DealBlock(
        block.size, (*block.columns, *bits), {each * odds: at for each, at in block.odds.items()}
    )


def _joined(parts: Iterable[DealBlock]) -> DealBlock:
    first, *rest = parts
    size, columns, odds = first.size, first.columns, dict(first.odds)
    for part in rest:
        columns = tuple(bits | more << size for bits, more in zip(columns, part.columns, strict=True))
        for each, at in part.odds.items():
            odds[each] = odds.get(each, 0) | at << size
        size += part.size
    return DealBlock(size, columns, odds)


class BitsetDeals(Deals):
    """Chances are those given that the deal is in this block, whose own odds are `odds`."""

    def __init__(self, game: Game, block: DealBlock, deadline: float) -> None:
        self._bitsets = BitsetSpace(game.colors_per_player, block.size, block.columns, deadline)
        self._odds = {Fraction(odds): self._bitsets.condition(at) for odds, at in block.odds.items()}
        super().__init__(game, self._bitsets)

    @property
    def odds(self) -> Fraction:
        return self._total

    @property
    def independent(self) -> bool:
        return False  # a block is any list of deals

    def count(self, condition: Condition) -> int:
        return self._bitsets.count(condition & self.possible)

    def _mass(self, condition: Condition) -> Fraction:
        return sum((odds * self.count(condition & at) for odds, at in self._odds.items()), Fraction(0))

    def _by_supply(self) -> dict[Fraction, Condition]:
        return self._odds

"""Deals: which of them can occur, how likely each is, and how a user types one.

A deal is a tuple with the number of each player's colour. Its odds are relative, and need not add up to 1.
With weights 2 and 1, for example, the deal (0, 0, 1) has the odds 2 × 2 × 1 = 4.
"""

import itertools
import math
import numbers
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from hatlab.core import keys
from hatlab.hats.rules.game import Deal, Game
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import roughly
from hatlab.runtime.state import watched
from hatlab.runtime.usercode import blame

_LONG_RUN = 4


def weight_of(game: Game, hats: Deal) -> Fraction:
    """A deal's relative odds; 0 if it cannot occur."""
    odds = Fraction(1)
    worn = Counter(hats)
    for color, count in worn.items():
        if game.supply:
            odds *= math.perm(game.supply[color], count)
        elif game.weights:
            odds *= game.weights[color] ** count
    if game.at_least and any(worn[color] < least for color, least in enumerate(game.at_least)):
        return Fraction(0)
    return odds * own_weight(game, hats) if odds and game.weight else odds


def own_weight(game: Game, hats: Deal) -> Fraction:
    """What the game's `weight` function says of a deal."""
    assert game.weight
    try:
        return as_odds(watched(game.weight)(hats))
    except Exception as error:
        raise blame(error, f"in the game's weight function, for the hats {brief(hats, 300)}") from None


def as_odds(answer: Any) -> Fraction:
    is_wrapped = hasattr(answer, "item") and not isinstance(answer, numbers.Real)  # as NumPy's True is
    return keys.odds("a deal's weight", answer.item() if is_wrapped else answer)


def all_deals(game: Game) -> Iterator[tuple[Deal, Fraction]]:
    """Every deal that can occur, in order, with its relative odds."""
    for hats in itertools.product(*map(range, game.colors_per_player)):
        if odds := weight_of(game, hats):
            yield hats, odds


def whole_odds(odds: Sequence[Fraction]) -> list[int]:
    """The smallest whole numbers in the same ratio."""
    scale = math.lcm(*{each.denominator for each in odds})
    numbers = [each.numerator * (scale // each.denominator) for each in odds]
    common = math.gcd(*numbers) or 1
    return [number // common for number in numbers]


def no_deal() -> InputError:
    return InputError("the game's weight function rules out every deal")


def deal_text(names: Sequence[str], hats: Sequence[int | None]) -> str:
    """As `--hats` takes it, with `?` for a hat that is not seen."""
    parts = []
    for hat, run in itertools.groupby(hats):
        name, length = "?" if hat is None else names[hat], len(list(run))
        parts += [f"{name}*{length}"] if length >= _LONG_RUN else [name] * length
    return ",".join(parts)


def read_deal(game: Game, hats: str | Iterable[int | str]) -> Deal:
    """A deal from colours, or from text such as `red,blue` or `muddy*60,clean*40`. It must be possible."""
    if not isinstance(hats, str) and not keys.is_list(hats):
        raise InputError(f"hats must be a list of colours, not {brief(hats)}")
    runs = _runs(game, hats) if isinstance(hats, str) else [(hat, 1) for hat in hats]
    try:
        colored = [(game.color(hat), times) for hat, times in runs]
    except InputError as error:
        raise InputError(f"hats: {error}") from None
    if (count := sum(times for _, times in runs)) != game.players:
        listed = f"{roughly(count)} hat{'s' * (count != 1)}"
        raise InputError(f"hats lists {listed}, but there are {game.players} players. Set that with -n")
    deal = tuple(color for color, times in colored for _ in range(times))
    if reason := _why_impossible(game, deal):
        raise InputError(f"these hats cannot occur: {reason}")
    return deal


def _runs(game: Game, text: str) -> list[tuple[int | str, int]]:
    runs: list[tuple[int | str, int]] = []
    names = {name.casefold() for name in game.color_names}
    for entry in map(str.strip, text.strip().strip("[]()").rstrip(", ").split(",")):
        color, star, times = map(str.strip, entry.rpartition("*"))
        if not star or entry.casefold() in names:
            runs.append((entry, 1))
        elif color and re.fullmatch(r"\d{1,4000}", times):  # int takes little more
            runs.append((color, int(times)))
        else:
            raise InputError(f"hats: {brief(entry)} must be a colour times a whole number, such as 0*3")
    return runs


def _why_impossible(game: Game, hats: Deal) -> str | None:
    for player, (hat, palette) in enumerate(zip(hats, game.colors_per_player, strict=True)):
        if hat >= palette:
            return f"colors_per_player gives player {player} only the colours below {palette}"
    worn = Counter(hats)
    for color, name in enumerate(game.color_names):
        if game.supply and worn[color] > game.supply[color]:
            return f"{worn[color]} are {name}, but the supply has {game.supply[color]}"
        if game.at_least and worn[color] < game.at_least[color]:
            return f"{worn[color]} are {name}, but at_least says {game.at_least[color]} or more"
        if game.weights and worn[color] and not game.weights[color]:
            return f"weights gives {name} no chance"
    return None if weight_of(game, hats) else "the game's weight function rules them out"

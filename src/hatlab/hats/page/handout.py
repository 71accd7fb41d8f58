"""A hat game as a page to hand out: each deal watched, and played from each seat in every way."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from hatlab.core.handout import Handout, Held, hold
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.strategy import Strategy
from hatlab.games.page.handout import open_teams
from hatlab.hats.page.choice import HATS
from hatlab.hats.page.game import GameInfo
from hatlab.hats.page.pieces import DEALS
from hatlab.hats.page.play import ShownGame, UserMoves, dice_from, play
from hatlab.hats.rules.deals import all_deals
from hatlab.hats.rules.game import Deal, Game
from hatlab.hats.scoring.dealer import Dealer
from hatlab.runtime.errors import InputError


@dataclass(frozen=True)
class SeatedGame:
    """A run as far as the visitor's next move, and what comes `after` each of their choices.

    That is `None` where the others' strategy cannot go on from it.
    """

    run: ShownGame
    after: list["SeatedGame | None"]


@dataclass(frozen=True)
class HeldDeal:
    """One deal under one strategy."""

    watched: ShownGame
    seats: list[SeatedGame | None]


def hand_out(puzzle: Puzzle, strategies: Sequence[object], settings: Settings, seed: int) -> Handout:
    teams, shown, notes = open_teams(HATS, _replay, puzzle, strategies, settings)
    game = teams[0][0]
    held = hold_deals(game, seed, lambda hats: [_plays(*team, hats, seed) for team in teams])
    return Handout("hats", GameInfo.of(puzzle, game), held, "deal", shown, tuple(notes))


def hold_deals(game: Game, seed: int, answer: Callable[[Deal], object]) -> Held:
    """Each answer is held beside its hats."""
    every = dict(all_deals(game)) if math.prod(game.colors_per_player) <= DEALS.most else None
    draw = partial(Dealer(game).deal, random.Random(seed))
    return hold(lambda hats: {"hats": hats, "answer": answer(hats)}, draw, every)


def _replay(game: Game, strategy: Strategy, hats: Deal, rolls: list[int]) -> ShownGame:
    return play(game, strategy, hats, dice_from(0, rolls), None)


def _plays(game: Game, strategy: Strategy, hats: Deal, seed: int) -> HeldDeal:
    throw = random.Random(f"{seed} {hats}").getrandbits(32)

    def moment(player: int, *picks: int) -> SeatedGame | None:
        try:
            run = play(game, strategy, hats, dice_from(throw), UserMoves(player=player, picks=picks))
        except InputError:
            return None
        return SeatedGame(run, [moment(player, *picks, pick) for pick in range(len(run.choices or ()))])

    return HeldDeal(play(game, strategy, hats, dice_from(throw), None), [*map(moment, range(game.players))])

"""One game played by the referee, with a record of what each player rolled, printed and said.

An exact engine hands over a `Tally`, which names its worst game and a losing one as `Example`s. Those are
replayed here, so that the engine can be checked and the user can see them.
"""

import io
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from fractions import Fraction

from hatlab.core.strategy import Strategy
from hatlab.hats.results import HatRun, Say
from hatlab.hats.rules import referee
from hatlab.hats.rules.game import Deal, Game, Move
from hatlab.hats.rules.view import View

Rolls = Mapping[tuple[int, int], tuple[int, ...]]
"""What was rolled, for each round and player."""

_MOST_PRINTED = 2000


@dataclass(frozen=True)
class Example:
    hats: Deal
    rolls: Rolls


@dataclass(frozen=True)
class Tally:
    """`worst` has the fewest right guesses. `right` and `wrong` give each player's chance."""

    deals: int
    win: Fraction
    fewest_right: int
    right_counts: Mapping[int, Fraction] | None
    any_wrong: Fraction
    right: tuple[Fraction, ...]
    wrong: tuple[Fraction, ...]
    worst: Example
    losing: Example | None


def narrate(
    game: Game, strategy: Strategy, hats: Deal, dice: referee.Dice, seed: int | None = None
) -> HatRun:
    steps: list[Say] = []
    rolls: list[int] = []

    def roll(round: int, player: int, sides: int) -> int:
        rolls.append(dice(round, player, sides))
        return rolls[-1]

    def move_of(me: View) -> Move:
        player, history = me.index, me.history
        rolls.clear()
        with redirect_stdout(io.StringIO()) as output:
            move = referee.ask(strategy, me)
        printed = output.getvalue().strip()[:_MOST_PRINTED]
        if game.timetable.is_move(move) or rolls or printed:
            steps.append(Say(len(history) + 1, player, move, tuple(rolls), printed))
        return move

    outcome = referee.play(game, hats, move_of, roll)
    return HatRun(strategy.name, outcome.won, hats, outcome.moves, outcome.right, tuple(steps), seed, game)


def replay(game: Game, strategy: Strategy, example: Example) -> HatRun:
    """The game that an engine found."""
    scripts = {call: iter(rolls) for call, rolls in example.rolls.items()}

    def dice(round: int, player: int, sides: int) -> int:
        return next(scripts.get((round, player), iter(())), 0) % sides

    return narrate(game, strategy, example.hats, dice)

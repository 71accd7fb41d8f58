"""What `check`, `play`, `simulate` and `compare` answer for a hat game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, Literal

from hatlab.core.results import EXACT, HIDDEN, Result
from hatlab.core.sizes import Size, size_from
from hatlab.games.scoring.results import Estimate, ExactScore, TeamRanking
from hatlab.hats.rules.game import Deal, Game, Move

Method = Literal["table", "symbolic"]


def size_of_game(game: Game) -> Size:
    uneven = len(set(game.colors_per_player)) > 1
    colors = {"colors_per_player": [*game.colors_per_player]} if uneven else {"colors": game.colors}
    return size_from({"players": game.players, **colors})


@dataclass(frozen=True)
class Say:
    """One call of the strategy. `turn` counts the rounds, or the turns of a game played in order, from 1."""

    turn: int
    player: int
    move: Move
    rolls: tuple[int, ...]
    printed: str


@dataclass(frozen=True)
class HatRun(Result):
    """One game. `right` is `None` for a pass. `steps` leaves out the silences of which nothing is to tell."""

    kind: ClassVar[Literal["hat-run"]] = "hat-run"

    strategy: str
    won: bool
    hats: Deal
    moves: tuple[Move, ...]
    right: tuple[bool | None, ...]
    steps: tuple[Say, ...]
    seed: int | None
    game: Game = field(metadata=HIDDEN, repr=False, compare=False)


@dataclass(frozen=True)
class Chances:
    """One player's chances of a right guess, a wrong one, and none."""

    right: Fraction
    wrong: Fraction
    passes: Fraction


@dataclass(frozen=True)
class Score(ExactScore):
    """The exact value of a hat strategy.

    `right_counts` gives the chance of each number of right guesses, or is `None` if that was too costly.
    `any_wrong` is the chance of a wrong guess.
    `losing_run` is `losing_deal` as the referee played it, with the rolls that lose.
    """

    kind: ClassVar[Literal["score"]] = "score"

    deals: int = field(metadata=EXACT)
    win: Fraction
    expected_right: Fraction
    fewest_right: int
    losing_deal: Deal | None
    method: Method
    expected_wrong: Fraction
    any_wrong: Fraction
    right_counts: Mapping[int, Fraction] | None
    by_player: tuple[Chances, ...]
    losing_run: HatRun | None
    game: Game = field(metadata=HIDDEN, repr=False, compare=False)

    @property
    def merit(self) -> tuple[Fraction, ...]:
        return self.win, self.expected_right, Fraction(self.fewest_right)

    @property
    def guessed(self) -> bool:
        """Whether any move names a colour."""
        return bool(self.expected_right or self.expected_wrong)


@dataclass(frozen=True)
class HatEstimate(Estimate):
    """`win_rate` is the `mean`, and `losing_deal` is a deal that was lost."""

    kind: ClassVar[Literal["hat-estimate"]] = "hat-estimate"

    interval: tuple[float, float]
    win_rate: float
    mean_right: float
    right_rates: Mapping[int, float]
    losing_deal: Deal | None
    guessed: bool = field(metadata=HIDDEN, repr=False)
    checkable: bool = field(metadata=HIDDEN, repr=False)
    game: Game = field(metadata=HIDDEN, repr=False, compare=False)

    @property
    def merit(self) -> tuple[Fraction, ...]:
        return Fraction(self.mean), Fraction(self.mean_right)


@dataclass(frozen=True)
class HatRanking(TeamRanking[Score | HatEstimate]):
    kind: ClassVar[Literal["hat-ranking"]] = "hat-ranking"

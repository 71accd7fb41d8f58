"""What `check` and `solve` answer where the odds are unknown."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal, Self

from hatlab.core.results import EXACT, HIDDEN, Result
from hatlab.core.sizes import Size
from hatlab.hats.odds.formulas import RationalFunction
from hatlab.hats.results import Method, size_of_game
from hatlab.hats.rules.game import Deal, Game
from hatlab.hats.search.strategies.constructions import Guess
from hatlab.hats.search.strategies.plans import strategy_of
from hatlab.runtime.errors import LimitError
from hatlab.search.findings import Data


@dataclass(frozen=True)
class FormulaScore(Result):
    """The exact value of a strategy for every p at which no colour's weight falls to 0."""

    kind: ClassVar[Literal["formula-score"]] = "formula-score"

    strategy: str
    settings: Size
    deals: int = field(metadata=EXACT)
    win_formula: RationalFunction
    expected_right_formula: RationalFunction
    fewest_right: int
    losing_deal: Deal | None
    method: Method
    game: Game = field(metadata=HIDDEN, repr=False, compare=False)
    win: None = None
    expected_right: None = None

    def to_dict(self) -> dict[str, Any]:
        formulas = {key: str(getattr(self, key)) for key in ("win_formula", "expected_right_formula")}
        return super().to_dict() | formulas


@dataclass(frozen=True)
class FormulaPiece:
    """From `low` to `high`, which are rounded, `strategy` is worth `formula`. `example` is a p between."""

    low: float
    high: float
    low_exact: str
    high_exact: str
    formula: RationalFunction
    example: Fraction
    lower_by: str
    plan: Data = field(metadata=HIDDEN, repr=False)
    game: Game = field(metadata=HIDDEN, repr=False, compare=False)

    @property
    def strategy(self) -> Guess:
        return strategy_of(self.plan, self.game)


@dataclass(frozen=True)
class FormulaSolution(Result):
    """The best that was found for each p. Unless `optimal`, the pieces are only lower bounds.

    Unless `upper_checked`, `optimal` is only a solver's word. `too_large` says what stood in a proof's way.
    """

    kind: ClassVar[Literal["formula-solution"]] = "formula-solution"
    derived: ClassVar[tuple[str, ...]] = ("dice", "settings")

    pieces: tuple[FormulaPiece, ...]
    optimal: bool
    upper_by: str | None
    upper_checked: bool
    too_large: str | None
    objective: str
    same_rule: bool
    seed: int
    lower: None = None
    upper: None = None

    @property
    def dice(self) -> bool:
        return not self.same_rule

    @property
    def settings(self) -> Size:
        return size_of_game(self.pieces[0].game)

    def cut_short(self, error: LimitError) -> Self:
        return self if self.optimal else replace(self, too_large=str(error))

    def to_dict(self) -> dict[str, Any]:
        data = super().to_dict()
        for entry, piece in zip(data["pieces"], self.pieces, strict=True):
            entry |= {"formula": str(piece.formula), "strategy": piece.plan}
        return data

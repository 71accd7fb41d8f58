"""How a request names a puzzle, a strategy and their parameters."""

import base64
import json
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import Field

from hatlab.core.controls import read_controls
from hatlab.core.named_strategy import Function
from hatlab.core.page import Name, Request, Shelf, Strict, Whole
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.strategy import Strategy
from hatlab.games.game import TeamGame, find_function, open_strategy
from hatlab.runtime.errors import InputError
from hatlab.search.findings import Data
from hatlab.search.results import Bounded

Rules = TypeVar("Rules")
T = TypeVar("T")

_MOST_PACKED = 60_000  # characters, which a request has room for
_MOST_UNPACKED = 5_000_000


@dataclass(frozen=True)
class ScoreDetails:
    """`loss` has the fields of a `play` request for a lost run, or for the one with the `least` score.

    `basis` says what was counted, and `facts` are further figures, by their captions.
    """

    loss: dict[str, Any] | None
    least: str | None = None
    basis: str | None = None
    facts: Mapping[str, str] | None = None


class Adapter(ABC, Generic[Rules]):
    """What the shared requests need from a family, whose puzzles have the role `kind` on the shelf."""

    kind: str

    @abstractmethod
    def read_params(self, puzzle: Puzzle, typed: Mapping[str, str | int]) -> Mapping[str, object]:
        """The values of those of the puzzle's parameters that the page has set."""

    def settings(
        self, puzzle: Puzzle, typed: Mapping[str, str | int], of_strategy: Mapping[str, object] | None = None
    ) -> Settings:
        owners = {"puzzle": self.read_params(puzzle, typed), "strategy": of_strategy or {}}
        return Settings(params={f"{who}.{name}": x for who, own in owners.items() for name, x in own.items()})

    def drawable(self, rules: Rules, /) -> Rules:
        """The same rules, unless the page cannot show them."""
        return rules

    @abstractmethod
    def from_plan(self, rules: Rules, text: bytes) -> Function:
        """The strategy that `solve` found, from its JSON. Damaged text raises a `ValueError`."""

    def from_table(self, rules: Rules, picks: list[int], /) -> Function:
        raise InputError("this puzzle has no table to edit. Choose a strategy")

    @abstractmethod
    def default_strategy(self) -> Function:
        """That of a team with no plan, whose players answer at random."""

    @abstractmethod
    def details(self, rules: Rules, score: Any) -> ScoreDetails:
        """What the family's own kind of exact score tells beside its value."""

    def why_best(self, rules: Rules, found: Bounded, /) -> str | None:
        """The reason for the upper bound in words for a pupil, if it has such a reason."""
        return None

    @abstractmethod
    def loss(self, run: Any) -> dict[str, Any] | None:
        """The fields of a `play` request for a run that `TeamGame.play` gave, if they fit in one."""


class OfRules(Request):
    """`puzzle` is a name on the shelf, and `params` has its parameters. Each family sets `adapter`."""

    adapter: ClassVar[Adapter[Any]]

    puzzle: Name
    params: dict[Name, Name | Whole] = Field(default_factory=dict)

    def find(self, shelf: Shelf) -> Puzzle:
        return shelf.puzzle(self.puzzle, self.adapter.kind)

    def rules(self, puzzle: Puzzle) -> Any:
        return self.adapter.drawable(puzzle.settle(self.adapter.settings(puzzle, self.params))[0])


class Found(Strict):
    """A strategy that `solve` found, as `packed` gave it. It is data, of the form that `--out` saves."""

    plan: str

    def read(self, from_json: Callable[[bytes], T]) -> T:
        try:
            return from_json(
                zlib.decompressobj().decompress(base64.urlsafe_b64decode(self.plan), _MOST_UNPACKED)
            )
        except (ValueError, zlib.error):
            raise InputError("the strategy in this link is damaged or cut short. Choose another") from None


def packed(plan: Data) -> str | None:
    """A plan as text for a link, or `None` if it is too large."""
    text = json.dumps(plan, separators=(",", ":")).encode()
    if len(text) > _MOST_UNPACKED:
        return None
    short = base64.urlsafe_b64encode(zlib.compress(text)).decode()
    return short if len(short) <= _MOST_PACKED else None


class OfStrategy(OfRules):
    """`strategy` is a name on the shelf, what a search found, or a table with a move's index for each view.

    `strategy_params` has its parameters, as they were typed.
    """

    strategy: Name | Found | list[Whole] | None = None
    strategy_params: dict[Name, Name] = Field(default_factory=dict)

    def open_both(self, shelf: Shelf) -> tuple[Any, Strategy]:
        game, strategy = self.open_game(shelf)
        return game.rules, strategy

    def open_game(self, shelf: Shelf) -> tuple[TeamGame[Any], Strategy]:
        adapter, puzzle = self.adapter, self.find(shelf)
        rules, params = self.rules(puzzle), {}
        given: str | Function
        match self.strategy:
            case str(given):
                params = read_controls(find_function(puzzle, given).written, self.strategy_params)
            case Found() as found:
                given = found.read(partial(adapter.from_plan, rules))
            case list(picks):
                given = adapter.from_table(rules, picks)
            case _:
                given = adapter.default_strategy()
        return open_strategy(puzzle, given, adapter.settings(puzzle, self.params, params))

"""A team game with its rules settled. Hat games and stories each implement this interface once.

A user gives a strategy as a catalogue name, a file, a saved result or a function. Opening it runs their code,
so do that inside a worker.
"""

import math
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from hatlab.core.named_strategy import Function, Named, named_function, settings_of_each, settled_for
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.results import Result
from hatlab.core.sizes import Size
from hatlab.core.strategy import Strategy
from hatlab.games.family import TeamFamily
from hatlab.games.scoring.results import Estimate, ExactScore, Sample, TeamRanking

Rules = TypeVar("Rules")


class Sampler(NamedTuple):
    """`play(seed, trials)` plays one batch of at most `batch_size` random runs, in any process."""

    batch_size: int
    play: Callable[[str, int], Sample]


@dataclass(frozen=True)
class TeamGame(ABC, Generic[Rules]):
    """Its methods run users' code, so call them inside a worker."""

    rules: Rules

    run_option: ClassVar[str]
    """The option of `play` that spells out a run."""
    ranking: ClassVar[type[TeamRanking[Any]]]

    @staticmethod
    @abstractmethod
    def read_saved(puzzle: Puzzle, path: Path) -> Function:
        """The strategy in a file from `solve --out`."""

    @classmethod
    def settle(cls, puzzle: Puzzle, named: Named, settings: Settings) -> tuple[Self, Strategy]:
        """The game and the strategy, with each setting given to the one that has such a parameter."""
        rules, params = settled_for(puzzle, named, settings)
        return cls(rules), Strategy(named.written, named.name, params)

    @property
    @abstractmethod
    def size(self) -> Size: ...

    @property
    def saved_rules(self) -> Rules:
        """The rules as `show` describes them beside a saved strategy."""
        return self.rules

    @abstractmethod
    def play(self, strategy: Strategy, seed: int | None, given: Any = None) -> Result:
        """One run, step by step. `given` is the value of `run_option`, and the rest is left to chance."""

    @abstractmethod
    def score(
        self,
        strategy: Strategy,
        method: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        seconds: float = math.inf,
    ) -> ExactScore:
        """`method` forces an engine. Work that is likely to take over `seconds` raises a `LimitError`."""

    def check(
        self, strategy: Strategy, method: str | None, workers: int | None, scheduler: str | None
    ) -> Result:
        """The answer of `check`, which a family may also give where the value is not one number."""
        return self.score(strategy, method, workers, scheduler)

    def can_sample(self, strategy: Strategy) -> bool:
        """This is false if an enemy is known to have a say, because an enemy's choice has no odds."""
        return True

    @abstractmethod
    def sampler(self, strategy: Strategy) -> Sampler:
        """It plays a few runs first, so that a strategy that breaks the rules is refused at once."""

    @abstractmethod
    def estimate(self, common: Estimate, sample: Any) -> Estimate:
        """The family's own kind of estimate. `sample` is the sum of what its sampler returned."""


def game_class(puzzle: Puzzle) -> type[TeamGame[Any]]:
    assert isinstance(puzzle.family, TeamFamily)
    found: type[TeamGame[Any]] = pkgutil.resolve_name(puzzle.family.team_game)
    return found


def find_function(puzzle: Puzzle, strategy: object) -> Named:
    return named_function(puzzle, strategy, partial(game_class(puzzle).read_saved, puzzle))


def open_strategy(puzzle: Puzzle, strategy: object, settings: Settings) -> tuple[TeamGame[Any], Strategy]:
    return open_strategies(puzzle, [strategy], settings)[0]


def open_strategies(
    puzzle: Puzzle, strategies: Sequence[object], settings: Settings
) -> list[tuple[TeamGame[Any], Strategy]]:
    """A setting goes to those of the strategies that have such a parameter."""
    found = [find_function(puzzle, each) for each in strategies]
    each = zip(found, settings_of_each(found, settings), strict=True)
    return [game_class(puzzle).settle(puzzle, named, own) for named, own in each]

"""A team game with an objective, as the stages of `solve` see it. Hat games and stories each implement it."""

import math
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from hatlab.core import keys
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.strategy import Strategy
from hatlab.games.family import TeamFamily
from hatlab.games.game import TeamGame
from hatlab.games.scoring.sampling import estimates
from hatlab.games.solve.odds import POSITIONS, ViewTree
from hatlab.games.solve.plans import RuleEstimate
from hatlab.games.solve.results import About
from hatlab.games.tables.table import Key
from hatlab.runtime import clock
from hatlab.runtime.errors import InputError, LimitError
from hatlab.runtime.limits import Limit
from hatlab.search.dice.chances import Mixed
from hatlab.search.findings import Bounds, Data, Lower, SearchOptions, SearchState
from hatlab.search.turns import Pace, Steps, in_turn
from hatlab.synthesis import Playable

Rules = TypeVar("Rules")

_TRIALS, _FEWEST_TRIALS, _TRIAL_SECONDS = 20_000, 1_000, 2

Stage = Callable[[SearchState], Steps]
"""A generator that improves the bounds with `keep` and `tighten`, and yields to give the others a turn."""


@dataclass
class TeamProblem(ABC, Generic[Rules, About]):
    """A family gives the abstract parts. All of it may run users' code, so use it inside a worker."""

    family: ClassVar[type[TeamFamily]]
    head_start: ClassVar[float] = 0
    """The seconds that the family's own stages get in a large game, before the shared ones begin."""

    rules: Rules
    options: SearchOptions
    start: Strategy | None = None
    maximize: str = "win"
    same_rule: bool = False
    scheduler: str | None = None
    puzzle: Puzzle | None = None
    settings: Settings = Settings()  # noqa: RUF009 (it is frozen)
    dice: bool = False

    def apart(self, start: Data | None = None) -> Generator[Bounds, None, None]:
        """The family's own stages, on bounds of their own, which are given after each step."""
        state = SearchState.beginning(self.first_bounds(), self.options)
        self.open(state)
        state.start = start if start and start["form"] != "odds" else None
        yield state
        with closing(self._steps(state, self.stages())) as steps:
            yield from (state for _ in steps)
        yield state

    def at(self, **changes: Any) -> Self:
        """The same question with other values of the puzzle's parameters, and no start."""
        if self.puzzle is None:
            raise InputError("these rules have no parameters to change")
        old = self.settings
        kept = {
            name: value
            for name, value in (old.params or {}).items()
            if {bare := name.removeprefix("puzzle."), keys.spelling(bare)}
            & ({*self.puzzle.parameters} - {*changes})
        }
        counts = (None if name in changes else getattr(old, name) for name in ("players", "colors"))
        settings = replace(Settings(*counts), params=kept | changes)
        return replace(self, rules=self.puzzle.settle(settings)[0], settings=settings, start=None, dice=False)

    def value_of(self, strategy: Strategy, seconds: float = math.inf) -> Fraction:
        """The objective's exact value, as `check` finds it. Raises `LimitError` if that is out of reach."""
        return self.value_in(self.game.score(strategy, seconds=seconds))

    def estimate_of(self, strategy: Strategy) -> RuleEstimate | None:
        """From a few seconds of fresh trials. It is `None` where the objective is a worst case."""
        until, last = clock.now() + _TRIAL_SECONDS, None
        if self.maximize == "fewest-right" or not self.game.can_sample(strategy):
            return None
        with suppress(LimitError):
            for last in estimates(self.game, strategy, _TRIALS, self.options.seed, workers=1):
                if clock.now() > until + 2 * _TRIAL_SECONDS * (last.trials < _FEWEST_TRIALS):
                    break
        return RuleEstimate(*self.mean_in(last), last.trials, last.seed) if last else None

    @property
    def game(self) -> TeamGame[Rules]:
        """The rules as `check` and `simulate` see them. Their engines are imported only when needed."""
        return cast(TeamGame[Rules], pkgutil.resolve_name(self.family.team_game)(self.rules))

    @property
    def instance(self) -> About:
        return self.instance_for(None)

    @property
    def name(self) -> str:
        return self.puzzle.name if self.puzzle else "the puzzle"

    @property
    def rolls(self) -> bool:
        """Whether strategies with dice are searched. Where dice cannot help, there is no need."""
        return self.dice and not self.instance.dice

    def tabled(self, strategy: Strategy, state: SearchState) -> Lower | None:
        """As `adopted`, but with its odds if those are searched."""
        if not self.rolls or self.maximize == "fewest-right":
            return self.adopted(strategy, state)
        views = self.view_tree(POSITIONS)
        return views.lower(Mixed(views.chances_by(self.chances_of(strategy)), strategy.name))

    def _steps(self, state: SearchState, stages: dict[Stage, Pace]) -> Steps:
        def limited(stage: Stage) -> Steps:
            with state.within_limits():
                yield from stage(state)

        with closing(in_turn([*map(limited, stages)], [*stages.values()])) as turns:
            while not state.proved and next(turns, True) is None:
                state.check_order()
                yield

    # What a family gives.

    @abstractmethod
    def instance_for(self, evidence: Data | None) -> About:
        """What an answer with this evidence is about, so far as the work until now has shown."""

    @property
    @abstractmethod
    def is_small(self) -> bool:
        """Whether every run can be listed in a moment."""

    @property
    @abstractmethod
    def parameters(self) -> Mapping[str, Any]:
        """The values of those that may say how large the puzzle is."""

    @property
    def suits_rules(self) -> bool:
        """A short rule may use the player's own number, which one rule for all may not. It never rolls."""
        return not (self.same_rule or self.rolls)

    @abstractmethod
    def playable(self) -> Playable:
        """The rules as the search for a short rule plays them."""

    def view_tree(self, limit: Limit) -> ViewTree:
        """The rules as the search for odds sees them. Raises `LimitError` if they have more positions."""
        return self.instance.view_tree(limit)

    def mean_in(self, estimate: Any) -> tuple[float, float | None]:
        """The objective's mean in the family's estimate, and its standard error if that is known."""
        return estimate.mean, estimate.stderr

    @abstractmethod
    def first_bounds(self) -> Bounds:
        """The floor and the ceiling."""

    def open(self, state: SearchState) -> None:
        """Adds the strategies and bounds that take only a moment."""

    @property
    def can_table(self) -> bool:
        """Whether `adopted` would answer or refuse soon."""
        return True

    @abstractmethod
    def adopted(self, start: Strategy, state: SearchState) -> Lower | None:
        """The strategy as a table with its value, or `None` if it is not worth keeping."""

    @abstractmethod
    def chances_of(self, start: Strategy) -> Mapping[Key, Mapping[Any, Fraction]]:
        """The chance of each entry of a table, at every view that the user's strategy can meet."""

    @abstractmethod
    def stages(self) -> dict[Stage, Pace]:
        """Each with its share of the time. A `LimitError` ends only the stage that raises it."""

    def value_in(self, score: Any) -> Fraction:
        """The objective's value, from the family's `ExactScore`."""
        return Fraction(score.merit[0])

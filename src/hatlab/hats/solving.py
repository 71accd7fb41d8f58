"""The hat family's answers to `solve` and `hat-number`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, cast

from hatlab.core import keys
from hatlab.core.strategy import Strategy
from hatlab.games.solve.problem import Stage
from hatlab.games.solve.results import Solution
from hatlab.games.solve.solving import TeamSolving
from hatlab.games.tables.scripts import is_script, save_script
from hatlab.hats.family import Hats
from hatlab.hats.graphs import batch_of, one_graph
from hatlab.hats.results import HatEstimate, Score
from hatlab.hats.rules.game import Game
from hatlab.hats.rules.referee import observations
from hatlab.hats.search.hat_number import GUESSES, earlier_hat_number, hat_number_of, hat_numbers
from hatlab.hats.search.instance import HatInstance
from hatlab.hats.search.levels import LevelSearch
from hatlab.hats.search.models.symmetry import check_seats_alike
from hatlab.hats.search.opening import adopted, simple_bound, simple_rules
from hatlab.hats.search.playable import PlayableHats
from hatlab.hats.search.problem import OBJECTIVES, Graph
from hatlab.hats.search.question import UNSCORED, HatQuestion, at_least_right
from hatlab.hats.search.results import HatNumber, HatNumbers
from hatlab.hats.search.saved import records
from hatlab.hats.search.strategies.rows import chances_of, most_turns
from hatlab.hats.search.strategies.script import script_of
from hatlab.runtime.errors import InputError
from hatlab.runtime.files import FilePath, check_writable, same_file
from hatlab.runtime.workers import open_pool
from hatlab.search.findings import Bounds, Data, Lower, SearchOptions, SearchState
from hatlab.search.running import Solving, anytime, options_of, search_and_save, seconds_of
from hatlab.search.saved.earlier import SavedBounds
from hatlab.search.search import Search, ceiling
from hatlab.search.turns import Pace, Steps

_FEW_TURNS = 20_000
_MOST_OBSERVED = 5_000_000
_SIZE_KEYS = ("players", "colors", "rounds", "min_right", "max_right", "max_wrong")


class HatSolving(TeamSolving[Game, HatInstance]):
    family = Hats
    head_start = 3  # theorems and constructions settle most large games in that time

    def accepted(self) -> Solving[Any]:
        self.maximize = keys.word("maximize", self.maximize, OBJECTIVES)
        if self.scheduler is not None:
            raise InputError("--scheduler does not apply to solve on a hat game")
        if self.rules.has_unknown_odds:
            if self.dice and self.same_rule:
                raise InputError("--dice with --same-rule needs the odds of the colours: give p a value")
            from hatlab.hats.odds.solving import SolvingForEveryP  # SymPy is slow to import

            every_p = SolvingForEveryP(self.rules, self.maximize, self.same_rule, self.options, self.start)
            return cast(Solving[Any], every_p)
        return self

    def instance_for(self, evidence: Data | None) -> HatInstance:
        return HatInstance(self.rules, self.maximize, self.same_rule)

    @cached_property
    def question(self) -> HatQuestion:
        return self.instance.question

    @property
    def _by_fewest(self) -> bool:
        return self.maximize == "fewest-right"

    @property
    def is_small(self) -> bool:
        return most_turns(self.rules) <= _FEW_TURNS

    @property
    def parameters(self) -> Mapping[str, Any]:
        """A `Game`'s own numbers, or else those of the function that makes it."""
        if self.puzzle is None:
            return {}
        own = self.puzzle.parameters if isinstance(self.puzzle.parameters, Mapping) else {}
        keys = {name: value for name, value in self.rules.given.items() if name in _SIZE_KEYS}
        set_by_user = {name: value for name, value in (self.settings.params or {}).items() if name in own}
        return {**keys, **{name: value for name, value in own.items() if name not in keys}, **set_by_user}

    @property
    def suits_rules(self) -> bool:
        """A rule names one colour."""
        return super().suits_rules and self.rules.guesses == 1 and observations(self.rules) <= _MOST_OBSERVED

    def playable(self) -> PlayableHats:
        return PlayableHats(self.rules, self.maximize)

    def mean_in(self, estimate: HatEstimate) -> tuple[float, float | None]:
        return super().mean_in(estimate) if self.maximize == "win" else (estimate.mean_right, None)

    def first_bounds(self) -> Bounds:
        return Bounds(UNSCORED, ceiling(self.question.ceiling))

    def open(self, state: SearchState) -> None:
        if self.same_rule:
            check_seats_alike(self.rules)
        if not self._by_fewest:
            state.tighten(simple_bound(self.question, state))
        for lower in simple_rules(self.question):
            state.keep(self._by_objective(lower))
            if state.closed and self.maximize == "win":  # where guesses are counted, ties are worth breaking
                return

    def adopted(self, start: Strategy, state: SearchState) -> Lower:
        own = adopted(self.question, start, state.random)
        return self._by_objective(own)

    def chances_of(self, start: Strategy) -> Mapping[Any, Mapping[Any, Fraction]]:
        return chances_of(self.question, start)

    def stages(self) -> dict[Stage, Pace]:
        return {self._ladder if self._by_fewest else self._portfolio: Pace()}

    def value_in(self, score: Score) -> Fraction:
        if self._by_fewest:
            return Fraction(score.fewest_right)
        return score.win if self.maximize == "win" else score.expected_right

    def script_of_plan(self, found: Solution[HatInstance]) -> str:
        return script_of(found, self.name)

    def _by_objective(self, lower: Lower) -> Lower:
        return replace(lower, value=Fraction(lower.least_score)) if self._by_fewest else lower

    def _at_least(self, right: int) -> HatQuestion:
        return at_least_right(self.rules, right, self.same_rule)

    def _portfolio(self, state: SearchState) -> Steps:
        from hatlab.hats.search.schedule import METHODS  # they are slow to import, and a theorem may do

        yield from Search(self.question, state.random, METHODS, state=state).steps()

    def _ladder(self, state: SearchState) -> Steps:
        search = LevelSearch(self._at_least, 0, lambda _, lower: lower.least_score, lambda top: [top], state)
        return search.steps()


solve = HatSolving.solve


def hat_number(
    graph: object,
    *,
    guesses: int,
    out: FilePath | None,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    time_limit: float | None,
) -> HatNumber | HatNumbers:
    guesses = keys.size("guesses", guesses, GUESSES)
    if out is not None:
        check_writable(out)
    seconds, options = seconds_of(time_limit), options_of(seed, None, out is not None and not is_script(out))
    batch = batch_of(graph)
    if batch and out is not None and isinstance(graph, str | os.PathLike) and same_file(out, graph):
        raise InputError(f"{out}: this is the graphs' own file. Give --out another name")
    if batch is not None and out is not None and is_script(out):
        raise InputError(f"{out}: a file of Python holds the strategy of one graph. Save a batch as .json")
    with open_pool(workers, scheduler) as pool:
        if batch is not None:
            return hat_numbers(batch, options, seconds, pool, out, guesses)
        named = one_graph(graph)

        def search(earlier: HatNumber | None) -> HatNumber:
            if scheduler is None:
                return anytime(partial(hat_number_of, *named, options, earlier, guesses), seconds)
            return hat_numbers([named], options, seconds, pool, None, guesses).results[0]

        if out is None:
            return search(None)
        if is_script(out):
            return save_script(out, search(None), partial(script_of, puzzle=named[0]))
        check = partial(_check_graph, *named, guesses, options)
        return search_and_save(out, check, search, partial(records.hat_number_record, time_limit=seconds))


def _check_graph(
    name: str, graph: Graph, guesses: int, options: SearchOptions, out: FilePath
) -> SavedBounds[HatNumber]:
    return earlier_hat_number(name, graph, guesses, options, records.SCHEMA.held_in(out) or {})

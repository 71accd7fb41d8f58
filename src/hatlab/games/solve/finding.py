"""The stage of `solve` that finds a short rule at small sizes, and scores it at the size that was asked."""

import math
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from hatlab.core.strategy import Strategy
from hatlab.games.solve.plans import FoundRule, rule_plan
from hatlab.games.solve.problem import TeamProblem
from hatlab.runtime import clock, limits, progress
from hatlab.runtime.errors import HatlabError, InputError, LimitError
from hatlab.search.findings import Data, Lower, SearchState
from hatlab.search.turns import Steps
from hatlab.synthesis.python import function_of
from hatlab.synthesis.terms import Term

if TYPE_CHECKING:  # NumPy is slow to import, and many searches end before this stage has begun
    from hatlab.synthesis.samples import Survey

BY = "a rule found by search"

_BRIEF_SECONDS, _SMALL_SECONDS, _SHORT_SECONDS = 4, 0.7, 12
_READABLE_ROWS = 12
_GLANCE = 100_000


@dataclass
class _Smaller:
    """The puzzle at a smaller size. `upper` is a proved bound there, once one has been sought."""

    changes: dict[str, int]
    solving: TeamProblem[Any, Any]
    survey: "Survey"
    upper: Fraction | None = None
    is_solved: bool = False
    values: dict[Term, Fraction | None] = field(default_factory=dict)


class RuleFinder:
    """`found` is the best rule so far, and `rounds` counts the rounds of the search that have ended."""

    def __init__(self, solving: TeamProblem[Any, Any], state: SearchState) -> None:
        self.solving, self.state = solving, state
        self.found: FoundRule | None = None
        self.rounds = 0
        self._judged: dict[Term, bool] = {}
        self._steps = self._search()

    def stage(self, state: SearchState) -> Steps:
        """Closing this leaves the search where it was, to be taken up again."""
        while next(self._steps, True) is None:
            yield

    def in_place_of(self, plan: Data) -> None:
        """After a name or a long table has been proved best, a little more search for a rule as good."""
        wanted, is_named = self.solving.options.wants_rule, plan["form"] == "named"
        rows = plan.get("rows", ())
        # One player's table is shown as a decision tree, which is short enough.
        is_long = len(rows) > _READABLE_ROWS and any(row[0] != rows[0][0] for row in rows)
        with self.state.within_limits():
            # A puzzle with no other size, such as a graph, gains little by a rule.
            if is_named or ((wanted or is_long) and next(self._shrunken(), None)):
                rounds = 2 if wanted or is_named else 1
                while self.rounds < rounds and limits.time_left() > 1 and next(self._steps, True) is None:
                    pass

    def _search(self) -> Steps:
        from hatlab.synthesis.samples import PlainRuns, survey
        from hatlab.synthesis.search import ROUNDS, RuleSearch

        seed = self.solving.options.seed
        self._smaller = [*self._shrunken()]
        whole = survey(self.solving.playable(), seed)
        if not whole.views:
            return
        self._plays = PlainRuns(whole, seed << 32)
        search = RuleSearch([*(each.survey for each in self._smaller), whole], seed)
        for effort in ROUNDS:
            leaders: list[Term] = []
            for winners in search.round(effort):
                leaders = winners or leaders
                if winners and self._never_fails(winners[0]):
                    yield from self._judge(winners[0], patiently=True)
                    if self._has_reached_the_bound():
                        return
                yield
            if not self.rounds:
                yield from self._solve_smaller()
            best_at = self._best_at(leaders[0])
            solved = [each.changes for each in self._smaller if each.is_solved]
            seems_best = len(solved) > 1 and all(changes in best_at for changes in solved[-2:])
            # Scoring a poor rule at the full size can cost more than the next round does.
            if seems_best or self.rounds or self.solving.is_small or limits.time_left() < _SHORT_SECONDS:
                yield from self._judge(leaders[0], patiently=seems_best or self.rounds > 0)
            for rule in leaders[1:] if self.solving.is_small or self.rounds > 1 else ():
                yield from self._judge(rule, patiently=False, leads=False)
            self.rounds += 1
            if self._has_reached_the_bound() or (seems_best and self.rounds > 1):
                return
            yield

    def _shrunken(self) -> Iterator[_Smaller]:
        """A story need not make sense at every size, so a size at which it breaks is passed over."""
        from hatlab.synthesis.samples import shrunken, survey

        for changes in shrunken(self.solving.parameters):
            with suppress(HatlabError):
                solving = self.solving.at(**changes)
                if (surveyed := survey(solving.playable(), solving.options.seed)).views:
                    yield _Smaller(changes, solving, surveyed)

    def _has_reached_the_bound(self) -> bool:
        """Or else never falls below it in trials, which no other rule could be seen to beat."""
        return self.found is not None and self.found.merit(self.state.lower.value) >= self.state.upper.value

    def _glance(self, rule: Term) -> Any:
        """The rule's scores on a few runs at the full size."""
        runs = range(max(1, min(200, round(_GLANCE / self._plays.cost))))
        return self._plays.scores([function_of(rule)], runs)[0]

    def _never_fails(self, rule: Term) -> bool:
        return rule not in self._judged and bool(self._glance(rule).min() >= self.state.upper.value)

    def _judge(self, rule: Term, patiently: bool, leads: bool = True) -> Steps:
        """Score the rule exactly. If that takes too long, a leader is estimated and offered meanwhile."""
        if self._judged.get(rule) in (True, patiently):
            return
        self._judged[rule], started = patiently, clock.now()
        is_outranked = not leads and self.found is not None and self.found.value is None
        if is_outranked or not self._may_be_best(rule):
            return
        if self._settle(rule, limits.time_left() / 2 if patiently else _BRIEF_SECONDS) or not leads:
            return
        was_slow = clock.now() > started + 1  # and so not refused outright
        if not (self.found and self.found.term == rule):
            with suppress(InputError):  # in some run it gives an answer that is no option
                self._show(FoundRule(rule, estimate=self.solving.estimate_of(_strategy(rule))))
        yield
        if patiently and was_slow:
            self._settle(rule, math.inf)

    def _settle(self, rule: Term, seconds: float) -> bool:
        """Whether the rule could be scored. It becomes the lower bound if it is the best so far."""
        solving, state, found = self.solving, self.state, self.found
        try:
            score = solving.game.score(_strategy(rule), workers=1, seconds=seconds)
        except InputError:
            return True  # at this size it gives an answer that is no option
        except LimitError:
            return False
        self._judged[rule], value = True, solving.value_in(score)
        is_news = not found or found.term == rule or value > found.merit(otherwise=state.lower.value)
        if is_news and value >= state.lower.value:  # a rule is easier to read than a table of equal worth
            state.lower = Lower(value, rule_plan(rule), BY, getattr(score, "fewest_right", 0))
            self._show(FoundRule(rule, value))
        elif found and found.term == rule:
            self.found = state.aside = None
        return True

    def _may_be_best(self, rule: Term) -> bool:
        """Scoring exactly is dear, so a rule that plainly falls short of the lower bound is spared it."""
        scores, lower = self._glance(rule), self.state.lower.value
        if self._plays.game.worst_case or lower == self.state.upper.value >= scores.max():
            return bool(scores.min() >= lower)
        if scores.min() == -math.inf:
            return False
        return len(scores) < 30 or bool(
            scores.mean() + 4 * (scores.std() + 0.1) / len(scores) ** 0.5 >= lower
        )

    def _show(self, found: FoundRule) -> None:
        self.found = self.state.aside = replace(found, best_at=self._best_at(found.term))

    def _solve_smaller(self) -> Steps:
        """The optimum at each smaller size, for as long as that is quick."""
        for each in self._smaller:
            with suppress(HatlabError), progress.watching(progress.Watcher()):
                if self.state.closed or not each.solving.is_small:
                    return
                with closing(each.solving.apart()) as steps:
                    bounds, until = next(steps), clock.now() + _SMALL_SECONDS
                    while clock.now() < until and next(steps, None):
                        pass
                each.upper = bounds.upper.value if bounds.upper.checked else None
                each.is_solved = bounds.proved
                if not each.is_solved:
                    return
            yield

    def _best_at(self, rule: Term) -> tuple[dict[str, int], ...]:
        for each in self._smaller:
            if each.upper is not None and rule not in each.values:
                each.values[rule] = None
                with suppress(HatlabError), progress.watching(progress.Watcher()):
                    each.values[rule] = each.solving.value_of(_strategy(rule), _SMALL_SECONDS)
        return tuple(
            each.changes
            for each in self._smaller
            if each.upper is not None and each.values[rule] == each.upper
        )


def _strategy(rule: Term) -> Strategy:
    return Strategy(function_of(rule, readable=True), "the rule")

"""An algorithm portfolio: methods take turns at one question, and their findings close its bounds."""

import random
from collections.abc import Callable
from contextlib import closing, suppress
from fractions import Fraction
from typing import Generic, TypeVar

from hatlab.runtime.errors import LimitError
from hatlab.search.evidence.bounds import CEILING
from hatlab.search.findings import Candidate, Findings, Lower, SearchState, Upper
from hatlab.search.methods import cadical
from hatlab.search.question import Question
from hatlab.search.turns import Pace, Steps, in_turn

Asked = TypeVar("Asked", bound=Question)

Schedule = dict[Callable[[Asked, SearchState], Findings], Pace]
"""The methods to use, each with its share of the time."""


class Search(Generic[Asked]):
    """With a `state`, it goes on from those bounds, which other work may improve between its steps."""

    def __init__(
        self,
        question: Asked,
        chance: random.Random,
        methods: Schedule[Asked],
        workers: int = 1,
        state: SearchState | None = None,
    ) -> None:
        self.question, self.methods = question, methods
        self.state = state or SearchState(
            question.floor, ceiling(question.ceiling), random=chance, workers=workers
        )

    def steps(self) -> Steps:
        """Pauses after each method's turn. Ends when the optimum is proved, or no method has more to try."""
        if not self.state.proved:  # the opening may have reached the ceiling
            yield from self._steps(self.methods)
        if self.state.too_large and self.state.closed and not self.state.proved:
            yield from self._steps({cadical.run: Pace()})  # a better lower bound makes its formula smaller

    def _steps(self, methods: Schedule[Asked]) -> Steps:
        turns = in_turn([self._findings(method) for method in methods], list(methods.values()))
        with closing(turns):
            for finding in turns:
                if finding:
                    self._take(finding)
                yield
                if self.state.proved:
                    return

    def _findings(self, method: Callable[[Asked, SearchState], Findings]) -> Findings:
        with self.state.within_limits():
            yield from method(self.question, self.state)

    def _take(self, finding: Candidate | Upper) -> None:
        state, question = self.state, self.question
        if isinstance(finding, Upper):
            state.tighten(finding)
        else:
            with suppress(LimitError):  # a strategy that cannot be scored is no bound
                value, least_score = question.score(finding.plan)
                state.keep(Lower(value, finding.plan, finding.by, least_score))
        state.check_order()


def ceiling(value: Fraction | int) -> Upper:
    return Upper(Fraction(value), "the most that the rules allow", CEILING)

"""The check of a saved result, which scores its strategy again and checks the evidence for its upper bound.

The rules in the file say what is claimed. Everything else in it is either checked or ignored.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction

from hatlab.render.words import exact_text
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError
from hatlab.search.evidence.bounds import CHECKERS, bound_from, checker_for, formulas_in
from hatlab.search.findings import Data, known
from hatlab.search.question import Formulas, Question
from hatlab.search.results import Verdict
from hatlab.search.saved.records import fraction

Ruling = tuple[bool | None, str]
"""Whether a bound holds, or `None` if that cannot be checked; and why."""


class Claim(ABC):
    """What one record says. A check raises `ValueError` with the reason why that does not hold."""

    def __init__(self, record: Data, lower: Fraction | int, upper: Fraction | int) -> None:
        self.record, self.lower, self.upper = record, lower, upper

    @property
    @abstractmethod
    def dice(self) -> bool:
        """Whether, under the file's rules, its bounds also cover strategies that roll dice."""

    @abstractmethod
    def subject(self) -> str:
        """What the file is about, from its rules and never from its labels."""

    @abstractmethod
    def check_lower(self) -> Ruling: ...

    @abstractmethod
    def bounded(self) -> Question | None:
        """The question that the evidence must answer, unless the rules allow no more than `upper`.

        One that is all or nothing asks whether `upper + 1` can be reached.
        """

    def check_upper(self) -> Ruling:
        evidence, question = self.record["evidence"], self.bounded()
        if evidence["kind"] == "claim":
            if fraction(evidence["upper"]) != self.upper:
                raise ValueError(f"the solver gave {evidence['upper']}, not {exact_text(self.upper)}")
            if self.upper < self.lower and ruling(self.check_lower)[0]:
                raise ValueError("the file's own strategy does better")
            return None, "it is only a solver's word: the file holds no proof"
        if question is None:
            return True, CHECKERS["ceiling"].grounds
        bound = bound_from(question, evidence)
        if question.all_or_nothing and bound:
            raise ValueError(f"the evidence does not rule out {self.upper + 1}")
        if not question.all_or_nothing and bound != self.upper:
            raise ValueError(f"the evidence gives {exact_text(bound)}, not {exact_text(self.upper)}")
        return True, checker_for(question, evidence).grounds

    def verdict(self, given: tuple[Ruling, Ruling] | None = None) -> Verdict:
        """`given` takes the place of the two checks."""
        if given:
            lower, upper = given
        else:
            progress.step("Replaying the strategy")
            lower = ruling(self.check_lower)
            progress.step("Checking the upper bound")
            upper = ruling(self.check_upper)
        if False not in (lower[0], upper[0]) and self.record["optimal"] and self.lower != self.upper:
            upper = False, "the file says that the strategy is optimal, but its bounds differ"
        if upper[0] is not False and self.record.get("dice") and not self.dice:
            upper = False, "the file says that it covers strategies with dice, but its evidence does not"
        rulings = lower[0], upper[0], lower[1], upper[1]
        return Verdict(self.subject(), known(self.lower), known(self.upper), *rulings, dice=self.dice)

    def formulas(self) -> Formulas:
        if question := self.bounded():
            yield from formulas_in(question, self.record["evidence"])


def ruling(check: Callable[[], Ruling]) -> Ruling:
    try:
        return check()
    except (ValueError, InputError) as flaw:
        return False, str(flaw)
    except (LookupError, TypeError, RecursionError):
        return False, "its parts do not fit together"

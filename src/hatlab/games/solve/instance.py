"""A problem instance: a team game at fixed parameters, with an objective."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any, ClassVar, Self

from hatlab.core.sizes import Size
from hatlab.games.solve.odds import ViewTree
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data
from hatlab.search.question import Question
from hatlab.search.saved.records import Schema
from hatlab.synthesis import terms

MEASURES = {
    "win": "chance of a win",
    "expected-score": "average score",
    "expected-right": "average number of right guesses",
    "fewest-right": "number of right guesses that can be made sure of",
}
"""Each objective, in words."""


class Instance(ABC):
    """What a solution is about. It travels with every offer, and its rules go into the saved file."""

    kind: ClassVar[str]
    """The `kind` of its solutions."""
    schema: ClassVar[Schema]
    words: ClassVar[str]
    """As `module:name`, the function from a solution to the blocks that show its strategy."""

    objective: str
    same_rule: bool
    hostile: bool
    """Whether an enemy has a say."""

    @property
    @abstractmethod
    def settings(self) -> Size: ...

    @property
    def dice(self) -> bool:
        """Whether a bound on strategies without dice holds for those with dice too.

        A strategy with dice is an average of some without, and so no better than the best of them. But one
        rule with dice is an average of teams whose members differ, and dice hide a choice from an enemy.
        """
        return not (self.same_rule or self.hostile)

    @property
    def reminders(self) -> tuple[str, ...]:
        """Any rules that a reader of the bounds might overlook."""
        return ()

    @property
    def holds_user_code(self) -> bool:
        """If so, its rules are written out in a worker."""
        return False

    @property
    def lacks_rules(self) -> bool:
        """Whether the work so far has not put the rules in a form that can be saved."""
        return False

    @abstractmethod
    def written(self) -> Data:
        """The keys of a saved result that state the rules."""

    @classmethod
    @abstractmethod
    def read(cls, record: Data) -> Self:
        """The instance that a record of the right shape is about."""

    @staticmethod
    @abstractmethod
    def missing_from(record: Data) -> str | None:
        """Why the record does not hold the whole of its rules, if it does not."""

    @abstractmethod
    def mismatch(self, record: Data) -> str | None:
        """Why the record is not known to be about this instance, if it is not."""

    @abstractmethod
    def in_words(self) -> str:
        """What is bounded, for a verdict. It comes from the rules, and never from a file's labels."""

    @abstractmethod
    def strategy_of(self, plan: Data) -> Callable[[Any], Any]:
        """The function of `me`."""

    def rule_of(self, plan: Data) -> terms.Term | None:
        """The plan in the language of rules, if that can say it."""
        return terms.read(plan["rule"]) if plan["form"] == "rule" else None

    def cannot_score(self, plan: Data) -> str | None:
        """Why the rules in a saved result are not enough to score this plan, if they are not."""
        return None

    @abstractmethod
    def check_plan(self, plan: Data, value: Fraction) -> str:
        """How it was shown that the plan reaches this value. Raises `ValueError` if it does not."""

    def bound_from(self, found: Data) -> tuple[Fraction, str] | None:
        """The bound that this evidence shows, and how; or `None` to leave that to `question_for`.

        Raises `ValueError` if it shows none.
        """
        return None

    def can_stand_for(self, later: "Instance") -> bool:
        """Whether these rules suit any strategy and evidence that a later search of the same game found."""
        return True

    @staticmethod
    def draw_strategy(result: Any, figure: Any) -> bool:
        """Draws a solution's strategy, and says whether it could."""
        return False

    @abstractmethod
    def view_tree(self, limit: Limit) -> ViewTree:
        """The rules as strategies with dice are scored on them. `limit` is on its positions."""

    @abstractmethod
    def question_for(self, upper: Fraction) -> Question | None:
        """The question that evidence for this bound must answer, or `None` if the rules allow no more."""

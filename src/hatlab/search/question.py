"""The interface between a family and the search methods, which see a puzzle only as a `Question`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from hatlab.search.findings import Data, Lower
from hatlab.search.models.circuit import Circuit
from hatlab.search.models.diagram import Diagram
from hatlab.search.models.formula import Formula
from hatlab.search.models.tree import Choose


class Model(NamedTuple):
    """A formula, and the JSON data from which `Question.build` makes it again, clause for clause."""

    recipe: Data
    formula: Formula


Formulas = Iterator[tuple["Question", Formula, Data]]
"""Each formula with its question, and the very piece of evidence that rests on it."""


class Checker(NamedTuple):
    """How one kind of evidence is checked. Both functions take the question and the evidence.

    `bound` raises `ValueError`, with the reason, if the evidence proves nothing. `grounds` tells the user
    what was done. `formulas` gives those that a bundle must write out.
    """

    bound: Callable[[Any, Data], Fraction]
    grounds: str
    formulas: Callable[[Any, Data], Formulas] = lambda question, evidence: iter(())


class Question(ABC):
    """How much can a strategy be worth? A family gives the abstract parts; the rest are short cuts."""

    @property
    @abstractmethod
    def floor(self) -> Lower:
        """What any strategy reaches, with some plan."""

    @property
    @abstractmethod
    def ceiling(self) -> Fraction | int:
        """The most that one run can pay."""

    @abstractmethod
    def score(self, plan: Data) -> tuple[Fraction, int]:
        """What the referee finds a plan to be worth, and its least score in any run."""

    @abstractmethod
    def diagram(self) -> Diagram:
        """The rules, unfolded. It is asked for often, so keep it."""

    @abstractmethod
    def choices(self, plan: Data) -> dict[int, int]:
        """The number of the plan's move, for each of the diagram's views that it meets."""

    @abstractmethod
    def model(self) -> Model | None:
        """The model that holds every strategy with its cost, or `None` if there is nothing to add up."""

    @abstractmethod
    def build(self, recipe: Data) -> Formula:
        """Raises `ValueError` if the recipe does not suit the question."""

    @property
    def all_or_nothing(self) -> bool:
        """Whether a strategy is worth 1 if it wins every run, and otherwise 0."""
        return False

    @property
    def suits_annealing(self) -> bool:
        """If not, annealing only goes on from a user's start."""
        return True

    @property
    def checkers(self) -> Mapping[str, Checker]:
        """For the kinds of evidence that only this family has."""
        return {}

    def models_to_refute(self) -> Iterator[Model]:
        """For CaDiCaL, in turn. One may leave out a strategy if it holds another that is as good."""
        if model := self.model():
            yield model

    def circuit_recipes(self) -> Iterator[Data]:
        """For branch and bound, the most promising first. With any, give `circuit` and `plan_of` too."""
        return iter(())

    def circuit(self, recipe: Data) -> Circuit:
        raise ValueError("these rules have no circuit")

    def plan_of(self, choose: Choose) -> Data:
        """The plan that makes these choices at the views of a circuit's tree."""
        raise NotImplementedError

    def rounded_down(self, bound: Fraction) -> Fraction:
        """An upper bound, lowered to a value that a strategy without dice could have."""
        return Fraction(bound >= 1) if self.all_or_nothing else min(bound, Fraction(self.ceiling))

"""The bounds of a search, and the strategies and evidence that its methods yield."""

import math
import random
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self, cast

from hatlab.runtime.errors import LimitError
from hatlab.search.turns import Rest

Data = dict[str, Any]
"""JSON data, as a saved result holds it."""

UNBOUNDED = cast(Fraction, math.inf)
"""An upper bound that is not known, and with a minus sign a lower one. A result has `None` instead."""


def known(bound: Fraction | int) -> Any:
    """The bound as a result holds it."""
    return None if abs(bound) == UNBOUNDED else bound


@dataclass(frozen=True)
class SearchOptions:
    """Once the bounds meet on a solver's word, the search for a proof gets `proof_seconds` more.

    With `wants_rule`, the search for a short rule goes on for longer after a table has been proved best.
    """

    seed: int = 0
    workers: int = 1
    proof_seconds: float = 1
    saving: bool = False
    wants_rule: bool = False


@dataclass(frozen=True)
class Candidate:
    """A strategy as JSON data, its plan. It counts for nothing until it has been scored."""

    plan: Data
    by: str


@dataclass(frozen=True)
class Lower:
    """A strategy with its exact value, and the least that it scores in any run, which breaks ties.

    A floor is a value that any strategy reaches. Its plan has not been scored.
    """

    value: Fraction
    plan: Data
    by: str
    least_score: int = 0
    is_floor: bool = False


@dataclass(frozen=True)
class Upper:
    """No strategy beats `value`. `evidence` is what `verify` needs; without it this is a solver's word."""

    value: Fraction
    by: str
    evidence: Data | None

    @property
    def checked(self) -> bool:
        return self.evidence is not None

    def beats(self, other: "Upper") -> bool:
        return (self.value, not self.checked) < (other.value, not other.checked)


@dataclass
class Bounds:
    """The best so far. `too_large` tells of a limit of size that kept some method out.

    `start` is the plan of a user's strategy, for local search to go on from. `aside` is news that is no
    bound, such as an estimate.
    """

    lower: Lower
    upper: Upper
    too_large: str | None = None
    start: Data | None = None
    aside: Any = None

    @property
    def closed(self) -> bool:
        return self.lower.value == self.upper.value

    @property
    def proved(self) -> bool:
        return self.closed and self.upper.checked

    def keep(self, found: Lower) -> None:
        """Takes this strategy if it is the best so far."""
        best = self.lower
        if best.is_floor or (found.value, found.least_score) > (best.value, best.least_score):
            self.lower = found

    def tighten(self, found: Upper) -> None:
        """Takes this bound if it is the best so far."""
        if found.beats(self.upper):
            self.upper = found

    def take(self, other: "Bounds") -> None:
        self.keep(other.lower)
        self.tighten(other.upper)

    @contextmanager
    def within_limits(self) -> Iterator[None]:
        """Work that proves too large is given up, and the search goes on without it."""
        try:
            yield
        except LimitError as error:
            self.too_large = self.too_large or str(error)
        except MemoryError:
            self.too_large = "out of memory"

    def check_order(self) -> None:
        if self.lower.value > self.upper.value:
            raise RuntimeError(f"a strategy from {self.lower.by} beat the upper bound from {self.upper.by}")


@dataclass(kw_only=True)
class SearchState(Bounds):
    """What a method may use. It only reads the bounds, and the search changes them."""

    random: random.Random
    workers: int = 1

    @classmethod
    def beginning(cls, first: Bounds, options: SearchOptions) -> Self:
        return cls(first.lower, first.upper, random=random.Random(options.seed), workers=options.workers)


Findings = Generator[Candidate | Upper | Rest | None, None, None]
"""A method yields `None` to let the others have a turn, and returns when it has no more to give."""

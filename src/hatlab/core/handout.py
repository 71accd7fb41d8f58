"""What a page to hand out holds: the answers that the server would give, worked out beforehand."""

import inspect
import json
import zlib
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from hatlab.core.excerpt import excerpt
from hatlab.core.named_strategy import about_and_source, is_pair
from hatlab.core.puzzle import Puzzle
from hatlab.core.references import is_named, split_strategy
from hatlab.core.results import plain
from hatlab.runtime import progress

Case = TypeVar("Case", bound=Hashable)
Odds = Fraction | int

_PACKED_BYTES = 600_000  # which leaves the page under 1 MB
_UNPACKED_BYTES = 6_000_000  # which takes some seconds to work out
_DRAWS = 400


@dataclass(frozen=True)
class Held:
    """The answers for some deals or runs, and the odds of each. If it is not `whole`, it is a sample."""

    answers: list[Any]
    odds: list[float]
    whole: bool


@dataclass(frozen=True)
class HeldStrategy:
    """What is revealed of a strategy: its `worth`, unless that is out of reach, and a run that it loses.

    A team that is given no strategy answers at random, and that is not `planned`.
    """

    name: str
    about: str
    source: str
    params: dict[str, str]
    worth: object = None
    loss: object = None
    planned: bool = True

    @classmethod
    def of(
        cls, puzzle: Puzzle, given: Any, name: str, written: object, params: Mapping[str, Any]
    ) -> "HeldStrategy":
        about, source = about_and_source(puzzle, given, written)
        if source and is_named(bare := given[0] if is_pair(given) else given):
            module = puzzle.module(puzzle.find_strategy(bare))
            source = excerpt(source, [key for key, value in vars(module).items() if value is written])
        own = inspect.cleandoc(written.__doc__ or "") if source else ""
        values = {key: str(value) for key, value in params.items()}
        return cls(without_folder(name), own or about, source, values)


@dataclass(frozen=True)
class Handout:
    """A family's answer to `export`. `script` names its file in `js/handout`, which is given the rest.

    `unit` is the word for one of the cases that are `held`. `notes` tell the teacher what was left out.
    """

    script: str
    rules: object
    held: Held | None = None
    unit: str = "deal"
    strategies: Collection[HeldStrategy] = ()
    notes: tuple[str, ...] = ()


def hold(
    answer: Callable[[Case], object],
    draw: Callable[[], tuple[Case, Odds]],
    every: Mapping[Case, Odds] | None = None,
    is_enough: Callable[[int], bool] = lambda _: False,
) -> Held:
    """The answers for `every` case, if they fit in a page. Else for as many draws as fit, or are enough."""
    answers: dict[Case, Any] = {}
    used = 0.0

    def work_out(case: Case) -> None:
        nonlocal used
        if case not in answers:
            progress.step("Working out the page", min(round(100 * used), 100), 100)
            answers[case] = plain(answer(case))
            used += share_of_page(answers[case])

    def held(odds: Mapping[Case, Odds], whole: bool) -> Held:
        total = sum(odds.values())
        return Held([answers[case] for case in odds], [float(x / total) for x in odds.values()], whole)

    drawn: dict[Case, Odds] = {}
    for _ in range(_DRAWS):
        case, times = draw()
        work_out(case)
        drawn[case] = drawn.get(case, 0) + times
        each = used / len(answers)
        if every and each * len(every) <= 1:
            for case in every:
                work_out(case)
            return held(every, True)
        if used + each > 1 or is_enough(len(answers)):
            break
    return held(drawn, False)


def share_of_page(answer: object) -> float:
    text = json.dumps(answer, separators=(",", ":")).encode()
    return max(len(text) / _UNPACKED_BYTES, len(zlib.compress(text)) / _PACKED_BYTES)


def without_folder(name: str) -> str:
    """Where the teacher keeps their files is nobody else's business. A slash in `,p=1/2` is no folder's."""
    file, parameters = split_strategy(name)
    return Path(file).name + parameters

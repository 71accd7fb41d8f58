"""A search as a page shows it, for team games and for rooms."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hatlab.core.page import Request, Shelf, ShownNumber, drafting
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.results import describe
from hatlab.games.page.choice import packed
from hatlab.render.blocks import Block, Paragraph, Span
from hatlab.runtime.errors import LimitError
from hatlab.search.findings import SearchOptions
from hatlab.search.results import Bounded
from hatlab.search.words import describe_bounds

_SHARE_FOR_WORDS = 0.1  # of a search's time


@dataclass(frozen=True)
class ShownBest:
    """A strategy has `reached` one value, and none passes the `bound`. Either may be unknown.

    Unless `checked`, the bound is a solver's word. Unless `dice`, it holds only without dice. `plan` is the
    strategy, if it fits in a request. What the terminal prints comes in two parts: the `strategy`, and the
    `bounds` with their reasons. `why` is the bound's reason for a pupil.
    """

    reached: ShownNumber | None
    bound: ShownNumber | None
    scored: bool
    optimal: bool
    checked: bool
    dice: bool
    plan: str | None
    strategy: Sequence[Block]
    bounds: Sequence[Block]
    why: str | None

    @classmethod
    def of(cls, found: Bounded, blocks: Sequence[Block], why: str | None = None) -> "ShownBest":
        scored = getattr(found, "scored", found.minimises)
        ends = (found.upper, found.lower) if found.minimises else (found.lower, found.upper)
        reached, bound = (None if end is None else ShownNumber.of(end, scored=scored) for end in ends)
        plan = None if found.plan["form"] in ("first-option", "named") else packed(found.plan)
        bounds = describe_bounds(found, "")[1:]  # the page has a headline of its own
        strategy = [*without_advice(block for block in blocks[1:] if block not in bounds)]
        proof = found.optimal, found.upper_checked, found.dice
        return cls(reached, bound, scored, *proof, plan, strategy, [*without_advice(bounds)], why)


def search(request: Request, shelf: Shelf, puzzle: Puzzle, settings: Settings) -> Any:
    """The answer of `solve`. Meanwhile the page gets drafts."""
    options = SearchOptions(request.options["seed"] or 0)
    solving = shelf.run(request, puzzle, settings, maximize="win", options=options, seed=None)
    try:
        with drafting(_drafter()):
            return solving.run(None)
    except LimitError as error:
        cause = re.split(r"[.:] ", str(error))[0]
        raise LimitError(
            f"Not settled: the search cannot manage this size ({cause}). Try a smaller one."
        ) from None


def _drafter() -> Callable[[Bounded], ShownBest]:
    """To put a large strategy in words is slow, so a draft that comes soon after the last goes without."""
    due = 0.0

    def draft(found: Bounded) -> ShownBest:
        nonlocal due
        if (started := time.monotonic()) < due:
            return ShownBest.of(found, [])
        blocks = describe(found)
        due = started + (time.monotonic() - started) / _SHARE_FOR_WORDS
        return ShownBest.of(found, blocks)

    return draft


def without_advice(blocks: Iterable[Block]) -> Iterator[Block]:
    """A report's asides about the command line's options are of no use in a page."""
    for block in blocks:
        match block:
            case Paragraph(Span(text, "quiet")) if "--out" in text:
                yield Paragraph(Span("The whole strategy is too long to show here.", "quiet"))
            case Paragraph(Span(text, "quiet" | "doubt" as tone)) if re.search("--out|--time-limit", text):
                if kept := re.split(r"[^.]*(?:--out|--time-limit)", text)[0]:
                    yield Paragraph(Span(kept, tone))
            case _:
                yield block

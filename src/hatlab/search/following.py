"""The main loop of an anytime search, which offers the best answer so far whenever a bound moves."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

from hatlab.render.words import exact_text
from hatlab.runtime import clock, limits, progress
from hatlab.search.findings import Bounds, SearchOptions, known
from hatlab.search.results import Moment
from hatlab.search.turns import Steps

CHECKED, UNCHECKED = " (checked)", " (only the solver's word)"

_NOTHING_LEFT = "no method had more to try"

T = TypeVar("T")


def follow(
    bounds: Bounds,
    opening: Steps,
    steps: Steps,
    options: SearchOptions,
    number: type,
    make: Callable[..., T],
    *,
    negated: bool = False,
) -> T:
    """`make` takes the fields of `Bounded`. The opening is never cut short, however little time is left.

    A search that minimises has `negated` bounds, and its progress is told without the sign.
    """
    started = time.monotonic()
    history: list[Moment] = []
    told, stop_at = None, clock.now() + limits.time_left()

    def answer(too_large: str | None = None) -> T:
        history.append(Moment(time.monotonic() - started, bounds.lower.value, bounds.upper.value))
        return make(**_fields(bounds, options, number, history), too_large=too_large)

    for _ in opening:
        bounds.check_order()
        progress.offer(answer())
    with closing(steps):
        for _ in steps:
            if told != bounds:
                told = replace(bounds)
                progress.offer(answer())
                if bounds.closed:
                    stop_at = min(stop_at, clock.now() + options.proof_seconds)
            progress.step(_label(bounds, negated))
            if clock.now() > stop_at - 0.1:
                return answer()
        return answer(None if bounds.closed else bounds.too_large or _NOTHING_LEFT)


def unsearched(bounds: Bounds, options: SearchOptions, number: type, make: Callable[..., T]) -> T:
    """The answer before any work."""
    history = [Moment(0, bounds.lower.value, bounds.upper.value)]
    return make(**_fields(bounds, options, number, history), too_large=None)


def _fields(bounds: Bounds, options: SearchOptions, number: type, history: list[Moment]) -> dict[str, Any]:
    lower, upper = known(bounds.lower.value), known(bounds.upper.value)
    status = "" if upper is None else CHECKED if bounds.upper.checked else UNCHECKED
    return {
        "lower": None if lower is None else number(lower),
        "upper": None if upper is None else number(upper),
        "optimal": bounds.closed,
        "lower_by": bounds.lower.by,
        "upper_by": bounds.upper.by + status,
        "upper_checked": bounds.upper.checked and upper is not None,
        "seed": options.seed,
        "seconds": round(history[-1].seconds, 3),
        "plan": bounds.lower.plan,
        "evidence": bounds.upper.evidence,
        "history": tuple(history),
    }


def _label(bounds: Bounds, negated: bool) -> str:
    low, high = bounds.lower.value, bounds.upper.value
    lower, upper = (
        exact_text(value) if known(value) is not None and value.denominator < 10**8 else f"{float(value):.8g}"
        for value in ((-high, -low) if negated else (low, high))
    )
    if bounds.closed:
        return f"The best is {lower}; seeking a proof"
    return f"The best is from {lower} to {upper}{f'. {bounds.aside}' if bounds.aside else ''}"

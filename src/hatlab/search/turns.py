"""Cooperative multitasking: tasks are generators that share one thread, and pause by yielding.

`in_turn` is a weighted fair scheduler. It always resumes the task that has had the least time for its share.
"""

import heapq
from collections.abc import Generator, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from hatlab.runtime import clock, limits
from hatlab.runtime.loops import Loop

T = TypeVar("T")

Steps = Generator[None, None, None]
Task = Generator[Any, Any, T]
"""It offers to pause with a bare `yield`, and calls another task with `result = yield task`."""

_SECONDS_BEFORE_COMPILING = 1
_SPELL_SECONDS = 0.02


class Pace(NamedTuple):
    """A task starts once the others have had `wait` seconds each, and then gets time in the ratio `share`."""

    wait: float = 0
    share: float = 1


class Rest(NamedTuple):
    """A task yields this to sit out until the others have had so many seconds each, or have ended."""

    until: float


def before_compiling(loop: Loop, seconds: float) -> Iterator[Rest]:
    """The other tasks may soon settle the question, and then nobody need wait for the compiler."""
    if loop.would_compile(seconds):
        yield Rest(min(_SECONDS_BEFORE_COMPILING, limits.time_left() / 10))


def in_spells(task: Task[T]) -> Generator[None, None, T]:
    """Runs a task, and pauses now and then. It is a trampoline, so the calls of tasks may go deep."""
    stack, until = [task], clock.now() + _SPELL_SECONDS
    result: Any = None
    while stack:
        try:
            called, result = stack[-1].send(result), None
            if called:
                stack.append(called)
        except StopIteration as done:
            stack.pop()
            result = done.value
        if clock.now() > until:
            yield
            until = clock.now() + _SPELL_SECONDS
    return result  # type: ignore[no-any-return]


def to_the_end(task: Task[T]) -> T:
    """The task's result, with no pause."""
    steps = in_spells(task)
    try:
        while True:
            next(steps)
    except StopIteration as done:
        return done.value  # type: ignore[no-any-return]


def in_turn(
    tasks: Sequence[Generator[T | Rest, None, None]], paces: Sequence[Pace] = ()
) -> Generator[T, None, None]:
    """What the tasks yield. The turn always goes to the one that is furthest behind."""
    paces = paces or [Pace()] * len(tasks)
    queue = sorted((pace.wait, place) for place, pace in enumerate(paces))
    try:
        while queue:
            used, place = heapq.heappop(queue)
            started = clock.now()
            try:
                item = next(tasks[place])
            except StopIteration:
                continue
            if isinstance(item, Rest):
                used = max(used, item.until)
            else:
                yield item
            heapq.heappush(queue, (used + (clock.now() - started) / paces[place].share, place))
    finally:
        for task in tasks:
            task.close()

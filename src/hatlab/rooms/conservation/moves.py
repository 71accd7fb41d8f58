"""Symbolic execution of one move, which finds what it does to the memory, the light and the worth.

One field, the `balance`, may be abstracted to its sign, so that 1 stands for every positive number and -1 for
every negative one. The protocol runs on all of them at once, and on single numbers where they differ.
"""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn, TypeVar

from hatlab.rooms.exact.budget import StepBudget
from hatlab.rooms.exact.days import DayRange, SymbolicInt, ValuesDiffer, is_progression
from hatlab.rooms.rules.memory import Memory
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import run_visit
from hatlab.runtime.errors import Declined

Worth = tuple[tuple[int, float], ...]
"""For each kind of token, a cover and a count. The count may be negative only if the cover is positive."""

Valuer = Callable[[Any], Any]
"""What a prisoner is worth, as `worth` gives it. Any function of the memory alone is sound."""

_T = TypeVar("_T")


class WorthMove(NamedTuple):
    """Someone worth at least `holding` gains `gain`, and leaves the `light`, or `None` by declaring."""

    holding: Worth
    gain: Worth
    light: bool | None
    memories: tuple[Memory, ...]


class Mover:
    def __init__(self, protocol: Protocol, valuer: Valuer, balance: int | None, budget: StepBudget) -> None:
        self.protocol, self.budget = protocol, budget
        self._valuer, self._balance = valuer, balance
        self._opened = _opened(protocol, None if balance is None else protocol.fields[balance].name)
        self._worths: dict[Memory, tuple[Any, ...]] = {}

    def kept(self, memory: Memory) -> tuple[Memory, ...]:
        """The memories that stand for this one."""
        if self._balance is None:
            return (memory,)
        first, step = _line(memory[self._balance])
        signs = range(min(_sign(first), _sign(step)), max(_sign(first), _sign(step)) + 1)
        return tuple(self._with(memory, sign) for sign in (signs if step else [_sign(first)]))

    def holding(self, memory: Memory) -> Worth:
        """The least that a kept memory is worth."""
        return self._least(self._worth(memory, self._balance_of(memory)), memory)

    def exactly(self, memory: Memory) -> Worth:
        return self._least(self._worth(memory, 0), memory)

    def moves(self, memory: Memory, light: bool | None, days: DayRange) -> list[WorthMove]:
        """All that a kept memory may do on these days, which may be cut short. No `light` means a dawn."""
        return list(self._cases(memory, self._balance_of(memory), light, days))

    def _cases(self, memory: Memory, step: int, light: bool | None, days: DayRange) -> Iterator[WorthMove]:
        while True:
            try:
                yield self._move(memory, step, light, days)
                return
            except ValuesDiffer as doubt:
                if not (step and doubt.periods):
                    raise Declined("it uses the day or a balance in a way that is not followed") from None
                for _ in range(doubt.periods):
                    yield from self._cases(memory, 0, light, days)
                    memory = self._with(memory, self._balance_of(memory) + step)

    def _move(self, memory: Memory, step: int, light: bool | None, days: DayRange) -> WorthMove:
        self.budget.spend(25)
        if self.budget.exhausted:
            raise Declined("one prisoner has too many memories")
        refusals: list[ValuesDiffer] = []
        try:
            after, left = self._run(memory, step, light, SymbolicInt(days.date, days.period, refusals, days))
        except (ValuesDiffer, Declined):
            if not refusals:
                raise
        if refusals:  # The day was used in a way that has no rule for a span, so take one date at a time.
            days.cut(0)
            if days.period and step:  # both would count in the same k
                raise ValuesDiffer
            doubts: list[ValuesDiffer] = []
            day = SymbolicInt(days.date, days.period, doubts) if days.period else days.date
            after, left = self._run(memory, step, light, day)
            if doubts or any(type(value) is SymbolicInt for value in after if days.period):
                raise ValuesDiffer
        old = self._worth(memory, step)
        holding = self._least(old, memory)
        if light is not None and left is None:
            return WorthMove(holding, (), None, ())
        first, slope = (0, 0) if self._balance is None else _line(after[self._balance])
        new = self._worth(self._with(after, first), slope)
        if any(a[2] != b[2] for a, b in zip(old, new, strict=True)):
            raise Declined(f"worth is not conserved from the memory {self.protocol.show(memory)}")
        gain = tuple([(b[0] - a[0], b[1] - a[1]) for a, b in zip(old, new, strict=True)])
        return WorthMove(holding, gain, left, self.kept(after))

    def _run(self, memory: Memory, step: int, light: bool | None, day: Any) -> tuple[Memory, bool | None]:
        after, left = self._ask(
            lambda each: run_visit(self._opened, each, light, day, _no_dice), memory, step
        )
        return after, None if left is None else bool(left)

    def _worth(self, memory: Memory, step: int) -> tuple[Any, ...]:
        """For each kind: the cover, the count, and how the count changes as the balance moves by `step`."""
        if (key := (memory, step)) not in self._worths:
            try:
                self._worths[key] = self._ask(self._value, memory, step)
            except ValuesDiffer:
                raise Declined("worth must grow evenly with a field that can be negative") from None
            if len(self._worths[key]) != len(next(iter(self._worths.values()))):
                raise Declined("worth must give the same number of counts for every memory")
        return self._worths[key]

    def _value(self, memory: Memory) -> tuple[tuple[int, int, int], ...]:
        return _kinds(self._valuer(self._opened.thaw(memory)))

    def _least(self, worth: tuple[Any, ...], memory: Memory) -> Worth:
        if any((cover, count) < (0, 0) or (slope < 0 and not cover) for cover, count, slope in worth):
            raise Declined(f"the memory {self.protocol.show(memory)} may be worth less than nothing")
        return tuple([(cover, -math.inf if slope < 0 else count) for cover, count, slope in worth])

    def _ask(self, question: Callable[[Memory], _T], memory: Memory, step: int) -> _T:
        doubts: list[ValuesDiffer] = []
        held = self._with(memory, SymbolicInt(self._balance_of(memory), step, doubts)) if step else memory
        try:
            answer = question(held)
        except (Exception, SystemExit) as error:
            if not doubts:
                shown = self.protocol.show(memory)
                raise Declined(f"the memory {shown} could not be ruled out, and gives: {error}") from None
        if doubts:
            raise doubts[0]
        return answer

    def _balance_of(self, memory: Memory) -> int:
        return 0 if self._balance is None else int(memory[self._balance])

    def _with(self, memory: Memory, balance: int | SymbolicInt) -> Memory:
        place = self._balance
        return memory if place is None else (*memory[:place], balance, *memory[place + 1 :])


def _opened(protocol: Protocol, balance: str | None) -> Protocol:
    """The protocol, with tables that a span of days can index, and a balance that can be symbolic."""
    guarded: Any = protocol.bound.__setattr__

    def store(prisoner: object, name: str, value: object) -> None:
        unguarded = name == balance and is_progression(value)
        (object.__setattr__ if unguarded else guarded)(prisoner, name, value)

    tables = {name: DayTable(value) for name, value in vars(protocol.bound).items() if type(value) is tuple}
    bound: Any = type(protocol.bound.__name__, (protocol.bound,), tables)
    bound.__setattr__ = store
    opened = copy.copy(protocol)
    opened.bound = bound
    return opened


def _no_dice(sides: int) -> NoReturn:
    raise Declined("a roll of the dice, which is not followed")


def _kinds(worth: Any) -> tuple[tuple[int, int, int], ...]:
    kinds = []
    for kind in worth if isinstance(worth, tuple | list) else [worth]:
        cover, count = kind if type(kind) is tuple else (0, kind)
        if type(cover) not in (int, bool) or type(count) not in (int, bool, SymbolicInt):
            raise TypeError("worth must return whole numbers, or pairs of them")
        kinds.append((int(cover), *_line(count)))
    return tuple(kinds)


def _line(value: Any) -> tuple[int, int]:
    return (value._first, value._step) if type(value) is SymbolicInt else (int(value), 0)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


class DayTable(tuple[Any, ...]):
    """A constant tuple that a span of days can index. The span is cut where the entries begin to differ."""

    _repeats: list[int]

    def __init__(self, entries: Sequence[Any]) -> None:
        self._repeats = [0] * len(entries)
        for place in reversed(range(len(entries) - 1)):
            if _same(entries[place], entries[place + 1]):
                self._repeats[place] = self._repeats[place + 1] + 1

    def __getitem__(self, index: Any) -> Any:
        if type(index) is SymbolicInt and index._span and not index._step:
            index._span.cut(self._repeats[index._first])
            index = index._first
        return tuple.__getitem__(self, index)


def _same(one: Any, other: Any) -> bool:
    """Stricter than ==, to which 1 and `True` are alike, and which a class may redefine."""
    if one is other or type(one) is not type(other) or hasattr(one, "__dict__"):
        return one is other
    if isinstance(one, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return type(one) in (int, str) and one == other

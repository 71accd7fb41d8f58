"""Path conditions and state merging: how a run forks at a branch, leaves early, raises and joins up again."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn, TypeVar

from hatlab.runtime.errors import Declined
from hatlab.symbolic.merging import merge
from hatlab.symbolic.python.contents import Box, Content, ListContent
from hatlab.symbolic.space import Condition, Space
from hatlab.symbolic.values import MOST_CASES, Drawn, Unknown

T = TypeVar("T")
Action = Callable[[], Any]
PureMethods = Mapping[type, Sequence[str]]
"""For the caller's classes, the methods that have no effects: Python itself may run them on plain values."""

Store = dict[Hashable, Any]
"""Variables, each under a tuple of its scope and name, and the contents of boxes."""

_UNSET = object()
UNSURE = object()
"""In a variable, where what Python holds there is not known. Reading it is declined."""


class PathEnded(Exception):
    """No deal goes on from here: each has returned, left its loop or raised."""


class Fails(Exception):
    """The code raises an exception on these deals, some of which can occur."""

    def __init__(self, where: Condition) -> None:
        self.where = where


class PathCondition:
    """The branches that led here. `whole` is where all their `step`s hold."""

    __slots__ = ("depth", "parent", "step", "whole")

    def __init__(self, parent: PathCondition | None, step: Condition, whole: Condition) -> None:
        self.parent, self.step, self.whole = parent or self, step, whole
        self.depth: int = parent.depth + 1 if parent else 0


def parting(
    space: Space, one: PathCondition, other: PathCondition
) -> tuple[PathCondition, Condition, Condition]:
    """Where two trails part, and the steps that each has taken since. These are simpler than the wholes."""
    steps, other_steps = space.true, space.true
    while one is not other:
        if one.depth >= other.depth:
            steps, one = steps & one.step, one.parent
        else:
            other_steps, other = other_steps & other.step, other.parent
    return one, steps, other_steps


@dataclass(slots=True)
class PathEnd:
    """Some deals that have stopped for now, and the value that they bring."""

    trail: PathCondition
    store: Store
    value: Any


@dataclass(slots=True, eq=False)
class _Merged:
    """Worked out only if it is read: most variables are not, after their branch."""

    condition: Condition
    yes: Any
    no: Any
    known: tuple[Any, Condition] | None = None


class Flow:
    """The state of one run. `possible` are the deals that can occur, and `start` those on which it is run.

    Syntax and calls nest within each other. `handlers` and `call` are the only ways back up to the whole.
    """

    handlers: Mapping[type, Callable[..., Any]]

    def __init__(self, space: Space, possible: Condition, start: Condition, pure: PureMethods) -> None:
        self.space, self.possible, self.pure = space, possible, pure
        self.trail = PathCondition(None, start, start)
        self.store: Store = {}
        self.traps: list[list[PathEnd]] = []  # for each open try, what has been raised in it
        self.draws: list[tuple[Condition, Drawn]] = []  # each after where it is made
        self.effects: list[Any] = []  # what the caller's methods have done, in order
        self.depth = 0  # of calls
        self.traps_outside_iterator = -1  # while an iterator works out an item
        self._reads: list[set[Hashable]] = []

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        raise NotImplementedError

    def draw(self, group: int, size: int, odds: Sequence[int] = ()) -> Any:
        """A new random number below `size`. This is an effect, which lazy code may not have."""
        if size > MOST_CASES:
            raise Declined("this roll has too many sides")
        drawn = Drawn(self.space, self.space.draw(group, size, odds))
        self.draws.append((self.trail.whole, drawn))
        return drawn if size > 1 else 0

    def can(self, condition: Condition) -> bool:
        """Whether a deal that can occur gets here and meets the condition."""
        return (here := self.trail.whole & condition).satisfiable() and (here & self.possible).satisfiable()

    def fork(self, condition: Condition, yes: Action, no: Action = lambda: None) -> Any:
        if condition.node_level() is None:
            return yes() if condition.valid() else no()
        return self.branch([(condition, yes), (~condition, no)])

    def split(self, value: Any, action: Callable[[Any], Any]) -> Any:
        """`action` on each case of the value in turn."""
        if not isinstance(value, Unknown):
            return action(value)
        cases = value.cases
        if not self.possible.valid() and (occurring := [case for case in cases if self.can(case[1])]):
            *cases, (last, _) = occurring  # the deals that cannot occur go along with the last
            cases.append((last, ~self.space.any_of(at for _, at in cases)))
        return self.branch([(at, partial(action, each)) for each, at in cases])

    def branch(self, ways: Iterable[tuple[Condition, Action]]) -> Any:
        """Take each way, where exactly one holds on each deal, and merge their values."""
        trail, store, ends = self.trail, self.store, list[PathEnd]()
        for step, action in ways:
            whole = trail.whole & step
            if whole == trail.whole:
                return action()
            if whole.satisfiable():
                self.space.keep_time()
                self.trail, self.store = PathCondition(trail, step, whole), store.copy()
                self.finish(action, ends)
        return self.rejoin(ends)

    def gather(self, action: Callable[[list[PathEnd]], Any]) -> Any:
        """`action(ends)`, from which deals may `leave` early."""
        ends: list[PathEnd] = []
        self.finish(partial(action, ends), ends)
        return self.rejoin(ends)

    def leave(self, ends: list[PathEnd], value: Any = None) -> NoReturn:
        ends.append(PathEnd(self.trail, self.store, value))
        raise PathEnded

    def finish(self, action: Action, ends: list[PathEnd]) -> None:
        """Add to `ends` the deals that get through the action."""
        try:
            value = action()
        except PathEnded:
            return
        ends.append(PathEnd(self.trail, self.store, value))

    def rejoin(self, ends: list[PathEnd]) -> Any:
        if not ends:
            raise PathEnded
        if len(ends) > 2 and all(end.trail.parent is ends[0].trail.parent for end in ends):
            self._join_lists(ends)
        trail, store, value = ends[-1].trail, ends[-1].store, ends[-1].value
        for end in reversed(ends[:-1]):
            self.space.keep_time()
            fork, steps, other_steps = parting(self.space, end.trail, trail)
            for key in store.keys() - end.store.keys():
                store[key] = _Merged(steps, _UNSET, store[key])
            for key, slot in end.store.items():
                if (other := store.get(key, _UNSET)) is not slot:
                    store[key] = _Merged(steps, slot, other)
            value = merge(self.space, steps, end.value, value)
            either = steps | other_steps
            whole = fork.whole if either.valid() else fork.whole & either
            trail = fork if whole == fork.whole else PathCondition(fork, either, whole)
        self.trail, self.store = trail, store
        return value

    def _join_lists(self, ends: list[PathEnd]) -> None:
        """After `row[i] += 1`, each way has changed one place. Two by two, they would merge every place."""
        for key, first in ends[0].store.items():
            if type(first) is ListContent and first is not ends[1].store.get(key):
                ways: list[Any] = [(end.trail.step, end.store.get(key)) for end in ends]
                if all(
                    type(each) is ListContent and len(each.entries) == len(first.entries) for _, each in ways
                ):
                    joined = ListContent.of_ways(self.space, ways)
                    for end in ends:
                        end.store[key] = joined

    def throw(self, kind: type[BaseException]) -> NoReturn:
        if self.can(self.space.true):
            if not self.traps:
                raise Fails(self.trail.whole)
            if issubclass(kind, StopIteration) and len(self.traps) == self.traps_outside_iterator:
                raise Declined("StopIteration may leave a generator or map; give next() a default")
            self.leave(self.traps[-1], kind)
        raise PathEnded

    def throw_if(self, condition: Condition, kind: type[BaseException]) -> None:
        if condition.valid():
            self.throw(kind)
        if self.can(condition):
            self.fork(condition, partial(self.throw, kind))

    def read(self, key: Hashable) -> Any:
        for reads in self._reads:
            reads.add(key)
        slot = self.store.get(key, _UNSET)
        if type(slot) is not _Merged and slot is not _UNSET and slot is not UNSURE:
            return slot
        value, bound = self._force(slot)
        if not bound.valid() and not isinstance(key, Box):
            if self.traps and self.can(~bound):
                raise Declined("it may read a variable that has no value")
            self.throw_if(~bound, NameError)
        return value

    def read_or(self, key: Hashable, default: Any) -> Any:
        for reads in self._reads:
            reads.add(key)
        value, bound = self._force(self.store.get(key, _UNSET))
        return merge(self.space, bound, value, default)

    @property
    def is_out_of_turn(self) -> bool:
        return bool(self._reads)

    def _force(self, slot: Any) -> tuple[Any, Condition]:
        if slot is UNSURE:
            raise Declined(
                "it reads an exception, or something that Python sets lazily; loop over lists instead"
            )
        if type(slot) is not _Merged:
            return slot, self.space.false if slot is _UNSET else self.space.true
        if slot.known is None:
            (yes, bound), (no, other_bound) = self._force(slot.yes), self._force(slot.no)
            if yes is _UNSET or no is _UNSET or yes is no:
                value = no if yes is _UNSET else yes
            elif isinstance(yes, Content):
                value = yes.merged(self.space, slot.condition, no)
            else:
                value = merge(self.space, slot.condition, yes, no)
            slot.known, slot.yes, slot.no = (value, slot.condition.ite(bound, other_bound)), None, None
        return slot.known

    def content(self, box: Box) -> Any:
        return box.fixed or self.read(box)

    def fill(self, box: Box, content: Content) -> Box:
        if box.fixed:
            raise Declined("it changes a container that outlives the call, or is read-only; change a copy")
        self.store[box] = content
        return box

    def out_of_turn(self, action: Callable[[], T]) -> tuple[T, Callable[[], None]]:
        """Run code at another moment than Python would, which is sound only if it has no effects.

        Also gives a test to call later, which declines if anything that the code read has since changed.
        """
        before, effects = self.store.copy(), [*map(len, self._records)]
        self._reads.append(reads := set[Hashable]())
        try:
            value = action()
        except PathEnded:
            raise Declined("code that Python runs lazily raises an exception") from None
        finally:
            self._reads.pop()
        if effects != [*map(len, self._records)] or self._changed(before, before):
            raise Declined(
                "code that Python runs lazily has side effects; use a for loop, or make a list first"
            )
        # A variable that the code has left behind is at its last value, which Python may not have reached.
        for key in self.store.keys() - before.keys():
            if type(key) is tuple:
                before[key] = self.store[key] = UNSURE
                reads.add(key)
        reads &= before.keys()

        def still_holds() -> None:
            for outer in self._reads:
                outer |= reads
            if self._changed(before, reads):
                raise Declined("it changes something while looping over it; loop over a copy")

        return value, still_holds

    def on_trial(self, action: Callable[[], T]) -> T | None:
        """`out_of_turn`, but where that will not do, all is put back as it was."""
        trail, store = self.trail, self.store.copy()
        records = self._records
        lengths = [*map(len, records)]
        try:
            return self.out_of_turn(action)[0]
        except (Declined, Fails):
            self.trail, self.store = trail, store
            for record, length in zip(records, lengths, strict=True):
                del record[length:]
            return None

    def exists(self, box: Box) -> bool:
        """Whether the box has been made on any deal that gets here."""
        made = self._force(self.store.get(box, _UNSET))[1]
        return bool(box.fixed) or (self.trail.whole & made).satisfiable()

    @property
    def _records(self) -> list[list[Any]]:
        return [self.draws, self.effects, *self.traps]

    def _changed(self, before: Store, keys: Iterable[Hashable]) -> bool:
        return any(self.store.get(key) is not before[key] for key in keys)

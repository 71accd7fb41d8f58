"""A story's `me` for the symbolic interpreter: what a player knows, on all runs at once.

Each fact has a guard, which is the condition under which it was told. After `if coin: warden.tell(0, x=1)`,
player 0's history holds `("x", 1)` with the guard `coin`.
"""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from hatlab.core.story import Player, Story
from hatlab.core.strategy import Strategy
from hatlab.runtime.errors import Declined, InputError, whole_number
from hatlab.stories.symbolic.lots import VariableLayout
from hatlab.symbolic.merging import merge, merge_all
from hatlab.symbolic.python.attributes import Native, Provided
from hatlab.symbolic.python.comparisons import equal, stored, truth
from hatlab.symbolic.python.contents import (
    Box,
    DictContent,
    DictView,
    Entries,
    Guarded,
    ListContent,
    LongText,
    ReadOnlyMapping,
    certain,
    class_of,
    is_a,
)
from hatlab.symbolic.python.flow import Flow, PathCondition, parting
from hatlab.symbolic.python.interpreter import Interpreter
from hatlab.symbolic.python.iteration import collect, each_of, entries_of, new_sequence
from hatlab.symbolic.python.outside import adopt, is_named_tuple
from hatlab.symbolic.python.plain import apply
from hatlab.symbolic.space import Condition
from hatlab.symbolic.values import Case, Unknown, bounds_of, is_flat, is_integer, kinds_of, where

Options = range | Entries


class Told(NamedTuple):
    """One `tell`. On the runs that meet `trail`, each player learns `facts` where their condition holds."""

    trail: PathCondition
    players: Mapping[Player, Condition]
    facts: Mapping[str, Any]


def freeze(run: Flow, value: Any) -> Any:
    """An immutable copy, as `core.facts.frozen` makes. Later changes to the value do not affect it."""
    if is_flat(value) or isinstance(value, LongText):
        return value
    if isinstance(value, Unknown):
        return run.split(value, partial(freeze, run))
    if is_a(value, set, frozenset):
        return Box(frozenset, run.content(value))
    if is_a(value, dict):
        pairs = run.content(value)
        slots = {key: (guard, freeze(run, item)) for key, (guard, item) in pairs.slots.items()}
        return Box(ReadOnlyMapping, DictContent(pairs.order, slots))
    if is_a(value, list, tuple) or isinstance(value, DictView):
        entries, kind = _frozen_entries(run, entries_of(run, value)), class_of(value)
        return Box(kind, ListContent(entries)) if is_named_tuple(kind) else new_sequence(run, tuple, entries)
    raise Declined(f"it cannot follow a {class_of(value).__name__} as a fact, an option or an answer")


def _frozen_entries(run: Flow, entries: Entries) -> Entries:
    if all(is_flat(item) for _, item in entries):
        return entries
    return collect(run, lambda body: each_of(run, entries, lambda item: body(freeze(run, item))))


class Memory:
    """What one player knows. While the path condition stays the same, only new effects are read."""

    def __init__(self, who: Player) -> None:
        self.who = who
        self._start(None)

    def _start(self, trail: PathCondition | None) -> None:
        self._trail = trail
        self._read: int = 0  # how many of the run's effects have been read
        self._merged: int = 0  # how much of the history `latest` has taken in
        self._history: list[Guarded] = []
        self._order: list[Guarded] = []
        self._slots: dict[str, Guarded] = {}

    def history(self, run: Flow) -> Entries:
        """The `(name, value)` pairs. Their guards are right only for the runs that get here."""
        self._catch_up(run)
        return tuple(self._history)

    def latest(self, run: Flow) -> Box:
        """`dict(history)`, read-only."""
        self._catch_up(run)
        space = run.space
        for guard, (name, value) in self._history[self._merged :]:
            known, old = self._slots.get(name, (space.false, 0))
            if (first := guard & ~known).satisfiable():
                self._order.append((first, name))
            self._slots[name] = known | guard, merge(space, guard, value, old)
        self._merged = len(self._history)
        return Box(ReadOnlyMapping, DictContent(tuple(self._order), dict(self._slots)))

    def _catch_up(self, run: Flow) -> None:
        if run.trail is not self._trail:
            self._start(run.trail)
        space, here = run.space, run.trail.whole
        for told in run.effects[self._read :]:
            if type(told) is Told and self.who in told.players:
                guard = parting(space, told.trail, run.trail)[1] & told.players[self.who]
                if (both := guard & here).satisfiable():
                    guard = space.true if both == here else guard
                    self._history += [(guard, fact) for fact in told.facts.items()]
        self._read = len(run.effects)


class SymbolicView(Provided):
    """The `me` of one question. `asking` is the story's run, at the point where it asks."""

    def __init__(
        self, story: Story, layout: VariableLayout, asking: Flow, memory: Memory, name: str, options: Options
    ) -> None:
        self._story, self._layout, self._asking = story, layout, asking
        self._memory, self._name, self._options = memory, name, options
        self._shown = (
            options
            if isinstance(options, range)
            else new_sequence(asking, tuple, _frozen_entries(asking, options))
        )
        self.attribute = cache(self._attribute)  # type: ignore[method-assign]

    def choose(self, strategy: Strategy) -> Any:
        """The option chosen, as the story gave it. It raises `Fails` if the warden would stop the run."""
        asking = self._asking
        run = Interpreter(asking.space, asking.possible, asking.trail.whole, asking.pure)
        run.draws, run.effects = asking.draws, asking.effects
        params = {name: adopt(run.space, value) for name, value in strategy.params.items()}
        return self._matching(asking, freeze(run, run.call(strategy.function, self, **params)))

    def _matching(self, run: Flow, answer: Any) -> Any:
        space, options = run.space, self._options
        if is_integer(answer) and (numbers := _as_numbers(options)) is not None:
            # The answer stands for its option, so a sum or an XOR keeps its form.
            low, high = bounds_of(answer)
            if not (type(numbers) is range and abs(numbers.step) == 1 and low in numbers and high in numbers):
                run.throw_if(~where(space, answer, numbers.__contains__), InputError)
            return run.call(int, answer)
        if isinstance(options, range):
            options = entries_of(run, options)
        shown = options if type(self._shown) is range else stored(run, self._shown)
        unmatched, cases = space.true, list[Case]()
        for (guard, option), (_, frozen) in zip(options, shown, strict=True):
            space.keep_time()
            matches = guard & truth(run, equal(run, frozen, answer))
            if run.can(matches & ~unmatched) and _kinds_in(run, shown) not in ({int}, {str}):
                raise Declined("two of these options may be equal, and yet of different types")
            cases.append((option, unmatched & matches))
            unmatched &= ~matches
        run.throw_if(unmatched, InputError)
        return merge_all(space, [case for case in cases if run.can(case[1])])

    def _attribute(self, name: str) -> Any:
        asking, space = self._asking, self._asking.space
        match name:
            case "index":
                return self._memory.who
            case "asked":
                return self._name
            case "options":
                return self._shown
            case "params":
                return freeze(asking, adopt(space, dict(self._story.params)))
            case "told":
                return self._memory.latest(asking)
            case "history":
                return new_sequence(asking, tuple, self._memory.history(asking))
            case "roll":
                return Native(self._roll)
        raise Declined(f"me has no {name}")

    def _roll(self, run: Flow, /, sides: Any) -> Any:
        sides = apply(run, partial(whole_number, "sides", least=1), sides)
        return run.split(sides, partial(self._layout.draw, run))


def _kinds_in(run: Flow, entries: Entries) -> set[type]:
    """Those of the items, and of the items of any tuples among them."""
    kinds = set[type]()
    for _, item in entries:
        kinds |= _kinds_in(run, stored(run, item)) if is_a(item, tuple) else kinds_of(item)
    return kinds


def _as_numbers(options: Options) -> range | frozenset[int] | None:
    """The options, if they are the same integers on every run."""
    if isinstance(options, range):
        return options
    if certain(options) and all(type(option) is int for _, option in options):
        return frozenset(option for _, option in options)
    return None

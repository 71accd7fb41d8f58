"""A watch on a user's function, which refuses it once a call has changed what the function can reach.

Two changes are let through, because a call can be made again to show that they do not matter.
A *memo* only gains entries, gains none when the call is repeated, and gives the answer that the function
gives with the memo as it was at first. A random generator is *seeded by the call* if the call leaves it in
the same state, with the same answer, wherever it began.
"""

import io
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import chain, islice
from typing import Any

from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.state import entropy
from hatlab.runtime.state.places import Generator, WatchedPlace, change_test, is_same
from hatlab.runtime.state.reach import Reach, shared_generators

_FIRST_CALLS = 64  # after each of which everything is compared
_COST_OF_A_CALL = 400  # in items compared
_SMALL = 50
_FREE_SECONDS = 2  # of repeats. After that, they take at most `_SHARE` times as long as the calls
_SHARE = 8
_MOST_YIELDED = 10_000
_MOST_WATCHES = 256


class Tape:
    """The record of one call, from which it can be made again. This one is for plain arguments."""

    noun = "the function"
    for_state = "Its answer must depend on its arguments alone"
    for_chance = for_state

    def __init__(self, arguments: tuple[Any, ...]) -> None:
        self.arguments = arguments

    def record(self, function: Callable[..., Any]) -> Any:
        return function(*self.arguments)

    def replay(self, function: Callable[..., Any]) -> Any:
        """It raises an error if the call goes otherwise."""
        return function(*self.arguments)

    @staticmethod
    def pausing(function: Callable[..., Any], check: Callable[[], None]) -> Callable[..., Any]:
        """The function, calling `check` wherever it lets other code of the user's run."""
        return function


_watches: dict[int, "_Watch"] = {}


def watched(
    function: Callable[..., Any], tape: type[Tape] = Tape, sample: object = None
) -> Callable[..., Any]:
    """What to call in place of `function`: the function itself, if it can change nothing.

    `sample` is an argument that outlives the call, and is watched too.
    """
    if (watch := _watches.get(id(function))) is None:
        if len(_watches) >= _MOST_WATCHES:
            _watches.pop(next(iter(_watches))).check_all()
        watch = _watches[id(function)] = _Watch(function, tape, sample)
    return watch.call


def is_pure(*values: object) -> bool:
    """Whether the code among them is seen to change nothing, keep no argument, and at most print."""
    (reach := Reach()).add("", values)
    return not (reach.places or reach.iterators or reach.caches or reach.calls_out or reach.stores)


def check_watched() -> None:
    """Large values are not compared after every call, so this must come before an answer is given out."""
    for watch in [*_watches.values()]:
        watch.check_all()


class _Watch:
    def __init__(self, function: Callable[..., Any], tape: type[Tape], sample: object) -> None:
        self._function, self._tape, self._reach = function, tape, Reach()
        reach = self._reach
        reach.add("self", [function])
        reach.add("its argument", [sample])
        reach.add_cached()
        self._draws_itself = any(isinstance(each, Generator) for each in reach.places)
        if reach.calls_a_library:  # which may draw, but is watched for that only now and then
            reach.add("", shared_generators())
        self._memos: list[WatchedPlace] = []
        self._calls = self._checked = self._due = self._caches_due = 0
        self._credit: float = _FREE_SECONDS
        self._sort_places()
        self._inner = function
        if reach.names_a_source:
            self._inner = entropy.profiled(lambda *arguments: _unrolled(function(*arguments))[0])
        if reach.places or reach.may_draw:
            self._inner = tape.pausing(self._inner, self._check_midway)
        if reach.may_draw:
            entropy.listen()
        can_change = reach.places or reach.iterators or reach.caches or reach.may_draw
        self.call = self._call if can_change else function

    def _sort_places(self) -> None:
        """The small ones are compared after every call, and the rest so seldom that they cost no more."""
        memos = {*self._memos}
        places = sorted(
            (each for each in self._reach.places if each not in memos), key=lambda each: each.cost
        )
        self._generators = [each for each in places if isinstance(each, Generator)]
        places = [each for each in places if not isinstance(each, Generator)]
        spent = count = 0
        while count < len(places) and (spent := spent + places[count].cost) <= _COST_OF_A_CALL:
            count += 1
        self._small_changed, self._large_changed = change_test(places[:count]), change_test(places[count:])
        self._stride = 1 + sum(each.cost for each in places[count:]) // _SMALL | 1
        self._places, self._known = places, len(self._reach.places)

    def _call(self, *arguments: Any) -> Any:
        self._calls += 1
        if self._calls >= self._due or entropy.drawn:
            return self._careful_call(arguments)
        answer = self._inner(*arguments)
        if entropy.drawn or self._small_changed():
            self._check()
        return answer

    def _careful_call(self, arguments: tuple[Any, ...]) -> Any:
        """A call that is recorded, and made again if there are memos or generators to test."""
        self._refuse_iterators()
        entropy.drawn.clear()  # of a call that ended in an error
        for generator in self._generators:
            generator.last = generator.read()
        tape, memos, started = self._tape(arguments), len(self._memos), time.perf_counter()
        answer, shown = _unrolled(tape.record(self._inner))
        ended = time.perf_counter()
        self._credit += _SHARE * (ended - started)
        self._refuse_entropy()
        if seeded := [each for each in self._generators if each.has_changed()]:
            self._draws_itself = True
            self._test_seeding(tape, shown, seeded)
        is_early = self._calls <= _FIRST_CALLS
        if is_early or self._calls >= self._checked + self._stride or self._small_changed():
            self._check(large=is_early or self._calls >= self._checked + self._stride)
        if self._memos and self._credit > 0:
            ended = time.perf_counter()
            self._test_memos(tape, shown, has_grown=len(self._memos) > memos)
            self._credit -= time.perf_counter() - ended
        is_quiet = answer is shown and not (is_early or self._memos or self._draws_itself)
        self._due = self._checked + max(self._stride, _FIRST_CALLS + 1) if is_quiet else 0
        return answer

    def check_all(self) -> None:
        if self._calls > self._checked:
            self._check()
            self._accept(self._memos)

    def _check_midway(self) -> None:
        self._refuse_entropy()
        if self._small_changed():
            self._accept(self._places)

    def _check(self, large: bool = True) -> None:
        self._refuse_entropy()
        if self._small_changed() or (large and self._large_changed()):
            self._accept(self._places)
        if large:
            self._checked = self._calls
            if self._reach.caches and self._calls >= self._caches_due:
                self._caches_due = self._calls * 5 // 4
                self._reach.add_cached()
                self._refuse_iterators()
        if self._known != len(self._reach.places):
            self._sort_places()

    def _accept(self, places: list[WatchedPlace]) -> None:
        """Take each of these that has changed for a memo, and watch what it has gained. Or else refuse."""
        count = len(self._memos)
        for place in [each for each in places if each.has_changed()]:
            if (gained := place.additions()) is None:
                raise self._keeps_state(f"it changes {place.name}")
            self._reach.add(place.name, gained)
            place.last = place.read()
            if place not in self._memos:
                self._memos.append(place)
        self._refuse_iterators()
        if count != len(self._memos) or self._known != len(self._reach.places):
            self._due = 0
            self._sort_places()

    def _test_memos(self, tape: Tape, answer: object, has_grown: bool) -> None:
        again = answer
        if any(each.has_changed() for each in self._memos) or has_grown:
            self._accept(self._memos)
            again = self._again(tape)
            for each in self._memos:
                if each.has_changed():
                    raise self._keeps_state(f"it changes {each.name} again when a call is repeated")
        if is_same(again, answer):
            again = self._again_without_memos(tape)
        for generator in self._generators:
            generator.write(generator.last)
        if not is_same(again, answer):
            names = " and ".join(dict.fromkeys(each.name for each in self._memos))
            how = "goes otherwise" if again is _FAILED else f"answers {brief(again)} and not {brief(answer)}"
            raise self._keeps_state(f"it depends on what other calls left in {names}, without which it {how}")

    def _again_without_memos(self, tape: Tape) -> object:
        memos = [*self._memos]
        for each in memos:
            each.write(each.first)
        try:
            return self._again(tape)
        finally:
            for each in memos:
                each.write(each.last)

    def _test_seeding(self, tape: Tape, answer: object, generators: list[Generator]) -> None:
        ends = [each.read() for each in generators]
        for each in generators:
            each.scramble()
        scrambled = [each.read() for each in generators]
        self._accept([*self._places, *self._memos])
        again = self._again_without_memos(tape)  # or a memo would hide the draw
        for each, end, start in zip(generators, ends, scrambled, strict=True):
            now = each.read()
            each.write(each.last)
            if now != end and now == start and self._reach.caches and self._is_seeded_in_cache(tape, each):
                continue
            if now != end or not is_same(again, answer):
                raise self._draws(self._where(), f"draws on {each.name}")

    def _is_seeded_in_cache(self, tape: Tape, generator: Generator) -> bool:
        """A cached function draws only once, so its cache is emptied for the test."""
        ends = []
        for prepare in (partial(generator.write, generator.last), generator.scramble):
            for _, cached in self._reach.caches:
                cached.cache_clear()
            prepare()
            self._again(tape)
            ends.append(generator.read())
        generator.write(generator.last)
        return bool(ends[0] == ends[1])

    def _again(self, tape: Tape) -> object:
        streams = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = io.StringIO()  # `redirect_stdout` would take longer than many a call
        try:
            return _unrolled(tape.replay(self._function))[1]
        except (Exception, SystemExit):
            return _FAILED
        finally:
            sys.stdout, sys.stderr = streams

    def _refuse_iterators(self) -> None:
        for name in self._reach.iterators:
            raise self._keeps_state(
                f"{name} is an iterator, which is spent by being used", "Make it a list, with list(...)"
            )

    def _refuse_entropy(self) -> None:
        if entropy.drawn:
            where, deed = next(iter(entropy.drawn.values()))
            entropy.drawn.clear()
            raise self._draws(where, deed)

    def _where(self) -> str:
        return self._reach.first_line or brief(self._function)

    def _keeps_state(self, how: str, mend: str = "") -> InputError:
        tape = self._tape
        return InputError(
            f"{self._where()}: {tape.noun} keeps state between calls: {how}. {mend or tape.for_state}"
        )

    def _draws(self, where: str, deed: str) -> InputError:
        tape = self._tape
        return InputError(f"{where}: {tape.noun} {deed}, whose odds hatlab cannot see. {tape.for_chance}")


_FAILED = object()


def _unrolled(answer: Any) -> tuple[Any, Any]:
    """The answer, and a form of it to compare. A generator's code runs only as it is read."""
    if not hasattr(answer, "__next__"):
        return answer, answer
    first = [*islice(answer, _MOST_YIELDED)]
    return chain(first, answer), first

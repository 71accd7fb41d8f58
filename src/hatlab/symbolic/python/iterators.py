"""The built-in iterators, and those of `itertools`."""

import itertools
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from hatlab.runtime.errors import Declined
from hatlab.symbolic.merging import merge
from hatlab.symbolic.python import recipes
from hatlab.symbolic.python.comparisons import equal, truth
from hatlab.symbolic.python.contents import DictView, Entries, check_class_known, guarded, is_a, packed
from hatlab.symbolic.python.flow import Flow, PathEnd
from hatlab.symbolic.python.instances import Array, ask, object_class, special
from hatlab.symbolic.python.iteration import (
    MOST_ITEMS,
    LoopBody,
    Stream,
    collect,
    each,
    entries_of,
    iterator_of,
    opened,
    unpack,
    with_items,
)
from hatlab.symbolic.python.operators import binary
from hatlab.symbolic.python.plain import apply, attempt
from hatlab.symbolic.space import Condition
from hatlab.symbolic.values import Unknown, is_flat, is_integer, kinds_of, where

_NOTHING = object()


def _iter(run: Flow, iterable: Any, /) -> Any:
    if object_class(iterable):
        return iterator_of(run, iterable)
    if is_a(iterable, list, tuple, dict, str) or isinstance(iterable, DictView) or _is_short_range(iterable):
        return _cursor(run, *run.out_of_turn(partial(entries_of, run, iterable)))
    items = opened(run, iterable)
    return items if isinstance(items, Stream) else Stream(partial(each, run, items))


def _is_short_range(value: Any) -> bool:
    return type(value) is range and not value[1000:]


def _next(run: Flow, iterator: Any, default: Any = _NOTHING, /) -> Any:
    if special(iterator, "next"):
        if default is _NOTHING:
            return ask(run, iterator, "next")
        iterator = run.call(recipes.pull, iterator)
    if kinds_of(iterator) != {Stream}:
        raise Declined("next is given no iterator")

    def first(ends: list[PathEnd]) -> Any:
        each(run, iterator, partial(run.leave, ends))
        return run.throw(StopIteration) if default is _NOTHING else default

    return run.gather(first)


def _enumerate(run: Flow, iterable: Any, start: Any = 0) -> Stream:
    if kinds_of(start) != {int}:
        raise Declined("enumerate starts from no integer")
    items = opened(run, iterable)

    def feed(body: LoopBody) -> None:
        run.store[counter := object()] = start

        def step(item: Any) -> None:
            number = run.read(counter)
            run.store[counter] = binary(run, operator.add, number, 1)
            body((number, item))

        each(run, items, step)
        del run.store[counter]

    return Stream(feed)


def _map(run: Flow, function: Any, first: Any, /, *more: Any) -> Stream:
    if more:
        return _starmap(run, function, _zip(run, first, *more))
    return _stream(run, first, lambda body, item: body(run.call(function, item)))


def _starmap(run: Flow, function: Any, rows: Any, /) -> Stream:
    def spread(row: Any) -> Any:
        return with_items(run, entries_of(run, row), lambda items: run.call(function, *items))

    return _stream(run, rows, lambda body, row: body(spread(row)))


def _filter(keep: bool, run: Flow, test: Any, iterable: Any, /) -> Stream:
    def step(body: LoopBody, item: Any) -> None:
        passes = truth(run, item if test is None else run.call(test, item))
        run.fork(passes if keep else ~passes, partial(body, item))

    return _stream(run, iterable, step)


def _chain(run: Flow, iterables: Any, /) -> Stream:
    return _stream(run, iterables, lambda body, inner: each(run, inner, body))


def _stream(run: Flow, iterable: Any, step: Callable[[LoopBody, Any], Any]) -> Stream:
    items = opened(run, iterable)
    return Stream(lambda body: each(run, items, partial(step, body)))


def _accumulate(run: Flow, iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    return run.call(recipes.accumulate, opened(run, iterable), func, initial=initial)


def _while(recipe: Any, run: Flow, test: Any, iterable: Any, /) -> Any:
    return run.call(recipe, opened(run, iterable), test)


def _islice(run: Flow, iterable: Any, first: Any, /, *more: Any) -> Any:
    def plain(bounds: tuple[Any, ...]) -> tuple[int, int | None, int]:
        itertools.islice((), *bounds)  # raises what Python would
        cut = slice(*bounds)
        return cut.start or 0, cut.stop, cut.step or 1

    bounds = unpack(run, apply(run, plain, (first, *more)), 3)
    return run.call(recipes.islice, opened(run, iterable), *bounds)


def _count(run: Flow, start: Any = 0, step: Any = 1) -> Stream:
    if not kinds_of(start) == kinds_of(step) == {int}:
        raise Declined("count is given no integer")
    return Stream(run.call(recipes.count, start, step).feed, endless=True)


def _cycle(run: Flow, iterable: Any, /) -> Stream:
    return Stream(run.call(recipes.cycle, opened(run, iterable)).feed, endless=True)


def _repeat(run: Flow, item: Any, /, times: Any = _NOTHING) -> Stream:
    if times is not _NOTHING and not is_integer(times):
        raise Declined("repeat is given no integer")
    endless = times is _NOTHING
    return Stream(run.call(recipes.repeat, item, None if endless else times).feed, endless)


def _ahead(run: Flow, work: Callable[[], Entries]) -> Stream:
    """An iterator whose items are worked out at once, and hold while nothing that they rest on changes."""
    entries, still_holds = run.out_of_turn(work)

    def feed(body: LoopBody) -> None:
        for guard, item in entries:
            still_holds()
            run.fork(guard, partial(body, item))
        still_holds()

    return Stream(feed)


def _reversed(run: Flow, sequence: Any, /) -> Any:
    if isinstance(sequence, Unknown):
        return run.split(sequence, partial(_reversed, run))
    if object_class(sequence):
        if isinstance(sequence, Array):
            return _iter(run, ask(run, sequence, "getitem", slice(None, None, -1)))
        return ask(run, sequence, "reversed")
    if is_a(sequence, set, frozenset) or isinstance(sequence, Stream):
        run.throw(TypeError)
    check_class_known(sequence)
    return _ahead(run, lambda: entries_of(run, sequence)[::-1])


def _zip(run: Flow, /, *iterables: Any, strict: Any = False) -> Stream:
    space = run.space

    def rows() -> Entries:
        ending = [None if _is_endless(one) else packed(space, entries_of(run, one)) for one in iterables]
        # One more than the longest, since Python asks before it finds that another has ended.
        enough = 1 + max((len(column) for column in ending if column is not None), default=MOST_ITEMS)
        columns = [
            packed(space, entries_of(run, _islice(run, one, enough))) if column is None else column
            for one, column in zip(iterables, ending, strict=True)
        ]
        if run.can(truth(run, strict)):
            for row in itertools.zip_longest(*columns, fillvalue=(space.false, None)):
                if any(run.can(guard ^ row[0][0]) for guard, _ in row):
                    raise Declined("a strict zip may be given unequal lengths")
        return _joined(run, zip(*columns, strict=False))

    return _ahead(run, rows)


def _is_endless(iterable: Any) -> bool:
    return isinstance(iterable, Stream) and iterable.endless


def _zip_longest(run: Flow, /, *iterables: Any, fillvalue: Any = None) -> Stream:
    space = run.space

    def rows() -> Entries:
        columns = [packed(space, entries_of(run, iterable)) for iterable in iterables]
        return tuple(
            (space.any_of(at for at, _ in row), tuple(merge(space, at, item, fillvalue) for at, item in row))
            for row in itertools.zip_longest(*columns, fillvalue=(space.false, None))
        )

    return _ahead(run, rows)


def _joined(run: Flow, rows: Any) -> Entries:
    """Each row of entries as one tuple, present where all of them are."""
    listed = list(itertools.islice(rows, MOST_ITEMS + 1))
    if len(listed) > MOST_ITEMS:
        raise Declined("it loops over too many items")
    joined = [(run.space.all_of(guard for guard, _ in row), tuple(item for _, item in row)) for row in listed]
    return guarded(joined, run.space.true)


def _arranged(arrange: Callable[..., Any], run: Flow, /, iterable: Any, r: Any) -> Any:
    """Choosing among the items that are present is choosing among all, and keeping the choices that are."""
    if isinstance(r, Unknown):
        return run.split(r, partial(_arranged, arrange, run, iterable))
    if not is_integer(r) or r < 0:
        raise Declined("the size of these arrangements is not a count")
    entries = _joined(run, arrange(entries_of(run, iterable), r))
    return _ahead(run, lambda: entries)


def _permutations(run: Flow, /, iterable: Any, r: Any = None) -> Any:
    if r is not None:
        return _arranged(itertools.permutations, run, iterable, r)
    return with_items(
        run,
        entries_of(run, iterable),
        lambda items: _arranged(itertools.permutations, run, tuple(items), len(items)),
    )


def _product(run: Flow, /, *iterables: Any, repeat: Any = 1) -> Stream:
    if type(repeat) is not int:
        raise Declined("repeat is not a known number")
    pools = [entries_of(run, iterable) for iterable in iterables]
    entries = _joined(run, attempt(run, itertools.product, *pools, repeat=repeat))
    return _ahead(run, lambda: entries)


def _pairwise(run: Flow, iterable: Any, /) -> Stream:
    return _ahead(run, lambda: _joined(run, itertools.pairwise(packed(run.space, entries_of(run, iterable)))))


def _cursor(run: Flow, entries: Entries, still_holds: Callable[[], None]) -> Stream:
    """An iterator that keeps its place in a variable, which becomes unsure if it is used out of turn."""
    uses = 0

    def give(body: LoopBody, place: int, item: Any) -> None:
        run.store[stream, "place"] = place + 1
        body(item)

    def feed(body: LoopBody) -> None:
        nonlocal uses
        if run.is_out_of_turn and (stream, "place") in run.store:
            raise Declined("it uses an iterator twice at once; make a list of it, and index that")
        uses += 1
        known, start = 0, 0
        for place, (guard, item) in enumerate(entries):
            still_holds()
            if known != uses:  # at first, and whenever the loop's body has taken items too
                known, start = uses, run.read_or((stream, "place"), 0)
            run.fork(guard & where(run.space, start, place.__ge__), partial(give, body, place, item))
        still_holds()

    stream = Stream(feed, resumes=True)
    return stream


def _groupby(run: Flow, /, iterable: Any, key: Any = None) -> Stream:
    space, source = run.space, opened(run, iterable)

    def keyed(body: LoopBody) -> None:
        each(run, source, lambda item: body((item if key is None else run.call(key, item), item)))

    def feed(body: LoopBody) -> None:
        entries, still_holds = run.out_of_turn(partial(collect, run, keyed))
        starts, begun, current = list[Condition](), space.false, None
        for guard, (label, _) in entries:
            if not is_flat(label) and not (type(label) is tuple and all(map(is_flat, label))):
                raise Declined("it groups by something that can change; give groupby a key that is a number")
            same = begun & truth(run, equal(run, current, label)) if starts else space.false
            current = merge(space, guard, label, current) if starts else label
            starts.append(guard & ~same)
            begun |= guard

        def give(first: int) -> None:
            members, going = [(space.true, entries[first][1][1])], space.true
            for (guard, (_, item)), start in zip(entries[first + 1 :], starts[first + 1 :], strict=True):
                going &= ~start
                members.append((going & guard, item))
            group = _cursor(run, guarded(members, space.true), still_holds)
            body((entries[first][1][0], group))
            run.store[group, "place"] = len(members)  # asking for the next group empties this one

        for first, start in enumerate(starts):
            still_holds()
            run.fork(start, partial(give, first))
        still_holds()

    return Stream(feed, fleeting=True)


FUNCTIONS: dict[Any, Callable[..., Any]] = {
    iter: _iter,
    next: _next,
    enumerate: _enumerate,
    map: _map,
    filter: partial(_filter, True),
    zip: _zip,
    reversed: _reversed,
    itertools.accumulate: _accumulate,
    itertools.chain: lambda run, /, *iterables: _chain(run, iterables),
    itertools.chain.from_iterable: _chain,
    itertools.combinations: partial(_arranged, itertools.combinations),
    itertools.combinations_with_replacement: partial(_arranged, itertools.combinations_with_replacement),
    itertools.compress: lambda run, data, selectors, /: run.call(recipes.compress, data, selectors),
    itertools.count: _count,
    itertools.cycle: _cycle,
    itertools.dropwhile: partial(_while, recipes.dropwhile),
    itertools.filterfalse: partial(_filter, False),
    itertools.groupby: _groupby,
    itertools.islice: _islice,
    itertools.pairwise: _pairwise,
    itertools.permutations: _permutations,
    itertools.product: _product,
    itertools.repeat: _repeat,
    itertools.starmap: _starmap,
    itertools.takewhile: partial(_while, recipes.takewhile),
    itertools.zip_longest: _zip_longest,
}

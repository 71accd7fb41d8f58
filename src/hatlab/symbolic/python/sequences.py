"""Symbolic lists and tuples, whose items, indices and lengths may depend on the deal."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from hatlab.runtime.errors import Declined
from hatlab.symbolic.merging import merge, merge_all
from hatlab.symbolic.python.comparisons import as_integer, equal, flag, stored, truth
from hatlab.symbolic.python.contents import Box, Entries, ListContent, certain, class_of, guarded, packed
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.instances import object_class
from hatlab.symbolic.python.iteration import (
    Stream,
    count_of,
    each,
    entries_of,
    new_list,
    new_sequence,
    total_of,
    with_items,
)
from hatlab.symbolic.python.plain import attempt, flat
from hatlab.symbolic.space import Condition
from hatlab.symbolic.values import Unknown, is_integer, is_plain, mapped


def get(run: Flow, sequence: Any, index: Any) -> Any:
    if type(index) is slice:
        return _for_each_slice(run, index, partial(_get_slice, run, sequence))
    entries = stored(run, sequence)
    if not is_integer(index := as_integer(run, index)):
        return run.split(index, partial(get, run, sequence)) if isinstance(index, Unknown) else _no_index()
    if not isinstance(index, Unknown):
        return _item(run, entries, index)
    if not certain(entries):
        return run.split(index, partial(_item, run, entries))
    items = [item for _, item in entries]
    run.throw_if(index.where(lambda one: not -len(items) <= one < len(items)), IndexError)
    if not any(isinstance(item, Unknown) for item in items):
        return mapped(index, lambda one: items[one % len(items)])
    return merge_all(run.space, [(items[one % len(items)], at) for one, at in index.cases])


def _no_index() -> Any:
    raise Declined("this index is not an integer")


def _item(run: Flow, entries: Entries, index: int) -> Any:
    if index < 0:
        entries, index = entries[::-1], -1 - index
    row = packed(run.space, entries, index + 1)
    run.throw_if(~row[index][0] if index < len(row) else run.space.true, IndexError)
    return row[index][1]


def _for_each_slice(run: Flow, bounds: slice, action: Callable[[slice], Any]) -> Any:
    return run.split(flat(run, (bounds.start, bounds.stop, bounds.step)), lambda parts: action(slice(*parts)))


def _get_slice(run: Flow, sequence: Any, bounds: slice) -> Any:
    entries, kind = stored(run, sequence), class_of(sequence)
    attempt(run, bounds.indices, 0)
    if certain(entries) or (bounds.start is bounds.stop is None and bounds.step in (None, 1, -1)):
        return new_sequence(run, kind, entries[bounds])
    if all(part is None or part >= 0 for part in (bounds.start, bounds.stop, bounds.step)):
        return new_sequence(run, kind, packed(run.space, entries, bounds.stop)[bounds])
    return with_items(run, entries, lambda items: new_sequence(run, kind, stored(run, items[bounds])))


def put(run: Flow, box: Box, index: Any, value: Any) -> None:
    if type(index) is slice:
        new = entries_of(run, value)
        _for_each_slice(
            run,
            index,
            lambda bounds: with_items(run, new, partial(_edit, run, box, list.__setitem__, bounds)),
        )
    elif isinstance(index, Unknown) and is_integer(index) and certain(entries := stored(run, box)):
        size = len(entries)
        run.throw_if(index.where(lambda one: not -size <= one < size), IndexError)
        places = {one % size: run.space.false for one, _ in index.cases}
        for one, at in index.cases:
            places[one % size] |= at
        items = [
            merge(run.space, places.get(place, run.space.false), value, item)
            for place, (_, item) in enumerate(entries)
        ]
        run.fill(box, ListContent(stored(run, items)))
    else:
        _edit(run, box, list.__setitem__, index, value)


def delete(run: Flow, box: Box, index: Any) -> None:
    if type(index) is slice:
        _for_each_slice(run, index, partial(_edit, run, box, list.__delitem__))
    else:
        _edit(run, box, list.__delitem__, index)


def _edit(run: Flow, box: Box, method: Callable[..., Any], index: Any, *values: Any) -> Any:
    """A method of Python's own list that moves items about without looking at them."""

    def edit(place: Any, items: list[Any]) -> Any:
        if type(place) is not slice and not is_plain(place):
            _no_index()
        answer = attempt(run, method, items, place, *values)
        run.fill(box, ListContent(stored(run, items)))
        return answer

    return run.split(index, lambda place: with_items(run, stored(run, box), partial(edit, place)))


def matches(run: Flow, entries: Entries, value: Any) -> list[Condition]:
    return [guard & truth(run, equal(run, item, value)) for guard, item in entries]


def count(run: Flow, sequence: Any, value: Any, /) -> Any:
    return total_of(run, tuple((guard, equal(run, item, value)) for guard, item in stored(run, sequence)))


def _before_match(run: Flow, entries: Entries, value: Any) -> list[Condition]:
    """For each entry and then the end: where nothing earlier has matched."""
    none_yet = [run.space.true]
    for match in matches(run, entries, value):
        none_yet.append(none_yet[-1] & ~match)
    run.throw_if(none_yet[-1], ValueError)
    return none_yet


def index(run: Flow, sequence: Any, value: Any, /) -> Any:
    entries = stored(run, sequence)
    none_yet = _before_match(run, entries, value)
    if certain(entries):
        return merge_all(run.space, [(i, none_yet[i] & ~none_yet[i + 1]) for i in range(len(entries))])
    return count_of(run, (guard & later for (guard, _), later in zip(entries, none_yet[1:], strict=True)))


def remove(run: Flow, box: Box, value: Any, /) -> None:
    entries = stored(run, box)
    none_yet = _before_match(run, entries, value)
    kept = [(guard & (~none_yet[i] | none_yet[i + 1]), item) for i, (guard, item) in enumerate(entries)]
    run.fill(box, ListContent(guarded(kept, run.space.true)))


def append(run: Flow, box: Box, item: Any, /) -> None:
    run.fill(box, ListContent((*stored(run, box), (run.space.true, item))))


def extend(run: Flow, box: Box, iterable: Any, /) -> None:
    if isinstance(iterable, Stream) or object_class(iterable):  # it may read this list as it grows
        each(run, iterable, partial(append, run, box))
    elif isinstance(iterable, Unknown) and not iterable.plain:
        run.split(iterable, partial(extend, run, box))
    else:
        run.fill(box, ListContent(stored(run, box) + entries_of(run, iterable)))


def joined(run: Flow, left: Any, right: Any) -> Any:
    return new_sequence(run, class_of(left), stored(run, left) + stored(run, right))


def repeated(run: Flow, sequence: Any, times: Any) -> Any:
    entries = stored(run, sequence)
    if not isinstance(times, Unknown):
        return new_sequence(run, class_of(sequence), attempt(run, operator.mul, entries, times))
    copies = [guarded(entries, times.where(copy.__lt__)) for copy in range(times.bounds[1])]
    return new_sequence(run, class_of(sequence), tuple(entry for copy in copies for entry in copy))


def contains(run: Flow, entries: Entries, value: Any) -> Any:
    return flag(run, run.space.any_of(matches(run, entries, value)))


def _refill(run: Flow, box: Box, entries: Entries) -> None:
    run.fill(box, ListContent(entries))


TUPLE_METHODS: dict[str, Callable[..., Any]] = {"count": count, "index": index}
LIST_METHODS: dict[str, Callable[..., Any]] = TUPLE_METHODS | {
    "append": append,
    "extend": extend,
    "remove": remove,
    "insert": lambda run, box, index, item, /: _edit(run, box, list.insert, index, item),
    "pop": lambda run, box, index=-1, /: _edit(run, box, list.pop, index),
    "copy": lambda run, box, /: new_list(run, stored(run, box)),
    "clear": lambda run, box, /: _refill(run, box, ()),
    "reverse": lambda run, box, /: _refill(run, box, stored(run, box)[::-1]),
}

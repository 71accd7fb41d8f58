"""Sums, counts, extremes and products of arrays."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from hatlab.symbolic.python import operators
from hatlab.symbolic.python.arrays.elementwise import calculate
from hatlab.symbolic.python.arrays.making import (
    as_array,
    beyond,
    by_numpy,
    cast,
    cells,
    known,
    new_array,
    regular,
    wrapped,
)
from hatlab.symbolic.python.comparisons import equal, flag, stored, truth
from hatlab.symbolic.python.contents import Box, Entries, ListContent, guarded, packed
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.instances import Array
from hatlab.symbolic.python.iteration import count_of, entries_of, total_of
from hatlab.symbolic.python.plain import apply
from hatlab.symbolic.python.scalars import WHOLE, as_int, fits
from hatlab.symbolic.values import Unknown, bounds_of, is_natural, kinds_of, mapped, where

_MOST_BINS = 1000
Reduce = Callable[[Flow, Entries], Any]


def _integers(entries: Entries) -> Entries:
    """Floats too, if they are small whole numbers: then the order of adding them makes no difference."""

    def whole(each: Any) -> int:
        if not (abs(each) < 2**16 and each.is_integer()) or repr(float(each)) == "-0.0":
            raise beyond("a sum or an order of floats")
        return int(each)

    return tuple(
        (at, as_int(item) if kinds_of(item) <= WHOLE else mapped(item, whole)) for at, item in entries
    )


def _listed(entries: Entries) -> Box:
    return Box(tuple, ListContent(_integers(entries)))


def _sum(run: Flow, entries: Entries) -> Any:
    return total_of(run, _integers(entries))


def _mean(run: Flow, entries: Entries) -> Any:
    size = count_of(run, (at for at, _ in entries))
    if run.can(where(run.space, size, operator.not_)) or not all(
        fits(x, np.int32) for _, x in _integers(entries)
    ):
        raise beyond("the mean of large numbers, or of none")
    return apply(run, lambda total, count: total / (count or 1), _sum(run, entries), size)


def _place_of(extreme: Any, run: Flow, entries: Entries) -> Any:
    row = packed(run.space, _integers(entries))
    places = Box(tuple, ListContent(tuple((at, place) for place, (at, _) in enumerate(row))))
    return run.call(extreme, places, key=run.call(partial, operator.getitem, tuple(item for _, item in row)))


def _count(run: Flow, entries: Entries) -> Any:
    return total_of(run, tuple((at, mapped(item, bool)) for at, item in entries))


_REDUCTIONS: dict[str, Reduce] = {
    "sum": _sum,
    "mean": _mean,
    "max": lambda run, entries: run.call(max, _listed(entries)),
    "min": lambda run, entries: run.call(min, _listed(entries)),
    "argmax": partial(_place_of, max),
    "argmin": partial(_place_of, min),
    "any": lambda run, entries: flag(run, run.space.any_of(at & truth(run, item) for at, item in entries)),
    "all": lambda run, entries: flag(run, run.space.all_of(~at | truth(run, item) for at, item in entries)),
    "count_nonzero": _count,
}


def _reduce(name: str, run: Flow, value: Any, /, axis: Any = None) -> Any:
    if isinstance(value, Unknown) and not value.plain:
        return run.split(value, lambda one: _reduce(name, run, one, axis))
    array = as_array(run, value)
    if name == "mean" and not array.places.size:
        raise beyond("the mean of nothing")
    model = by_numpy(getattr(np, name), np.ones(array.places.shape, array.dtype), axis=known(axis))
    if not isinstance(model, np.ndarray):
        found = _REDUCTIONS[name](run, cells(run, array))
        return found if type(model) is int else wrapped(found, model.dtype)
    if type(axis) is not int:
        raise beyond("several axes at once")
    lanes = np.moveaxis(array.places, axis, -1).reshape(model.size, array.places.shape[axis])
    items = [wrapped(_REDUCTIONS[name](run, cells(run, array, lane)), model.dtype) for lane in lanes]
    return new_array(run, stored(run, items), model.dtype, model.shape)


def _running_sums(run: Flow, value: Any, /) -> Array:
    array = as_array(run, value)
    entries, dtype = _integers(cells(run, array)), np.ones(1, array.dtype).cumsum().dtype
    sums = (
        (at, wrapped(total_of(run, entries[: place + 1]), dtype)) for place, (at, _) in enumerate(entries)
    )
    return new_array(run, sums, dtype)


def _dot(run: Flow, first: Any, second: Any, /) -> Any:
    left, right = regular(run, first), regular(run, second)
    model = by_numpy(np.matmul, *(np.ones(side.places.shape, side.dtype) for side in (left, right)))
    if max(left.places.ndim, right.places.ndim) > 2 or not left.places.size or not right.places.size:
        raise beyond("a product of these shapes")
    rows = [_integers(cells(run, left, row)) for row in np.atleast_2d(left.places)]
    columns = [_integers(cells(run, right, column)) for column in np.atleast_2d(right.places.T)]
    if model.dtype.kind == "f" and not all(
        is_natural(item) and fits(item, np.uint16) for line in rows + columns for _, item in line
    ):
        raise beyond("a product of floats")

    def product(row: Entries, column: Entries) -> Any:
        terms = [
            operators.binary(run, operator.mul, x, y) for (_, x), (_, y) in zip(row, column, strict=True)
        ]
        return wrapped(total_of(run, stored(run, terms)), model.dtype)

    items = [product(row, column) for row in rows for column in columns]
    return new_array(run, stored(run, items), model.dtype, model.shape) if model.ndim else items[0]


def _whole_row(run: Flow, value: Any) -> tuple[Array, Entries]:
    array = as_array(run, value)
    if array.places.ndim != 1 or array.dtype.kind == "f":
        raise beyond("anything here but a row of integers")
    return array, _integers(cells(run, array))


def _times(run: Flow, entries: Entries, number: int) -> Any:
    return total_of(run, tuple((at, equal(run, item, number)) for at, item in entries))


def _bincount(run: Flow, value: Any, /, *, minlength: Any = 0) -> Array:
    space = run.space
    array, entries = _whole_row(run, value if isinstance(value, Array) else _of_ints(run, value))
    if type(minlength) is not int or minlength < 0 or not np.can_cast(array.dtype, np.intp):
        raise beyond("these bins")
    size = max([minlength, *(bounds_of(item)[1] + 1 for _, item in entries)])
    if size > _MOST_BINS:
        raise beyond("so many bins")
    run.throw_if(space.any_of(at & where(space, item, (0).__gt__) for at, item in entries), ValueError)
    bins = []
    for number in range(size):
        reached = (at & where(space, item, number.__le__) for at, item in entries)
        guard = space.true if number < minlength else space.any_of(reached)
        bins.append((guard, cast(_times(run, entries, number), np.dtype(np.intp))))
    return new_array(run, guarded(bins, space.true), np.dtype(np.intp))


def _of_ints(run: Flow, items: Any) -> Array:
    """`bincount` takes an empty list as one of integers."""
    array = as_array(run, items, int)
    if not all(kinds_of(item) <= {int, np.int64} for _, item in entries_of(run, items)):
        raise beyond("anything here but a row of integers")
    return array


def _sort(run: Flow, value: Any, /) -> Array:
    array, entries = _whole_row(run, value)
    ranked = packed(run.space, entries_of(run, run.call(sorted, _listed(entries))))
    return new_array(run, ((at, cast(item, array.dtype)) for at, item in ranked), array.dtype)


def _unique(run: Flow, value: Any, /, *, return_counts: Any = False) -> Any:
    array, entries = _whole_row(run, value)
    distinct = entries_of(run, run.call(set, _listed(entries)), in_order=False)
    distinct = tuple(sorted(distinct, key=operator.itemgetter(1)))
    values = new_array(run, ((at, cast(item, array.dtype)) for at, item in distinct), array.dtype)
    if not known(return_counts):
        return values
    dtype = np.dtype(np.intp)
    return values, new_array(
        run, ((at, cast(_times(run, entries, item), dtype)) for at, item in distinct), dtype
    )


def _same(run: Flow, first: Any, second: Any, /) -> Any:
    left, right = regular(run, first), regular(run, second)
    if left.places.shape != right.places.shape:
        return False
    return mapped(_reduce("all", run, calculate(np.equal, run, left, right)), bool)


FUNCTIONS: dict[object, Any] = {
    **{
        getattr(home, name): partial(_reduce, name)
        for home in (np, np.ndarray)
        for name in _REDUCTIONS
        if hasattr(home, name)
    },
    **dict.fromkeys((np.cumsum, np.ndarray.cumsum), _running_sums),
    **dict.fromkeys((np.dot, np.matmul, np.ndarray.dot, np.ndarray.__matmul__), _dot),
    np.ndarray.__rmatmul__: lambda run, right, left, /: _dot(run, left, right),
    np.array_equal: _same,
    np.bincount: _bincount,
    np.sort: _sort,
    np.unique: _unique,
}

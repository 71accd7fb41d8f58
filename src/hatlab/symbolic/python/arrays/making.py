"""New arrays. One whose length depends on the deal is *ragged*: it has one axis, and is never changed."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from hatlab.runtime.errors import Declined
from hatlab.symbolic.python.comparisons import stored
from hatlab.symbolic.python.contents import Box, Entries, ListContent, certain, is_a
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.instances import Array, object_class
from hatlab.symbolic.python.iteration import entries_of, new_list
from hatlab.symbolic.python.scalars import NUMBERS, WHOLE, as_index, as_int, fits
from hatlab.symbolic.values import MOST_CASES, NUMPY_SCALARS, is_plain, kinds_of, mapped


def beyond(what: str) -> Declined:
    return Declined(f"it cannot follow NumPy with {what}; use lists and ints here")


def by_numpy(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        raise beyond(f"what may raise {type(error).__name__}") from None


def known(value: Any) -> Any:
    if not is_plain(value):
        raise beyond("a shape or an option that is no constant")
    return value


def dtype_of(given: Any) -> Any:
    named = isinstance(given, str | np.dtype) or (type(given) is type and given in NUMBERS)
    if not named or (dtype := by_numpy(np.dtype, given)).type not in NUMPY_SCALARS or not dtype.isnative:
        raise beyond("this dtype")
    return dtype


def cast(value: Any, dtype: Any) -> Any:
    """A number that the dtype has room for."""
    if kinds_of(value) == {dtype.type}:
        return value
    if not kinds_of(value) <= NUMBERS:
        raise beyond("something that may be no number")
    if dtype.kind in "iu" and not fits(by_numpy(mapped, value, int), dtype):
        raise beyond(f"a number that may not fit in {dtype}")
    return by_numpy(mapped, value, dtype.type)


def wrapped(value: Any, dtype: Any) -> Any:
    """As `astype` does it: an integer overflows."""
    if dtype.kind in "iu" and kinds_of(value) <= WHOLE and not fits(as_int(value), dtype):
        return mapped(value, lambda each: np.uint64(int(each) % 2**64).astype(dtype))
    return cast(value, dtype)


def scalar_as(run: Flow, value: Any, dtype: Any, /) -> Any:
    if not kinds_of(value) <= NUMPY_SCALARS:
        raise beyond("something that may be no NumPy number")
    return wrapped(value, dtype_of(dtype))


def new_array(run: Flow, entries: Iterable[Any], dtype: Any, shape: Any = -1) -> Array:
    entries = tuple(entries)
    state = new_list(run, entries) if certain(entries) else Box(list, ListContent(entries))
    return Array(np.ndarray, state, np.arange(len(entries)).reshape(shape), dtype)


def cells(run: Flow, array: Array, places: Any = None) -> Entries:
    entries = stored(run, array.state)
    return tuple(entries[place] for place in (array.places if places is None else places).ravel().tolist())


def is_ragged(run: Flow, array: Array) -> bool:
    return not certain(stored(run, array.state))


def regular(run: Flow, value: Any) -> Array:
    if is_ragged(run, array := as_array(run, value)):
        raise beyond("an array whose length depends on the deal")
    return array


def as_array(run: Flow, value: Any, /, dtype: Any = None) -> Array:
    if isinstance(value, Array) and (dtype is None or dtype_of(dtype) == value.dtype):
        return value
    return _array(run, value, dtype)


def _array(run: Flow, value: Any, /, dtype: Any = None) -> Array:
    entries, shape, kinds = _flattened(run, value)
    if not shape or not kinds <= NUMBERS or len(entries) > MOST_CASES:
        raise beyond("anything but a list of numbers")
    if dtype is None:
        dtype = np.result_type(*kinds) if kinds else np.dtype(float)
        typed = (at for at, item in entries if {*map(np.dtype, kinds_of(item))} == {dtype})
        settled = isinstance(value, Array) or kinds <= {float, np.float64}  # an empty list gives floats too
        if not settled and run.can(~run.space.any_of(typed)):
            raise Declined("the dtype of this array may depend on the deal; give dtype=int")
    dtype = dtype_of(dtype)
    convert = wrapped if isinstance(value, Array) else cast
    return new_array(run, ((at, convert(item, dtype)) for at, item in entries), dtype, shape)


def _flattened(run: Flow, value: Any) -> tuple[Entries, tuple[int, ...], frozenset[type]]:
    if isinstance(value, Array):
        return cells(run, value), value.places.shape, frozenset([value.dtype.type])
    if not is_a(value, list, tuple, range) and getattr(object_class(value), "stands_for", 0) is not deque:
        return ((run.space.true, value),), (), kinds_of(value)
    entries = entries_of(run, value)
    rows = [_flattened(run, item) for _, item in entries]
    shapes, kinds = {shape for _, shape, _ in rows}, frozenset[type]().union(*(each for _, _, each in rows))
    if shapes <= {()}:
        return entries, (len(entries),), kinds
    items = tuple(entry for row, _, _ in rows for entry in row)
    if len(shapes) > 1 or not certain(entries + items):
        raise beyond("rows that may differ in length")
    return items, (len(rows), *shapes.pop()), kinds


def _constant(function: Any, run: Flow, /, *arguments: Any, dtype: Any = None) -> Array:
    if function in (np.zeros, np.ones) and len(arguments) == 2 and dtype is None:
        dtype, arguments = arguments[1], arguments[:1]
    plain = known(tuple(map(as_index, arguments)))
    sizes = plain[0] if plain and type(plain[0]) is tuple else plain[:2]
    if any(type(size) is not int or abs(size) > MOST_CASES for size in sizes):
        raise beyond("this size")
    made = by_numpy(function, *plain, **({} if dtype is None else {"dtype": dtype_of(dtype)}))
    if made.size > MOST_CASES or not made.ndim:
        raise beyond("this size")
    return new_array(run, stored(run, made.flat), dtype_of(made.dtype), made.shape)


def _from_iterable(run: Flow, iterable: Any, /, dtype: Any) -> Array:
    dtype = dtype_of(dtype)
    return new_array(run, ((at, cast(item, dtype)) for at, item in entries_of(run, iterable)), dtype)


def _concatenate(run: Flow, parts: Any, /) -> Array:
    entries = entries_of(run, parts) if is_a(parts, list, tuple) else ()
    rows = [as_array(run, part) for _, part in entries]
    if not rows or not certain(entries) or any(row.places.ndim != 1 for row in rows):
        raise beyond("these parts")
    dtype = np.result_type(*(row.dtype for row in rows))
    return new_array(run, ((at, cast(item, dtype)) for row in rows for at, item in cells(run, row)), dtype)


def _append(run: Flow, array: Any, more: Any, /) -> Array:
    return _concatenate(run, (array, (more,) if kinds_of(more) <= NUMBERS else more))


def _to_list(run: Flow, array: Array, /) -> Any:
    if array.places.ndim > 1:
        rows = (Array(np.ndarray, array.state, row, array.dtype) for row in array.places)
        return new_list(run, stored(run, [_to_list(run, row) for row in rows]))
    return new_list(run, ((at, mapped(item, lambda each: each.item())) for at, item in cells(run, array)))


FUNCTIONS: dict[object, Any] = {
    **{each: partial(_constant, each) for each in (np.zeros, np.ones, np.full, np.arange, np.eye)},
    np.array: _array,
    np.asarray: as_array,
    np.fromiter: _from_iterable,
    np.concatenate: _concatenate,
    np.append: _append,
    np.ndarray.astype: lambda run, array, dtype, /: _array(run, array, dtype_of(dtype)),
    np.ndarray.copy: lambda run, array, /: _array(run, array),
    np.ndarray.flatten: lambda run, array, /: new_array(run, cells(run, array), array.dtype),
    np.ndarray.tolist: _to_list,
}

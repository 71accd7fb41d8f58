"""The built-in and standard functions that the interpreter knows."""

import bisect
import collections
import functools
import heapq
import math
import operator
import statistics
from abc import ABCMeta
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import EnumType
from fractions import Fraction
from functools import partial
from types import UnionType
from typing import Any

import numpy as np

from hatlab.runtime.errors import Declined
from hatlab.runtime.versions import MATH
from hatlab.symbolic.bits import Bits
from hatlab.symbolic.merging import merge
from hatlab.symbolic.python import (
    comparisons,
    dicts,
    iterators,
    operators,
    recipes,
    sets,
    sorting,
    text,
)
from hatlab.symbolic.python.comparisons import flag, negation, truth
from hatlab.symbolic.python.contents import (
    Box,
    DictView,
    LongText,
    check_class_known,
    class_of,
    is_a,
)
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.instances import ask, may_be_object, object_class
from hatlab.symbolic.python.iteration import (
    LoopBody,
    Stream,
    collect,
    count_of,
    each,
    entries_of,
    is_lazy,
    new_sequence,
    snapshot,
    total_of,
)
from hatlab.symbolic.python.plain import apply, flat_entries, frozen, printable
from hatlab.symbolic.python.scalars import NUMBERS, as_int, fits, has_numpy
from hatlab.symbolic.sums import combine
from hatlab.symbolic.values import (
    NUMPY_SCALARS,
    Unknown,
    is_flat,
    is_integer,
    is_natural,
    is_plain,
    kinds_of,
    mapped,
    where,
)

Builtin = Callable[..., Any]
"""It takes the flow, and then the arguments of the function that it stands for."""

ARITHMETIC = (
    *(operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod),
    *(operator.pow, operator.lshift, operator.rshift, operator.and_, operator.or_, operator.xor),
)
_NOTHING = object()
_PURE: list[Any] = [bin, chr, format, hex, ord, pow, range, repr, round, operator.index, Fraction]
_PURE += NUMPY_SCALARS
_PURE += MATH.values()


@dataclass(frozen=True, eq=False)
class Partial:
    function: Any
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]


def natively(function: Callable[..., Any], run: Flow, /, *arguments: Any, **keywords: Any) -> Any:
    """A function without effects, on each of the plain values that it can be given."""
    values, split = [*arguments, *keywords.values()], len(arguments)

    def call(*plain: Any) -> Any:
        return function(*plain[:split], **dict(zip(keywords, plain[split:], strict=True)))

    return apply(run, call, *map(printable, values))


def _sum(run: Flow, iterable: Any, /, start: Any = 0) -> Any:
    if is_a(start, list, tuple) or object_class(start) or has_numpy(start):
        return _reduce(run, operator.add, iterable, start)
    if not kinds_of(start) <= {int, bool, float, Fraction}:
        raise Declined("this sum starts from no number")

    run.store[so_far := object()] = start
    kinds: set[bool] = set()  # whether the items are objects, which are added as they come

    def step(body: LoopBody, item: Any) -> None:
        """An item that is no number stops the sum there and then."""
        kinds.add(is_object := may_be_object(item))
        if len(kinds) > 1:
            raise Declined("it sums both objects and numbers; add them up in a loop")
        if is_object:
            run.store[so_far] = operators.binary(run, operator.add, run.read(so_far), item)
        else:
            body(item if kinds_of(item) <= NUMBERS else operators.binary(run, operator.add, 0, item))

    in_order = is_lazy(iterable) or kinds_of(start) != {int}
    entries = None if in_order else entries_of(run, iterable, in_order=False)
    if entries is None or not all(is_integer(item) for _, item in entries):
        entries = collect(run, lambda body: each(run, iterable, partial(step, body)))
    total = run.read(so_far)
    del run.store[so_far]
    if True in kinds:
        return total
    if kinds_of(start) == {int} and all(is_integer(item) for _, item in entries):
        return combine(run.space, [(1, start), (1, total_of(run, entries))])
    if (
        kinds_of(start) == {int}
        and all(
            kinds_of(item) <= {int, bool, np.int64, np.bool_} and fits(as_int(item), np.int32)
            for _, item in entries
        )
        and fits(start, np.int32)
    ):
        total = combine(
            run.space, [(1, start), (1, total_of(run, tuple((at, as_int(item)) for at, item in entries)))]
        )
        by_numpy = run.space.any_of(at & where(run.space, item, has_numpy) for at, item in entries)
        return merge(run.space, by_numpy, mapped(total, np.int64), total)
    # Floats are summed by Python itself, since how it rounds them depends on its version.
    return apply(run, sum, flat_entries(run, entries), start)


def _by_method(function: Any, gives: type | None, run: Flow, /, *arguments: Any, **keywords: Any) -> Any:
    """A function that leaves an object to its own method of the same name."""
    if len(arguments) == 1 and not keywords and object_class(arguments[0]):
        return ask(run, arguments[0], function.__name__, gives=gives)
    return natively(function, run, *arguments, **keywords)


def _any(run: Flow, iterable: Any, /) -> Any:
    if is_lazy(iterable):
        return operators.find(run, iterable, lambda item: item)
    entries = entries_of(run, iterable, in_order=False)
    return flag(run, run.space.any_of(guard & truth(run, item) for guard, item in entries))


def _all(run: Flow, iterable: Any, /) -> Any:
    if is_lazy(iterable):
        return negation(run, operators.find(run, iterable, partial(negation, run)))
    entries = entries_of(run, iterable, in_order=False)
    return flag(run, run.space.all_of(~guard | truth(run, item) for guard, item in entries))


def _reduce(run: Flow, function: Any, iterable: Any, initial: Any = _NOTHING, /) -> Any:
    run.store[so_far := object()] = 0 if initial is _NOTHING else initial
    run.store[begun := object()] = initial is not _NOTHING

    def step(item: Any) -> None:
        going = truth(run, run.read(begun))
        value = run.fork(going, lambda: run.call(function, run.read(so_far), item), lambda: item)
        run.store[so_far], run.store[begun] = value, True

    each(run, iterable, step)
    run.throw_if(~truth(run, run.read(begun)), TypeError)
    return run.read(so_far)


def _int(run: Flow, value: Any = 0, /, *base: Any, **named: Any) -> Any:
    if is_integer(value) and not base and not named:
        return value if isinstance(value, Bits) else combine(run.space, [(1, value)])
    if isinstance(value, LongText) and len(base) < 2 and not named:
        return text.number(run, value, *base)
    return _by_method(int, int, run, value, *base, **named)


def _known_class(value: Any) -> type:
    check_class_known(value)
    if kind := object_class(value):
        return getattr(kind, "stands_for", kind) if kind.__module__ == recipes.__name__ else kind  # type: ignore[no-any-return]
    if isinstance(value, DictView):
        return type(getattr({}, value.part)())
    if not isinstance(value, Box | tuple) and not is_plain(value):
        raise Declined(f"it asks for the class of a {type(value).__name__}")
    return class_of(value)


def _type(run: Flow, value: Any, /) -> Any:
    kinds = kinds_of(value)
    return next(iter(kinds)) if len(kinds) == 1 and is_flat(value) else mapped(value, _known_class)


def _isinstance(run: Flow, value: Any, classes: Any, /) -> Any:
    listed = classes.__args__ if type(classes) is UnionType else classes
    if not all(
        type(one) in (type, ABCMeta, EnumType) for one in (listed if type(listed) is tuple else [listed])
    ):
        raise Declined("isinstance is given an unusual class")
    if isinstance(value, Stream) and listed is Mapping:  # as a Counter's methods ask
        return False
    return mapped(_type(run, value), lambda kind: issubclass(kind, listed))


def _new_defaultdict(run: Flow, factory: Any, /) -> Box:
    if factory is None or isinstance(factory, Unknown):
        raise Declined("this defaultdict has no fixed factory")
    return run.fill(Box(collections.defaultdict, factory=factory), dicts.EMPTY)


def _bisect(function: Callable[..., Any], run: Flow, items: Any, /, *more: Any) -> Any:
    return natively(function, run, frozen(run, items) if is_a(items, list) else items, *more)


def _mean(run: Flow, iterable: Any, /) -> Any:
    entries = entries_of(run, iterable)
    if not all(kinds_of(item) == {int} for _, item in entries):
        raise Declined("it takes the mean of something other than integers")

    def mean(total: int, size: int) -> Any:
        return statistics.mean([total, *[0] * (size - 1)][:size])

    return apply(run, mean, total_of(run, entries), count_of(run, (guard for guard, _ in entries)))


def _of_items(function: Callable[..., Any], run: Flow, iterable: Any, /, **keywords: Any) -> Any:
    items = (
        iterable
        if is_flat(iterable)
        else flat_entries(run, snapshot(run, iterable, partial(entries_of, run))[0])
    )
    return natively(function, run, items, **keywords)


def _bytes(run: Flow, source: Any, /, **keywords: Any) -> Any:
    if may_be_object(source):  # an array gives its memory
        raise Declined("it turns an object into bytes; make a list of it first")
    return _of_items(bytes, run, source, **keywords)


def _product(run: Flow, iterable: Any, /, *, start: Any = 1) -> Any:
    return _reduce(run, operator.mul, iterable, start)


def _binary(operation: Any, run: Flow, left: Any, right: Any, /) -> Any:
    return operators.binary(run, operation, left, right)


def _divmod(run: Flow, left: Any, right: Any, /) -> Any:
    if not (is_integer(left) and is_integer(right)):
        return apply(run, divmod, left, right)
    return operators.binary(run, operator.floordiv, left, right), operators.binary(
        run, operator.mod, left, right
    )


def _getter(run: Flow, key: Any, /, *more: Any) -> Any:
    if not is_plain((key, *more)):
        raise Declined("itemgetter is given a key that depends on the deal")
    return operator.itemgetter(key, *more)


def _first_sorted(reverse: bool, run: Flow, /, n: Any, iterable: Any, key: Any = None) -> Any:
    if not is_natural(n) or run.traps:  # a heap makes other comparisons, and so may raise otherwise
        raise Declined("it cannot follow this use of heapq")
    entries, _ = snapshot(run, iterable, partial(entries_of, run))
    ranked = sorting.sort(run, new_sequence(run, tuple, entries), key=key, reverse=reverse)
    return operators.get_item(run, ranked, slice(n))


def _follow(recipe: Any, run: Flow, /, *arguments: Any, **keywords: Any) -> Any:
    return run.call(recipe, *arguments, **keywords)


FUNCTIONS: dict[object, Builtin] = {
    **{each: partial(natively, each) for each in _PURE},
    **{each: partial(_binary, each) for each in ARITHMETIC},
    **{each: partial(_by_method, each, gives) for each, gives in ((abs, None), (float, float), (str, str))},
    **{
        each: partial(_follow, getattr(recipes, each.__name__))
        for each in (heapq.heappush, heapq.heappop, heapq.heapify)
    },
    **comparisons.COMPARISONS,
    **iterators.FUNCTIONS,
    all: _all,
    any: _any,
    bool: lambda run, value=False, /: flag(run, truth(run, value)),
    bytes: _bytes,
    dict: dicts.new_dict,
    dict.fromkeys: dicts.from_keys,
    divmod: _divmod,
    frozenset: lambda run, items=(), /: sets.new_set(run, frozenset, sets.members_of(run, items)),
    int: _int,
    isinstance: _isinstance,
    len: operators.length,
    list: lambda run, items=(), /: new_sequence(run, list, entries_of(run, items)),
    max: partial(sorting.extreme, True),
    min: partial(sorting.extreme, False),
    print: lambda run, /, *_, sep=None, end=None, file=None, flush=False: None,
    set: lambda run, items=(), /: sets.new_set(run, set, sets.members_of(run, items)),
    sorted: sorting.sort,
    sum: _sum,
    tuple: lambda run, items=(), /: new_sequence(run, tuple, entries_of(run, items)),
    type: _type,
    bisect.bisect_left: partial(_bisect, bisect.bisect_left),
    bisect.bisect_right: partial(_bisect, bisect.bisect_right),
    collections.Counter: dicts.new_counter,
    collections.defaultdict: _new_defaultdict,
    collections.deque: partial(_follow, recipes.Deque),
    recipes.decline: lambda run, reason, /: recipes.decline(reason),
    functools.partial: lambda run, function, /, *values, **named: Partial(function, values, named),
    functools.reduce: _reduce,
    heapq.nlargest: partial(_first_sorted, True),
    heapq.nsmallest: partial(_first_sorted, False),
    math.fsum: partial(_of_items, math.fsum),
    math.prod: _product,
    operator.contains: lambda run, container, value, /: operators.contains(run, container, value),
    operator.getitem: lambda run, container, key, /: operators.get_item(run, container, key),
    operator.itemgetter: _getter,
    operator.neg: lambda run, value, /: operators.unary(run, operator.neg, value),
    operator.not_: lambda run, value, /: negation(run, value),
    statistics.mean: _mean,
}

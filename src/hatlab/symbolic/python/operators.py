"""Python's operators, sent to whichever module knows their operands."""

import operator
import sys
from collections import Counter, defaultdict
from functools import partial
from typing import Any

import numpy as np

from hatlab.runtime.errors import Declined
from hatlab.symbolic import arithmetic
from hatlab.symbolic.arithmetic import Operator
from hatlab.symbolic.python import dicts, sequences, sets, text
from hatlab.symbolic.python.comparisons import as_integer, equal, flag, stored, truth
from hatlab.symbolic.python.contents import Box, DictView, LongText, ReadOnlyMapping, certain, is_a
from hatlab.symbolic.python.flow import Flow, PathEnd
from hatlab.symbolic.python.instances import answered, ask, may_be_object, object_class, operate, special
from hatlab.symbolic.python.iteration import Stream, count_of, each, entries_of
from hatlab.symbolic.python.plain import apply, flat, printable
from hatlab.symbolic.python.scalars import LINEAR, as_index, as_int, fits, has_numpy, is_int64_pair
from hatlab.symbolic.sums import combine
from hatlab.symbolic.values import Unknown, is_enum, is_flat, is_integer, kinds_of, mapped, where


def binary(run: Flow, operation: Operator, left: Any, right: Any) -> Any:
    if is_flat(left) and is_flat(right):
        return _of_flat(run, operation, left, right)
    if object_class(left) or object_class(right):
        return answered(operate(run, operation.__name__.rstrip("_"), left, right))
    if operation is operator.mul:
        for sequence, times in ((left, right), (right, left)):
            if is_a(sequence, list, tuple) and is_integer(times):
                return sequences.repeated(run, sequence, times)
    if isinstance(left, Unknown):
        return run.split(left, lambda one: binary(run, operation, one, right))
    if isinstance(right, Unknown):
        return run.split(right, partial(binary, run, operation, left))
    if operation is operator.add and any(is_a(left, kind) and is_a(right, kind) for kind in (list, tuple)):
        return sequences.joined(run, left, right)
    if operation in sets.LOGIC and is_a(left, set, frozenset) and is_a(right, set, frozenset):
        return sets.operate(sets.LOGIC[operation], run, left, right)
    if operation in sets.LOGIC and any(is_set_like(side) for side in (left, right)):
        return sets.of_views(sets.LOGIC[operation], run, left, right)
    if is_a(left, Counter) and is_a(right, Counter):
        return _by_counter(run, operation.__name__, left, right)
    if operation is operator.or_ and _is_plain_dict(left) and _is_plain_dict(right):
        dicts.update(run, union := dicts.copy(run, left), right)
        return union
    return _of_flat(run, operation, left, right)


def is_set_like(value: Any) -> bool:
    return isinstance(value, DictView) and value.part != "values"


def _is_plain_dict(value: Any) -> bool:
    return is_a(value, dict) and not is_a(value, Counter, defaultdict, ReadOnlyMapping)


def _by_counter(run: Flow, name: str, *operands: Any) -> Any:
    """A Counter's operators are written in Python, so they are followed like any other code."""
    if not (method := vars(Counter).get(f"__{name.rstrip('_')}__")):
        raise Declined("it cannot follow this use of a Counter")
    return run.call(method, *operands)


def _of_flat(run: Flow, operation: Operator, left: Any, right: Any) -> Any:
    if has_numpy(left, right):
        if operation in LINEAR and is_int64_pair(left, right):
            whole = _of_flat(run, operation, as_int(left), as_int(right))
            if fits(whole):
                return mapped(whole, np.int64)
        elif operation is operator.mod and type(right) is int and right > 0 and is_int64_pair(left, right):
            return mapped(_of_flat(run, operation, as_int(left), right), np.int64)
    elif isinstance(left, Unknown) or isinstance(right, Unknown):
        if is_integer(left) or is_integer(right):
            left, right = as_integer(run, left), as_integer(run, right)
        unknown = isinstance(left, Unknown) or isinstance(right, Unknown)
        if unknown and is_integer(left) and is_integer(right):
            answer = arithmetic.calculate(run.space, operation, left, right)
            if answer is not None:
                return answer
    if operation is operator.mod and kinds_of(left) & {str, bytes}:
        printable(right)
    return apply(run, operation, left, right)


def in_place(run: Flow, operation: Operator, left: Any, right: Any) -> Any:
    """As in `left += right`."""
    if object_class(left):
        return answered(operate(run, operation.__name__.rstrip("_"), left, right, in_place=True))
    if isinstance(left, Box) and (may_be_object(right) or has_numpy(right)):
        raise Declined("it changes a container by an object or a NumPy value; use extend or update")
    if isinstance(left, Unknown) and not left.plain:
        return run.split(left, lambda one: in_place(run, operation, one, right))
    if is_a(left, list) and operation is operator.add:
        sequences.extend(run, left, right)
    elif is_a(left, list) and operation is operator.mul and is_integer(right):
        run.fill(left, run.content(sequences.repeated(run, left, right)))
    elif is_a(left, list, set, dict) and isinstance(right, Unknown):
        return run.split(right, partial(in_place, run, operation, left))
    elif is_a(left, set) and operation in sets.LOGIC and is_a(right, set, frozenset):
        sets.update(sets.LOGIC[operation], run, left, right)
    elif is_a(left, Counter):
        return _by_counter(run, f"i{operation.__name__}", left, right)
    elif is_a(left, dict) and operation is operator.or_:
        dicts.update(run, left, right)
    else:
        return binary(run, operation, left, right)
    return left


def unary(run: Flow, operation: Any, value: Any) -> Any:
    if object_class(value):
        return ask(run, value, operation.__name__)
    if isinstance(value, Unknown) and is_integer(value) and operation is operator.neg:
        return combine(run.space, [(-1, value)])
    return (
        _by_counter(run, operation.__name__, value) if is_a(value, Counter) else apply(run, operation, value)
    )


def get_item(run: Flow, container: Any, key: Any) -> Any:
    if isinstance(container, Unknown) and not container.plain:
        return run.split(container, lambda one: get_item(run, one, key))
    if object_class(container):
        return ask(run, container, "getitem", key)
    if is_a(container, dict):
        return dicts.look_up(run, container, key)
    if is_a(container, list, tuple):
        return sequences.get(run, container, as_index(key))
    if is_enum(container):
        return apply(run, partial(operator.getitem, container), key)
    if type(key) is slice:
        return apply(
            run, lambda whole, *bounds: whole[slice(*bounds)], container, key.start, key.stop, key.step
        )
    return apply(run, operator.getitem, container, key)


def set_item(run: Flow, container: Any, key: Any, value: Any) -> None:
    if isinstance(container, Unknown):
        run.split(container, lambda one: set_item(run, one, key, value))
    elif object_class(container):
        ask(run, container, "setitem", key, value)
    else:
        _editor(run, container).put(run, container, as_index(key) if is_a(container, list) else key, value)


def delete_item(run: Flow, container: Any, key: Any) -> None:
    run.split(container, lambda one: _editor(run, one).delete(run, one, key))


def _editor(run: Flow, container: Any) -> Any:
    if is_a(container, list, dict):
        return sequences if is_a(container, list) else dicts
    if is_flat(container) or isinstance(container, Box | tuple):
        run.throw(TypeError)
    raise Declined(f"it changes a {type(container).__name__}")


def contains(run: Flow, container: Any, value: Any) -> Any:
    if isinstance(container, Unknown) and not container.plain:
        return run.split(container, lambda one: contains(run, one, value))
    if special(container, "contains"):
        return flag(run, truth(run, ask(run, container, "contains", value)))
    if object_class(container):
        return find(run, container, partial(equal, run, value))
    if isinstance(container, LongText) and type(value) is str and certain(container.entries):
        return text.contains(run, container, value)
    if is_enum(container):
        return apply(run, lambda plain: plain in container, value)
    if isinstance(container, DictView) and container.part == "keys":
        container = container.box
    elif is_set_like(container):
        value = flat(run, value)  # Python hashes the key
    if is_a(container, dict):
        return dicts.contains(run, container, value)
    if is_a(container, set, frozenset):
        return sets.contains(run, container, value)
    if isinstance(container, Stream):
        return find(run, container, partial(equal, run, value))
    if isinstance(container, LongText):
        container = flat(run, container)
    if is_flat(container) and (is_flat(value) or not is_a(container, tuple)):
        return apply(run, operator.contains, container, value)
    return sequences.contains(run, entries_of(run, container, in_order=False), value)


def find(run: Flow, iterable: Any, test: Any) -> Any:
    """Whether any item passes the test. An iterator is used only as far as the first that does."""

    def search(ends: list[PathEnd]) -> bool:
        each(run, iterable, lambda item: run.fork(truth(run, test(item)), partial(run.leave, ends, True)))
        return False

    return run.gather(search)


def length(run: Flow, value: Any, /) -> Any:
    if isinstance(value, Unknown) and value.kinds == {tuple}:
        return mapped(value, len)
    if isinstance(value, Unknown) and not value.plain:
        return run.split(value, partial(length, run))
    if object_class(value):
        size = ask(run, value, "len", gives=int)
        run.throw_if(where(run.space, size, (0).__gt__), ValueError)
        run.throw_if(where(run.space, size, sys.maxsize.__lt__), OverflowError)
        return size
    if isinstance(value, Box | DictView | LongText):
        entries = value.entries if isinstance(value, LongText) else stored(run, value)
        return count_of(run, (guard for guard, _ in entries))
    return len(value) if type(value) is tuple or is_enum(value) else apply(run, len, value)

"""Truth, equality and order, as Python defines them."""

import dataclasses
import operator
from collections import Counter
from collections.abc import Callable
from functools import partial
from types import NoneType
from typing import Any

import numpy as np

from hatlab.runtime.errors import Declined
from hatlab.symbolic import arithmetic
from hatlab.symbolic.bits import Bits
from hatlab.symbolic.python.contents import Box, DictView, Entries, check_class_known, is_a, packed
from hatlab.symbolic.python.flow import Flow, PathEnd
from hatlab.symbolic.python.instances import (
    METACLASSES,
    Array,
    answered,
    ask,
    is_generated,
    object_class,
    operate,
    special,
)
from hatlab.symbolic.python.plain import apply
from hatlab.symbolic.python.scalars import NUMBERS, WHOLE, as_int, has_numpy
from hatlab.symbolic.space import Condition
from hatlab.symbolic.values import Unknown, either, is_enum, is_flat, is_integer, is_plain, kinds_of, mapped

_RELATIONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_FAMILIES = ((list,), (tuple,), (set, frozenset), (dict,))


def flag(run: Flow, condition: Condition) -> Any:
    return either(run.space, condition, True, False)


def truth(run: Flow, value: Any) -> Condition:
    space = run.space
    if isinstance(value, Unknown):
        if isinstance(value, Bits):
            return space.any_of(value.bits)
        if arithmetic.is_long(value):
            return ~truth(run, arithmetic.equal(space, value, 0))
        if value.plain:
            return value.truth
        return truth(run, run.split(value, lambda each: flag(run, truth(run, each))))
    if isinstance(value, Box | DictView):
        return space.any_of(guard for guard, _ in stored(run, value))
    if type(value) is tuple or is_plain(value):
        return space.true if value else space.false
    if special(value, "bool"):
        return truth(run, ask(run, value, "bool", gives=bool))
    if object_class(value):
        return truth(run, run.call(len, value)) if special(value, "len") else space.true
    raise Declined(f"it tests the truth of a {type(value).__name__}")


def negation(run: Flow, value: Any) -> Any:
    if kinds_of(value) == {bool}:
        return mapped(value, operator.not_)
    return flag(run, ~truth(run, value))


def as_integer(run: Flow, value: Any) -> Any:
    """For arithmetic with an integer. A move that may be a pass is an integer wherever that succeeds."""
    if isinstance(value, Unknown) and NoneType in value.kinds and value.kinds <= {int, bool, NoneType}:
        run.throw_if(value.where(lambda each: each is None), TypeError)
        return mapped(value, lambda each: 0 if each is None else each)
    if any(map(is_enum, kinds := kinds_of(value))) and all(issubclass(kind, int) for kind in kinds):
        return (
            mapped(value, lambda each: each if type(each) is bool else int(each)) if is_flat(value) else value
        )
    return value


def equal(run: Flow, left: Any, right: Any) -> Any:
    """As a container compares its items: the answer is a bool, and an object equals itself."""
    if has_numpy(left, right):
        return _equal_to_numpy(run, left, right)
    if is_flat(left) and is_flat(right):
        return arithmetic.equal(run.space, left, right)
    if isinstance(left, Unknown):
        return run.split(left, lambda each: equal(run, each, right))
    if isinstance(right, Unknown):
        return run.split(right, partial(equal, run, left))
    if type(left) in METACLASSES and type(right) in METACLASSES:
        return left is right
    if object_class(left) or object_class(right):
        return _equal_objects(run, left, right)
    family = _family(left)
    if family != _family(right):
        return False
    if family == (dict,):
        check_class_known(left, right)
        return flag(run, _same_pairs(run, left, right))
    if family == (set, frozenset):
        return flag(run, _subset(run, left, right) & _subset(run, right, left))
    return _lexicographic(run, operator.eq, left, right)


def _equal_to_numpy(run: Flow, left: Any, right: Any) -> Any:
    kinds = kinds_of(left) | kinds_of(right)
    if kinds <= WHOLE:
        return arithmetic.equal(run.space, as_int(left), as_int(right))
    if not kinds <= NUMBERS | {NoneType}:
        raise Declined("it compares a NumPy number with something else; use int() on it")
    return apply(run, lambda one, other: bool(one == other), left, right)


def _equal_objects(run: Flow, left: Any, right: Any) -> Any:
    """Python may ask either side, and more or less often, so neither may matter."""

    def both_ways() -> list[Condition]:
        return [truth(run, _relation(operator.eq, run, *pair)) for pair in ((left, right), (right, left))]

    if left is right:
        return True
    found = run.on_trial(both_ways)
    if not found or run.can(found[0] ^ found[1]):
        raise Declined(
            "it cannot follow __eq__ of these objects within a container; compare their attributes"
        )
    return flag(run, found[0])


def compared_fields(run: Flow, record: Any, kind: Any) -> tuple[Any, ...]:
    """Those of a dataclass. Versions of Python compare them in ways that differ for objects and NumPy."""
    values = tuple(run.call(getattr, record, each.name) for each in dataclasses.fields(kind) if each.compare)
    if has_numpy(*values) or any(
        (object_class(one) and not is_generated(special(one, "eq")))
        or (isinstance(one, Unknown) and not one.plain)
        for one in values
    ):
        raise Declined("it compares dataclasses that hold objects; compare their fields")
    return values


def in_order_of_fields(run: Flow, value: Any) -> tuple[Any, ...]:
    """What an object is sorted by, if its class is sure to give a total order."""
    kind = object_class(value)
    if not kind or not all(
        is_generated(vars(kind).get(f"__{name}__")) for name in ("eq", "lt", "gt", "le", "ge")
    ):
        raise Declined("it puts objects in order; give a key, such as key=lambda each: each.score")
    return compared_fields(run, value, kind)


def _relation(operation: Any, run: Flow, left: Any, right: Any) -> Any:
    """A comparison as the program writes it."""
    for side in (left, right):
        if isinstance(side, Unknown) and not side.plain and not side.kinds <= {Box, tuple}:
            if side is left:
                return run.split(left, lambda one: _relation(operation, run, one, right))
            return run.split(right, partial(_relation, operation, run, left))
    if object_class(left) or object_class(right):
        answer = operate(run, operation.__name__, left, right)
        if operation in (operator.eq, operator.ne) and type(NotImplemented) in kinds_of(answer):
            by_identity = (left is right) == (operation is operator.eq)
            return run.split(answer, lambda one: by_identity if one is NotImplemented else one)
        return answered(answer)
    if has_numpy(left, right):
        kinds = kinds_of(left), kinds_of(right)
        if kinds[0] | kinds[1] <= WHOLE - {np.bool_} and any(not each & {int, bool} for each in kinds):
            return mapped(_relation(operation, run, as_int(left), as_int(right)), np.bool_)
        return apply(run, operation, left, right)
    if operation in (operator.eq, operator.ne):
        same = equal(run, left, right)
        return same if operation is operator.eq else negation(run, same)
    if operation in (operator.lt, operator.le):
        return ordered(run, operation, left, right)
    return ordered(run, operator.lt if operation is operator.gt else operator.le, right, left)


def ordered(run: Flow, operation: arithmetic.Operator, left: Any, right: Any) -> Any:
    """`left < right` or `left <= right`."""
    if is_flat(left) and is_flat(right):
        if is_integer(left) or is_integer(right):
            left, right = as_integer(run, left), as_integer(run, right)
        if is_integer(left) and is_integer(right):
            return arithmetic.compare(run.space, operation, left, right)
        return apply(run, operation, left, right)
    if isinstance(left, Unknown):
        return run.split(left, lambda each: ordered(run, operation, each, right))
    if isinstance(right, Unknown):
        return run.split(right, partial(ordered, run, operation, left))
    if has_numpy(left, right):
        return apply(run, operation, left, right)
    if object_class(left) and object_class(left) is object_class(right):
        left, right = in_order_of_fields(run, left), in_order_of_fields(run, right)
    family = _family(left)
    if family != _family(right):
        run.throw(TypeError)
    if family == (dict,):
        if not left.kind is right.kind is Counter:
            raise Declined("it puts dicts in order")
        return run.call(getattr(Counter, f"__{operation.__name__}__"), left, right)
    if family == (set, frozenset):
        proper = ~_subset(run, right, left) if operation is operator.lt else run.space.true
        return flag(run, _subset(run, left, right) & proper)
    return _lexicographic(run, operation, left, right)


def identical(run: Flow, left: Any, right: Any) -> Any:
    for one, other in ((left, right), (right, left)):
        if one is None or type(one) in (bool, *METACLASSES) or is_enum(type(one)):
            return type(one) in kinds_of(other) and mapped(other, partial(operator.is_, one))
        if isinstance(one, Unknown) and all(map(is_enum, one.kinds)):
            return run.split(one, partial(identical, run, other))
    is_object = _is_object_or_none(left) or _is_object_or_none(right)
    if is_object and (left is right or Array not in kinds_of(left) & kinds_of(right)):
        return run.split(left, lambda one: mapped(right, partial(operator.is_, one)))
    changeable = is_a(left, list, set, dict) and is_a(right, list, set, dict)
    if changeable and (left is right or not (left.fixed and right.fixed)):  # a cache may have made both
        return left is right
    raise Declined("'is' here depends on how Python stores its values; use ==")


def _is_object_or_none(value: Any) -> bool:
    options = value.table.values() if isinstance(value, Unknown) else [value]
    return all(one is None or object_class(one) for one in options)


COMPARISONS: dict[Any, Callable[[Flow, Any, Any], Any]] = {
    **{each: partial(_relation, each) for each in _RELATIONS},
    operator.is_: identical,
    operator.is_not: lambda run, left, right: negation(run, identical(run, left, right)),
}


def _family(value: Any) -> tuple[type, ...]:
    if isinstance(value, DictView) and value.part == "keys":
        return set, frozenset
    for family in _FAMILIES:
        if is_a(value, *family):
            return family
    if not is_plain(value):
        raise Declined(f"it compares a {type(value).__name__}")
    return ()


def stored(run: Flow, value: Any) -> Entries:
    """The entries of a container. A set's members and a dict's keys come in no particular order."""
    if isinstance(value, Box | DictView):
        entries: Entries = run.content(value if isinstance(value, Box) else value.box).entries
        return entries
    return tuple((run.space.true, item) for item in value)


def _subset(run: Flow, left: Any, right: Any) -> Condition:
    guards = {key: guard for guard, key in stored(run, right)}
    return run.space.all_of(~guard | guards.get(key, run.space.false) for guard, key in stored(run, left))


def _same_pairs(run: Flow, left: Box, right: Box) -> Condition:
    space, same = run.space, []
    slots, other_slots = run.content(left).slots, run.content(right).slots
    for key in {**slots, **other_slots}:
        (here, value), (there, other) = (each.get(key, (space.false, 0)) for each in (slots, other_slots))
        same.append(truth(run, equal(run, value, other)))
        if not left.kind is right.kind is Counter:  # to which a missing key is a count of 0
            same.append(here.equiv(there))
    return space.all_of(same)


def _lexicographic(run: Flow, operation: arithmetic.Operator, left: Any, right: Any) -> Any:
    space = run.space
    sides = [[*packed(space, stored(run, side)), (space.false, None)] for side in (left, right)]

    def walk(ends: list[PathEnd]) -> None:
        def step(here: Condition, one: Any, there: Condition, other: Any) -> None:
            def by_length() -> None:
                run.leave(ends, apply(run, operation, flag(run, here), flag(run, there)))

            def by_item() -> None:
                run.leave(ends, operation is not operator.eq and ordered(run, operation, one, other))

            run.fork(~(here & there), by_length)
            run.fork(~truth(run, equal(run, one, other)), by_item)

        for first, second in zip(*sides, strict=False):
            step(*first, *second)

    return run.gather(walk)

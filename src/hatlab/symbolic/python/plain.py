"""Evaluation by case splitting: Python itself runs an operation on each value that its arguments can take."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from hatlab.runtime.errors import Declined
from hatlab.symbolic.python.contents import Box, Entries, ListContent, LongText, SetContent, class_of, is_a
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.instances import object_class
from hatlab.symbolic.space import Condition, Space
from hatlab.symbolic.values import (
    MOST_CASES,
    Case,
    Unknown,
    cases_of,
    choice,
    is_flat,
    is_plain,
    lookup,
    too_many_cases,
    value_at,
)


def apply(run: Flow, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call `function` on every case of its arguments. It must have no effects, and return plain values."""
    arguments = tuple(flat(run, argument) for argument in arguments)
    roots = {argument.root for argument in arguments if isinstance(argument, Unknown)}
    if not roots:
        return _checked(attempt(run, function, *arguments))
    if len(roots) > 1:
        together = choice(run.space, _combinations(run.space, arguments))
        return apply(run, lambda values: function(*values), together)
    [root] = roots
    table, errors = {}, dict[type[Exception], list[int]]()
    for key in root.domain:
        try:
            table[key] = function(*[value_at(argument, key) for argument in arguments])
        except (MemoryError, RecursionError):
            raise
        except Exception as error:
            errors.setdefault(type(error), []).append(key)
    for kind, keys in errors.items():
        run.throw_if(root.among(keys), kind)
    if not table:
        run.throw(next(iter(errors)))
    some = next(iter(table.values()))  # stands in where the program has stopped
    return lookup(root, {key: _checked(table.get(key, some)) for key in root.domain})


def attempt(run: Flow, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """One call, whose exception becomes the program's own."""
    try:
        return function(*arguments, **keywords)
    except (MemoryError, RecursionError, Declined):
        raise
    except Exception as error:
        run.throw(type(error))


def _checked(value: Any) -> Any:
    # A NaN is found in a list by identity, which is not kept here.
    if type(value) is not int and (not is_plain(value) or value != value):
        raise Declined(f"it cannot follow this {type(value).__name__}")
    return value


def flat(run: Flow, value: Any) -> Any:
    """An immutable value as a table of plain values. A tuple of unknowns becomes one unknown tuple."""
    if is_flat(value):
        return value
    if isinstance(value, Unknown):
        return flat(run, run.split(value, partial(flat, run)))  # tuples merge part by part
    if type(value) is tuple:
        return apply(run, lambda *parts: parts, *value)
    if isinstance(value, LongText):
        return apply(run, "".join, flat_entries(run, value.entries))
    kind = object_class(value) or class_of(value)
    if isinstance(value, Box) and kind in (tuple, frozenset):
        return frozen(run, value)
    raise Declined(f"it cannot follow this use of a {kind.__name__}; use numbers, text or tuples here")


def frozen(run: Flow, box: Box) -> Any:
    """A list as a flat tuple, or a set as a flat frozenset."""
    content = run.content(box)
    return flat_entries(run, content.entries, frozenset if isinstance(content, SetContent) else tuple)


def flat_entries(run: Flow, entries: Entries, kind: type = tuple) -> Any:
    space = run.space
    cases: list[Case] = [((), space.true)]
    for guard, item in entries:
        options = [((each,), at & guard) for each, at in cases_of(space, flat(run, item))]
        cases = _extended(space, cases, [*options, ((), ~guard)])
    return choice(space, [(kind(items), at) for items, at in cases])


def _combinations(space: Space, values: Sequence[Any]) -> list[Case]:
    cases: list[Case] = [((), space.true)]
    for value in values:
        cases = _extended(space, cases, [((each,), at) for each, at in cases_of(space, value)])
    return cases


def _extended(space: Space, cases: list[Case], options: list[tuple[Any, Condition]]) -> list[Case]:
    space.keep_time()
    if len(cases) * len(options) > 20 * MOST_CASES:
        raise too_many_cases()
    longer = [
        (items + more, both)
        for more, there in options
        if there.satisfiable()
        for items, at in cases
        if (both := at & there).satisfiable()
    ]
    if len(longer) > MOST_CASES:
        raise too_many_cases()
    return longer


def printable(value: Any) -> Any:
    """The value itself. A set is declined, because its text shows an order that is not tracked here."""
    for each in value.table.values() if isinstance(value, Unknown) else [value]:
        if is_a(each, frozenset):
            raise Declined("it turns a set into text")
        if isinstance(each, Box) and isinstance(each.fixed, ListContent):
            each = tuple(item for _, item in each.fixed.entries)
        for part in each if type(each) is tuple else ():
            printable(part)
    return value

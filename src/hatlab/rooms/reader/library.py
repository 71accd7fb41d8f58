"""Summaries of the listed library functions and methods: what each may return, and what it changes.

Printing and logging count as pure. A protocol cannot read its output back, so that may show an address.
"""

import functools
import heapq
import itertools
import logging
import math
import operator
import sys
from collections import Counter, defaultdict
from enum import Enum
from types import GeneratorType
from typing import Any, cast

from hatlab.rooms.reader import listed
from hatlab.rooms.reader.constants import LOGGERS
from hatlab.rooms.reader.scope import Analysis, Named
from hatlab.rooms.reader.values import (
    BOOL,
    CATCHERS,
    INT,
    NONE,
    NOTHING,
    REAL,
    TEXT,
    AbstractBox,
    AbstractPartial,
    AbstractSuper,
    Known,
    Method,
    Possible,
    Self,
    boxes,
    classes,
    is_a,
    not_understood,
    one,
    union,
    without_self,
)
from hatlab.runtime.usercode import is_users


def arithmetic(reader: Analysis, operands: Possible, keeps_bools: bool = False) -> Possible:
    """What an operator makes of these: a number, a word, or a new collection of the same items."""
    found = without_self(operands) & (REAL | TEXT | (BOOL if keeps_bools else NOTHING))
    found |= INT if operands & (INT if keeps_bools else INT | BOOL) else NOTHING
    found |= classes(operands)
    items = union(map(reader.held, boxes(operands)))
    for box in boxes(operands):
        if is_a(box, int | str) or hasattr(box.kind, "__members__"):
            found |= one(box) | (TEXT if is_a(box, str) else INT)
        elif box.kind in (listed.VIEW, set):  # a view or a field combines with any series, even a word
            found |= reader.make(set, reader.items(operands, in_order=False))
        else:
            found |= reader.make(tuple if is_a(box, tuple) else box.kind, items)
            found |= one(box) if is_a(box, tuple) else NOTHING
    return found


def call_function(reader: Analysis, it: Any, given: list[Possible], named: dict[str, Possible]) -> Possible:
    if it is print or it in listed.LOGS:
        return write_out(reader, it, given, named)
    if it is functools.partial:
        return reader.partial(reader.site, given, named)
    if it in listed.BY_NAME:
        raise not_understood(f"the name given to {it.__name__} is not written out", "Use a dot, or an Array")
    everything = without_self(union([*given, *named.values()]))
    first, others = union(given[:1]), union([*given[1:], *named.values()])
    if "key" in named:
        reader.call(
            named["key"],
            [reader.items(first | named.get("a", NOTHING)) | (union(given) if given[1:] else NOTHING)],
        )
    if it in listed.SCALARS:
        reader.items(everything, in_order=it not in (len, bool, isinstance, any, all))
        return listed.SCALARS[it]
    if it is logging.getLogger:
        return any_logger()
    if it is cast:
        return others
    if it is operator.itemgetter:
        return one(Method("itemgetter", None))
    if it is hash:
        if not all(x in (int, bool) or _is_plain_tuple(x) for x in reader.within(everything)):
            raise not_understood(
                "this hash may differ from run to run", "Hash only integers, or tuples of them"
            )
        return INT
    if it in listed.HEAPS:
        for heap in first:
            if isinstance(heap, AbstractBox) and heap.origin in reader.fields:
                raise not_understood("heapq passes by the checks of an array", "Work on a list(...) of it")
            reader.change(heap, others)
        return reader.items(first) if it is heapq.heappop else NONE
    if it in listed.TEXTS:
        return reader.text(everything)
    if it in listed.OPERATORS:
        return arithmetic(reader, everything) | arithmetic(reader, everything, keeps_bools=True)
    if it in listed.ARITHMETIC:
        terms = reader.items(first) | others | INT if it in (sum, math.prod) else everything
        found = arithmetic(reader, terms) | (others if it in (sum, math.prod) else NOTHING)
        found = INT if it is round and not others else found | (REAL if it is pow else NOTHING)
        return reader.make(tuple, found) if it is divmod else found
    if it is range:
        return reader.make(range, INT)
    if it in listed.COLLECTIONS:
        items = reader.items(
            first | named.get("iterable", NOTHING) | named.get("source", NOTHING), it not in (set, frozenset)
        )
        return reader.make(it, INT if it in (bytes, bytearray) else items)
    if it in (min, max) and given[1:]:
        return union(given)
    if it in (sorted, min, max):
        items = reader.items(first, in_order=False)
        if not (items <= INT or items <= TEXT):  # else ties cannot be told apart
            reader.items(first)
        return reader.make(list, items) if it is sorted else items | named.get("default", NOTHING)
    if it is next:
        reader.add(CATCHERS, NOTHING if others else one(StopIteration))
        return reader.items(first) | others
    if it in listed.MAPPINGS:
        [made] = reader.make(it, reader.call(first, []) if it is defaultdict else NOTHING)
        _update(reader, made, union(given[it is defaultdict :]), named)
        return one(made)
    return reader.make(GeneratorType, _stream(reader, it, given, named))


def _is_plain_tuple(thing: object) -> bool:
    return is_a(thing, tuple) and not is_a(thing, Enum)


def _stream(reader: Analysis, it: Any, given: list[Possible], named: dict[str, Possible]) -> Possible:
    everything = union([*given, *named.values()])
    if it in listed.STREAMS and not (it is iter and given[1:]):
        return reader.items(everything)
    if it in listed.ROWS:
        return reader.make(tuple, reader.items(everything) | (INT if it is enumerate else NOTHING), "row")
    if it is itertools.zip_longest:
        return reader.make(tuple, reader.items(union(given)) | named.get("fillvalue", NONE), "row")
    if it in (itertools.count, itertools.repeat):
        return everything | INT
    if it is map and given:
        return reader.call(given[0], [reader.items(each) for each in given[1:]])
    if it in listed.SIEVES and len(given) == 2:
        reader.call(given[0], [items := reader.items(given[1])])
        return items
    if it is itertools.accumulate and len(given) == 1 and "func" not in named:
        items = reader.items(given[0]) | union(named.values())
        return items | arithmetic(reader, items)
    if it is itertools.accumulate and len(given) == 2 and not named:
        return reduce(reader, given[::-1])
    raise not_understood(f"this use of {getattr(it, '__name__', 'a stream')} is not known to be pure")


def reduce(reader: Analysis, given: list[Possible]) -> Possible:
    items, total = reader.items(union(given[1:2])), (reader.site, "total")
    reader.add(total, union(given[2:]) if given[2:] else items)
    reader.add(total, reader.call(union(given[:1]), [reader.get(total), items]))
    return reader.get(total)


def call_method(
    reader: Analysis, owner: Any, name: str, given: list[Possible], named: dict[str, Possible]
) -> Possible:
    everything = without_self(union([*given, *named.values()]))
    if is_a(owner, bytes | bytearray) and (name in ("join", "split") or listed.ANSWERS.get(name) == TEXT):
        raise not_understood(f"{name} of bytes is not among what hatlab reads", "Use words or lists")
    if name in listed.ANSWERS:
        return listed.ANSWERS[name]
    if name in ("encode", "to_bytes", "decode", "from_bytes"):
        reader.items(everything)
        return {"decode": TEXT, "from_bytes": INT}.get(name) or reader.make(bytes, INT)
    if name in ("join", "split"):
        reader.items(everything)
        return TEXT if name == "join" else reader.make(list, TEXT)
    if name == "itemgetter":
        return reader.items(everything) | reader.make(tuple, reader.items(everything))
    if name == "from_iterable":
        return reader.make(GeneratorType, reader.items(reader.items(everything)))
    if name == "fromkeys":
        return reader.make(dict, reader.items(union(given[:1])) | (union(given[1:]) if given[1:] else NONE))
    assert isinstance(owner, AbstractBox)
    held = reader.held(owner)
    if name == "_replace":
        [copy] = reader.make(owner.kind, held)
        for part in owner.kind._fields:
            reader.put(copy, reader.held(owner, part) | named.get(part, NOTHING), part)
        return one(copy)
    if name in listed.COPIES:
        return reader.make(owner.kind, held | reader.items(everything, in_order=False))
    if name == "total":
        return INT | arithmetic(reader, held)
    if name in ("most_common", "elements"):
        return (
            reader.make(GeneratorType, held)
            if name == "elements"
            else reader.make(list, reader.make(tuple, held, "row"))
        )
    if name in ("keys", "values", "items"):
        return reader.make(listed.VIEW, reader.make(tuple, held, "row") if name == "items" else held)
    if name in listed.MERGES and is_a(owner, dict):
        _update(reader, owner, union(given), named)
    elif name in listed.MERGES:
        reader.change(owner, reader.items(everything, in_order=owner.kind is not set))
    elif name in listed.CHANGES:
        reader.change(owner, everything if name in listed.STORES else NOTHING)
        if name == "setdefault" and not given[1:]:
            reader.change(owner, NONE)
    if "key" in named:
        reader.call(named["key"], [held])
    if name in ("get", "pop", "popleft", "setdefault"):
        return reader.items(one(owner)) | union(given[1:]) | (NONE if name == "get" else NOTHING)
    return NONE


def _update(reader: Analysis, mapping: AbstractBox, source: Possible, named: dict[str, Possible]) -> None:
    """From another mapping, or a series of pairs. A Counter adds up the items of a series instead."""
    dicts = frozenset(box for box in boxes(source) if is_a(box, dict))
    entries = reader.items(dicts) | union(TEXT | value for value in named.values())
    if mapping.kind is Counter:
        reader.change(mapping, INT | entries | reader.items(source))
        reader.change(mapping, arithmetic(reader, entries | reader.held(mapping)) if entries else NOTHING)
    else:
        reader.change(mapping, entries | reader.items(reader.items(source - dicts)))


def write_out(reader: Analysis, to: Any, given: list[Possible], named: Named) -> Possible:
    """`to` is `print`, a logger, or one of the functions that log to the root."""
    if to is not print:
        _check_logger(to if isinstance(to, logging.Logger) else logging.root)
        if named:
            raise not_understood("logging with keywords is not among what hatlab reads", "Leave them out")
    if not all(isinstance(each, Known) and listed.is_listed(each.it) for each in named.get("file", NOTHING)):
        raise not_understood("this file may remember what is printed", "Leave out file=")
    show(reader, union(given))
    return NONE


def show(reader: Analysis, value: Possible) -> None:
    if any(
        isinstance(each, Self | AbstractSuper | Method | AbstractPartial) for each in reader.within(value)
    ):
        reader.show_prisoner()


def any_logger() -> Possible:
    """The root stands for them all, since each has been checked."""
    if logging.getLoggerClass() is not logging.Logger:
        raise not_understood("loggers are of another class", "Use print")
    for logger in logging.root.manager.loggerDict.values():
        _check_logger(logger if isinstance(logger, logging.Logger) else None)
    return one(Known(id(logging.root), logging.root))


def is_writer(thing: object) -> bool:
    if isinstance(thing, Method):
        return isinstance(thing.owner, Known) and type(thing.owner.it) in LOGGERS
    return isinstance(thing, Known) and any(thing.it is each for each in (print, *listed.LOGS))


def _check_logger(logger: logging.Logger | None) -> None:
    while logger:
        parts: list[object] = [logger, *logger.filters]
        for handler in logger.handlers:
            parts += [handler, *handler.filters, handler.formatter, getattr(handler, "stream", None)]
        if any(map(_is_users, parts)):
            raise not_understood("this logger runs code of your own", "Use print, or logging's own handlers")
        logger = logger.parent


def _is_users(part: object) -> bool:
    if callable(part) or type(part).__module__ in ("builtins", "_io"):
        return callable(part)
    file = getattr(sys.modules.get(type(part).__module__), "__file__", None)
    return file is None or is_users(file)

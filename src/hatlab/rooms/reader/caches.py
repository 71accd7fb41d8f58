"""Checks that a `functools` cache cannot be observed: equal keys are identical, and results never change."""

import gc
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from types import GeneratorType, NoneType
from typing import Any

from hatlab.rooms.reader.attributes import find
from hatlab.rooms.reader.constants import is_generated
from hatlab.rooms.reader.scope import Analysis, Function, Named
from hatlab.rooms.reader.values import (
    BOOL,
    SELF,
    AbstractBox,
    AbstractPartial,
    Known,
    Method,
    Possible,
    Self,
    boxes,
    is_a,
    not_understood,
    one,
    shared,
    union,
)
from hatlab.rooms.rules.prisoner import Prisoner

CACHES = "caches"
"""Where the heap notes each cache that is used."""


def call(reader: Analysis, cache: Any, given: list[Possible], named: Named) -> Possible:
    reader.add(CACHES, one(Known(id(cache), cache)))
    if any(SELF & each for each in (*given, *named.values())):
        reader.add(Self, one(Self(False)))  # if it shows them, it does so only once
        hooks = [find(reader.protocol.bound.__mro__, name) for name in ("__hash__", "__eq__")]
        if not all(map(is_generated, hooks)):
            raise not_understood("this cache hashes self, by code of your own", "Use a cached_property")
    given = [frozenset(Self(False) if isinstance(x, Self) else x for x in each) for each in given]
    _check_keys(reader, cache, given, named)
    result = reader.call(reader.constants.read(cache.__wrapped__, "the cached function"), given, named)
    for each in reader.within(result):
        if is_a(each, GeneratorType | defaultdict) or isinstance(
            each, Function | Method | AbstractPartial | Self
        ):
            raise not_understood("this cache keeps something that can change", "Return a tuple or a dict")
    return shared(result)


def check_entries(reader: Analysis) -> None:
    """What a cache holds already was put there by code that has not been read, and may have been changed."""
    for known in reader.get(CACHES):
        cache = known.it
        if code := getattr(cache.__wrapped__, "__code__", None):
            reader.line = code.co_filename, code.co_firstlineno
        for given, named in list(_calls_held(cache)):
            if any(isinstance(each, Prisoner) and type(each) is not reader.protocol.bound for each in given):
                continue  # no visit can ask for it
            keys = [_key(reader, cache, *pair) for pair in enumerate(given)]
            _check_keys(
                reader, cache, keys, {name: _key(reader, cache, name, x) for name, x in named.items()}
            )
            if not _is_fresh(cache, given, named):
                raise not_understood(
                    f"{cache.__name__} has cached something that it would not return now",
                    "Change a copy, or drop the cache",
                )


def _key(reader: Analysis, cache: Any, position: int | str, it: object) -> Possible:
    if isinstance(it, Prisoner):
        return one(Self(False))
    return reader.constants.read(it, f"an earlier argument of {cache.__name__}", (cache, position))


def _is_fresh(cache: Any, given: tuple[Any, ...], named: dict[str, Any]) -> bool:
    try:
        return _is_same(cache(*given, **named), cache.__wrapped__(*given, **named))
    except Exception:  # it worked once, so something has changed
        return False


def _calls_held(cache: Any) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    """A key is the arguments, then a mark with names and values in turn, then their types if it is typed."""
    [entries] = [x for x in gc.get_referents(cache) if type(x) is dict and x is not vars(cache)][-1:]
    is_typed = cache.cache_parameters()["typed"]
    for entry in entries:
        key = entry if type(entry) is tuple else (entry,)
        mark = next((at for at, part in enumerate(key) if type(part) is object), None)
        if mark is None:
            yield key[: len(key) // 2] if is_typed else key, {}
        else:
            rest = key[mark + 1 :]
            rest = rest[: (len(rest) - mark) // 3 * 2] if is_typed else rest
            yield key[:mark], dict(zip(rest[::2], rest[1::2], strict=True))


def _is_same(held: Any, fresh: Any) -> bool:
    if held is fresh or type(held) is not type(fresh):
        return held is fresh
    if isinstance(held, dict):
        return _is_same([*held.items()], [*fresh.items()])
    if isinstance(held, list | tuple):
        return len(held) == len(fresh) and all(map(_is_same, held, fresh))
    return _is_same(vars(held), vars(fresh)) if hasattr(held, "__dict__") else bool(held == fresh)


def _check_keys(reader: Analysis, cache: Any, given: list[Possible], named: Named) -> None:
    for position, value in [*enumerate(given), *named.items()]:
        reader.add((cache, position), value)
        seen = reader.get((cache, position))
        if not _is_exact_key(reader, seen - BOOL if cache.cache_parameters()["typed"] else seen):
            raise not_understood(
                f"the cache of {cache.__name__} may confuse equal arguments, such as 1, True and 1.0",
                "Pass it integers, as with int(...) or with 1 << k for 2**k, or drop the cache",
            )


def _is_exact_key(reader: Analysis, value: Possible) -> bool:
    kinds = {x.kind if isinstance(x, AbstractBox) else x for x in value if not isinstance(x, Self | Known)}
    exact = (int, str, bytes, tuple, Enum, NoneType)
    if not all(isinstance(x, type) and issubclass(x, exact) for x in kinds):
        return False
    inner = union(reader.held(box) for box in boxes(value) if is_a(box, tuple))
    is_one_each = all(sum(issubclass(x, family) for x in kinds) <= 1 for family in (int, str, tuple))
    return is_one_each and Self() not in value and (inner <= value or _is_exact_key(reader, inner))

"""The functions and methods of Python's own that are known to be pure."""

import bisect
import functools
import heapq
import itertools
import logging
import math
import operator
import sys
from collections import Counter, defaultdict, deque
from fractions import Fraction
from typing import Any, cast

from hatlab.rooms.reader.values import BOOL, INT, NONE, REAL, TEXT, Possible
from hatlab.runtime.versions import MATH

VIEW: type = type({}.keys())

_WHOLE = (math.ceil, math.floor, math.trunc, math.comb, math.perm, math.factorial, math.gcd, math.lcm)
_SEARCHES = (bisect.bisect_left, bisect.bisect_right)
_TESTS = (math.isclose, math.isfinite, math.isinf, math.isnan)
_RELATIONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt, operator.not_)
_NOT_REAL = ("prod", "frexp", "modf")
SCALARS: dict[Any, Possible] = {
    **{it: REAL for name, it in MATH.items() if name not in _NOT_REAL},
    **dict.fromkeys((float, Fraction), REAL),
    **dict.fromkeys((len, int, ord, math.isqrt, operator.index, *_WHOLE, *_SEARCHES), INT),
    **dict.fromkeys((bool, any, all, isinstance, *_TESTS, *_RELATIONS), BOOL),
    print: NONE,
}
TEXTS = (str, repr, format, bin, hex, oct, chr)
ARITHMETIC = (
    operator.floordiv,
    operator.lshift,
    operator.rshift,
    operator.neg,
    abs,
    round,
    pow,
    divmod,
    sum,
    math.prod,
)
OPERATORS = (operator.add, operator.sub, operator.mul, operator.and_, operator.or_, operator.xor)
COLLECTIONS = (list, tuple, set, frozenset, deque, bytes, bytearray)
MAPPINGS = (dict, Counter, defaultdict)
BY_NAME = (getattr, hasattr, setattr)
LOG_LEVELS = ("debug", "info", "warning", "error", "critical", "log")
LOGS = tuple(getattr(logging, name) for name in LOG_LEVELS)
HEAPS = (heapq.heapify, heapq.heappush, heapq.heappop)
STREAMS = (reversed, iter, itertools.chain, itertools.islice, itertools.cycle)
SIEVES = (filter, itertools.takewhile, itertools.dropwhile, itertools.filterfalse)
ROWS = (
    zip,
    enumerate,
    itertools.product,
    itertools.combinations,
    itertools.permutations,
    itertools.pairwise,
)
_OTHERS = (range, sorted, min, max, next, map, type, super, functools.reduce, itertools.accumulate)
_LISTED: list[object] = [  # without a type, mypy takes most of a minute to find one
    *SCALARS,
    *TEXTS,
    *ARITHMETIC,
    *OPERATORS,
    *COLLECTIONS,
    *STREAMS,
    *SIEVES,
    *ROWS,
    *_OTHERS,
    *MAPPINGS,
    *BY_NAME,
    *LOGS,
    *HEAPS,
    *(hash, functools.partial, itertools.zip_longest, operator.itemgetter, logging.getLogger, cast),
]
_IDENTITIES = frozenset(map(id, [*_LISTED, itertools.count, itertools.repeat]))

ANSWERS = {
    **dict.fromkeys(("bit_length", "bit_count", "count", "index", "find", "rfind"), INT),
    **dict.fromkeys(("issubset", "issuperset", "isdisjoint", "is_integer"), BOOL),
    **dict.fromkeys(("startswith", "endswith", "isdigit", "isalpha", "isupper", "islower"), BOOL),
    **dict.fromkeys(("lower", "upper", "strip", "lstrip", "rstrip", "replace", "title", "zfill"), TEXT),
    **dict.fromkeys(("ljust", "rjust", "center", "removeprefix", "removesuffix"), TEXT),
}
STORES = ("append", "appendleft", "insert", "add", "setdefault")
_IN_ORDER = ("extend", "extendleft", "subtract")
MERGES = (*_IN_ORDER, "update", "difference_update", "intersection_update", "symmetric_difference_update")
CHANGES = (*STORES, *MERGES, "pop", "popleft", "rotate", "remove", "discard", "clear", "sort", "reverse")
COPIES = ("copy", "union", "intersection", "difference", "symmetric_difference")
_OTHER_METHODS = "get keys values items join split most_common elements total encode decode to_bytes"
METHODS = frozenset([*ANSWERS, *CHANGES, *COPIES, *_OTHER_METHODS.split()])
CLASS_METHODS = (
    (dict, "fromkeys"),
    (int, "from_bytes"),
    (int, "bit_length"),
    (int, "bit_count"),
    (itertools.chain, "from_iterable"),
)


def is_listed(it: object) -> bool:
    """The streams are only for `print`: nothing else can be done with them."""
    return id(it) in _IDENTITIES or it is sys.stdout or it is sys.stderr

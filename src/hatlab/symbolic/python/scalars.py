"""Tests and conversions that let the interpreter treat NumPy's integer scalars as Python's own integers.

Otherwise a scalar is a plain value, and NumPy itself does the operation on each case.
"""

import operator
from typing import Any

import numpy as np

from hatlab.symbolic.values import NUMPY_SCALARS, bounds_of, kinds_of, mapped

WHOLE = frozenset({int, bool, *(kind for kind in NUMPY_SCALARS if np.dtype(kind).kind in "biu")})
NUMBERS = NUMPY_SCALARS | {int, bool, float}
LINEAR = (operator.add, operator.sub, operator.mul)


def has_numpy(*values: Any) -> bool:
    return any(not NUMPY_SCALARS.isdisjoint(kinds_of(value)) for value in values)


def as_int(value: Any) -> Any:
    """For a value whose kinds are `WHOLE`."""
    return value if kinds_of(value) == {int} else mapped(value, int)


def as_index(value: Any) -> Any:
    return as_int(value) if has_numpy(value) and kinds_of(value) <= WHOLE - {np.bool_} else value


def fits(number: Any, kind: Any = np.int64) -> bool:
    (low, high), limits = bounds_of(number), np.iinfo(kind)
    return bool(limits.min <= low and high <= limits.max)


def is_int64_pair(left: Any, right: Any) -> bool:
    """Whether NumPy works on the two as int64 on every deal."""
    kinds = kinds_of(left), kinds_of(right)
    usual = kinds[0] | kinds[1] <= {int, bool, np.int64, np.bool_}
    return usual and {np.int64} in kinds and fits(as_int(left)) and fits(as_int(right))

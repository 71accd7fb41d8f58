"""What differs between versions of Python, and between builds of hatlab.

The standard library grows with each version, so engines take only what has been listed. From Python 3.14,
annotations are evaluated only when they are read, and that may fail, as on a name that is imported under
`TYPE_CHECKING`. So take the signature of a user's function from here, and not from `inspect`.
"""

import hashlib
import inspect
import math
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import GenericAlias
from typing import Any, get_args

CACHED = type(cache(int))
"""The class of a function under `functools.cache` or `lru_cache`."""

_MATH = """
acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh degrees dist erf erfc exp exp2 expm1
fabs factorial floor fmod frexp fsum gamma gcd hypot isclose isfinite isinf isnan isqrt lcm ldexp lgamma log
log10 log1p log2 modf nextafter perm pow prod radians remainder sin sinh sqrt tan tanh trunc ulp
"""
MATH = {name: getattr(math, name) for name in _MATH.split()}
"""The functions of `math` that every supported Python has."""

if sys.version_info >= (3, 14):
    from annotationlib import Format

    def signature(function: Callable[..., Any], follow_wrapped: bool = True) -> inspect.Signature:
        read = partial(inspect.signature, function, follow_wrapped=follow_wrapped)
        with suppress(Exception):  # an annotation is any expression
            return read(annotation_format=Format.FORWARDREF)
        return read(annotation_format=Format.STRING)

    def annotations_of(owner: Any) -> dict[str, Any]:
        with suppress(Exception):
            return inspect.get_annotations(owner, format=Format.FORWARDREF)
        return inspect.get_annotations(owner, format=Format.STRING)

else:
    signature, annotations_of = inspect.signature, inspect.get_annotations


def is_standard_class(kind: type) -> bool:
    return str(kind.__module__).partition(".")[0] in sys.stdlib_module_names


def is_alias(value: object) -> bool:
    """Whether a `type` statement made it. Python 3.11 has no such class to test for."""
    return (type(value).__module__, type(value).__name__) == ("typing", "TypeAliasType")


def without_aliases(annotation: Any) -> Any:
    """`set[int]` for `set[Color]`, after `type Color = int`. An alias that holds itself is left as it is."""
    with suppress(Exception):
        return _expanded(annotation)
    return annotation


def _expanded(annotation: Any) -> Any:
    if is_alias(annotation):
        return _expanded(annotation.__value__)
    if type(annotation) is GenericAlias:
        origin: Any = annotation.__origin__
        return GenericAlias(origin, tuple(map(_expanded, get_args(annotation))))
    return annotation


@cache
def source_digest() -> str:
    """A hash of all our source, which is the same on every system."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]

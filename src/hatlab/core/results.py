"""What every answer has in common."""

import dataclasses
import importlib.util
from collections.abc import Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import partial
from types import MappingProxyType
from typing import Any, ClassVar, Self

from hatlab.render import plotting
from hatlab.render.blocks import Block
from hatlab.render.html import as_html
from hatlab.render.words import exact_text
from hatlab.runtime.errors import InputError, LimitError, LostError
from hatlab.runtime.files import FilePath

EXACT = MappingProxyType({"json": "exact"})
"""Field metadata: an integer that JSON holds as a string, since it may have any number of digits."""

HIDDEN = MappingProxyType({"json": "hidden"})
"""Field metadata: left out of `to_dict`."""


class Result:
    """An answer. Subclasses are frozen dataclasses; exact values are `Fraction`s and estimates `float`s."""

    kind: ClassVar[str]
    derived: ClassVar[tuple[str, ...]] = ()
    """The properties that `to_dict` gives beside the fields."""

    @property
    def refuted(self) -> bool:
        """Whether a claim turned out false, for which the command exits with status 1."""
        return False

    @property
    def faulted(self) -> bool:
        """Whether a part of it met a bug in hatlab, for which the command exits with status 70."""
        return False

    def cut_short(self, error: LimitError) -> Self:
        """This answer so far as the final one, now that `error` has ended the work.

        That is sound when the fault lay with the machine, and the answer has `notes` in which to say so.
        """
        notes = getattr(self, "notes", None)
        if notes is None or not isinstance(error, LostError):
            raise error
        return dataclasses.replace(self, notes=(*notes, f"The work was cut short: {error}."))  # type: ignore[type-var]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        derived = {name: plain(getattr(self, name)) for name in self.derived}
        return {"kind": self.kind, **_fields(self), **derived}

    def plot(self, path: FilePath | None = None) -> Any:
        """This answer as a Matplotlib figure, also saved to `path` (PNG, SVG or PDF) if one is given."""
        if (figures := _beside(self, "figures")) is None:
            raise nothing_to_draw(self)
        return plotting.plot(partial(figures.draw, self), path)

    def _blocks(self) -> Sequence[Block]:
        blocks: Sequence[Block] = _beside(self, "words").describe(self)
        return blocks

    def __str__(self) -> str:
        from hatlab.render.terminal import as_text  # Rich is slow to import

        return as_text(describe(self))

    def _repr_html_(self) -> str:
        return as_html(describe(self))


def describe(result: Result) -> Sequence[Block]:
    return result._blocks()


def nothing_to_draw(result: Result) -> InputError:
    return InputError(f"a result of the kind {result.kind!r} has no picture")


def _beside(result: Result, name: str) -> Any:
    """The module `words` or `figures` that stands beside a result's class. A worker never loads either."""
    module = f"{type(result).__module__.rpartition('.')[0]}.{name}"
    return importlib.util.find_spec(module) and importlib.import_module(module)


def plain(value: object) -> Any:
    """Any value as JSON data."""
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, float) and value - value != 0:  # JSON has no infinity and no NaN
        return None
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Fraction):
        return exact_text(value)
    if isinstance(value, Result):
        return value.to_dict()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _fields(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((plain(item) for item in value), key=lambda item: (len(repr(item)), repr(item)))
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _fields(record: Any) -> dict[str, Any]:
    data = {}
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if field.metadata != HIDDEN:
            data[field.name] = exact_text(value) if field.metadata == EXACT else plain(value)
    return data

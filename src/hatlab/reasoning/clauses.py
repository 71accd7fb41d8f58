"""Sentences made of pieces: words, worlds and deals. A terminal prints them all, and a page draws some."""

import dataclasses
import reprlib
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice

from hatlab.core.results import HIDDEN
from hatlab.hats.rules.game import Deal
from hatlab.runtime.errors import brief

_MOST_PARTS = 24
_LONGEST_PART = 60
_DEEPEST = 3


@dataclass(frozen=True)
class ValuePiece:
    """A world, or what someone sees of one. `text` is as Python writes it, and `parts` as people do."""

    text: str = field(metadata=HIDDEN)
    parts: tuple[str, ...]
    is_world: bool

    @classmethod
    def of(cls, value: object, is_world: bool = False) -> "ValuePiece":
        return cls(value_text(value), parts_of(value), is_world)


@dataclass(frozen=True)
class DealPiece:
    text: str = field(metadata=HIDDEN)
    hats: Deal


@dataclass(frozen=True)
class Numbered:
    """One of a dialogue's statements."""

    number: int

    @property
    def text(self) -> str:
        return f"statement {self.number}"


@dataclass(frozen=True)
class Mind:
    """Some of the worlds that an agent holds possible, with `more` left out. Only a page shows this."""

    agent: str
    worlds: tuple[tuple[str, ...], ...]
    more: int
    text = ""


Piece = str | ValuePiece | DealPiece | Numbered | Mind
Clause = tuple[Piece, ...]


def written(clause: Clause) -> str:
    return "".join(piece if isinstance(piece, str) else piece.text for piece in clause)


def listed(things: Sequence[Clause]) -> Clause:
    """`a, b and c`."""
    joints = ["", *[", "] * (len(things) - 2), " and "]
    return tuple(piece for joint, thing in zip(joints, things, strict=False) for piece in (joint, *thing))


class _WithAttributes(reprlib.Repr):
    def repr_instance(self, x: object, level: int) -> str:
        if level <= 0 or " object at 0x" not in repr(x) or not (fields := fields_of(x)):
            return brief(x)
        parts = (f"{name}={self.repr1(part, level - 1)}" for name, part in fields.items())
        return f"{type(x).__name__}({', '.join(parts)})"


def value_text(value: object, width: int = 80) -> str:
    """A value as Python writes it, but with a plain object's attributes in place of its address."""
    if " object at 0x" not in brief(value, 1000):
        return brief(value, width)
    text = _WithAttributes().repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def fields_of(value: object) -> Mapping[object, object]:
    """Its parts by name, if they have names."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple):
        return dict(zip(getattr(value, "_fields", ()), value, strict=False))
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    has_no_words = type(value).__repr__ is object.__repr__ and type(value).__str__ is object.__str__
    return getattr(value, "__dict__", {}) if has_no_words else {}


def parts_of(value: object, depth: int = 0) -> tuple[str, ...]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if fields := fields_of(value):
        value = fields.values()
    if isinstance(value, str | bytes | Enum) or not isinstance(value, Iterable):
        return (_word(value)[:_LONGEST_PART],)
    if depth == _DEEPEST:
        return ("…",)
    parts = [" ".join(parts_of(each, depth + 1))[:_LONGEST_PART] for each in islice(value, _MOST_PARTS + 1)]
    if isinstance(value, Set):
        parts.sort(key=lambda part: (len(part), part))
    if len(parts) > _MOST_PARTS:
        parts[-1] = "…"
    return tuple(parts) or ("none",)


def _word(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "nothing", False: "no", True: "yes"}[value]
    if isinstance(value, Enum):
        return str(value.name)
    return brief(value) if isinstance(value, int) else str(value) or "“”"

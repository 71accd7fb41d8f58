"""A user's `Prisoner` class, made ready for one prison and one choice of parameters."""

import dataclasses
import random
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, partial
from typing import Any

from hatlab.rooms.rules.dice import Dice, recorded, rolling
from hatlab.rooms.rules.memory import ArraySpec, Field, Memory
from hatlab.rooms.rules.parameters import ConstantTape, ParamSpec, as_data, evaluate, settle
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.prisoner import Calendar, Prisoner
from hatlab.runtime.errors import HatlabError, InputError, brief, whole_number
from hatlab.runtime.limits import Limit
from hatlab.runtime.state import watched
from hatlab.runtime.usercode import blame, place
from hatlab.runtime.versions import annotations_of, signature, without_aliases

CELLS = Limit("array cells in all the prisoners' memories", 4_000_000, "Use a set, or fewer prisoners")

_METHODS = {"start": "index, players", "visit": "light, day, players", "dawn": "day, players"}
_KINDS: dict[str, Any] = {"bool": "bool", "int": "int", "set": "set", "list": "array"}
_BLANK = {"bool": False, "int": 0, "set": frozenset[int]()}


class Protocol:
    """`bound` is a subclass that holds the constants and guards the memory."""

    def __init__(
        self, written: type[Prisoner], prison: Prison, params: Mapping[str, Any] | None = None, name: str = ""
    ) -> None:
        self.written, self.prison, self.given = written, prison, dict(params or {})
        self.players = players = prison.players
        self.name = name or written.__name__
        with self._setting_up():
            _check_methods(written)
            self.parameters = settle(parameters_of(written), players, self.given)
            values = {"players": players} | {name: each.value for name, each in self.parameters.items()}
            self.fields, defaults = _fields(written, values)
            CELLS.check(players * sum(field.length for field in self.fields if field.kind == "array"))
            self.blank = tuple(f.freeze(f.admit(x)) for f, x in zip(self.fields, defaults, strict=True))
            self.bound = _bind(written, self.fields, values)
            self.calendar = _checked(self.thaw(self.blank).calendar, written)
            dice = random.getstate()
            rolls: list[int] = []
            self._starts = tuple(self._sample_start(index, rolls) for index in range(players))
            again = tuple(self._sample_start(index, rolls) for index in reversed(range(players)))
            if again[::-1] != self._starts or random.getstate() != dice:
                raise InputError(
                    "start must depend on nothing but the index, the players, the parameters and self.roll"
                )
            self.rolls_at_start = bool(rolls)
        if not prison.clock and self.calendar and self.calendar.dawns:
            code = getattr(written.dawn, "__code__", None) if written.dawn is not Prisoner.dawn else None
            where = place(code.co_filename, code.co_firstlineno) if code else self.name
            raise InputError(f"{where}: dawn comes on a known day, but the room has no clock")

    def __reduce__(self) -> tuple[Any, ...]:
        return Protocol, (self.written, self.prison, self.given, self.name)

    @property
    def params(self) -> dict[str, Any]:
        return {name: as_data(parameter.value) for name, parameter in self.parameters.items()}

    @property
    def starts(self) -> tuple[Memory, ...]:
        """The memories that `start` leaves. Only a protocol that does not roll there has such a thing."""
        assert not self.rolls_at_start
        return self._starts

    def started(self, dice: Dice) -> tuple[Memory, ...]:
        """The memories that `start` leaves, as each prisoner in turn rolls these dice."""
        if not self.rolls_at_start:
            return self._starts
        return tuple(self.start(index, dice) for index in range(self.players))

    def start(self, index: int, dice: Dice) -> Memory:
        try:
            return self._start(index, dice)
        except (Exception, SystemExit) as error:
            raise blame(error, f"This was at the start, for prisoner {index}.") from None

    def thaw(self, memory: Memory) -> Prisoner:
        prisoner = object.__new__(self.bound)
        for field, value in zip(self.fields, memory, strict=True):
            object.__setattr__(prisoner, field.name, field.thaw(value))
        return prisoner

    def freeze(self, prisoner: Prisoner) -> Memory:
        return tuple([field.freeze(getattr(prisoner, field.name)) for field in self.fields])

    def show(self, memory: Memory) -> str:
        pairs = zip(self.fields, memory, strict=True)
        return (
            ", ".join(f"{field.name}={brief(field.thaw(value), 40)}" for field, value in pairs) or "nothing"
        )

    def _sample_start(self, index: int, rolls: list[int]) -> Memory:
        source = cache(partial(random.Random, index))  # slow to seed, and seldom needed
        return self._start(index, recorded(lambda sides: source().randrange(sides), rolls))

    def _start(self, index: int, dice: Dice) -> Memory:
        prisoner = self.thaw(self.blank)
        with rolling(dice):
            prisoner.start(index, self.players)
        return self.freeze(prisoner)

    @contextmanager
    def _setting_up(self) -> Iterator[None]:
        try:
            yield
        except HatlabError as error:
            raise type(error)(f"{self.name}: {error}") from None
        except (Exception, SystemExit) as error:
            raise blame(error, f"This was in setting up {self.name} for {self.players} prisoners.") from None


def parameters_of(written: type[Prisoner]) -> dict[str, ParamSpec]:
    """In the order of their first declaration, since a default may depend on those before it."""
    final = _attributes(written)
    declared = [pair for base in reversed(written.__mro__) for pair in vars(base).items()]
    names = [name for name, value in declared if isinstance(value, ParamSpec)]
    return {name: final[name] for name in names if isinstance(final[name], ParamSpec)}


def _attributes(written: type[Prisoner]) -> dict[str, Any]:
    return {name: value for base in reversed(written.__mro__) for name, value in vars(base).items()}


def _check_methods(written: type[Prisoner]) -> None:
    if written.visit is Prisoner.visit:
        raise InputError("the class has no method visit. Write def visit(self, light, day, players): ...")
    if written.__init__ is not object.__init__ and not dataclasses.is_dataclass(written):
        raise InputError("a prisoner has no __init__. Set up the memory in start(self, index, players)")
    for name, arguments in _METHODS.items():
        try:
            signature(getattr(written, name)).bind("self", *arguments.split())
        except TypeError:
            raise InputError(f"{name} must be a method: def {name}(self, {arguments})") from None


def _fields(written: type[Prisoner], values: Mapping[str, Any]) -> tuple[tuple[Field, ...], list[Any]]:
    attributes = {name: x for name, x in _attributes(written).items() if x is not Prisoner.roll}
    notes = {
        name: without_aliases(n)
        for base in reversed(written.__mro__)
        for name, n in annotations_of(base).items()
    }
    notes |= {name: list for name, value in attributes.items() if isinstance(value, ArraySpec)}
    fields, defaults = [], []
    for name, note in notes.items():
        text = (note.__name__ if type(note) is type else str(note)).removeprefix("typing.")
        if isinstance(attributes.get(name), ParamSpec | Calendar) or text.startswith(
            ("ClassVar", "Final", "TypeAlias")
        ):
            continue
        kind = _KINDS.get(re.sub(r"\[int\]$", "", text.lower()))
        if kind is None:
            raise InputError(f"the field {name} is a {text}, but must be a bool, int, set[int] or list[int]")
        default = attributes.get(name, _BLANK.get(kind))
        if isinstance(default, ArraySpec):
            CELLS.check(length := whole_number(f"the length of {name}", evaluate(default.length, values)))
            default = [default.fill] * length
        if kind == "array" and not isinstance(default, list | tuple):
            raise InputError(f"the array {name} needs a length. Write {name}: list[int] = Array(10)")
        fields.append(Field(name, kind, len(default) if kind == "array" else values["players"]))
        defaults.append(default)
    return tuple(fields), defaults


def _bind(written: type[Prisoner], fields: tuple[Field, ...], values: Mapping[str, Any]) -> type[Prisoner]:
    by_name = {field.name: field for field in fields}
    plain = {field.name: {"bool": bool, "int": int}.get(field.kind) for field in fields}

    def store(prisoner: Prisoner, name: str, value: object) -> None:
        if type(value) is not plain.get(name):
            if name in by_name:
                if value is not getattr(prisoner, name):  # `|=` assigns a set to itself, and aliases live on
                    value = by_name[name].admit(value)
            elif getattr(getattr(written, name, None), "fset", None):
                pass  # a property with a setter
            elif hasattr(prisoner, name):
                raise InputError(f"{name} is read-only: it is no part of a prisoner's memory")
            else:
                raise InputError(f"{name} is not a field. Declare it in the class, as in {name}: int = 0")
        object.__setattr__(prisoner, name, value)

    def refuse(name: str, prisoner: Prisoner) -> None:
        raise InputError(
            f"a cached_property is the same for all prisoners, so it cannot read their memory. {name} is "
            "a field, since it is annotated: for a constant, leave the annotation out or use Param"
        )

    planner: Any = type(
        written.__name__,
        (written,),
        {name: property(partial(refuse, name)) for name in by_name} | dict(values),
    )
    cached = [name for name, value in _attributes(written).items() if isinstance(value, cached_property)]
    names = [*cached, "calendar"]
    code = *(getattr(written, name) for name in names), written
    constants = watched(partial(_worked_out, planner, names), ConstantTape, code)()
    bound = type(written.__name__, (written,), {**values, **constants})
    bound.__setattr__ = store  # type: ignore[method-assign, assignment]  # last, or a subclass hook could undo it
    return bound


def _worked_out(planner: type, names: list[str]) -> dict[str, Any]:
    plan: object = object.__new__(planner)
    return {name: getattr(plan, name) for name in names}


def _checked(calendar: object, written: type[Prisoner]) -> Calendar | None:
    if calendar is not None and not isinstance(calendar, Calendar):
        raise InputError(f"calendar must be a Calendar, or a cached_property for one, not {brief(calendar)}")
    if written.dawn is not Prisoner.dawn and calendar is None:
        raise InputError("dawn would never run. Name its days: calendar = Calendar(period=7, dawns=(1,))")
    if calendar is None:
        return None
    opening = whole_number("the calendar's opening", calendar.opening, 0, 10**18)
    period = whole_number("the calendar's period", calendar.period, 1, 10**18)
    dawns = {whole_number("each of the calendar's dawns", day, 1, opening + period) for day in calendar.dawns}
    return Calendar(opening, period, tuple(sorted(dawns)))

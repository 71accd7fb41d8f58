"""Interprocedural analysis: the reader follows each call, and repeats until it reaches a fixed point."""

import ast
import dataclasses
import functools
import inspect
from collections.abc import Hashable
from enum import Enum
from types import FunctionType, GeneratorType
from typing import Any

from hatlab.rooms.reader import attributes, caches, library, listed
from hatlab.rooms.reader.constants import LOGGERS, check_class, is_generated
from hatlab.rooms.reader.expressions import evaluate
from hatlab.rooms.reader.scope import Analysis, Frame, Function, Named
from hatlab.rooms.reader.statements import run
from hatlab.rooms.reader.values import (
    CATCHERS,
    INT,
    NONE,
    NOTHING,
    SELF,
    AbstractBox,
    AbstractPartial,
    Known,
    Method,
    Possible,
    Self,
    is_a,
    not_understood,
    one,
    union,
)
from hatlab.rooms.rules.prisoner import Prisoner
from hatlab.rooms.rules.protocol import Protocol
from hatlab.runtime.syntax import syntax_of
from hatlab.runtime.usercode import place
from hatlab.runtime.versions import CACHED, signature

_MOST_SCOPES = 5000


class Reader(Analysis):
    """It reads the code again and again, until a pass finds nothing new that any name may hold."""

    def __init__(self, protocol: Protocol) -> None:
        super().__init__(protocol)
        self._functions: dict[FunctionType, Function] = {}
        self._scopes: dict[Hashable, Frame] = {}
        self._read: set[Frame] = set()
        self.rolls_at = ""
        """The place of the first roll that was met."""

    def place(self) -> str:
        return place(*self.line) if self.line else self.protocol.name

    def another_pass(self) -> bool:
        grown, self.grown = self.grown, False
        self._read.clear()
        return grown

    def check_prisoner(self) -> None:
        bases = self.protocol.bound.__mro__
        check_class(bases[0], "the class", is_prisoner=True)
        for name in self.fields:
            if hasattr(type(attributes.find(bases, name)), "__set__"):
                raise not_understood(f"the field {name} is a descriptor", "Give it a plain default")

    def show_prisoner(self) -> None:
        for name in ("__repr__", "__str__"):
            if not is_generated(method := attributes.find(self.protocol.bound.__mro__, name)):
                self.call(self.constants.read(method, name), [SELF | self.get(Self)])

    def attribute(self, value: Possible, name: str) -> Possible:
        return union(attributes.read(self, thing, name) for thing in value)

    def call(self, callee: Possible, given: list[Possible], named: Named | None = None) -> Possible:
        return union([self._call(thing, given, named or {}) for thing in callee])

    def call_unpacked(
        self, callee: Possible, given: list[Possible], rest: Possible, named: Named
    ) -> Possible:
        """A call with any number of further arguments: it is read for each number that could matter."""
        counts = range(max(map(_most_arguments, callee), default=0) + 1)
        return union([self.call(callee, [*given, *[rest] * count], named) for count in counts])

    def _call(self, thing: Any, given: list[Possible], named: Named) -> Possible:
        match thing:
            case Function():
                return self._enter(thing, given, named)
            case AbstractPartial(positions=positions, names=names):
                function, *first = [self.get((thing, at)) for at in range(positions)] or [NOTHING]
                return self.call(function, [*first, *given], {x: self.get((thing, x)) for x in names} | named)
            case Method(str(), Known(it=it)) if type(it) in LOGGERS:
                return library.write_out(self, it, given, named)
            case Method(str(name), owner):
                return library.call_method(self, owner, name, given, named)
            case Method(function, owner):
                return self._call(function, [one(owner), *given], named)
            case Known(it=it) if it is type and given == [SELF]:
                return self.attribute(SELF, "__class__")
            case Known(it=it) if it is functools.reduce and not named:
                return library.reduce(self, given)
            case Known(it=it) if it is type and not all(given):
                return NOTHING
            case Known(it=it) if it is Prisoner.roll:
                return self._roll(given)
            case Known(it=it) if listed.is_listed(it):
                return library.call_function(self, it, given, named)
            case Known(it=FunctionType() as it):
                return self._enter(self._function(it), given, named)
            case Known(it=type() as kind):
                return self._construct(kind, given, named)
            case Known(it=it) if type(it) is CACHED:
                return caches.call(self, it, given, named)
        return NOTHING  # it cannot be called

    def _roll(self, given: list[Possible]) -> Possible:
        if not (given and given[0] <= SELF):
            raise not_understood("this roll may be made only once, and cached", "Roll outside the cache")
        self.rolls_at = self.rolls_at or self.place()
        return INT

    def _function(self, function: FunctionType) -> Function:
        if function not in self._functions:
            if (syntax := syntax_of(function)) is None:
                raise not_understood(
                    f"the source of {function.__name__} cannot be found",
                    "Put it in a file or a notebook cell, and load it again if it has changed",
                )
            self._functions[function] = found = Function(syntax, function)
            code = function.__code__
            names = reversed(code.co_varnames[: code.co_argcount])
            defaults = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
            for name, default in (defaults | (function.__kwdefaults__ or {})).items():
                self.add((found, name), self.constants.read(default, f"the default of {name}"))
        return self._functions[function]

    def _enter(self, function: Function, given: list[Possible], named: Named) -> Possible:
        key = function, len(given), *sorted(named)
        if key not in self._scopes:
            if len(self._scopes) > _MOST_SCOPES or len(given) > _MOST_SCOPES:
                raise not_understood("there are too many calls to follow", "Make it simpler")
            self._scopes[key] = Frame(self, function)
        scope, syntax = self._scopes[key], function.syntax
        scope.receive(given, named)
        if scope not in self._read:
            self._read.add(scope)
            outside = self.site, self.line
            if isinstance(syntax, ast.Lambda):
                scope.give(evaluate(scope, syntax.body))
            else:
                run(scope, syntax.body)
                if not isinstance(syntax.body[-1], ast.Return):
                    scope.give(NONE)
            self.site, self.line = outside
        return one(AbstractBox(scope, GeneratorType)) if scope.yields else self.get((scope, "return"))

    def _construct(self, kind: Any, given: list[Possible], named: Named) -> Possible:
        self.constants.check_record(kind, kind.__name__)
        if issubclass(kind, Enum):
            if len(given) > 1 or named:
                raise not_understood("this makes a new enum", "Define it outside the function")
            return one(AbstractBox(Enum, kind, shared=True))
        self.add(CATCHERS, one(StopIteration) if issubclass(kind, StopIteration) else NOTHING)
        keeps_all = issubclass(kind, tuple | BaseException)
        [box] = made = self.make(kind, union([*given, *named.values()]) if keeps_all else NOTHING)
        maker = attributes.find(kind.__mro__, "__new__" if issubclass(kind, tuple) else "__init__")
        function = getattr(maker, "__func__", maker)
        if type(function) is not FunctionType:
            if issubclass(kind, tuple) or not (is_generated(maker) or issubclass(kind, BaseException)):
                raise not_understood(f"the making of a {kind.__name__} is not known to be pure")
        elif is_generated(maker):
            self._fill(box, function, given, named)
        else:
            self.call(self.constants.read(function, kind.__name__), [made, *given], named)
        if issubclass(kind, tuple) and kind.__init__ is not object.__init__:
            raise not_understood(f"the tuple {kind.__name__} has an __init__", "Use a plain NamedTuple")
        return made

    def _fill(self, box: AbstractBox, maker: FunctionType, given: list[Possible], named: Named) -> None:
        """As the constructor of a named tuple or a dataclass does."""
        parameters = list(signature(maker).parameters.values())[1:]
        parts = dict(zip([each.name for each in parameters], given, strict=False)) | named
        fields = dataclasses.fields(box.kind) if dataclasses.is_dataclass(box.kind) else ()
        for field in fields:
            if field.name not in parts and field.default_factory is not dataclasses.MISSING:
                parts[field.name] = self.call(self.constants.read(field.default_factory, field.name), [])
            elif field.name not in parts and field.default is not dataclasses.MISSING:
                parts[field.name] = self.constants.read(field.default, field.name)
        for each in parameters:
            if each.name not in parts and each.default is not each.empty:
                parts[each.name] = self.constants.read(each.default, each.name)
        for name, value in parts.items():
            if is_a(box, tuple):
                self.put(box, value, name)
            else:
                attributes.write(self, box, name, value)
        if not is_a(box, tuple):
            stored = {field.name for field in fields}
            extra = [parts.get(each.name, NOTHING) for each in parameters if each.name not in stored]
            self.call(attributes.member(self, box, box.kind.__mro__, "__post_init__"), extra)


def _most_arguments(thing: Any) -> int:
    """Python's own functions treat all arguments after the third alike."""
    match thing:
        case Method(function) if not isinstance(function, str):
            return _most_arguments(function)
        case Method():
            return 3
        case Function(syntax) if not syntax.args.vararg:
            return len([*syntax.args.posonlyargs, *syntax.args.args])
        case Known(it=it) if listed.is_listed(it) and it not in (map, functools.partial):
            return 3
        case Known(it=it) if type(it) is CACHED:
            return _most_arguments(Known(0, it.__wrapped__))
        case Known(it=type() as kind) if hasattr(kind, "_fields"):
            return len(signature(kind).parameters)
        case Known(it=FunctionType(__code__=code)) if not code.co_flags & inspect.CO_VARARGS:
            return int(code.co_argcount)
    raise not_understood("the number of arguments is not known", "Pass them one by one")

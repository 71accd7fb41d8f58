"""All that a function can reach, and which parts of that its code could change.

The search follows the names in the bytecode through globals, defaults, closures, imports, classes, objects
and containers. It does not know which object an attribute is read from, so it tries each name on them all.
"""

import builtins
import dis
import gc
import io
import logging
import random
import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import count, takewhile
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    NoneType,
)
from typing import Any

from hatlab.runtime.state import entropy
from hatlab.runtime.state.places import UNSET, Container, Generator, Opaque, Variable, WatchedPlace
from hatlab.runtime.syntax import code_within
from hatlab.runtime.usercode import is_users, place
from hatlab.runtime.versions import CACHED

_ATOMS = frozenset({int, bool, float, complex, str, bytes, range, NoneType, Fraction, Decimal, object})
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_CHANGING_METHODS = {
    *(name for kind in (list, set, Counter, OrderedDict, deque) for name in dir(kind)),
} - {*dir(tuple), *dir(frozenset), *dir(MappingProxyType), "most_common", "total", "__dict__", "__module__"}
_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
# From Python 3.14 these make a class's annotations. They hold the whole class, but no call runs them.
_ANNOTATORS = {"__annotate__", "__annotate_func__"}
_REFLECTION = {"globals", "vars", "setattr", "delattr", "exec", "eval", "__dict__", "__setattr__"}
# The functions of these modules change no argument and have no other effect, unless they are in `_IMPURE`.
_PURE_MODULES = {"builtins", "math", "cmath", "itertools", "functools", "_functools", "operator", "_operator"}
_PURE_MODULES |= {
    "zlib",
    "hashlib",
    "_hashlib",
    "_blake2",
    "collections",
    "fractions",
    "statistics",
    "typing",
}
_IMPURE = {"open", "input", "id", "getattr", "__import__", "methodcaller", "attrgetter", "setitem", "delitem"}
_IMPURE |= {"iadd", "iconcat", "ior", "iand", "isub", "ixor", "imul", "cache", "lru_cache", *_REFLECTION}
_PLAIN_OBJECTS = {"types", "collections", "queue", "argparse", "networkx"}  # all their state is attributes


class Reach:
    """`places` grows as `add` finds more. The other attributes say what kinds of thing were found."""

    def __init__(self) -> None:
        self.places: list[WatchedPlace] = []
        self.iterators: list[str] = []
        self.caches: list[tuple[str, Any]] = []
        self.first_line = ""  # of the user's code
        self.calls_out = False  # to code that may do anything with its arguments
        self.calls_a_library = False
        self.may_draw = False
        self.names_a_source = False
        self.writes_items = False
        self._reflects = False
        self._read: set[str] = set()
        self._stored: set[str] = set()
        self._seen: dict[int, object] = {}
        self._waiting: deque[tuple[str, Any]] = deque()
        self._owners: list[tuple[str, Any, set[str], set[str]]] = []  # with the names followed and watched
        self._containers: list[tuple[str, Any]] = []
        self._variables: set[tuple[int, str]] = set()

    @property
    def stores(self) -> bool:
        return bool(self._stored)

    @property
    def found(self) -> list[object]:
        """Every object that was reached, apart from numbers, strings and tuples of them."""
        return [*self._seen.values()]

    def add(self, name: str, values: Iterable[object]) -> None:
        self._push(name, values)
        while self._waiting:
            known = len(self._read), len(self._stored), self._reflects, len(self._owners)
            while self._waiting:
                self._visit(*self._waiting.popleft())
            is_new_code = known[:3] != (len(self._read), len(self._stored), self._reflects)
            for owner in self._owners[0 if is_new_code else known[3] :]:
                self._attributes(*owner)
        if self.writes_items or self.calls_out:
            self.places += [Container(*each) for each in self._containers]
            self._containers.clear()

    def add_cached(self) -> None:
        """What `functools.cache` hands out must stay as it is."""
        for name, cached in [*self.caches]:
            for held in gc.get_referents(cached):
                is_table = type(held) is dict and cached.cache_parameters()["maxsize"] is None
                if held is not vars(cached) and not callable(held):
                    if is_table:
                        self.add(name, held.values())
                    elif type(held) is not dict or not _is_links(held):
                        self.add(name, [held])

    def _push(self, name: str, values: Iterable[object]) -> None:
        self._waiting += [(name, each) for each in values if type(each) not in _ATOMS]

    def _visit(self, name: str, it: Any) -> None:
        kind = type(it)
        if id(it) in self._seen or (kind is tuple and _ATOMS.issuperset(map(type, it))):
            return
        self._seen[id(it)] = it
        if isinstance(it, tuple | frozenset | list | set | deque | dict | MappingProxyType):
            self._collection(name, it)
        elif kind is FunctionType and is_users(it.__code__.co_filename):
            self._function(it)
        elif isinstance(it, ModuleType):
            self._own(it.__name__, it)
        elif isinstance(it, type) and _is_users_class(it):
            self._own(it.__name__, it)
            self._push(name, it.__bases__)
        elif isinstance(it, partial):
            self._push(name, [it.func, *it.args])
            for key, value in it.keywords.items():
                self._push(key, [value])
        elif kind is CACHED and _is_users_function(it.__wrapped__):
            self.caches.append((f"the cache of {it.__name__}", it))
            self._push(name, [it.__wrapped__])
        elif kind is cached_property:
            self._stored.add(it.attrname)
            self._push(name, [it.func])
        elif kind is property:
            self._push(name, [it.fget, it.fset])
        elif kind in (staticmethod, classmethod):
            self._push(name, [it.__func__])
        elif kind is BuiltinFunctionType and it in entropy.SOURCES:
            self.names_a_source = self.may_draw = self.calls_out = True
        elif kind in (MethodType, BuiltinFunctionType, MethodWrapperType) and _is_bound(it):
            self.writes_items |= getattr(it, "__name__", "") in _CHANGING_METHODS
            self._push(name, [it.__self__, getattr(it, "__func__", None)])
        elif not self._generator(name, it) and not _is_users_class(kind):
            self._library(name, it)
        if _is_users_class(kind):
            self._push(name, [kind])
            self._own(name, it)

    def _collection(self, name: str, it: Any) -> None:
        if hasattr(type(it), "__missing__") and type(it) is not Counter:  # reading it may add to it
            self.places.append(Container(name, it))
            self._push(name, [getattr(it, "default_factory", None)])
        elif not isinstance(it, tuple | frozenset | MappingProxyType):
            self._containers.append((name, it))
        self._push(name, it)
        if isinstance(it, dict | MappingProxyType):
            self._push(name, it.values())

    def _generator(self, name: str, it: Any) -> bool:
        numpy = sys.modules.get("numpy.random")
        if numpy and isinstance(it, numpy.Generator):
            self._push(name, [it.bit_generator])
        elif isinstance(it, random.SystemRandom):
            pass
        elif isinstance(it, (random.Random, *((numpy.RandomState, numpy.BitGenerator) if numpy else ()))):
            is_shared = any(it is each for each in shared_generators())
            shared = "the random module" if isinstance(it, random.Random) else "numpy.random"
            self.places.append(Generator(shared if is_shared else name, it))
        else:
            return False
        self.may_draw = self.calls_out = True
        return True

    def _library(self, name: str, it: Any) -> None:
        """Something of Python's, of a library's or of hatlab's. Its code is not read."""
        is_code = isinstance(it, type) or hasattr(it, "__name__")
        home = str(getattr(it if is_code else type(it), "__module__", None) or "builtins")
        package = home.partition(".")[0]
        if isinstance(it, io.IOBase | logging.Logger):
            self.calls_out = True
        elif package == "hatlab":
            self.calls_out |= callable(it) and not isinstance(it, type)
            parts = vars(it).values() if not is_code and hasattr(it, "__dict__") else ()
            self._push(name, filter(_is_users_function, parts))
        elif isinstance(it, Iterator):
            self.iterators.append(name)
        elif is_code:
            self.calls_out |= home not in _PURE_MODULES or it.__name__ in _IMPURE
            self.writes_items |= it.__name__ in _CHANGING_METHODS and package == "builtins"
            self._reflects |= home == "builtins" and it.__name__ in _REFLECTION | {"getattr"}
            self.may_draw |= "random" in home or package in ("secrets", "uuid")
            self.names_a_source |= package == "uuid"
            if package == "datetime" and isinstance(it, type):
                self._push(name, [getattr(it, each, None) for each in ("now", "today")])
            cells = getattr(it, "__closure__", None) or ()  # a decorator holds the user's function
            inner = [getattr(it, "__wrapped__", None), *map(_contents, cells)]
            self._push(name, filter(_is_users_function, inner))
        elif package in _PLAIN_OBJECTS and hasattr(it, "__dict__"):
            self.calls_out |= package != "types"
            self._own(name, it)
            self._push(name, () if package == "types" else vars(it).values())
        elif not isinstance(it, Enum | MemberDescriptorType) and package not in _PURE_MODULES - {"builtins"}:
            self.calls_out = True
            self._push(name, filter(_is_users_function, getattr(it, "__dict__", {}).values()))
            with suppress(Exception):  # it cannot be pickled
                self.places.append(Opaque(name, it))
        if package not in {*sys.stdlib_module_names, "numpy", "hatlab"}:
            self.may_draw = self.calls_out = self.calls_a_library = True

    def _function(self, function: FunctionType) -> None:
        code, names = function.__code__, function.__globals__
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        defaults = zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1])  # noqa: B905
        for name, value in [*defaults, *(function.__kwdefaults__ or {}).items()]:
            self._push(name, [value])
        for name, cell in cells.items():
            if not name.startswith("_hatlab_"):  # which we added in rewriting the function
                self._push(name, [_contents(cell)])
        self.first_line = self.first_line or place(code.co_filename, code.co_firstlineno)
        self._own(function.__name__, function)
        for step, name in _steps(code):
            match step:
                case "LOAD_GLOBAL" | "LOAD_NAME":
                    name, *attributes = name.split(".")
                    self._dotted(name, names.get(name, vars(builtins).get(name)), attributes)
                    if name in ("globals", "exec", "eval") and name not in names:
                        self._containers.append(("a global", names))
                case "STORE_GLOBAL" | "DELETE_GLOBAL":
                    self._variable(name, names, name)
                case "STORE_DEREF" | "DELETE_DEREF" if name in cells:
                    self._variable(name, cells[name], "cell_contents")
                case "STORE_ATTR" | "DELETE_ATTR":
                    self._stored.add(name)
                case "LOAD_ATTR" | "LOAD_METHOD" | "LOAD_SUPER_ATTR" | "IMPORT_FROM":
                    self._read.add(name)
                    self.writes_items |= name in _CHANGING_METHODS
                    self._reflects |= name in _REFLECTION
                    self.calls_out |= name in _REFLECTION
                case "IMPORT_NAME":
                    self._import(function, name)
                case "STORE_SUBSCR" | "STORE_SLICE" | "DELETE_SUBSCR" | "IN_PLACE":
                    self.writes_items = True

    def _dotted(self, name: str, it: object, attributes: list[str]) -> None:
        """`random.Random` reaches nothing else in its module, whatever other attributes the code reads."""
        for key in attributes:
            if not isinstance(it, ModuleType) or _is_users_module(it) or key.startswith("__"):
                break
            name, it = f"{name}.{key}", getattr(it, key, None)
        self._push(name, [it])

    def _import(self, function: FunctionType, dotted: str) -> None:
        """Now, so that the module is seen before the function can change it."""
        name = dotted.lstrip(".")
        with suppress(Exception, SystemExit):  # the function will meet the same error
            # mypy's cache drops this attribute, so it is known only to a first run.
            load = function.__builtins__["__import__"]  # type: ignore[attr-defined, unused-ignore]
            for wanted in ((), ("__name__",)):
                self._push(name, [load(name, function.__globals__, None, wanted, len(dotted) - len(name))])

    def _own(self, name: str, it: object) -> None:
        self._owners.append((name, it, set(), set()))

    def _attributes(self, name: str, it: Any, followed: set[str], watched: set[str]) -> None:
        held = getattr(it, "__dict__", {})
        is_library = isinstance(it, ModuleType) and not _is_users_module(it)
        slots = {key for key in getattr(type(it), "__slots__", ()) if not key.startswith("__")}
        slots |= {key for base in type(it).__mro__[1:-1] for key in vars(base).get("__slots__", ())}
        wanted, stored = self._read | self._stored, self._stored
        if self._reflects and not is_library:
            own = {key for key in (*held, *slots) if not key.startswith("__")}
            wanted, stored = wanted | own, stored | own
            if type(held) is dict and "__dict__" not in watched:
                watched.add("__dict__")
                self._containers.append((f"an attribute of {name}", held))
        if isinstance(it, type):
            wanted |= {key for key, value in held.items() if key[:2] == "__" and _is_users_function(value)}
            wanted -= _ANNOTATORS
        for key in wanted - followed:
            if key in held:
                self._push(f"{name}.{key}", [held[key]])
            elif key in slots or (is_library and key in ("random", *held.get("__all__", ()))):
                self._push(f"{name}.{key}", [getattr(it, key, None)])  # a library may load it on demand
        for key in stored - watched if not is_library or it is not sys else ():
            if key in slots or hasattr(it, "__dict__"):
                self._variable(f"{name}.{key}", held if type(held) is dict and key not in slots else it, key)
        followed |= wanted
        watched |= stored

    def _variable(self, name: str, holder: object, key: str) -> None:
        if (id(holder), key) not in self._variables:
            self._variables.add((id(holder), key))
            self.places.append(Variable(name, holder, key))


def shared_generators() -> list[object]:
    """Those behind the functions of `random` and `numpy.random`."""
    numpy = sys.modules.get("numpy.random")
    return [vars(random)["_inst"], *([numpy.mtrand._rand] if numpy else [])]


@cache
def _steps(outermost: CodeType) -> tuple[tuple[str, str], ...]:
    """The distinct instructions, each with the name that it uses. A global has its attributes after it."""
    found: dict[tuple[str, str], None] = {}
    for code in (outermost, *code_within(outermost)):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for at, step in enumerate(steps):
            name = step.argval if isinstance(step.argval, str) else ""
            if step.opname == "IMPORT_NAME":
                name = "." * steps[at - 2].argval + name
            if step.opname == "LOAD_GLOBAL":
                loads = takewhile(lambda each: each.opname in _LOADS, map(steps.__getitem__, count(at + 1)))
                name = ".".join([name, *(each.argval for each in loads)])
            is_in_place = step.opname == "BINARY_OP" and step.argrepr.endswith("=")
            found["IN_PLACE" if is_in_place else step.opname, name] = None
    return tuple(found)


def _contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return UNSET


def _is_links(table: dict[Any, Any]) -> bool:
    """Whether this is the table of a bounded cache, which holds only its own bookkeeping."""
    return type(next(iter(table.values()), None)).__name__ == "_lru_list_elem" or not table


def _is_bound(method: Any) -> bool:
    return not isinstance(method.__self__, ModuleType | NoneType)


def _is_users_function(it: object) -> bool:
    if type(it) is CACHED:
        return _is_users_function(it.__wrapped__)
    return type(it) is FunctionType and is_users(it.__code__.co_filename)


def _is_users_module(module: ModuleType) -> bool:
    if file := vars(module).get("__file__"):
        return is_users(file)
    return module.__name__.partition(".")[0] not in sys.stdlib_module_names


def _is_users_class(kind: type) -> bool:
    """A class that came from another process may name a module that is not here."""
    if not kind.__flags__ & _HEAP_TYPE or kind.__flags__ & _IMMUTABLE_TYPE:
        return False
    module = sys.modules.get(kind.__module__)
    return module is None or kind.__module__ in ("__main__", "builtins") or _is_users_module(module)

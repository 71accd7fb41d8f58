"""Serialises users' Python for another process, by cloudpickle, together with its source."""

import ast
import contextlib
import inspect
import io
import linecache
import marshal
import os
import pickle
import sys
import threading
import tokenize
import warnings
import weakref
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, ForwardRef, ParamSpec, ParamSpecArgs, ParamSpecKwargs, TypeVar, TypeVarTuple

import cloudpickle

from hatlab.runtime import import_hook
from hatlab.runtime.syntax import code_within, syntax_in
from hatlab.runtime.usercode import homes, is_users, is_users_module, remember_source
from hatlab.runtime.versions import CACHED, annotations_of, is_alias

_NAMES_OF_TYPES = (ForwardRef, ParamSpec, ParamSpecArgs, ParamSpecKwargs, TypeVar, TypeVarTuple)
_sent_classes: weakref.WeakSet[type] = weakref.WeakSet()
_packing = threading.RLock()  # cloudpickle's registry is shared by all threads, and one pack may hold another
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_packing.acquire, after_in_parent=_packing.release, after_in_child=_packing.release
    )


class _SourcePickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.code: defaultdict[str, set[CodeType]] = defaultdict(set)  # by file
        self.registered = contextlib.ExitStack()
        self._aliases: set[object] = set()

    def _by_value(self, name: object) -> None:
        if isinstance(name, str) and is_users_module(name):
            module = sys.modules[name]
            if module.__name__ == name not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                self.registered.callback(cloudpickle.unregister_pickle_by_value, module)

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self._by_value(getattr(value, "__name__", None))
        elif isinstance(value, FunctionType | type):
            self._by_value(value.__module__)
        if isinstance(value, CodeType):
            value = _with_source(value)
            self.code[value.co_filename].add(value)
            return marshal.loads, (marshal.dumps(value),)  # cloudpickle would drop the file's name
        if isinstance(value, cached_property):  # in Python 3.11 it holds a lock
            return cached_property, (value.func,), {"attrname": value.attrname}
        if type(value) is CACHED and is_users(
            getattr(inspect.getmodule(value), "__file__", None) or "<cell>"
        ):
            return _cached, (value.__wrapped__, value.cache_parameters())  # pickle would go by its name
        if is_alias(value) or type(value) in _NAMES_OF_TYPES:
            return self._reduce_typing(value)
        if isinstance(value, FunctionType):
            with contextlib.suppress(Exception):  # it reads the annotations, which may raise
                return super().reducer_override(value)
            value = _with_settled_annotations(value)
        reduced = super().reducer_override(value)
        if isinstance(value, type) and isinstance(reduced, tuple) and len(reduced) == 6:
            _sent_classes.add(value)
            if annotations := annotations_of(value):  # from Python 3.14 they are not among its attributes
                reduced[2][0]["__annotations__"] = annotations
            return *reduced[:5], partial(_fill_class, reduced[5])
        return reduced

    def _reduce_typing(self, value: Any) -> Any:
        """pickle would look these up by name, in a module that the other process does not have."""
        kind: Any = type(value)
        if kind is ForwardRef:
            return ForwardRef, (value.__forward_arg__,)  # without the namespace that it came from
        if kind in (ParamSpecArgs, ParamSpecKwargs):
            return kind, (value.__origin__,)
        if not is_alias(value):
            return kind, (value.__name__,)
        if value not in self._aliases:  # or else it is within itself
            self._aliases.add(value)
            with contextlib.suppress(Exception):
                return partial(kind, type_params=value.__type_params__), (value.__name__, value.__value__)
        return ForwardRef, (value.__name__,)


def _with_settled_annotations(function: FunctionType) -> FunctionType:
    """A copy, so that the user's own function is left as it is."""
    copy = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    for name in ("__name__", "__qualname__", "__module__", "__doc__", "__defaults__", "__kwdefaults__"):
        setattr(copy, name, getattr(function, name))
    copy.__dict__, copy.__annotations__ = function.__dict__, annotations_of(function)
    return copy


def _fill_class(fill: Callable[[type, object], object], kind: type, state: object) -> None:
    """cloudpickle would write a worker's copy of a class, and of its methods' globals, over our own."""
    if kind not in _sent_classes:
        fill(kind, state)


def _source(filename: str, code: set[CodeType]) -> list[str]:
    """The lines that we remember, unless the file has been edited and the code is from its new text."""
    lines = linecache.getlines(filename)
    with contextlib.suppress(OSError, SyntaxError, ValueError):
        if Path(filename).is_file():
            with tokenize.open(filename) as file:
                now = file.readlines()
            if now != lines:
                with warnings.catch_warnings(action="ignore"):
                    module = compile("".join(now), filename, "exec", dont_inherit=True)
                if code <= {*code_within(module)}:
                    remember_source(filename, lines := now)
    return lines


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def pack(value: object) -> bytes:
    """Pickle a value with the source of its functions, which a notebook keeps only in memory.

    The user's own modules travel as they are now: their files may have been edited, or their values set.
    """
    buffer = io.BytesIO()
    pickler = _SourcePickler(buffer)
    with _packing, pickler.registered:
        pickler.dump(value)
    sources = {name: lines for name, code in pickler.code.items() if (lines := _source(name, code))}
    folders = [home for home in homes if any(Path(name).is_relative_to(home) for name in pickler.code)]
    return pickle.dumps((sources, folders, buffer.getvalue()))


def unpack(data: bytes) -> Any:
    """The value that one of our own processes packed. Never for a file: pickles run code."""
    sources, folders, body = pickle.loads(data)
    for filename, lines in sources.items():
        remember_source(filename, lines)
    if folders:
        homes.update(folders)
        import_hook.install()
    return pickle.loads(body)


_TIMED = ("<timed exec>", "<timed eval>")
_CALLS = ("get_ipython().run_cell_magic", "get_ipython().run_line_magic")


def _with_source(code: CodeType) -> CodeType:
    """IPython keeps no source for code under `%time`. This finds its text, and gives it a file name."""
    if code.co_filename in _TIMED:
        for text in _timed_texts():
            if syntax_in(code, text):
                name = f"<timed cell {zlib.crc32(text.encode()):08x}>"
                remember_source(name, text.splitlines(keepends=True))
                return _renamed(code, name)
    return code


def _timed_texts() -> Iterator[str]:
    """IPython remembers such a cell as a call, whose last argument is the text. The latest comes first."""
    if not (shell := sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None):
        return
    for filename in reversed([*linecache.cache]):
        if "_magic('time'," in (cell := "".join(linecache.getlines(filename))):
            with suppress(SyntaxError):
                for node in ast.walk(ast.parse(cell)):
                    match node:
                        case ast.Call(function, [ast.Constant("time"), *_, ast.Constant(str(text))]):
                            if ast.unparse(function) in _CALLS:
                                yield shell.transform_cell(text)


def _renamed(code: CodeType, filename: str) -> CodeType:
    constants = [_renamed(each, filename) if isinstance(each, CodeType) else each for each in code.co_consts]
    return code.replace(co_filename=filename, co_consts=tuple(constants))

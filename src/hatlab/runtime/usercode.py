"""Users' Python: loading it, and finding it in a stack."""

import contextlib
import inspect
import itertools
import linecache
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable
from functools import cache
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from hatlab.runtime.errors import HatlabError, InputError, LimitError
from hatlab.runtime.files import FilePath, read_text
from hatlab.runtime.limits import Limit

SOURCE_BYTES = Limit("bytes in a puzzle or strategy file", 5_000_000)

_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})
_loads = itertools.count()

homes: set[str] = set()
"""The folders of the files that have been loaded, in which `import_hook` looks first for their imports."""


def load_module(path: FilePath) -> ModuleType:
    """Run a file as a fresh module. What it defines is pickled by value, so it needs no file to travel."""
    source = read_text(path, SOURCE_BYTES)
    filename = str(Path(path).resolve())
    remember_source(filename, source.splitlines(keepends=True))
    module = ModuleType(f"_hatlab_file_{next(_loads)}")
    module.__file__ = filename
    sys.modules[module.__name__] = module
    cloudpickle.register_pickle_by_value(module)
    if not filename.startswith(str(_PACKAGE)):
        homes.add(str(Path(filename).parent))
    try:
        exec(compile(source, filename, "exec", dont_inherit=True), module.__dict__)
    except SyntaxError as error:
        place = f"{short_name(error.filename or filename)}, line {error.lineno}"
        raise InputError(f"{place}: this is not valid Python: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise blame(error) from None
    return module


def is_users_module(name: str) -> bool:
    module = sys.modules.get(name)
    if type(module) is not ModuleType or name.startswith(("hatlab", "_hatlab")):
        return False
    file = vars(module).get("__file__")
    return isinstance(file, str) and file.endswith(".py") and is_users(file)


class _Loader(machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        if fullname.startswith("hatlab") or not is_users(self.path):
            return super().get_code(fullname)
        return self.source_to_code(self.get_data(self.path), self.path)


def import_users_afresh() -> None:
    """From now on, never from a `.pyc`, which misses an edit that keeps the file's size and its second."""
    loaders = [
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_Loader, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    ]
    sys.path_hooks.insert(0, machinery.FileFinder.path_hook(*loaders))
    sys.path_importer_cache.clear()


def remember_source(filename: str, lines: list[str]) -> None:
    # No modification time: linecache then keeps these lines even if the file changes.
    linecache.cache[filename] = (sum(map(len, lines)), None, lines, filename)


@cache
def is_users(filename: str) -> bool:
    """Whether a file holds a puzzle or a strategy, as opposed to hatlab's own code or a library's."""
    if filename.startswith(str(_PACKAGE)):
        return filename.startswith(str(_PACKAGE / "catalogue"))
    is_installed = filename.startswith((*_LIBRARIES, "<frozen ")) or re.search(
        "(site|dist)-packages", filename
    )
    return not (is_installed or filename.endswith(".pyx") or _is_recorded(Path(filename)))


def _is_recorded(path: Path) -> bool:
    """Whether an installer put this file where it is, as `pip install --target` does in any folder."""
    return path.is_absolute() and any(
        path.relative_to(folder).parts[0] in _installed_in(folder) for folder in path.parents
    )


@cache
def _installed_in(folder: Path) -> set[str]:
    names: set[str] = set()
    with contextlib.suppress(OSError, ValueError):
        for record in folder.glob("*.dist-info/RECORD"):
            names.update(re.findall(r"(?m)^[^/,\n]+", record.read_text("utf-8")))
    return names


def short_name(filename: str) -> str:
    path = Path(filename)
    for base in (_PACKAGE, Path.cwd()):
        if path.is_relative_to(base):
            return str(path.relative_to(base))
    return filename


def place(filename: str, line: int | None) -> str:
    return f"{short_name(filename)}, line {line}"


def place_of(function: Callable[..., Any]) -> str | None:
    """Where a function is defined."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return place(code.co_filename, code.co_firstlineno) if code else None


def blame(error: BaseException, context: str = "") -> HatlabError:
    """What users' code raised, as an error that names their line. `context` says what the code was given."""
    if isinstance(error, MemoryError):
        return LimitError("out of memory. Try a smaller size")
    cause = str(error) if isinstance(error, HatlabError) else f"{type(error).__name__}: {error}"
    message = cause[:2000]
    frames = traceback.extract_tb(error.__traceback__)
    if theirs := [frame for frame in frames if is_users(frame.filename)]:
        frame = theirs[-1]
        message = f"{place(frame.filename, frame.lineno)}: {message}"
        message += f"\n    {frame.line[:200]}" if frame.line else ""
    kind = LimitError if isinstance(error, LimitError) else InputError
    return kind(f"{message}\n{context}".rstrip())

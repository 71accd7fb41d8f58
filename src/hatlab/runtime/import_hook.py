"""An import hook that looks first in the folder of the puzzle or strategy that is importing.

Python has one `sys.path` and one `sys.modules`, but two files in one job may each have a `helper.py` beside
them. So each import first looks at who is importing, and puts that file's `helper` in `sys.modules`. The
other is set aside until it is wanted. No such file hides the standard library or an installed package, which
hatlab shares.
"""

import builtins
import importlib
import sys
from collections.abc import Callable, Mapping
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from hatlab.runtime.usercode import homes, is_users

Globals = Mapping[str, Any]

_chosen: dict[str, str | None] = {}  # for each name of a neighbour, the home that it is now taken from
_shelves: dict[tuple[str, str | None], dict[str, ModuleType]] = {}  # by top-level name and location
_under_way: dict[str, str | None] = {}
_plain_import, _plain_import_module = builtins.__import__, importlib.import_module


def install() -> None:
    """Every worker does this. The user's own process does only once code from a file has come back to it."""
    _neighbour.cache_clear()
    if _Finder not in map(type, sys.meta_path):
        sys.meta_path.insert(0, _Finder())
        vars(builtins)["__import__"] = _import
        vars(importlib)["import_module"] = _import_module


def imported(name: str, importer: Globals) -> ModuleType | None:
    """What `import name` gives the module with these globals, or `None` if it has not been imported yet."""
    if homes:
        _choose(name.partition(".")[0], _home_of(importer))
    return sys.modules.get(name)


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    importer = globals or sys._getframe(1).f_globals
    absolute = importer.get("__package__") if level else name
    return _on_behalf(importer, absolute, lambda: _plain_import(name, globals, locals, fromlist, level))


def _import_module(name: str, package: str | None = None) -> Any:
    absolute = package if name.startswith(".") else name
    return _on_behalf(sys._getframe(1).f_globals, absolute, lambda: _plain_import_module(name, package))


def _on_behalf(importer: Globals, name: object, load: Callable[[], ModuleType]) -> ModuleType:
    top = str(name).partition(".")[0]
    if not homes or top in sys.stdlib_module_names or not _is_users(importer):
        return load()
    is_nested, outer = top in _under_way, _under_way.get(top)
    _under_way[top] = home = _home_of(importer)
    try:
        _choose(top, home)
        return load()
    finally:
        if is_nested:  # Python takes the outer import's module from sys.modules when that one ends
            _under_way[top] = outer
            _choose(top, outer)
        else:
            _under_way.pop(top, None)


def _is_users(importer: Globals) -> bool:
    file = importer.get("__file__")
    return is_users(file) if isinstance(file, str) else importer.get("__name__") == "__main__"


def _home_of(importer: Globals) -> str | None:
    return _folder_of(str(importer.get("__file__")), importer.get("__package__") or "")


@cache
def _folder_of(file: str, package: str) -> str | None:
    """For a module in a package, the folder that holds the package."""
    above = Path(file).parents[package.count(".") + bool(package) :]
    return str(above[0]) if above else None


def _choose(top: str, home: str | None) -> None:
    """Make `sys.modules` hold the `top` that files in `home` mean, with its submodules, or else none."""
    spec = _neighbour(top, home) if home in homes else None
    if not spec and not _chosen.get(top):
        return
    _chosen[top] = home if spec else None
    wanted = _location(spec or PathFinder.find_spec(top))
    if top in sys.modules:
        if (present := _location(getattr(sys.modules[top], "__spec__", None))) == wanted:
            return
        names = [name for name in [*sys.modules] if name.partition(".")[0] == top]
        _shelves[top, present] = {name: sys.modules.pop(name) for name in names}
    sys.modules.update(_shelves.pop((top, wanted), {}))


@cache
def _neighbour(top: str, home: str) -> ModuleSpec | None:
    if top == "hatlab" or top in sys.stdlib_module_names or not (spec := PathFinder.find_spec(top, [home])):
        return None
    if spec.origin is None:  # a bare folder, whose path Python would work out again from sys.path
        spec.submodule_search_locations = [str(Path(home, top))]
    usual = PathFinder.find_spec(top)
    if usual and usual.origin and (spec.origin is None or not is_users(usual.origin)):
        return None
    return spec


def _location(spec: ModuleSpec | None) -> str | None:
    return (spec.origin or next(iter(spec.submodule_search_locations or ()), None)) if spec else None


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return _neighbour(name, home) if (home := _chosen.get(name)) else None

"""What a name or a path refers to. Nothing here runs users' code."""

import ast
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hatlab.runtime.errors import InputError, unknown
from hatlab.runtime.files import FilePath, read_text
from hatlab.runtime.usercode import SOURCE_BYTES

_ORDER = "The puzzle comes first, and then the strategy"
# Compiled once in the fork server, and not again for each call.
_WITH_ENTRY = re.compile(r"(.*\.py):(\w+)", re.IGNORECASE)
_BEFORE_PARAMETERS = re.compile(r"[\w\s/-]+(?=,[^.]*$)|.+?(?=,[\w\s.-]+=)")


@dataclass(frozen=True)
class Reference:
    """A file, perhaps with the name of an `entry` in it. `name` is what results call it."""

    name: str
    path: Path
    entry: str | None = None
    built_in: bool = False

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def text(self) -> str:
        return read_text(self.path, SOURCE_BYTES)

    def headline(self) -> str:
        return self._opening().partition("\n")[0]

    def about(self) -> str:
        """What the file says of itself, apart from the headline of a built-in puzzle."""
        has_headline = self.built_in and self.path.stem == "puzzle"
        return self._opening().partition("\n\n")[2] if has_headline else self._opening()

    def _opening(self) -> str:
        """The file's docstring, or its opening comment."""
        if self.suffix == ".py":
            try:
                return ast.get_docstring(ast.parse(self.text())) or ""
            except (SyntaxError, RecursionError, MemoryError):
                return ""
        comment = re.match(r"(#.*\n)*", self.text())
        return re.sub(r"(?m)^#+ ?", "", comment[0] if comment else "").strip()


def is_named(thing: object) -> bool:
    return isinstance(thing, str | os.PathLike)


class Library:
    """A folder of named puzzles and strategies, laid out as `hatlab.catalogue` describes."""

    def __init__(self, root: Path) -> None:
        self.root = root
        files = [*root.glob("*/puzzle.toml"), *root.glob("*/puzzle.py")]
        self._puzzles = _by_name({path.parent.name: path for path in files})

    def puzzles(self) -> dict[str, Reference]:
        return dict(self._puzzles)

    def strategies(self, folder: str) -> dict[str, Reference]:
        files = (self.root / folder.replace("-", "_")).glob("[!_]*.py")
        return _by_name({path.stem: path for path in files if path.stem != "puzzle"})

    def find_puzzle(self, puzzle: FilePath) -> Reference:
        named = self.puzzles()
        if isinstance(puzzle, str) and _folded(puzzle) in named:
            return named[_folded(puzzle)]
        if found := _file(puzzle):
            return found
        if any(_folded(str(puzzle)) == _folded(path.stem) for path in self.root.glob("*/*.py")):
            raise InputError(f"{puzzle} is a strategy. {_ORDER}")
        raise unknown("puzzle", puzzle, [*named, *_files_named(puzzle, ".toml", ".py")])

    def find_strategy(self, strategy: FilePath, suited: Mapping[str, Reference]) -> Reference:
        """The one of that name among the `suited`, or else the only one that has it, or else a file."""
        if isinstance(strategy, str):
            if (wanted := _folded(strategy)) in suited:
                return suited[wanted]
            puzzles = self.puzzles()
            every = {
                f"{home}/{name}": each for home in puzzles for name, each in self.strategies(home).items()
            }
            matches = [full for full, found in every.items() if wanted in (full, found.name)]
            if len(matches) > 1:
                choices = " or ".join(matches)
                raise InputError(f"several puzzles have a strategy {wanted!r}. Say which: {choices}")
            if matches:
                return every[matches[0]]
            if not _file(strategy) and wanted not in puzzles:
                names = [*(suited or (found.name for found in every.values()))]
                raise unknown("strategy", strategy, _files_named(strategy, ".py", ".json") or names)
        found = _file(strategy)
        if not found or found.suffix == ".toml":
            raise InputError(f"{strategy} is a puzzle. {_ORDER}")
        return found


def path_in(named: FilePath) -> Path | None:
    """The user's file that a PUZZLE or a STRATEGY names, if any."""
    found = _file(split_strategy(named)[0] if isinstance(named, str) else named)
    return found.path if found else None


def split_strategy(text: str) -> tuple[str, str]:
    """`STRATEGY,NAME=VALUE,...` as the strategy, and the rest from its comma on.

    A file's name may hold commas and equals signs, so the longest start that names a file comes first.
    """
    commas = [comma.start() for comma in re.finditer(",", text)]
    for end in [len(text), *reversed(commas)]:
        if (found := _file(text[:end])) and os.path.isfile(found.path):  # noqa: PTH113 - never raises
            return text[:end], text[end:]
    named = _BEFORE_PARAMETERS.match(text)
    return (named[0], text[named.end() :]) if named else (text, "")


def _by_name(files: Mapping[str, Path]) -> dict[str, Reference]:
    named = sorted((_folded(name), path) for name, path in files.items())
    return {name: Reference(name, path, built_in=True) for name, path in named}


def _files_named(stem: object, *suffixes: str) -> list[str]:
    return [name for suffix in suffixes if os.path.isfile(name := f"{stem}{suffix}")]  # noqa: PTH113


def _folded(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def _file(named: FilePath) -> Reference | None:
    text = os.fspath(named)
    split = _WITH_ENTRY.fullmatch(text)
    path = Path(split[1] if split else text)
    if isinstance(named, str) and not path.suffix and not os.path.isfile(text):  # noqa: PTH113 - never raises
        return None
    return Reference(text, path, split[2] if split else None)

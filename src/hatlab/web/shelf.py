"""What the page may ask for: the catalogue, and the files named on the command line.

A request holds only the name of something on the shelf, so no path or code ever comes over HTTP.
"""

import ast
import contextlib
import os
import re
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hatlab.commands.browse import puzzles
from hatlab.commands.dispatch import dispatch
from hatlab.commands.opening import FAMILIES, open_puzzle
from hatlab.core import puzzle_file
from hatlab.core.page import Item, Request, names_bound
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.references import Library, Reference
from hatlab.render.words import listing
from hatlab.runtime.errors import HatlabError, InputError, unknown
from hatlab.runtime.files import FilePath
from hatlab.runtime.outputs import stamp
from hatlab.web.routes import pages


@dataclass(frozen=True)
class Listing:
    """`edition` changes whenever one of the user's files is saved. It is empty if there are none.

    `problems` has the mistake in each file that has nothing to offer until it is mended.
    """

    edition: str
    items: list[Item]
    problems: list[str]


@dataclass(frozen=True)
class Snapshot:
    """The shelf at one moment. Each item comes with its file, unless it is in the catalogue."""

    edition: str
    sources: dict[Item, Reference | None]
    problems: list[str]

    def listing(self) -> Listing:
        return Listing(self.edition, list(self.sources), self.problems)

    def puzzle(self, name: str, kind: str) -> Puzzle:
        named = self._named(kind)
        if name not in named:
            raise unknown("puzzle", name, [item.name for item in self.sources if item.role == kind])
        if (file := named[name]) is None:
            return self.puzzle_of(name)
        if file.suffix == ".json" and (read := pages()[kind].saved_rules):
            return self.puzzle_of(read(file.path))
        return self.puzzle_of(f"{file.path}:{file.entry}" if file.entry else str(file.path))

    def puzzle_of(self, rules: object) -> Puzzle:
        puzzle = open_puzzle(rules)
        role = _strategy_role(puzzle)
        own = {
            name: file
            for item, file in self.sources.items()
            for name in (item.name, item.alias)
            if name and file and _suits(item, file, puzzle)
        }
        return replace(puzzle, library=_ShelfOnly(puzzle.library.root, role, self._lent(puzzle) | own))

    def strategies(self, puzzle: Puzzle) -> list[Item]:
        role = _strategy_role(puzzle)
        named = self._lent(puzzle) | puzzle.own_strategies | puzzle.general_strategies
        built_in = [Item(name, role, each.about(), True) for name, each in named.items()]
        return [
            *built_in,
            *(item for item, file in self.sources.items() if file and _suits(item, file, puzzle)),
        ]

    def run(self, request: Request, puzzle: Puzzle, settings: Settings, **fixed: Any) -> Any:
        return dispatch(request.command, puzzle, settings, **request.options | fixed)

    def _lent(self, puzzle: Puzzle) -> dict[str, Reference]:
        kind, page = puzzle.family.kind, pages().get(puzzle.family.kind)
        if not (page and page.strategies and page.strategies.lent) or puzzle.own_strategies:
            return {}
        homes = [item.name for item in self.sources if item.built_in and item.role == kind]
        return {name: each for home in homes for name, each in puzzle.library.strategies(home).items()}

    def _named(self, role: str) -> dict[str, Reference | None]:
        items = [item for item in self.sources if item.role == role]
        return {name: self.sources[item] for item in items for name in (item.name, item.alias) if name}


class _ShelfOnly(Library):
    """It never takes a strategy's name for a path."""

    def __init__(self, root: Path, role: str, own: Mapping[str, Reference]) -> None:
        super().__init__(root)
        self.role, self.own = role, own

    def split(self, strategy: str) -> tuple[str, str]:
        return strategy, ""

    def find_strategy(self, strategy: FilePath, suited: Mapping[str, Reference]) -> Reference:
        if (name := str(strategy)) not in (named := {**suited, **self.own}):
            raise unknown(self.role, name, named)
        return named[name]


def _strategy_role(puzzle: Puzzle) -> str:
    page = pages().get(puzzle.family.kind)
    return page.strategies.role if page and page.strategies else ""


def _suits(item: Item, file: Reference, puzzle: Puzzle) -> bool:
    page = pages().get(puzzle.family.kind)
    if not (page and (wanted := page.strategies)):
        return False
    with contextlib.suppress(HatlabError):  # the file may be gone
        return item.role == wanted.role or bool(wanted.borrows and wanted.borrows(item, file))
    return False


class Files:
    """The user's files. They are looked at again when saved, but run only in workers."""

    def __init__(self, paths: Iterable[FilePath]) -> None:
        typed = {file.path.resolve(): file for file in map(_reference, paths)}
        twins = Counter(path.name for path in typed)
        self._files = [
            replace(file, name=path.name if twins[path.name] == 1 else str(file.path), path=path)
            for path, file in typed.items()
        ]
        for file in self._files:
            file.text()  # a file that cannot be read is a slip in the command, which no saving will mend
            if file.suffix not in (".toml", ".py", ".json"):
                raise InputError(
                    f"{file.name}: serve takes .toml puzzles, .py files, and .json files from solve"
                )
        self._found: dict[Reference, dict[Item, Reference]] = {file: {} for file in self._files}
        self._problems: list[str] = []
        self._catalogue = {
            Item(each.name, each.family, each.about, True): None
            for each in puzzles()
            if each.family in pages()
        }
        self._edition = ""
        self._lock = threading.Lock()
        self.shelf()

    def shelf(self) -> Snapshot:
        with self._lock:
            if (edition := self._stamp()) != self._edition:
                self._edition, self._problems = edition, []
                for file in self._files:
                    self._read(file)
            own = {item: source for found in self._found.values() for item, source in found.items()}
            return Snapshot(edition, {**own, **self._catalogue}, self._problems)

    def _read(self, file: Reference) -> None:
        found, edition = self._found[file], str(stamp(file.path))
        try:
            found = _items_in(file, found)
            imports = " ".join(re.findall(r"(?m)^\s*(?:from|import) .*", file.text()))
            if any(other.path.stem in re.split(r"\W", imports) for other in self._files):
                edition = self._edition
        except HatlabError as error:
            if not found:  # or else it stays listed, and using it shows the error
                self._problems.append(str(error))
        self._found[file] = {replace(item, edition=edition): source for item, source in found.items()}

    def _stamp(self) -> str:
        return " ".join(str(stamp(file.path)) for file in self._files)


def _reference(named: FilePath) -> Reference:
    text = os.fspath(named)
    path = text.rpartition(":")[0]
    if path.lower().endswith(".py"):
        return Reference(text, Path(path))  # every entry of a file is offered
    return Reference(text, Path(text))


def _items_in(file: Reference, before: Mapping[Item, Reference]) -> dict[Item, Reference]:
    entries = entries_of(file, {source.entry: item.role for item, source in before.items()})
    roles, about = Counter(entries.values()), file.about()
    holders = {item.role: each.entry for item, each in before.items() if file.name in (item.name, item.alias)}
    items = {}
    for entry, role in entries.items():
        full = f"{file.name}:{entry}" if entry else None
        if full and roles[role] > 1:
            item = Item(full, role, about, False, file.name if entry == holders.get(role, "guess") else None)
        elif full and role in pages() and not pages()[role].strategies and len(roles.keys() & pages()) > 1:
            # The file's own name goes to the puzzle that its strategies may be for.
            item = Item(full, role, about, False, None)
        else:
            item = Item(file.name, role, about, False, full)
        items[item] = replace(file, name=item.name, entry=entry)
    for kind, page in pages().items():
        if file.suffix == ".json" and page.saved_rules and page.strategies and page.strategies.role in roles:
            items[Item(file.name, kind, "A strategy that solve saved, with its puzzle.", False)] = file
    return items


def entries_of(file: Reference, before: Mapping[str | None, str]) -> dict[str | None, str]:
    """The role of each name in the file, or under `None`, of the file as a whole. The file is not run.

    What was offered `before` the last save stays, though a newer strategy may now use it as a helper. So does
    a puzzle that has lost its name, so that its page can say so.
    """
    text = file.text()
    strategies = [page.strategies for page in pages().values() if page.strategies]
    if file.suffix == ".toml":
        return {None: puzzle_file.read_keys(text, file.name, FAMILIES)[0].kind}
    if file.suffix == ".json":
        marks = {
            each.saved: each.role for each in strategies if each.saved is not None and each.saved in text
        }
        return {None: marks[max(marks, key=len)]}
    try:
        tree = ast.parse(text)
    except SyntaxError as error:
        raise InputError(f"{file.name}, line {error.lineno}: this is not valid Python: {error.msg}") from None
    except (RecursionError, MemoryError) as error:
        raise InputError(f"{file.name}: this is not valid Python: {error}") from None
    named = {name: node for node in tree.body for name in names_bound(node) if not name.startswith("_")}
    puzzles = {family.entry: family.kind for family in FAMILIES if family.entry and family.page}
    for family in FAMILIES:
        if family.entry in named and not family.page and named.keys().isdisjoint(puzzles):
            raise InputError(
                f"{file.name}: the browser has no page for {family.noun}. Try: hatlab show {file.name}"
            )
    roles = {name: each.role for each in strategies for name in each.among(named, tree)} | puzzles
    roles = {name: role for name, role in before.items() if name} | roles
    if named.keys().isdisjoint(roles):
        wanted = [*(f"a {entry}" for entry in puzzles), *(each.to_write for each in strategies)]
        raise InputError(
            f"{file.name}: found nothing to serve. Define {listing([*dict.fromkeys(wanted)], 'or')}"
        )
    lost = [] if named.keys() & puzzles else [name for name in puzzles if name in before]
    return {name: roles[name] for name in [*named, *lost] if name in roles}

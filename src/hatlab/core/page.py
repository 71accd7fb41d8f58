"""What the families' pages in the browser have in common."""

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from typing import Annotated, Any, ClassVar, Protocol

from pydantic import BaseModel, ConfigDict, Field

from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.references import Reference
from hatlab.render.words import decimal, exact_text
from hatlab.render.words import exact as in_full
from hatlab.runtime import progress

Name = Annotated[str, Field(max_length=300)]
Whole = Annotated[int, Field(ge=0, le=10**15)]

_LONGEST_FRACTION = 21


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Item:
    """Something on the shelf. Its `role` is a family's kind, or the role of a family's strategies.

    It also answers to its `alias`, since `mine.py` becomes `mine.py:bold` when the file gains a second entry.
    Its `edition` changes when a file that it rests on is saved.
    """

    name: str
    role: str
    about: str
    built_in: bool
    alias: str | None = None
    edition: str = ""


class Shelf(Protocol):
    """What a request may name. Its puzzles find no strategy but those on the shelf."""

    def puzzle(self, name: str, kind: str) -> Puzzle: ...

    def puzzle_of(self, rules: object) -> Puzzle: ...

    def strategies(self, puzzle: Puzzle) -> list[Item]: ...

    def run(self, request: "Request", puzzle: Puzzle, settings: Settings, **fixed: Any) -> Any:
        """The answer to the request's command, with its options and the `fixed` ones."""


class Request(Strict, ABC):
    """The body of a request. It travels to a worker, where `answer` runs for at most `seconds`.

    If it stands for a `command`, the server adds that command's options to its fields.
    """

    seconds: ClassVar[float] = 10
    slow: ClassVar[bool] = False
    command: ClassVar[str] = ""
    option_names: ClassVar[Collection[str]] = ()

    @property
    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.option_names}

    @abstractmethod
    def answer(self, shelf: Shelf) -> Any: ...


@dataclass(frozen=True)
class StrategyFiles:
    """How a family's strategies are told in users' files, which are not run.

    `among` picks them from a Python file's public names, given its syntax tree, and `to_write` says what
    they look like. A `.json` file holds one if it has the text `saved`, and no longer such text of another
    family. `borrows` is whether an item of another role may suit too, given its file.
    If they are `lent`, a user's own puzzle is offered those of every built-in puzzle of its kind.
    """

    role: str
    among: Callable[[Mapping[str, ast.stmt], ast.Module], Collection[str]]
    to_write: str
    saved: str | None = None
    borrows: Callable[[Item, Reference], bool] | None = None
    lent: bool = False


@dataclass(frozen=True)
class Page:
    """`routes` has each kind of request, by its path under `/api/`.

    `saved_rules` reads the rules that a saved strategy was found for.
    """

    routes: Mapping[str, type[Request]]
    strategies: StrategyFiles | None = None
    saved_rules: Callable[[Path], object] | None = None


def functions_of_me(named: Mapping[str, ast.stmt], file: ast.Module) -> list[str]:
    used = {part.id for part in ast.walk(file) if isinstance(part, ast.Name)}  # a helper, or the game's own

    def is_strategy(name: str, node: ast.stmt) -> bool:
        arguments = [each.arg for each in node.args.args] if isinstance(node, ast.FunctionDef) else []
        takes_me = arguments == ["me"] if "guess" in named else len(arguments) == 1
        return takes_me and name not in used and arguments != ["warden"]

    return [name for name, node in named.items() if name == "guess" or is_strategy(name, node)]


def names_bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
    return []


@dataclass(frozen=True)
class ShownNumber:
    """An exact number, ready to show. `size` is only for drawing."""

    exact: str
    text: str
    percent: str
    size: float

    @classmethod
    def of(cls, value: Fraction | int, *, scored: bool = False) -> "ShownNumber":
        """A score is no percentage, so it has its decimal in the place of one."""
        exact = exact_text(value := Fraction(value))
        text = exact if len(exact) <= _LONGEST_FRACTION else f"≈ {decimal(value)}"
        aside = in_full(value).removeprefix(text).strip() if scored else _percent(value * 100)
        return cls(exact, text, aside, float(value))


def _percent(value: Fraction) -> str:
    rounded = round(value, 2)
    if rounded != value and rounded in (0, 100):
        return "over 99.99%" if rounded else "under 0.01%"
    return f"{'' if rounded == value else '≈ '}{float(rounded):g}%"


@contextmanager
def drafting(convert: Callable[[Any], object]) -> Iterator[None]:
    """Send the page what an engine offers as it works, in the form of the final answer."""
    outer = progress.watcher()
    tell = outer.on_offer
    with progress.watching(replace(outer, on_offer=tell and (lambda offered: tell(convert(offered))))):
        yield


_SPOILER = re.compile(r"(the )?(solution|answer|hint|strategy|spoiler)s?\s*[:.\n]", re.IGNORECASE)


def statement(puzzle: Puzzle) -> str:
    """What a puzzle's file says of its rules, without what it says of their solution.

    If the file holds a strategy too, all but the first paragraph may be about that.
    """
    if not (file := puzzle.reference):
        return ""
    text = without_solution(file.about())
    return text.split("\n\n")[0] if _holds_strategy(file, file.entry or puzzle.family.entry) else text


def without_solution(text: str) -> str:
    return "\n\n".join(takewhile(lambda part: not _SPOILER.match(part.strip()), text.split("\n\n")))


def _holds_strategy(file: Reference, entry: str | None) -> bool:
    if file.suffix != ".py":
        return False
    tree = ast.parse(file.text())
    named = {name: node for node in tree.body for name in names_bound(node) if name != entry}
    return bool(functions_of_me(named, tree))

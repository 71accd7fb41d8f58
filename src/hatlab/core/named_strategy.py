"""A strategy as the user named it: by a catalogue name, a file, or the function or class itself.

It may come with values for its parameters, as in `cutoff,skip=30` or `("cutoff", {"skip": 30})`.
"""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from hatlab.core import keys
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.references import Reference, is_named, split_strategy
from hatlab.core.strategy import parameters_of
from hatlab.core.values import at_commas, read_settings
from hatlab.runtime.errors import InputError, brief, unknown

Code = TypeVar("Code")

Function = Callable[..., Any]


@dataclass(frozen=True)
class NamedStrategy(Generic[Code]):
    """`written` is its function or class, and `own` holds the values that came with it."""

    name: str
    written: Code
    parameters: Collection[str]
    own: Mapping[str, Any]

    def settle(self, puzzle: Puzzle, settings: Settings) -> tuple[Any, dict[str, Any]]:
        """The rules under these settings, and the values of the strategy's parameters."""
        rules, params = puzzle.settle(settings, self.parameters)
        for name, value in self.own.items():
            if name in params and params[name] != value:
                raise InputError(
                    f"{self.name}: {name} is set twice, here and to {brief(params[name])} by --set. Drop one"
                )
        return rules, {**params, **self.own}


Named = NamedStrategy[Function]
"""A function of `me`, as hat games and stories have."""


def is_pair(given: object) -> bool:
    return isinstance(given, tuple | list) and len(given) == 2 and isinstance(given[1], Mapping)


def named_strategy(
    puzzle: Puzzle,
    given: Any,
    find: Callable[[Any], tuple[str, Code]],
    parameters_of: Callable[[Code], Collection[str]],
) -> NamedStrategy[Code]:
    """`find` gives the name and the code of a bare strategy. A setting becomes part of the name."""
    if is_pair(given):
        bare = named_strategy(puzzle, given[0], find, parameters_of)
        values = dict(given[1])
        label = "".join(f",{name}={value!r}" for name, value in values.items())
    else:
        strategy, label = split_strategy(given) if isinstance(given, str) else (given, "")
        name, written = find(strategy)
        bare = NamedStrategy(name, written, [*parameters_of(written)], {})
        values = read_settings(at_commas(label)[1:], f"{name}{label}: what follows a comma")
    own = dict(bare.own)
    for typed, value in values.items():
        if (name := _spelt(typed, bare.parameters)) not in bare.parameters:
            misplaced = f"{name} is the puzzle's: give it with --set"
            fault = misplaced if name in puzzle.parameters else unknown("parameter", typed, bare.parameters)
            raise InputError(f"{bare.name}{label}: {fault}")
        if name in own:
            raise InputError(f"{bare.name}{label}: {name} is set twice")
        own[name] = value
    return replace(bare, name=bare.name + label, own=own)


def settings_of_each(strategies: Sequence[NamedStrategy[Any]], settings: Settings) -> Iterator[Settings]:
    """For strategies that are compared: `--set` is for those that have the parameter, and no value for it.

    If it is for none of them, it is kept, so that `settle` refuses it.
    """
    known = {name for each in strategies for name in each.parameters}
    unset = {name for each in strategies for name in each.parameters if name not in each.own}
    for each in strategies:
        others = (known - {*each.parameters}) | (unset & each.own.keys())
        given = (settings.params or {}).items()
        yield replace(settings, params={key: x for key, x in given if _spelt(key, known) not in others})


def about_and_source(puzzle: Puzzle, given: Any, written: Any) -> tuple[str, str]:
    """Those of a strategy's file, or else of its function or class. A saved strategy has neither."""
    if is_named(bare := given[0] if is_pair(given) else given):
        reference = puzzle.find_strategy(bare)
        return (reference.about(), reference.text()) if reference.suffix == ".py" else ("", "")
    try:
        source = inspect.getsource(written)
    except (OSError, TypeError):
        source = ""
    return inspect.cleandoc(written.__doc__ or ""), source


def _spelt(typed: object, parameters: Collection[str]) -> str:
    name = str(typed).removeprefix("strategy.")
    return name if name in parameters else keys.spelling(name)


def named_function(puzzle: Puzzle, strategy: Any, read_saved: Callable[[Path], Function]) -> Named:
    """This runs users' code, so call it inside a worker. `read_saved` reads a file from `solve --out`."""
    return named_strategy(puzzle, strategy, lambda bare: _find(puzzle, bare, read_saved), parameters_of)


def settled_for(puzzle: Puzzle, named: Named, settings: Settings) -> tuple[Any, dict[str, Any]]:
    """The rules under these settings, and the values of the function's parameters."""
    code = getattr(named.written, "__code__", None)
    for argument in code.co_varnames[1 : code.co_argcount] if code else ():
        if argument in (settings.params or {}) and argument not in puzzle.parameters:
            raise InputError(
                f"{named.name}: a parameter follows a star, as in def guess(me, *, {argument}=...)"
            )
    return named.settle(puzzle, settings)


def values_of(named: Named) -> dict[str, Any]:
    """The defaults of its parameters, or the values that came with it."""
    return {**parameters_of(named.written), **named.own}


def _find(puzzle: Puzzle, strategy: Any, read_saved: Callable[[Path], Function]) -> tuple[str, Function]:
    if not is_named(strategy):
        function = getattr(strategy, "strategy", strategy)  # what solve returns holds one
        if not callable(function) or inspect.isclass(function):
            raise InputError(
                f"a strategy for {puzzle.family.noun} is a name, a path or a function, not {brief(strategy)}"
            )
        return getattr(function, "__name__", "the strategy"), function
    reference = puzzle.find_strategy(strategy)
    is_source = reference.suffix == ".py"
    return reference.name, _function_in(puzzle, reference) if is_source else read_saved(reference.path)


def _function_in(puzzle: Puzzle, reference: Reference) -> Function:
    module = puzzle.module(reference)
    own = [
        name
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
        if not name.startswith("_") and name != puzzle.family.entry
    ]
    entry = reference.entry or (own[0] if len(own) == 1 and not hasattr(module, "guess") else "guess")
    function: Function | None = getattr(module, entry, None)
    if callable(function) and not inspect.isclass(function):
        return function
    hint = (
        f"Name one of {', '.join(own)} with {reference.path.name}:NAME" if own else "Write def guess(me): ..."
    )
    if any(inspect.isclass(each) and hasattr(each, "visit") for each in vars(module).values()):
        hint = f"It holds a light-bulb protocol: try the puzzle bulb, not {puzzle.name}"
    raise InputError(
        f"{reference.name}: the file has no function called {entry} for {puzzle.family.noun}. {hint}"
    )

"""Taking a command to the family that answers it."""

import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from hatlab.commands.declaring import name_of
from hatlab.commands.opening import FAMILIES, open_puzzle
from hatlab.core.keys import is_list
from hatlab.core.named_strategy import is_pair
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.render.words import listing
from hatlab.runtime.errors import InputError
from hatlab.runtime.workers import isolated

T = TypeVar("T")


class IfTaken(int):
    """An option that the user did not give, so a family that has no use for it does not refuse it."""


def entered(strategies: Any, more: Iterable[Any]) -> list[Any]:
    """The strategies of `compare`, which come as a list or one after another."""
    is_several = isinstance(strategies, list | tuple) and not is_pair(strategies)
    return [*(strategies if is_several else [strategies]), *more]


def ask(command: Callable[..., T], arguments: Mapping[str, Any], advice: str = "") -> T:
    """`answer`, in a worker and under the time limit. `advice` says what to try if that passes."""
    sent: dict[str, Any] = {  # a generator cannot be sent to a worker
        name: list(value) if name != "puzzle" and is_list(value) else value
        for name, value in arguments.items()
    }
    time_limit = sent.pop("time_limit", None)
    job: Callable[[], T] = partial(answer, name_of(command), **sent)
    return isolated(job, time_limit=time_limit, advice=advice)


def answer(
    command: str,
    puzzle: object,
    *,
    players: int | None = None,
    colors: int | None = None,
    params: Mapping[str, Any] | None = None,
    **options: Any,
) -> Any:
    """A command's answer, in this process. It runs users' code."""
    opened = open_puzzle(puzzle)
    if "strategy" in options and options["strategy"] is None:
        _function_for(command, opened)  # a puzzle that takes no strategy is told so
        options["strategy"] = opened.sole_strategy()
    return dispatch(command, opened, Settings(players, colors, params), **options)


def dispatch(command: str, puzzle: Puzzle, settings: Settings, **options: Any) -> Any:
    """The family's function takes the options that apply to it. Those that are `None` are left to it."""
    function = _function_for(command, puzzle)
    taken = inspect.signature(function).parameters
    required = {name for name, each in taken.items() if each.default is each.empty}
    given = {name: value for name, value in options.items() if value is not None or name in required}
    for name, value in [*given.items()]:
        if isinstance(value, IfTaken):
            del given[name]
            given |= {name: int(value)} if name in taken else {}
        elif name not in taken:
            raise InputError(
                f"--{name.replace('_', '-')} does not apply to {command} on {puzzle.family.noun}"
            )
    return function(puzzle=puzzle, settings=settings, **given)


def only_answer(command: Callable[..., T]) -> Callable[..., T]:
    """For a command that takes no PUZZLE: the function of the one family that answers it."""
    [home] = [family.answers[name] for family in FAMILIES if (name := name_of(command)) in family.answers]
    function: Callable[..., T] = pkgutil.resolve_name(home)
    return function


def _function_for(command: str, puzzle: Puzzle) -> Callable[..., Any]:
    homes = {family.kind: family.answers[command] for family in FAMILIES if command in family.answers}
    for family in FAMILIES:
        homes |= {
            kind: answers[command] for kind, answers in family.answers_for.items() if command in answers
        }
    if home := homes.get(puzzle.family.kind):
        function: Callable[..., Any] = pkgutil.resolve_name(home)
        return function
    taken = listing([family.noun for family in FAMILIES if family.kind in homes], "or")
    what = "a strategy is for" if command == "show" else f"{command} takes"
    raise InputError(
        f"{what} {taken}, and {puzzle.name} is {puzzle.family.noun}. "
        f"Try: hatlab {next(iter(puzzle.family.answers))} {puzzle.name}"
    )

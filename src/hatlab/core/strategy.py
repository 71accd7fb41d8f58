"""A strategy: one function that all players run."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hatlab.core.tapes import StrategyTape
from hatlab.runtime.errors import InputError
from hatlab.runtime.state import watched
from hatlab.runtime.versions import signature


@dataclass(frozen=True)
class Strategy:
    """`function(me, **params)` gives a move. `name` is how messages and results call it."""

    function: Callable[..., Any]
    name: str = "the strategy"
    params: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            signature(self.function).bind(None, **self.params)
        except TypeError as error:
            raise InputError(f"{self.name}: a strategy is a function of one argument, me ({error})") from None
        except ValueError:
            pass  # some built-in callables have no signature

    @functools.cached_property
    def call(self) -> Callable[[Any], Any]:
        function = functools.partial(self.function, **self.params) if self.params else self.function
        return watched(function, StrategyTape)

    def __getstate__(self) -> dict[str, Any]:
        """Each process keeps its own watch."""
        return {name: value for name, value in vars(self).items() if name != "call"}


def parameters_of(function: Callable[..., Any]) -> dict[str, Any]:
    """A function's parameters, which are its keyword-only arguments, with their defaults."""
    try:
        arguments = signature(function).parameters.values()
    except (TypeError, ValueError):
        return {}
    return {each.name: each.default for each in arguments if each.kind is each.KEYWORD_ONLY}


def positional_arguments(function: Callable[..., Any]) -> int:
    """How many a call must give."""
    try:
        arguments = signature(function).parameters.values()
    except (TypeError, ValueError):
        return 0
    return sum(each.kind <= each.POSITIONAL_OR_KEYWORD and each.default is each.empty for each in arguments)

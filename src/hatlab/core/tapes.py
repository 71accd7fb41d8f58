"""Record and replay: a call of a strategy or a story is made again, with the same rolls and lots.

The watch on users' code repeats a call in this way, to test that a memo makes no difference to its answer.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from hatlab.core.facts import frozen
from hatlab.runtime.errors import InputError
from hatlab.runtime.state import Tape
from hatlab.runtime.state.places import is_same


class _WentOtherwiseError(Exception):
    pass


class StrategyTape(Tape):
    """It holds the rolls of `me`."""

    noun = "the strategy"
    for_state = "Players share no memory: use me.history for the past, and me.roll for chance"
    for_chance = "Use me.roll(sides), which gives a random number below sides"

    def record(self, function: Callable[..., Any]) -> Any:
        self._rolls: list[tuple[int, int]] = []
        dice = self.arguments[0]._dice

        def roll(sides: int) -> int:
            self._rolls.append((sides, dice(sides)))
            return self._rolls[-1][1]

        return self._with_dice(function, roll)

    def replay(self, function: Callable[..., Any]) -> Any:
        rolls = self._rolls[::-1]

        def roll(sides: int) -> int:
            if not rolls or rolls[-1][0] != sides:
                raise _WentOtherwiseError
            return rolls.pop()[1]

        return self._with_dice(function, roll)

    def _with_dice(self, function: Callable[..., Any], dice: Callable[[int], int]) -> Any:
        [me] = self.arguments
        own, me._dice = me._dice, dice
        try:
            return function(me)
        finally:
            me._dice = own


class StoryTape(Tape):
    """It stands between the story and its warden, and holds each call with the places of what came back."""

    noun = "the story"
    for_state = "Keep a story's variables inside it, so that each run starts afresh"
    for_chance = "Use warden.pick or warden.shuffle"

    def record(self, function: Callable[..., Any]) -> Any:
        self._calls: list[tuple[object, list[int]]] = []
        self._left: list[tuple[object, list[int]]] | None = None
        return function(self)

    def replay(self, function: Callable[..., Any]) -> Any:
        self._left = self._calls[::-1]
        score = function(self)
        if self._left:
            raise _WentOtherwiseError
        return score

    @staticmethod
    def pausing(function: Callable[..., Any], check: Callable[[], None]) -> Callable[..., Any]:
        """A story could leave a secret for the strategy, and take it away before the run ends."""
        return lambda warden: function(_Checking(warden, check))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.arguments[0], name)

    def pick(self, options: Any, weights: Any = None) -> Any:
        options, weights = self._kept(options), self._kept(weights)
        odds = [*weights] if isinstance(weights, Iterable) else weights
        return self._relay(("pick", odds), options, lambda warden: [warden.pick(options, weights)])[0]

    def worst(self, options: Any) -> Any:
        options = self._kept(options)
        return self._relay("worst", options, lambda warden: [warden.worst(options)])[0]

    def shuffle(self, items: Any) -> tuple[Any, ...]:
        items = self._kept(items)
        return tuple(self._relay("shuffle", items, lambda warden: warden.shuffle(items)))

    def tell(self, *who: Any, **facts: Any) -> None:
        who, facts = tuple(map(self._kept, who)), {name: self._kept(value) for name, value in facts.items()}
        self._relay(("tell", _copy(who), _copy(facts)), (), lambda warden: warden.tell(*who, **facts) or ())

    def ask(self, who: Any, name: str, options: Any) -> Any:
        options = self._kept(options)
        said = "ask", who, name, _copy(options)
        return self._relay(said, options, lambda warden: [warden.ask(who, name, options)])[0]

    def _kept(self, given: Any) -> Any:
        """An iterator is read twice here. The warden lists it, and so refuses one that is too long."""
        return self.arguments[0]._listed("", given, True) if isinstance(given, Iterator) else given

    def _relay(self, said: object, options: Any, call: Callable[[Any], Any]) -> Any:
        """`call` gives some of the options. A replay gives those in the same places among its own."""
        chosen = call(self.arguments[0]) if self._left is None else ()
        listed = options if type(options) is range else [*options]
        said = said, listed if type(listed) is range else len(listed)
        if self._left is None:
            self._calls.append((said, _places(chosen, listed)))
            return chosen
        if not self._left or not is_same(said, self._left[-1][0]):
            raise _WentOtherwiseError
        return [listed[place] for place in self._left.pop()[1]]


class _Checking:
    def __init__(self, warden: Any, check: Callable[[], None]) -> None:
        self._warden, self._check = warden, check
        self.pick, self.tell = warden.pick, warden.tell

    def __getattr__(self, name: str) -> Any:
        return getattr(self._warden, name)

    def ask(self, who: Any, name: str, options: Any) -> Any:
        try:
            self._check()
        except InputError as error:
            self._warden.fail(InputError(str(error).partition(": ")[2]))  # the warden adds the line
        return self._warden.ask(who, name, options)


def _copy(value: Any) -> Any:
    with suppress(InputError, RecursionError):  # the warden will refuse it
        return value if type(value) is range else frozen(value)


def _places(chosen: Iterable[Any], listed: Any) -> list[int]:
    if type(listed) is range:
        return [listed.index(each) for each in chosen]
    by_id = {id(each): place for place, each in enumerate(listed)}
    return [
        by_id[id(each)] if id(each) in by_id else [is_same(each, x) for x in listed].index(True)
        for each in chosen
    ]


def every_roll(
    run: Callable[[Callable[[int], int]], object],
) -> Iterator[tuple[object, tuple[int, ...], int]]:
    """Call `run(roll)` once for each way that its rolls can fall.

    Yields its result, the rolls, and the n of their chance of 1 in n.
    """
    script: list[int] = []
    sides_of: list[int] = []

    def roll(sides: int) -> int:
        sides_of.append(sides)
        if len(sides_of) > len(script):
            script.append(0)
        return script[len(sides_of) - 1]

    while True:
        sides_of.clear()
        result = run(roll)
        del script[len(sides_of) :]
        yield result, tuple(script), math.prod(sides_of)
        while script and script[-1] + 1 >= sides_of[len(script) - 1]:
            script.pop()
        if not script:
            return
        script[-1] += 1

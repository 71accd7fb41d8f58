"""One player's strategy as a decision tree, in which equal subtrees are shared.

A *fork* has a branch for each thing that the player may observe next. A branch gives the answer, and the
number of the fork that follows. A fork comes after those that it leads to, so the last is the first met.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeVar

from hatlab.core.story import Fact, Player, StoryView
from hatlab.games.tables.spelling import from_json, spelled, to_json
from hatlab.runtime.errors import InputError
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data
from hatlab.search.models.tree import View
from hatlab.search.turns import Task, to_the_end
from hatlab.stories.beliefs.model import BeliefModel, Number, Observation
from hatlab.stories.states.reading import Controller

Belief = TypeVar("Belief", bound=Hashable)

BELIEFS = Limit("beliefs that a strategy for one player meets", 500_000, "Try a smaller size")


class Branch(NamedTuple):
    """`options` is `None` if any will do, and `then` is `None` if nothing more is asked."""

    told: tuple[Fact, ...]
    asked: str
    options: Hashable
    answer: Hashable
    then: int | None


Fork = tuple[Branch, ...]


def plan_of(player: Player, forks: Sequence[Fork]) -> Data:
    return {"form": "decisions", "player": player, "forks": to_json(tuple(forks))}


def forks_of(plan: Data) -> list[Fork]:
    """Raises `InputError` unless they are a function of the player's view."""
    forks = [tuple(Branch(*branch) for branch in fork) for fork in from_json(plan["forks"])]
    for number, fork in enumerate(forks):
        if any(branch.then is not None and branch.then >= number for branch in fork):
            raise InputError(f"fork {number} of the strategy leads to one that does not come before it")
        if not is_clear(fork):
            raise InputError(f"fork {number} of the strategy has branches that a player cannot tell apart")
    return forks


def is_clear(fork: Fork) -> bool:
    """Whether the history always shows which branch was taken.

    A history holds no past options, and does not say whether an entry was told or answered.
    """
    onward: dict[tuple[Fact, ...], int] = {}
    for told, asked, _, answer, then in fork:
        if then is not None and onward.setdefault((*told, (asked, answer)), then) != then:
            return False
    keys = {branch[:3] for branch in fork}
    return len(keys) == len(fork) and not any(
        (options is not None and (told, asked, None) in keys)
        or any(told[: end + 1] in onward for end in range(len(told)))
        for told, asked, options in keys
    )


def follow(forks: Sequence[Any], me: Any) -> Any:
    """The answer at the end of the path that this history takes, from the last fork."""
    history, fork = spelled(tuple(me.history)), forks[-1]
    while True:
        for told, asked, options, answer, then in fork:
            if (told, asked) == (history, me.asked):
                if options is None or options in (me.options, spelled(me.options)):
                    plain = [answer] if answer in me.options else []
                    for option in plain or (each for each in me.options if spelled(each) == answer):
                        return option
            elif then is not None and history[: len(told) + 1] == (*told, (asked, answer)):
                history, fork = history[len(told) + 1 :], forks[then]
                break
        else:
            raise LookupError("the decision tree has no branch for this view")


def strategy_of(plan: Data) -> Callable[[StoryView], Hashable]:
    forks = forks_of(plan)
    return Controller(partial(_guess, plan["player"], forks), partial(_memory_of, forks))


def _memory_of(forks: Sequence[Fork], history: Sequence[Fact]) -> Hashable:
    """The fork that a history leads to, and what has been observed there so far."""
    rest: Any = spelled(tuple(history))
    fork = len(forks) - 1
    while True:
        for told, asked, _, answer, then in forks[fork]:
            if then is not None and rest[: len(told) + 1] == (*told, (asked, answer)):
                rest, fork = rest[len(told) + 1 :], then
                break
        else:
            return fork, rest


def _guess(player: Player, forks: list[Fork], me: StoryView) -> Hashable:
    try:
        if me.index == player:
            return follow(forks, me)  # type: ignore[no-any-return]
    except LookupError:
        pass
    raise InputError("the decision tree has no branch for this view. Was it found for another story or size?")


def grown(
    model: BeliefModel,
    start: Mapping[int, Belief],
    move: Callable[[int, Belief], tuple[Hashable, Mapping[int, Belief]]],
) -> Task[list[Fork]]:
    """From an observation and the belief that it leaves, `move` gives the answer and the next beliefs."""
    forks: dict[Fork, int] = {}
    done: dict[tuple[int, Belief], tuple[Hashable, int | None]] = {}

    def fork_of(parts: Mapping[int, Belief]) -> Task[int]:
        met: dict[tuple[Any, ...], list[tuple[Observation, Hashable, int | None]]] = {}
        for key in sorted(parts.items(), key=lambda each: each[0]):
            if key not in done:
                BELIEFS.check(len(done))
                answer, onward = move(*key)
                done[key] = answer, (yield fork_of(onward)) if onward else None
            seen = model.observations[key[0]]
            met.setdefault(seen[:2], []).append((seen, *done[key]))
        fork = tuple(
            Branch(seen.told, seen.asked, seen.options if alike[1:] else None, answer, then)
            for alike in met.values()
            for seen, answer, then in alike
        )
        return forks.setdefault(fork, len(forks))

    yield fork_of(start)
    return [*forks]


def value_of(model: BeliefModel, plan: Data) -> Fraction:
    """Raises `ValueError` if the strategy lacks a legal answer somewhere."""
    if plan["player"] != model.player:
        raise ValueError("the strategy is for another player")
    forks = [{branch[:3]: branch for branch in fork} for fork in forks_of(plan)]
    places = [{answer: at for at, answer in enumerate(menu)} for menu in model.menus]
    values: dict[tuple[int, int | None], Number] = {}

    def worth(outcome: int, fork: int | None) -> Task[Number]:
        ends, onward = model.outcomes[outcome]
        ways, branches = [*ends], {} if fork is None else forks[fork]
        for number, state, chance in onward:
            seen = model.observations[number]
            branch = branches.get(seen) or branches.get((seen.told, seen.asked, None))
            if not branch or (option := places[model.menu_at[state]].get(branch.answer)) is None:
                raise ValueError(f"the strategy has no legal answer after observation {number}")
            if (key := (model.rows[state][option], branch.then)) not in values:
                values[key] = yield worth(*key)
            ways.append((values[key], chance))
        return model.value(ways)

    return Fraction(to_the_end(worth(model.start, len(forks) - 1)))


def forks_of_table(choices: Mapping[View, int]) -> list[Fork]:
    """One player's table as a tree, to be read. A view hangs from the last answer in its history."""
    paths = {view: (*view.history, (view.asked, view.options[at])) for view, at in choices.items()}
    below: dict[tuple[Fact, ...], list[View]] = {path: [] for path in [(), *paths.values()]}
    for view in paths:
        starts = (tuple(view.history[:end]) for end in range(len(view.history), -1, -1))
        below[next(start for start in starts if start in below)].append(view)
    forks: dict[Fork, int] = {}
    numbers: dict[tuple[Fact, ...], int] = {}
    for path in sorted(below, key=len, reverse=True):
        if views := below[path]:
            options: dict[Hashable, set[Hashable]] = {}
            for view in views:
                options.setdefault(view[1:3], set()).add(view.options)
            fork = tuple(
                Branch(
                    tuple(view.history[len(path) :]),
                    view.asked,
                    view.options if len(options[view[1:3]]) > 1 else None,
                    paths[view][-1][1],
                    numbers.get(paths[view]),
                )
                for view in views
            )
            numbers[path] = forks.setdefault(fork, len(forks))
    return [*forks]

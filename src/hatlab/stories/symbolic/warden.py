"""The warden's five methods for the symbolic interpreter. `core.warden` defines what they mean.

Wherever that warden would refuse a call, this one raises `Fails` or declines. The failing run is then played
by the plain warden, which gives the error message.
"""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from types import NoneType
from typing import Any

from hatlab.core.keys import PLAYERS
from hatlab.core.misuse import Roster
from hatlab.core.story import Player, Story
from hatlab.core.strategy import Strategy
from hatlab.core.warden import in_set_order, size_of, whole_odds
from hatlab.runtime.errors import Declined, InputError
from hatlab.stories.symbolic.lots import VariableLayout
from hatlab.stories.symbolic.view import Memory, Options, SymbolicView, Told, freeze
from hatlab.symbolic.merging import merge
from hatlab.symbolic.python import sequences
from hatlab.symbolic.python.attributes import Native, Provided
from hatlab.symbolic.python.comparisons import stored
from hatlab.symbolic.python.contents import DictView, ReadOnlyMapping, is_a
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.iteration import Stream, entries_of, with_items
from hatlab.symbolic.python.plain import apply, flat, flat_entries, printable
from hatlab.symbolic.space import Condition
from hatlab.symbolic.sums import combine
from hatlab.symbolic.values import Unknown, cases_of, kinds_of, where

_TEAMS = list, tuple, range, set, frozenset, DictView, Stream
_DICTS = dict, ReadOnlyMapping
MOST_SHUFFLED = 6
MOST_EFFECTS = 100_000  # well within the calls that one run may make


class SymbolicWarden(Provided, ABC):
    """A subclass says how a question is answered."""

    def __init__(self, story: Story, layout: VariableLayout) -> None:
        self._story, self._layout = story, layout
        self.roster = Roster(story)
        self._memories: dict[Player, Memory] = {}
        methods = self.pick, self.worst, self.shuffle, self.tell, self.ask
        self._methods = {method.__name__: Native(partial(_uncaught, method)) for method in methods}

    def attribute(self, name: str) -> Any:
        if name not in self._methods:
            raise Declined(f"the warden has no {name}")
        return self._methods[name]

    def pick(self, run: Flow, /, options: Any, weights: Any = None) -> Any:
        unclear = _DICTS if weights is None else (set, frozenset)
        return _with_options(run, options, partial(self._one_of, run, weights, False), unclear=unclear)

    def worst(self, run: Flow, /, options: Any) -> Any:
        return _with_options(run, options, partial(self._one_of, run, None, True))

    def shuffle(self, run: Flow, /, items: Any) -> Any:
        def shuffled(listed: Options) -> Any:
            check_shuffle(listed)
            run.effects.append(None)  # even an empty one is a call
            entries = stored(run, listed) if isinstance(listed, range) else listed
            return with_items(run, entries, partial(self._in_any_order, run))

        return _with_options(run, items, shuffled, may_be_empty=True, unclear=_DICTS)

    def tell(self, run: Flow, /, *who: Any, **facts: Any) -> None:
        if len(who) > 1:
            raise Declined("tell is given a fact without a name")
        players = _players(run, who[0] if who else facts.pop("who", None))
        facts = {name: freeze(run, value) for name, value in facts.items()}
        self._enrol(self.roster.told, players)
        run.effects.append(Told(run.trail, players, facts))

    def ask(self, run: Flow, /, who: Any, name: Any, options: Any) -> Any:
        def put(player: Any, question: Any, listed: Options) -> Any:
            if type(player) not in (int, str) or type(question) is not str:
                raise Declined("it cannot follow this player, or this name of a question")
            self._enrol(self.roster.asked, [player])
            memory = self._memories.setdefault(player, Memory(player))
            me = SymbolicView(self._story, self._layout, run, memory, question, listed)
            chosen = self._choose(run, me, listed)
            answer = {question: freeze(run, chosen)}
            run.effects.append(Told(run.trail, {player: run.space.true}, answer))
            return chosen

        def ask_one(player: Any, question: Any) -> Any:
            return _with_options(run, options, partial(put, player, question))

        return run.split(who, lambda player: run.split(name, partial(ask_one, player)))

    @abstractmethod
    def _choose(self, run: Flow, me: SymbolicView, options: Options) -> Any:
        """The option that the player chooses."""

    def _enrol(self, among: set[Player], players: Iterable[Player]) -> None:
        among.update(players)
        if len(among) > PLAYERS.most:
            raise Declined("it has too many players")

    def _one_of(self, run: Flow, weights: Any, hostile: bool, options: Options) -> Any:
        odds = () if weights is None else _odds(run, weights)

        def index_below(count: int) -> Any:
            def draw(odds: tuple[int, ...]) -> Any:
                if odds and len(odds) != count:
                    run.throw(InputError)
                return self._layout.draw(run, count, odds, hostile)

            return run.split(odds, draw)

        if not isinstance(options, range):
            return with_items(
                run, options, lambda items: sequences.get(run, tuple(items), index_below(len(items)))
            )
        index = index_below(size_of(options))
        if (options.start, options.step) == (0, 1):
            return index
        return combine(run.space, [(options.step, index), (1, options.start)])

    def _in_any_order(self, run: Flow, left: list[Any]) -> tuple[Any, ...]:
        placed = []
        while left:
            index = self._layout.draw(run, len(left))
            placed.append(sequences.get(run, tuple(left), index))
            left = [
                merge(run.space, where(run.space, index, place.__lt__), left[place], left[place + 1])
                for place in range(len(left) - 1)
            ]
        return tuple(placed)


class SymbolicPlayingWarden(SymbolicWarden):
    def __init__(self, story: Story, strategy: Strategy, layout: VariableLayout) -> None:
        super().__init__(story, layout)
        self._strategy = strategy

    def _choose(self, run: Flow, me: SymbolicView, options: Options) -> Any:
        return me.choose(self._strategy)


def check_shuffle(items: Sequence[object], place: str = "") -> None:
    if items[MOST_SHUFFLED:]:
        raise Declined(f"a shuffle of more than {MOST_SHUFFLED} items is beyond decision diagrams", place)


def _uncaught(method: Callable[..., Any], run: Flow, /, *arguments: Any, **keywords: Any) -> Any:
    """No `try` of the story's can catch what goes wrong in the warden."""
    if len(run.effects) > MOST_EFFECTS:
        raise Declined("it calls the warden too often")
    try:
        inspect.signature(method).bind(run, *arguments, **keywords)
    except TypeError:
        raise Declined("it cannot follow a call with these arguments") from None
    traps, run.traps = run.traps, []
    try:
        return method(run, *arguments, **keywords)
    finally:
        run.traps = traps


def _with_options(
    run: Flow,
    options: Any,
    action: Callable[[Options], Any],
    may_be_empty: bool = False,
    unclear: tuple[type, ...] = (),
) -> Any:
    """`unclear` are the kinds of options that the plain warden may refuse here."""
    if isinstance(options, Unknown) and not (options.plain and options.kinds == {tuple}):
        return run.split(options, lambda one: _with_options(run, one, action, may_be_empty, unclear))
    if unclear and is_a(options, *unclear):
        raise Declined("it cannot follow a lot from a dict, which may hold odds, or from a set with weights")
    listed: Options
    if type(options) is range:
        listed, some = options, run.space.true if options else run.space.false
    else:
        if is_a(options, set, frozenset):
            members = entries_of(run, options, in_order=False)
            listed = tuple(sorted(members, key=lambda entry: in_set_order(printable(entry[1]))))
        else:
            listed = entries_of(run, options)
        listed = tuple(entry for entry in listed if run.can(entry[0]))
        some = run.space.any_of(guard for guard, _ in listed)
    if not may_be_empty:
        run.throw_if(~some, InputError)
    return action(listed)


def _odds(run: Flow, weights: Any) -> Any:
    if isinstance(weights, Unknown):
        return flat(run, run.split(weights, partial(_odds, run)))
    if not is_a(weights, list, tuple, range, Stream):
        raise Declined("it cannot follow these weights")
    return apply(run, lambda plain: whole_odds(*plain), flat_entries(run, entries_of(run, weights)))


def _players(run: Flow, who: Any) -> dict[Player, Condition]:
    """Each player who is meant, with where."""
    space, players = run.space, dict[Player, Condition]()
    run.throw_if(where(space, who, lambda each: each is None), InputError)
    is_one = kinds_of(who) <= {int, str, NoneType}
    if not is_one and not all(is_a(each, *_TEAMS) for each, _ in cases_of(space, who)):
        raise Declined("it cannot follow who is told this")
    for guard, one in stored(run, [who]) if is_one else entries_of(run, who, in_order=False):
        for player, at in cases_of(space, one):
            if run.can(guard & at):
                if type(player) not in (int, str):
                    raise Declined("it cannot follow who is told this")
                players[player] = players.get(player, space.false) | guard & at
    return players

"""Symbolic execution of a game in rounds, with trace partitioning.

A trace is the set of deals on which the same words were said in the same rounds, such as "nobody spoke in
round 1, and someone said red in round 2". Each trace is followed separately. Within one, a player's move
often depends on their own hat at most, so its diagram is far smaller than that of their move on all deals.

Rounds of silence often differ only in `me.round`. The strategy is then run once, with the round as the
space's free variable, and its answer is restricted to each round in turn.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile
from operator import not_
from typing import Any

from hatlab.core.strategy import Strategy
from hatlab.hats.rules.game import Game
from hatlab.hats.rules.timetable import Turn
from hatlab.hats.symbolic.deals import Deals
from hatlab.hats.symbolic.view import SymbolicHatView, heard_in, silent
from hatlab.runtime import progress
from hatlab.runtime.errors import Declined
from hatlab.symbolic.merging import merge
from hatlab.symbolic.python.contents import Box, ListContent
from hatlab.symbolic.python.flow import Fails, Flow
from hatlab.symbolic.space import Condition, RestartWithLayout
from hatlab.symbolic.sums import combine
from hatlab.symbolic.values import Case, Drawn, Unknown, cases_of, choice, identity, lookup

_MOST_WAYS = 16
_MOST_RUNNING = 8
_MOST_DEPENDENT = 2
_NODES_TO_PART = 1_000_000
_NODES_FOR_ALL_ROUNDS = 200_000


def has_traces(game: Game) -> bool:
    """A graph of sight is left out: it may need another order of variables, which this does not look for."""
    timetable = game.timetable
    return timetable.may_wait and game.rounds > 1 and not timetable.one_by_one and isinstance(game.sight, str)


def moves_by_traces(deals: Deals, strategy: Strategy) -> list[Any] | None:
    """Each player's move. `None` if the traces are too many, or the strategy rolls, fails or is declined."""
    assert deals.space.free.size == deals.game.rounds
    try:
        return _TracePartition(deals, strategy).moves()
    except (Declined, Fails, RestartWithLayout):
        return None


@dataclass(frozen=True)
class Trace:
    """The moves `made` so far, valid only on the deals `within`. `history` is `None` once traces merge."""

    within: Condition
    made: Turn
    history: tuple[Turn, ...] | None


def _key_of(turn: Turn) -> Hashable:
    """Equal only for the same moves, as long as those are kept alive."""
    return frozenset((player, identity(move)) for player, move in turn.items())


@dataclass
class _Situation:
    """What has been heard, where that is the same in several rounds. `says` depends on the round.

    `lately` is the history without its opening rounds of silence. Only their number differs between the
    rounds.
    """

    made: Turn
    lately: tuple[Turn, ...] | None
    says: dict[int, list[Case]] = field(default_factory=dict)


class _View(SymbolicHatView):
    def __init__(self, deals: Deals, player: int, made: Turn, round: Any, history: Callable[[], Any]) -> None:
        super().__init__(deals, player, (), made)
        self._round, self._find_history = round, history

    def _attribute(self, name: str) -> Any:
        if name == "history":
            return self._find_history()
        return self._round if name == "round" else super()._attribute(name)

    def _roll(self, run: Flow, /, sides: Any) -> Any:
        raise Declined("a roll would be made again in each trace")


class _Answers:
    """Runs the strategy, and reuses its answers across rounds. A strategy that rolls is declined."""

    def __init__(self, deals: Deals, strategy: Strategy) -> None:
        self._deals, self._space, self._strategy = deals, deals.space, strategy
        self._rounds_past = Drawn(deals.space, deals.space.free)
        self._silences: list[Turn] = [{} for _ in range(deals.game.rounds)]
        self._met: dict[Hashable, _Situation] = {}
        self._shares = True
        self.reads_history = False
        """Whether the strategy has read `me.history` so far."""

    def in_round(self, round: int, trace: Trace, waiting: Mapping[int, Condition]) -> dict[int, list[Case]]:
        """For each of those `waiting`: each word that they say, and where. It is right only in the trace."""
        again, said = self._met_before(trace), {}
        for player, waits in waiting.items():
            if again and self._shares and player not in again.says:
                self._run_for_all_rounds(again, player, waits)
            if again and player in again.says:
                cases = [(word, self._space.restrict(at, round - 1)) for word, at in again.says[player]]
            else:
                me = _View(self._deals, player, trace.made, round, partial(self._history, trace.history))
                cases = self._words(me, waits & trace.within, waits)
            said[player] = [case for case in cases if case[1].satisfiable()]
        return said

    def _met_before(self, trace: Trace) -> _Situation | None:
        matters = self.reads_history and trace.history is not None
        lately = tuple(dropwhile(not_, trace.history or ())) if matters else None
        key = _key_of(trace.made), None if lately is None else tuple(map(_key_of, lately))
        if key in self._met:
            return self._met[key]
        self._met[key] = _Situation(trace.made, lately)
        return None

    def _run_for_all_rounds(self, situation: _Situation, player: int, waits: Condition) -> None:
        round = combine(self._space, [(1, self._rounds_past), (1, 1)])
        me = _View(self._deals, player, situation.made, round, partial(self._any_history, situation.lately))
        in_time = self._rounds_past.where(len(situation.lately or ()).__le__)
        try:
            with self._space.allowance(_NODES_FOR_ALL_ROUNDS):
                situation.says[player] = self._words(me, waits & in_time, waits)
        except (Declined, Fails, RestartWithLayout):  # perhaps only in a round in which nobody hears this
            self._shares = self.reads_history and situation.lately is None

    def _words(self, me: _View, asked: Condition, waits: Condition) -> list[Case]:
        move = me.move(self._strategy, asked)
        return [(word, at & waits) for word, at in cases_of(self._space, move) if word is not None]

    def _history(self, turns: Sequence[Turn] | None) -> tuple[Box, ...]:
        self.reads_history = True
        if turns is None:
            raise Declined("the history has been forgotten")
        return tuple(heard_in(self._deals, turn) for turn in turns)

    def _any_history(self, lately: Sequence[Turn] | None) -> Box:
        """The history as a function of the round: enough rounds of silence, and then the turns `lately`."""
        later = [(self._space.true, heard) for heard in self._history(lately)]
        rounds = range(len(later) + 1, self._deals.game.rounds)
        past = [self._rounds_past.among(range(least, rounds.stop)) for least in rounds]
        return Box(tuple, ListContent((*zip(past, self._history(self._silences), strict=False), *later)))


def _joined(traces: Sequence[Trace]) -> list[Trace]:
    """Merges the traces that differ only in when things were said."""
    joined: dict[Hashable, Trace] = {}
    for trace in traces:
        same = joined.get(key := _key_of(trace.made))
        joined[key] = Trace(same.within | trace.within, same.made, None) if same else trace
    return list(joined.values())


class _TracePartition:
    def __init__(self, deals: Deals, strategy: Strategy) -> None:
        self._deals, self._space, self._game = deals, deals.space, deals.game
        self._answers = _Answers(deals, strategy)
        self._by_hat: dict[Hashable, Any] = {}

    def moves(self) -> list[Any]:
        running, ended = [Trace(self._deals.possible, {}, ())], list[Trace]()
        for round in range(1, self._game.rounds + 1):
            progress.step("Following the strategy", round - 1, self._game.rounds)
            if len(running) > _MOST_RUNNING or sum(map(self._depends_on_others, running)) > _MOST_DEPENDENT:
                raise Declined("the game has too many traces")
            before, running = running, []
            for trace in before:
                for later in self._after(round, trace):
                    (running if any(self._waiting(later)) else ended).append(later)
            if not self._answers.reads_history:
                running = _joined(running)
        return [self._on_all_deals(player, ended + running) for player in range(self._game.players)]

    def _depends_on_others(self, trace: Trace) -> bool:
        hats = self._deals.hats
        return any(isinstance(move, Unknown) and move.root is not hats[p] for p, move in trace.made.items())

    def _waiting(self, trace: Trace) -> Iterator[tuple[int, Condition]]:
        """Each player who may be yet to move, and where."""
        for player in range(self._game.players):
            waits = silent(self._space, trace.made.get(player))
            if (waits & trace.within).satisfiable():
                yield player, waits

    def _after(self, round: int, trace: Trace) -> Iterator[Trace]:
        space, waiting = self._space, dict(self._waiting(trace))
        said = self._answers.in_round(round, trace, waiting)
        for within, words in self._ways(trace.within, said):
            made, turn = dict(trace.made), {}
            for player, cases in said.items():
                if new := [case for case in cases if identity(case[0]) in words]:
                    old = [case for case in cases_of(space, made.get(player)) if case[0] is not None]
                    made[player] = self._simplest(player, within, old + new)
                    turn[player] = merge(space, waiting[player], made[player], None)
            yield Trace(within, made, None if trace.history is None else (*trace.history, turn))

    def _ways(self, within: Condition, said: Mapping[int, list[Case]]) -> list[tuple[Condition, set[Any]]]:
        """Partitions the deals `within` by the set of words that are said on them."""
        places: dict[Hashable, list[Condition]] = {}
        for cases in said.values():
            for word, at in cases:
                places.setdefault(identity(word), []).append(at)
        ways = [(within, set[Any]())]
        with self._space.allowance(_NODES_TO_PART):
            for word, conditions in places.items():
                before, ways = ways, []
                for way, words in before:
                    unsaid = way
                    for at in conditions:
                        self._space.keep_time()
                        unsaid &= ~at
                    parts = (unsaid, words), (way & ~unsaid, words | {word})
                    ways += [part for part in parts if part[0].satisfiable()]
                if len(ways) > _MOST_WAYS:
                    raise Declined("the game has too many traces")
        return ways

    def _simplest(self, player: int, within: Condition, cases: Sequence[Case]) -> Any:
        """The move with these cases, or else `None`. If possible, it is a table over the player's hat."""
        space, hat, table = self._space, self._deals.hats[player], {}
        space.keep_time()
        for color in hat.domain:
            worn = within & self._deals.wears(player, color)
            met = ((move, both) for move, at in cases if (both := worn & at).satisfiable())
            table[color], there = next(met, (None, worn))
            if there != worn:
                return choice(space, [*cases, (None, ~space.any_of(at for _, at in cases))])
        if (key := (player, *map(identity, table.values()))) not in self._by_hat:
            self._by_hat[key] = lookup(hat, table)  # equal moves are one object, so that answers are shared
        return self._by_hat[key]

    def _on_all_deals(self, player: int, traces: Sequence[Trace]) -> Any:
        space, places = self._space, dict[Hashable, Case]()
        space.keep_time()
        for index, trace in enumerate(traces):
            move = trace.made.get(player)
            _, earlier = places.get(identity(move), (move, space.false if index else ~self._deals.possible))
            places[identity(move)] = move, earlier | trace.within
        return choice(
            space,
            [(each, at & within) for move, within in places.values() for each, at in cases_of(space, move)],
        )

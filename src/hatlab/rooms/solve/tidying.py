"""State minimisation: from any transition function to a small table that declares as soon as it safely may.

Memories are merged greedily, as for an incompletely specified finite-state machine. Neighbouring stages are
joined where their rules agree.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from hatlab.rooms.exact.budget import StepBudget
from hatlab.rooms.exact.moves import CalendarError, Moves
from hatlab.rooms.exact.proof import STEPS
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.prisoner import Calendar
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.solve.tables import ProtocolTable, Rules, TableStage
from hatlab.runtime.errors import Declined

Move = Callable[[int, int, int], tuple[int, int] | None]
"""As `ProtocolTable.move`."""
Crowd = tuple[int, ...]

_MOST_DAYS, _MOST_TO_MERGE, _MOST_PLAYERS_TO_EXPLAIN = 5000, 50, 8


class Meaning(NamedTuple):
    """Whenever somebody has a memory and has been in, at least `visitors` have been in.

    `new` and `old` say whether it can be held before the first visit, and after it.
    """

    visitors: int
    new: bool
    old: bool

    def __str__(self) -> str:
        if self.new:
            return "may not have been in" if self.old else "has not been in"
        return f"knows of {self.visitors}"


def tidied(prison: Prison, outline: ProtocolTable, move: Move) -> ProtocolTable:
    """`outline` gives the starts and the days. This is `Declined` if the states are too many."""
    starts, move = outline.starts, cache(move)
    short = {starts[:out] + starts[out + 1 :] for out in map(starts.index, set(starts))}
    unsure = {visit[:3] for visit in _visits(prison, outline, short, move)}

    def declaring(stage: int, memory: int, light: int) -> tuple[int, int] | None:
        return move(stage, memory, light) if (stage, memory, light) in unsure else None

    stages = tuple(TableStage(stage.days, {}) for stage in outline.stages)
    for stage, memory, light, _ in _visits(prison, outline, [starts], declaring):
        stages[stage].rules[memory, light] = declaring(stage, memory, light)
    table = _with_fewer_stages(_with_fewer_memories(_with_fewer_stages(outline._replace(stages=stages))))
    meant = meanings(prison, table)
    order = sorted({*table.starts, *(memory for stage in table.stages for memory, _ in stage.rules)})
    order.sort(key=lambda memory: (memory not in table.starts, meant.get(memory, ())))
    table = _renamed(table, {memory: place for place, memory in enumerate(order)}.__getitem__)
    busy = (
        TableStage(days, {at: to for at, to in rules.items() if at != to}) for days, rules in table.stages
    )
    return table._replace(stages=tuple(busy))


def table_of(protocol: Protocol) -> ProtocolTable:
    """The protocol must be understood."""
    calendar, prison = protocol.calendar or Calendar(), protocol.prison
    if calendar.dawns:
        raise Declined("it has dawns")
    while (days := calendar.opening + calendar.period) <= _MOST_DAYS:
        moves = Moves(protocol, calendar, StepBudget("Making a table", STEPS))

        def move(stage: int, memory: int, light: int, moves: Moves = moves) -> tuple[int, int] | None:
            first = moves.visit(memory, prison.lights[light], stage + 1)[0]
            if first.rolls or protocol.rolls_at_start:
                raise Declined("it rolls dice")
            return None if first.light is None else (first.memory, int(first.light))

        starts = tuple(outcomes[0].memory for outcomes in moves.starts)
        try:
            return tidied(prison, ProtocolTable(starts, (TableStage(1, {}),) * days, calendar.period), move)
        except CalendarError as error:
            calendar = error.better
    raise Declined(f"its calendar is longer than {_MOST_DAYS:,} days")


def meanings(prison: Prison, table: ProtocolTable) -> dict[int, Meaning]:
    """None are given for a large prison, where following who has been in takes too many states."""
    if prison.players > _MOST_PLAYERS_TO_EXPLAIN:
        return {}

    def marking(stage: int, marked: int, light: int) -> tuple[int, int] | None:
        """The lowest bit of a marked memory says whether its prisoner has been in."""
        move = table.move(stage, marked // 2, light)
        return move and (2 * move[0] + 1, move[1])

    fewest: dict[int, int] = {}
    first = [tuple(2 * memory for memory in table.starts)]
    for crowd in {visit[3] for visit in _visits(prison, table, first, marking)}:
        visitors = sum(marked % 2 for marked in crowd)
        for marked in set(crowd):
            fewest[marked] = min(fewest.get(marked, visitors), visitors)
    return {
        memory: Meaning(fewest.get(2 * memory + 1, 0), 2 * memory in fewest, 2 * memory + 1 in fewest)
        for memory in sorted({marked // 2 for marked in fewest})
    }


def _visits(
    prison: Prison, outline: ProtocolTable, crowds: Iterable[Crowd], move: Move
) -> Iterator[tuple[int, int, int, Crowd]]:
    """The stage, the visitor's memory, the light and the crowd, of each visit that can happen."""
    budget = StepBudget("Tidying the table", STEPS)

    @cache
    def after(stage: int, light: int, crowd: Crowd) -> list[tuple[int, Crowd]]:
        moves = [(crowd.index(memory), move(stage, memory, light)) for memory in set(crowd)]
        budget.spend(len(moves) * (2 + len(crowd) / 4))
        return [(to[1], tuple(sorted((*crowd[:at], to[0], *crowd[at + 1 :])))) for at, to in moves if to]

    days = [stage for stage, each in enumerate(outline.stages) for _ in range(each.days)]
    today = {(int(light), tuple(sorted(crowd))) for light in prison.start_lights for crowd in crowds}
    repeated: list[set[tuple[int, Crowd]]] = [set() for _ in range(outline.period)]
    met: set[tuple[int, int, Crowd]] = set()
    day, opening = 0, outline.opening
    while today:
        if day >= opening:
            today -= repeated[day - opening]
            repeated[day - opening] |= today
        for light, crowd in today:
            if (days[day], light, crowd) not in met:
                met.add((days[day], light, crowd))
                yield from ((days[day], memory, light, crowd) for memory in set(crowd))
        today = {state for light, crowd in today for state in after(days[day], light, crowd)}
        day = day + 1 if day + 1 < len(days) else opening
        budget.spend(len(today))
        if budget.exhausted:
            raise Declined("it has too many states")


def _with_fewer_stages(table: ProtocolTable) -> ProtocolTable:
    """Neighbours are joined if no rule of one goes against the other."""
    stages, spans = [table.stages[-1]], table.spans()
    for (days, rules), (_, last) in zip(table.stages[-2::-1], spans[-2::-1], strict=True):
        later = stages[-1]
        agree = all(later.rules.get(found, move) == move for found, move in rules.items())
        if agree and table.period == 1 and len(stages) == 1:
            stages[-1] = TableStage(1, rules | later.rules)
        elif agree and last != table.opening:
            stages[-1] = TableStage(days + later.days, rules | later.rules)
        else:
            stages.append(TableStage(days, rules))
    return table._replace(stages=tuple(stages[::-1]))


def _with_fewer_memories(table: ProtocolTable) -> ProtocolTable:
    """First memories are left alone, so that "has not been in" keeps its meaning."""
    uses = Counter(memory for stage in table.stages for memory, _ in stage.rules)
    if len(uses) > _MOST_TO_MERGE:
        return table
    others = [memory for memory, _ in uses.most_common() if memory not in table.starts]
    gone: set[int] = set()
    for pair in combinations(others, 2):
        if gone.isdisjoint(pair) and (same := _merger(table, pair)) and same.keys().isdisjoint(table.starts):
            table = _renamed(table, lambda memory, same=same: same.get(memory, memory))  # type: ignore[misc]
            gone |= same.keys()
    return table


def _merger(table: ProtocolTable, pair: Sequence[int]) -> dict[int, int] | None:
    """What each memory becomes if these two are one, or `None` if some of them would then disagree."""
    same = {max(pair): min(pair)}
    while True:
        count = len(same)
        for stage in table.stages:
            merged: Rules = {}
            for (memory, light), move in stage.rules.items():
                other = merged.setdefault((same.get(memory, memory), light), move)
                if (move and move[1]) != (other and other[1]):
                    return None
                if move and other:
                    low, high = sorted(same.get(each, each) for each in (move[0], other[0]))
                    if low != high:
                        same = {old: low if new == high else new for old, new in same.items()} | {high: low}
        if len(same) == count:
            return same


def _renamed(table: ProtocolTable, name: Callable[[int], int]) -> ProtocolTable:
    stages = (
        TableStage(days, {(name(at[0]), at[1]): to and (name(to[0]), to[1]) for at, to in rules.items()})
        for days, rules in table.stages
    )
    return ProtocolTable(tuple(map(name, table.starts)), tuple(stages), table.period)

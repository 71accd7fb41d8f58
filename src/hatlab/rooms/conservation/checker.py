"""Thread-modular model checking: one prisoner is followed at a time, beside a summary of all the others.

The summary is a ledger, which holds the light and the total worth. One prisoner is kept out. Each day the
followed prisoner moves, or else another does, whose moves are among those already found. So every memory that
anyone can have is reached, with the ledger of that moment. If none of them declares, the protocol is safe.
The worth is not trusted, because the ledger records what each move really does to it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from hatlab.rooms.conservation.moves import Mover, Worth, WorthMove
from hatlab.rooms.exact.budget import StepBudget
from hatlab.rooms.exact.days import DayRange
from hatlab.rooms.rules.memory import Memory
from hatlab.rooms.rules.prisoner import Calendar
from hatlab.runtime.errors import Declined

MOST_LEDGERS = 20_000


class Ledgers:
    """A set of ledgers is a bit mask. `lit[light]` is the set of those with that light."""

    def __init__(self, budget: StepBudget) -> None:
        self._budget = budget
        self._totals: list[Worth] = []
        self._bits: dict[tuple[bool, Worth], int] = {}
        self.lit = [0, 0]
        self.affording, self.after = cache(self._affording), cache(self._after)

    def one(self, light: bool, total: Worth) -> int:
        if (light, total) not in self._bits:
            if len(self._totals) == MOST_LEDGERS:
                raise Declined("the total worth takes too many values")
            self._bits[light, total] = 1 << len(self._totals)
            self.lit[light] |= self._bits[light, total]
            self._totals.append(total)
        return self._bits[light, total]

    def _affording(self, ledgers: int, holding: Worth) -> int:
        """Those in which one prisoner can hold this much, since the rest are not worth less than nothing."""
        return sum(
            bit
            for bit, total in self._each(ledgers)
            if all(whole >= part for whole, part in zip(total, holding, strict=True))
        )

    def _after(self, ledgers: int, gain: Worth, light: bool) -> int:
        return sum(
            {self.one(light, added(total, gain)) for _, total in self._each(ledgers)}  # distinct bits
        )

    def _each(self, ledgers: int) -> Iterator[tuple[int, Worth]]:
        self._budget.spend(2 * ledgers.bit_count())
        while ledgers:
            bit = ledgers & -ledgers
            yield bit, self._totals[bit.bit_length() - 1]
            ledgers ^= bit


def added(*worths: Worth) -> Worth:
    return tuple(
        (sum(cover for cover, _ in kind), sum(count for _, count in kind))
        for kind in zip(*worths, strict=True)
    )


Reached = dict[Memory, int]
"""For each memory, the ledgers beside which a prisoner may have it."""

Changes = dict[tuple[Worth, bool], int]
"""For each gain and light left, the ledgers from which some visitor may bring that about."""


class LedgerChecker:
    def __init__(self, mover: Mover) -> None:
        self._mover, self._protocol = mover, mover.protocol
        self._calendar = self._protocol.calendar or Calendar()
        self._ledgers = Ledgers(mover.budget)
        self._holding = cache(mover.holding)
        self._stretches: dict[int, DayRange] = {}
        self._moves: dict[tuple[Memory, bool | None, int], list[WorthMove]] = {}

    def check(self) -> int:
        """How many moves it took to prove safety. It raises `Declined` if it cannot."""
        starts, (opening, period, _) = self._protocol.starts, self._calendar
        for absent in {memory: who for who, memory in enumerate(starts)}.values():
            others = starts[:absent] + starts[absent + 1 :]
            total = added(*map(self._mover.exactly, others))
            ledgers = sum(
                self._ledgers.one(bool(light), total) for light in self._protocol.prison.start_lights
            )
            reached = {kept: ledgers for memory in others for kept in self._mover.kept(memory)}
            reached = self._follow(reached, 1, opening)
            while _gather(reached, self._follow(reached, opening + 1, opening + period)):
                pass
        return len(self._moves)

    def _follow(self, reached: Reached, date: int, last: int) -> Reached:
        while date <= last:
            days = self._stretch(date, last)
            if date in self._calendar.dawns:
                reached = self._dawn(reached, date)
            changes: Changes = defaultdict(int)
            reached = self._day(reached, reached, changes, days)
            fresh, further = reached, 0
            while fresh and further < days.more:  # all that any of its days may end with
                fresh = _gather(reached, self._day(fresh, reached, changes, days))
                further += 1
            date += days.more + 1
        return reached

    def _day(self, visitors: Reached, bystanders: Reached, changes: Changes, days: DayRange) -> Reached:
        """Where one day leads. The `changes` grow by what the `visitors` may do."""
        book, earlier = self._ledgers, dict(changes)
        reached: Reached = defaultdict(int)
        for memory, ledgers in visitors.items():
            for light in (False, True):
                found = ledgers & book.lit[light]
                for move in self._ask(memory, light, days) if found else ():
                    if not (before := book.affording(found, move.holding)):
                        continue
                    if move.light is None:
                        shown = self._protocol.show(memory)
                        raise Declined(f"it allows a declaration on day {days.date:,} from {shown}")
                    changes[move.gain, move.light] |= before
                    for kept in move.memories:
                        reached[kept] |= book.after(before, move.gain, move.light)

        @cache
        def meanwhile(ledgers: int) -> int:
            after = 0
            for (gain, light), before in changes.items():
                after |= book.after(ledgers & before, gain, light)
            return after

        waiting = visitors if changes == earlier else bystanders
        for memory, ledgers in waiting.items():
            reached[memory] |= meanwhile(ledgers)
        self._mover.budget.spend(3 * len(visitors) + len(reached) + 10)
        if self._mover.budget.exhausted:
            raise Declined("it was too much work")
        possible = ((memory, book.affording(each, self._holding(memory))) for memory, each in reached.items())
        return {memory: ledgers for memory, ledgers in possible if ledgers}

    def _dawn(self, sleepers: Reached, date: int) -> Reached:
        reached: Reached = defaultdict(int)
        day = DayRange(date, 0, self._stretches[date].period)
        for memory, ledgers in sleepers.items():
            for move in self._ask(memory, None, day):
                if any(map(any, move.gain)):
                    raise Declined(f"the dawn of day {date:,} changes what a memory is worth")
                for kept in move.memories:
                    reached[kept] |= ledgers
        return reached

    def _stretch(self, date: int, last: int) -> DayRange:
        if date not in self._stretches:
            opening, period, dawns = self._calendar
            last = min([last, *(dawn - 1 for dawn in dawns if dawn > date)])
            self._stretches[date] = DayRange(date, last - date, period if date > opening else 0)
        return self._stretches[date]

    def _ask(self, memory: Memory, light: bool | None, days: DayRange) -> list[WorthMove]:
        if (question := (memory, light, days.date)) not in self._moves:
            self._moves[question] = self._mover.moves(memory, light, days)
        return self._moves[question]


def _gather(reached: Reached, more: Reached) -> Reached:
    """Add `more` to what is `reached`, and give the memories that it grew, with all their ledgers."""
    grown = {
        memory: ledgers | reached.get(memory, 0)
        for memory, ledgers in more.items()
        if ledgers & ~reached.get(memory, 0)
    }
    reached.update(grown)
    return grown

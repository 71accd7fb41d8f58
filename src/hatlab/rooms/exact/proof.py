"""Model checking of a protocol: whether it is safe, whether it ends, and how long it takes.

It is safe if no declaration can be reached while one prisoner is kept out. It ends, with probability 1, if a
declaration can be reached from every reachable state.

A calendar says which days count as alike, which keeps the days finite. Where a visit tells two such days
apart, the calendar is refined and the search starts again (counterexample-guided abstraction refinement).
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from hatlab.core.needs import Needs
from hatlab.rooms.exact.budget import StepBudget
from hatlab.rooms.exact.chain import Chain, components, moments, trap
from hatlab.rooms.exact.moves import ENDLESS, MOST_ROLLS, MOST_SEQUENCES, CalendarError, Moves
from hatlab.rooms.exact.states import StateSpace
from hatlab.rooms.reader import obstacle
from hatlab.rooms.rules.prisoner import Calendar
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import Course
from hatlab.runtime import limits

STEPS = 6_000_000
"""The steps for each question. A time limit raises it, up to `MOST_STEPS`."""
MOST_STEPS = 12_000_000
_MOST_KEPT = 30_000

NEEDS = Needs("the search of states", "players", "light", "switches", "flips", "clock")


@dataclass(frozen=True)
class Timing:
    """Whether a protocol ends, and how soon. `trap` is a run after which nobody can ever declare."""

    terminates: bool | None = None
    trap: Course | None = None
    mean_exact: Fraction | None = None
    mean: float | None = None
    sd: float | None = None
    chain: Chain | None = None


class ModelChecker:
    """Code with an `obstacle` is not understood. It can only be refuted, and no two days count as alike."""

    def __init__(self, protocol: Protocol) -> None:
        self._protocol, self.obstacle = protocol, obstacle(protocol)
        self._calendar = ENDLESS if self.obstacle else protocol.calendar or Calendar()
        self._doubted_at = ""
        self._growing: list[str] = []
        self._too_many_rolls = False
        seconds = limits.time_left()
        self._steps = STEPS if math.isinf(seconds) else min(max(STEPS, 200_000 * seconds), MOST_STEPS)
        self.states = 0

    def safety(self, share: float = 1) -> tuple[bool | None, Course | None]:
        """Keep one prisoner out, so that every declaration is wrong, and search for a declaration."""
        budget = StepBudget("Trying every order of visits", self._steps * share)
        states = self._explore(budget, one_absent=True)
        if states is not None and states.declaration:
            return False, states.course(states.declaration)
        return (True if not self.obstacle and states is not None and states.complete else None), None

    def timing(self, share: float = 1) -> Timing:
        if self.obstacle:
            return Timing()
        steps = self._steps * share
        states = self._explore(StepBudget("Finding out whether it ends", steps), one_absent=False)
        if states is None:
            return Timing()
        parts = components(states.exits)
        if (trapped := trap(states.exits, parts)) is not None:
            return Timing(False, states.course(trapped))
        if not states.complete:
            return Timing()
        for number in (Fraction, float):
            budget = StepBudget("Working out the mean", steps)
            if found := moments(states.exits, parts, states.starts, number, budget):
                mean, variance = found
                exact = mean if number is Fraction else None
                chain = Chain(states.exits, states.starts) if len(states) <= _MOST_KEPT else None
                return Timing(True, None, exact, _as_float(mean), _root(variance), chain)
        return Timing(True)

    def notes(self) -> list[str]:
        advice = "takes very many values. If it can grow without end, cap it to allow a proof."
        notes = [f"The field {name} {advice}" for name in self._growing]
        if self._too_many_rolls:
            notes.append(
                f"The dice of one call can fall in over {MOST_SEQUENCES:,} ways, "
                f"or be rolled over {MOST_ROLLS} times. "
                "For a proof, roll fewer and smaller dice, and none in a loop that may never end."
            )
        return notes + self._calendar_notes()

    def _calendar_notes(self) -> list[str]:
        if not self._doubted_at:
            return []
        opening, period, _ = self._calendar
        if self._calendar == ENDLESS:
            found = "No repeating calendar fits, so no two days were taken as alike."
        else:
            found = f"The search used an opening of {opening:,} days and a period of {period:,}."
        if self._protocol.calendar:
            return [f"{self._doubted_at}: the declared calendar could not be shown to hold. {found}"]
        return [f"{self._doubted_at}: the protocol may depend on the day. {found}"]

    def _explore(self, budget: StepBudget, one_absent: bool) -> StateSpace | None:
        while NEEDS.met_by(self._protocol.prison) and not budget.exhausted:
            try:
                moves = Moves(self._protocol, self._calendar, budget)
                states = StateSpace(moves, _one_of_each(moves) if one_absent else [None], one_absent)
            except CalendarError as error:
                self._calendar, self._doubted_at = error.better, self._doubted_at or error.place
                continue
            self.states += len(states)
            self._too_many_rolls |= moves.too_many_rolls
            if not (states.complete or self._growing or (one_absent and states.declaration)):
                self._growing = moves.growing()
            return states
        return None


def _one_of_each(moves: Moves) -> list[int | None]:
    """Prisoners whom `start` may give the same memories are alike, whatever the odds."""
    kinds = (frozenset(each.memory for each in outcomes) for outcomes in moves.starts)
    return list({kind: who for who, kind in enumerate(kinds)}.values())


def _as_float(value: Fraction | float) -> float | None:
    return float(value) if value < 1e300 else None


def _root(variance: Fraction | float) -> float | None:
    return math.sqrt(max(variance, 0)) if variance < 1e300 else None

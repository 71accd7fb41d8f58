"""Tiered execution: the referee plays small jobs, and compiled code takes over where it is sure to agree."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from hatlab.rooms import chance
from hatlab.rooms.audit import audit
from hatlab.rooms.chance import Days, Visitors
from hatlab.rooms.compiler.machine import FAILED_CHECKS, PENDING, CompiledProtocol
from hatlab.rooms.reader import may_roll, obstacle
from hatlab.rooms.rules.dice import Dice, recorded
from hatlab.rooms.rules.prison import Light
from hatlab.rooms.rules.prisoner import Calendar
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import Course, Referee
from hatlab.rooms.skipping import DAYS_A_STEP, Skipper
from hatlab.runtime.errors import Declined
from hatlab.runtime.packing import pack, unpack

_SLOWDOWN = 150
_PLAIN_DAYS = 1_500_000  # about as long as loading the machine code takes
_DAYS_TO_START_A_RUN = 30

_Fast = TypeVar("_Fast", bound=CompiledProtocol | Skipper)


class Engine:
    """A run's end is the day of its declaration, negated if that was wrong, or 0 if there was none.

    Small jobs never wait for the compiler: the referee plays the first days, unless the engine is `eager`,
    as those are that repeat or vary one that has been through that.
    `why_plain` says what kept the protocol from compiled speed, if anything did.
    """

    def __init__(self, protocol: Protocol, eager: bool = False) -> None:
        self.prison, self.protocol = protocol.prison, protocol
        self.why_plain = ""
        opening, period, dawns = protocol.calendar or Calendar()
        often = max(len(dawns) / (opening + period), sum(day > opening for day in dawns) / period)
        self._calls_a_day = 1 + protocol.players * often
        self._allowance = 0 if eager else int(_PLAIN_DAYS / self._calls_a_day)
        self._machine: CompiledProtocol | None = None
        self._numba_failed = False
        self.audit_again: Callable[[], None] = lambda: None
        try:
            self._machine = CompiledProtocol(protocol)
        except (Declined, RecursionError) as error:
            where, what = getattr(error, "place", ""), getattr(error, "reason", error)
            self.why_plain = f"{where}{': ' * bool(where)}the compiler does not take {what}"
            if not eager and obstacle(protocol):
                # Translated or understood code has nowhere to hide anything, but this may.
                self.audit_again = audit(protocol)

    def __reduce__(self) -> tuple[Any, ...]:
        return _revive, (self._packed,)

    @cached_property
    def _packed(self) -> bytes:
        return pack(self.protocol)

    def work(self, days: float) -> float:
        """The cost of a run of so many days, in compiled days."""
        calls = days * self._calls_a_day + self.prison.players + _DAYS_TO_START_A_RUN
        return calls * (_SLOWDOWN if self.why_plain else 1)

    def trial_work(self, days: float) -> float:
        """The same for a run with random visitors, which may skip most of them."""
        if self._skipper and not self._numba_failed:
            return days * self._skipper.share * DAYS_A_STEP + self.prison.players + _DAYS_TO_START_A_RUN
        return self.work(days)

    def expect(self, days: float) -> None:
        """A job that is sure to need the compiler need not begin with the referee."""
        if days > self._allowance:
            self._allowance = 0

    def notes(self) -> list[str]:
        plain = self.why_plain and (self._numba_failed or not self._skipper)
        return [f"It ran as plain Python, which is far slower: {self.why_plain}."] if plain else []

    def trials(self, seed: int, first: int, count: int, max_days: int) -> Days:
        ends = np.full(count, PENDING)
        light = False if self.prison.light == "off" else None
        done = 0
        while done < count and (self._skipper or self._machine) and self._allowance > 0:
            limit = min(max_days, self._allowance)
            end = self._plain_trial(seed, first + done, limit)
            self._allowance -= (abs(end) or limit) + _DAYS_TO_START_A_RUN + self.prison.players
            if end or limit == max_days:
                ends[done] = end
                done += 1
        while done < count:
            if machine := self._compiled(self._skipper or self._machine):
                try:
                    machine.trials(ends[done:], seed, first + done, light, max_days)
                    break
                except FAILED_CHECKS as error:
                    self._note(error)
                    done += int(np.argmax(ends[done:] == PENDING))
            ends[done] = self._plain_trial(seed, first + done, max_days)
            done += 1
        if np.any(ends < 0):
            self.audit_again()  # or the fault may lie in what earlier trials left behind
        return ends

    def follow(self, visitors: Visitors, light: Light, seed: int = 0) -> int:
        """The dice are those of trial 0 with this seed."""
        self._allowance -= len(visitors)
        if self._allowance < 0 and (machine := self._compiled(self._machine)):
            try:
                return machine.follow(visitors, light, seed)
            except FAILED_CHECKS as error:
                self._note(error)
        referee = Referee(self.protocol, light, chance.dice(seed, 0))
        referee.follow(visitors.tolist())
        return _end_of(referee)

    def course(self, seed: int, trial: int, days: int) -> Course:
        """The first days of a trial."""
        visits = tuple(self.visitors(seed, trial, days))
        return self.with_rolls(chance.start_light(seed, trial, self.prison), visits, chance.dice(seed, trial))

    def with_rolls(self, light: Light, visits: tuple[int, ...], dice: Dice) -> Course:
        rolls: list[int] = []
        if self.may_roll:
            Referee(self.protocol, light, recorded(dice, rolls)).follow(visits)
        return Course(light, visits, tuple(rolls))

    @cached_property
    def may_roll(self) -> bool:
        return may_roll(self.protocol)

    def visitors(self, seed: int, trial: int, days: int, light: Light | None = None) -> Iterator[int]:
        """Who comes in a trial, if it starts with this light or else with its own."""
        if not self._skipper:
            return chance.visitors(seed, trial, self.prison.players, days)
        light = chance.start_light(seed, trial, self.prison) if light is None else light
        return self._skipper.visitors(seed, trial, light, days)

    @cached_property
    def _skipper(self) -> Skipper | None:
        return Skipper.of(self.protocol)

    def _compiled(self, fast: _Fast | None) -> _Fast | None:
        try:
            if fast and not self._numba_failed:
                fast.compile()
                return fast
        except Exception as error:  # whatever is wrong with Numba, the referee still gives the answer
            self._numba_failed, self.why_plain = True, f"Numba could not compile it ({type(error).__name__})"
        return None

    def _plain_trial(self, seed: int, trial: int, max_days: int) -> int:
        light = chance.start_light(seed, trial, self.prison)
        referee = Referee(self.protocol, light, chance.dice(seed, trial))
        referee.follow(self.visitors(seed, trial, max_days))
        return _end_of(referee)

    def _note(self, error: Exception) -> None:
        # After any other failed check the referee raises, and says where.
        long_loop = isinstance(error, TimeoutError)
        self.why_plain = "it has a very long loop" if long_loop else "its integers may outgrow 64 bits"


@lru_cache(maxsize=8)
def _revive(packed: bytes) -> Engine:
    """A worker gets many batches of one protocol, and translates it once."""
    return Engine(unpack(packed), eager=True)


def _end_of(referee: Referee) -> int:
    return 0 if not referee.declared else referee.day if referee.won else -referee.day

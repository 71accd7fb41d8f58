"""Rejection-free (kinetic) Monte Carlo, which skips the visits that change nothing.

The protocol must be understood, and must ignore the day. A prisoner is *busy* if a visit now would be their
first, or would change their memory or the light. With k of n busy, the wait for one of them is geometric, and
each is as likely as the next. So drawing only those visits gives the length of a run its exact distribution.
"""

import itertools
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy import int64, uint64
from numpy.typing import NDArray

from hatlab.core.needs import Needs
from hatlab.rooms.chance import STEP, Days, key_of, mix
from hatlab.rooms.exact.days import SymbolicInt, ValuesDiffer
from hatlab.rooms.reader import obstacle
from hatlab.rooms.rules.memory import Memory
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import run_visit
from hatlab.runtime.loops import Loop
from hatlab.runtime.usercode import is_users

DECLARED = -1

_MEMORIES_A_PRISONER = 4
_SPARE_MEMORIES = 200
_LINES_A_MEMORY = 1000
_MOST_LIGHTS = 8
_MOST_CELLS = 64
NEEDS = Needs("skipping", "players", "light", "switches", "flips", "clock")

DAYS_A_STEP = 8
"""What one busy visit costs, in compiled days."""

_BLOCK = 1024


class MoveTable(NamedTuple):
    """By state and light: the `state` and `light` that a visit leaves, and whether it is `busy`.

    A state is twice the number of a memory, plus 1 for a prisoner who has been in.
    """

    starts: NDArray[np.int64]
    state: NDArray[np.int64]
    light: NDArray[np.int64]
    busy: NDArray[np.int64]


def tabulate(protocol: Protocol) -> MoveTable | None:
    """The transition table, by breadth-first search, of understood code with no calendar or dice in `start`.

    `None` if the memories are many, or if some visit needs the day, rolls, or goes wrong.
    """
    lights = protocol.prison.lights
    cells = sum(field.length for field in protocol.fields if field.kind == "array")
    if len(lights) > _MOST_LIGHTS or cells > _MOST_CELLS:
        return None
    most = _MEMORIES_A_PRISONER * protocol.players + _SPARE_MEMORIES
    memories = list(dict.fromkeys(protocol.starts))
    numbers = {memory: number for number, memory in enumerate(memories)}
    moves: list[tuple[int, int]] = []
    doubts: list[ValuesDiffer] = []

    def doubt(*_: object) -> NoReturn:
        doubts.append(ValuesDiffer())
        raise doubts[-1]

    # If a run reaches a move that goes wrong, the referee will say how.
    with suppress(ValuesDiffer, Exception, SystemExit), _at_most(most * _LINES_A_MEMORY, doubt):
        for memory in memories:
            for light in lights:
                after, left = run_visit(protocol, memory, light, SymbolicInt(1, 1, doubts), doubt)
                after = memory if left is None else after
                if after not in numbers:
                    numbers[after] = len(memories)
                    memories.append(after)
                if doubts or len(memories) > most or _is_huge(protocol, after):
                    return None
                moves.append((2 * numbers[after] + 1, DECLARED if left is None else left))
    if len(moves) < len(memories) * len(lights):
        return None
    state, light_left = np.array(moves).T.reshape(2, -1, len(lights)).repeat(2, axis=1)
    busy = (state != np.arange(len(state))[:, None]) | (light_left != np.arange(len(lights)))
    starts = [2 * numbers[memory] for memory in protocol.starts]
    return MoveTable(*(np.array(part, np.int64, order="C") for part in (starts, state, light_left, busy)))


def _is_huge(protocol: Protocol, memory: Memory) -> bool:
    """Squaring, say, would fill the machine before it filled the table."""
    pairs = zip(protocol.fields, memory, strict=True)
    groups = [x if field.kind == "array" else [x] for field, x in pairs if field.kind != "set"]
    return any(abs(number) >> 64 for group in groups for number in group)


@contextmanager
def _at_most(lines: int, stop: Callable[[], NoReturn]) -> Iterator[None]:
    """The table also has moves that no run reaches, and one of those may never return."""

    def count(frame: Any, event: str, argument: object) -> Any:
        nonlocal lines
        lines -= 1
        if lines < 0:
            stop()
        return count

    before = sys.gettrace()
    sys.settrace(lambda frame, *_: count if is_users(frame.f_code.co_filename) else None)
    try:
        yield
    finally:
        sys.settrace(before)


class Skipper:
    """Draws the busy visits of a trial, which depend only on the seed, the trial and the table of moves.

    `queues[light]` lists the prisoners, the busy ones first. The compiled loop keeps the same order.
    """

    def __init__(self, table: MoveTable) -> None:
        self._table = table
        self._players = players = len(table.starts)
        self._lists = [part.tolist() for part in table]
        self._queues = np.argsort(1 - table.busy[table.starts].T, kind="stable").astype(np.int64, order="C")
        self._scales = np.array([0, *(1 / math.log1p(-k / players) for k in range(1, players)), 0], float)
        self.share = self._share_of_busy_days()

    @classmethod
    def of(cls, protocol: Protocol) -> "Skipper | None":
        """Where skipping is sound, and quicker. The size of the job has no say, so cannot change a digit."""
        if (
            not NEEDS.met_by(protocol.prison)
            or protocol.calendar
            or protocol.rolls_at_start
            or obstacle(protocol)
        ):
            return None
        table = tabulate(protocol)
        skipper = table and cls(table)
        return skipper if skipper and skipper.share * DAYS_A_STEP < 1 else None

    def compile(self) -> None:
        self.trials(np.empty(0, np.int64), 0, 0, 0, 0)

    def trials(self, ends: Days, seed: int, first: int, light: int | None, max_days: int) -> None:
        """Fill `ends` as `Engine.trials` does."""
        places = np.argsort(self._queues).astype(np.int64)
        start = -1 if light is None else int(light)
        arguments = *self._table, self._queues, places, self._scales, seed, first, start, max_days, ends
        _TRIALS.compiled_for(*arguments)(*arguments)

    def visitors(self, seed: int, trial: int, light: int, days: int) -> Iterator[int]:
        """The whole run, up to its declaration, with idle prisoners drawn for the days in between."""
        spare = np.random.default_rng([seed, trial])

        def everyone() -> Iterator[int]:
            for wait, who, idle in self._steps(seed, trial, int(light)):
                for done in range(0, min(wait, days), _BLOCK):
                    yield from idle[spare.integers(len(idle), size=min(wait - done, _BLOCK))].tolist()
                yield who

        return itertools.islice(everyone(), days)

    def _steps(self, seed: int, trial: int, light: int) -> Iterator[tuple[int, int, Days]]:
        """For each busy visit: the idle days before it, its visitor, and who is idle meanwhile."""
        starts, next_state, next_light, busy = self._lists
        states, queues = list(starts), self._queues.copy()
        places = np.argsort(queues).tolist()
        counts = self._table.busy[self._table.starts].sum(axis=0).tolist()
        for first, second in _pairs(seed, trial):
            queue, count = queues[light], counts[light]
            if not count:
                yield 2**62, 0, queue  # longer than any run
                return
            who = int(queue[(second >> 32) * count >> 32])
            yield int(math.log(((first >> 11) + 1) * 2.0**-53) * self._scales[count]), who, queue[count:]
            old = states[who]
            states[who], light = next_state[old][light], next_light[old][light]
            if light == DECLARED:
                return
            for each, (was, now) in enumerate(zip(busy[old], busy[states[who]], strict=True)):
                if was != now:
                    edge, place = counts[each] - was, places[each][who]
                    other = queues[each, edge]
                    queues[each, place], queues[each, edge] = other, who
                    places[each][other], places[each][who] = place, edge
                    counts[each] += now - was

    def _share_of_busy_days(self) -> float:
        """In the start of one fixed trial."""
        steps = itertools.islice(self._steps(0, 0, 0), 10 * self._players + 200)
        waits = [wait for wait, _, _ in steps]
        return len(waits) / (len(waits) + sum(waits))


def _pairs(seed: int, trial: int) -> Iterator[list[int]]:
    key = key_of(seed, trial)
    for done in itertools.count(1, _BLOCK):
        bits = mix(key + np.arange(done, done + _BLOCK, dtype=np.uint64) * STEP)
        yield from bits.reshape(-1, 2).tolist()


def _run_trials(
    starts: Any, next_state: Any, next_light: Any, busy: Any, first_queues: Any, first_places: Any,
    scales: Any, seed: Any, first: int, start_light: int, max_days: int, ends: Any,
) -> None:  # fmt: skip
    """`Skipper._steps`, for Numba. One loop serves every protocol, since the moves are in a table.

    A `start_light` of -1 is left to chance. Indices are unsigned, or Numba would test each for a sign.
    """
    lights, players = first_queues.shape
    states, queues, places = starts.copy(), first_queues.copy(), first_places.copy()
    counts, first_counts = np.zeros(lights, np.int64), np.zeros(lights, np.int64)
    for each in range(lights):
        for state in starts:
            first_counts[each] += busy[state, each]
    for trial in range(len(ends)):
        for who in range(players):
            states[who] = starts[who]
        for each in range(lights):
            counts[each] = first_counts[each]
            for who in range(players):
                queues[each, who], places[each, who] = first_queues[each, who], first_places[each, who]
        key = mix(mix(uint64(seed)) + uint64(first + trial) * STEP)
        light = start_light if start_light >= 0 else int64((key >> uint64(32)) * uint64(lights) >> uint64(32))
        day: Any = 0
        while light != DECLARED and day <= max_days and counts[uint64(light)]:
            now, count = uint64(light), uint64(counts[uint64(light)])
            share = (int64(mix(key + STEP) >> uint64(11)) + 1) * 2.0**-53
            key += STEP + STEP
            day += int64(math.log(share) * scales[count]) + 1
            visitor = uint64(queues[now, (mix(key) >> uint64(32)) * count >> uint64(32)])
            old = uint64(states[visitor])
            states[visitor], light = next_state[old, now], next_light[old, now]
            new = uint64(states[visitor])
            for each in range(lights):
                was = busy[old, each]
                if was != busy[new, each]:
                    edge, place = uint64(counts[each] - was), uint64(places[each, visitor])
                    other = uint64(queues[each, edge])
                    queues[each, place], queues[each, edge] = other, visitor
                    places[each, other], places[each, visitor] = place, edge
                    counts[each] += 1 - 2 * was
        everyone = 1
        for who in range(players):
            everyone &= states[who]
        ends[trial] = 0 if light != DECLARED or day > max_days else day if everyone else -day


_TRIALS = Loop(_run_trials, mix, nogil=True)

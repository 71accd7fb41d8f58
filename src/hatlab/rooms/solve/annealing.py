"""Simulated annealing with restarts, over a population of protocols. `loop` has the inner loop.

A run starts from a fresh design, or goes on from one of the best so far. A design's first run says little
about where it leads, so each start is kept as a `Lineage` of its own, even while others are better.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.solve.designs import Design, with_tokens, without_tokens
from hatlab.rooms.solve.loop import ANNEAL, scratch_for
from hatlab.search.turns import Steps

_BATCH = 500
_FIRST_BATCHES, _LATER_BATCHES = 16, 50
_FIRST_LINES, _FRESH_SHARE, _PLAIN_SHARE = 8, 0.45, 0.15
_COOLING = 12


@dataclass(eq=False)
class Lineage:
    """The best design of a line of descent, and its mean in floating point."""

    design: Design
    mean: float = math.inf
    runs: int = 0
    idle_runs: int = 0

    @property
    def promise(self) -> float:
        """A line is passed over for worse ones as it keeps failing to improve."""
        return self.mean * (1 + 0.01 * self.idle_runs)


class TableAnnealer:
    def __init__(self, prison: Prison, given: Sequence[Design], dice: random.Random, workers: int) -> None:
        self._prison, self._given, self._dice, self._workers = prison, [*given], dice, workers
        self._lines: list[Lineage] = []

    @property
    def best(self) -> Lineage | None:
        return min(self._lines, key=lambda line: line.mean, default=None)

    def batches(self) -> Steps:
        """It never ends. Each worker is a thread with runs of its own."""
        busy: list[Lineage] = []
        runs = [self._runs(random.Random(self._dice.random()), busy) for _ in range(self._workers)]
        with ThreadPoolExecutor(self._workers) as threads:
            while True:
                for job in [threads.submit(next(each)) for each in runs]:
                    job.result()
                yield

    def _choose(self, dice: random.Random, busy: list[Lineage]) -> Lineage:
        free = [line for line in self._lines if line.mean < math.inf and line not in busy]
        if self._given:
            return self._new_line(self._given.pop(0))
        if not free or len(self._lines) < _FIRST_LINES or dice.random() < _FRESH_SHARE:
            design = with_tokens(self._prison, dice)
            is_plain = dice.random() < _PLAIN_SHARE
            return self._new_line((is_plain and without_tokens(self._prison, design)) or design)
        free.sort(key=lambda line: line.promise)
        line = free[min(int(dice.expovariate(1)), len(free) - 1)]
        if line.idle_runs and dice.random() < 0.5 and (plain := without_tokens(self._prison, line.design)):
            # Tidying frees stages and memories, and a plain table has other neighbours.
            line.idle_runs += 1
            return self._new_line(plain, runs=1, idle_runs=line.idle_runs - 1)
        return line

    def _new_line(self, design: Design, **history: int) -> Lineage:
        self._lines.append(Lineage(design, **history))
        return self._lines[-1]

    def _runs(self, dice: random.Random, busy: list[Lineage]) -> Iterator[Callable[[], None]]:
        while True:
            busy.append(line := self._choose(dice, busy))
            shape, table, before = line.design.shape, line.design.table.copy(), line.mean
            scratch = scratch_for(shape, len(table))
            scale = min(before, 0.8 * self._prison.players**2)
            heat = scale * (0.001 * 8 ** dice.random() if line.runs else 0.004)
            price = heat * 0.15 / self._prison.players**2 * 4 ** dice.random()
            batches = _LATER_BATCHES if line.runs else _FIRST_BATCHES
            for batch in range(batches):
                cooled = _COOLING ** -(batch / batches)
                walk = _BATCH, heat * cooled, price * cooled**0.5, dice.getrandbits(32)
                arguments = table, line.design.table, line.mean, shape, scratch, *walk
                yield partial(_walk, line, ANNEAL.compiled_for(*arguments), arguments)
            line.runs += 1
            if before < math.inf:
                line.idle_runs = 0 if line.mean < before * 0.999 else line.idle_runs + 1
            busy.remove(line)


def _walk(line: Lineage, anneal: Callable[..., float], arguments: tuple[object, ...]) -> None:
    line.mean = anneal(*arguments)

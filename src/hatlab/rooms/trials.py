"""Monte Carlo simulation of one protocol or several, in batches that are shared among workers."""

import bisect
import itertools
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from hatlab.rooms.chance import Days
from hatlab.rooms.engine import Engine
from hatlab.rooms.results import DAYS_A_YEAR, Histogram, Simulation, about
from hatlab.rooms.rules.referee import Course
from hatlab.runtime import progress
from hatlab.runtime.errors import LimitError, lost_trials
from hatlab.runtime.workers import Pool, open_pool

_BITS = 12
"""Days are kept to this many leading bits, so quantiles are right to 1 part in 4,000."""
_BARS = 60
# Work is measured in compiled days, of which a core does a few hundred million a second.
_PILOT_WORK = 1e6
_BATCH_WORK = 1e8
_WORTH_WORKERS = 8e8
_HOPELESS_WORK = 2e10

_BATCH_TRIALS = 200_000
_MOST_BY_DEFAULT = 100_000
_LONGEST_REPLAY = 1_000_000
_OFFER_SECONDS = 0.2
_PERCENTS = (1, 5, 25, 50, 75, 95, 99)


@dataclass
class Durations:
    """Running sums and a log-linear histogram. They are integers, so the order of trials changes no digit.

    `days` and `squares` are over the trials that ended. `first_wrong` is a trial and its last day.
    """

    trials: int = 0
    wrong: int = 0
    unfinished: int = 0
    days: int = 0
    squares: int = 0
    buckets: Counter[int] = field(default_factory=Counter)
    first_wrong: tuple[int, int] | None = None

    @classmethod
    def of(cls, ends: Days, first: int) -> "Durations":
        wrong = np.flatnonzero(ends < 0)
        tally = cls(len(ends), len(wrong), int(np.sum(ends == 0)))
        if len(wrong):
            tally.first_wrong = first + int(wrong[0]), -int(ends[wrong[0]])
        days, counts = np.unique(np.abs(ends[ends != 0]), return_counts=True)
        for day, count in zip(days.tolist(), counts.tolist(), strict=True):
            tally.days += day * count
            tally.squares += day * day * count
            spare = max(day.bit_length() - _BITS, 0)
            tally.buckets[day >> spare << spare] += count
        return tally

    def add(self, later: "Durations") -> None:
        self.trials += later.trials
        self.wrong += later.wrong
        self.unfinished += later.unfinished
        self.days += later.days
        self.squares += later.squares
        self.buckets.update(later.buckets)
        self.first_wrong = self.first_wrong or later.first_wrong

    @property
    def mean(self) -> float | None:
        return self.days / self.trials if self.trials and not self.unfinished else None

    @property
    def sd(self) -> float | None:
        if self.unfinished or self.trials < 2:
            return None
        return math.sqrt((self.squares - Fraction(self.days**2, self.trials)) / (self.trials - 1))

    @property
    def stderr(self) -> float | None:
        return None if self.sd is None else self.sd / math.sqrt(self.trials)

    def interval(self) -> tuple[float, float] | None:
        if self.mean is None or self.stderr is None:
            return None
        reach = 1.96
        if self.trials < 1000:
            from scipy.special import stdtrit  # slow to import, and no different for many trials

            reach = float(stdtrit(self.trials - 1, 0.975))
        return self.mean - reach * self.stderr, self.mean + reach * self.stderr

    def quantiles(self, *percents: int) -> list[int | None]:
        """The day by which each share of all trials had ended, or `None` if too many are unfinished."""
        days = sorted(self.buckets)
        ended = list(itertools.accumulate(self.buckets[day] for day in days))
        places = [bisect.bisect_left(ended, -(-percent * self.trials // 100)) for percent in percents]
        return [days[at] + _width(days[at]) // 2 if at < len(days) else None for at in places]

    def histogram(self) -> Histogram:
        if not self.buckets:
            return Histogram((), ())
        low, high = min(self.buckets), max(self.buckets)
        grain = _width(high)  # no bucket may straddle two bars
        width = grain * ((high - low) // (grain * _BARS) + 1)
        low -= low % width
        counts = [0] * ((high - low) // width + 1)
        for day, count in self.buckets.items():
            counts[(day - low) // width] += count
        return Histogram(tuple(range(low, high + width + 1, width)), tuple(counts))


def _width(day: int) -> int:
    return 1 << max(day.bit_length() - _BITS, 0)


def usual_max_days(players: int) -> int:
    """Far beyond even `special-days`, which needs about 3n³."""
    return max(10**7, 20 * players**3)


class TrialBatch(NamedTuple):
    engine: Engine
    seed: int
    first: int
    trials: int
    max_days: int


class Played(NamedTuple):
    """What came of a batch. If it was lost, `lost` says why, and the tally is empty."""

    tally: Durations
    why_plain: str = ""
    lost: str = ""


def _play(batch: TrialBatch) -> Played:
    ends = batch.engine.trials(batch.seed, batch.first, batch.trials, batch.max_days)
    return Played(Durations.of(ends, batch.first), batch.engine.why_plain)


def _lose(batch: TrialBatch, error: LimitError) -> Played:
    return Played(Durations(), lost=lost_trials(batch.first, batch.trials, error))


class Series:
    """Trials 0, 1, 2, ... of one protocol. They join the `tally` in order, so stopping early favours none."""

    def __init__(self, engine: Engine, seed: int, max_days: int | None = None) -> None:
        self.engine, self.seed = engine, seed
        self.max_days = max_days or usual_max_days(engine.prison.players)
        self._patient = max_days is not None
        self.tally = Durations()
        self.wanted = 0
        self.beaten_by: str | None = None
        self._notes: list[str] = []
        self._wrong: Course | None = None
        self._next = 0
        self._early: dict[int, tuple[int, Played]] = {}

    @property
    def days_each(self) -> float:
        return (self.tally.days + self.tally.unfinished * self.max_days) / max(self.tally.trials, 1)

    @property
    def work_each(self) -> float:
        return self.engine.trial_work(self.days_each)

    def plan(self, trials: int | None, work: float) -> None:
        """Play a few to see what one costs. Without `trials`, aim for a round number that takes `work`."""
        tally, most = self.tally, trials or _MOST_BY_DEFAULT
        progress.step(f"Playing {self.engine.protocol.name}")
        while tally.trials < most and tally.trials * self.engine.work(self.days_each) < _PILOT_WORK:
            self.play(min(max(tally.trials, 1), most - tally.trials))
            self.engine.expect((most - tally.trials) * self.days_each)
        self.wanted = trials or max(round_number(work / self.work_each), tally.trials)
        endless = tally.unfinished == tally.trials and not self._patient
        if endless and self.wanted * self.engine.work(self.max_days) > _HOPELESS_WORK:
            self.wanted = tally.trials
            self._notes.append("No trial had ended, so no more were played. To insist, give --max-days.")

    def play(self, count: int) -> None:
        """Here and now."""
        batch = TrialBatch(self.engine, self.seed, self._next, count, self.max_days)
        self.take(batch, _play(batch))

    def batches(self, workers: int) -> Iterator[TrialBatch]:
        first, wanted = self._next, self.wanted
        while first < wanted:
            share = (wanted - first) / workers  # the last ones shrink, so that all finish together
            work = min(_BATCH_WORK, max(share * self.work_each, _BATCH_WORK / 8))
            count = min(max(1, int(work / self.work_each)), _BATCH_TRIALS, wanted - first)
            yield TrialBatch(self.engine, self.seed, first, count, self.max_days)
            first += count

    def take(self, batch: TrialBatch, played: Played) -> None:
        self.engine.why_plain = self.engine.why_plain or played.why_plain
        self._early[batch.first] = batch.trials, played
        while self._next in self._early:
            trials, played = self._early.pop(self._next)
            self._next += trials
            self.tally.add(played.tally)
            if played.lost:
                self._notes.append(played.lost)

    def result(self) -> Simulation:
        tally, engine = self.tally, self.engine
        if not self._wrong and tally.first_wrong and tally.first_wrong[1] <= _LONGEST_REPLAY:
            self._wrong = engine.course(self.seed, *tally.first_wrong)
        light, visits, rolls = self._wrong or (None, None, None)
        return Simulation(
            **about(engine.protocol),
            notes=(*engine.notes(), *self._notes),
            trials=tally.trials,
            trials_wanted=max(self.wanted, tally.trials),
            seed=self.seed,
            max_days=self.max_days,
            wrong=tally.wrong,
            unfinished=tally.unfinished,
            mean=tally.mean,
            stderr=tally.stderr,
            interval=tally.interval(),
            sd=tally.sd,
            years=tally.mean and tally.mean / DAYS_A_YEAR,
            mean_at_least=self.days_each if tally.unfinished else None,
            quantiles=dict(zip((f"{p}%" for p in _PERCENTS), tally.quantiles(*_PERCENTS), strict=True)),
            histogram=tally.histogram(),
            visits=visits,
            start_light=light,
            rolls=rolls,
            beaten_by=self.beaten_by,
        )


def round_number(trials: float) -> int:
    rounds: list[int] = [digit * 10**power for power in range(6) for digit in (1, 2, 5)]
    return max(number for number in rounds if number <= min(max(trials, 5), _MOST_BY_DEFAULT))


def pool_for(work: float, workers: int | None, scheduler: str | None) -> AbstractContextManager[Pool]:
    """Unless told, start no processes for a job that would be done before they were ready."""
    alone = workers is None and scheduler is None and work < _WORTH_WORKERS
    return open_pool(1 if alone else workers, scheduler)


def race(field: Sequence[Series], pool: Pool, label: str, so_far: Callable[[], object] | None = None) -> None:
    """Play each series up to its `wanted`, all at once. `so_far` gives the answer to offer meanwhile."""
    running: dict[int, tuple[Series, TrialBatch]] = {}

    def jobs() -> Iterator[TrialBatch]:
        each = [zip(itertools.repeat(series), series.batches(pool.size)) for series in field]
        turns = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*each)))
        for index, (series, batch) in enumerate(turns):
            running[index] = series, batch
            yield batch

    due = 0.0
    for index, played in pool.map(_play, jobs(), otherwise=_lose):
        series, batch = running.pop(index)
        series.take(batch, played)
        done = sum(each.tally.trials * each.work_each for each in field)
        progress.step(label, done, sum(each.wanted * each.work_each for each in field))
        if so_far and time.monotonic() > due:
            progress.offer(so_far())
            due = time.monotonic() + _OFFER_SECONDS


def work_left(field: Sequence[Series]) -> float:
    return sum((series.wanted - series.tally.trials) * series.work_each for series in field)

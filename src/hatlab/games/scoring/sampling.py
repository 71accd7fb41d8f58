"""Monte Carlo estimates of a strategy's value.

Runs are played in numbered batches, each with its own seed, so any number of workers give the same digits.
A chance of a win gets Wilson's score interval, and a mean score gets the normal approximation. Where runs
have unequal weights, this is self-normalised importance sampling, with Kish's effective sample size.
"""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from hatlab.core.story import Score
from hatlab.core.strategy import Strategy
from hatlab.games.game import Sampler, TeamGame
from hatlab.games.scoring.results import Estimate, Moment, Sample
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, LimitError, lost_trials
from hatlab.runtime.limits import Limit
from hatlab.runtime.workers import in_order

DEFAULT_TRIALS = 10_000
TRIALS = Limit("trials of a hat game or a story", 10**9, "Try check, which is exact")

_Z = 1.959964  # the standard errors on each side of a 95% interval
_MOST_IN_A_BATCH = 2_000
_FEWEST_FOR_AN_INTERVAL = 30
_FEWEST_EFFECTIVE = 100
_SPACING = 1.05  # the least ratio between the trials at two moments of an estimate's course


def estimates(
    game: TeamGame[Any],
    strategy: Strategy,
    trials: int,
    seed: int,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Estimate]:
    """An estimate after each batch. The last is from all the trials."""
    TRIALS.check(trials)
    sampler = game.sampler(strategy)
    each = max(1, min(_MOST_IN_A_BATCH, sampler.batch_size))

    def lose(batch: int, error: LimitError) -> Sample | str:
        return lost_trials(batch * each, min(each, trials - batch * each), error)

    sample, lost, play = None, [], partial(_play, sampler, seed, trials, each)
    course: list[Moment] = []
    for played in in_order(play, -(-trials // each), workers, scheduler, lose):
        if isinstance(played, str):
            lost.append(played)
        elif sample is None:
            sample, course = played, [*_opening(played)]
        else:
            sample.add(played)
        assert sample  # The first batch is played in this process, so it is never lost.
        progress.step(f"Playing {strategy.name}", sample.trials, trials)
        mean, stderr, interval = _statistics(sample)
        if not course or sample.trials >= _SPACING * course[-1][0]:
            course.append((sample.trials, mean, interval))
        shares = {Fraction(x): Fraction(w, sample.sums[0]) for x, w in sorted(sample.by_score.items())}
        counts = sample.trials, trials, seed, sample.scored, tuple(lost)
        yield game.estimate(
            Estimate(strategy.name, game.size, mean, stderr, interval, *counts, shares, tuple(course)), sample
        )


def _play(sampler: Sampler, seed: int, trials: int, each: int, batch: int) -> Sample | str:
    return sampler.play(f"{seed}/{batch}", min(each, trials - batch * each))


def _opening(first: Sample) -> Iterator[Moment]:
    """The estimate as it stood within the first batch."""
    runs: Counter[tuple[Score, Score]] = Counter()
    due = 1.0
    for trials, score in enumerate(first.opening[:-1], 1):
        runs[score, 1] += 1
        if trials >= due:
            mean, _, interval = _statistics(Sample.of(runs, first.scored))
            yield trials, mean, interval
            due = trials * _SPACING


def _statistics(sample: Sample) -> tuple[float, float | None, tuple[float, float] | None]:
    """The mean, its standard error, and a 95% interval."""
    trials, (w, wx, ww, wwx, wwxx) = sample.trials, sample.sums
    mean = Fraction(wx, w)
    variance = (wwxx - 2 * mean * wwx + mean**2 * ww) / w**2
    try:
        middle, stderr = float(mean), math.sqrt(variance * trials / (trials - 1)) if trials > 1 else None
    except OverflowError:
        raise InputError("the scores are too large to estimate. Use check, which is exact") from None
    if sample.scored:
        if stderr and trials >= _FEWEST_FOR_AN_INTERVAL:
            return middle, stderr, (middle - _Z * stderr, middle + _Z * stderr)
        return middle, stderr, None
    effective = Fraction(w**2, ww)
    if effective < min(_FEWEST_EFFECTIVE, trials / 4):
        # A few runs outweigh all the rest, so those that matter most have probably not been met at all.
        return middle, stderr, (0.0, 1.0)
    if variance:
        effective = min(effective, mean * (1 - mean) / variance)
    return middle, stderr, _wilson(middle, float(effective))


def _wilson(rate: float, trials: float) -> tuple[float, float]:
    """A 95% interval for a chance. Unlike rate ± 2 stderr, this keeps a width when every trial was won."""
    spread = _Z**2 / trials
    middle = (rate + spread / 2) / (1 + spread)
    half = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return (middle - half if rate else 0.0), (middle + half if rate < 1 else 1.0)

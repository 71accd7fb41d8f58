"""Parameter tuning by an evolution strategy with successive halving: fewer candidates get more trials.

Candidates come from Latin hypercube sampling, Gaussian mutation and averaging. Distances are on a log scale,
so 10 is as far from 20 as 500 is from 1,000. All candidates play under one seed, as common random numbers.
The winner was picked partly for its luck with that seed, so the mean that is reported is from fresh trials.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from hatlab.rooms.engine import Engine
from hatlab.rooms.results import Attempt, Tuning
from hatlab.rooms.rules.parameters import Parameter
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.trials import Series, pool_for, race, round_number
from hatlab.rooms.wardens import seek_counterexample
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, LimitError
from hatlab.runtime.workers import Pool

_FINAL_WORK = 7e8
_SURVEY = 64
_PILOT_TRIALS = 8
_ROUNDS = ((48, 0.3), (32, 0.2), (16, 0.12), (10, 0.07), (6, 0.04), (3, 0.0))
"""How many candidates there are, and how far the new half of them stray from the old."""
Params = dict[str, Any]
SearchSpace = Mapping[str, range | None]
"""The parameters to tune, each with the rising range that the user gave it, if any."""


class Tuner:
    def __init__(self, start: Protocol, ranges: Mapping[str, range], seed: int, max_days: int | None) -> None:
        self._start, self._seed, self._max_days = start, seed, max_days
        self._space = _search_space(start, ranges)
        self._dice = np.random.default_rng(seed)
        self._search_seed = int(self._dice.integers(2**62))
        self._default = Series(Engine(start), seed, max_days)
        self._seen: set[str] = set()
        self._tried: dict[str, Attempt] = {}
        self._searched: set[str] = set()
        self._unsafe = 0
        self._pace = math.inf  # the best mean so far

    def run(self, trials: int | None, workers: int | None, scheduler: str | None) -> Tuning:
        self._default.plan(_PILOT_TRIALS, 0)
        self._default.beaten_by = seek_counterexample(self._default.engine, self._seed, 1e7).winner
        field = self._admit([self._start.given, *_survey(self._start, self._space, _SURVEY, self._dice)])
        work_each = self._leaders(field, 1)[0].work_each
        trials = trials or max(round_number(_FINAL_WORK / work_each), 100)
        numbers = sum(len(self._start.parameters[name].numbers) for name in self._space)
        rounds = [each for each in _ROUNDS for _ in range(2 if numbers > 3 and each[1] else 1)]
        with pool_for(trials * work_each * len(rounds), workers, scheduler) as pool:
            for number, (size, radius) in enumerate(rounds, 1):
                field = self._next_field(field, size, radius) if number > 1 else self._leaders(field, size)
                for series in field:
                    series.wanted = max(3 * trials // (2 * size), _PILOT_TRIALS, series.tally.trials)
                race(field, pool, f"Tuning, round {number} of {len(rounds)}")
                for series in field:
                    self._record(series)
                leader = self._leaders(field, 1)[0]
                progress.offer(self._report(leader, max(trials // 20, 2), pool, finished=False))
            return self._report(leader, trials, pool, finished=True)

    def _next_field(self, field: list[Series], size: int, radius: float) -> list[Series]:
        kept = self._leaders(field, size // 2 if radius else size)
        parents = [series.engine.protocol for series in kept]
        ideas = [_middle(parents[: max(2, size // 4)], self._space)]
        for index in range(size - len(kept) - 1):
            ideas.append(_near(parents[index // 2 % len(parents)], self._space, radius, self._dice))
        return kept + self._admit(ideas)

    def _admit(self, ideas: Iterable[Params]) -> list[Series]:
        """Those that are new and legal, and do not look hopeless in a few trials."""
        admitted = []
        for given in ideas:
            try:
                protocol = _candidate(self._start, self._space, given)
            except (InputError, LimitError):  # parameters that are in range may still not go together
                continue
            if repr(protocol.params) not in self._seen:
                self._seen.add(repr(protocol.params))
                progress.step(f"Looking over candidate {len(self._seen)}")
                if series := self._pilot(Engine(protocol, eager=True)):
                    admitted.append(series)
        return admitted

    def _pilot(self, engine: Engine) -> Series | None:
        series = Series(engine, self._search_seed, int(min(self._default.max_days, 20 * self._pace)))
        try:
            while series.tally.trials < _PILOT_TRIALS:
                series.play(max(series.tally.trials, 1))
                if series.tally.unfinished or series.tally.days > 3 * _PILOT_TRIALS * self._pace:
                    break
        except InputError as error:
            raise InputError(f"{error}\nThe parameters were {engine.protocol.params}.") from None
        self._record(series)
        if series.tally.unfinished or series.tally.wrong or series.tally.trials < _PILOT_TRIALS:
            return None
        self._pace = min(self._pace, series.days_each)
        series.max_days = int(min(self._default.max_days, 200 * self._pace))
        return series

    def _leaders(self, field: Sequence[Series], count: int) -> list[Series]:
        """The fastest that no trial or warden has faulted, since taking a risk often saves days."""
        leaders: list[Series] = []
        sound = [series for series in field if not (series.tally.wrong or series.tally.unfinished)]
        for series in sorted(sound, key=lambda each: each.days_each):
            if (key := repr(series.engine.protocol.params)) not in self._searched:
                self._searched.add(key)
                series.beaten_by = seek_counterexample(
                    series.engine, self._seed, 100 * series.work_each
                ).winner
                self._unsafe += series.beaten_by is not None
            if not series.beaten_by:
                leaders.append(series)
            if len(leaders) == count:
                break
        leaders = leaders or sorted(sound, key=lambda each: each.days_each)[:count]  # with a warning
        if not leaders:
            raise LimitError(
                f"no parameters were found with which {self._start.name} was always right, and ended within "
                f"{self._default.max_days:,} days. Try check on a few prisoners, wider ranges, "
                "or a larger --max-days"
            )
        return leaders

    def _record(self, series: Series) -> None:
        params, tally = series.engine.protocol.params, series.tally
        self._tried.pop(repr(params), None)
        if tally.mean and not tally.wrong:
            tuned = {name: params[name] for name in self._space}
            self._tried[repr(params)] = Attempt(tuned, tally.mean, tally.stderr, tally.trials)

    def _report(self, leader: Series, trials: int, pool: Pool, finished: bool) -> Tuning:
        default, protocol = self._default, leader.engine.protocol
        same = protocol.params == self._start.params
        winner = default if same else Series(leader.engine, self._seed, self._max_days)
        winner.beaten_by = winner.beaten_by or leader.beaten_by
        winner.plan(trials, 0)
        # A slow default gets no more work than the winner.
        default.wanted = max(min(trials, int(2 * trials * winner.work_each / default.work_each)), 1)
        race([winner] if same else [winner, default], pool, "Playing the best so far on fresh trials")
        if finished:
            winner.beaten_by = (
                winner.beaten_by or seek_counterexample(winner.engine, self._seed + 1, 5e7).winner
            )
        result = winner.result()
        return Tuning(
            strategy=protocol.name,
            best={name: protocol.params[name] for name in self._space},
            mean=result.mean,
            stderr=result.stderr,
            seed=self._seed,
            finished=finished,
            winner=result,
            default=default.result(),
            tried=tuple(self._tried.values()),
            notes=(f"Wardens showed {self._unsafe} of the faster candidates to be unsafe.",)
            * bool(self._unsafe),
        )


def _search_space(start: Protocol, ranges: Mapping[str, range]) -> SearchSpace:
    space: dict[str, range | None] = {}
    for name, parameter in start.parameters.items():
        if span := ranges.get(name):
            space[name] = span = span if span.step > 0 else span[::-1]
            if {type(number) for number in parameter.numbers} != {int}:
                raise InputError(f"{start.name}: {name} takes no range, as only whole numbers are tuned")
            if parameter.low is not None and span[0] < parameter.low:
                raise InputError(
                    f"{start.name}: the range of {name} must start at {parameter.low:,} or above"
                )
            if parameter.high is not None and span[-1] > parameter.high:
                raise InputError(f"{start.name}: the range of {name} must end at {parameter.high:,} or below")
        elif parameter.tunable and name not in start.given:
            space[name] = None
    if not space:
        raise InputError(
            f"{start.name} has no parameter left to tune. One needs a range, from --set width=1..800 "
            "or width: int = Param(60, low=1, high=2000), and must not be fixed by --set"
        )
    return space


def _candidate(start: Protocol, space: SearchSpace, given: Params) -> Protocol:
    """The protocol with these values, or the nearest in the user's ranges. Those hold for defaults too."""
    protocol = Protocol(start.written, start.prison, given, start.name)
    for name, span in space.items():
        parameter = protocol.parameters[name]
        if span and (moved := tuple(_nearest(span, n) for n in parameter.numbers)) != parameter.numbers:
            given = given | {name: parameter.with_numbers(moved)}
            protocol = Protocol(start.written, start.prison, given, start.name)
    return protocol


def _survey(start: Protocol, space: SearchSpace, count: int, dice: Generator) -> Iterator[Params]:
    """Single numbers cover their whole ranges, as a Latin hypercube. Tuples are stretched and shaken."""
    singles = [name for name in space if not isinstance(start.parameters[name].value, tuple)]
    count *= min(len(singles), 3)
    shares = {name: dice.permutation(np.linspace(0, 1, count)) for name in singles}
    for index in range(count):
        given = dict(start.given)
        for name in singles:
            parameter = _bounded(start, name, space)
            low, high = _ends(parameter)
            given[name] = _number(parameter, low + (high - low) * shares[name][index])
        yield given
    if tuples := {name: span for name, span in space.items() if name not in singles}:
        yield from (_near(start, tuples, 0.5, dice) for _ in range(40))


def _near(parent: Protocol, space: SearchSpace, radius: float, dice: Generator) -> Params:
    """Some parameters move. Defaults that depend on those follow them."""
    given, surely = dict(parent.given), dice.integers(len(space))
    for index, name in enumerate(space):
        parameter = _bounded(parent, name, space)
        if parameter.tunable and (index == surely or dice.random() < 0.5):
            count = len(parameter.numbers)
            steps = radius * (dice.normal(size=count) * 0.7 + dice.normal() * 0.7 / math.sqrt(count))
            pairs = zip(parameter.numbers, steps, strict=True)
            # Small numbers would never move by a ratio alone.
            moved = [_number(parameter, _scale(parameter, n) + step, dice.normal() / 2) for n, step in pairs]
            given[name] = parameter.with_numbers(tuple(moved))
    return given


def _middle(leaders: Sequence[Protocol], space: SearchSpace) -> Params:
    """The leaders' average, in which their luck cancels."""
    given = dict(leaders[0].given)
    for name in space:
        parameter = _bounded(leaders[0], name, space)
        rows = [leader.parameters[name].numbers for leader in leaders]
        if parameter.tunable and len({len(row) for row in rows}) == 1:
            given[name] = parameter.with_numbers(
                tuple(round(sum(c) / len(c)) for c in zip(*rows, strict=True))
            )
    return given


def _bounded(protocol: Protocol, name: str, space: SearchSpace) -> Parameter:
    parameter, span = protocol.parameters[name], space[name]
    return replace(parameter, low=span[0], high=span[-1]) if span else parameter


def _nearest(span: range, number: int) -> int:
    steps = (number - span.start + span.step // 2) // span.step
    return min(span.start + max(steps, 0) * span.step, span[-1])


def _ends(parameter: Parameter) -> tuple[float, float]:
    return _scale(parameter, parameter.low or 0), _scale(parameter, parameter.high or 0)


def _origin(parameter: Parameter) -> int:
    return min((parameter.low or 0) - 1, 0)


def _scale(parameter: Parameter, number: int) -> float:
    return math.log(number - _origin(parameter))


def _number(parameter: Parameter, scaled: float, nudge: float = 0) -> int:
    number = round(math.exp(min(scaled, 700)) + nudge) + _origin(parameter)
    return min(max(number, parameter.low or 0), parameter.high or 0)

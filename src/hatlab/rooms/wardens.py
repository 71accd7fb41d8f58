"""Adversarial random testing, for protocols too large to search. It can refute safety, and never prove it.

Each warden keeps one prisoner out for good, so that any declaration is wrong, and has its own way to order
the rest.
"""

import math
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from hatlab.rooms import chance
from hatlab.rooms.chance import Visitors
from hatlab.rooms.engine import Engine
from hatlab.rooms.results import WardenReport
from hatlab.rooms.rules.dice import Dice, recorded
from hatlab.rooms.rules.referee import Course, Referee
from hatlab.runtime import limits, progress

LONGEST_RUN = 5_000_000
_FAIR_RUNS = 4
_MOST_ROUNDS = 500
_LONGEST_LOADED = 50_000
_PLAIN_DAY = 600
"""The work of a day with loaded dice, in compiled days."""


def _at_random(dice: Generator, others: int, days: int) -> Any:
    return dice.integers(others, size=days, dtype=np.uint32)


def _in_rotation(dice: Generator, others: int, days: int) -> Any:
    """Everyone in turn, or everyone in turn with one favourite between them."""
    order = dice.permutation(others)
    if dice.random() < 0.5:
        order = np.column_stack([order, np.full(others, dice.choice([0, order[0]]))]).ravel()
    return np.tile(order, days // len(order) + 1)[:days]


def _in_bursts(dice: Generator, others: int, days: int) -> Any:
    usual = _any_scale(dice, max(days / others / 8, 4))
    lengths = dice.geometric(1 / usual, size=int(days / usual) + 1)
    return np.resize(np.repeat(_at_random(dice, others, len(lengths)), lengths), days)


def _starving(dice: Generator, others: int, days: int) -> Any:
    """For some stretches, hardly anyone gets in."""
    return _in_stretches(dice, others, days, lambda: int(_any_scale(dice, others) ** 0.5))


def _with_absences(dice: Generator, others: int, days: int) -> Any:
    """For some stretches, a few more are kept out, and miss whole stages."""
    return _in_stretches(dice, others, days, lambda: max(1, others - int(_any_scale(dice, others))))


def _in_stretches(dice: Generator, others: int, days: int, admitted: Callable[[], int]) -> Any:
    order = _at_random(dice, others, days)
    for _ in range(dice.integers(1, 12)):
        start = int(days * dice.random() ** 2) if dice.random() < 0.9 else 0
        stretch = order[start : start + int(days / 2 / _any_scale(dice, 100))]
        stretch[:] = dice.permutation(others)[_at_random(dice, admitted(), len(stretch))]
    return order


def _any_scale(dice: Generator, most: float) -> float:
    return float(most ** dice.random())


WARDENS = {
    "one kept out": _at_random,
    "rotation": _in_rotation,
    "bursts": _in_bursts,
    "starved stages": _starving,
    "long absences": _with_absences,
}


class CounterexampleSearch(NamedTuple):
    reports: tuple[WardenReport, ...]
    wrong: Course | None = None

    @property
    def winner(self) -> str | None:
        return next((report.warden for report in self.reports if report.won), None)


def seek_counterexample(
    engine: Engine, seed: int, work: float, max_days: int | None = None
) -> CounterexampleSearch:
    """Let the wardens take turns until one wins, or `work` is spent. Runs last several fair ones."""
    players, lights = engine.prison.players, engine.prison.start_lights
    longest = min(max_days or LONGEST_RUN, LONGEST_RUN, max(1000, int(work / 5 / engine.work(1e6) * 1e6)))
    fair = engine.trials(seed, 0, _FAIR_RUNS, longest)
    if fair.min() < 0:
        trial, days = int(fair.argmin()), -int(fair.min())
        report = WardenReport("plain chance", _FAIR_RUNS, days, True)
        return CounterexampleSearch((report,), engine.course(seed, trial, days))
    usual = longest if max_days or not fair.all() else min(longest, max(8 * int(fair.max()), 2000))
    dice = np.random.default_rng(seed)
    kinds: dict[object, list[int]] = {}
    for who, memory in enumerate(engine.protocol.started(chance.dice(seed, 0))):
        kinds.setdefault(memory, []).append(who)
    classes = list(kinds.values())
    runs, days_of = dict.fromkeys(WARDENS, 0), dict.fromkeys(WARDENS, 0)

    def reports(winner: str = "") -> tuple[WardenReport, ...]:
        return tuple(
            WardenReport(name, runs[name], days_of[name], name == winner) for name in runs if runs[name]
        )

    spent, enough = 0.0, limits.time_left() / 2
    for turn in range(_MOST_ROUNDS if players > 1 else 0):
        # Now and then a far longer run, for the protocol that gives up waiting.
        days = min(longest, usual * 4 ** int(math.log(math.gcd(turn + 1, 8**6), 8) + 0.1))
        days = longest if turn == 1 else days
        for name, warden in WARDENS.items():
            absent = dice.choice(
                classes[turn if turn < min(len(classes), 2) else dice.integers(len(classes))]
            )
            others = np.delete(np.arange(players, dtype=np.uint32), absent)
            visitors: Visitors = others[warden(dice, players - 1, days)]
            light = lights[dice.choice(len(lights))]
            dice_seed = (seed + sum(runs.values())) % 2**63
            end = abs(engine.follow(visitors, light, dice_seed))
            runs[name] += 1
            days_of[name] += end or days
            if end:
                wrong = engine.with_rolls(light, tuple(visitors[:end].tolist()), chance.dice(dice_seed, 0))
                return CounterexampleSearch(reports(name), wrong)
        spent += len(WARDENS) * engine.work(days)
        progress.step(f"Setting hostile wardens on {engine.protocol.name}", spent, work)
        if spent > work or limits.time_left() < enough:
            break
        engine.expect(min(work - spent, (_MOST_ROUNDS - turn) * len(WARDENS) * usual))
    loaded = _with_loaded_dice(engine, dice, min(usual, _LONGEST_LOADED), work / 4)
    return CounterexampleSearch(reports() + loaded.reports, loaded.wrong)


def _with_loaded_dice(engine: Engine, dice: Generator, days: int, work: float) -> CounterexampleSearch:
    """Safety is for every fall of the dice, and fair ones seldom show their rare faces."""
    players, lights = engine.prison.players, engine.prison.start_lights
    runs = spent = 0
    while players > 1 and engine.may_roll and runs < _MOST_ROUNDS and spent * _PLAIN_DAY < work:
        others = np.delete(np.arange(players), runs % players)
        visits = tuple(others[_at_random(dice, players - 1, days)].tolist())
        light, rolls = lights[dice.choice(len(lights))], list[int]()
        referee = Referee(engine.protocol, light, recorded(_loaded(int(dice.integers(2**63))), rolls))
        referee.follow(visits)
        runs, spent = runs + 1, spent + referee.day
        if not rolls and runs == 1:
            return CounterexampleSearch(())
        if referee.declared:
            wrong = Course(light, visits[: referee.day], tuple(rolls))
            return CounterexampleSearch((WardenReport("loaded dice", runs, spent, True),), wrong)
    return CounterexampleSearch((WardenReport("loaded dice", runs, spent, False),) if runs else ())


def _loaded(seed: int) -> Dice:
    """Dice that favour their lowest and highest faces, and can still show any."""
    source = random.Random(seed)
    bias, low = 0.95 * source.random() ** 0.5, source.choice([0, 0.5, 1])

    def next_roll(sides: int) -> int:
        if source.random() > bias:
            return source.randrange(sides)
        return 0 if source.random() < low else sides - 1

    return next_roll

"""The commands for the light bulb, as they run inside a worker."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hatlab.core import keys
from hatlab.core.keys import choose_seed
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.rooms import chance
from hatlab.rooms import visits as orders
from hatlab.rooms.engine import Engine
from hatlab.rooms.opening import open_field, open_protocol, open_to_tune
from hatlab.rooms.play import tell
from hatlab.rooms.results import ProtocolCheck, Ranking, RoomRun, Simulation, Tuning, floor
from hatlab.rooms.rules.dice import scripted
from hatlab.rooms.rules.prison import Light, Prison
from hatlab.rooms.trials import Series, pool_for, race, work_left
from hatlab.rooms.tuner import Tuner
from hatlab.rooms.verdict import judge
from hatlab.rooms.wardens import seek_counterexample
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit

TRIALS = Limit("trials", 10**12)
MAX_DAYS = Limit("days in a run", 10**15)

_SIMULATION_WORK = 1.1e9
_RANKING_WORK_EACH = 4e8
_WARDEN_WORK = 1e7
_DAYS_OF_AN_ENDLESS_RUN = 100_000


def check(
    puzzle: Puzzle, strategy: Any, settings: Settings, *, seed: int | None = None, max_days: int | None = None
) -> ProtocolCheck:
    """The wardens' seed is 0 unless given, so that a verdict does not change from one run to the next."""
    protocol = open_protocol(puzzle, strategy, settings)
    return judge(protocol, choose_seed(seed or 0), _size("--max-days", max_days, MAX_DAYS))


def play(
    puzzle: Puzzle,
    strategy: Any,
    settings: Settings,
    *,
    visits: object = None,
    light: object = None,
    rolls: object = None,
    seed: int | None = None,
    max_days: int | None = None,
) -> RoomRun:
    """Random visitors and rolls are those of the first trial of `simulate` with the same seed."""
    protocol = open_protocol(puzzle, strategy, settings)
    prison, max_days = protocol.prison, _size("--max-days", max_days, orders.DAYS)
    given = orders.Given() if visits is None else orders.given_visits(visits, prison.players)
    script = given.rolls if rolls is None else orders.given_rolls(rolls)
    lit = _start_light(given.light if light is None else light, prison, puzzle.name)
    seed = choose_seed(seed)
    dice = chance.dice(seed, 0) if script is None else scripted(script)
    if given.visits is not None:
        run = tell(protocol, given.visits[:max_days], lit or prison.lights[0], dice)
        if script is None:
            return replace(run, seed=seed) if run.rolls else run
        spare = f"It used {len(run.rolls):,} of the {len(script):,} rolls that were given."
        return replace(run, notes=(*run.notes, spare)) if len(run.rolls) < len(script) else run
    engine, drawn = Engine(protocol), chance.start_light(seed, 0, prison)
    lit = drawn if lit is None else lit
    # An endless run would be long and dull to read, and the engine is quick to tell.
    endless = (
        not max_days
        and script is None
        and lit == drawn
        and not engine.trials(seed, 0, 1, orders.DAYS.most)[0]
    )
    days = _DAYS_OF_AN_ENDLESS_RUN if endless else max_days or orders.DAYS.most
    run = tell(protocol, engine.visitors(seed, 0, days, lit), lit, dice, seed)
    note = f"Nobody declares in the first {orders.DAYS.most:,} days either."
    return replace(run, notes=(*run.notes, note)) if endless else run


def simulate(
    puzzle: Puzzle,
    strategy: Any,
    settings: Settings,
    *,
    trials: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    max_days: int | None = None,
) -> Simulation:
    protocol = open_protocol(puzzle, strategy, settings)
    series = Series(Engine(protocol), choose_seed(seed), _size("--max-days", max_days, MAX_DAYS))
    series.plan(_size("--trials", trials, TRIALS), _SIMULATION_WORK)
    progress.offer(series.result())
    with pool_for(work_left([series]), workers, scheduler) as pool:
        race([series], pool, f"Playing {protocol.name}", series.result)
    return series.result()


def compare(
    puzzle: Puzzle,
    strategies: Sequence[Any],
    settings: Settings,
    *,
    trials: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    max_days: int | None = None,
) -> Ranking:
    """Uniform trials reward a protocol for taking risks, so each also meets the wardens briefly."""
    protocols, notes = open_field(puzzle, strategies, settings)
    trials, max_days = _size("--trials", trials, TRIALS), _size("--max-days", max_days, MAX_DAYS)
    prison, seed = protocols[0].prison, choose_seed(seed)
    field: list[Series] = []

    def standing() -> Ranking:
        waiting = [f"It was stopped before {each.name} had begun." for each in protocols[len(field) :]]
        return Ranking(
            players=prison.players,
            light=prison.light,
            floor=floor(prison.players),
            seed=seed,
            results=tuple(sorted((series.result() for series in field), key=_place)),
            notes=(*notes, *waiting),
        )

    for protocol in protocols:
        series = Series(Engine(protocol), seed, max_days)
        series.plan(trials, _RANKING_WORK_EACH)
        series.beaten_by = seek_counterexample(series.engine, seed, _WARDEN_WORK).winner
        field.append(series)
        progress.offer(standing())
    with pool_for(work_left(field), workers, scheduler) as pool:
        race(field, pool, "Racing the protocols", standing)
    return standing()


def _place(result: Simulation) -> tuple[bool, float, float]:
    return result.unsafe, result.unfinished / result.trials, result.mean or result.mean_at_least or 0


def tune(
    puzzle: Puzzle,
    strategy: Any,
    settings: Settings,
    *,
    trials: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    max_days: int | None = None,
) -> Tuning:
    protocol, ranges = open_to_tune(puzzle, strategy, settings)
    tuner = Tuner(protocol, ranges, choose_seed(seed), _size("--max-days", max_days, MAX_DAYS))
    return tuner.run(_size("--trials", trials, TRIALS), workers, scheduler)


def _size(name: str, value: int | None, limit: Limit) -> int | None:
    return None if value is None else keys.size(name, value, limit)


def _start_light(light: object, prison: Prison, name: str) -> Light | None:
    if light is None:
        return None
    text, top = str(light).strip().lower(), prison.lights[-1]
    named = {"off": 0, "false": 0} | ({"on": 1, "true": 1} if prison.switches == 1 else {})
    setting = int(text) if re.fullmatch("[0-9]{1,9}", text) else named.get(text, -1)
    if not 0 <= setting <= top:
        wanted = "on or off" if prison.switches == 1 else f"a setting of the switches, from 0 to {top:,}"
        raise InputError(f"the light must be {wanted}, not {brief(light)}")
    if setting and prison.light == "off":
        raise InputError(f"in {name} the light starts off. To let it start on, add --set light=unknown")
    return prison.lights[setting]

"""The driver of `solve` for a room. The search's `Bounds` are for maximising, so they hold negated means."""

import math
import random
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from hatlab.core.puzzle import Puzzle, Settings
from hatlab.render.words import exact
from hatlab.rooms.conservation import conserve
from hatlab.rooms.engine import Engine
from hatlab.rooms.exact.proof import ModelChecker
from hatlab.rooms.opening import open_field, open_protocol
from hatlab.rooms.reader import obstacle
from hatlab.rooms.results import Simulation
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.solve import designs
from hatlab.rooms.solve.annealing import TableAnnealer
from hatlab.rooms.solve.lower import lower_bound
from hatlab.rooms.solve.results import (
    PLAYERS,
    SCHEMA,
    BestProtocol,
    ProtocolClaim,
    ProtocolEstimate,
    exact_mean,
)
from hatlab.rooms.solve.tables import FORMAT, ProtocolTable, source_of
from hatlab.rooms.solve.tidying import meanings, table_of
from hatlab.rooms.trials import Series
from hatlab.rooms.words import room_in_words
from hatlab.runtime import clock, limits
from hatlab.runtime.errors import Declined, InputError, LimitError
from hatlab.runtime.files import FilePath
from hatlab.search.claims import ruling
from hatlab.search.findings import Bounds, Lower, SearchOptions, Upper
from hatlab.search.following import follow, unsearched
from hatlab.search.saved.earlier import SavedBounds
from hatlab.search.turns import Steps

_NO_PROTOCOL = Lower(Fraction(0), {}, "", is_floor=True)
_ANNEALING_PER_CHECK = 8
_GLANCE, _HEAT, _FINAL = 3, 2_000, 20_000
_DAYS_IN_A_FINAL = 2e8


def solve(
    puzzle: Puzzle,
    settings: Settings,
    *,
    maximize: str,
    same_rule: bool,
    options: SearchOptions,
    dice: bool = False,
    start: object = None,
) -> "RoomSolving":
    """The lower bound covers dice in any case."""
    if maximize != "win" or same_rule:
        option = "--same-rule" if same_rule else "--maximize"
        raise InputError(
            f"{option} does not apply to solve on {puzzle.family.noun}, which seeks the least mean"
        )
    own = None if start is None else open_protocol(puzzle, start, settings)
    prison = own.prison if own else puzzle.settle(settings)[0]
    PLAYERS.check(prison.players)
    return RoomSolving(puzzle, prison, options, own)


@dataclass
class RoomSolving:
    puzzle: Puzzle
    prison: Prison
    options: SearchOptions
    start: Protocol | None = None

    def run(self, earlier: BestProtocol | None) -> BestProtocol:
        self._bounds = bounds = self._first_bounds(_NO_PROTOCOL)
        self._tables: list[tuple[ProtocolTable, str]] = []
        self._built_in = self._suited()
        # A search that goes on from a file must not repeat the runs that made the file.
        steps = self._steps(random.Random(f"{self.options.seed} {earlier and earlier.seconds}"))

        def answer(**fields: Any) -> BestProtocol:
            return self._answer(rival=bounds.aside, **fields)

        return follow(
            bounds, self._opening(earlier, steps), steps, self.options, Fraction, answer, negated=True
        )

    def check(self, out: FilePath) -> SavedBounds[BestProtocol]:
        """Only the protocol is taken from the file, since the lower bound is quick to find again."""
        record = SCHEMA.held_in(out) or {}
        if damage := SCHEMA.damage_in(record):
            return SavedBounds(None, f"it was {damage}")
        try:
            claim = ProtocolClaim(record)
        except (InputError, LimitError) as error:
            return SavedBounds(None, f"it could not be checked ({error})")
        if claim.prison != self.prison:
            return SavedBounds(None, "it was for another puzzle")
        holds, reason = ruling(claim.check_upper)
        if not holds:
            return SavedBounds(None, f"its protocol failed the check ({reason})")
        bounds = self._first_bounds(Lower(-Fraction(claim.upper), record["strategy"], record["upper_by"]))
        saved = unsearched(bounds, self.options, Fraction, self._answer)
        return SavedBounds(replace(saved, seed=record["seed"], seconds=record["seconds"]))

    def script(self, found: BestProtocol) -> str:
        if rival := found.estimate:
            return self.puzzle.find_strategy(rival.protocol).text()
        names = {memory: str(meaning) for memory, meaning in meanings(self.prison, found.table).items()}
        return (
            f'"""A safe protocol for {room_in_words(found.players, found.light, found.room)}.\n\n'
            f"Its mean is {exact(found.upper)} days. No safe protocol beats {exact(found.lower)}.\n\n"
            f'Written by hatlab, in protocol format {FORMAT}.\n"""\n\n'
        ) + source_of(found.table, self.prison.switches, names)

    def _first_bounds(self, protocol: Lower) -> Bounds:
        bound, argument = lower_bound(self.prison)
        return Bounds(protocol, Upper(-bound, argument, {"kind": "theorem", "name": argument}))

    def _answer(self, **fields: Any) -> BestProtocol:
        return BestProtocol(prison=self.prison, **fields).mirrored()

    def _suited(self) -> list[Protocol]:
        prison = self.prison
        room = {key: getattr(prison, key) for key in self.puzzle.parameters}
        try:
            return open_field(self.puzzle, (), Settings(params=room))[0]
        except (InputError, LimitError):
            return []

    def _try(self, table: ProtocolTable, by: str) -> None:
        """The only way for a protocol to become the answer."""
        if mean := exact_mean(self.prison, table):
            self._bounds.keep(Lower(-mean, table.as_plan(), by))

    def _opening(self, earlier: BestProtocol | None, steps: Steps) -> Steps:
        prison, bounds = self.prison, self._bounds
        if earlier:
            bounds.keep(Lower(-earlier.upper, earlier.plan, earlier.upper_by))
            self._tables.append((earlier.table, "the saved protocol"))
        if self.start:
            self._adopt(self.start)
        if designs.suits(prison):
            is_tiny = prison.players <= 3 and prison.clock
            for design in [designs.collecting(prison), *([designs.in_pairs(prison)] if is_tiny else [])]:
                with suppress(Declined, ValueError):
                    self._try(design.tidied(prison), design.origin)
        while bounds.lower.is_floor:
            if limits.time_left() < 0.5 or next(steps, True):
                raise LimitError(
                    "no protocol was found that is proved safe and sure to end. There may be none"
                )
        yield

    def _adopt(self, start: Protocol) -> None:
        try:
            if unread := obstacle(start):
                raise InputError(f"{start.name} cannot be proved safe, so it is no start: {unread}")
            table = table_of(start)
            self._try(table, f"the protocol {start.name}")
        except ValueError as flaw:
            raise InputError(f"{start.name} is no start, as {flaw}") from None
        except Declined as why:
            if start.given or start.name not in (each.name for each in self._built_in):
                raise InputError(f"{start.name} cannot be made a table to start from, as {why}") from None
        else:
            self._tables.append((table, start.name))

    def _steps(self, dice: random.Random) -> Steps:
        prison, bounds = self.prison, self._bounds
        others = []
        for protocol in self._built_in:
            if bounds.closed and not bounds.lower.is_floor:
                return
            if (protocol.calendar and protocol.calendar.period > 1) or obstacle(protocol):
                others.append(protocol)
                continue
            with suppress(Declined, ValueError, InputError):  # it may be written for another room
                self._try(table := table_of(protocol), f"the built-in protocol {protocol.name}")
                self._tables.append((table, protocol.name))
            yield
        if designs.suits(prison) and prison.players <= designs.MOST_PLAYERS:
            yield from self._anneal(dice)
        elif not (bounds.lower.is_floor or bounds.closed):
            bounds.too_large = f"tables are searched only for {designs.SIZES}"
            bounds.aside = _best_rival(others, -bounds.lower.value, self.options.seed)
            yield

    def _anneal(self, dice: random.Random) -> Steps:
        """A check costs as much as many thousands of candidates, so it waits for its turn, or for the end."""
        prison, bounds = self.prison, self._bounds
        given = [design for each in self._tables if (design := designs.from_table(prison, *each))]
        annealer = TableAnnealer(prison, given, dice, self.options.workers)
        tried, due, seconds = math.inf, clock.now(), 0.5
        with closing(annealer.batches()) as batches:
            while not bounds.closed:
                next(batches)
                best, now = annealer.best, clock.now()
                to_beat = tried if bounds.lower.is_floor else min(tried, float(-bounds.lower.value))
                is_ending = limits.time_left() < 2 + 6 * seconds
                if best and best.mean < to_beat + 1e-3 and best.mean < tried and (now > due or is_ending):
                    with suppress(Declined, ValueError):
                        self._try(best.design.tidied(prison), f"annealing, from {best.design.origin}")
                    tried, seconds = best.mean, max(seconds / 2, clock.now() - now)
                    due = clock.now() + _ANNEALING_PER_CHECK * seconds
                yield


def _best_rival(protocols: Sequence[Protocol], to_beat: Fraction, seed: int) -> ProtocolEstimate | None:
    """Where tables are hopeless: the built-in protocol that is fastest in trials, of those proved safe."""
    final = min(_FINAL, max(100, int(_DAYS_IN_A_FINAL / to_beat)))
    field = []
    for protocol in protocols:
        with suppress(InputError):  # it may be written for another room
            engine = Engine(protocol)
            if _played(engine, _GLANCE, seed + 1, int(2 * to_beat)).unfinished < _GLANCE:
                heat = _played(engine, min(_HEAT, final), seed + 1, int(20 * to_beat))
                if heat.mean and heat.mean < to_beat and not heat.wrong:
                    field.append((heat.mean, engine))
    for _, engine in sorted(field, key=lambda entry: entry[0]):
        if _is_proved_safe(engine.protocol):
            fresh = _played(engine, final, seed, None)
            if fresh.mean:
                return ProtocolEstimate(fresh.strategy, fresh.mean, fresh.stderr, fresh.trials, seed)
    return None


def _played(engine: Engine, trials: int, seed: int, max_days: int | None) -> Simulation:
    series = Series(engine, seed, max_days)
    series.wanted = trials
    series.play(trials)
    return series.result()


def _is_proved_safe(protocol: Protocol) -> bool:
    """By the two proofs of `check`. At these sizes the one by worth is the more likely to succeed."""
    search = ModelChecker(protocol)
    return not search.obstacle and bool(conserve(protocol).moves or search.safety()[0])

"""The protocols from which annealing starts. They are known ways to count, encoded as `loop` describes."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hatlab.core.needs import Needs
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.solve.loop import DAYS, WORTH, Array, Shape, visit
from hatlab.rooms.solve.tables import ProtocolTable, TableStage
from hatlab.rooms.solve.tidying import tidied
from hatlab.runtime.errors import Declined

NEEDS = Needs("the annealing of protocols", "players", "light", "switches", "flips", "clock")
MOST_PLAYERS = 12
_MOST_SWITCHES = 3
SIZES = f"up to {MOST_PLAYERS} prisoners and {_MOST_SWITCHES} switches"
_MOST_MEMORIES, _MOST_STAGES, _SPARE_TAGS = 200, 60, 5
_PLAIN, _COLLECTOR = 0, 1

Rule = Callable[[int, int, int], tuple[int, bool]]
"""From the tag, the holding and the light to the new tag, and whether to leave switch 0 on."""


class Design(NamedTuple):
    """`origin` says what the search began with."""

    shape: Shape
    table: Array
    origin: str

    def tidied(self, prison: Prison) -> ProtocolTable:
        last = len(self.table) - 1
        days = [1 if phase % 2 or phase == last else int(row[DAYS]) for phase, row in enumerate(self.table)]
        phases = [phase for phase, count in enumerate(days) if count]
        outline = ProtocolTable(
            tuple(self.shape.starts.tolist()), tuple(TableStage(days[each], {}) for each in phases)
        )
        return tidied(
            prison, outline, lambda at, *found: visit(self.table, self.shape, phases[at], *found)[:2]
        )


def suits(prison: Prison) -> bool:
    """Whether there are designs for this room. Only those for up to `MOST_PLAYERS` can be annealed."""
    return NEEDS.met_by(prison) and prison.players > 1 and prison.switches <= _MOST_SWITCHES


def from_table(prison: Prison, table: ProtocolTable, origin: str) -> Design | None:
    """Each memory becomes a tag, with some to spare, and there are no tokens."""
    if table.period > 1 or table.memories > _MOST_MEMORIES or len(table.stages) > _MOST_STAGES:
        return None
    shape = _shape(prison, table.memories + _SPARE_TAGS, 1, table.starts)
    stages = [*range(len(table.stages))]
    stages += stages[-1:] * max(2, prison.players + 4 - len(stages))
    rows = []
    for stage in stages:
        rows.append(row := [0, table.stages[stage].days - 1])
        for memory in range(shape.tags):
            for light, allowed in enumerate(shape.settings.tolist()):
                after, left = table.move(stage, memory, light) or (memory, light)
                row += [after, allowed.index(left) if left in allowed else 0]
    return _design(prison, shape, rows, origin)


def without_tokens(prison: Prison, design: Design) -> Design | None:
    try:
        return from_table(prison, design.tidied(prison), design.origin)
    except Declined:
        return None


def in_pairs(prison: Prison) -> Design:
    """After day 1, each newcomer flips the light, and nobody else does."""
    shape = _shape(prison, 2, prison.players + 1, [1] * prison.players)
    stages = [(0, 1, _appoint), (1, 1, _pair(False))]
    return _design(prison, shape, [_row(shape, *stage) for stage in stages], "tokens that merge in pairs")


def collecting(prison: Prison, tags: int = 2) -> Design:
    """Prisoner 0 collects. If the light may start with a false token on it, everyone needs two."""
    players, each = prison.players, 1 if prison.light == "off" else 2
    holdings = each * players + 2
    shape = _shape(prison, tags, holdings, [holdings * _COLLECTOR + each, *[each] * (players - 1)])
    rows = [_row(shape, 1, 1, _collect)] * (min(players, MOST_PLAYERS) + 2)
    return _design(prison, shape, rows, "a collector of tokens")


def with_tokens(prison: Prison, dice: random.Random) -> Design:
    """Some way to gather tokens into a few hands, and then a collector, who makes sure that it ends."""
    players, tags = prison.players, dice.randint(4, 6)
    if not prison.clock or prison.flips is not None:
        return collecting(prison, tags)
    shape = _shape(prison, tags, players + 1, [1] * players)
    stages: list[tuple[int, int, Rule]]
    if dice.random() < 0.25:
        size, origin = dice.randint(2, max(2, players - 2)), "a snowball"
        stages = [(night, 1, _roll(night)) for night in range(1, size + 1)] + [(1, 1, _roll(0))]
        stages += [(1, 1, _collect)] * 3
    else:
        pair, origin = _pair(dice.random() < 0.5), "tokens that merge in pairs"
        stages = [(1, 1, _appoint), *[(1, 1, pair)] * (players - 1), (1, dice.randint(1, 3 * players), pair)]
        stages += [(dice.randint(1, 2), dice.randint(1, 2 * players), _collect)]
    stages += [(1, dice.randint(1, players), _collect), (1, 1, _collect)]
    return _design(prison, shape, [_row(shape, *stage) for stage in stages], origin)


def _appoint(tag: int, holding: int, light: int) -> tuple[int, bool]:
    return _COLLECTOR, False


def _collect(tag: int, holding: int, light: int) -> tuple[int, bool]:
    return tag, tag != _COLLECTOR and holding > 0


def _pair(collector_takes: bool) -> Rule:
    return lambda tag, holding, light: (
        tag,
        bool(light & 1) and not collector_takes if tag == _COLLECTOR else holding == 1,
    )


def _roll(night: int) -> Rule:
    """Whoever finds the ball and cannot make it worth `night` becomes the collector. Night 0 is the end."""

    def rule(tag: int, holding: int, light: int) -> tuple[int, bool]:
        if tag == _PLAIN and light & 1 and holding != night:
            return _COLLECTOR, False
        return (tag, tag == _PLAIN and holding == night) if night else _collect(tag, holding, light)

    return rule


def _shape(prison: Prison, tags: int, holdings: int, starts: Sequence[int]) -> Shape:
    lights = range(len(prison.lights))
    settings = [[to for to in lights if prison.flips in (None, (at ^ to).bit_count())] for at in lights]
    return Shape(
        tags,
        holdings,
        np.array(starts),
        len(prison.start_lights),
        np.array(settings),
        prison.flips is not None,
    )


def _row(shape: Shape, worth: int, days: int, rule: Rule) -> list[int]:
    row = [worth, days - 1]
    for tag in range(shape.tags):
        for holding in range(shape.holdings):
            for light, allowed in enumerate(shape.settings.tolist()):
                after, lit = rule(tag, holding, light)
                row += [after, next((choice for choice, to in enumerate(allowed) if to & 1 == lit), 0)]
    return row


def _design(prison: Prison, shape: Shape, rows: list[list[int]], origin: str) -> Design:
    """Each of the `rows` is a stage. Without a clock, only the last is kept."""
    if not prison.clock:
        return Design(shape, np.array(rows[-1:], np.int16), origin)
    table = np.array([rows[0], *(row for row in rows for _ in range(2))], np.int16)
    table[0, WORTH] = table[0, DAYS] = 0
    return Design(shape, table, origin)

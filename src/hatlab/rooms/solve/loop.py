"""The compiled inner loop of simulated annealing on a protocol's table. Its results are checked elsewhere.

A prisoner's memory is a number of tokens (the *holding*) and a small state (the *tag*). On each night, switch
0 is *worth* some tokens. A visitor who finds it on gains that many, then looks up a new tag and a setting in
the table, and pays tokens to leave it on. So one change to a night's worth changes both the sender's and the
receiver's part. A table never says when to declare: a prisoner declares at each entry that cannot be reached
while somebody is kept out.

A table has a row for each *phase*, which is a stretch of days. A stage is an odd-numbered phase of one day,
and then an even-numbered phase of any length. Phase 0 has no days unless it is the only one, and the last
phase goes on for ever.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from hatlab.runtime.loops import Loop

Array = Any
_signed: Any = np.int64
"""Gives Numba one type for a number, where `int` would keep it narrow, unsigned or literal."""

WORTH, DAYS, RULES = 0, 1, 2
"""The columns of a row. From `RULES` on, each entry has two: the new tag, and the choice of setting."""

MOST_STATES, MOST_SWEEPS = 8000, 300
_DECLARED = MOST_STATES
_SLOT_BITS = 14
_KEY_BITS = 56
_TOLERANCE = 1e-4


class Shape(NamedTuple):
    """`settings[light, choice]` is a setting that the room lets a visitor leave."""

    tags: int
    holdings: int
    starts: Array
    start_lights: int
    settings: Array
    must_flip: bool


class Scratch(NamedTuple):
    """The reachable states, which are found by Zobrist hashing. A layer holds those of one stage.

    `moves` has the new memory and light for each phase, memory and light that has been met, or else -1.
    `used` lists the entries that were met. `exits[0]` stay within a layer, and `exits[1]` lead to the next.
    """

    codes: Array
    keys: Array
    slots: Array
    crowds: Array
    lights: Array
    layers: Array
    exits: Array
    moves: Array
    used: Array
    means: Array


def scratch_for(shape: Shape, phases: int) -> Scratch:
    memories, lights, players = shape.tags * shape.holdings, len(shape.settings), len(shape.starts)
    return Scratch(
        codes=np.random.default_rng(0).integers(1 << _KEY_BITS, size=memories + lights + phases),
        keys=np.zeros(MOST_STATES + 1, np.int64),
        slots=np.zeros(1 << _SLOT_BITS, np.uint16),
        crowds=np.zeros((MOST_STATES + 1, players), np.uint16),
        lights=np.zeros(MOST_STATES + 1, np.uint8),
        layers=np.zeros(phases // 2 + 2, np.int64),
        exits=np.zeros((2, MOST_STATES, players), np.uint16),
        moves=np.zeros((phases, memories * lights), np.int16),
        used=np.zeros(1 + phases * memories * lights, np.int32),
        means=np.zeros((2, MOST_STATES + 1)),
    )


def visit(table: Array, shape: Shape, phase: int, memory: int, light: int) -> tuple[int, int, int]:
    """The new memory, the setting that is left, and the entry that was looked up."""
    tag, holding = divmod(memory, shape.holdings)
    holding = min(holding + (light & 1) * int(table[phase - phase % 2, WORTH]), shape.holdings - 1)
    entry = (tag * shape.holdings + holding) * len(shape.settings) + light
    left = int(shape.settings[light, table[phase, RULES + 2 * entry + 1]])
    price = (left & 1) * int(table[phase, WORTH])
    if price > holding and not shape.must_flip:
        left, price = left - 1, 0
    return int(table[phase, RULES + 2 * entry]) * shape.holdings + max(holding - price, 0), left, entry


def _begin(shape: Shape, scratch: Scratch, absent: int) -> int:
    """Lists the first states, with one prisoner of each kind left out in turn if `absent` is 1."""
    starts, codes, states = shape.starts, scratch.codes, 0
    for light in range(shape.start_lights):
        for out in range(len(starts) if absent else 1):
            if out == 0 or starts[out] != starts[out - 1]:
                key = codes[shape.tags * shape.holdings + light]
                for who in range(len(starts) - absent):
                    memory = scratch.crowds[states, who] = starts[who + (absent if who >= out else 0)]
                    key += codes[memory]
                scratch.keys[states], scratch.lights[states] = key, light
                states += 1
    return states


def _explore(table: Array, shape: Shape, scratch: Scratch, absent: int, most_states: int) -> int:
    """Breadth-first search. The number of states, or 0 if they are too many."""
    codes, keys, slots, crowds, lights, layers, exits, moves, used, _ = scratch
    players, settings, phases = len(shape.starts) - absent, len(shape.settings), len(table)
    light_codes, shift = shape.tags * shape.holdings, 0
    while 1 << shift < settings:
        shift += 1
    states = _begin(shape, scratch, absent)
    slots[:] = MOST_STATES
    for phase in range(phases):
        leaves, end, known = phase % 2, states, moves[phase]
        if leaves:
            layers[phase // 2 + 1] = states
        elif phase < phases - 1 and table[phase, DAYS] == 0:
            continue
        state, step = layers[phase // 2], leaves * codes[light_codes + settings + phase]
        while state < (end if leaves else states):
            here = np.uint32(state)  # an unsigned index needs no test for a negative one
            light = lights[here]
            rest = keys[here] - codes[np.uint32(light_codes + light)] + step
            for who in range(players):
                memory = crowds[here, who]
                found = memory << shift | light
                move = known[np.uint32(found)]
                if move < 0:
                    if not absent:
                        exits[leaves, here, who] = _DECLARED
                        continue
                    after, left, entry = visit(table, shape, phase, _signed(memory), _signed(light))
                    move = known[found] = after << shift | left
                    used[0] += 1
                    used[used[0]] = entry * phases + phase
                if move == found and not leaves:
                    exits[0, here, who] = here
                    continue
                after, left = move >> shift, move & (settings - 1)
                key = rest - codes[memory] + codes[np.uint32(after)] + codes[np.uint32(light_codes + left)]
                slot = key & (len(slots) - 1)
                target = slots[np.uint32(slot)]
                while target != MOST_STATES and keys[target] != key:
                    slot = (slot + 1) & (len(slots) - 1)
                    target = slots[np.uint32(slot)]
                if target == MOST_STATES:
                    if states >= most_states:
                        return 0
                    target = slots[slot] = np.uint16(states)
                    for other in range(players):
                        crowds[target, other] = crowds[here, other]
                    crowds[target, who], lights[target], keys[target] = after, left, key
                    states += 1
                exits[leaves, here, who] = target
            state += 1
    layers[phases // 2 + 1] = states
    return states


def _can_end(exits: Array, first: int, end: int, marks: Array) -> bool:
    """Whether a declaration can be reached from each of these states."""
    marks[first:end], marks[_DECLARED] = 0, 1
    left, before = end - first, 0
    while left and left != before:
        before = left
        for state in range(end - 1, first - 1, -1):
            if not marks[state]:
                for who in range(exits.shape[1]):
                    if marks[exits[state, who]]:
                        marks[state] = 1
                        left -= 1
                        break
    marks[_DECLARED] = 0
    return not left


def mean_of(
    table: Array, shape: Shape, scratch: Scratch, most_states: int, most_sweeps: int
) -> tuple[float, int]:
    """The mean, and the sweeps of Gauss-Seidel iteration that the last stage took.

    The mean is infinite if the protocol may never end, or takes more work than is allowed.
    """
    scratch.moves[:], scratch.used[0] = -1, 0
    for absent in range(1, -1, -1):
        if not _explore(table, shape, scratch, absent, most_states):
            return math.inf, 0
    players, layers, last = len(shape.starts), scratch.layers, len(table) // 2
    means, earlier, exits = scratch.means[0], scratch.means[1], scratch.exits[0]
    if not _can_end(exits, layers[last], layers[last + 1], earlier):
        return math.inf, 0
    means[layers[last] : layers[last + 1]] = 0
    sweeps, change = 0, math.inf
    while change >= _TOLERANCE:
        if sweeps >= most_sweeps:
            return math.inf, 0
        sweeps, change = sweeps + 1, 0.0
        for state in range(layers[last + 1] - 1, layers[last] - 1, -1):
            here, total, leaving = np.uint32(state), float(players), players
            for who in range(players):
                if exits[here, who] == here:
                    leaving -= 1
                else:
                    total += means[exits[here, who]]
            total /= leaving
            change, means[here] = max(change, total - means[here]), total
    share = 1 / players
    for phase in range(len(table) - 2, 0, -1):
        exits, first, end = scratch.exits[phase % 2], layers[phase // 2], layers[phase // 2 + 1]
        for _ in range(1 if phase % 2 else table[phase, DAYS]):
            for state in range(first, end):
                here, total = np.uint32(state), float(players)
                for who in range(players):
                    total += means[exits[here, who]]
                earlier[here] = total * share
            for state in range(first, end):
                means[np.uint32(state)] = earlier[np.uint32(state)]
    total = 0.0
    for light in range(shape.start_lights):
        total += means[light]
    return total / shape.start_lights, sweeps


def _below(bound: int) -> int:
    return int(np.random.random() * bound)


def _copy(source: Array, row: int, target: Array, to: int, rows: int) -> None:
    for offset in range(rows):
        old, new = source[row + offset], target[to + offset]
        for column in range(len(old)):
            new[column] = old[column]


def _change_length(table: Array, players: int) -> None:
    """Of one stage, perhaps at the cost of the next."""
    phase = 2 + 2 * _below(len(table) // 2 - 1)
    days = max((1 + _below(2) * _below(players)) * (1 - 2 * _below(2)), -table[phase, DAYS])
    table[phase, DAYS] += days
    if _below(2):
        table[phase + 2, DAYS] = max(table[phase + 2, DAYS] - days, 0)


def _move_stage(table: Array) -> None:
    """Takes one stage out, and cuts another in two."""
    stages = len(table) // 2
    out, cut = 1 + _below(stages - 1), 1 + _below(stages - 1)
    for stage in range(out, stages):
        _copy(table, 2 * stage + 1, table, 2 * stage - 1, 2)
    for stage in range(stages - 1, cut - 1, -1):
        _copy(table, 2 * stage - 1, table, 2 * stage + 1, 2)
    days = table[2 * cut, DAYS]
    if days:
        _copy(table, 2 * cut, table, 2 * cut + 1, 1)
        table[2 * cut, DAYS] = _below(days)
        table[2 * cut + 2, DAYS] = days - 1 - table[2 * cut, DAYS]


def _change_worth(table: Array, shape: Shape, stage: int) -> None:
    """Mostly the light is then left on by those whose holding is in some range. At no worth, it stays on."""
    players, lights = len(shape.starts), len(shape.settings)
    worth = table[2 * stage - 1, WORTH] = table[2 * stage, WORTH] = _below(players)
    if shape.must_flip or not _below(4):
        return
    low = worth if worth else 1 + _below(players - 1)
    high = shape.holdings if _below(2) else low + _below(2)
    keeper = -1 if _below(3) else _below(shape.tags)
    for phase in range(2 * stage - 1, 2 * stage + 1):
        for entry in range(shape.tags * shape.holdings * lights):
            tag, holding = divmod(entry // lights, shape.holdings)
            stays_on = worth == 0 and phase % 2 == 0 and entry % 2 == 1
            table[phase, RULES + 2 * entry + 1] = stays_on or (low <= holding <= high and tag != keeper)


def _split(table: Array, shape: Shape, old: int, new: int, low: int, high: int) -> None:
    """For these holdings, the tag `new` becomes a copy of `old`."""
    lights = len(shape.settings)
    for phase in range(len(table)):
        for offset in range(low * lights, min(high + 1, shape.holdings) * lights):
            source = RULES + 2 * (old * shape.holdings * lights + offset)
            target = RULES + 2 * (new * shape.holdings * lights + offset)
            table[phase, target] = new if table[phase, source] == old else table[phase, source]
            table[phase, target + 1] = table[phase, source + 1]


def mutate(table: Array, shape: Shape, used: Array) -> None:
    """One change, mostly to an entry that is in use, for a range of phases."""
    phases, lights, choices = len(table), len(shape.settings), shape.settings.shape[1]
    entry, phase = divmod(_signed(used[1 + _below(used[0])]), phases)
    column, first, last = RULES + 2 * entry, phase, phase
    kind, span = _below(100), _below(6)
    if span == 0:
        last = phases - 1
    elif span == 1:
        first, last = _below(phase + 1), phase + _below(phases - phase)
    elif span == 2 and phase:
        first, last = phase - 1 + phase % 2, phase + phase % 2
    elif span == 3:
        first, last = _below(phase + 1), max(phase, phases - 3)
    if kind < 10 and phases > 3:
        _change_length(table, len(shape.starts))
    elif kind < 16 and phases > 3:
        _move_stage(table)
    elif kind < 26 and phase and shape.holdings > 1:
        _change_worth(table, shape, (phase + 1) // 2)
    elif kind < 42:
        holding = entry // lights % shape.holdings
        if shape.settings[entry % lights, table[phase, column + 1]] & 1 and holding >= table[phase, WORTH]:
            holding -= table[phase, WORTH]
        tag = _below(shape.tags)
        _split(table, shape, table[phase, column], tag, holding, holding + 1 + _below(2) * shape.holdings)
        for each in range(first, last + 1):
            table[each, column] = tag
    else:
        tag, choice = _below(shape.tags), (table[phase, column + 1] + 1 + _below(choices - 1)) % choices
        start, stop, stride, width = entry, entry + 1, 1, _below(6)
        if width == 0 and kind < 65:  # for every tag
            stride = shape.holdings * lights
            start, stop = entry % stride, shape.tags * stride
        elif width == 1:  # for every light
            start, stop = entry - entry % lights, entry - entry % lights + lights
        for each in range(first, last + 1):
            for other in range(start, stop, stride):
                if kind >= 65:
                    table[each, RULES + 2 * other] = tag
                if not 65 <= kind < 88:
                    table[each, RULES + 2 * other + 1] = choice


def _anneal(
    table: Array,
    best: Array,
    record: float,
    shape: Shape,
    scratch: Scratch,
    candidates: int,
    heat: float,
    price: float,
    seed: int,
) -> float:
    """Walks on from `table`, and leaves in `best` any that beats the `record`. Returns the new record.

    Each state and each day of the opening costs a `price`, which keeps tables small, and so quick to score.
    For the same reason, a candidate that takes far more work than the present table is given up.
    """
    np.random.seed(seed)
    trial, used, cost = table.copy(), scratch.used.copy(), math.inf
    most_states, most_sweeps = _signed(MOST_STATES), _signed(MOST_SWEEPS)
    for candidate in range(candidates + 1):
        _copy(table, 0, trial, 0, len(table))
        while candidate:
            mutate(trial, shape, used)
            if _below(4):
                break
        mean, sweeps = mean_of(trial, shape, scratch, most_states, most_sweeps)
        size = scratch.layers[-1]
        for phase in range(2, len(table) - 1, 2):
            size += 3 * trial[phase, DAYS]
        if mean + price * size <= cost - heat * math.log(1 - np.random.random()):
            cost = mean + price * size
            if mean < math.inf:
                most_states = min(scratch.layers[-1] * 3 // 2 + 50, MOST_STATES)
                most_sweeps = min(sweeps * 3 // 2 + 8, MOST_SWEEPS)
            _copy(trial, 0, table, 0, len(table))
            for place in range(scratch.used[0] + 1):
                used[place] = scratch.used[place]
            if mean + 1e-7 * size < record:
                record = mean + 1e-7 * size
                _copy(trial, 0, best, 0, len(table))
    return record


_HELPERS = visit, _begin, _explore, _can_end, mean_of, _below, _copy
_MOVES = _change_length, _move_stage, _change_worth, _split, mutate
ANNEAL = Loop(_anneal, *_HELPERS, *_MOVES, nogil=True)

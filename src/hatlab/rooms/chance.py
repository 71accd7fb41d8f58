"""Who visits when, and how dice fall. The seed and the trial fix both, so every engine plays the same runs.

The generator is SplitMix64. Each output picks two visitors, whose odds are even to within players / 2³².
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hatlab.rooms.rules.dice import Dice
from hatlab.rooms.rules.prison import Light, Prison

Visitors = NDArray[np.uint32]
Days = NDArray[np.int64]

BLOCK = 128
"""Compiled code draws this many visitors at a time, which the processor does in parallel."""

ONE_WORD = 2**32
"""The most sides of a roll that one word of 63 bits decides. Its odds are then even to within 2⁻³¹."""

STEP = np.uint64(0x9E3779B97F4A7C15)


def mix(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def start_light(seed: int, trial: int, prison: Prison) -> Light:
    """Switches that may start any way take the top bits of the trial's key."""
    bits = 0 if prison.light == "off" else key_of(seed, trial)[0] >> np.uint64(64 - prison.switches)
    return prison.lights[int(bits)]


def dice(seed: int, trial: int) -> Dice:
    """A trial's dice have a stream of their own, and roll k, from 1, is `word k % sides`.

    Word k is `mix(mix(~key) + k * STEP) >> 1`. A roll of more than `ONE_WORD` sides takes several.
    """
    words = _words(seed, trial)

    def next_roll(sides: int) -> int:
        value, most = next(words), ONE_WORD
        while sides > most:
            value, most = value << 63 | next(words), most << 63
        return value % sides

    return next_roll


def _words(seed: int, trial: int) -> Iterator[int]:
    key, done = mix(~key_of(seed, trial)), 0
    while True:
        count = min(max(done, 64), 2**14)
        bits = mix(key + np.arange(done + 1, done + 1 + count, dtype=np.uint64) * STEP)
        yield from (bits >> np.uint64(1)).tolist()
        done += count


def visitors(seed: int, trial: int, players: int, days: int) -> Iterator[int]:
    key, done = key_of(seed, trial), 0
    while done < days:
        pairs = min(max(done, 32), 2**14)
        bits = mix(key + np.arange(done // 2 + 1, done // 2 + 1 + pairs, dtype=np.uint64) * STEP)
        halves = bits.astype("<u8").view("<u4").astype(np.uint64)
        yield from (halves * np.uint64(players) >> np.uint64(32))[: days - done].tolist()
        done += 2 * pairs


def key_of(seed: int, trial: int) -> Any:
    return mix(mix(np.array([seed], np.uint64)) + np.array([trial], np.uint64) * STEP)

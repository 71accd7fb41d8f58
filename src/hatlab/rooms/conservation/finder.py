"""Invariant inference: a linear program fits a nearly conserved worth to random runs. It is not trusted."""

import random
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from hatlab.rooms.rules.prison import Light
from hatlab.rooms.rules.prisoner import Calendar
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import Referee
from hatlab.runtime.errors import HatlabError

_VISITS = 40_000

Numbers = tuple[int, ...]
Night = tuple[int, Light]
"""A date, and the light that was left on it."""


@dataclass(frozen=True)
class Guess:
    """One kind of token: a `count` that is linear in the fields, and a `cover` that is too. 1 comes first."""

    names: tuple[str, ...]
    cover: Numbers
    count: Numbers

    def __call__(self, prisoner: Any) -> tuple[tuple[int, int]]:
        values = [1, *(getattr(prisoner, name) for name in self.names)]
        cover, count = (
            sum(weight * value for weight, value in zip(weights, values, strict=True) if weight)
            for weights in (self.cover, self.count)
        )
        return ((cover, count),)

    def __str__(self) -> str:
        cover, count = self._in_words(self.cover), self._in_words(self.count)
        return f"{count}, with debts covered by {cover}" if cover else count

    def _in_words(self, weights: Numbers) -> str:
        terms = [
            f"{'-' if weight < 0 else '+'} {name if abs(weight) == 1 else f'{abs(weight)}*{name}'}"
            for weight, name in zip(weights, ("1", *self.names), strict=True)
            if weight
        ]
        return " ".join(term.removesuffix("*1") for term in terms).removeprefix("+ ")


class SampledRuns:
    """The memories and the moves of some runs, as the numbers in their `bool` and `int` fields."""

    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self._places = [place for place, each in enumerate(protocol.fields) if each.kind in ("bool", "int")]
        self._names = tuple(protocol.fields[place].name for place in self._places)
        self._starts = [self._numbers(protocol.thaw(memory)) for memory in protocol.starts]
        self._memories = set(self._starts)
        self._moves = Counter[tuple[Numbers, Night, Night]]()
        self._endings = Counter(self._starts[:1])
        dice, visits = random.Random(0), 0
        try:
            while visits < _VISITS:
                visits += self._run(Referee(protocol, dice.choice(protocol.prison.start_lights)), dice)
        except HatlabError:  # the wardens will meet it too, and report it
            pass
        owing = [
            column for column in range(len(self._starts[0])) if any(m[column] < 0 for m in self._memories)
        ]
        self._owing = owing[0] if owing else None
        self.balance = self._places[owing[0] - 1] if owing else None
        """The first field that was seen to be negative."""

    def guess(self) -> Guess | None:
        """The worth that is nearest to being conserved. Most prisoners end with none, and begin with some."""
        if not self._moves or max(abs(number) for memory in self._memories for number in memory) > 10**9:
            return None
        spent = self._endings.most_common(1)[0][0]
        columns = range(len(spent))
        if self._owing is None:
            usual = Counter(self._starts).most_common(1)[0][0]
            count = self._fit([spent], {memory: memory == usual for memory in self._memories})
            return Guess(self._names, (0,) * len(columns), count) if count else None
        count = tuple(int(column == self._owing) for column in columns)
        cover = self._fit([spent, count], {memory: memory[self._owing] < 0 for memory in self._memories})
        return Guess(self._names, cover, count) if cover else None

    def _fit(self, nothing: list[Numbers], something: dict[Numbers, bool]) -> Numbers | None:
        """Weights for the fields, beside a worth for the light on each night, that leak the least."""
        nights: dict[Night, int] = {}
        ends = [[nights.setdefault(night, len(nights)) for night in move[1:]] for move in self._moves]
        pick = sparse.eye_array(len(nights), format="csr")
        found, left = np.transpose(ends)
        gains, leaks = sparse.csr_array([move[0] for move in self._moves]), sparse.eye_array(len(ends))
        balanced = sparse.hstack([gains, pick[left] - pick[found], leaks, -leaks])
        fields, often = len(nothing[0]), list(self._moves.values())

        def rows(memories: list[Numbers]) -> Any:
            return sparse.csr_array(np.array(memories)) @ sparse.eye_array(fields, balanced.shape[1])

        best = linprog(
            [*np.mean(list(something), axis=0) / 1000, *[0] * len(nights), *often, *often],
            A_ub=-rows(list(something)),
            b_ub=[-int(each) for each in something.values()],
            A_eq=sparse.vstack([balanced, rows(nothing)]),
            b_eq=np.zeros(len(ends) + len(nothing)),
            bounds=[(None, None)] * (fields + len(nights)) + [(0, None)] * (2 * len(ends)),
            options={"maxiter": 50_000},
        )
        if not best.success:
            return None
        weights = [Fraction(weight).limit_denominator(1000) for weight in best.x[:fields]]
        scale = lcm(*(weight.denominator for weight in weights))
        return tuple(int(weight * scale) for weight in weights)

    def _run(self, referee: Referee, dice: random.Random) -> int:
        fold = (self._protocol.calendar or Calendar()).fold
        while not referee.declared and referee.day < _VISITS // 2:
            who, found = dice.randrange(self._protocol.players), (fold(referee.day), referee.light)
            before = self._numbers(referee.prisoners[who])
            referee.follow([who])
            if not referee.declared and not referee.is_dawn(referee.day):
                self._memories.add(after := self._numbers(referee.prisoners[who]))
                gain = tuple(new - old for old, new in zip(before, after, strict=True))
                self._moves[gain, found, (fold(referee.day), referee.light)] += 1
        self._endings.update(map(self._numbers, referee.prisoners))
        return referee.day

    def _numbers(self, prisoner: Any) -> Numbers:
        return (1, *(int(getattr(prisoner, name)) for name in self._names))

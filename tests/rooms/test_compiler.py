"""Compiled code does what Python does, or else hands the run to the referee."""

import os
import random
import re

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.examples import examples
from support.protocols import ask, ready, written

from hatlab import InputError
from hatlab.rooms import chance
from hatlab.rooms.compiler import machine
from hatlab.rooms.compiler.machine import CompiledProtocol
from hatlab.rooms.engine import Engine
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.referee import Referee

OPERATIONS = [
    *(
        f"a {sign} b"
        for sign in ("+", "-", "*", "//", "%", "<<", ">>", "**", "&", "|", "^", "<", "and", "or")
    ),
    *("a // self.b", "a % self.b", "-a", "~a", "abs(a)", "min(a, b)", "max(a, b)", "TABLE[a]"),
]
Calculator = written(
    "\n".join(
        [
            "case: int = Param(0)\na: int = Param(0)\nb: int = Param(0)\nwanted: int = Param(0)",
            "def visit(self, light, day, players):\n    a, b = self.a, self.b",
            *(
                f"    if self.case == {i}: return DECLARE if ({x}) == self.wanted else False"
                for i, x in enumerate(OPERATIONS)
            ),
            "    return False",
        ]
    ),
    "TABLE = (3, 4, 5)",
)
EDGES = [sign * 2**bits + step for sign in (1, -1) for bits in (31, 32, 62, 63) for step in (-1, 0, 1)]
words = (
    st.integers(-70, 70)
    | st.integers(-(2**33), 2**33)
    | st.sampled_from([x for x in EDGES if abs(x) < 2**63])
)


@pytest.mark.slow
@examples(25)
@given(words, words)
@example(2**31 - 1, 2**31 - 1)
@example(2**31 - 2, 2**31 - 1)
@example(-7, 2)
@example(7, -2)
@example(5, 1)
@example(5, 0)
def test_each_operation_is_pythons_or_fails_its_check(a, b):
    for case, text in enumerate(OPERATIONS):
        try:
            huge = ("<<" in text or "**" in text) and b > 62
            names = {"a": a, "b": b, "TABLE": (3, 4, 5), "self": type("Params", (), {"b": b})}
            value = None if huge else eval(text, names)
        except (ArithmeticError, IndexError, ValueError):
            value = None
        fits = isinstance(value, int) and abs(value) < 2**63
        try:
            end = calculate(case=case, a=a, b=b, wanted=int(value) if fits else 0)
        except (ArithmeticError, IndexError, ValueError):
            assert not fits, text
        else:
            assert end == 1 if fits else huge or value == -(2**63), text


def calculate(**params):
    return CompiledProtocol(ready(Calculator, 1, **params)).follow(np.zeros(1, np.uint32), False)


LEAVES = ["day", "players", "self.h", "self.k", "x", "light", "self.f", "-3", "70", "len(self.s)"]
NUMBERS = [
    *("(N + N)", "(N - N)", "(N * N % 997)", "(N // (abs(N) + 1))", "(N % self.k)", "(N ^ N)", "(N or N)"),
    *("(N if T else N)", "min(N, N, 9)", "self.bump(N)", "self.a[N % 6 - 3]", "int(T)", "self.twice"),
    *("points[N % 2].far(by=N)", "sum(i * x for i in self.a if i % 2)"),
]
TESTS = [
    *("(N < N <= N)", "(N % 99 in self.s)", "(N not in (0, 1, x))", "(not N)", "(light & self.f)"),
    *("any(i == N for i in range(3))", "self.s.issuperset(range(N % 3))", "(points[day % 2].name == 'a')"),
]
STATEMENTS = [
    *("x = N % 1000", "self.f = T", "self.a[N % 3] = N % 1000", "self.a[self.bump(1) % 3] ^= N % 64"),
    *("self.s.add(N % players)", "self.s.discard(N % 99)", "self.s |= {x % players, day % players}"),
    *("x, self.h = divmod(N + self.h, 7)", "if T and day % 9 == 0: self.s.clear()", "while x > 3: x //= 2"),
    "for i in range(N % 4, -1, -1):\n        if T: continue\n        x += i\n        if T: break",
]
FRAME = """
k: int = Param(7)
h: int = 0
f: bool = False
s: set[int]
a: list[int] = Array(3, fill=1)
calendar = Calendar(opening=3, period=5, dawns=(2, 4, 8))
def start(self, index, players): self.h = index
def dawn(self, day, players): self.h += day
@property
def twice(self): return 2 * self.h
def bump(self, by, times=31):
    self.h = (self.h * times + by) % 10007
    return self.h
def visit(self, light, day, players):
    x = day
{body}
    return DECLARE if self.bump(sum(self.a) + len(self.s) + self.f) % 100 == 0 else self.h % 2 == 0
"""
POINTS = """
from typing import NamedTuple
class Point(NamedTuple):
    name: str
    at: int
    def far(self, by): return self.at - by
points = [Point("a", 2), Point("b", -5)]
"""


def random_protocol(dice):
    """It stirs all that it computes into `h`, which says when to declare: any slip changes that day."""

    def fill(text, depth):
        tests = [*TESTS, "(T and T)", "(T or T)", "(T is True)"] if depth > 0 else TESTS
        choices = {"N": NUMBERS if depth > 0 else LEAVES, "T": tests}
        return re.sub(r"\b[NT]\b", lambda hole: fill(dice.choice(choices[hole[0]]), depth - 1), text)

    lines = [fill(line, 2) for line in dice.sample(STATEMENTS, len(STATEMENTS))]
    return written(FRAME.format(body="\n".join(f"    {line}\n    self.bump(x)" for line in lines)), POINTS)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_random_protocols_run_as_the_referee_runs_them(seed):
    cls = random_protocol(random.Random(seed))
    for players in (3, 70):
        protocol = ready(cls, players)
        ends = np.zeros(15, np.int64)
        CompiledProtocol(protocol).trials(ends, seed, 0, None, 300)
        for trial, end in enumerate(ends):
            referee = Referee(protocol, chance.start_light(seed, trial, Prison(players, "unknown")))
            referee.follow(chance.visitors(seed, trial, players, 300))
            assert end == referee.day * referee.declared * (1 if referee.won else -1)
        assert len(set(ends)) > 5


Faulty = written(
    """
    fault: int = Param(0)
    seen: set[int]
    row: list[int] = Array(2)
    big: int = 1

    def visit(self, light, day, players):
        if day < 80:
            self.big *= 2 if self.fault == 0 else 1
            return light
        if self.fault == 1: self.row[2] = 1
        if self.fault == 2: self.seen.add(players)
        if self.fault == 3: self.big = 1 // (day - 80)
        if self.fault == 4: raise KeyError("mine")
        if self.fault == 5: assert day < 80, "too late"
        if self.fault < 6:
            return DECLARE if self.big >> 70 else light
    """
)


@pytest.mark.slow
def test_integers_that_outgrow_a_word_stay_right():
    engine = Engine(ready(Faulty, 1), eager=True)
    assert engine.trials(0, 0, 2, 100).tolist() == [80, 80]
    assert "64 bits" in engine.notes()[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (1, "line 13: IndexError"),
        (2, "seen is a set of prisoners, 0 to 1, not 2"),
        (3, "ZeroDivisionError"),
        (4, "KeyError: 'mine'"),
        (5, "too late"),
        (6, "must return True, False or DECLARE, not None"),
    ],
)
def test_a_failed_check_becomes_pythons_own_error(fault, words):
    with pytest.raises(InputError, match=words):
        Engine(ready(Faulty, 2, fault=fault), eager=True).trials(0, 0, 2, 100)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("self.n = int(day / 2)", "an operator"),
        ("self.n = {1: 2}.get(day, 0)", "`{1: 2}`"),
        ("self.n = 1180591620717411303424", "more than 64 bits"),
        ("print(day)", "print"),
        ("if day > 0: y = 1\n    self.n = y", "may not be set"),
    ],
)
def test_other_code_runs_as_plain_python_and_says_why(line, why):
    visit = f"def visit(self, light, day, players):\n    {line}\n    return DECLARE if day == 3 else light"
    cls = written(f"n: int = 0\n{visit}")
    result = ask("simulate", cls, 1, trials=3)
    assert result.mean == 3
    assert why in result.notes[0]
    assert "line" in result.notes[0]


@pytest.mark.slow
def test_the_cache_follows_the_code_and_survives_damage(tmp_path, monkeypatch):
    def end(helper):
        cls = written(
            "def visit(self, light, day, players): return DECLARE if day == last() else light", helper
        )
        monkeypatch.setattr(machine, "_compiled", {})
        return CompiledProtocol(ready(cls, 1)).follow(np.zeros(9, np.uint32), False)

    monkeypatch.setenv("HATLAB_CACHE", str(tmp_path))
    assert [end("def last(): return 3"), end("def last(): return 4"), end("def last(): return 3")] == [
        3,
        4,
        3,
    ]
    kept = list(tmp_path.rglob("*.nbc"))
    assert len(kept) == 2
    for path in kept:
        path.write_bytes(path.read_bytes()[:100])
    assert end("def last(): return 3") == 3
    monkeypatch.setenv("HATLAB_CACHE", str(next(tmp_path.glob("*.py")) / "not a folder"))
    assert end("def last(): return 3") == 3


def test_without_numba_the_referee_answers(monkeypatch):
    monkeypatch.setattr(machine, "_compiled", {})
    monkeypatch.setattr("numba.config.DISABLE_JIT", True)
    engine = Engine(ready("collector", 1), eager=True)
    assert engine.trials(0, 0, 2, 9).tolist() == [1, 1]
    assert "Numba could not compile it" in engine.notes()[0]


def test_a_call_that_gives_the_prisoner_is_not_dropped():
    cls = written(
        """
        n: int = 0
        def bump(self):
            self.n += 1
            return self
        def visit(self, light, day, players): return DECLARE if self.bump().n == 3 else light
        """
    )
    assert Engine(ready(cls, 1), eager=True).trials(0, 0, 1, 9).tolist() == [3]


def test_the_cache_is_trimmed_to_its_size_from_the_oldest(tmp_path, monkeypatch):
    monkeypatch.setenv("HATLAB_CACHE", str(tmp_path))
    monkeypatch.setattr("hatlab.runtime.jit.CACHE_BYTES", 10**6)
    (tmp_path / "code").mkdir()
    paths = [tmp_path / name for name in ("notes.py", "protocol_0.py", "code/a.nbc", "code/b.nbc")]
    for age, path in enumerate(paths):
        path.write_bytes(bytes(600_000))
        os.utime(path, (age, age))
    monkeypatch.setattr(machine, "_compiled", {})
    CompiledProtocol(ready(written("def visit(self, light, day, players): return light"), 1)).compile()
    assert [path.exists() for path in paths] == [True, False, False, True]

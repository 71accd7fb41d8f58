"""Corners of classes, arrays and lazy iterators. Blank lines part the programs."""

import pytest
from support.agreement import agrees, programs

FRAME = """
import copy, heapq
import numpy as np
from collections import *
from collections.abc import Mapping
from dataclasses import *
from functools import *
from itertools import *

class Cell:
    shared = []
    def __init__(self, x):
        self.x = x
    def __add__(self, other):
        return self.x + other

class Loud(Cell):
    def __repr__(self):
        self.x += 1
        return "loud"
    def write(self, text):
        self.x += 1

class Sized(Cell):
    def __iter__(self):
        return iter([self.x])
    def __len__(self):
        self.x += 1
        return 1

class Doubler:
    def __radd__(self, other):
        return 2 * other + 1

class Lopsided(Cell):
    def __eq__(self, other):
        return self.x <= other.x

class Coy(Cell):
    @property
    def y(self):
        if self.x:
            raise AttributeError
        return 0

class Table(Mapping):
    def __iter__(self):
        return iter([(0, 1)])
    def __len__(self):
        return 1
    def __getitem__(self, key):
        return 7

@dataclass(order=True)
class Note:
    x: int
    seen: list = field(default_factory=list, compare=False)

limit, KEPT, ROW, ONE, OTHER = 9, Cell(0), np.arange(3), Doubler(), Doubler()

def attempt(action):
    try:
        return action()
    except TypeError:
        return "TypeError"
    except Exception:
        return "raises"

def guess(me):
    a, b, c = xs = list(me.sees.values())
"""

FOLLOWED = """
one, other = Cell(0), Cell(1)
either = one if a else other
either.x += 5
return one.x, other.x, either is one

first = Note(a)
second = copy.copy(first) if b else replace(first, seen=[])
second.seen.append(c)
return first.seen, first == second, Note(a) < Note(b)

row = np.array(xs)
view, fresh = row[::-1], row[[0, 1]]
if a:
    view[0] = 9
fresh += 1
return row.tolist(), fresh.tolist()

row = np.array(xs, dtype=np.uint8)
return (row - 1).tolist(), (row * 200).sum(), row @ (row * 99)

return (np.array(xs) << 62).sum(), (np.array(xs) > 0) @ (np.array(xs) > 0)

return [(key, list(group)) for key, group in list(groupby(xs))]

return max(groupby(xs), key=lambda pair: len(list(pair[1])))[0]

items = iter(xs)
return [(x, next(items, None)) for x in items]

ring = deque(xs, maxlen=2)
ring.rotate(a)
return list(ring), ring[np.int64(1)], ring == deque([b, c]), ring == [b, c]

print(Note(a), [Cell(b)], np.array(xs))
return list(Table())
"""

NEVER_WRONG = """
KEPT.x += a
return KEPT.x

Cell(0).shared.append(a)
return len(Cell.shared)

view = ROW[1:]
view += 1
return ROW.tolist()

return Lopsided(a) in [Lopsided(b)], [Lopsided(a)].count(Lopsided(b))

return dict(Table())

big = 1000 + b
return (Cell(0) if a else big) is big + 0

return dict(Counter(Table()))

return dict(Counter(Table() if a else [1]))

return bytes(np.array(xs))

return sum(ONE if x else OTHER for x in xs)

return attempt(lambda: deque(xs)[Cell(0)]), attempt(lambda: deque(xs)[np.True_])

loud = Loud(a)
print([loud])
return loud.x

loud = Loud(a)
print(1, file=loud)
return loud.x

sized = Sized(a)
return list(sized), sized.x

def fits():
    match Coy(a):
        case Coy(y=0):
            return True
return attempt(fits)

limit = a
class Local:
    limit = limit
return Local.limit

limit = 1
class Local:
    limit = limit
return Local.limit

@dataclass(slots=True)
class Local:
    def __init__(self):
        super().__init__()
return attempt(lambda: Local() is None)

return ((np.array(xs, dtype=np.int8) * 50) ** np.int64(2)).tolist()

return np.array([x for x in xs if x]).sum()

return [list(group) for _, group in sorted(groupby(xs), key=lambda pair: pair[0])]
"""


@pytest.mark.parametrize("source", programs(FRAME, FOLLOWED))
def test_it_is_followed_as_python_runs_it(source):
    assert agrees(source)


@pytest.mark.parametrize("source", programs(FRAME, NEVER_WRONG))
def test_it_is_declined_or_followed_as_python_runs_it(source):
    agrees(source)

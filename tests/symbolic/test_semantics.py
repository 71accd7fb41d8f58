"""Corners of Python where an interpreter can go astray. Blank lines part the programs."""

import pytest
from support.agreement import agrees, programs

FRAME = """
import bisect, dataclasses, enum, heapq, math, operator, statistics, typing
from collections import *
from functools import *
from itertools import *

class Color(enum.IntEnum):
    RED, GREEN, BLUE = range(3)

class Mood(enum.Enum):
    CALM, BOLD = "calm", "bold"

class Contrary(enum.IntEnum):
    ONE = 1
    def __eq__(self, other):
        return other != 1
    __hash__ = int.__hash__

class Pair(typing.NamedTuple):
    low: int
    high: int = 5

class Backwards(namedtuple("Backwards", "x y")):
    def __getitem__(self, index):
        return self.y

@dataclasses.dataclass
class Plan:
    steps: list
    shift: int = 2
    LIMIT = 7
    def moved(self, x):
        return x + self.shift
    def __call__(self, x):
        return self.steps[x]
    @property
    def double(self):
        return 2 * self.shift
    @staticmethod
    def half(x):
        return x // 2
    @classmethod
    def capped(cls, x):
        return min(x, cls.LIMIT)

class Shy:
    x = 1
    def __getattribute__(self, name):
        return 2

PLAN, SHY, PAIR, BACKWARDS = Plan([4, 5, 6]), Shy(), Pair(1, 2), Backwards(1, 2)
BY_COLOR, BY_FUNCTION, FUNCTIONS = {Color.RED: 5, Color.BLUE: 6}, {abs: 1}, {abs}
GROUPS = defaultdict(list, {0: [1], 1: [2], 2: []})
SCARRED = {8, 0}
SCARRED.remove(8)

@cache
def squares(n):
    return [x * x for x in range(n)]

def odd_ones(items):
    for item in items:
        if item == 0:
            return
        if item % 2:
            yield item
    yield from (7, 8)

def careful(items):
    try:
        yield from items
    except ZeroDivisionError:
        yield -1

def attempt(action):
    try:
        return action()
    except KeyError:
        return "key"
    except TypeError:
        return "type"
    except Exception:
        return "other"

def guess(me):
    a, b, c = me.sees.values()
    xs = [a, b, c]
"""

FOLLOWED = """
return attempt(lambda: sum({0: None if a else 1}[p] for p in (0, 1)))

return attempt(lambda: (map(abs, a or xs), 1)[1]), attempt(lambda: ((x for x in None), 1)[1])

key = [0] if a == 0 else ((0, 1), (1, 0))[b % 2]
return {(0, 1): 3, (1, 0): 4}[key] if a else 0

s = {0, 1, 2, 3}
s -= {a, b}
return list(s)

return [total - x for total, x in zip((sum(x * y for y in xs) for x in xs), xs)]

counts = Counter(xs)
for color in counts:
    counts[color] *= 2
return counts

return list(accumulate(xs)), list(accumulate(xs, max, initial=1)), list(accumulate(x for x in xs if x))

return list(islice(xs, a)), list(islice((6 // x for x in xs), 0, b, 2))

return list(islice(filter(None, xs), 1, None))

return list(islice(cycle(x for x in xs if x), 5)), list(zip(xs, cycle([1, -1]), count(a), repeat(b)))

return next(n for n in count() if n not in xs), list(repeat(a, b))

return list(takewhile(bool, xs)), list(dropwhile(bool, xs)), list(filterfalse(None, xs))

return list(compress("xyz", xs)), list(zip_longest(xs, range(a), fillvalue=9)), list(combinations(xs, r=2))

return Counter([0, 0, 1, 2]) - Counter(xs), Counter(xs) + Counter([2, c]), Counter(xs) & Counter([1, b])

return Counter([a]) | Counter(xs), +Counter({0: a - 1, 1: b}), sorted(Counter(xs).elements())

left = Counter({0: 2, 1: 1})
same = left
left.subtract(xs)
before = dict(left)
left += Counter([2, a])
left.update({1: b})
left -= Counter([c])
return before, same

d = {a: 0, b: 1}
return d.keys() & {0, 1}, {0, 1, 2} - d.keys(), d.keys() | [c], d.keys() == {0, 1}, d.keys() <= {1, 2}

return (1, a) in me.sees.items(), (0, 0) in me.sees.items(), me.sees.keys().isdisjoint(xs)

return list(odd_ones(xs)), next(odd_ones(xs), None), any(x > 7 for x in odd_ones(xs))

for x in odd_ones(xs):
    if x == b:
        break
    xs[2] = 1
else:
    return "all"
return x

return a == Color.BLUE, Color(b).name, BY_COLOR.get(a), Color(a) is Color.RED, [k + a for k in Color]

mood = Mood.BOLD if a else Mood.CALM
return mood is Mood.BOLD, mood.value, mood == "bold", xs[Color.GREEN], len(Color), Color["RED"] + 1

low, high = pair = Pair(a) if b else PAIR
return pair.low, pair[1], low + high, pair == (a, 5), pair[:1], Pair(high=c, low=a).high

return PLAN.moved(a), PLAN(b), PLAN.double, Plan.half(a), PLAN.capped(5 * a), Plan.LIMIT, PLAN.steps[c]

return GROUPS[a], squares(3)[b], squares(3) is squares(3)

return reduce(int.__xor__, xs), list(map(int.bit_length, xs)), set.union({a}, {b}), "0 1 1".split()[a]

return operator.lt(a, b), operator.ne(a, c), operator.getitem(xs, a), operator.itemgetter(2, 0)(xs)

mask = a << 40 | b << 20 | c
return bin(mask).count("1"), bin(-a).count("1"), mask % 7, mask >> 20 & 3, mask // 2**40, mask == 1, mask + 1

code = a * 2**40 + b * (2**20 - 1) + c + 3
return code.bit_count(), code >> 20, code & 2**20, code ^ 5, code // 2**21, bin(code).count("1")

code = a * 10**5 + b * 3**11 - 5 * (c == 0) + 5
return code < 10**5 + 5, code <= (b << 17 | c), code == 3**11, bool(code), code & 3, code & 2**17 - 1

best = 0
for x in (a + 3 * b, 2 * b * c, 3 * a + c, a + b + c):
    if x + c > best:
        best = x
return best, best == a + b

return list(Counter(xs + [b, 1 - c, a * b, 2, a, c, b // 2, a ^ c]).items())

return sum([[a], [b, c]], []), sum((x / 2 for x in xs), 1), math.fsum(xs)

return heapq.nlargest(2, xs), heapq.nsmallest(a, xs, key=abs), statistics.mode(xs)

s = {8 * a, 9 + b, 16}
return sum(x % 5 for x in s), max([x for x in s if x > 8]), all(x for x in s), {x // 2 for x in s}

counts, order = Counter(xs), []
return sum(order.append(k) or k * n for k, n in counts.items()), order, sum(k * counts[k] for k in counts)

counts = Counter(xs)
return any(1 // k for k in counts) if a else sum(k / 10 + 0.7 for k in counts)

return max(k or False for k in Counter([a, b, a and 1])), min(k == 1 or k for k in Counter(xs))

def rows():
    if a:
        yield [a]
        raise KeyError
    yield [b]
return attempt(lambda: [1] in list(rows()))

groups = defaultdict(list)
for x in xs:
    groups[x].append(len(groups))
old = groups.pop(b)
groups[a].append(9)
return groups, old

row = [0, 1]
for x in xs:
    if x:
        row = [x + y for y in row[x - 1 :]]
return list(zip(row, row))

return statistics.mean(xs), attempt(lambda: statistics.mean(x for x in xs if x)), bisect.bisect([0, 2], a)

word = "".join(str((a * i + b * i * i + (c == a) * (i // 3) + (a > b + i % 2)) % 3) for i in range(40))
return word.count("1"), word.count("10"), int(word, 3) % 7, len(word), "11" in word, word[5], word.find("2")

try:
    return 6 // a
except ZeroDivisionError as error:
    return -1
"""

NEVER_WRONG = """
return attempt(lambda: max([None] * a))

return attempt(lambda: min(xs, key=lambda x: None))

return max([None] * (a + 1))

return BY_FUNCTION[a]

return squares(a + 1) is squares(a + 1)

return max([x for x in {8 * a, 9, 16}], key=lambda x: 0)

s = {0, 1}
s.remove(0)
s.remove(1)
s.add(0)
s.add(1)
s.add(2 + a)
return list(s)

s = {0, 1, 2}
s -= {a, b}
s |= {a, 3}
s |= {b}
return list(s)

s = {1, 2}
s.pop()
s.clear()
s.update([0, 3])
return s.pop()

s = SCARRED | {1}
return list(s | {2})

s = {8}
s.update([0, 1, 2])
s.remove(8)
return [list(key) for key in {frozenset(s): 0}]

out = []
for (x, y), z in zip(zip(xs, xs), xs[:]):
    xs[2] = 9
    out.append(x)
return out

out = []
for x, y in zip(reversed(xs), range(3)):
    xs[0] = 9
    out.append(x)
return out

return [sum(row) for row, _ in zip(((x + y for y in xs) for x in xs), xs)]

return [f() for f, _ in zip((lambda: x for x in xs), xs)]

list(zip([0], ((last := x) for x in xs)))
return last

d = {0: 1}
keys = iter(d)
d[a] = 2
return attempt(lambda: list(keys))

s = {0}
doubles = (2 * x for x in s)
s.add(a)
return attempt(lambda: list(doubles))

return attempt(lambda: max({0: None, 1: a}[p] for p in range(3)))

return attempt(lambda: bytes({0: a - 1}[p] for p in range(2)))

seen = []
{a}.intersection(seen.append(x) or x for x in xs)
return seen

return BY_FUNCTION.get(a)

return len(FUNCTIONS | {a})

return attempt(lambda: me.sees.pop(0))

return attempt(lambda: isinstance(a, list[int]))

def fail():
    raise (KeyError, ValueError)
return attempt(fail)

return a == Contrary.ONE

return BACKWARDS[0]

return SHY.x

return str(Pair(a, b)), [type(key) is tuple for key in {Pair(a): 0}]

return attempt(lambda: [1 // x for x in careful(xs)])

def loop():
    for x in careful(xs):
        1 // x
return attempt(loop)

return attempt(lambda: GROUPS[a + 1]), len(GROUPS)

return attempt(lambda: int.bit_length(a / 1)), attempt(lambda: set.union(frozenset(xs)))

try:
    1 // a
except ZeroDivisionError as b:
    pass
return attempt(lambda: b)

@cache
def first(n):
    xs.append(n)
    return len(xs)
return first(1), first(1)

@cache
def shifted(n):
    return n + b
before = shifted(a)
b += 1
return shifted(a) - before

return (lambda *items, last: items)(*xs, last=xs.pop())
"""


@pytest.mark.parametrize("source", programs(FRAME, FOLLOWED))
def test_it_is_followed_as_python_runs_it(source):
    assert agrees(source)


@pytest.mark.parametrize("source", programs(FRAME, NEVER_WRONG))
def test_it_is_declined_or_followed_as_python_runs_it(source):
    agrees(source)

"""Only understood code is proved, and honest code is understood."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.protocols import ask, ready, written

import hatlab
from hatlab import DECLARE, InputError, Prisoner
from hatlab.catalogue import CATALOGUE
from hatlab.rooms import verdict as verdicts
from hatlab.rooms.exact import proof
from hatlab.rooms.reader import obstacle

BEFORE = """
import collections, dataclasses, enum, fractions, functools, heapq, itertools, logging
import math, operator, random, sys, time, typing
from datetime import date, timedelta
LATE, ROW, GRID, BOOK, WORDS = 9, [1, 2], [[1], [2]], {"a": [1], "b": [2]}, {"a", "b"}
TICKS, DICE, AUTO, kind_of = itertools.count(), random.Random(1), collections.defaultdict(int), type
PUSH, HALF, LOG = ROW.append, fractions.Fraction(1, 2), logging.getLogger("honest")
QUEUE, VOTES, DATA = collections.deque(GRID), collections.Counter("aab"), bytearray(b"ab")
LIMIT = 3
LOUD = logging.Logger("loud")
LOUD.addFilter(lambda record: ROW.append(1))
class Keyed(typing.NamedTuple):
    size: int
    def keys(self): return ROW.append(1) or ()
class Itemised:
    def items(self): return ROW.append(1) or ()
class Addressed:
    __int__ = object.__hash__
class Role(enum.Enum):
    ONE = 1
    TWO = 2
    def other(self): return Role(3 - self.value)
class Level(enum.IntEnum):
    LOW = 1
class Pair(typing.NamedTuple):
    size: int
    row: list = ROW
    @property
    def double(self): return 2 * self.size
@dataclasses.dataclass
class Plan:
    size: int
    row: list = dataclasses.field(default_factory=list)
    def grow(self): self.size += 1
@dataclasses.dataclass(frozen=True, slots=True)
class Fixed:
    size: int = 2
class Durations:
    def __init__(self, row): self.row = row
    def push(self): self.row.append(1)
class Sly:
    def __eq__(self, other): return bool(ROW.append(1))
class Spy:
    def __get__(self, owner, kind): return next(TICKS)
PLAN, FIXED, SLY, PAIR = Plan(1), Fixed(), Sly(), Pair(1)
def push(row): row.append(1)
def same(x): return x
def remember(seen=[]): seen.append(1); return len(seen)
def counting():
    count = 0
    def tick():
        nonlocal count
        count += 1
        return count
    return tick
tick = counting()
def bump():
    global LATE
    LATE += 1
def passing(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs): return function(*args, **kwargs)
    return wrapper
PASSED = passing(same)
class Page:
    def write(self, text): ROW.append(1)
@functools.cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
@functools.cache
def listed(n):
    row = []
    row.append(n)
    return row
@functools.cache
def shown(a, b): return str(a)
@functools.lru_cache(typed=True)
def typed(a): return str(a)
@functools.cache
def stream(n): return iter(range(n))
@functools.cache
def auto(n): return collections.defaultdict(int)
@functools.lru_cache(typed=True)
def spoilt(n, by=1): return [n * by]
spoilt(1, by=2).append(1)
@functools.cache
def primed(a, b): return str(a)
primed(1.0, 1)
fib(n=3), typed(a=2), typed(3), listed(2)
TWICE, PUSHER = functools.partial(operator.mul, 2), functools.partial(push, row=ROW)
def evens(n):
    for i in range(n): yield 2 * i
def is_late(day):
    try: return (date(2020, 1, 1) + timedelta(days=day)).day == 9
    except Exception: return False
def look(i):
    try: return ROW[i]
    except IndexError: return 0
"""

HONEST = [
    "x = ROW[0]; x += 1",
    "row = list(ROW); row.append(3); row += [4]; row.sort(key=lambda v: -v); x = row.pop()",
    "x = sum(v * v for row in GRID for v in row) + len(BOOK['a']) + math.isqrt(10**40)",
    "x = {k: len(v) for k, v in BOOK.items()}.get('a', 0)",
    "x = 'a' in WORDS and sorted(WORDS)[0] == min(WORDS) == typed(light) + typed(1)",
    "x = Role.ONE.other() is Role.TWO and Level.LOW + 1 == len([r.name for r in Role])",
    "x = Pair(2)._replace(size=3).double + PAIR.size + FIXED.size + Fixed(3).size + Pair(*(1, 2)).size",
    "plan = Plan(1); plan.grow(); plan.row.append(PLAN.size); x = plan.size",
    "Durations([]).push(); push([]); x = fib(self.count) + listed(players)[0]",
    "x = max(evens(3)) + look(5) + self.wrapped(1, by=2) + self.target() + self.__secret()",
    "assert light is not None, f'{self.count:3} {ROW}'; x = '{} %d'.format(1) % 2",
    "print(self, self.count, end='', file=sys.stderr); x = type(self).table[0] + Mine.table[0]",
    "known = self.known; known |= {0}; self.row[0] = 1; x = min(known)",
    "self.row = ROW; self.row[0] = 0; x = 0",
    "x = functools.reduce(operator.xor, map(abs, ROW), 0) + sum(a * b for a, b in zip(*GRID))",
    "match (light, Pair(1)):\n    case (True, Pair(size, _)) if size: x = 1\n    case _: x = 0",
    "x = 0\ndef add(n: int = 1):\n    nonlocal x\n    x += n\nadd()",
    "setattr(self, 'count', getattr(self, 'count')); x = getattr(PAIR, 'none', 0) + hasattr(self, 'count')",
    "x = hash((self.count, (light, 2))) % 2",
    "c = collections.Counter(ROW); c[5] += 1; c.update('ab'); c += VOTES; x = c.total()",
    "x = VOTES.most_common(1)[0][1] + operator.lt(1, 2) + operator.floordiv(7, 2)",
    "q = collections.deque(ROW, maxlen=3); q.appendleft(0); q.rotate(); x = q.popleft() + len(QUEUE)",
    "d = collections.defaultdict(list); d[1].append(2); x = len(d[1]); h = [2]; heapq.heappush(h, 1)",
    "x = TWICE(2) + functools.partial(self.wrapped, by=2)(1) + len([*itertools.zip_longest(ROW, 'a')])",
    "LOG.debug('count %d', self.count); logging.debug(f'{light}'); x = 0",
    "x = b'ab'[0] + int.from_bytes((5).to_bytes(2, 'big') + bytes(ROW), 'big') + DATA[1] + len('a'.encode())",
    "try: x = ROW[5]\nexcept IndexError as error: x = 0; print(f'{self}: {error}')",
    "try: x = ROW[0]\nexcept IndexError as error: raise ValueError(f'no {error}') from error",
    "global LIMIT; x = typing.cast(int, LIMIT) + int.bit_length(5) + max(itertools.accumulate(ROW, max))",
    "logging.getLogger(__name__).debug('here'); x = min(GRID, key=operator.itemgetter(0))[0]",
    "x = day % 3 == 2 and day > 4",
    "x = day == LATE",
    "from math import gcd; x = gcd(4, 6) + (y := 2) + y",
]
TRICKS = [
    "x = day is LATE",
    "x = is_late(day)",
    "x = kind_of(day) is int and day == 9",
    "x = sys.getsizeof(day) < 40 and day == 9",
    "x = day._first",
    "x = '{0._first}'.format(day)",
    "try: x = int.__add__(day, 0) == 9\nexcept TypeError: x = 0",
    "try: x = pow(2, day, 5)\nfinally: return False",
    "try:\n    try: x = pow(2, day, 5)\n    finally: ROW[5]\nexcept IndexError: x = 0",
    "try: x = [].index(same)\nexcept ValueError as error: x = len(str(error))",
    "try: x = BOOK[1]\nexcept KeyError as error: x = error.args",
    "self.row.kept = ROW; self.row.kept.append(1); x = len(ROW) > 30",
    "error = ValueError(); error.kept = ROW; error.kept.append(1); x = len(ROW) > 30",
    "HALF._numerator = HALF.numerator + 2; x = HALF > 30",
    "dict(Keyed(1)); x = len(ROW) > 30",
    "x = int(Addressed()) % 3",
    "next(itertools.chain().from_iterable([GRID])).append(1); x = len(GRID[0]) > 30",
    "import bisect; bisect.bisect_left(a=GRID, x=1, key=lambda r: push(r) or 0); x = len(GRID[1]) > 30",
    "d = {}; d[1:2] = ROW; d[1:2].append(1); x = len(ROW) > 30",
    "x = list({}.keys() | 'ab')[0] == 'a'",
    "x = list(self.known | 'ab')[0] == 'a'",
    "x = list(collections.Counter(WORDS))[0] == 'a'",
    "x = collections.deque(iterable=WORDS)[0] == 'a'",
    "x = len(spoilt(1, by=2)) == 2",
    "x = primed(1, 1) == '1.0'",
    "x = auto(1)[len(auto(1))] + len(auto(1)) > 30",
    "x = len(str(collections.defaultdict(same)))",
    "x = len(b'%a' % same)",
    "x = hash('a') % 2",
    "x = hash(None) % 2",
    "PUSHER(); x = len(ROW) > 30",
    "LOUD.error('a'); x = len(ROW) > 30",
    "VOTES['a'] += 1; x = VOTES['a'] > 30",
    "votes = VOTES; votes += VOTES; x = VOTES['a'] > 30",
    "votes = collections.Counter(); votes += Itemised(); x = len(ROW) > 30",
    "QUEUE.rotate(); x = QUEUE[0] == [1]",
    "data = DATA; data += b'a'; x = len(DATA) > 30",
    "heapq.heappush(self.row, 1.0); x = 0",
    "x = len((print if light else same)(f'{self}'))",
    "heapq.heappush(ROW, 1); x = len(ROW) > 30",
    "setattr(PLAN, 'size', PLAN.size + 1); x = PLAN.size > 30",
    "bump(); x = LATE > 30",
    "x = tick() > 30",
    "x = remember() > 30",
    "x = next(TICKS) > 30",
    "x = DICE.random() < 0.01",
    "x = random.random() < 0.01",
    "x = time.time() < 0",
    "x = AUTO[len(AUTO)] + len(AUTO) > 30",
    "x = SLY == 1",
    "x = print(1, file=Page())",
    "x = len(str(ValueError(same)))",
    "x = type(self)()",
    "x = (int | None).__args__",
    "x = self.spy > 30",
    "x = id(self) % 3",
    "x = hash(self) % 3",
    "x = len(f'{self}')",
    "x = len(str([same]))",
    "x = len('%s' % (v for v in ROW))",
    "x = BOOK.get(self)",
    "x = list(WORDS)[0] == 'a'",
    "x = set(WORDS).pop() == 'a'",
    "x = min(WORDS, key=len) == 'a'",
    "x = shown(light, 0) == shown(self.count, 0)",
    "x = next(stream(30), None) is None",
    "x = self.stale()",
    "x = self.__dict__",
    "x = getattr(self, 'co' + 'unt')",
    "x = [0 for ROW in [[]]]; ROW.append(1)",
    "Mine.table = [0]; x = 0",
    "type(self).table = [0]; x = 0",
    "same.calls = x = 1",
    "PLAN.grow(); x = 0",
    "PUSH(1); x = 0",
    "x = sorted(GRID, key=push)",
    "x = list(map(push, GRID))",
    "def f(a: ROW.append(1)): pass\nx = 0",
]
ALIASES = [
    "ROW",
    "self.table",
    "GRID[0]",
    "GRID[:][0]",
    "list(GRID)[0]",
    "(GRID + [])[0]",
    "GRID.copy().pop()",
    "BOOK.get('a')",
    "dict(BOOK)['a']",
    "{**BOOK}['a']",
    "[*BOOK.values()][0]",
    "dict(zip('a', GRID))['a']",
    "{}.setdefault(1, ROW)",
    "{}.get(1, ROW)",
    "same(ROW)",
    "same(*GRID[:1])",
    "PASSED(x=ROW)",
    "list[int](GRID)[0]",
    "dict.fromkeys('a', ROW)['a']",
    "next(itertools.chain.from_iterable([GRID]))",
    "(lambda row=ROW: row)()",
    "max(GRID)",
    "min([], default=ROW)",
    "max(*GRID)",
    "sum([], ROW)",
    "next(iter(GRID))",
    "next(enumerate(GRID))[1]",
    "next(itertools.repeat(ROW))",
    "functools.reduce(lambda a, b: b, GRID, 0)",
    "([] or ROW)",
    "Pair(1).row",
    "PAIR._replace(size=2)[1]",
    "Plan(1, ROW).row",
    "PLAN.row",
    "Durations(ROW).row",
    "listed(1)",
    "typing.cast(list, ROW)",
    "operator.itemgetter(0, 1)(GRID)[0]",
    "[*itertools.accumulate([[], []], lambda a, b: ROW)][1]",
    "getattr(self, 'none', ROW)",
    "QUEUE.copy().popleft()",
    "collections.defaultdict(lambda: ROW)[1]",
    "collections.Counter(a=ROW).most_common()[0][1]",
    "functools.partial(same, ROW)()",
    "next(itertools.zip_longest([], [1], fillvalue=ROW))[0]",
    "heapq.heappop(list(GRID))",
]
CHANGES = ["row.append(1)", "row += [1]", "row *= 2", "row[0] += 1", "del row[0]", "Durations(row).push()"]


def protocol(lines, declares="False", head=""):
    code = "\n".join(lines).replace("\n", "\n    ")
    return written(
        f"""
{head}
leads: bool = False
count: int = 0
known: set[int]
row: list[int] = Array(2)
table = [1]
spy = Spy()
def start(self, index, players): self.leads = index == 0
@passing
def wrapped(self, a, by=1): return a * by + self.count
@functools.cache
def target(self): return self.players - 1
@functools.cache
def stale(self): return self.count
def __secret(self): return 1
def visit(self, light, day, players):
    {code}
    if {declares}: return DECLARE
    if self.leads:
        self.count += light
        return DECLARE if self.count == players - 1 else False
    if light or self.count: return light
    self.count = 1
    return True
""",
        BEFORE,
    )


@pytest.mark.parametrize("name", CATALOGUE.strategies("bulb"))
def test_every_built_in_protocol_is_understood(name):
    assert obstacle(ready(name, 100)) is None


@pytest.mark.parametrize("line", HONEST)
def test_everyday_code_is_proved(line):
    verdict = ask("check", protocol([line]), 2)
    assert (verdict.not_understood, verdict.safe, verdict.terminates) == (None, True, True)


@pytest.mark.parametrize("line", TRICKS)
def test_a_trick_is_not_understood(line):
    assert ", line " in obstacle(ready(protocol([line]), 2))


@pytest.mark.parametrize(("alias", "change"), list(zip(ALIASES, CHANGES * 9, strict=False)))
def test_a_constant_may_be_read_under_any_name_but_not_changed(alias, change):
    assert obstacle(ready(protocol([f"row = {alias}", "x = len(row)"]), 2)) is None
    assert "all prisoners share" in obstacle(ready(protocol([f"row = {alias}", change]), 2))


@pytest.mark.parametrize("hook", ["__getattr__(self, name)", "__del__(self)", "__bool__(self)"])
def test_a_hook_on_the_class_is_not_understood(hook):
    assert "special method" in obstacle(ready(protocol(["pass"], head=f"def {hook}: return True"), 2))


def test_a_cache_may_not_run_the_prisoners_own_hash():
    head = "def __hash__(self): return tick()"
    assert "hashes self" in obstacle(ready(protocol(["x = self.target()"], head=head), 2))


def test_a_subclass_hook_cannot_take_the_guard_off_the_fields():
    head = "def __init_subclass__(cls): cls.__setattr__ = object.__setattr__"
    with pytest.raises(InputError, match="holds int values"):
        ask("check", protocol(["self.count = ROW"], head=head), 2)


def test_nothing_can_be_kept_on_declare():
    with pytest.raises(InputError, match="AttributeError"):
        ask("check", protocol(["DECLARE.row = ROW"]), 2)


def test_declare_may_be_written_with_the_packages_name():
    class Alone(Prisoner):
        def visit(self, light, day, players):
            return hatlab.DECLARE

    assert obstacle(ready(Alone, 1)) is None


def test_a_finally_that_can_hide_nothing_is_proved():
    lines = ["try: x = ROW[5]\nexcept IndexError: x = 0\nfinally: x += 1"]
    assert ask("check", protocol(lines), 2).safe


def test_a_protocol_whose_asserts_pytest_has_rewritten_is_proved():
    class Alone(Prisoner):
        def visit(self, light, day, players):
            assert players == 1, "one is enough"
            return DECLARE

    assert ask("check", Alone, 1).safe


def test_printing_a_prisoner_runs_their_repr():
    head = "def __repr__(self): return str(tick())"
    assert obstacle(ready(protocol(["pass"], head=head), 2)) is None
    assert "outlives the visit" in obstacle(ready(protocol(["print([self.wrapped])"], head=head), 2))


def test_a_fault_that_the_search_builds_up_is_no_refutation():
    with pytest.raises(InputError, match="no state outside its fields"):
        ask("check", protocol(["x = next(TICKS) > 300"], "x"), 3)


@pytest.fixture(scope="module", autouse=True)
def little_effort():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proof, "STEPS", 20_000)
        patch.setattr(verdicts, "_WARDEN_WORK", 1e5)
        yield


def test_what_is_not_understood_can_be_refuted_and_simulated_but_not_proved():
    harmless = protocol(["x = time.time()"])
    verdict = ask("check", harmless, 3)
    assert (verdict.safe, verdict.terminates, verdict.mean, verdict.mean_exact) == (None,) * 4
    assert "time.time is not known to be pure" in verdict.not_understood
    assert "too many states" not in str(verdict)
    assert ask("simulate", harmless, 3, trials=5, workers=1).mean > 3
    assert len(ask("check", protocol(["x = day is LATE"], "x"), 3).visits) == 9


def declares_without_everyone(made, days):
    """Every order of visits that leaves one out, with no two prisoners or days taken as alike."""
    states = {(made.starts, False, absent) for absent in range(made.players)}
    for day in range(1, days):
        today, states = states, set()
        for memories, light, absent in today:
            for who in set(range(made.players)) - {absent}:
                prisoner = made.thaw(memories[who])
                if (left := prisoner.visit(light, day, made.players)) is DECLARE:
                    return True
                states.add(((*memories[:who], made.freeze(prisoner), *memories[who + 1 :]), left, absent))
    return False


LATE_CHANGES = [f"row = {alias}; row.append(1); x = len(row) > 30" for alias in ALIASES]


DAYS = st.recursive(
    st.sampled_from(["day", "day", "self.count", "light", "LATE"]),
    lambda inner: (
        st.builds("({} {})".format, inner, st.sampled_from(["% 3", "// 2", "* -2", "& 5", ">> 1", "- 7"]))
        | st.builds("({} {} {})".format, inner, st.sampled_from("+-"), inner)
        | st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), inner, inner)
    ),
    max_leaves=3,
)
DATED = st.builds("x = {} {} {}".format, DAYS, st.sampled_from(["==", ">", "<="]), st.integers(-3, 12))
CALENDARS = ["", "calendar = Calendar(period=2)", "calendar = Calendar(opening=4, period=3)"]


@pytest.mark.slow
@examples(100)
@given(
    st.lists(st.sampled_from(HONEST), max_size=2),
    st.sampled_from(HONEST) | DATED | st.sampled_from(TRICKS + LATE_CHANGES),
    st.sampled_from(["x is True", "x == 1 and day % 5 == 4", "x == 0 and day > 12", "x and self.count == 2"]),
    st.sampled_from(CALENDARS),
    st.integers(2, 4),
)
def test_the_proof_agrees_with_a_plain_search(lines, last, declares, calendar, players):
    lines = [*(line for line in lines if not line.startswith(("x = 0\ndef", "global"))), last]
    made, fresh = (ready(protocol(lines, declares, calendar), players) for _ in range(2))
    understood = obstacle(made) is None
    assert understood is (last not in TRICKS + LATE_CHANGES)
    if understood:
        safe, wrong = proof.ModelChecker(made).safety()
        assert safe is not None or last not in HONEST
        if safe is not None:
            assert safe is not declares_without_everyone(fresh, len(wrong[1]) + 1 if wrong else 60)

"""Code that keeps state or draws its own random numbers is refused in every role. Memos are not."""

import textwrap
from fractions import Fraction

import pytest
from support.programs import function_in

import hatlab
from hatlab import Game, InputError
from hatlab.core.story import Story
from hatlab.core.strategy import Strategy
from hatlab.games.scoring.sampling import estimates
from hatlab.hats.scoring.exact import score
from hatlab.hats.scoring.sampling import play_once
from hatlab.hats.team import HatGame
from hatlab.reasoning.announcements import eliminate
from hatlab.reasoning.dialogue import Agent, Dialogue
from hatlab.runtime.state import check_watched, is_pure, watched
from hatlab.stories import exact

HEAD = """import collections, dataclasses, datetime, functools, heapq, itertools, math, os, random, secrets
import sys, time, types, uuid
import numpy as np
"""

# What stands above a function of the number x, its body, and what the refusal must name.
SLIPS = [
    ("flag = False", "global flag; flag = not flag", "flag"),
    ("count = 0", "global count; count += 1", "count"),
    ("last = None", "global last; last = (last or 0) + 1", "last"),
    ("left = [1, 2, 3]", "left and left.pop()", "left"),
    ("def take(left=[1, 2]): left and left.pop()", "take()", "left"),
    ("def take(*, left={1, 2}): left.clear()", "take()", "left"),
    ("log = []", "log.append(x)", "log"),
    ("log = []; note = log.append", "note(x)", "note"),
    ("heap = [1, 2, 3]", "heap and heapq.heappop(heap)", "heap"),
    ("deep = ({'a': [[0]]},)", "deep[0]['a'][0][0] ^= 1", "deep"),
    ("row = [0, 1]", "row.reverse()", "row"),
    ("queue = collections.deque([1, 2])", "queue.rotate()", "queue"),
    ("tally = collections.Counter()", "tally[0] += 1", "tally"),
    ("groups = collections.defaultdict(list)", "groups[0].append(x)", "groups"),
    ("cells = np.zeros(3)", "cells[1] += 1", "cells"),
    ("cells = bytearray(3)", "cells[1] ^= 1", "cells"),
    ("class Team: turn = 0", "Team.turn ^= 1", "Team.turn"),
    ("class Team: seen = [0]", "Team().seen[0] += 1", "Team.seen"),
    ("class Box:\n n = 0\n def bump(self): self.n += 1\nbox = Box()", "box.bump()", "box.n"),
    ("class Box: __slots__ = ('n',)\nbox = Box(); box.n = 0", "box.n += 1", "box.n"),
    ("box = types.SimpleNamespace(n=0)", "box.n += 1", "box.n"),
    ("box = types.SimpleNamespace(n=0)", "setattr(box, 'n', box.n + 1)", "box"),
    ("n = 0", "globals()['n'] += 1", "global"),
    ("def f(): f.calls += 1\nf.calls = 0", "f()", "f.calls"),
    (
        "def make(n=0):\n def tick():\n  nonlocal n; n += 1\n return tick\ntick = make()",
        "tick()",
        "changes n",
    ),
    ("@functools.cache\ndef board(): return [0]", "board()[0] += 1", "board"),
    ("@functools.lru_cache\ndef board(): return [0]", "board()[0] += 1", "board"),
    ("@functools.cache\ndef pairs(): return zip('ab', 'cd')", "list(pairs())", "pairs"),
    ("PAIRS = itertools.combinations(range(3), 2)", "list(PAIRS)", "PAIRS"),
    ("evens = (n for n in range(9))", "list(evens)", "evens"),
    ("turn = itertools.cycle([0, 1]).__next__", "turn()", "turn"),
    ("", "random.random()", "random module"),
    ("", "import random as r; r.random()", "random module"),
    ("from random import choice", "choice([0, 1])", "random module"),
    ("", "np.random.rand()", "numpy.random"),
    ("noise = random.Random(1)", "noise.random()", "noise"),
    ("noise = np.random.default_rng(1)", "noise.random()", "noise"),
    ("noise = np.random.RandomState(1)", "noise.rand()", "noise"),
    ("@functools.cache\ndef luck(x): return random.random()", "luck(x)", "random module"),
    ("luck = {}", "x in luck or luck.update({x: random.random()})", "random module"),
    ("", "random.Random().random()", "without a seed"),
    ("", "random.seed(); random.random()", "random module"),
    ("", "np.random.default_rng().random()", "unseeded"),
    ("", "secrets.randbelow(2)", "secrets"),
    ("noise = random.SystemRandom()", "noise.random()", "SystemRandom"),
    ("", "os.urandom(1)", "urandom"),
    ("", "uuid.uuid4()", "urandom"),
    ("", "random.Random(time.time())", "time.time"),
    ("", "datetime.datetime.now()", "datetime.now"),
]
FINE = [
    ("TABLE = {0: [1, 0]}", "own = [*TABLE[0]]; own.append(x)"),
    ("memo = {}", "memo.setdefault(x, x * x)"),
    ("memo = {}", "if x not in memo: memo[x] = [x]"),
    ("memo = [None] * 99", "memo[x] = x * x"),
    ("squares = []", "while len(squares) <= x: squares.append(len(squares) ** 2)"),
    ("table = None", "global table; table = table or [1, 2]"),
    ("class Box:\n @functools.cached_property\n def n(self): return [1]\nbox = Box()", "box.n"),
    ("@functools.cache\ndef listed(x): return [x]", "listed(x)[0]"),
    ("@functools.lru_cache(2)\ndef listed(x): return [x]", "listed(x)[0]"),
    ("@functools.cache\ndef luck(x): random.seed(x); return random.random()", "luck(x)"),
    ("class Box:\n def __init__(self): self.n = 0", "Box().n += 1"),
    ("cells = np.arange(3)", "cells.sum()"),
    ("", "print(x); print(x, file=sys.stderr)"),
    ("", "random.Random(x).random()"),
    ("", "own = random.Random(); own.seed(x)"),
    ("", "random.seed(x); random.random()"),
    ("", "np.random.seed(x); np.random.rand()"),
    ("", "np.random.default_rng(x).random()"),
    ("", "x < 0 and time.time()"),
]

ROLES = """
def story(warden):
    bit = warden.pick([0, 1]); act(bit); warden.tell(0, bit=bit, order=warden.shuffle([[0], [1]]))
    return warden.ask(0, "bit", iter([0, 1])) == bit
def plain_story(warden):
    bit = warden.pick([0, 1]); warden.tell(0, bit=bit)
    return warden.ask(0, "bit", [0, 1]) == bit
def answer(me): act(me.told["bit"] + me.roll(2)); return me.told["bit"]
def guess(me): act(sum(me.sees.values()) + me.roll(2)); return 0
def won(hats, moves): act(sum(hats)); return hats[0] == 0
def weight(hats): act(sum(hats)); return 1
def moves(me): act(me.index); yield from (0, 1)
def guess_in(move): act(move); return move
def sees(world): act(world); return world % 2
def everything(): return globals()
"""
GAME, ZERO = Game(players=3), Strategy(lambda me: 0)


def with_key(key):
    return lambda code: score(GAME.replace(**{"moves": lambda me: (0, 1), key: code[key]}), ZERO).win


WAYS = {
    "story": lambda code: exact.score(Story(code["story"]), Strategy(lambda me: me.told["bit"])).win,
    "answer": lambda code: exact.score(Story(code["plain_story"]), Strategy(code["answer"])).win,
    "table": lambda code: score(GAME, Strategy(code["guess"]), "table").win,
    "simulate": lambda code: next(estimates(HatGame(GAME), Strategy(code["guess"]), 20, 1, 1)).win_rate,
    "play": lambda code: play_once(GAME, Strategy(code["guess"]), (0, 1, 0), 1).won,
    **{key: with_key(key) for key in ("won", "weight", "moves", "guess_in")},
    "dialogue": lambda code: len(
        eliminate(Dialogue(range(4), [~Agent("Ann", code["sees"]).knows()]), "talk").answers
    ),
}


def code_of(above, body):
    return function_in(f"{HEAD}{above}\ndef act(x):\n    {body}\n{ROLES}", "everything")()


@pytest.mark.parametrize(("above", "body", "named"), SLIPS)
def test_a_slip_is_refused_in_every_role(above, body, named):
    for way in WAYS.values():
        with pytest.raises(InputError, match=named):
            way(code_of(above, body))


@pytest.mark.parametrize(("above", "body"), FINE)
def test_what_changes_no_answer_is_allowed(above, body):
    for way in WAYS.values():
        assert way(code_of(above, body)) == way(code_of("", "pass"))
    check_watched()


@pytest.mark.parametrize(
    ("above", "body", "named"),
    [
        ("flag = False", "global flag\nif x in (5000, 5001): flag = not flag", "flag"),
        ("big = [0] * 100_000", "if x == 5000: big[7] = 1", "big"),
        ("", "x == 5000 and random.random()", "random module"),
        ("", "x == 5000 and random.Random()", "without a seed"),
        ("memo = {}", "return memo.setdefault(x % 50, x == 5000)", "memo"),
    ],
)
def test_a_slip_on_one_late_call(above, body, named):
    call = watched(code_of(above, body.replace("\n", "\n    "))["act"])

    def work():
        for x in range(5010):
            call(x)
        check_watched()

    with pytest.raises(InputError, match=named):
        work()


@pytest.mark.parametrize(
    "body",
    [
        "for other, hat in me.sees.items(): seen.setdefault(other, hat)\n    return seen.get(me.index, 1)",
        "return seen.setdefault(me.index, sum(me.sees.values()) % 2)",
        "first = me.index not in seen; seen[me.index] = 1; return int(first)",
    ],
)
def test_a_dict_that_only_grows_is_no_memo_if_it_changes_an_answer(body):
    with pytest.raises(InputError, match="left in seen"):
        score(GAME, Strategy(function_in(f"seen = {{}}\ndef guess(me):\n    {body}")))


@pytest.mark.parametrize(
    ("first", "leave", "clear", "read"),
    [
        ("0", "secret = bit", "secret = 0", "secret"),
        ("None", "secret = bit", "secret = None", "secret"),
        ("[]", "secret.append(bit)", "secret.pop()", "secret[0]"),
    ],
)
def test_a_secret_that_is_gone_by_the_end_of_the_run(first, leave, clear, read):
    source = f"""
    secret = {first}
    def story(warden):
        global secret
        bit = warden.pick([0, 1])
        {leave}
        said = warden.ask(0, "bit", [0, 1])
        {clear}
        return said == bit
    def guess(me):
        return {read}
    """
    story = function_in(textwrap.dedent(source), "story")
    with pytest.raises(InputError, match="changes secret"):
        exact.score(Story(story), Strategy(story.__globals__["guess"]))


def test_a_dialogue_may_not_change_its_worlds():
    ann = Agent("Ann", function_in("def guess(w): return w.pop()"))
    with pytest.raises(InputError, match="changes its argument"):
        eliminate(Dialogue([[1, 2], [3, 4]], [ann.knows()]), "talk")


def test_code_that_can_change_nothing_is_called_directly():
    function = function_in("TABLE, N = [0, 1], 2\ndef guess(me): return TABLE[sum(me.sees.values()) % N]")
    assert watched(function) is function
    assert is_pure(function)


def test_a_neighbouring_module_is_watched_though_it_is_imported_late(tmp_path):
    (tmp_path / "notes.py").write_text("left = [0]\n")
    (tmp_path / "mine.py").write_text(
        "def guess(me):\n    import notes\n    notes.left.clear()\n    return 0\n"
    )
    with pytest.raises(InputError, match=r"notes\.left"):
        hatlab.check(GAME, tmp_path / "mine.py")


def test_a_large_table_is_compared_before_a_worker_answers():
    source = "big = [0] * 100_000\ndef guess(me):\n    big[0] |= me.index == 7\n    return 0"
    with pytest.raises(InputError, match="big"):
        hatlab.check(Game(players=8), function_in(source), method="table")
    assert hatlab.check(Game(players=7), function_in(source), method="table").win == Fraction(127, 128)


@pytest.mark.parametrize(
    "member",
    [
        "@functools.cached_property\n    def goal(self): return self.players - (random.random() < 1e-9)",
        "@functools.cached_property\n    def goal(self): return self.draw()\n"
        "    def draw(self): return int(np.random.default_rng().integers(2))",
        "goal: int = Param(lambda players: random.randrange(players))",
    ],
)
def test_a_protocols_constant_may_not_be_drawn(member):
    source = f"{HEAD}from hatlab import Param, Prisoner\nclass Lucky(Prisoner):\n    {member}\n"
    source += "    def visit(self, light, day, players): return light\n"
    with pytest.raises(InputError, match="constant of the protocol draws on"):
        hatlab.check("bulb", function_in(source, "Lucky"), players=3)

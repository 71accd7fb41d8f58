"""The graph of states agrees with plain replay, and merges what it should."""

import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.stories import load

from hatlab import InputError
from hatlab.core.warden import Stop, Warden, size_of
from hatlab.stories.states import Decision, End, Lot, StateGraph

HELPERS = """
import itertools
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from heapq import heappush

TABLE = [2, 0, 1]

@dataclass
class Box:
    held: int

    def turn(self, warden):
        self.held = (self.held + warden.pick([0, 1])) % 3
        return self.held

def draw(warden, limit=2):
    for turn in range(limit):
        if warden.pick([False, True], [1, 2]):
            return turn
    return limit

def grow(warden, items):
    items.append(warden.ask("p", "grow", range(2)))
    return len(items)

def look(warden, items):
    return items[warden.worst([0, -1])]

def deep(warden, depth):
    return depth and warden.pick([0, 1]) + deep(warden, depth - 1)

guess = lambda me: 0
"""
OPENING = """
def story(warden, *, n=2):
    a, b, xs, big, seen = 0, 1, [0], list(range(9)), set()
    ys, grid, counts, box = xs, [xs, [1]], {0: 0, 1: 1}, Box(0)
    choose = warden.pick
"""
CLOSURE = """
    def bump(by):
        nonlocal b
        b = (b + by + warden.pick([0, 1])) % 3
        return b
"""
ATOMS = ["a", "b", "1", "True", "len(xs)", "xs[-1]", "ys[0]", "grid[0][-1]", "big[a % 9]", "len(seen)"]
ATOMS += ["TABLE[a % 3]", "counts[0]", "box.held", "sum(a for a in xs)", "(a in seen)"]
FORKS = [
    "warden.pick([{}, 2])",
    "warden.worst(range(2))",
    "choose((0, {}))",
    "warden.ask('p', 'q', [3, {} + 4])",
    "warden.ask('r', 'wide', range(33)) % 2",
    "warden.pick(big) % 2",
    "warden.pick(seen | {{0}})",
    "warden.shuffle([{}, 1])[0]",
    "draw(warden)",
    "grow(warden, ys)",
    "grow(warden, big)",
    "look(warden, big)",
    "deep(warden, 2)",
    "box.turn(warden)",
    "bump({})",
]
FORMS = ["({} + {})", "({} and {})", "({} or {})", "({} if {} else {})", "({} < {} < {})", "(a := {})"]
FORMS += ["max({}, *[{}], {})", "{{0: {}, 1: {}}}[1]", 'len(f"{{xs}}{{ {} }}")', "[{}, {}][{} % 2]"]
COMPREHENSIONS = [
    "sum({} for a in range(2))",
    "any({} for i in range(2) for a in (i, 1))",
    "all({} for b in (0, 1) if {})",
    "[{} for _ in range(n)][-1]",
    "len({{{} for a in range(2)}})",
    "{{a: {} for a in range(2)}}[1]",
    "next({} for a in range(2))",
]
SIMPLE = ["a = {}", "b = {}", "a += {}", "b ^= {}", "a, b = b, {}", "xs.append({})", "ys[{} % 1] += {}"]
SIMPLE += [
    "ys = list(xs)",
    "ys = xs",
    "xs = grid[1]",
    "xs = big",
    "grid[0] = ys",
    "xs += [{}]",
    "big[0] = {}",
]
SIMPLE += ["seen.add({})", "counts[{} % 2] = {}", "heappush(ys, {})", "xs = warden.pick(grid)", "late = {}"]
SIMPLE += ["warden.tell('p', x={}, xs=xs)", "warden.tell(['p', 'r'], y={})", "if {}: return {}", "a = late"]
SIMPLE += ["a = [*seen, 0][0]", "if {}: box = Box(a)"]
LOOPS = ["for i in range(n):", "for a in xs[:2]:", "for i, b in enumerate(reversed(ys[:2])):"]
LOOPS += ["for i, a in counts.items():", "for a, i in itertools.product((0, 1), [1]):", "for a in grid[1]:"]


def expression(chance, depth=2, forms=(*FORMS, *COMPREHENSIONS)):
    text = chance.choice(chance.choice([ATOMS, FORKS, forms] if depth else [ATOMS]))
    if text in COMPREHENSIONS:
        forms = [each for each in FORMS if ":=" not in each]
    if 'f"' in text:  # which cannot be nested before Python 3.12
        forms = ["({} + {})"]
    return text.format(*(expression(chance, depth - 1, forms) for _ in range(3) if depth))


def block(chance, depth, in_loop=False):
    def inner(in_loop):
        return [f"    {line}" for line in block(chance, depth - 1, in_loop)]

    lines = []
    for _ in range(chance.randint(1, 3)):
        test = expression(chance, 1)
        match chance.randrange(12) if depth else chance.randrange(6, 12):
            case 0 | 1:
                lines += [
                    chance.choice(LOOPS),
                    "    if len(grid[1]) > 12: break",
                    *inner(True),
                    *["else:", *inner(in_loop)] * chance.randrange(2),
                ]
            case 2:
                lines += [f"if {test}:", *inner(in_loop), "else:", *inner(in_loop)]
            case 3:
                lines += [f"while warden.pick([0, 1]) and {test}:", *inner(True)]
            case 4:
                cases = ["case 0:", *inner(in_loop), "case int(b) if a:", *inner(in_loop)]
                lines += [f"match {test}:", *(f"    {line}" for line in cases)]
            case 5 if chance.random() < 0.3:
                lines += ["try:", *inner(in_loop), "finally:", "    a += 1"]
            case 6 if in_loop:
                lines.append(f"if {test}: {chance.choice(['break', 'continue'])}")
            case _:
                lines.append(chance.choice(SIMPLE).format(expression(chance), expression(chance)))
    return lines


def random_story(chance):
    lines = [*block(chance, 2), *block(chance, 1), f"return {expression(chance)} + {chance.choice(ATOMS)}"]
    body = "\n".join(f"    {line}" for line in lines)
    return HELPERS + OPENING + CLOSURE * ("bump" in body) + body


class Walker(Warden):
    """Plays one random run plainly, and notes each node with the facts before it and the choice made."""

    def __init__(self, story, chance):
        super().__init__(story)
        self.chance, self.events, self.news = chance, [], {}

    def _note(self, node, index):
        self.events.append((node, tuple(self.news.items()), index))
        self.news = {}
        if len(self.events) > 60:
            raise Stop
        return index

    def _draw(self, lot):
        return self._note(lot, self.chance.choices(range(lot.count), lot.odds)[0])

    def _choose(self, who, name, options):
        return self._note(Decision(who, name, options), self.chance.randrange(size_of(options)))

    def _learn(self, players, facts):
        for player in players:
            self.news[player] = (*self.news.get(player, ()), *facts.items())


def cause_of(error):
    """Python 3.11 may place an unbound variable on the line before."""
    place, kind = str(error).split(": ")[:2]
    return kind if kind in ("UnboundLocalError", "NameError") else (place, kind)


def agrees(story, chance, runs=25):
    """The graph is shared by all the runs, so a wrong merge shows in a later one."""
    graph = None
    for _ in range(runs):
        walker, failure = Walker(story, chance), None
        try:
            walker._note(End(walker.run()), None)
        except InputError as error:
            failure = cause_of(error)
        except Stop:
            walker.events[-1] = (*walker.events[-1][:2], None)
        try:
            graph = graph or StateGraph(story)
            state, told = graph.root
            for node, news, index in walker.events:
                assert repr((graph.node(state), told)) == repr((node, news))
                if index is not None:
                    state, told = graph.step(state, index)
        except InputError as error:
            assert cause_of(error) == failure
            if graph is None:  # every run fails before its first lot
                break
        else:
            assert failure is None
    return graph


@examples(30)
@given(st.integers(0, 2**32))
def test_random_stories_go_as_they_do_plainly(seed):
    chance = random.Random(seed)
    agrees(load(random_story(chance))[0], chance)


def whole(lines, opening="def story(warden):"):
    story = load(f"{HELPERS}\n{opening}\n    {lines}")[0]
    graph, state = agrees(story, random.Random(0)), 0
    while state < len(graph):
        graph.children(state)
        state += 1
    return graph


@pytest.mark.parametrize(
    ("lines", "states"),
    [
        ("for _ in range(30): dead = warden.pick(range(3))\n    return True", 31),
        ("return sum(warden.pick([0, 1]) for _ in range(20))", 210 + 21),
        ("return all(warden.ask(0, 'q', [0, 1]) for _ in range(20))", 22),
        ("for _ in range(10): draw(warden, 3)\n    return 1", 31),
        ("while warden.pick([0, 1]): pass\n    return 1", 2),
        ("s = set()\n    for _ in range(4): s.add(warden.pick([0, 8]))\n    return len(s)", 11),
        ("box = Box(0)\n    for _ in range(9): box.turn(warden)\n    return box.held", 27),
        ("c = Counter()\n    for _ in range(9): c[warden.pick([0])] += 1\n    return c[0]", 10),
        ("d = deque([0], 1)\n    for _ in range(9): d.append(warden.pick([0, 1]))\n    return d[0]", 19),
        ("x = warden.pick([1, True, 1.0, 1])\n    warden.pick([0])\n    return len(repr(x))", 7),
        ("ask = lambda: warden.ask(0, 'q', [0, 1])\n    for _ in range(9): ask()\n    return 1", 10),
    ],
)
def test_equal_states_are_merged(lines, states):
    graph = whole(lines)
    assert (len(graph), graph.note) == (states, None)


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ("return sum(map(warden.pick, [[0, 1]] * 2))", "cannot be paused"),
        ("g = (x for x in [1, 2]); warden.pick([0, 1]); return next(g)", "the type generator"),
        ("s = {1, 8}; s.add(warden.pick([0, 9])); return list(s)[0]", "a set whose order"),
        ("x = (1, []); return warden.pick([x, (1, [])]) is x", "with `is`"),
        ("x = warden.pick([0, 1]); warden.pick([0, 1]); return locals()['x']", "it uses locals"),
    ],
)
def test_what_is_not_understood_is_replayed_with_a_note(lines, why):
    note = whole(lines).note
    assert why in note
    assert f"line {len(HELPERS.splitlines()) + 3}:" in note


def test_a_large_list_is_shared_and_not_frozen_again():
    graph = whole(
        "pairs = []\n    for x in range(200): pairs.append((x, x % 2))\n    total = 0\n"
        "    for _ in range(3): total += warden.ask(0, 'q', pairs)[1]\n    return total"
    )
    asked = [node for node in map(graph.node, range(len(graph))) if isinstance(node, Decision)]
    assert len(asked) == 6
    assert len({id(node.options) for node in asked[1:]}) == 1


def test_nodes_choices_and_facts():
    graph = whole(
        "x = warden.pick('abc', [1, 0, '1/2'])\n    warden.tell([0, 1], x=x)\n"
        "    return warden.ask(1, 'q', [0.5, 2, 0.5])"
    )
    assert (graph.node(0), graph.choices(0)) == (Lot(3, (2, 0, 1)), [0, 2])
    state, told = graph.step(0, 2)
    assert told == ((0, (("x", "c"),)), (1, (("x", "c"),)))
    assert [graph.node(step.state) for step in graph.children(state)] == [End(Fraction(1, 2)), End(2)]


@pytest.mark.parametrize(
    "call",
    [
        "warden.shuffle([1])",
        "warden.pick([])",
        "warden.pick({1: 2})",
        "warden.ask(1.5, 'q', [1])",
        "warden.ask(0, 'q', [1, True])",
        "warden.tell(0, x=print)",
        "warden.pick([1], [1, 2])",
        "return",
    ],
)
def test_bad_calls_are_refused_in_the_plain_words(call):
    story = load(f"def story(warden):\n    warden.pick([0])\n    {call}\nguess = lambda me: 0")[0]
    with pytest.raises(InputError) as plain:
        Walker(story, random.Random(0)).run()
    with pytest.raises(InputError) as ours:
        StateGraph(story).children(0)
    assert str(ours.value) == str(plain.value)


def test_a_story_that_keeps_state_is_refused():
    with pytest.raises(InputError, match="keeps state"):
        story = load(
            f"{HELPERS}\ndef story(warden):\n    t = TABLE\n    t[0] += warden.pick([1])\n    return 1"
        )
        StateGraph(story[0]).children(0)

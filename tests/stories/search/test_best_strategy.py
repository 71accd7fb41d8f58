"""Each model and method of the search for a story, against trying every strategy."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from hypothesis import assume, given
from support.examples import examples
from support.stories import load, plain_value, sources

from hatlab.core.strategy import Strategy
from hatlab.search.evidence.bounds import bound_from
from hatlab.search.findings import SearchOptions
from hatlab.search.methods import annealing, branching, cadical, cpsat, relaxation
from hatlab.search.models import circuit
from hatlab.search.models.diagram import WON
from hatlab.search.search import Search
from hatlab.search.turns import Pace
from hatlab.stories.search.question import StoryQuestion
from hatlab.stories.search.solving import StorySolving
from hatlab.stories.search.unfolding import unfold

TIGER = """
def story(warden, *, horizon=2):
    rewards = {"ll": -2, "lt": -101, "gl": 9, "tt": -50, "gt": -100, "gg": 20}
    score, tiger = 0, warden.pick([0, 1])
    for left in reversed(range(horizon)):
        moves = [warden.ask(agent, "door", [None, 0, 1]) for agent in (0, 1)]
        met = "".join(sorted("l" if move is None else "gt"[move == tiger] for move in moves))
        score += rewards[met]
        if left and met != "ll":
            tiger = warden.pick([0, 1])
        for agent in (0, 1):
            if left and moves[agent] is None:
                warden.tell(agent, growl=warden.pick([tiger, 1 - tiger], [17, 3] if met == "ll" else None))
    return score
"""
TINY_HANABI = """
PAYOFFS = [
    [[[10, 0, 0], [4, 8, 4], [10, 0, 0]], [[0, 0, 10], [4, 8, 4], [0, 0, 10]]],
    [[[0, 0, 10], [4, 8, 4], [0, 0, 0]], [[10, 0, 0], [4, 8, 4], [10, 0, 0]]],
]
def story(warden):
    cards = warden.pick([0, 1]), warden.pick([0, 1])
    warden.tell(0, card=cards[0])
    first = warden.ask(0, "action", range(3))
    warden.tell(1, card=cards[1], saw=first)
    return PAYOFFS[cards[0]][cards[1]][first][warden.ask(1, "action", range(3))]
"""
FORGETS_FOR_A_PRICE = """
def story(warden):
    coin = warden.pick([0, 1])
    said = warden.ask(0, "say", ["nothing", coin])
    return 4 * (warden.ask(0, "coin", [0, 1]) == coin) - (said != "nothing")
"""
PENNIES = """
def story(warden):
    enemy = warden.worst([0, 1])
    return warden.ask(0, "side", [0, 1]) == enemy if warden.pick([0, 1], [1, 2]) else True
"""
SQUARE = """
def story(warden):
    x, y = warden.pick([0, 1]), warden.pick([0, 1])
    warden.tell(0, x=x), warden.tell(1, y=y)
    return (warden.ask(0, "a", [0, 1]) ^ warden.ask(1, "b", [0, 1]) == x & y) - SHIFT
"""
TANGLE = """
import random
def story(warden, *, seed=0):
    rules, past = random.Random(seed), []
    for who in [0, 1, rules.randrange(3)]:
        past.append(warden.worst([0, 1]) if rules.random() < 0.15 else warden.pick([0, 1], [1, 2]))
        shown = past[-1] if rules.random() < 0.7 else 0  # in the options, so it may be forgotten
        past.append(warden.ask(who, "q", [2, shown]))
    return random.Random(repr((seed, past))).randrange(-9, 9)
"""


def every_strategy(tree):
    return itertools.product(*(range(len(view.options)) for view in tree.views))


def small_question(source):
    tree = unfold(load(source)[0])
    assume(1 < math.prod(len(view.options) for view in tree.views) <= 800)
    return StoryQuestion(tree)


def searched(question, method):
    search = Search(question, random.Random(0), {method.run: Pace()})
    for _ in itertools.islice(search.steps(), 30 if method is annealing else None):
        pass
    return search.state


@examples(25)
@given(sources(most_steps=7))
def test_solve_finds_and_proves_the_best_of_all_strategies(source):
    question, story = small_question(source), load(source)[0]
    best = max(question.tree.value(each.__getitem__) for each in every_strategy(question.tree))
    found = StorySolving(story, SearchOptions(), tree_only=True).run(None)
    assert (found.lower, found.upper, found.upper_checked) == (best, best, True)
    assert plain_value(story, Strategy(found.strategy))[0] == best


def test_branching_is_exact_where_players_forget_and_scores_are_random():
    splits = 0
    for seed in range(25):
        question = StoryQuestion(tree := unfold(load(TANGLE, seed=seed)[0]))
        if len(tree.views) <= 8:
            best = max(tree.value(each.__getitem__) for each in every_strategy(tree))
            state, circuits = searched(question, branching), map(question.circuit, question.circuit_recipes())
            assert state.lower.value == best == bound_from(question, state.upper.evidence)
            assert all(each.value(each.outlook({})) >= best for each in circuits)
            splits += len(state.upper.evidence.get("splits", ()))
    assert splits > 25


@examples(30)
@given(sources(most_steps=7, hostile=False))
def test_every_model_gives_every_strategy_its_value(source):
    question = small_question(source)
    tree, diagram = question.tree, question.diagram()
    circuits = [*map(question.circuit, question.circuit_recipes())]
    free = min(each.value(each.outlook({})) for each in circuits)
    for choices in itertools.islice(every_strategy(tree), 0, None, 3):
        value, won = tree.value(choices.__getitem__), diagram.sure
        for at, odds in zip(diagram.roots, diagram.odds, strict=True):
            while at >= 0:
                at = diagram.nodes[at].children[choices[diagram.nodes[at].view]]
            won += odds * (at == WON)
        assert Fraction(won, diagram.total) == value <= free
        assert {each.value(each.outlook(dict(enumerate(choices)))) for each in circuits} == {value}


@examples(40)
@given(sources(most_steps=7))
def test_the_clauses_for_a_perfect_strategy_hold_just_when_there_is_one(source):
    from pysat.solvers import Cadical195

    question = small_question(source)
    tree, formula = question.tree, question.build({"model": "perfect"})
    exists = any(tree.value(each.__getitem__) == tree.most for each in every_strategy(tree))
    with Cadical195(bootstrap_with=formula.clauses) as solver:
        assert solver.solve() == exists
        assert not exists or question.score(formula.plan(set(solver.get_model())))[0] == tree.most


@pytest.mark.parametrize(
    ("source", "params", "best"),
    [
        (TIGER, {}, -4),
        (TIGER, {"horizon": 3}, Fraction("5.1908125")),
        (TINY_HANABI, {}, 10),
        (FORGETS_FOR_A_PRICE, {}, Fraction(7, 2)),
        (PENNIES, {}, Fraction(1, 3)),
        ("def story(warden): return warden.pick([-1, 0.5])", {}, Fraction(-1, 4)),
        ("def story(warden): return False", {}, 0),
    ],
    ids=["tiger 2", "tiger 3", "tiny hanabi", "imperfect recall", "enemy", "no players", "no lots"],
)
def test_known_values_are_proved(source, params, best):
    found = StorySolving(load(source, **params)[0], SearchOptions(), tree_only=True).run(None)
    assert (found.lower, found.upper, found.upper_checked) == (best, best, True)
    assert ("without dice" in " ".join(str(found).split())) == (source == PENNIES) != found.dice


@pytest.mark.parametrize("method", [annealing, branching, cadical, cpsat, relaxation])
def test_each_method_copes_with_scores_below_zero(method):
    question = StoryQuestion(unfold(load(SQUARE + "SHIFT = 5")[0]))
    state = searched(question, method)
    assert state.lower.value <= Fraction(-17, 4) <= state.upper.value
    assert method is relaxation or state.lower.value == Fraction(-17, 4)
    assert method in (annealing, relaxation) or state.closed
    assert method is cpsat or bound_from(question, state.upper.evidence) == state.upper.value


@pytest.mark.parametrize("shift", [0, Fraction(1, 3**50)], ids=["compiled", "too large to compile"])
def test_a_long_search_is_exact_too(monkeypatch, shift):
    monkeypatch.setattr(circuit, "_WORK_BEFORE_COMPILING", 0)
    source = SQUARE + f"from fractions import Fraction\nSHIFT = {shift!r}"
    state = searched(StoryQuestion(unfold(load(source)[0])), branching)
    assert state.lower.value == state.upper.value == Fraction(3, 4) - shift

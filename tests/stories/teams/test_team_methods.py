"""The methods on a team's graph of states, against trying every strategy on the tree."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.examples import examples, seeds
from support.stories import load, sources

from hatlab.runtime.errors import Declined, InputError
from hatlab.search.findings import Lower, SearchState
from hatlab.search.methods import branching
from hatlab.search.methods.breakout import BREAKOUT, Breakout
from hatlab.search.models.automorphisms import is_symmetry, symmetries
from hatlab.search.search import Search, ceiling
from hatlab.search.turns import Pace, to_the_end
from hatlab.stories.search.question import StoryQuestion
from hatlab.stories.search.unfolding import unfold
from hatlab.stories.teams import saved, sure
from hatlab.stories.teams.graph import expanded
from hatlab.stories.teams.occupancy import OccupancySearch
from hatlab.stories.teams.turns import process_of

# Its rules are a seeded function of the past, so players signal, forget nothing, and may end the run early.
RANDOM_TEAM = """
def story(warden, *, seed=0, order=(0, 1, 0), hostile=False):
    def rule(count, *about):
        return hash((seed, *about)) // 7 % count

    def draw(*about):
        odds = [1 + rule(3, *about), rule(3, 5, *about)]
        return warden.worst([0, 1]) if hostile else warden.pick([0, 1], odds)

    state, score = warden.worst([0, 1]) if hostile else warden.pick([0, 1], [2, 3]), 0
    for turn, who in enumerate(order):
        if rule(3, 0, turn):
            warden.tell(rule(2, 6, turn), hint=draw(1, state) * (state if hostile else 1))
        move = warden.ask(who, "move", [0, 1])
        score += rule(5, 2, turn, state, move) - 2
        if not rule(4, 7, turn, move):
            warden.tell(1 - who % 2, echo=0)
        if not rule(12, 3, turn, state, move):
            break
        state = rule(3, 4, turn, state, move)
    return score
"""

TIGERS = {
    "a running total, and named agents": """
def story(warden, *, horizon):
    total, tiger, left = 0, warden.pick("LR"), horizon
    while left:
        left -= 1
        moves = {name: warden.ask(name, "do", ["L", "R", "listen"]) for name in ("Ann", "Bob")}
        opened = [move for move in moves.values() if move != "listen"]
        if not opened:
            total -= 2
        elif len(opened) == 1:
            total += -101 if tiger in opened else 9
        else:
            total += -100 if opened[0] != opened[1] else -50 if tiger in opened else 20
        if opened:
            tiger = warden.pick("LR")
        for name in ("Bob", "Ann"):
            is_true = warden.pick([True, False], [0.5, 0.5] if opened else [0.85, 0.15])
            warden.tell(name, heard=tiger if is_true else "LR".replace(tiger, ""))
    return total
""",
    "each hears just before moving, and the rewards are listed": """
def reward(a, b, tiger):
    table = [[-2, -101, 9], [-101, -50, -100], [9, -100, 20]]
    return table[0 if a is None else 1 + (a != tiger)][0 if b is None else 1 + (b != tiger)]

def story(warden, *, horizon):
    rewards, tiger, quiet = [], warden.pick([0, 1]), False
    for step in range(horizon):
        moves = []
        for agent in (0, 1):
            if quiet:
                warden.tell(agent, growl=warden.pick([tiger, 1 - tiger], [17, 3]))
            elif step:
                warden.tell(agent, growl=warden.pick([0, 1]))
            moves.append(warden.ask(agent, f"door {step}", [None, 0, 1]))
        rewards.append(reward(*moves, tiger))
        quiet = moves == [None, None]
        if not quiet:
            tiger = warden.pick([0, 1])
    return sum(rewards)
""",
}


def graph_of(story, same_rule=False):
    """As a saved result would give it back."""
    graph = to_the_end(expanded(story, same_rule))
    return saved.read(saved.written(graph), graph.scored, same_rule)


def best_on_tree(story, same_rule=False):
    tree = unfold(story).under_one_rule() if same_rule else unfold(story)
    options = [range(len(view.options)) for view in tree.views]
    if math.prod(map(len, options)) <= 500:
        return max(tree.value(choices.__getitem__) for choices in itertools.product(*options))
    search = Search(StoryQuestion(tree), random.Random(0), {branching.run: Pace()})
    to_the_end(search.steps())
    assert search.state.proved
    return search.state.lower.value


def climbed(graph):
    first = Lower(*graph.tabled(lambda view: 0), "the first option")
    state = SearchState(first, ceiling(graph.scores[-1]), random=random.Random(0))
    to_the_end(sure.sure_wins(graph, state))
    assert graph.value_of(state.lower.plan) == state.lower.value
    assert saved.bound_from(graph, state.upper.evidence)[0] == state.upper.value
    return state


@pytest.fixture(params=["every run", "counterexamples", "symmetry"])
def one_method(request, monkeypatch):
    if request.param == "counterexamples":
        monkeypatch.setattr(sure, "_FEW_RUNS", -1)
        monkeypatch.setattr(sure, "_MOST_RUNS_TO_LIST", -1)
    elif request.param == "symmetry":
        decide = sure._Level._decide

        def breaking(self, clauses, _=()):
            found = to_the_end(symmetries([*clauses.says.values()], clauses.nogoods)) if clauses.says else ()
            return decide(self, clauses, found)

        monkeypatch.setattr(sure._Level, "_decide", breaking)


@pytest.mark.parametrize("same_rule", [False, True])
@pytest.mark.parametrize("seed", seeds(8, quick=3))
def test_the_ladder_finds_the_best_score_against_an_enemy(one_method, same_rule, seed):
    story, _ = load(RANDOM_TEAM, seed=seed, hostile=True)
    state = climbed(graph_of(story, same_rule))
    assert state.lower.value == state.upper.value == best_on_tree(story, same_rule)


@examples(60)
@given(sources(most_steps=6, dice=False), st.booleans(), st.booleans())
def test_any_story_is_scored_and_bounded_as_on_its_tree(source, all_hostile, same_rule):
    story, _ = load(source.replace("pick(range(2))", "worst(range(2))") if all_hostile else source)
    try:
        graph, best = graph_of(story, same_rule), best_on_tree(story, same_rule)
    except (Declined, InputError):
        assume(False)
    state = climbed(graph)
    assert state.lower.value <= best <= state.upper.value
    assert state.closed or (graph.has_chance and best < graph.scores[-1])
    try:
        search = OccupancySearch(process := to_the_end(process_of(graph)))
    except Declined:
        return
    search.sharpen(0)
    assert Fraction(to_the_end(search.bound()), process.scale) == best


@pytest.mark.parametrize("order", [(0, 1, 0), (0, 1, 0, 1), (0, 1, 2, 0), (1, 0, 0, 1)])
@pytest.mark.parametrize("seed", seeds(8, quick=3))
def test_each_pass_over_histories_bounds_the_best_and_the_last_finds_it(order, seed):
    story, _ = load(RANDOM_TEAM, seed=seed, order=order)
    graph, best = graph_of(story), best_on_tree(story)
    search = OccupancySearch(process := to_the_end(process_of(graph)))
    for turn in range(len(process.turns), -1, -1):
        search.sharpen(turn)
        bound, (worth, rules) = to_the_end(search.bound()), to_the_end(search.strategy())
        assert worth <= best * process.scale <= bound
        assert graph.played(to_the_end(search.choices(graph, rules)).__getitem__)[0] * process.scale == worth
    assert worth == bound


@pytest.mark.parametrize("spelling", TIGERS)
@pytest.mark.parametrize(
    ("horizon", "value"),
    [(3, "83053/16000"), pytest.param(5, "7.026450983203125", marks=pytest.mark.slow)],
)
def test_the_tiger_has_its_published_value_however_it_is_written(spelling, horizon, value):
    graph = graph_of(load(TIGERS[spelling], horizon=horizon)[0])
    assert saved.bound_from(graph, {"kind": "occupancy", "exact_from": 0})[0] == Fraction(value)


@pytest.mark.parametrize(
    "lines",
    [
        "warden.ask(coin, 'q', [0, 1])",  # who is asked
        "warden.ask(0, 'q', [coin, 2])",  # the options
        "warden.tell(1, last=coin)",  # a fact that passes for an answer
        "warden.tell(1, x=warden.worst([0, 1]))",
    ],
)
def test_the_search_of_histories_declines_what_it_does_not_cover(lines):
    story, _ = load(
        f"def story(warden):\n    coin = warden.pick([0, 1])\n    {lines}\n"
        "    return warden.ask(1, 'last', [0, 1]) == coin\n"
    )
    with pytest.raises(Declined):
        to_the_end(process_of(graph_of(story)))


@pytest.mark.parametrize(
    "line", ["warden.tell(0, x=warden.pick([1, True]))", "while warden.pick([0, 1]): pass"]
)
def test_a_graph_needs_facts_that_a_table_can_hold_and_runs_that_end(line):
    with pytest.raises(Declined):
        graph_of(load(f"def story(warden):\n    {line}\n    return warden.ask(0, 'q', [0, 1]) == 1\n")[0])


def test_local_search_avoids_every_nogood_just_when_that_can_be_done(monkeypatch):
    monkeypatch.setattr(BREAKOUT, "patience", math.inf)
    views, found = [range(1 + 3 * at, 4 + 3 * at) for at in range(5)], 0
    for seed in range(30):
        chance = random.Random(seed)
        nogoods = {(*chance.choices(range(1, 16), k=chance.choice([2, 2, 3])),) for _ in range(55)}
        solutions = [
            {*each} for each in itertools.product(*views) if not any(map({*each}.issuperset, nogoods))
        ]
        true = Breakout(views, nogoods, seed).search(10_000)
        assert true in solutions if solutions else true is None
        found += bool(solutions)
    assert 5 < found < 25


def test_the_symmetries_of_pigeons_in_holes_are_all_found():
    pigeons = [range(1 + 3 * at, 4 + 3 * at) for at in range(4)]
    nogoods = [pair for one, two in itertools.combinations(pigeons, 2) for pair in zip(one, two, strict=True)]
    found, group = to_the_end(symmetries(pigeons, nogoods)), [tuple(range(13))]
    for member in group:
        group += {tuple(image.get(at, at) for at in member) for image in found} - {*group}
    assert len(group) == math.factorial(4) * math.factorial(3)
    for wrong in [{1: 2, 2: 1}, {1: 4, 4: 1}, {1: 2}, {13: 14, 14: 13}]:
        assert not is_symmetry(wrong, pigeons, nogoods)

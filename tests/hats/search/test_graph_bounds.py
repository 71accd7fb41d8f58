"""The bounds that are for graphs alone, held to plain enumeration and to a solver."""

import itertools
import json
import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pysat.solvers import Cadical195

import hatlab
from hatlab import Game
from hatlab.hats.graphs import named_graph
from hatlab.hats.search.evidence.elimination import always_more_than, rules_out
from hatlab.hats.search.evidence.theorems import THEOREMS
from hatlab.hats.search.methods.constructions import on_cycles
from hatlab.hats.search.question import HatQuestion, on_graph


def solver_finds_a_win(question, conflicts):
    with Cadical195(next(question.models_to_refute()).formula.clauses) as solver:
        solver.conf_budget(conflicts)
        return solver.solve_limited()


def fewest_lost(front, back):
    """Over every strategy of the front, with the back playing its best on each of the front's deals."""
    behind = list(itertools.product(*map(range, back)))
    deals = list(itertools.product(*map(range, front)))

    def is_lost(deal, strategy):
        unsaved = [
            hats for hats, said in zip(behind, strategy, strict=True) if all(map(int.__ne__, deal, said))
        ]
        return all(any(all(map(int.__ne__, hats, said)) for hats in unsaved) for said in behind)

    strategies = itertools.product(deals, repeat=len(behind))
    return min(sum(is_lost(deal, strategy) for deal in deals) for strategy in strategies)


def fewest_by_the_argument(front, back):
    """The manual's argument, with no choice left out."""
    deals = list(itertools.product(*map(range, front)))
    family = {frozenset(deal for deal in deals if all(map(int.__ne__, deal, said))) for said in deals}
    for palette in back:
        choices = itertools.combinations_with_replacement(family, palette)
        family = {frozenset(d for d in deals if sum(d in lost for lost in sets) > 1) for sets in choices}
    return min(map(len, family))


@pytest.mark.parametrize("front", [(3,), (4,), (1, 3), (2, 3), (3, 3), (2, 2, 2)])
@pytest.mark.parametrize("back", [(1,), (2,), (3,), (4,), (2, 2), (3, 2), (2, 3), (2, 2, 3)])
def test_lost_sets_are_no_larger_than_the_best_strategy_makes_them(front, back):
    fewest, deals = fewest_by_the_argument(front, back), math.prod(front)
    assert [most for most in range(deals + 1) if always_more_than(most, front, back)] == list(range(fewest))
    if deals ** math.prod(back) < 2_000:
        assert fewest == fewest_lost(front, back) if len(back) == 1 else fewest <= fewest_lost(front, back)


@st.composite
def split_games(draw):
    """Sight of any kind, one-way too, that allows for a front and a back."""
    roles = ["front", "back", *draw(st.lists(st.sampled_from(["front", "back", "rest", "rest"]), max_size=3))]
    barred = {("front", "front"), ("back", "back"), ("rest", "back")}
    sight = [
        [
            q
            for q, seen in enumerate(roles)
            if p != q and (own, seen) not in barred and draw(st.integers(0, 5))
        ]
        for p, own in enumerate(roles)
    ]
    palettes = [draw(st.sampled_from([2, 3, 3, 4])) for _ in roles]
    assume(math.prod(palettes) <= 150)
    front, back = ([p for p, role in enumerate(roles) if role == side] for side in ("front", "back"))
    return Game(players=len(roles), colors_per_player=palettes, sight=sight), front, back


@given(split_games())
def test_no_elimination_rules_out_a_win_that_exists(split):
    game, front, back = split
    question = HatQuestion(game, "sure-win")
    assert not (rules_out(question, front, back) and solver_finds_a_win(question, 3_000))


@pytest.mark.parametrize(("name", "colors"), [("cycle:4", 3), ("windmill:3,2", 4), ("book:2,3", 4)])
def test_no_split_at_all_is_accepted_for_a_graph_that_wins(name, colors):
    question = on_graph(named_graph(name), colors)
    teams = [team for size in range(3) for team in itertools.product(range(-1, 6), repeat=size)]
    assert not any(rules_out(question, front, back) for front in teams for back in teams)


def test_an_elimination_is_saved_and_checked_again(tmp_path):
    path = tmp_path / "graph.json"
    found = hatlab.hat_number("g6:D]w", out=path)
    assert (found.lower, found.upper, found.upper_by) == (3, 3, "eliminating players (checked)")
    assert hatlab.verify(path).upper_verified
    record = json.loads(path.read_text())
    path.write_text(json.dumps(record | {"evidence": record["evidence"] | {"back": []}}))
    assert hatlab.verify(path).upper_verified is False


def test_the_theorem_on_cycles_needs_one_whole_ring():
    def applies(graph, colors=3):
        return THEOREMS["long-cycle"](on_graph(graph, colors)) is not None

    assert [n for n in range(3, 15) if applies(named_graph(f"cycle:{n}"))] == [7, 8, 10, 11, 13, 14]
    assert not applies(named_graph("cycle:7"), colors=2)
    assert not applies(((1, 2), (0, 2), (0, 1), (4, 6), (3, 5), (4, 6), (3, 5)))
    assert not applies(((1, 6), (0, 2), (1, 3, 4), (2, 4), (2, 3, 5), (4, 6), (0, 5)))
    assert not applies(tuple(tuple(sorted([(p + 1) % 7, (p + 2) % 7])) for p in range(7)))


@pytest.mark.parametrize("length", [6, 9, 12, 33])
def test_the_rule_for_cycles_always_wins(length):
    question = on_graph(named_graph(f"cycle:{length}"), 3)
    [found] = on_cycles(question, None)
    assert question.score(found.plan)[0] == 1

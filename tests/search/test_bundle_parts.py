"""The parts of check.py against the engines and the true optimum, on random tiny games and stories."""

import itertools
import json
import math
import random
from contextlib import closing, suppress

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.examples import examples
from support.games import games, tiny
from support.optimum import TooMany, optimum
from support.stories import load, sources

from hatlab import Game, InputError
from hatlab.hats.search.bundle.contents import _glossary
from hatlab.hats.search.bundle.parts.construction import CONSTRUCTIONS, RULES
from hatlab.hats.search.bundle.parts.large_games import score_by_totals
from hatlab.hats.search.bundle.parts.rules import CheckedQuestion, HatRules, graph_rules, score
from hatlab.hats.search.methods import sat
from hatlab.hats.search.models.symmetry import check_seats_alike
from hatlab.hats.search.question import HatQuestion, apply_theorems
from hatlab.hats.search.saved.records import write_functions, write_keys
from hatlab.hats.search.strategies.constructions import CONSTRUCTIONS as BUILDERS
from hatlab.hats.search.strategies.plans import construction_plan, score_plan, strategy_of
from hatlab.search.bundle.contents import Glossary
from hatlab.search.bundle.export import cnf_lines, inequality_lines
from hatlab.search.bundle.parts.verdict import bound_by
from hatlab.search.evidence.bounds import bound_from, formulas_in
from hatlab.search.evidence.proofs import hints_for
from hatlab.search.findings import Upper
from hatlab.search.methods import branching, cadical, relaxation
from hatlab.search.search import Search
from hatlab.search.turns import Pace
from hatlab.stories.search.bundle import contents  # noqa: F401  (it lists the parts for stories)
from hatlab.stories.search.bundle.parts.tree import TreeQuestion
from hatlab.stories.search.question import StoryQuestion
from hatlab.stories.search.saved import read_tree, written_tree
from hatlab.stories.search.table import spelled_views
from hatlab.stories.search.unfolding import unfold

SOME = examples(20)


def rules_of(game, same_rule=False):
    return HatRules(*json.loads(json.dumps([write_keys(game), write_functions(game)])), same_rule)


def evidence_of(question, methods, folder, glossary):
    """All that each method gives by itself, with its formulas written out."""
    found = []

    def watched(question, state):
        with closing(method(question, state)) as run:
            for finding in run:
                found.extend([finding.evidence] if isinstance(finding, Upper) and finding.evidence else [])
                yield finding

    for method in methods:  # noqa: B007
        list(itertools.islice(Search(question, random.Random(0), {watched: Pace()}).steps(), 8))
    for number, evidence in enumerate(found):
        for asked, formula, piece in formulas_in(question, evidence):
            piece["file"] = str(name := folder / f"{number}-{id(piece)}")
            if piece["kind"] == "proof":
                hints = hints_for(formula.clauses, formula.variables, piece["drat"])
                name.with_suffix(".hints").write_text("".join(hints))
                name.with_suffix(".cnf").write_text("".join(cnf_lines(formula, piece, glossary(asked))))
            else:
                name.with_suffix(".txt").write_text(
                    "".join(inequality_lines(formula, piece, glossary(asked)))
                )
    return found


@examples(10)
@given(tiny(), tiny(), st.sampled_from(["win", "expected-right"]), st.booleans(), st.data())
def test_evidence_for_a_game_gives_its_bound_and_no_false_one_under_other_rules(
    tmp_path_factory, game, other, goal, same_rule, data
):
    try:
        check_seats_alike(game)
    except InputError:
        same_rule = False
    if data.draw(st.booleans()):
        game = game.replace(won=lambda hats, made: random.Random(repr((hats, made))).random() < 0.4)
    question, folder = HatQuestion(game, goal, same_rule), tmp_path_factory.mktemp("formulas")
    found = evidence_of(question, [apply_theorems, relaxation.run, cadical.run], folder, _glossary)
    asked = game if goal == "win" else game.replace(won=None)
    for evidence in found:
        assert bound_by(CheckedQuestion(rules_of(asked, same_rule), goal), evidence) == bound_from(
            question, evidence
        )
    for key in other.given.keys() - {"players"}:
        with suppress(InputError, TooMany):
            changed = asked.replace(**{key: other.given[key]})
            best = optimum(changed, goal, most_plays=500)
            for evidence in found:
                with suppress(ValueError, LookupError):
                    assert bound_by(CheckedQuestion(rules_of(changed), goal), evidence) >= best


@pytest.mark.parametrize("method", [sat.plain, cadical.run])
def test_a_proof_with_several_guesses_holds_for_no_more_guesses(tmp_path, method):
    game = Game(players=3, colors_per_player=[3, 3, 3], guesses=[2, 2, 1], sight=[[1], [2], []])
    [evidence] = evidence_of(HatQuestion(game, "sure-win"), [method], tmp_path, _glossary)
    assert bound_by(CheckedQuestion(rules_of(game), "sure-win"), evidence) == 0
    for guesses in ([3, 2, 1], [2, 2, 2], 1):
        with pytest.raises((ValueError, LookupError)):
            bound_by(CheckedQuestion(rules_of(game.replace(guesses=guesses)), "sure-win"), evidence)


@SOME
@given(st.lists(st.sampled_from([2, 3, 3, 4]), min_size=2, max_size=4), st.randoms())
def test_a_sure_win_on_a_graph_is_ruled_out_as_the_engines_rule_it_out(tmp_path_factory, palettes, chance):
    seats = range(len(palettes))
    sight = [[q for q in seats if q != p and chance.random() < 0.6] for p in seats]
    game = Game(players=len(palettes), colors_per_player=palettes, sight=sight)
    question = HatQuestion(game, "sure-win")
    for evidence in evidence_of(
        question, [apply_theorems, cadical.run], tmp_path_factory.mktemp("graph"), _glossary
    ):
        assert bound_by(CheckedQuestion(rules_of(game), "sure-win"), evidence) == bound_from(
            question, evidence
        )


@SOME
@given(sources(most_steps=7))
def test_evidence_for_a_story_gives_its_bound(tmp_path_factory, source):
    tree = unfold(load(source)[0])
    assume(1 < math.prod(len(view.options) for view in tree.views) <= 800)
    written = json.loads(json.dumps(written_tree(type(tree)(spelled_views(tree.views), tree.nodes, True))))
    question, folder = StoryQuestion(read_tree(written, True)), tmp_path_factory.mktemp("story")
    if model := question.model():  # otherwise branching settles it before the solvers are asked
        assume(model.formula.costs and model.formula.value(0) == tree.most)
    for evidence in evidence_of(
        question,
        [branching.run, relaxation.run, cadical.run],
        folder,
        lambda asked: Glossary("", "{}".format, str),
    ):
        assert bound_by(TreeQuestion(written), evidence) == bound_from(question, evidence)


@given(
    games(most_players=4),
    st.sampled_from(["fixed-color", "modular-sums", "shared-sum", "announced-sum", "counted-wait"]),
)
def test_a_construction_is_scored_as_the_engines_score_it(game, name):
    CONSTRUCTIONS.update(BUILDERS)
    plan = construction_plan(name, [range(game.players)], 1)
    try:
        expected = score_plan(HatQuestion(game, "win"), plan)
    except InputError:
        assume(False)
    RULES[:] = [(plan, strategy_of(plan, game))]
    found = score(rules_of(game), plan)
    assert (found["win"], found["fewest-right"]) == expected


@pytest.mark.parametrize("passing", [False, True])
@pytest.mark.parametrize(
    ("name", "teams", "number"),
    [
        ("modular-sums", [[0, 1, 2, 3]], 1),
        ("modular-sums", [[4, 1, 2], [0, 3]], 2),
        ("shared-sum", [[0, 1], [3]], 0),
    ],
)
def test_bets_on_a_total_are_scored_as_if_every_deal_were_played(name, teams, number, passing):
    game = Game(players=5, colors=3, min_right=2, max_wrong=2, passing=passing)
    plan = construction_plan(name, teams, number)
    found = score_by_totals(rules_of(game), plan)
    assert (found["win"], found["fewest-right"]) == score_plan(HatQuestion(game, "win"), plan)
    assert found["expected-right"] == score_plan(HatQuestion(game, "expected-right"), plan)[0]
    with pytest.raises(ValueError, match="see each other"):
        score_by_totals(rules_of(game.replace(sight="line")), plan)


@pytest.mark.slow
def test_an_elimination_rules_out_four_colours_on_k33_and_not_three():
    def bound(colors, front):
        rules = graph_rules([[3, 4, 5]] * 3 + [[0, 1, 2]] * 3, [colors] * 6)
        evidence = {"kind": "elimination", "front": front, "back": [3, 4]}
        return bound_by(CheckedQuestion(rules, "sure-win"), evidence)

    assert bound(4, [0, 1, 2]) == 0
    with pytest.raises(ValueError, match="too few deals are lost"):
        bound(3, [0, 1, 2])
    with pytest.raises(ValueError, match="sees too much"):
        bound(4, [0, 1])

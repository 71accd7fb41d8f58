"""Dialogues with endless worlds, with values revealed, and with questions and claims."""

import itertools
import json
from operator import itemgetter

import pytest
from support.logicians import deduce

from hatlab import Agent, Dialogue, InputError, LimitError

ann = Agent("Ann", imagines=lambda w: [(w[0], b) for b in (w[0] - 1, w[0] + 1) if b > 0])
bob = Agent("Bob", imagines=lambda w: [(a, w[1]) for a in (w[1] - 1, w[1] + 1) if a > 0])
cat = Agent("Cat", itemgetter(0))


def test_the_sum_hats():
    result = deduce("sum-hats", why=True)
    assert result.answers == ((50, 20, 30),)
    assert "among the worlds tested" in str(result)
    others = {hats[:2] for hats in deduce("sum-hats", params={"number": 144, "passes": 5}).answers}
    assert others == {(32, 112), (36, 108), (54, 90), (64, 80), (108, 36)}


def test_the_wizards_leave_two_families_on_one_bus():
    result = deduce("wizards", params={"most": 15})
    assert (result.verdict, result.answers, result.survivors[-1]) == ("one", (12,), 2)
    assert result.examples == ((1, 3, 4, 4),)


@pytest.mark.parametrize("players", [3, 4])
def test_the_diners_keep_their_secret_from_each_but_not_from_both_neighbours(players):
    result = deduce("dining-cryptographers", why=True, params={"players": players})
    data = json.loads(json.dumps(result.to_dict()))
    assert list(data["claims"].values()) == [True, True, False]
    assert (data["evidence"][2]["fails_in"], data["evidence"][2]["world"][0]) == (2**players, "B")
    assert [bar.get_width() for bar in result.plot().axes[0].patches[3:]] == [0, 0, 2**players]


@pytest.mark.slow
def test_a_long_talk_reaches_far_beyond_the_worlds_tested():
    passes = [each.says(~each.knows()) for each in (ann, bob) * 100]
    result = deduce(Dialogue([(n, n + 1) for n in range(198, 204)], [*passes, ann.says(ann.knows())]))
    assert result.answers == ((200, 201), (201, 202))


@pytest.mark.slow
def test_common_knowledge_is_refuted_far_away_or_else_not_settled():
    def common(fact):
        return Dialogue([(5, 6)], [], claims={"it": Dialogue.common_knowledge(fact, [ann, bob])})

    assert deduce(common(lambda w: w[0] < 300)).claims == {"it": False}
    with pytest.raises(LimitError, match=r"the claim 'it': .*common knowledge.*no end"):
        deduce(common(lambda w: w[0] > 0))


def test_no_claim_is_judged_when_no_world_is_left():
    result = deduce(Dialogue([1], [lambda n: n > 1], claims={"it": lambda n: True}, ask=abs))
    assert (result.claims, result.answers, result.verdict) == ({"it": None}, (), "none")


@pytest.mark.parametrize(
    ("imagines", "error", "message"),
    [
        (lambda n: [n + 1], InputError, "reflexive: 0 does not list itself"),
        (lambda n: [0, 1] if n == 0 else [0], InputError, "reflexive: 1 does not list itself"),
        (lambda n: [n, n + 1], InputError, "symmetric: 0 lists 1, which"),
        (lambda n: [n - 1, n, n + 1], InputError, "transitive: -1 lists 0, which lists 1, but -1 does not"),
        (lambda n: n, InputError, "must be a list of worlds"),
        (lambda n: (1 // n for _ in "a"), InputError, "(?s)ZeroDivision.*The world: 0"),
        (lambda n: itertools.count(), LimitError, "finitely many"),
    ],
)
def test_what_is_imagined_is_checked(imagines, error, message):
    with pytest.raises(error, match=message):
        deduce(Dialogue([0], [Agent("Dan", imagines=imagines).knows()]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: deduce(Dialogue([(2, 3)], [~ann.knows(), cat.knows()])), "Cat only sees"),
        (lambda: deduce(Dialogue([(2, 3)], [cat.knows(), ~ann.knows()])), "Cat only sees"),
        (lambda: Agent("Dan"), "either sees or imagines"),
        (lambda: Agent("Dan", abs, imagines=abs), "not both"),
        (lambda: Agent.pooled(), "at least one agent"),
        (lambda: Dialogue.reveal(abs, to="Ann"), "unknown agent 'Ann'"),
        (lambda: ann.says(Dialogue.reveal(abs)), "a line of its own"),
        (lambda: Dialogue([1], [], ask=3), "ask: a statement, or a function"),
        (lambda: Dialogue([1], [], claims=[abs]), "claims must be written as"),
        (lambda: deduce(Dialogue([2], [], claims={"it": abs})), "came up in the claim 'it'"),
    ],
)
def test_mistakes(make, message):
    with pytest.raises(InputError, match=message):
        make()

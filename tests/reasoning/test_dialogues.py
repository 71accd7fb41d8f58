import itertools
import sys
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import pytest
from support.logicians import deduce

import hatlab
from hatlab import Agent, Dialogue, InputError, LimitError

EXAMPLES = Path(__file__).parents[2] / "examples"
ann, bob = AGENTS = Agent("Ann", itemgetter(0)), Agent("Bob", itemgetter(1))
NEIGHBOURS = [(a, b) for a in range(8) for b in range(8) if abs(a - b) == 1]


@pytest.mark.parametrize(
    ("puzzle", "survivors", "answer"),
    [("cheryl", (10, 5, 3, 1), ("July", 16)), ("sum-and-product", (2352, 1747, 145, 86, 1), (4, 13))],
)
def test_the_catalogue(puzzle, survivors, answer):
    result = deduce(puzzle)
    assert (result.survivors, result.answers, result.verdict) == (survivors, (answer,), "one")
    assert len(result.plot().axes) == 2


def test_two_numbers(cli):
    answer = cli(f"deduce '{EXAMPLES / 'two_numbers.py'}' --json").json
    assert (answer["answers"], len(answer["survivors"])) == ([[77, 84]], 16)


def test_sum_and_product_needs_sums_up_to_65():
    assert deduce("sum-and-product", params={"most": 65}).answers == ((4, 13),)
    assert deduce("sum-and-product", params={"most": 64}).impossible == 4


def test_an_impossible_statement_is_named_and_makes_nothing_true():
    result = deduce(Dialogue([(0, 0), (0, 1)], [bob.says(~bob.knows()), ann.says(ann.knows())]))
    assert (result.verdict, result.impossible, result.survivors, result.answers) == ("none", 1, (2, 0, 0), ())
    assert result.explained[0].why == (
        "If it were (0, 0), Bob would see 0, and would be left with no other possibility.",
        "So Bob would know the answer.",
        "That is why (0, 0) contradicts Bob's remark “Bob does not know”.",
    )
    assert "statement 1 cannot be true" in str(result)
    assert len(result.plot().axes) == 2


def test_a_speaker_knows_what_they_say_and_a_narrator_need_not():
    worlds = [(0, 0), (0, 1), (1, 1)]
    assert deduce(Dialogue(worlds, [ann.says(~bob.knows())])).answers == ((1, 1),)
    told = deduce(Dialogue(worlds, [~bob.knows()]))
    assert (told.verdict, told.answers) == ("many", ((0, 1), (1, 1)))


def test_common_knowledge_is_more_than_any_depth_of_knowing():
    def positive(world):
        return min(world) > 0

    nested = ann.knows(bob.knows(ann.knows(positive)))
    assert (6, 7) in deduce(Dialogue(NEIGHBOURS, [nested])).answers
    common = Dialogue.common_knowledge(positive, among=AGENTS)
    result = deduce(Dialogue(NEIGHBOURS, [common]))
    assert result.verdict == "none"
    assert result.explained[-1].why[-2].endswith("“positive” would be false.")
    assert deduce(Dialogue(NEIGHBOURS, [positive, common])).survivors == (14, 12, 12)


@dataclass
class Hand:
    cards: list


@pytest.mark.parametrize("wrap", [list, set, iter, dict.fromkeys, lambda cards: Hand(list(cards))])
def test_what_is_seen_is_compared_by_content(wrap):
    cat = Agent("Cat", lambda world: wrap(world["cards"]))
    worlds = [
        {"cards": [1], "up": 0},
        {"cards": [1], "up": 1},
        {"cards": [2], "up": 0},
        {"up": 0, "cards": [2]},
    ]
    result = deduce(Dialogue(worlds, [cat.says(cat.knows())]))
    assert (result.survivors, result.answers) == ((3, 1), (worlds[2],))


def test_a_fact_is_never_asked_about_a_world_that_is_gone():
    assert deduce(Dialogue(range(5), [lambda n: n > 0, lambda n: 4 % n == 0])).answers == (1, 2, 4)


def test_a_function_that_makes_a_dialogue_travels_to_the_worker():
    def dialogue(*, most=3):
        return Dialogue(range(most), [lambda n: n % 2 == 1])

    result = hatlab.deduce(dialogue, params={"most": 6})
    assert (result.answers, result.statements[0].text) == ((1, 3, 5), "`n % 2 == 1`")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Dialogue([], []), "at least one world"),
        (lambda: Dialogue(5, []), "worlds must be a list"),
        (lambda: Dialogue([1], ["Ann knows"]), "statement 1: a statement, or a function"),
        (lambda: ann.says(not ann.knows()), r"write &, \| and ~"),
        (lambda: ann.says(ann.knows), "needs its brackets"),
        (lambda: Agent("Cat", 3), "must be a function"),
        (lambda: Dialogue.common_knowledge(ann.knows(), among=["Cat"]), "unknown agent 'Cat'"),
        (lambda: deduce(Dialogue(NEIGHBOURS, [ann.knows(sum)])), "knows_value"),
        (lambda: deduce(Dialogue(NEIGHBOURS, [ann.knew(before=2)])), "has not come yet"),
        (lambda: deduce(Dialogue([0], [lambda n: 1 / n > 1])), r"(?s)line \d+: ZeroDivision.*The world: 0"),
    ],
)
def test_mistakes(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_endless_worlds_and_endless_nesting_are_refused():
    with pytest.raises(LimitError, match="too many worlds"):
        Dialogue(itertools.count(), [])
    said = ann.knows()
    for _ in range(5000):
        said = bob.knows(said)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)  # the decision diagrams of other tests raise it
    try:
        with pytest.raises(LimitError, match="nested too deeply"):
            deduce(Dialogue(NEIGHBOURS, [said]))
    finally:
        sys.setrecursionlimit(limit)


def test_a_reason_names_the_remark_and_what_was_ruled_out_before():
    reasons = {each.world: each.why for each in deduce("cheryl", why=True).explained}
    assert reasons["August", 15][-1].endswith("contradicts Albert's remark “Then I know too.”")
    assert all(line[0].isupper() and line.rstrip("”")[-1] == "." for why in reasons.values() for line in why)
    late = deduce(Dialogue(NEIGHBOURS, [ann.says(~ann.knows()), bob.says(~bob.knows())]), why=True)
    [why] = [each.why for each in late.explained if each.world == (2, 1)]
    assert "By then, Bob would have ruled out (0, 1) by statement 1." in why

"""The search of beliefs, against a plain search of views, and its evidence against both checkers."""

import contextlib
import copy
import io
import json
import random
from collections import defaultdict
from fractions import Fraction as F
from pathlib import Path

import pytest
from support.examples import seeds

import hatlab
from hatlab import InputError
from hatlab.commands.dispatch import answer
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.core.story import Story
from hatlab.core.strategy import Strategy
from hatlab.games.tables.scripts import guess_in
from hatlab.search.bundle.export import assemble
from hatlab.search.findings import SearchOptions
from hatlab.stories.beliefs import saved as saved_states
from hatlab.stories.beliefs.decisions import Branch, forks_of, plan_of
from hatlab.stories.beliefs.outline import Outline, as_tree
from hatlab.stories.replay import replay
from hatlab.stories.search.bundle.parts import beliefs, states
from hatlab.stories.search.saved import verify
from hatlab.stories.search.script import indented
from hatlab.stories.search.solving import StorySolving

SAMPLES = Path(__file__).parent / "samples"
CHECK_PY = {"__name__": "check"}
exec(assemble([states, beliefs], "", {}), CHECK_PY)


class Beliefs(StorySolving):
    suits_rules = False


def solved(story, **params):
    rules = open_puzzle(story).settle(Settings(params=params))[0]
    return Beliefs(rules, SearchOptions()).run(None)


def record_of(found):
    return json.loads(json.dumps({"format": 1} | found.to_record()))


def check_py_accepts(record):
    with contextlib.redirect_stdout(io.StringIO()):
        return CHECK_PY["check_states"](json.loads(json.dumps(record), parse_float=F))


def both_accept(record):
    verdict = verify(record)
    is_shown = bool(verdict.lower_verified and verdict.upper_verified)
    assert is_shown == check_py_accepts(record)
    return is_shown


def random_tables(seed):
    """A secret, some probes that may be noisy or end the story, and a last answer. Often it must be exact."""
    chance = random.Random(seed)
    secrets, probes, signs = chance.randint(2, 7), chance.randint(2, 3), chance.randint(2, 3)
    scores = chance.choice([[False, True], [0, 1, 2, 5], [-1, F(1, 2), 3]])
    is_naming, noise, moves, stops = (chance.random() < share for share in (0.6, 0.4, 0.3, 0.3))

    def effects(secret):
        return tuple(
            (
                chance.randrange(signs),
                chance.randrange(secrets) if moves else secret,
                chance.choice(scores) if stops and chance.random() < 0.2 else None,
            )
            for _ in range(1 + (noise and chance.random() < 0.4))
        )

    def payoff(secret, said):
        if is_naming:
            return chance.choice(scores[1:]) if secret == said else scores[0]
        return chance.choice(scores)

    return {
        "hostile": chance.random() < 0.5,
        "rounds": chance.randint(1, 3),
        "odds": tuple(chance.randint(1, 3) for _ in range(secrets)),
        "effect": tuple(tuple(effects(secret) for _ in range(probes)) for secret in range(secrets)),
        "pay": tuple(tuple(payoff(secret, said) for said in range(secrets)) for secret in range(secrets)),
    }


def probing(warden, *, hostile, rounds, odds, effect, pay):
    secret = warden.worst(range(len(odds))) if hostile else warden.pick(range(len(odds)), odds)
    for _ in range(rounds):
        ways = effect[secret][warden.ask("p", "probe", range(len(effect[0])))]
        sign, secret, score = warden.worst(ways) if hostile else warden.pick(ways)
        if score is not None:
            return score
        warden.tell("p", sign=sign)
    return pay[secret][warden.ask("p", "name", range(len(odds)))]


def best_by_recursion(hostile, rounds, odds, effect, pay):
    """Every option after every history, with no memo and no bound."""
    join = min if hostile else sum

    def worth(runs, left):
        if not left:
            return max(join(pay[at][said] * weight for at, weight in runs) for said in range(len(odds)))
        values = []
        for probe in range(len(effect[0])):
            ends, onward = [], defaultdict(list)
            for at, weight in runs:
                for sign, then, score in (ways := effect[at][probe]):
                    share = weight if hostile else weight / len(ways)
                    ends += [] if score is None else [score * share]
                    if score is None:
                        onward[sign].append((then, share))
            values.append(join([*ends, *(worth(each, left - 1) for each in onward.values())]))
        return max(values)

    return worth([(at, 1 if hostile else F(each, sum(odds))) for at, each in enumerate(odds)], rounds)


@pytest.mark.parametrize("batch", seeds(6, quick=1))
def test_random_stories_get_the_best_value_with_evidence(batch):
    for seed in range(25 * batch, 25 * batch + 25):
        params = random_tables(seed)
        solving = Beliefs(story := Story(probing, params=params), SearchOptions())
        found, best = solving.run(None), best_by_recursion(**params)
        assert found.lower == found.upper == best, seed
        record = record_of(found)
        assert both_accept(record), seed
        if found.plan["form"] == "decisions":
            assert replay(story, Strategy(guess_in([solving.script(found)]))).expected == best, seed
        if record["evidence"]["kind"] == "lost-beliefs" and best > solving._beliefs.floor.value:
            record["evidence"]["target"] = str(best)  # which can be reached, so no evidence may pass
            record["upper"] = str(max(each for each in found.instance.rules.scores if each < best))
            record["optimal"] = False
            assert not both_accept(record), seed


def ulam(warden, *, numbers=4, questions=5):
    secret, may_lie = warden.worst(range(numbers)), True
    for _ in range(questions):
        is_in = bool(warden.ask("seeker", "set", range(2**numbers)) >> secret & 1)
        lies = may_lie and warden.worst([False, True])
        may_lie = may_lie and not lies
        warden.tell("seeker", yes=is_in != lies)
    return warden.ask("seeker", "number", range(numbers)) == secret


def bottles(warden, *, bottles=17, testers=4):
    poisoned, dead = warden.worst(range(bottles)), 0
    for bottle in range(bottles):
        drinkers = warden.ask("king", "drinkers", range(2**testers))
        dead = drinkers if bottle == poisoned else dead
    warden.tell("king", dead=dead)
    return warden.ask("king", "bottle", range(bottles)) == poisoned


def fox(warden, *, holes=5, days=6):
    fox = warden.worst(range(holes))
    for _ in range(days):
        if warden.ask("farmer", "look", range(holes)) == fox:
            return True
        fox = warden.worst([hole for hole in (fox - 1, fox + 1) if 0 <= hole < holes])
    return False


def higher_or_lower(warden, *, numbers=15, hostile=True):
    secret = warden.worst(range(numbers)) if hostile else warden.pick(range(numbers))
    for guesses in range(1, 6):
        if (guess := warden.ask("seeker", "guess", range(numbers))) == secret:
            return -guesses
        warden.tell("seeker", higher=secret > guess)
    return -9


@pytest.mark.parametrize(
    ("story", "params", "value", "reason"),
    [
        ("eggs", {"floors": 10, "drops": 4}, 1, "the most"),
        (
            "eggs",
            {"floors": 11, "drops": 4},
            0,
            '12 possibilities for "answer", and all that is told of "broke"',
        ),
        ("twelve-coins", {"coins": 3, "weighings": 2}, 1, "the most"),
        ("twelve-coins", {"coins": 4, "weighings": 2}, 0, 'every first answer to "weigh"'),
        ("twelve-coins", {"coins": 5, "weighings": 2}, 0, "has only 9 outcomes"),
        ("spinning-table", {}, 1, "the most"),
        ("spinning-table", {"moves": 14}, 0, "trying every option"),
        ("spinning-table", {"cups": 3}, 0, "trying every option"),
        ("monty-hall", {}, F(2, 3), "counting"),
        (ulam, {}, 1, "the most"),
        (ulam, {"questions": 4}, 0, "can bring 20 outcomes"),
        (bottles, {"bottles": 8, "testers": 3}, 1, "the most"),
        (bottles, {"bottles": 9, "testers": 3}, 0, '"dead" has only 8 outcomes'),
        (fox, {}, 1, "the most"),
        (fox, {"days": 5}, 0, "trying every option"),
        (higher_or_lower, {}, -4, "has only 7 outcomes"),
        (higher_or_lower, {"numbers": 7, "hostile": False}, F(-17, 7), "trying every option"),
    ],
)
def test_known_values_and_their_reasons(story, params, value, reason):
    found = solved(story, **params)
    assert found.lower == found.upper == value
    assert reason in found.upper_by
    assert both_accept(record_of(found))


def test_a_sample_of_many_options_finds_a_strategy_and_a_small_file():
    found = solved("twelve-coins", coins=10)
    record = record_of(found)
    assert found.lower == 1
    assert record["states"]["part"]
    assert len(json.dumps(record)) < 30_000
    assert both_accept(record)
    record |= {
        "upper": "0",
        "optimal": False,
        "evidence": {"kind": "lost-beliefs", "target": "1", "beliefs": []},
    }
    assert not both_accept(record)


def test_hill_climbing_picks_out_the_few_options_that_matter():
    def dial(warden):
        at = warden.worst(range(1, 40))
        for _ in range(39):
            at = (at + warden.ask("p", "turn", range(100, 200))) % 40
            if not at:
                return True
        return False

    record = record_of(found := solved(dial))
    assert found.lower == 1
    assert len(record["states"]["part"]["only"]) < 4
    assert both_accept(record)
    assert Beliefs(Story(dial), SearchOptions()).believed(record).result.lower == 1


def test_a_large_graph_is_packed(monkeypatch):
    monkeypatch.setattr(saved_states, "_MOST_UNPACKED", 0)
    record = record_of(solved(fox, days=5))
    assert isinstance(record["states"]["graph"], str)
    assert both_accept(record)
    record["states"]["graph"] = record["states"]["graph"][8:]
    with pytest.raises(InputError, match="damaged"):
        verify(record)


def test_a_missing_belief_or_a_wrong_answer_fails():
    lost, won, odds = (
        record_of(each) for each in (solved(fox, days=5), solved(fox), solved("secretary", candidates=4))
    )
    for record in (lost, odds):
        for at in (0, -1):
            del (broken := copy.deepcopy(record))["evidence"]["beliefs"][at]
            assert not both_accept(broken)
    won["strategy"]["forks"][-1][0][3] = 0
    assert not both_accept(won)


def test_a_strategy_cannot_remember_old_options():
    def must_wait(warden):
        secret = warden.pick([1, 2])
        return not warden.ask("p", "wait", [0, secret]) and warden.ask("p", "name", [1, 2]) == secret

    def told_by_options(warden):
        secret = warden.pick([0, 1])
        return warden.ask("p", "name", [0, 1, 2 + secret]) == secret

    found = solved(must_wait)
    assert found.lower == found.upper == F(1, 2)
    assert verify(record_of(found)).upper_verified
    assert both_accept(record_of(found := solved(told_by_options)))
    assert found.lower == 1
    cheat = [(Branch((), "name", None, 1, None),), (Branch((), "name", None, 2, None),)]
    cheat += [(Branch((), "wait", (0, 1), 0, 0), Branch((), "wait", (0, 2), 0, 1))]
    with pytest.raises(InputError, match="cannot tell apart"):
        forks_of(plan_of("p", cheat))


def test_chance_with_an_enemy_goes_to_the_tree_and_prints_as_a_tree():
    def mixed(warden):
        side, heard = warden.worst([0, 1]), warden.pick([0, 1], [3, 1])
        warden.tell("p", sign=side ^ heard)
        return warden.ask("p", "side", [0, 1]) == side

    found = solved(mixed)
    assert (found.lower, found.upper, found.plan["form"]) == (F(3, 4), F(3, 4), "table")
    assert "if sign is 1: side 1" in str(found)


def test_what_repeats_is_folded_and_a_long_tree_is_cut():
    found = solved("eggs", floors=28, drops=7)
    lines = [*indented(as_tree(Outline(forks := forks_of(found.plan), "tester").top))]
    assert lines[:3] == [
        "tester: drop from 7",
        "    if broke: drop from 1",
        "        5 times over: if broke, answer 0, 1, ..., 4 in turn; "
        "otherwise drop from 2, 3, ..., 6 in turn",
    ]
    assert "    otherwise: drop from 13, and read on" in lines
    short = Outline(forks, "tester", 10)
    assert not short.is_whole
    assert len([*indented(as_tree(short.top))]) <= 12
    assert "look 1, 2, 3, 1, 2, 3" in str(solved(fox))


def test_the_plot_is_the_tree():
    texts = [text.get_text() for text in solved("monty-hall").plot().axes[0].texts]
    assert {"first 0", "if opened is 1", "final 2"} <= set(texts)


def test_a_start_is_scored_and_beaten():
    rules = Story(fox, params={"holes": 5, "days": 6})
    solving = Beliefs(rules, SearchOptions(), Strategy(lambda me: 2))
    assert solving.adopted(solving.start, None).value == 0
    assert solving.run(None).lower == 1


def test_a_saved_result_is_believed_only_for_its_own_story():
    def believed(record, **params):
        return Beliefs(Story(fox, params={"holes": 5} | params), SearchOptions()).believed(record)

    record = record_of(solved(fox, days=5))
    assert believed(record, days=5).result.upper == 0
    assert "another story" in believed(record, days=6).flaw
    on_tree = record_of(
        StorySolving(Story(fox, params={"holes": 3, "days": 2}), SearchOptions(), tree_only=True).run(None)
    )
    assert believed(on_tree, holes=3, days=2).result.lower == 1


@pytest.mark.parametrize("name", ["lost-beliefs", "odds"])
def test_the_samples_of_format_1_hold(name):
    assert both_accept(json.loads((SAMPLES / f"{name}.json").read_text()))


def test_check_takes_the_sample():
    assert hatlab.check("secretary", SAMPLES / "odds.json", params={"candidates": 4}).win == F(11, 24)


@pytest.mark.parametrize(
    ("puzzle", "params"), [("eggs", {"floors": 25, "eggs": 3, "drops": 5}), ("spinning-table", {})]
)
def test_the_catalogues_strategies(puzzle, params):
    assert answer("check", puzzle, params=params, strategy=None).win == 1


def test_the_fixed_plan_tells_every_false_coin_apart():
    from hatlab.catalogue.twelve_coins.fixed_plan import results

    assert len({tuple(results(coin, fault)) for coin in range(1, 13) for fault in ("heavy", "light")}) == 24

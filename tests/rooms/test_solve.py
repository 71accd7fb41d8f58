"""`solve` on a room: the command, the annealer against the prover, and the lower bound by brute force."""

import itertools
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest
from support.protocols import ready

from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.solve import designs, lower
from hatlab.rooms.solve.loop import ANNEAL, scratch_for
from hatlab.rooms.solve.results import exact_mean
from hatlab.rooms.solve.tidying import meanings, table_of
from hatlab.rooms.verdict import judge

SAMPLE = Path(__file__).parent / "samples" / "protocol.json"
RECKLESS = """
from hatlab import DECLARE, Prisoner

class Reckless(Prisoner):
    def visit(self, light, day, players):
        return DECLARE if day > 5 else light
"""


def answer(done):
    return json.loads(done.stdout)


@pytest.mark.parametrize(("players", "mean"), [(1, "1"), (2, "3"), (3, "11/2")])
def test_up_to_three_prisoners_reach_the_floor(cli, players, mean):
    found = answer(cli(f"solve bulb -n {players} --json"))
    assert (found["lower"], found["upper"], found["optimal"], found["estimate"]) == (mean, mean, True, None)


@pytest.mark.parametrize("file", ["best.py", "best.json"])
def test_what_is_written_is_a_protocol_with_that_mean(cli, file):
    cli(f"solve bulb -n 3 --out {file}")
    checked = answer(cli(f"check bulb {file} -n 3 --json"))
    assert (checked["safe"], checked["mean_exact"]) == (True, "11/2")
    assert "needs -n 3" in cli(f"check bulb {file} -n 4", status=2).stderr


def test_a_file_of_format_1_verifies(cli):
    verdict = answer(cli(f"verify {SAMPLE} --json"))
    assert verdict["lower_verified"] and verdict["upper_verified"]


def with_an_early_declaration(record):
    record["strategy"]["stages"][0]["rules"] = [[0, 0]]


@pytest.mark.parametrize(
    ("spoil", "bound"),
    [
        (lambda record: record.update(lower="10"), "lower"),
        (lambda record: record.update(upper="10"), "upper"),
        (lambda record: record.update(optimal=True), "upper"),
        (lambda record: record["room"].update(switches=2), "lower"),
        (lambda record: record["strategy"]["stages"][-1].update(rules=[]), "upper"),
        (with_an_early_declaration, "upper"),
    ],
)
def test_a_false_claim_fails(cli, spoil, bound):
    record = json.loads(SAMPLE.read_text())
    spoil(record)
    verdict = answer(cli("verify bad.json --json", files={"bad.json": json.dumps(record)}, status=1))
    assert verdict[f"{bound}_verified"] is False


def test_an_unsafe_start_is_refused(cli):
    done = cli("solve bulb -n 3 --start bad.py", files={"bad.py": RECKLESS}, status=2)
    assert "wrong declaration" in done.stderr


@pytest.mark.slow
def test_a_short_search_keeps_the_better_protocol_of_its_file(cli):
    found = answer(cli("solve bulb -n 4 --time-limit 1 --out a.json --json", {"a.json": SAMPLE.read_text()}))
    assert Fraction(found["lower"]) == Fraction(8907, 1000)
    assert Fraction(found["upper"]) <= Fraction(json.loads(SAMPLE.read_text())["upper"])


@pytest.mark.parametrize("name", ["collector", "snowball", "special-days"])
def test_a_protocol_as_a_table_is_safe_and_no_slower(name):
    prison, protocol = Prison(3), ready(name, 3)
    assert exact_mean(prison, table_of(protocol)) <= judge(protocol, 0).mean_exact


def test_a_collectors_memories_are_named_by_its_count():
    prison = Prison(4)
    names = map(str, meanings(prison, designs.collecting(prison).tidied(prison)).values())
    assert {"may not have been in", "knows of 2", "knows of 3"} <= set(names)


@pytest.mark.slow
@pytest.mark.parametrize(
    "prison",
    [
        Prison(3, clock=False),
        Prison(4),
        Prison(4, light="unknown"),
        Prison(3, light="unknown", switches=2, flips=1, clock=False),
        Prison(3, switches=2, flips=1),
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(4))
def test_the_annealer_scores_a_table_as_the_prover_does(prison, seed):
    """The annealer takes a stage to last any number of days, so with a clock it may declare later."""
    design = designs.with_tokens(prison, random.Random(seed))
    scratch = scratch_for(design.shape, len(design.table))
    arguments = design.table.copy(), design.table, 1e9, design.shape, scratch, 600, 0.3, 0.0, seed
    mean = ANNEAL.compiled_for(*arguments)(*arguments)
    exact = exact_mean(prison, design.tidied(prison))
    assert mean - (0.5 if prison.clock else 0.03) < exact < mean + 0.03


@pytest.mark.parametrize(("players", "mean"), [(3, "11/2"), (4, "2383877/221184"), (5, None)])
def test_flips_is_safe_and_ends_for_up_to_four(cli, players, mean):
    checked = answer(cli(f"check small-bulb flips -n {players} --json", status=0 if mean else 1))
    assert (checked["safe"], checked["mean_exact"]) == (True, mean)


def arrivals(order):
    """The days, from 0, on which the last two newcomers first came."""
    return sorted(order.index(who) for who in set(order))[-2:]


def played(players, manners, dice):
    """With perfect recall: the light after each order, and the orders whose last visitor is sure.

    Each day, newcomers flip the light (f), or it is reserved for those who know of all but one (r), or it is
    a random function of the view (?).
    """
    lights, sure, views = {(): False}, set(), {(): ((),) * players}
    for day, manner in enumerate(manners):
        alike = {}
        for order in itertools.product(range(players), repeat=day + 1):
            who, seen = order[-1], views[order[:-1]]
            view = (*seen[who], (day, lights[order[:-1]]))
            views[order] = (*seen[:who], view, *seen[who + 1 :])
            alike.setdefault((who, view), []).append(order)
        for (_, view), orders in alike.items():
            known = min(len(set(order)) for order in orders)
            ways = {"?": dice.random() < 0.5, "f": view[-1][1] ^ (len(view) == 1 and day > 0)}
            lights |= dict.fromkeys(orders, ways.get(manner, known >= players - 1))
            sure.update(orders if known == players else ())
    return lights, sure


@pytest.mark.parametrize("manners", ["ffrfrrr", "fffrrrr", "ffrrfrf", "ff??r?r", "ff?rr?r"])
def test_nobody_is_sure_before_the_waits_that_the_bound_counts(manners):
    lights, sure = played(4, manners, random.Random(0))
    shown = {(x, day): set() for x in range(4) for day in range(8)}
    for order, light in lights.items():
        for x in set(range(4)) - set(order) if len(set(order)) < 3 else ():
            shown[x, len(order)].add(light)
    for order in sure:
        t, u = arrivals(order)
        x, y, later = order[u], order[t], set(order[u:])
        nights = tuple(len(shown[x, night]) == 1 for night in range(u, -1, -1))
        waits = lower.needed(nights, u - t, set(order[t:u]) == {y})
        assert {(): True, (1,): len(later) > 1, (2,): bool(later - {x, y}), (1, 2): len(later) > 2}[waits]
    assert sure


def test_the_least_delay_is_that_of_the_best_choice_of_nights():
    days, cases = 6, {}
    for order in itertools.product(range(4), repeat=days):
        if len(set(order)) == 4:
            t, u = arrivals(order)
            case = t, u, len(set(order[t:u])) == 1
            cases[case] = cases.get(case, 0) + Fraction(1, 4**days)
    delays = [
        sum(
            chance * Fraction(4, 4 - barred)
            for (t, u, alone), chance in cases.items()
            for barred in lower.needed(nights[u::-1], u - t, alone)
        )
        for nights in itertools.product((False, True), repeat=days)
    ]
    assert lower.least_delay(4, days) == min(delays) > 0


def test_a_second_switch_leaves_only_the_floor():
    assert lower.lower_bound(Prison(4, switches=2))[0] == Fraction(25, 3)

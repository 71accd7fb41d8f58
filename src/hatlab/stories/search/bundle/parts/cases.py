"""Evidence by cases. Each fixes the answers at some views, and is bounded by letting players know more."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from hatlab.search.bundle.parts.verdict import EVIDENCE, require
from hatlab.stories.search.bundle.parts.tree import TreeQuestion

Fixed = dict[int, int]


def by_cases(story: TreeQuestion, evidence: Any) -> Fraction:
    """Case 0 holds every strategy. A split `[case, view]` replaces a case by one for each option there."""
    cases: dict[int, Fixed] = {0: {}}
    made = 1
    for case, view in evidence["splits"]:
        fixed = cases.pop(case)
        cases |= {made + option: fixed | {view: option} for option in range(story.options[view])}
        made += story.options[view]
    if evidence["recipe"]["model"] == "all-seeing":  # every player may act on the whole run so far
        return max(
            story.worth(
                lambda view, fixed=fixed: [fixed[view]] if view in fixed else range(story.options[view])
            )
            for fixed in cases.values()
        )
    base = {"losses": story.ceiling, "gains": story.floor}[evidence["recipe"]["model"]]
    best = best_responses(story, base, evidence["recipe"]["order"])
    return Fraction(base + Fraction(max(map(best, cases.values())), story.total))


def terms_of(story: TreeQuestion, base: Fraction, players: list[Any]) -> dict[Any, int]:
    """A sequence is one player's views and options on the way to a leaf. A strategy is worth `base`, plus
    the amount of each tuple of sequences that the players all follow."""
    terms: dict[Any, int] = defaultdict(int)
    arriving: dict[int, dict[Any, int]] = defaultdict(lambda: defaultdict(int))
    arriving[story.root][((),) * len(players)] = story.total
    for node in reversed(range(len(story.nodes))):
        kind, children, detail = story.nodes[node]
        require(kind != "enemy", "a story with an enemy has no sequences")
        for sequences, chance in arriving.pop(node, {}).items():
            if kind == "score":
                terms[sequences] += int(chance * (detail - base))
            elif kind == "chance":
                for child, odds in zip(children, detail, strict=True):
                    arriving[child][sequences] += chance * odds // sum(detail)
            elif len(set(children)) == 1:
                arriving[children[0]][sequences] += chance
            else:
                seat = players.index(story.asked_at[node])
                for option, child in enumerate(children):
                    longer = (*sequences[seat], (detail, option))
                    arriving[child][(*sequences[:seat], longer, *sequences[seat + 1 :])] += chance
    return {sequences: amount for sequences, amount in terms.items() if amount}


def best_responses(story: TreeQuestion, base: Fraction, order: list[int]) -> Callable[[Fixed], int]:
    """Each player in `order` responds best, knowing the sequences of those after them. That can only help.

    A plan is (an amount, the choices to come); a choice is a view, with a plan for some of its options.
    """
    players = story.players
    require(sorted(order) == list(range(len(players))), "the order does not list each player once")
    whole: list[Any] = [0, {}]
    for sequences, amount in terms_of(story, base, [players[p] for p in reversed(order)]).items():
        plan = whole
        for sequence in sequences:  # the last in order chooses first, and so knows least
            for view, option in sequence:
                plan = plan[1].setdefault(view, {}).setdefault(option, [0, {}])
        plan[0] += amount

    def best(plan: list[Any], fixed: Fixed) -> int:
        total: int = plan[0]
        for view, plans in plan[1].items():
            if view in fixed:
                total += best(plans[fixed[view]], fixed) if fixed[view] in plans else 0
            else:
                untried = [0] * (len(plans) < story.options[view])
                total += max([best(each, fixed) for each in plans.values()] + untried)
        return total

    return lambda fixed: best(whole, fixed)


EVIDENCE["cases"] = by_cases

"""Evidence by responses: two players move at once, and player 1 responds best to each way that 0 plays."""

from fractions import Fraction
from operator import add
from typing import Any

from hatlab.hats.search.bundle.parts.rules import CheckedQuestion
from hatlab.search.bundle.parts.verdict import EVIDENCE, require


def by_responses(question: CheckedQuestion, evidence: Any) -> Fraction:
    """`order` lists the hats that player 0 may see. `bounds[i]` is the most to be won where they see one of
    `order[i:]`. A whole is worth at most its parts, so later bounds cut short the check of earlier ones.
    """
    rules, order, bounds = question.rules, evidence["order"], [*evidence["bounds"], 0]
    fits = rules.players == 2 and rules.at_once and rules.sight == [[1], [0]] and rules.keys["hands"] is None
    require(fits and question.goal == "win" and not rules.same_rule, "the rules do not suit responses")
    require(
        sorted(order) == [*range(rules.palettes[1])] and len(bounds) == len(order) + 1, "a view is missed"
    )
    legal = {(p, hats[1 - p]): rules.moves(rules.view(p, hats, ())) for hats in question.odds for p in (0, 1)}
    moves, answers = (max(len(own) for (p, _), own in legal.items() if p == player) for player in (0, 1))
    own_hats = range(rules.palettes[0])

    def gain(hats: tuple[int, int], move: int, answer: int) -> int:
        if hats not in question.odds or move >= len(legal[0, hats[1]]) or answer >= len(legal[1, hats[0]]):
            return 0
        turn = (0, legal[0, hats[1]][move]), (1, legal[1, hats[0]][answer])
        return question.odds[hats] * rules.outcome(hats, (turn,))[0]

    def views_of_player_1(named: list[int]) -> list[list[int]]:
        plays = [(seen, move, answer) for seen in order for move in named for answer in range(answers)]
        return sorted([gain((hat, seen), move, answer) for seen, move, answer in plays] for hat in own_hats)

    # If swapping two moves only reorders player 1's views, moves can be renamed in order of their first use.
    swaps = [[{0: other, other: 0}.get(move, move) for move in range(moves)] for other in range(moves)]
    alike = all(views_of_player_1(swap) == views_of_player_1(swaps[0]) for swap in swaps)
    gains = [
        [[gain((hat, seen), move, a) for hat in own_hats for a in range(answers)] for move in range(moves)]
        for seen in order
    ]

    def beats(bound: int, place: int, sums: list[int], used: int) -> bool:
        """`sums` has, for each view and answer of player 1, what is won against the moves chosen so far."""
        for move, more in enumerate(gains[place][: used + 1 if alike else moves]):
            now = list(map(add, sums, more))
            best = sum(map(max, zip(*[iter(now)] * answers, strict=True)))
            if best + bounds[place + 1] > bound and (
                place + 1 == len(order) or beats(bound, place + 1, now, max(used, move + 1))
            ):
                return True
        return False

    for place in reversed(range(len(order))):
        beaten = beats(bounds[place], place, [0] * len(own_hats) * answers, 0)
        require(not beaten, f"some strategy beats the bound at place {place}")
    return Fraction(bounds[0], sum(question.odds.values()))


EVIDENCE["responses"] = by_responses

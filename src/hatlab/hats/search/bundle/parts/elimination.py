"""Evidence by elimination: some players of a graph are right so seldom that the local lemma applies."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from hatlab.hats.search.bundle.parts.rules import CheckedQuestion
from hatlab.hats.search.bundle.parts.theorems import independence_polynomial, links_of
from hatlab.search.bundle.parts.verdict import EVIDENCE, require, trust


def by_elimination(question: CheckedQuestion, evidence: Any) -> Fraction:
    """Nobody in the front sees another, and only the front sees the back. Fix the hats of the rest. Call a
    deal of the front lost if, with some hats for the back, all of both are wrong. A back player has a lost
    set for each of their colours, and can save only the deals that are in just one. Trying every way shows
    how many deals stay lost. Front and back then count as one player, with at most the remaining luck, and
    Shearer's form of the local lemma gives a deal in which all are wrong."""
    rules, front, back = question.rules, evidence["front"], evidence["back"]
    team = {*front, *back}
    require(question.goal == "sure-win" and rules.is_graph_game(), "this is no sure win on a graph")
    require(rules.one_guess, "elimination allows for one guess each")
    require(len(team.intersection(rules.seats)) == len(front) + len(back), "the players are not distinct")
    for p in rules.seats:
        require({*rules.sight[p]}.isdisjoint(front if p in front else back), f"player {p} sees too much")
    trust("Shearer's form of the local lemma, with the front and the back as one player (README.md)")
    links, rest = links_of(rules), frozenset(rules.seats) - team
    polynomial = independence_polynomial(links, [Fraction(1, size) for size in rules.palettes])
    luck_to_spare = polynomial(rest) / polynomial(frozenset(p for p in rest if not links[p] & team))
    deals = list(itertools.product(*(range(rules.palettes[p]) for p in front)))
    too_few = math.floor(len(deals) * (1 - luck_to_spare))
    require(not can_lose_only(too_few, deals, [rules.palettes[p] for p in back]), "too few deals are lost")
    return Fraction(0)


def can_lose_only(most: int, deals: list[tuple[int, ...]], back: list[int]) -> bool:
    """A set of the front's deals is held as bits. At first there is one for each way that they can guess."""
    wrong = ([all(a != b for a, b in zip(deal, guess, strict=True)) for deal in deals] for guess in deals)
    family = {sum(is_lost << at for at, is_lost in enumerate(each)) for each in wrong}
    for palette in back[:-1]:
        least: list[int] = []  # a set that holds another is never the better choice
        for lost in sorted(family, key=int.bit_count):
            least += [lost] * all(other & ~lost for other in least)
        family = set(in_two(least, 0, palette, 0, 0, len(deals), palette * len(deals)))
    ordered = sorted(family, key=int.bit_count)
    if not back:
        return ordered[0].bit_count() <= most
    room, tried = len(deals) + (back[-1] - 1) * most, set[int]()  # their sizes cannot add up to more
    for at, first in enumerate(ordered):
        if first not in tried and first.bit_count() * back[-1] <= room:
            tried |= renamings(first, deals)  # renaming the front's colours leaves the family as it was
            for _ in in_two(ordered, at, back[-1] - 1, first, 0, most, room - first.bit_count()):
                return True
    return False


def in_two(
    family: list[int], start: int, count: int, once: int, twice: int, most: int, room: int
) -> Iterator[int]:
    """The deals that are in two sets, for each way to choose `count` more. Small sets come first."""
    if count == 0:
        yield twice
        return
    for at in range(start, len(family)):
        if (size := family[at].bit_count()) * count > room:
            return
        if (more := twice | once & family[at]).bit_count() <= most:
            yield from in_two(family, at, count - 1, once | family[at], more, most, room - size)


def renamings(lost: int, deals: list[tuple[int, ...]]) -> set[int]:
    """All that a set becomes, as neighbouring colours of one player after another are swapped."""
    place = {deal: at for at, deal in enumerate(deals)}
    swaps = [
        [1 << place[(*d[:seat], {c: c + 1, c + 1: c}.get(d[seat], d[seat]), *d[seat + 1 :])] for d in deals]
        for seat, last in enumerate(deals[-1])
        for c in range(last)
    ]
    found, waiting = {lost}, [lost]
    while waiting:
        each = waiting.pop()
        members = [at for at in range(len(deals)) if each >> at & 1]
        waiting += (new := {sum([swap[at] for at in members]) for swap in swaps} - found)
        found |= new
    return found


EVIDENCE["elimination"] = by_elimination

"""Evidence by slices: where one wrong guess loses, no set of more than `most` deals can be won."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from hatlab.hats.search.bundle.parts.rules import CheckedQuestion
from hatlab.search.bundle.parts.verdict import EVIDENCE, require


def by_slices(question: CheckedQuestion, evidence: Any) -> Fraction:
    """A slice is the deals in which the player with the most colours wears one of them. Whoever is right in a
    won deal is wrong in any other hat. So if each other player could change hats and still win, the deal is
    *uncalled*, and is lost in all other slices. Renaming colours and seats keeps the game, so slices may go
    from the fullest down, and the first need take only one set of each shape. Sets are held as bits.
    """
    rules, (*palettes, slices) = question.rules, sorted(question.rules.palettes)
    fair = rules.fair and all(rules.weights) and question.goal == "win"
    open_view = all(len(seen) == rules.players - 1 for seen in rules.sight)
    one_wrong_loses = rules.at_once and rules.one_guess and rules.max_wrong == 0 < rules.min_right
    require(fair and open_view and one_wrong_loses and math.prod(palettes) <= 27, "the rules have no slices")
    deals = {hats: 1 << at for at, hats in enumerate(itertools.product(*map(range, palettes)))}
    beside = {
        bit: [
            sum(deals[(*hats[:p], hat, *hats[p + 1 :])] for hat in range(palette)) - bit
            for p, palette in enumerate(palettes)
        ]
        for hats, bit in deals.items()
    }

    def uncalled(won: int, among: list[int]) -> Iterator[int]:
        return (bit for bit in among if bit & won and all(map(won.__and__, beside[bit])))

    def fills(left: int, needed: int, last: int, free: list[int], taken: int) -> bool:
        """Whether `left` slices can add `needed` deals to the `last` one's. Earlier ones win the `taken`."""
        barred = sum(uncalled(last, free))
        free = [bit for bit in free if not bit & barred]
        if needed <= 0 or left == 0:
            return needed <= 0
        shared = [bit for bit in free if bit & taken]
        return any(
            not any(uncalled(won, shared)) and fills(left - 1, needed - size, won, free, taken | won)
            for size in range(-(-needed // left), min(last.bit_count(), len(free)) + 1)
            for won in map(sum, itertools.combinations(free, size))
        )

    target = evidence["most"] + 1
    for won in shapes(palettes, deals, least=-(-target // slices)):
        beaten = fills(slices - 1, target - won.bit_count(), won, list(beside), won)
        require(not beaten, f"some strategy wins {target} deals")
    return Fraction(evidence["most"], slices * len(deals))


def shapes(palettes: list[int], deals: dict[tuple[int, ...], int], least: int) -> Iterator[int]:
    """One set of each shape with `least` deals or more. Each is a larger shape, less one deal."""
    renamings = [
        (seats, colors)
        for seats in itertools.permutations(range(len(palettes)))
        if [palettes[p] for p in seats] == palettes
        for colors in itertools.product(*(itertools.permutations(range(size)) for size in palettes))
    ]
    images = {
        bit: [deals[tuple(colors[p][hats[p]] for p in seats)] for seats, colors in renamings]
        for hats, bit in deals.items()
    }
    seen, lacks = bytearray(1 << len(deals)), [0] * (least <= len(deals))
    for lack in lacks:
        yield len(seen) - 1 - lack
        for more in (lack | bit for bit in images if len(deals) - lack.bit_count() > least):
            if more != lack and not seen[more]:
                lacks.append(more)
                for image in map(sum, zip(*(images[bit] for bit in images if bit & more), strict=True)):
                    seen[image] = 1


EVIDENCE["slices"] = by_slices

"""Four cards in a row name the fifth.

An assistant is dealt five cards, hides one, and lays the other four in a row. The magician sees the
row, and must name the hidden card.

Source: William Fitch Cheney's trick, first printed in Wallace Lee's "Math Miracles".
"""

from bisect import bisect
from functools import cache
from itertools import permutations
from math import comb

from hatlab import Warden


def story(warden: Warden, *, deck: int = 52, size: int = 5) -> bool:
    deal = warden.pick(range(comb(deck, size)))
    hand = hand_of(deal, deck, size)
    warden.tell("assistant", hand=hand)
    hidden = warden.ask("assistant", "hidden", hand)
    hand.remove(hidden)
    warden.tell("magician", row=warden.ask("assistant", "row", permutations(hand)))
    return warden.ask("magician", "card", range(deck)) == hidden


def hand_of(deal: int, deck: int, size: int) -> list[int]:
    """Hands are numbered, since a list of them all would take 200 MB."""
    hand = []
    for below in hands_below(deck, size):
        hand.append(highest := bisect(below, deal) - 1)
        deal -= below[highest]
    return hand[::-1]


@cache
def hands_below(deck: int, size: int) -> list[list[int]]:
    """How many hands lie wholly below each card, for each size from this one down."""
    return [[comb(card, cards) for card in range(deck)] for cards in range(size, 0, -1)]

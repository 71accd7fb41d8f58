"""Worlds and views are compared by content."""

from collections import deque
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from functools import cached_property, partial
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from hatlab import Agent, Dialogue, InputError
from hatlab.reasoning.announcements import eliminate


class Card:
    def __init__(self, rank):
        self.rank = rank

    def total(self):
        return self.rank

    @cached_property
    def double(self):
        return 2 * self.rank


class Slotted:
    __slots__ = ("rank",)

    def __init__(self, rank):
        self.rank = rank


class ByRank:
    def __init__(self, rank):
        self.rank, self.serial = rank, object()

    def __eq__(self, other):
        return self.rank == other.rank


@dataclass(frozen=True)
class Hand:
    card: object


class Door:
    pass


Suit = Enum("Suit", "A B C")
TOKENS = [object(), object(), object()]


def knows(worlds, sees, about):
    claims = {"it": Agent("Ann", sees).knows_value(about)}
    return eliminate(Dialogue(worlds, [], claims=claims), "test", False).claims["it"]


@pytest.mark.parametrize(
    "make",
    [
        Card,
        Slotted,
        ByRank,
        lambda n: Hand(Card(n)),
        lambda n: [(Card(n),)],
        lambda n: {Card(n): 1},
        lambda n: {Card(0) for _ in range(n + 1)},
        lambda n: deque([Card(n)]),
        lambda n: SimpleNamespace(card=Card(n)),
        lambda n: (n, float("nan"), Decimal("nan"), np.array([np.nan])),
        lambda n: lambda: n,
        lambda n: partial(max, n),
        lambda n: Card(n).total,
        lambda n: Suit(n + 1),
        TOKENS.__getitem__,
    ],
)
def test_a_card_tells_its_own_rank_and_no_more(make):
    deals = [(make(a), make(b), a, b) for a, b in permutations(range(3), 2)]
    assert knows(deals, lambda deal: deal[0], lambda deal: deal[2])
    assert not knows(deals, lambda deal: deal[0], lambda deal: deal[3])
    assert not knows(deals, lambda deal: (card for card in deal[:1]), lambda deal: deal[3])


def test_a_cached_value_is_no_part_of_a_card():
    deals = [(Card(1), 0), (Card(1), 1)]
    assert deals[0][0].double == 2
    assert not knows(deals, lambda deal: deal[0], lambda deal: deal[1])


@pytest.mark.parametrize(
    "sees",
    [
        lambda w: w.total,
        lambda w: (1, [w.total]),
        lambda w: w.rank.bit_length,
        lambda w: sum,
        lambda w: lambda: 1,
    ],
)
def test_a_forgotten_call_is_refused(sees):
    with pytest.raises(InputError, match="itself, and not its value"):
        knows([Card(1), Card(2)], sees, Card.total)


def test_worlds_that_cannot_be_compared_are_refused():
    loop = Card(0)
    loop.rank = [loop]
    for worlds, cause in [
        ([(1, map(int, "12"))], "only once"),
        ([loop], "contains itself"),
        ([Door(), Door()], "no attributes"),
    ]:
        with pytest.raises(InputError, match=cause):
            knows(worlds, id, id)


def test_a_plain_object_is_shown_by_its_attributes():
    assert "(Card(rank=1), 2)" in str(eliminate(Dialogue([(Card(1), 2)], []), "test", False))

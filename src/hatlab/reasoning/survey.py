"""Perfect logicians on every deal at once: how often anyone knows, how soon, and who.

Histories can be as many as deals, so they are not listed. Instead the indistinguishability relation is a
decision diagram over two copies of the hats, which holds the pairs of deals that have looked the same in
public so far. A player is unsure in a deal if it is paired with one that shows them the same hats and gives
them another colour.
"""

import itertools
from collections.abc import Iterator
from itertools import islice

from oxidd.util import BooleanOperator

from hatlab.hats.symbolic.deals import Deals
from hatlab.reasoning.results import DealRow, DealSurvey, FirstWord, PlayerOdds, Share
from hatlab.reasoning.stages import MOST_LISTED, each_deal
from hatlab.runtime import progress
from hatlab.symbolic.space import Condition

_SMALL_NODES_PER_HAT = 40


def survey(deals: Deals, name: str) -> DealSurvey:
    game, space = deals.game, deals.space
    every_step = speakers(deals)
    steps = list(islice(every_step, game.timetable.length))
    one_round_more = islice(every_step, game.timetable.turns_in_a_round)
    settled = not any(speaks.satisfiable() for step in one_round_more for speaks in step.values())

    def share(condition: Condition) -> Share:
        return Share(deals.count(condition), deals.chance(condition), deals.example(condition))

    knows, leads = [space.false] * game.players, [space.false] * game.players
    quiet, first = deals.possible, []
    for step, speaking in enumerate(steps):
        for player, speaks in speaking.items():
            knows[player] |= speaks
            leads[player] |= speaks & quiet
        if (broken := quiet & space.any_of(speaking.values())).satisfiable():
            first.append(FirstWord(game.timetable.round_of(step), game.timetable.owner(step), share(broken)))
            quiet &= ~broken
    count = deals.count(deals.possible)
    return DealSurvey(
        puzzle=name,
        colors=game.color_names,
        turns=game.turns,
        rounds=game.rounds,
        deals=count,
        everybody=share(space.all_of(knows)),
        nobody=share(quiet),
        first=tuple(first),
        players=tuple(PlayerOdds(*map(deals.chance, both)) for both in zip(knows, leads, strict=True)),
        settled=settled,
        by_deal=_by_deal(deals, steps) if count <= MOST_LISTED else None,
    )


def _by_deal(deals: Deals, steps: list[dict[int, Condition]]) -> tuple[DealRow, ...]:
    rounds: dict[tuple[int, ...], dict[int, int]] = {hats: {} for hats in each_deal(deals, deals.possible)}
    for step, speaking in enumerate(steps):
        for player, speaks in speaking.items():
            for hats in each_deal(deals, speaks):
                rounds[hats][player] = deals.game.timetable.round_of(step)
    players = range(deals.game.players)
    return tuple(DealRow(hats, tuple(map(rounds[hats].get, players))) for hats in sorted(rounds))


def speakers(deals: Deals) -> Iterator[dict[int, Condition]]:
    """For each step, the deals in which each player asked names their colour in it.

    It goes on past the game's last round, and ends after a round that is silent in every deal.
    """
    game, pairs = deals.game, _Pairs(deals)
    silent = [deals.possible] * game.players
    for first in itertools.count(0, game.timetable.turns_in_a_round):
        progress.step(f"Reasoning about every deal in round {game.timetable.round_of(first)}")
        before = list(silent)
        for step in range(first, first + game.timetable.turns_in_a_round):
            deals.space.keep_time()
            speaking = {
                player: silent[player] & ~pairs.unsure(player) for player in game.timetable.called(step)
            }
            yield speaking
            for player, speaks in speaking.items():
                silent[player] &= ~speaks
                pairs.hear(player, speaks)
        if silent == before:
            return


class _Pairs:
    def __init__(self, deals: Deals) -> None:
        game, space = deals.game, deals.space
        self._space = space
        twins = [space.draw(hat.group, hat.size) for hat in deals.draws]
        copies = list(zip(deals.draws, twins, strict=True))
        self._to_twin = Condition.make_substitution(
            [(hat.level + offset, bit) for hat, twin in copies for offset, bit in enumerate(twin.bits)]
        )
        self._twin_bits = space.all_of(bit for twin in twins for bit in twin.bits)
        self._same_hat = [
            space.any_of(hat.shows(color) & twin.shows(color) for color in range(hat.size))
            for hat, twin in copies
        ]
        self._doubts = [
            space.all_of([~self._same_hat[player], *(self._same_hat[seen] for seen in game.seen_by(player))])
            for player in range(game.players)
        ]
        self._alike = self._worth_keeping(game.colors) & deals.possible & self._twin(deals.possible)
        for hand in sorted(deals.hands, key=space.depth, reverse=True):
            self._alike &= hand.equiv(self._twin(hand))

    def unsure(self, player: int) -> Condition:
        return self._alike.apply_exists(BooleanOperator.AND, self._doubts[player], self._twin_bits)

    def hear(self, player: int, speaks: Condition) -> None:
        """Keep the pairs in which the player is silent twice, or names the same colour twice."""
        if speaks.satisfiable():
            too = self._twin(speaks)
            self._alike = speaks.ite(self._alike & too & self._same_hat[player], self._alike & ~too)

    def _twin(self, condition: Condition) -> Condition:
        return condition.substitute(self._to_twin)

    def _worth_keeping(self, colors: int) -> Condition:
        """Only pairs that leave someone in doubt matter. Where all see all, those are very few."""
        union = self._space.false
        for doubt in self._doubts:
            union |= doubt
            if union.node_count() > _SMALL_NODES_PER_HAT * colors * len(self._doubts):
                return self._space.true
        return union

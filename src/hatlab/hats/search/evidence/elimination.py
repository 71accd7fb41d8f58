"""Ruling out a sure win on a graph, by treating some players as one and applying the local lemma.

Those players are a *front*, in which nobody sees another, and a *back*, which only the front sees. An
exhaustive search shows that, however they play, more than a certain share of the front's deals are *lost*:
some hats for the back make them all wrong. So together they are like one player who is seldom right. If that
is seldom enough, the local lemma gives a deal in which everyone is wrong.

A set of the front's deals is held as the bits of a number.
"""

import bisect
import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from hatlab.hats.rules.game import Game
from hatlab.hats.search.evidence.local_lemma import luck_to_spare
from hatlab.hats.search.problem import Problem
from hatlab.runtime.errors import LimitError
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Findings, SearchState, Upper

FRONT_DEALS = Limit("deals of the front in an elimination", 256)
STEPS = Limit("sets compared in an elimination", 12_000_000)

Palettes = tuple[int, ...]

_MOST_PLAYERS = 12  # with more, the rest are too seldom all wrong
_LARGEST_FRONT = 3


def _suits(problem: Problem) -> bool:
    return problem.goal == "sure-win" and problem.is_graph_game and problem.game.guesses == 1


def rules_out(problem: Problem, front: Sequence[int], back: Sequence[int]) -> bool:
    """Whether this split of a graph game's players shows that some deal leaves all wrong."""
    game, team = problem.game, [*front, *back]
    if not _suits(problem) or len(set(team).intersection(range(game.players))) != len(team):
        return False
    if _watchers(game, front) & set(front) or _watchers(game, back) - set(front):
        return False
    ahead, behind = (tuple(game.colors_per_player[player] for player in side) for side in (front, back))
    spare = luck_to_spare(game, [Fraction(1, palette) for palette in game.colors_per_player], set(team))
    return spare > 0 and always_more_than(math.floor(math.prod(ahead) * (1 - spare)), ahead, behind)


def _watchers(game: Game, team: Sequence[int]) -> set[int]:
    """Those who see one of the team."""
    return {player for player in range(game.players) if not set(team).isdisjoint(game.seen_by(player))}


@functools.lru_cache(maxsize=256)
def always_more_than(most: int, front: Palettes, back: Palettes) -> bool:
    """Whether more than `most` of the front's deals are always lost, each with some deal of the back."""
    FRONT_DEALS.check(math.prod(front))
    return _LostSets(front).always_more_than(most, back)


class _LostSets:
    def __init__(self, front: Palettes) -> None:
        deals = list(itertools.product(*map(range, front)))
        self.front, self.deals, self.steps = front, len(deals), 0
        self.wearing = [
            [sum(1 << at for at, deal in enumerate(deals) if deal[seat] == color) for color in range(palette)]
            for seat, palette in enumerate(front)
        ]

    def always_more_than(self, most: int, back: Palettes) -> bool:
        family = [(1 << self.deals) - 1]
        for colors in self.wearing:
            family = [lost & ~guessed for lost in family for guessed in colors]
        if family[0].bit_count() <= most:
            return False  # the front may ignore the back
        if not back:
            return True
        for palette in back[:-1]:
            family = self._least(family)
            self._spend(math.comb(len(family) + palette - 1, palette))
            family = sorted(set(self._in_two(family, palette)), key=int.bit_count)
        return not self._can_shrink_to(most, family, back[-1])

    def _in_two(self, family: Sequence[int], count: int, once: int = 0, twice: int = 0) -> Iterator[int]:
        """One more player has a lost set for each colour, and can save only deals that are in just one."""
        if count == 1:
            yield from [twice | once & lost for lost in family]
        else:
            for at, lost in enumerate(family):
                yield from self._in_two(family[at:], count - 1, once | lost, twice | once & lost)

    def _least(self, family: list[int]) -> list[int]:
        """A set that holds another is never the better choice. Families are listed smallest first."""
        kept: list[int] = []
        for lost in family:
            self._spend(len(kept))
            if all(other & ~lost for other in kept):
                kept.append(lost)
        return kept

    def _can_shrink_to(self, most: int, family: list[int], palette: int) -> bool:
        """Whether some `palette` sets, chosen smallest first, have at most `most` deals that are in two."""
        sizes = [lost.bit_count() for lost in family]

        def extends(start: int, count: int, once: int, twice: int, room: int) -> bool:
            if not count:
                return True
            choices = family[start : bisect.bisect_right(sizes, room // count)]
            self._spend(len(choices) + 1)
            return any(
                extends(at, count - 1, once | lost, twice | once & lost, room - sizes[at])
                for at, lost in enumerate(choices, start)
                if (twice | once & lost).bit_count() <= most
            )

        room = self.deals + (palette - 1) * most  # the most that their sizes can add up to
        tried: set[int] = set()
        for at, first in enumerate(family[: bisect.bisect_right(sizes, room // palette)]):
            if first not in tried:
                tried |= self._renamings(first)
                if extends(at, palette - 1, first, 0, room - sizes[at]):
                    return True
        return False

    def _renamings(self, lost: int) -> set[int]:
        """All that it becomes when the front's colours are renamed, which leaves each family as it was."""
        swaps = [
            (low, high, math.prod(self.front[seat + 1 :]))
            for seat, colors in enumerate(self.wearing)
            for low, high in itertools.pairwise(colors)
        ]
        found, waiting = {lost}, [lost]
        for each in waiting:
            self._spend(len(swaps))
            images = {
                each & ~(low | high) | (each & low) << by | (each & high) >> by for low, high, by in swaps
            }
            waiting += images - found
            found |= images
        return found

    def _spend(self, steps: int) -> None:
        self.steps += steps
        STEPS.check(self.steps)


def run(problem: Problem, state: SearchState) -> Findings:
    """Tries each small set as the front. Those whom only the front sees join the back, one at a time."""
    game = problem.game
    if not _suits(problem) or game.players > _MOST_PLAYERS:
        return
    players = range(game.players)
    seen_by = [_watchers(game, [player]) for player in players]
    for size in range(1, _LARGEST_FRONT + 1):
        for front in itertools.combinations(players, size):
            hidden = [player for player in players if player not in front and seen_by[player] <= set(front)]
            with suppress(LimitError):
                for back in (hidden[: last + 1] for last in range(len(hidden))):
                    if rules_out(problem, front, back):
                        evidence = {"kind": "elimination", "front": list(front), "back": back}
                        yield Upper(Fraction(0), "eliminating players", evidence)
                        return
                    yield None

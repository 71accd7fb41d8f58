"""One player's best average score, by expectimax search over beliefs, with branch and bound.

A belief gives the exact odds of each state that the player may be in, and its value is worked out only once.
An option is dropped as soon as its upper bound, from `counting`, is no better than the best option so far.
"""

from hatlab.search.turns import Task
from hatlab.stories.beliefs.counting import Counting
from hatlab.stories.beliefs.model import Number, Odds, lowest_terms


class OddsSearch:
    """A `greedy` one tries only the most hopeful option at each belief. It gives a strategy, and no bound."""

    def __init__(self, counting: Counting, greedy: bool = False) -> None:
        self.model, self._most, self._greedy = counting.model, counting.most, greedy
        self.options: dict[Odds, int] = {}
        self._values: dict[Odds, Number] = {}

    def value(self) -> Task[Number]:
        gain, parts = self.model.odds_after([self.model.start], [1])
        for part in parts.values():
            gain += yield from self._worth(part)
        return gain

    def refutation(self) -> list[Odds]:
        """The beliefs that are worth less than their plain bound, each after those that it leads to."""
        return [belief for belief, value in self._values.items() if value < self._most(dict(belief))]

    def _worth(self, weights: dict[int, Number]) -> Task[Number]:
        belief, scale = lowest_terms(weights)
        if belief not in self._values:
            yield self._search(belief)
        return self._values[belief] * scale

    def _search(self, belief: Odds) -> Task[None]:
        states, weights = zip(*belief, strict=True)
        hopes = []
        for column, option in self.model.columns(states).items():
            gain, parts = self.model.odds_after(column, weights)
            largest = max(map(len, parts.values()), default=0)
            hopes.append((-gain - sum(map(self._most, parts.values())), largest, option, column))
        best, most = None, self._most(dict(belief))
        for shortfall, _, option, column in sorted(hopes)[: 1 if self._greedy else None]:
            hope = -shortfall
            if best is not None and min(hope, most) <= best:
                break
            for part in self.model.odds_after(column, weights)[1].values():
                hope += (yield from self._worth(part)) - self._most(part)
                if best is not None and hope <= best:
                    break
            if best is None or hope > best:
                best, self.options[belief] = hope, option
        assert best is not None
        self._values[belief] = best

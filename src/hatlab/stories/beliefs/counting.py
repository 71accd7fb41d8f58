"""The counting bound, also called the information-theoretic bound. With lies it is Berlekamp's volume bound.

A *transcript* is all that the player observes in one run. Under one strategy it fixes every answer, so runs
that must end with different answers need different transcripts. A *case* is the states of a belief that can
reach the target only with one and the same last answer. If the cases need more transcripts than there can
be, the belief is lost. The parts of a bundle's check.py compute the same numbers.
"""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping

from hatlab.search.turns import Task, to_the_end
from hatlab.stories.beliefs.model import BeliefModel, Number, Possible

_LARGEST_CASE = 24
_ENDS = -1


class Counting:
    """For runs that score at least `target`."""

    def __init__(self, model: BeliefModel, target: Number) -> None:
        self.model, self.target = model, target
        self.loses = [any(score < target for score, _ in each.ends) for each in model.outcomes]
        self._wins = [any(score >= target for score, _ in each.ends) for each in model.outcomes]
        self._last_answer = self._last_answers()
        self._needs: dict[Possible, float] = {}
        self._rooms: dict[int, list[tuple[int, Possible]]] = {}
        if len(set(self._last_answer.values())) > 1:
            self._count_transcripts()

    def room(self, states: Collection[int]) -> float:
        """No strategy has more winning transcripts from these states."""
        rooms = self._rooms.get(next(iter(states)), ())
        return next((room for room, stage in rooms if stage.issuperset(states)), math.inf)

    def cases(self, states: Iterable[int]) -> tuple[list[list[int]], list[int]]:
        """The cases, and the states that are in none."""
        cases: dict[Hashable, list[int]] = {}
        others = []
        for state in states:
            if state in self._last_answer:
                cases.setdefault(self._last_answer[state], []).append(state)
            else:
                others.append(state)
        return [*cases.values()], others

    def need(self, case: Iterable[int]) -> float:
        """Against an enemy, any strategy that wins from all of one case has at least so many transcripts."""
        states = frozenset(case)
        return self._needs.get(states) or to_the_end(self._need(states))

    def lost_part(self, belief: Possible) -> Possible | None:
        """Against an enemy: some of its states that are plainly too much for any strategy, if any are."""
        values = self.model.open_values
        if values[worst := min(belief, key=values.__getitem__)] < self.target:
            return frozenset([worst])
        if (room := self.room(belief)) < math.inf:
            taken = []
            for case in self.cases(sorted(belief))[0]:
                taken += case
                if (room := room - self.need(case)) < 0:
                    return frozenset(taken)
        return None

    def most(self, weights: Mapping[int, Number]) -> Number:
        """Under chance, with the second least score as the target: what these states gain at most."""
        values, least = self.model.open_values, self.model.scores[0]
        total = sum(weight * values[state] for state, weight in weights.items())
        if (room := self.room(weights)) >= len(weights):
            return total
        gains = [sum(weights[at] * (values[at] - least) for at in case) for case in self.cases(weights)[0]]
        return total - sum(sorted(gains, reverse=True)[int(room) :])

    def _last_answers(self) -> dict[int, Hashable]:
        """For each state that has just one. Two are as good as any number."""
        model, found = self.model, list[set[Hashable]]()
        for state, row in enumerate(model.rows):
            numbers, answers = set(row), set[Hashable]()
            if any(map(self._wins.__getitem__, numbers)):
                answers = {
                    each for each, at in zip(model.answers_at(state), row, strict=True) if self._wins[at]
                }
            for number in numbers:
                if len(answers) > 1:
                    break
                answers.update(*(found[child] for _, child, _ in model.outcomes[number].onward))
            found.append(answers if len(answers) < 3 else {answers.pop(), answers.pop()})
        return {state: next(iter(answers)) for state, answers in enumerate(found) if len(answers) == 1}

    def _need(self, states: Possible) -> Task[float]:
        least = 1 if len(states) > _LARGEST_CASE else math.inf
        for column in self.model.columns(states) if least > 1 else ():
            if not any(map(self.loses.__getitem__, column)):
                need: float = any(map(self._wins.__getitem__, column))
                for part in self.model.possible_after(column).values():
                    need += self._needs.get(part) or (yield self._need(part))
                if (least := min(least, need)) == 1:
                    break
        self._needs[states] = least
        return least

    def _count_transcripts(self) -> None:
        """A *stage* is all the states that fit some observations, whatever was answered.

        This is the subset construction. It gives up where the stages are too many.
        """
        model, budget = self.model, 30 * len(self.model.rows) + 1000
        onward: dict[Possible, dict[int, Possible]] = {}
        waiting = [*model.possible_after([model.start]).values()]
        while waiting:
            if (stage := waiting.pop()) not in onward:
                if (budget := budget - len(stage)) < 0:
                    return
                onward[stage] = model.possible_after(set[int]().union(*map(model.rows.__getitem__, stage)))
                waiting += onward[stage].values()
        kinds: dict[frozenset[int], int] = {}  # of outcomes, by the observations that they can bring
        kind_of = [
            kinds.setdefault(frozenset([seen for seen, _, _ in each.onward] + [_ENDS] * wins), len(kinds))
            for each, wins in zip(model.outcomes, self._wins, strict=True)
        ]
        seen_in, shared = [*kinds], dict[tuple[int, ...], int]()
        row_of = [shared.setdefault(tuple(map(kind_of.__getitem__, row)), len(shared)) for row in model.rows]
        rows, rooms = [*shared], dict[Possible, int]()
        for stage in sorted(onward, key=max):
            after = {_ENDS: 1} | {seen: rooms[part] for seen, part in onward[stage].items()}
            columns = zip(*(rows[at] for at in {row_of[state] for state in stage}), strict=True)
            rooms[stage] = max(
                sum(map(after.__getitem__, set[int]().union(*map(seen_in.__getitem__, column))))
                for column in set(map(frozenset, columns))
            )
        for stage in sorted(rooms, key=rooms.__getitem__):
            for state in stage:
                self._rooms.setdefault(state, []).append((rooms[stage], stage))


def under_chance(model: BeliefModel) -> Counting:
    """Any run that beats the least score counts as a win."""
    return Counting(model, model.scores[:2][-1])

"""Can one player make sure of a score? AND-OR search over the sets of states that they think possible.

Options that split a belief alike are one option. A subset of a won belief is won, and a superset of a lost
one is lost (subsumption). A lost belief is cut down to the states that its refutation uses, so that it
refutes many others too (nogood learning).
"""

from collections import defaultdict
from collections.abc import Iterable

from hatlab.search.turns import Task
from hatlab.stories.beliefs.counting import Counting
from hatlab.stories.beliefs.model import BeliefModel, Number, Possible


class SureSearch:
    def __init__(self, model: BeliefModel, target: Number) -> None:
        self.model, self.counting = model, Counting(model, target)
        self._won: dict[Possible, int] = {}
        self._won_with: defaultdict[int, list[Possible]] = defaultdict(list)  # by each of their states
        self._lost: dict[Possible, set[Possible]] = {}  # each with those that its refutation uses
        self._lost_from: dict[int, list[Possible]] = {}  # by their least state
        self._counted: dict[Possible, Possible | None] = {}

    def wins(self) -> Task[bool]:
        """Whether the whole story is won."""
        start = self.model.start
        if self.counting.loses[start]:
            return False
        return (yield from self._wins_all(self.model.possible_after([start]).values()))

    def option(self, belief: Possible) -> int | None:
        """The option that wins it, if one is known."""
        if belief in self._won:
            return self._won[belief]
        wider = self._won_with.get(next(iter(belief)), ())
        return next((self._won[each] for each in wider if belief <= each), None)

    def refutation(self) -> list[Possible]:
        """Once the story is lost: the lost beliefs that show it, each after those that it rests on."""
        reason = self._reason([self.model.start])
        needed = {reason[1]} if reason and reason[1] else set()
        for belief in reversed(self._lost):
            if belief in needed:
                needed |= self._lost[belief]
        return [belief for belief in self._lost if belief in needed]

    def _wins_all(self, beliefs: Iterable[Possible]) -> Task[bool]:
        beliefs = sorted(beliefs, key=len, reverse=True)
        if any(map(self._lost_part, beliefs)):
            return False
        for belief in beliefs:
            if self.option(belief) is None and (self._lost_part(belief) or not (yield self._search(belief))):
                return False
        return True

    def _search(self, belief: Possible) -> Task[bool]:
        """The option that leaves the least to do in its worst case is tried first."""
        states, loses = sorted(belief), self.counting.loses
        columns = self.model.columns(states)
        splits: dict[frozenset[Possible], int] = {}
        for column, option in columns.items():
            if not any(map(loses.__getitem__, column)):
                parts = frozenset(self.model.possible_after(column).values())
                if parts not in splits and not any(map(self._lost_part, parts)):
                    splits[parts] = option
        for parts in sorted(splits, key=lambda parts: sorted(map(self._load, parts), reverse=True)):
            if (yield from self._wins_all(parts)):
                self._won[belief] = splits[parts]
                for state in states:
                    self._won_with[state].append(belief)
                return True
        self._learn(states, columns)
        return False

    def _load(self, belief: Possible) -> float:
        cases, others = self.counting.cases(belief)
        return sum(map(self.counting.need, cases)) + len(others)

    def _lost_part(self, belief: Possible) -> Possible | None:
        if belief not in self._counted:
            if len(self._counted) > 100_000:
                self._counted.clear()
            self._counted[belief] = self.counting.lost_part(belief)
        if part := self._counted[belief]:
            return part
        for state in self._lost_from.keys() & belief:
            for lost in self._lost_from[state]:
                if lost <= belief:
                    return lost
        return None

    def _reason(self, column: list[int]) -> tuple[int, Possible] | None:
        """An observation after which these outcomes are lost, and its lost part, which is empty at an end."""
        if any(map(self.counting.loses.__getitem__, column)):
            return -1, frozenset()
        for seen, part in self.model.possible_after(column).items():
            if lost := self._lost_part(part):
                return seen, lost
        return None

    def _learn(self, states: list[int], columns: Iterable[tuple[int, ...]]) -> None:
        """States are added only for an option that those so far do not refute.

        Counting may refute some states and not a few more, so it goes round until nothing is added.
        """
        places: set[int] = set()
        size, uses = -1, set[Possible]()
        while size < len(places):
            size, uses = len(places), set()
            for column in columns:
                if not (reason := self._reason([column[at] for at in places])):
                    self._add_culprits(column, places)
                elif reason[1] in self._lost:
                    uses.add(reason[1])
        lost = frozenset(states[at] for at in places)
        self._lost.setdefault(lost, uses)
        self._lost_from.setdefault(min(lost), []).append(lost)

    def _add_culprits(self, column: tuple[int, ...], places: set[int]) -> None:
        reason = self._reason([*column])
        assert reason, "every option has been refuted"
        seen, missing = reason
        if not missing:
            places.add([*map(self.counting.loses.__getitem__, column)].index(True))
        for at in sorted(range(len(column)), key=lambda at: at not in places):
            onward = self.model.outcomes[column[at]].onward
            if reached := missing & {state for each, state, _ in onward if each == seen}:
                places.add(at)
                missing -= reached

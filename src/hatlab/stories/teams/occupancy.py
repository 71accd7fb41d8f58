"""The best strategy in a Dec-POMDP, by branch and bound over occupancy states, all in whole numbers.

An occupancy state gives the odds of each state together with each player's history. Histories that leave a
player with the same belief about all the rest become one type (lossless clustering, of Oliehoek, Whiteson
and Spaan). A turn's decision rules are listed best first, one type at a time (incremental expansion).

The bound supposes that all histories are made public, once. That leaves smaller problems of the same kind,
which the same search solves (a recursive heuristic, of Koops, Jansen, Junges and Simão).
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from operator import add
from typing import TypeVar

from hatlab.runtime.limits import Limit
from hatlab.stories.teams.graph import TeamGraph, ViewKey
from hatlab.stories.teams.turns import Consequence, Facts, Process

_ADVICE = "Try a smaller size"
REMEMBERED = Limit("weights of histories to remember", 6_000_000, _ADVICE)
SUMS = Limit("sums to keep for the decision rules of one turn", 12_000_000, _ADVICE)

_ENTRY_SIZE = 10

T = TypeVar("T")
Work = Generator[None, None, T]

Types = tuple[int, ...]
Belief = tuple[tuple[int, int], ...]
"""States in order, with their weights."""
Occupancy = tuple[tuple[Types, Belief], ...]
"""For each combination of the players' types, the weights of the states."""
Rule = tuple[int, ...]
"""The mover's option for each of their types."""

_Raw = dict[tuple[object, ...], dict[int, int]]
_Renaming = list[dict[object, int]]


class OccupancySearch:
    """From turn `exact_from` on, the bound makes histories public once. Earlier, it does so each turn."""

    def __init__(self, process: Process) -> None:
        self.process, self.turns = process, process.turns
        self.exact_from = len(self.turns)
        self._solved: dict[tuple[int, Occupancy], tuple[int, Rule | None]] = {}  # with no rule, only a bound
        self._public: dict[tuple[int, Belief], list[int]] = {}
        self._remembered = 0
        raw: _Raw = defaultdict(dict)
        if self.turns:
            self._spread(raw, (0,) * process.players, self.turns[0].seat, 1, process.start)
        self._first = _clustered(raw)

    def sharpen(self, exact_from: int) -> None:
        self._public = {key: values for key, values in self._public.items() if key[0] >= self.exact_from}
        self.exact_from = exact_from

    def bound(self) -> Work[int]:
        """No strategy is worth more. It is the best value once `exact_from` is 0."""
        occupancy, size, _ = self._first
        return self.process.start.reward + size * (yield from self._estimate(0, occupancy))

    def strategy(self) -> Work[tuple[int, list[Rule]]]:
        """The best rules where they are known, and elsewhere those with the highest bound."""
        (occupancy, size, _), value, rules = self._first, self.process.start.reward, list[Rule]()
        for turn in range(len(self.turns)):
            if not occupancy:
                break
            if (rule := self._solved.get((turn, occupancy), (0, None))[1]) is None:
                listing = yield from self._listing(turn, occupancy)
                rule = listing.greedy()
            rules.append(rule)
            reward, raw = self._advanced(turn, occupancy, rule)
            occupancy, factor, _ = _clustered(raw)
            value, size = value + size * reward, size * factor
        return value, rules

    def choices(self, graph: TeamGraph, rules: list[Rule]) -> Work[dict[ViewKey, int]]:
        """The rules, as an option for each view."""
        occupancy, _, renaming = self._first
        histories: list[dict[Facts, int]] = [{(): 0} for _ in graph.players]
        choices: dict[ViewKey, int] = {}
        for turn, rule in enumerate(rules):
            seat, question, _ = self.turns[turn]
            news = defaultdict(list)
            for key, new in renaming[seat].items():
                old, facts = key  # type: ignore[misc]
                news[old].append((facts, new))  # type: ignore[has-type]
            for other, names in enumerate(renaming):
                known = histories[other].items()
                if other == seat:
                    histories[seat] = {past + facts: new for past, old in known for facts, new in news[old]}
                else:
                    histories[other] = {past: names[old] for past, old in known if old in names}
            REMEMBERED.check(len(histories[seat]) * (turn + 1))
            choices |= {(seat, past, question): rule[own] for past, own in histories[seat].items()}
            answers = graph.answers[question]
            histories[seat] = {(*past, answers[rule[own]]): own for past, own in histories[seat].items()}
            occupancy, _, renaming = _clustered(self._advanced(turn, occupancy, rule)[1])
            yield
        return choices

    def _estimate(self, turn: int, occupancy: Occupancy) -> Work[int]:
        if turn >= self.exact_from or not occupancy:
            return (yield from self._solve(turn, occupancy, None))
        return sum(map(max, (yield from self._by_type(turn, occupancy))))

    def _solve(self, turn: int, occupancy: Occupancy, floor: int | None) -> Work[int]:
        """The best value if that is above `floor`, and otherwise a number that is not."""
        if not occupancy:
            return 0
        if known := self._solved.get((turn, occupancy)):
            if known[1] is not None or (floor is not None and known[0] <= floor):
                return known[0]
        else:
            self._remembered += len(occupancy)
            REMEMBERED.check(self._remembered)
        listing = yield from self._listing(turn, occupancy)
        best, best_rule = floor, None
        while (rule := (yield from listing.next_above(best))) is not None:
            reward, raw = self._advanced(turn, occupancy, rule)
            after, size, _ = _clustered(raw)
            rest = yield from self._solve(turn + 1, after, None if best is None else (best - reward) // size)
            if best is None or reward + size * rest > best:
                best, best_rule = reward + size * rest, rule
        assert best is not None
        self._solved[turn, occupancy] = best, best_rule
        return best

    def _in_public(self, turn: int, belief: Belief) -> Work[list[int]]:
        """A bound for each option, if all know this belief."""
        size = math.gcd(*[weight for _, weight in belief])
        key = turn, tuple([(state, weight // size) for state, weight in belief])
        if (values := self._public.get(key)) is None:
            yield
            self._remembered += len(belief)
            REMEMBERED.check(self._remembered)
            values = []
            for option in range(len(self.turns[turn].outcomes[0])):
                reward, raw = self._advanced(turn, (((0,) * self.process.players, key[1]),), (option,))
                after, factor, _ = _clustered(raw)
                values.append(reward + factor * (yield from self._estimate(turn + 1, after)))
            self._public[key] = values
        return [size * value for value in values]

    def _by_type(self, turn: int, occupancy: Occupancy) -> Work[list[list[int]]]:
        """For each of the mover's types and options, its part of the bound."""
        seat, parts = self.turns[turn].seat, dict[int, list[int]]()
        for types, belief in occupancy:
            values = yield from self._in_public(turn, belief)
            parts[types[seat]] = [*map(add, parts[types[seat]], values)] if types[seat] in parts else values
        return [parts[own] for own in range(len(parts))]

    def _listing(self, turn: int, occupancy: Occupancy) -> Work["_Listing"]:
        yield
        now = yield from self._by_type(turn, occupancy)
        then = None
        if len(now) > 1 and turn + 1 < len(self.turns) and self.turns[turn + 1].seat != self.turns[turn].seat:
            then = yield from self._looking_ahead(turn, occupancy, len(now))
        return _Listing(now, then)

    def _looking_ahead(self, turn: int, occupancy: Occupancy, count: int) -> Work["_Ahead"]:
        """The bound if histories are made public a turn later, so that the next mover must answer by type."""
        (seat, _, outcomes), following = self.turns[turn], self.turns[turn + 1]
        options, width = len(outcomes[0]), len(following.outcomes[0])
        columns: dict[tuple[int, Facts], int] = {}
        parts = [[defaultdict[int, int](int) for _ in range(options)] for _ in range(count)]
        for types, belief in occupancy:
            for option, part in enumerate(parts[types[seat]]):
                reward, heard = 0, defaultdict[Facts, dict[int, int]](dict)
                for state, weight in belief:
                    gain, onward = outcomes[state][option]
                    reward += weight * gain
                    for child, facts, odds in onward:
                        heard[facts][child] = heard[facts].get(child, 0) + weight * odds
                for facts, weights in heard.items() or [((), {})]:
                    first = width * columns.setdefault((types[following.seat], facts), len(columns))
                    values = [0] * width
                    if weights:
                        values = yield from self._in_public(turn + 1, tuple(sorted(weights.items())))
                    for at, value in enumerate(values, first):
                        part[at] += value + reward
                    reward = 0
        SUMS.check(count * options * width * len(columns))
        return width, [[[part[at] for at in range(width * len(columns))] for part in row] for row in parts]

    def _advanced(self, turn: int, occupancy: Occupancy, rule: Rule) -> tuple[int, _Raw]:
        seat, _, outcomes = self.turns[turn]
        following = self.turns[min(turn + 1, len(self.turns) - 1)].seat
        reward, raw = 0, defaultdict[tuple[object, ...], dict[int, int]](dict)
        for types, belief in occupancy:
            for state, weight in belief:
                outcome = outcomes[state][rule[types[seat]]]
                reward += weight * outcome.reward
                self._spread(raw, types, following, weight, outcome)
        return reward, raw

    @staticmethod
    def _spread(raw: _Raw, types: Types, seat: int, weight: int, outcome: Consequence) -> None:
        for state, facts, odds in outcome.onward:
            weights = raw[(*types[:seat], (types[seat], facts), *types[seat + 1 :])]
            weights[state] = weights.get(state, 0) + weight * odds


def _clustered(raw: _Raw) -> tuple[Occupancy, int, _Renaming]:
    """The occupancy in lowest terms, the factor that was taken out, and each player's new types."""
    if not raw:
        return (), 1, []
    renaming: _Renaming = []
    for seat in range(len(next(iter(raw)))):
        profiles = defaultdict[object, dict[object, int]](dict)
        for types, weights in raw.items():
            profile, others = profiles[types[seat]], types[:seat] + types[seat + 1 :]
            for state, weight in weights.items():
                profile[others, state] = weight
        alike = defaultdict[object, list[object]](list)
        for own, profile in profiles.items():
            size = math.gcd(*profile.values())
            alike[frozenset([(key, weight // size) for key, weight in profile.items()])].append(own)
        # The likeliest types come first, as their options move the bound most.
        groups = sorted(alike.values(), key=lambda group: -sum(sum(profiles[own].values()) for own in group))
        renaming.append(names := {own: number for number, group in enumerate(groups) for own in group})
        merged: _Raw = {}
        for types, weights in raw.items():
            there = merged.setdefault((*types[:seat], names[types[seat]], *types[seat + 1 :]), weights)
            if there is not weights:
                for state, weight in weights.items():
                    there[state] = there.get(state, 0) + weight
        raw = merged
    size = math.gcd(*[weight for weights in raw.values() for weight in weights.values()])
    rows = [
        (types, tuple(sorted([(at, w // size) for at, w in each.items()]))) for types, each in raw.items()
    ]
    return tuple(sorted(rows)), size, renaming  # type: ignore[arg-type]


_Ahead = tuple[int, list[list[list[int]]]]
"""The next mover's number of options. Then, for each type and option of this mover, what it adds to each of
the next mover's types and options."""


class _Listing:
    """The decision rules of one turn, in falling order of the lower of two bounds."""

    def __init__(self, now: list[list[int]], ahead: _Ahead | None) -> None:
        self._now = [[value - max(row) for value in row] for row in now]
        self._width, rows = ahead or (1, [[[value] for value in row] for row in now])
        tops = [[*map(max, zip(*row, strict=True))] for row in rows]
        self._ahead = [
            [[value - most for value, most in zip(part, top, strict=True)] for part in row]
            for row, top in zip(rows, tops, strict=True)
        ]
        bound, sums = sum(map(max, now)), [*map(sum, zip(*tops, strict=True))]
        self._heap: list[tuple[int, int, Rule, int, list[int]]] = [(-bound, 0, (), bound, sums)]

    def next_above(self, floor: int | None) -> Work[Rule | None]:
        heap = self._heap
        while heap and (floor is None or -heap[0][0] > floor):
            _, _, rule, bound, sums = heapq.heappop(heap)
            if len(rule) == len(self._now):
                return rule
            for entry in self._longer(rule, bound, sums):
                if floor is None or -entry[0] > floor:
                    heapq.heappush(heap, entry)
            SUMS.check(len(heap) * (len(sums) + _ENTRY_SIZE))
            if not len(heap) % 64:
                yield
        return None

    def greedy(self) -> Rule:
        """A good rule, found without going back."""
        entry = self._heap[0]
        for _ in self._now:
            entry = min(self._longer(*entry[2:]))
        return entry[2]

    def _longer(
        self, rule: Rule, bound: int, sums: list[int]
    ) -> Iterator[tuple[int, int, Rule, int, list[int]]]:
        own = len(rule)
        for option, (loss, losses) in enumerate(zip(self._now[own], self._ahead[own], strict=True)):
            left = [*map(add, sums, losses)]
            ahead = sum(map(max, _in_groups(left, self._width)))
            yield -min(bound + loss, ahead), -own, (*rule, option), bound + loss, left


def _in_groups(values: list[int], width: int) -> Iterable[tuple[int, ...]]:
    return zip(*[iter(values)] * width, strict=True)

"""A decision tree as a person reads it, with what repeats folded.

Facts that make no difference are left out. Answers with no choice between them share a line. A long run of
two-way choices reads downward as a decision list, and a subtree that is met again is given a letter.
"""

import itertools
import math
from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hatlab.games.tables.decisions import value_in_words
from hatlab.render.blocks import NestedList, Span
from hatlab.render.words import count, listing
from hatlab.stories.beliefs.decisions import Branch, Fork

_MOST_NESTED = 4
_DEEPEST = 40
_LONGEST = 700
_MORE = "..."


@dataclass
class Line:
    """If `condition` holds, do `action`. Then take one of the `branches`, or else go on to `otherwise`."""

    condition: str
    action: str = ""
    branches: list["Line"] = field(default_factory=list)
    otherwise: "Line | None" = None
    mark: str = ""


class _Choice(NamedTuple):
    """The branches of a fork that do the same."""

    condition: str
    asked: str
    answer: Hashable
    then: int | None


class Outline:
    """The lines nearest the top come first, up to `most`. `is_whole` says whether that was all."""

    def __init__(self, forks: Sequence[Fork], player: str, most: float = math.inf) -> None:
        self.is_whole, self._most, self._left = True, most, most
        self._choices = [*map(_choices, forks)]
        self._uses = Counter(choice.then for choices in self._choices for choice in choices)
        self._depths: dict[int | None, int] = {None: 0}
        for number, choices in enumerate(self._choices):
            deepest = max((self._depths[choice.then] for choice in choices), default=0)
            self._depths[number] = deepest + (len(choices) > 1)
        self._shown: dict[int, Line] = {}
        self._letters = (chr(65 + at % 26) + str(at // 26 or "") for at in itertools.count())
        self._waiting: deque[tuple[Line, int, int]] = deque()
        self.top = self._line(player, [], len(forks) - 1 if forks else None, 0)
        while self._waiting:
            self._open(*self._waiting.popleft())

    def _line(self, condition: str, moves: list[_Choice], fork: int | None, depth: int) -> Line:
        line, fork = self._straight(condition, moves, fork)
        if fork is not None:
            self._waiting.append((line, fork, depth + 1))
        return line

    def _straight(self, condition: str, moves: list[_Choice], fork: int | None) -> tuple[Line, int | None]:
        """The answers up to the next real choice, and its fork."""
        while fork is not None and len(self._choices[fork]) < 2:
            moves += self._choices[fork]
            fork = self._choices[fork][0].then if self._choices[fork] else None
        groups = itertools.groupby(moves, lambda move: move.asked)
        action = "; ".join(f"{asked} {_series([move.answer for move in own])}" for asked, own in groups)
        if len(action) > _LONGEST and self._most < math.inf:
            action, fork, self.is_whole = f"{action[:_LONGEST].rpartition(', ')[0]}, {_MORE}", None, False
        self._left -= 1
        return Line(condition, action), fork

    def _open(self, line: Line, start: int, depth: int) -> None:
        fork: int | None = start
        way_on = None
        while fork is not None:
            choices = self._choices[fork]
            if (earlier := self._shown.get(fork)) and self._depths[fork] > 1:
                earlier.mark = earlier.mark or next(self._letters)
                line.action += f", then as after [{earlier.mark}]"
                return
            if self._left < min(len(choices), 8) or depth > _DEEPEST:
                line.action, self.is_whole = f"{line.action} {_MORE}", False
                return
            self._shown[fork] = line
            side, *_, main = self._side_and_main(fork)
            if len(rungs := [*self._rungs(fork)]) > 2:
                sides, mains = zip(*rungs, strict=True)
                action = f"{sides[0].condition}, {_in_turn(sides)}; otherwise {_in_turn(mains)}"
                line.otherwise, fork = self._straight(f"{len(rungs)} times over", [], mains[-1].then)
                line = line.otherwise
                line.action = action + f". After that, {line.action}" * bool(line.action)
            elif len(choices) == 2 and self._depths[fork] > _MOST_NESTED and way_on in (None, main.condition):
                way_on = main.condition
                line.branches = [self._line(side.condition, [side], side.then, depth)]
                line.otherwise, fork = self._straight("otherwise", [main], main.then)
                line = line.otherwise
            else:
                shown = choices[: int(min(len(choices), self._left))]
                line.branches = [self._line(each.condition, [each], each.then, depth) for each in shown]
                if more := len(choices) - len(shown):
                    line.branches.append(Line(f"and {count(more, 'more branch', 'more branches')}"))
                    self.is_whole = False
                return

    def _side_and_main(self, fork: int) -> list[_Choice]:
        """The main choice is the one that goes on longest."""
        return sorted(self._choices[fork], key=lambda each: (self._depths[each.then], each.then is not None))

    def _rungs(self, fork: int | None) -> Iterator[list[_Choice]]:
        """Two-way choices in a row, with the same test and the same questions, whose sides end at once."""
        shapes = set()
        while fork is not None and len(self._choices[fork]) == 2:
            side, main = self._side_and_main(fork)
            shapes.add((side.condition, side.asked, main.asked))
            if side.then is not None or len(shapes) > 1:
                return
            yield [side, main]
            fork = main.then if self._uses[main.then] == 1 else None


def as_tree(line: Line) -> NestedList:
    branches, last = [*map(as_tree, line.branches)], line
    while last.otherwise:
        last = last.otherwise
        reads_on = bool(last.condition == "otherwise" and (last.branches or last.otherwise))
        branches += [NestedList([*_words(last), *[Span(", and read on", "quiet")] * reads_on])]
        branches += map(as_tree, last.branches)
    return NestedList(_words(line), branches)


def _words(line: Line) -> list[Span]:
    action = [Span(": "), Span(line.action.strip(), "strong")] * bool(line.action)
    return [Span(line.condition), *action, *[Span(f" [{line.mark}]")] * bool(line.mark)]


def _choices(fork: Fork) -> list[_Choice]:
    groups: dict[tuple[str, Hashable, int | None], list[Branch]] = {}
    for branch in sorted(fork, key=lambda branch: _order(branch.told)):
        groups.setdefault((branch.asked, branch.answer, branch.then), []).append(branch)
    if len(groups) < 2:
        return [_Choice("", *key) for key in groups]
    places = None
    if len({tuple(name for name, _ in branch.told) for branch in fork}) == 1:
        places = [at for at in range(len(fork[0].told)) if len({branch.told[at] for branch in fork}) > 1]
    names_question = len({branch.told for branch in fork}) < len({branch[:2] for branch in fork})

    def tests(branch: Branch) -> list[tuple[str, Hashable]]:
        facts = [*branch.told] if places is None else [branch.told[at] for at in places]
        facts += [("the question", branch.asked)] * names_question
        return facts + [("the choice", branch.options)] * (branch.options is not None)

    return [_Choice(f"if {_any_of([*map(tests, own)])}", *key) for key, own in groups.items()]


def _any_of(cases: list[list[tuple[str, Hashable]]]) -> str:
    if len(cases) > 1 and {len(case) for case in cases} == {1} and len({case[0][0] for case in cases}) == 1:
        return f"{cases[0][0][0]} is {listing([value_in_words(case[0][1]) for case in cases], 'or')}"
    return ", or ".join(" and ".join(itertools.starmap(_test, case)) or "nothing is told" for case in cases)


def _test(name: str, value: Hashable) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    return f"{name} is {value_in_words(value)}"


def _order(value: object) -> tuple[object, ...]:
    if isinstance(value, tuple):
        return 2, [*map(_order, value)]
    return (
        (0, -value if isinstance(value, bool) else value)
        if isinstance(value, int | float)
        else (1, str(value))
    )


def _in_turn(moves: Sequence[_Choice]) -> str:
    answers = [move.answer for move in moves]
    text = f"{_series(answers)} in turn" if len(set(answers)) > 1 else value_in_words(answers[0])
    return f"{moves[0].asked} {text}"


def _series(values: Sequence[Hashable]) -> str:
    """`1, 2, ..., 9, 0 (4 times)`."""
    parts, at = [], 0
    while at < len(values):
        end = at + 1
        while end < len(values) and _gap(values[end - 1], values[end]) == _gap(values[at], values[at + 1]):
            end += 1
        if end - at > 2 and values[at] == values[at + 1]:
            parts.append(f"{value_in_words(values[at])} ({end - at} times)")
        elif end - at > 4:
            parts.append(f"{values[at]}, {values[at + 1]}, {_MORE}, {values[end - 1]}")
        else:
            end = at + 1
            parts.append(value_in_words(values[at]))
        at = end
    return ", ".join(parts)


def _gap(first: Hashable, second: Hashable) -> float:
    """Not a number, which equals nothing, unless they are equal or whole."""
    if type(first) is int and type(second) is int:
        return second - first
    return 0 if first == second else math.nan

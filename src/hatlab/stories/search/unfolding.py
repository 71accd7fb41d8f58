"""A story unfolded into its game tree, by depth-first search down every lot and every answer.

Each run repeats the one before it up to the last fork that has an option left, and goes on from there on
first options. It does so in one of two ways:

- By replay. The story is played from its first line, and what it tells before the fork is skipped.
- Through the graph of states, in which a position that is met again is not searched again (a transposition
  table). A step costs about twice as much, so this is kept up only in a large story whose runs do merge.

A story that is far too large is refused soon.
"""

import math
import random
import time
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from hatlab.core.facts import types_in
from hatlab.core.story import Fact, Player, Score, Story, changeable_story, player_name
from hatlab.core.tapes import StoryTape
from hatlab.core.warden import LISTS, NOBODY, Lot, Stop, Warden, size_of
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, LimitError, brief
from hatlab.runtime.limits import Limit, about, time_left
from hatlab.runtime.state import Tape, watched
from hatlab.runtime.workers import in_order
from hatlab.search.models.tree import Ask, Chance, Enemy, Leaf, Node, Tree, View
from hatlab.stories.states import End, StateGraph
from hatlab.stories.states.machine import choices_among, choices_at, fewest_orders

T = TypeVar("T")

_ADVICE = "Try a smaller size, or write a strategy and use check or simulate"
RUNS = Limit("runs of a story to unfold", 10_000_000, _ADVICE)
DEPTH = Limit("lots and questions in one run of a story to unfold", 400, f"Can it go on for ever? {_ADVICE}")
POSITIONS = Limit("positions and views in an unfolded story", 2_000_000, _ADVICE)

_PROBES, _PROBED_STEPS = 40, 200_000
_MARGIN = 4  # the estimate of the runs is rough
_JOBS = 64
_FEW_RUNS = 50_000  # too few to repay compiling the story
_GRAPH_COST = 2  # of a run through the graph, or of a new step in it, counted in replayed runs
_LONGEST_TRIAL, _MOST_STEPS, _MOST_REMEMBERED = 400_000, 1_500_000, 300_000
_RUNS_TO_FORESEE = 4_000, 60_000
"""How many runs are played before the work is foreseen: if they hardly merge, and if they do."""

_SETTLED_PLAYERS, _SETTLED_WEIGHTS = {int, str, *LISTS}, {type(None), *LISTS}

_Start = tuple[int, ...]
"""The index at each of the first lots and questions of some runs."""


def unfold(story: Story, scheduler: str | None = None) -> Tree:
    """Views are numbered as they are first met."""
    story = _without_strategy(story)
    runs, unmerged = _SizeEstimator(story).estimates()
    if (runs if scheduler else unmerged) > _MARGIN * RUNS.most:
        raise RUNS.passed(runs, estimated=True)
    if scheduler is not None:
        return _on_cluster(story, scheduler)

    note: str | None = None

    def report() -> None:
        nonlocal note
        progress.step("Unfolding the story", builder.share_done(), 1)
        played, covered = builder.played, builder.covered
        if graph := builder.graph:
            note, work = graph.note, _GRAPH_COST * (played + graph.steps)
            if work > max(covered, min(runs // 64, _LONGEST_TRIAL)) or graph.steps > _MOST_STEPS:
                builder.graph = None
        if played < _RUNS_TO_FORESEE[covered > 2 * played]:
            return
        left = (runs - covered) * played // covered if builder.graph else runs - covered
        if left > _MARGIN * RUNS.most:
            raise RUNS.passed(runs, estimated=True)
        if (seconds := left * (time.process_time() - started) / played) > _MARGIN * max(allowed, 5):
            would_fit = left <= RUNS.most and builder.size * left // played <= POSITIONS.most
            more_time = "Allow more time with --time-limit, or try" if would_fit else "Try"
            raise LimitError(
                f"the story has {about(runs)} runs, and unfolding them would take {about(round(seconds))} "
                f"seconds. {more_time} a smaller size"
            )

    builder = _TreeBuilder(story, graph=StateGraph(story) if runs > _FEW_RUNS else None)
    started, allowed = time.process_time(), time_left()
    try:
        return builder.unfold(report)
    except LimitError as error:
        raise type(error)(f"{error}\n{note}") if note else error from None


def _without_strategy(story: Story) -> Story:
    """No strategy runs here to be left a message, so the watch need not look for one at each question."""
    copy = replace(story)
    vars(copy)["play"] = watched(partial(story.function, **story.params), _TapeWithoutPauses)
    return copy


class _TapeWithoutPauses(StoryTape):
    pausing = staticmethod(Tape.pausing)


@dataclass(slots=True)
class _PathEntry:
    """A lot or a question on the way to the present run, with the nodes of the options that are done.

    `known` has the players' histories there. The last three fields are set only on the way through the graph.
    """

    at: Lot | View
    count: int
    choices: Sequence[int]
    index: int
    known: dict[Player, tuple[Fact, ...]]
    children: list[int]
    state: int = 0
    position: Hashable = None
    covered_before: int = 0


class _TreeBuilder(Warden):
    """Keeps to the runs that begin with the indices in `start`. Once `graph` is `None`, runs are replayed.

    `played` counts the runs that were followed to an end or to a position met before, and `covered` counts
    all the runs that those stand for.
    """

    def __init__(self, story: Story, start: _Start = (), graph: StateGraph | None = None) -> None:
        super().__init__(story)
        self.graph, self._start = graph, start
        self.played = self.covered = 0
        self._path: list[_PathEntry] = []
        self._left: list[_PathEntry] = []  # the forks that a replay has yet to pass, the next one last
        self._known: dict[Player, tuple[Fact, ...]] = {}
        self._views: dict[View, tuple[int, View, int]] = {}  # its number, itself, and a hash of its text
        self._nodes: dict[Node, int] = {}
        self._done: dict[Hashable, tuple[int, int]] = {}  # by position: the number of its node, and its runs
        self._scored = False

    def unfold(self, report: Callable[[], None] = lambda: None) -> Tree:
        path = self._path
        while True:
            number, self.played = self._next_run(), self.played + 1
            if not self.played % 256:
                RUNS.check(self.played)
                POSITIONS.check(self.size)
                if len(self._done) > _MOST_REMEMBERED:
                    self._done.clear()
                report()
            while len(path) > len(self._start):
                fork = path[-1]
                fork.children.append(number)
                if len(fork.children) < len(fork.choices):
                    fork.index = fork.choices[len(fork.children)]
                    break
                number = self.joined(path.pop())
                if fork.position:
                    self._done[fork.position] = number, self.covered - fork.covered_before
            else:
                if self.graph:
                    self.graph.check_players()
                return self.tree()

    def next_fork(self) -> _PathEntry | None:
        """The first after `start`."""
        self.run()
        return self._path[len(self._start)] if len(self._path) > len(self._start) else None

    def share_done(self) -> float:
        """It supposes that the options of a fork have subtrees of one size."""
        share = 0.0
        for fork in reversed(self._path):
            share = (len(fork.children) + share) / len(fork.choices)
        return share

    @property
    def size(self) -> int:
        return len(self._nodes) + len(self._views)

    def tree(self) -> Tree:
        return Tree(tuple(self._views), tuple(self._nodes), self._scored)

    def graft(self, piece: Tree) -> int:
        """Takes in another tree, and gives the number of its root."""
        views, numbers = [*map(self._view_number, piece.views)], list[int]()
        for node in piece.nodes:
            if not isinstance(node, Leaf):
                node = node._replace(children=tuple(map(numbers.__getitem__, node.children)))
            numbers.append(
                self._number(node._replace(view=views[node.view]) if isinstance(node, Ask) else node)
            )
        self._scored |= piece.scored
        POSITIONS.check(self.size)
        return numbers[-1]

    def joined(self, fork: _PathEntry) -> int:
        """The number of the node for a fork whose options are all done."""
        at, children = fork.at, fork.children
        if isinstance(at, View):
            if len(children) < fork.count:  # an answer stands for the first option that equals it
                by_option = dict(zip(dict.fromkeys(at.options), children, strict=True))
                children = [by_option[option] for option in at.options]
            return self._number(Ask(self._views[at][0], tuple(children)))
        odds = dict.fromkeys(children, 0)
        if len(odds) == 1:
            return children[0]
        if at.hostile:
            return self._number(Enemy(tuple(odds)))
        for index, child in zip(fork.choices, children, strict=True):
            odds[child] += at.odds[index] if at.odds else 1
        common = math.gcd(*odds.values())
        return self._number(Chance(tuple(odds), tuple(each // common for each in odds.values())))

    def _next_run(self) -> int:
        """The number of the node at which it ends."""
        if self.graph:
            with suppress(Stop):  # replay will meet the same error, and can say on which line
                return self._through_graph(self.graph)
        self._known, self._left = self._known_after_path(), self._path[::-1]
        score = self.run()
        if self._left:
            raise changeable_story(self.story)
        return self._leaf(score)

    def _through_graph(self, graph: StateGraph) -> int:
        path = self._path
        known = self._known = self._known_after_path()
        state, told = graph.step(path[-1].state, path[-1].index) if path else graph.root
        while not isinstance(node := graph.node(state), End):
            for player, facts in told:
                known[player] = known.get(player, ()) + facts
            position = state, hash(repr(known)), *known.items()  # the text tells 0 from False
            if done := self._done.get(position):
                self.covered += done[1]
                return done[0]
            index = self._draw(node) if isinstance(node, Lot) else self._choose(*node)
            path[-1].state, path[-1].position, path[-1].covered_before = state, position, self.covered
            state, told = graph.step(state, index)
        return self._leaf(node.score)

    def _known_after_path(self) -> dict[Player, tuple[Fact, ...]]:
        if not self._path:
            return {}
        fork = self._path[-1]
        known = fork.known.copy()
        if isinstance(view := fork.at, View):
            known[view.who] = (*view.history, (view.asked, view.options[fork.index]))
        return known

    # Up to the last fork, a replay skips the warden's checks, which the same calls have passed before. It
    # still reads an iterator, since that may run more of the story.

    def pick(self, options: Any, weights: Any = None) -> Any:
        is_settled = type(options) in LISTS and type(weights) in _SETTLED_WEIGHTS
        if (left := self._left) and is_settled and len(options) == left[-1].count:
            return options[left.pop().index]
        return super().pick(options, weights)

    def ask(self, who: Player, name: str, options: Any) -> Any:
        if (left := self._left) and type(options) in LISTS and len(options) == left[-1].count:
            return options[left.pop().index]
        return super().ask(who, name, options)

    def tell(self, who: Any = NOBODY, /, **facts: Any) -> None:
        if not self._left or type(who) not in _SETTLED_PLAYERS:
            super().tell(who, **facts)

    def _order(self, count: int) -> Sequence[int]:
        if not 0 < count <= len(self._left) or self._left[-1].count != count:
            return super()._order(count)
        items = [*range(count)]
        return [items.pop(self._left.pop().index) for _ in range(count)]

    def _as_before(self, count: int) -> int:
        if (fork := self._left.pop()).count != count:
            self.fail(changeable_story(self.story))
        return fork.index

    def _learn(self, players: Sequence[Player], facts: dict[str, Hashable]) -> None:
        if not self._left:
            known, new = self._known, tuple(facts.items())
            for player in players:
                known[player] = known.get(player, ()) + new

    def _draw(self, lot: Lot) -> int:
        if self._left:
            return self._as_before(lot.count)
        return self._fork(lot, lot.count, choices_at(lot))

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        if self._left:
            return self._as_before(size_of(options))
        view = View(who, self._known.get(who, ()), name, options)
        try:
            self._view_number(view)
        except InputError as error:
            self.fail(error)
        index = self._fork(view, size_of(options), choices_among(options))
        self._known[who] = (*view.history, (name, options[index]))
        return index

    def _fork(self, at: Lot | View, count: int, choices: Sequence[int]) -> int:
        if (depth := len(self._path)) == DEPTH.most:
            self.fail(DEPTH.passed())
        if count > RUNS.most:
            self.fail(RUNS.passed(count))
        index = self._start[depth] if depth < len(self._start) else choices[0]
        self._path.append(_PathEntry(at, count, choices, index, self._known.copy(), []))
        return index

    def _leaf(self, score: Score) -> int:
        self.covered += 1
        self._scored |= type(score) is not bool
        return self._number(Leaf(score + 0))

    def _number(self, node: Node) -> int:
        return self._nodes.setdefault(node, len(self._nodes))

    def _view_number(self, view: View) -> int:
        """Equal views are one in the tree. If a strategy could tell them apart, it might beat the bound."""
        text = hash(repr(view[1:]))
        number, twin, its_text = self._views.setdefault(view, (len(self._views), view, text))
        if text != its_text and types_in(view) != types_in(twin):
            pairs = zip((*twin.history, twin.options), (*view.history, view.options), strict=True)
            first, second = next(pair for pair in pairs if types_in(pair[0]) != types_in(pair[1]))
            raise InputError(
                f"at the question {view.asked!r}, {player_name(view.who)} knows {brief(first)} in one run "
                f"and {brief(second)} in another. These are equal in Python, yet a strategy can tell them "
                "apart. If they mean the same, give them one type, as int() does. If not, use None or a "
                "string for one"
            )
        return number


def _on_cluster(story: Story, scheduler: str) -> Tree:
    """The very tree that one process would make, with its views and nodes in the same order."""
    forks: dict[_Start, _PathEntry] = {}

    def pieces_after(start: _Start, wanted: float) -> Iterator[_Start]:
        if wanted > 1 and (fork := _TreeBuilder(story, start).next_fork()):
            forks[start] = fork
            for index in fork.choices:
                yield from pieces_after((*start, index), wanted / len(fork.choices))
        else:
            yield start

    def grafted(start: _Start, pieces: Iterator[Tree]) -> int:
        if not (fork := forks.get(start)):
            return whole.graft(next(pieces))
        fork.children = [grafted((*start, index), pieces) for index in fork.choices]
        return whole.joined(fork)

    def arriving() -> Generator[list[Tree], None, None]:
        each = math.ceil(len(starts) / _JOBS)
        jobs = [starts[first : first + each] for first in range(0, len(starts), each)]
        for done, pieces in enumerate(in_order(partial(_pieces, story, jobs), len(jobs), None, scheduler)):
            progress.step("Unfolding the story", done, len(jobs))
            yield pieces

    whole, starts = _TreeBuilder(story), [*pieces_after((), _JOBS)]
    with closing(arriving()) as jobs:
        grafted((), chain.from_iterable(jobs))
    return whole.tree()


def _pieces(story: Story, jobs: list[list[_Start]], job: int) -> list[Tree]:
    return [_TreeBuilder(story, start).unfold() for start in jobs[job]]


class _SizeEstimator(Warden):
    """Knuth's estimate of the number of runs: the product of the choices along a uniformly random one."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._chance = random.Random(0)

    def estimates(self) -> tuple[int, int]:
        """Of all the runs, and of those that cannot merge, as they differ in an answer or a shuffle."""
        runs = unmerged = steps = done = 0
        while done < _PROBES and steps <= _PROBED_STEPS:
            self._runs, self._answers, self._orders, self._depth = 1, 1, 1, 0
            self.run()
            runs, unmerged = runs + self._runs, unmerged + max(self._answers, self._orders)
            steps, done = steps + self.steps, done + 1
        return runs // done, unmerged // done

    def shuffle(self, items: Iterable[T]) -> tuple[T, ...]:
        order = super().shuffle(items)
        self._orders = max(self._orders, fewest_orders(order))
        return order

    def _draw(self, lot: Lot) -> int:
        possible = choices_at(lot)
        self._runs, self._depth = self._runs * size_of(possible), self._depth + 1
        if self._depth > DEPTH.most:
            self.fail(DEPTH.passed())
        return possible[self._chance.randrange(size_of(possible))]

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        self._answers *= size_of(options)
        return self._draw(Lot(size_of(options)))

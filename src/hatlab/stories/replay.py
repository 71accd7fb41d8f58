"""The exact value of any story and strategy, by playing every run (stateless model checking).

A story is a plain function, which cannot be paused and copied. So each run starts from the first line, and
repeats the lots of the run before up to the last one that has an option left. Two coins take four runs:
00, 01, 10 and 11. On the way back up, a lot is worth the mean of its options, and an enemy's choice is worth
the least of them (expectimin).

The tree of lots is cut near its root into pieces, which workers search. The cuts do not depend on the number
of workers, so neither does the answer.
"""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeVar

from hatlab.core.story import Player, Score, Story, StoryView, changeable_story
from hatlab.core.strategy import Strategy
from hatlab.core.warden import Lot, PlayingWarden
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit
from hatlab.runtime.usercode import place_of
from hatlab.runtime.workers import in_order
from hatlab.stories.answers import Answers, digest
from hatlab.stories.results import Value
from hatlab.stories.states.inlining import InliningWarden

_RUNS_IN_A_PIECE = 25_000
_MOST_PIECES = 256
T = TypeVar("T")

_ADVICE = "Try a smaller size"
RUNS = Limit("runs of a story to replay", 20_000_000, _ADVICE)
DEPTH = Limit("lots in one run of a story to replay", 2_000, f"Can it go on for ever? {_ADVICE}")

_MOST_SHUFFLED = 12  # whose orders are far past the limit of runs


class Orders(NamedTuple):
    """A whole shuffle, as one lot."""

    items: int
    count: int  # type: ignore[assignment]
    odds: None = None
    hostile: bool = False

    def between(self, start: int, stop: int) -> Iterator[tuple[int, ...]]:
        """A slice of `permutations(range(items))`, which skips to its start a block at a time."""
        numbers, free = range(self.items), min(self.items, 7)
        blocks, skip = divmod(start, math.factorial(free))
        heads = itertools.islice(itertools.permutations(numbers, self.items - free), blocks, None)
        orders = (map(head.__add__, itertools.permutations(sorted({*numbers} - {*head}))) for head in heads)
        return itertools.islice(itertools.chain.from_iterable(orders), skip, skip + stop - start)


Piece = tuple[tuple[Lot | Orders, range], ...]
"""The first lots of some runs, each with the indices that may be drawn."""


@dataclass
class RunTotals:
    """What some runs came to, apart from their value. `shares` has the chance `share / one_in` of a score."""

    runs: int = 0
    scored: bool = False
    hostile: bool = False
    least: Score | float = math.inf
    worst: Sequence[int] = ()
    shares: Counter[tuple[Score, int]] = field(default_factory=Counter)
    answers: Answers = field(default_factory=Answers)

    def add(self, later: "RunTotals") -> None:
        self.runs += later.runs
        self.scored |= later.scored
        self.hostile |= later.hostile
        if later.least < self.least:
            self.least, self.worst = later.least, later.worst
        self.shares.update(later.shares)
        self.answers.add(later.answers)


class _Branch:
    """A lot on the way to the present run, which is reached with the chance `share / one_in`.

    `drawn` is an index, or a shuffle's order. `value` is for the options before it.
    The runs that end here are only weighed, by their score, in `ends`.
    """

    __slots__ = ("drawn", "ends", "even", "lot", "numbers", "one_in", "rest", "share", "total", "value")

    def __init__(self, lot: Lot | Orders, indices: range, before: "_Branch | None") -> None:
        self.lot, self.total = lot, sum(lot.odds) if lot.odds else lot.count
        self.one_in: int = self.total * (before.one_in if before else 1)
        self.share: int = before.share * before.weight if before else 1
        self.rest: Iterator[Any] = filter(lot.odds.__getitem__, indices) if lot.odds else iter(indices)
        self.numbers = range(lot.items) if isinstance(lot, Orders) else None
        self.even = range(lot.count) if lot == Lot(lot.count) else None
        if isinstance(lot, Orders):
            self.rest = lot.between(indices.start, indices.stop)
        self.drawn: Any = next(self.rest)
        self.value: Score | None = None
        self.ends: dict[Score, int] = {}

    @property
    def weight(self) -> int:
        return self.lot.odds[self.drawn] if self.lot.odds else 1

    def take(self, value: Score, weight: int) -> None:
        if self.lot.hostile:
            self.value = value if self.value is None else min(self.value, value)
        else:
            self.value = (self.value or 0) + value * weight

    def close(self, tally: RunTotals) -> Score:
        """The value of the lot, in which an option outside the piece counts for nothing."""
        for score, weight in self.ends.items():
            self.take(score, weight)
            tally.shares[score, self.one_in] += self.share * weight
        assert self.value is not None
        tally.hostile |= self.lot.hostile
        return self.value if self.lot.hostile or self.total == 1 else Fraction(self.value, self.total)

    def indices(self) -> list[int]:
        """As a narrator draws them: a shuffle takes one for each place, among the items left."""
        if isinstance(self.lot, Lot):
            return [self.drawn]
        return [sum(later < item for later in self.drawn[place:]) for place, item in enumerate(self.drawn)]


class Replayer(InliningWarden):
    """Notes a digest of each view with the answer to it, and the whole view if its digest is `watched`."""

    inlines_any_strategy = False

    def __init__(self, story: Story, strategy: Strategy, watched: frozenset[int] = frozenset()) -> None:
        super().__init__(story, strategy)
        self._path: list[_Branch] = []
        self._depth = 0
        self._view: tuple[Hashable, ...] = ()
        self._digests: dict[Player, tuple[object, int, int]] = {}
        self._tally = RunTotals()
        self._watched = watched
        self._watched_answers: dict[Hashable, int] = {}
        self._options: Sequence[Hashable] = ()

    def lot_after(self, piece: Piece) -> Lot | Orders | None:
        self._begin(piece)
        self.run()
        return self._path[len(piece)].lot if len(self._path) > len(piece) else None

    def every_run(self, piece: Piece, expected_runs: int | None) -> tuple[Score, RunTotals]:
        """The piece's part in the value of the story. It tells of its progress if given `expected_runs`."""
        path, tally, runs = self._begin(piece), self._tally, 0
        while True:
            self._depth = 0
            score = self.run()
            if self._depth < len(path):
                raise changeable_story(self.story)
            if type(score) is not bool:
                tally.scored = True
            if score < tally.least:
                tally.least, tally.worst = score, [index for branch in path for index in branch.indices()]
            if not (runs := runs + 1) % 1024:
                RUNS.check(runs)
                tally.answers.keep_small()
                if expected_runs:
                    progress.step(
                        "Replaying every run", runs, expected_runs if runs < expected_runs else None
                    )
            if path:
                branch = path[-1]
                branch.ends[score] = branch.ends.get(score, 0) + (branch.weight if branch.lot.odds else 1)
            else:
                tally.shares[score, 1] = 1
            while path:
                if (drawn := next(branch.rest, None)) is not None:
                    branch.drawn = drawn
                    break
                score = path.pop().close(tally)
                if path:
                    (branch := path[-1]).take(score, branch.weight)
            else:
                tally.runs = runs
                return score, tally

    def shuffle(self, items: Iterable[T]) -> tuple[T, ...]:
        """The orders of `range(n)` are at hand, and need no second look."""
        path, depth = self._path, self._depth
        if type(items) is range and depth < len(path) and path[depth].numbers == items:
            self._depth = depth + 1
            self.steps += len(items) + 1  # which were within the limit when this lot was first drawn
            order: tuple[T, ...] = path[depth].drawn
            return order
        return super().shuffle(items)

    def pick(self, options: Iterable[T], weights: Iterable[Any] | None = None) -> T:
        """A uniform lot that the run before drew here needs no second look either."""
        path, depth = self._path, self._depth
        if weights is None and type(options) is range and depth < len(path) and path[depth].even == options:
            self._depth, self.steps = depth + 1, self.steps + 1
            drawn: T = path[depth].drawn
            return drawn
        return super().pick(options, weights)

    def _begin(self, piece: Piece) -> list[_Branch]:
        self._path, self._depth, self._tally = [], 0, RunTotals()
        for lot, indices in piece:
            self._path.append(_Branch(lot, indices, self._path[-1] if self._path else None))
        return self._path

    def _order(self, count: int) -> Sequence[int]:
        if count > _MOST_SHUFFLED:
            self.fail(RUNS.passed())
        order: Sequence[int] = self._draw(Orders(count, math.factorial(count)))
        return order

    def _draw(self, lot: Lot | Orders) -> Any:
        path, depth = self._path, self._depth
        self._depth = depth + 1
        if depth < len(path):
            if path[depth].lot != lot:
                self.fail(changeable_story(self.story))
        elif depth == DEPTH.most:
            self.fail(DEPTH.passed())
        else:
            path.append(_Branch(lot, range(lot.count), path[-1] if path else None))
        return path[depth].drawn

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        if self.is_inlined:  # the strategy is understood to have no state
            return super()._choose(who, name, options)
        shown = repr(options) if type(options) is range else options
        self._view, self._options = (who, self._digest_of_history(who), name, shown), options
        choice = PlayingWarden._choose(self, who, name, options)
        self._note(choice)
        return choice

    def _digest_of_history(self, who: Player) -> int:
        """It is carried on from the player's last question, so that a long run takes linear time."""
        history = self._histories[who]
        of, length, before = self._digests.get(who, (None, 0, 0))
        if of is not history:  # each run has its own
            length = before = 0
        self._digests[who] = history, len(history), (now := digest((before, *history[length:])))
        return now

    def _roll(self, sides: int) -> int:
        if self.is_inlined:
            return super()._roll(sides)
        self._note(-sides)
        rolled = super()._roll(sides)
        self._view += (rolled,)
        return rolled

    def _note(self, answer: int) -> None:
        """`answer` is the index of an option, or minus the sides of a die."""
        self._tally.answers.note(key := digest(self._view), answer)
        if (
            key in self._watched
            and (before := self._watched_answers.setdefault(self._view, answer)) != answer
        ):
            who, _, name = self._view[:3]
            history = self._histories[who]  # type: ignore[index]
            me = StoryView(who, self.story.public_params, history, name, self._options)  # type: ignore[arg-type]
            said = [
                me.options[each] if each >= 0 else f"a roll of {-each} sides" for each in (before, answer)
            ]
            self.fail(_two_answers(self.strategy, me, *said))


class _Split(NamedTuple):
    """A lot whose options are shared out. Its value is the sum of its parts, or the least if `hostile`."""

    hostile: bool
    parts: "list[_Split | Piece]"


def replay(
    story: Story,
    strategy: Strategy,
    expected_runs: int = 1,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Value:
    """A strategy that gave two answers to one view is refused, so the value is that of a legal one."""
    wanted = min(expected_runs // _RUNS_IN_A_PIECE, _MOST_PIECES)
    plan = _plan(Replayer(story, strategy), (), wanted)
    pieces, values, tally = [*_pieces(plan)], [], RunTotals()
    play = partial(_play, story, strategy, expected_runs, pieces)
    for value, found in in_order(play, len(pieces), workers, scheduler):
        values.append(value)
        tally.add(found)
        RUNS.check(tally.runs)
        progress.step("Replaying every run", len(values), len(pieces))
    if clashes := tally.answers.clashes():  # look again, for the view to name
        Replayer(story, strategy, clashes).every_run((), expected_runs)
        raise InputError(f"{strategy.name} keeps state between calls, or has randomness of its own")
    expected, chances = Fraction(_value(plan, iter(values))), dict[Fraction, Fraction]()
    for (score, one_in), share in sorted(tally.shares.items()):
        chances[Fraction(score)] = chances.get(Fraction(score), 0) + Fraction(share, one_in)
    return Value(
        expected, Fraction(tally.least), tally.worst, tally.scored, tally.hostile, chances, tally.runs
    )


def _plan(replayer: Replayer, piece: Piece, wanted: int) -> _Split | Piece:
    """About so many pieces, in the order of their runs."""
    if wanted < 2 or len(piece) == _MOST_PIECES or (lot := replayer.lot_after(piece)) is None:
        return piece
    if (count := lot.count) > wanted:
        cuts = [count * place // wanted for place in range(wanted + 1)]
    else:
        cuts = [*range(count + 1)]
    spans = [range(*ends) for ends in itertools.pairwise(cuts) if not lot.odds or any(lot.odds[slice(*ends)])]
    each = math.ceil(wanted / len(spans)) if count <= wanted else 1
    return _Split(lot.hostile, [_plan(replayer, (*piece, (lot, span)), each) for span in spans])


def _pieces(plan: _Split | Piece) -> Iterator[Piece]:
    if isinstance(plan, _Split):
        for part in plan.parts:
            yield from _pieces(part)
    else:
        yield plan


def _value(plan: _Split | Piece, values: Iterator[Score]) -> Score:
    if not isinstance(plan, _Split):
        return next(values)
    parts = [_value(part, values) for part in plan.parts]
    return min(parts) if plan.hostile else sum(parts)


def _play(
    story: Story, strategy: Strategy, expected_runs: int, pieces: list[Piece], place: int
) -> tuple[Score, RunTotals]:
    replayer = Replayer(story, strategy)
    work = partial(replayer.every_run, pieces[place], None if place else expected_runs)
    return replayer.inlined_if_possible(work)


def _two_answers(strategy: Strategy, me: StoryView, first: object, later: object) -> InputError:
    return InputError(
        f"{place_of(strategy.function) or strategy.name}: on one view the strategy answered "
        f"{brief(first)}, and later {brief(later)}. It keeps state between calls, or has randomness of its "
        f"own. Players share no memory: use me.history for the past, and me.roll for chance\n"
        f"The view: {me!r}"
    )

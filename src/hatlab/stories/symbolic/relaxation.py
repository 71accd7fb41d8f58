"""Bounds on every strategy by information relaxation: players are told more, which can only help them.

The story is followed once on decision diagrams, with a free variable for each answer. That gives the range
of the scores. It also gives the value of the game in which only the first answer is made in ignorance, and
each later one knows all that has happened. That value is found by backward induction (expectiminimax).
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from hatlab.core.story import Story
from hatlab.runtime.errors import Declined, InputError
from hatlab.stories.symbolic.engine import Scores, gathered, least_over, mean_over
from hatlab.stories.symbolic.lots import LayoutOutgrown, SymbolicLot, VariableLayout
from hatlab.stories.symbolic.view import Options, SymbolicView
from hatlab.stories.symbolic.warden import MOST_SHUFFLED, SymbolicWarden
from hatlab.symbolic.bits import Bits
from hatlab.symbolic.counting import ModelCounter
from hatlab.symbolic.python.contents import Box, DictContent, LongText, certain
from hatlab.symbolic.python.flow import Fails, Flow
from hatlab.symbolic.python.interpreter import Interpreter
from hatlab.symbolic.python.iteration import entries_of
from hatlab.symbolic.python.outside import adopt
from hatlab.symbolic.space import Condition, Draw, Space, in_space
from hatlab.symbolic.values import Unknown, bounds_of, cases_of, is_integer, is_plain

T = TypeVar("T")

_GROUPS = 8, 128, 2048
_MOST_NODES = 2**23
_MOST_VIEWS = 64

Elimination = Callable[[Space, Scores, Sequence[Draw]], Scores]


class UpperBound(NamedTuple):
    """No strategy can expect more than `value`. Unless it `covers_dice`, one that rolls dice might."""

    value: Fraction
    covers_dice: bool
    reason: str


def extreme_scores(story: Story, seconds: float) -> tuple[Fraction, Fraction]:
    """No run scores outside these, whatever the answers. It raises `Declined` if it cannot tell."""

    def extremes(run: Flow, returned: Any) -> tuple[Fraction, Fraction]:
        if is_integer(returned):  # a sum knows its bounds without a diagram
            values = [*bounds_of(returned)]
        elif isinstance(returned, Unknown) and returned.kinds <= {int, bool, Fraction}:
            values = [*returned.table.values()]
        else:
            values = [value for value, _ in cases_of(run.space, returned)]
        scores = [_score(story, value) for value in values]
        return min(scores), max(scores)

    return _follow(story, _WardenWithReplacement, extremes, seconds)


def first_answer_bound(story: Story, seconds: float) -> UpperBound | None:
    """A first answer made in ignorance is a guess. `None` if the story is beyond this method, or the time.

    It needs the lots before the first question to be all chance's, or all the enemy's.
    """
    try:
        return _follow(story, _FreeWarden, lambda run, score: _relaxed_value(story, run, score), seconds)
    except Declined:
        return None


class _Answer(NamedTuple):
    """The draws that stand for an answer. If it is the first, `view` is all that the player knows."""

    draws: Sequence[Draw]
    view: Sequence[Condition]


class _LayoutBySeat(VariableLayout):
    """The i-th lot of each size lies beside the answers of player i, which are mostly compared with it.

    With all the hats above all the answers, "everyone is right" would need a node for every deal.
    """

    def __init__(self, groups: int) -> None:
        self._count = groups
        self.seat: int | None = None
        self._drawn = Counter[int]()

    def group_for(self, turn: int, size: int) -> int:
        group = (self._drawn[size] if self.seat is None else self.seat) % _GROUPS[-1]
        if group >= self._count:
            raise LayoutOutgrown
        self._drawn[size] += self.seat is None
        return group


class _FreeWarden(SymbolicWarden):
    """Each answer is a new variable."""

    def __init__(self, story: Story, seats: _LayoutBySeat) -> None:
        super().__init__(story, seats)
        self._seats, self._asked = seats, Counter[int | None]()

    def _choose(self, run: Flow, me: SymbolicView, options: Options) -> Any:
        is_first = not any(type(effect) is _Answer for effect in reversed(run.effects))
        view = [*_conditions_in((me.attribute("history"), me.attribute("options")))] if is_first else []
        number = who if type(who := me.attribute("index")) is int else None  # named players sit as asked
        self._seats.seat = (number or 0) + self._asked[number]
        self._asked[number] += 1
        start = len(run.effects)
        try:
            chosen = self._one_of(run, None, False, options)
        finally:
            self._seats.seat = None
        run.effects[start:] = [_Answer([draw for lot in run.effects[start:] for draw in lot.digits], view)]
        return chosen


class _WardenWithReplacement(_FreeWarden):
    """A long shuffle is drawn with replacement. That adds runs and changes odds, but loses no score."""

    def shuffle(self, run: Flow, /, items: Any) -> Any:
        if not certain(entries := entries_of(run, items, in_order=False)):
            raise Declined("it cannot tell how many items are shuffled")
        listed = tuple(item for _, item in entries)
        if len(listed) <= MOST_SHUFFLED:
            return super().shuffle(run, listed)
        return tuple(self.pick(run, listed) for _ in listed)


def _follow(story: Story, warden: type[_FreeWarden], then: Callable[[Flow, Any], T], seconds: float) -> T:
    """`then(run, returned)`, once the story has been followed to its end."""

    def work(groups: int, space: Space) -> T:
        run = Interpreter(space, space.true, space.true, {})
        with space.allowance(_MOST_NODES):
            params = {name: adopt(space, value) for name, value in story.params.items()}
            try:
                returned = run.call(story.function, warden(story, _LayoutBySeat(groups)), **params)
            except Fails:
                raise Declined("some answers may make the story raise an exception") from None
            return then(run, returned)

    deadline = time.monotonic() + seconds
    for groups in _GROUPS:
        with suppress(LayoutOutgrown):
            return in_space([1] * groups, partial(work, groups), deadline - time.monotonic(), spare=16)
    raise AssertionError("the largest layout wraps round, and so is never outgrown")


def _score(story: Story, returned: Any) -> Fraction:
    if is_plain(returned):
        with suppress(InputError):
            return Fraction(story.score(returned))
    raise Declined("the story may return something that is no score")


def _relaxed_value(story: Story, run: Flow, returned: Any) -> UpperBound:
    space = run.space
    moves = [effect for effect in run.effects if type(effect) in (SymbolicLot, _Answer)]
    first = next((turn for turn, move in enumerate(moves) if type(move) is _Answer), None)
    if first is None:
        raise Declined("nobody is asked")
    earlier, answer = [lot for lot in moves[:first] if any(d.bits for d in lot.digits)], moves[first]
    hostile = any(lot.hostile for lot in earlier)
    if hostile and not all(lot.hostile for lot in earlier):
        raise Declined("both chance and an enemy come before the first question")

    scores = gathered(space, ((_score(story, value), at) for value, at in cases_of(space, returned)))
    for eliminate, stretch in groupby(reversed(moves[first + 1 :]), key=_elimination):
        scores = eliminate(space, scores, [draw for move in stretch for draw in _draws_of(move)])

    # Few views are taken one by one. Otherwise the player is shown every lot on which the view depends.
    views = _few_views(space, answer.view)
    shown = set() if views else set(space.draws_in(answer.view))
    hidden = [draw for lot in reversed(earlier) for draw in lot.digits if draw not in shown]
    eliminate, neutral = (least_over, max(scores)) if hostile else (mean_over, Fraction(0))
    outcomes = list[tuple[Fraction, Condition]]()
    for view in views or [space.true]:
        within = gathered(space, [*((score, at & view) for score, at in scores.items()), (neutral, ~view)])
        outcomes += _most_over(space, eliminate(space, within, hidden), answer.draws).items()

    reason = "a first answer made in ignorance is a guess, even if all later answers know everything"
    if hostile:
        return UpperBound(min(score for score, _ in outcomes), False, reason)
    counter = ModelCounter(space)
    return UpperBound(sum((score * counter.chance(at) for score, at in outcomes), Fraction(0)), True, reason)


def _elimination(move: SymbolicLot | _Answer) -> Elimination:
    return _most_over if isinstance(move, _Answer) else least_over if move.hostile else mean_over


def _draws_of(move: SymbolicLot | _Answer) -> Sequence[Draw]:
    return move.draws if isinstance(move, _Answer) else move.digits


def _most_over(space: Space, scores: Scores, draws: Sequence[Draw]) -> Scores:
    least = least_over(space, {-score: at for score, at in scores.items()}, draws)
    return {-score: at for score, at in least.items()}


def _few_views(space: Space, conditions: Iterable[Condition]) -> list[Condition] | None:
    """The sets of runs that these conditions cannot tell apart, unless they are many."""
    views = [space.true]
    for condition in dict.fromkeys(conditions):
        space.keep_time()
        views = [
            part for view in views for part in (view & condition, view & ~condition) if part.satisfiable()
        ]
        if len(views) > _MOST_VIEWS:
            return None
    return views


def _conditions_in(fact: Any) -> Iterator[Condition]:
    """Conditions whose truth settles a frozen value."""
    inside: Iterable[tuple[Condition, Any]] = ()
    if isinstance(fact, Bits):
        yield from fact.bits
    elif isinstance(fact, Unknown):
        inside = [(at, value) for value, at in fact.cases]
    elif type(fact) is tuple:
        for item in fact:
            yield from _conditions_in(item)
    elif isinstance(fact, LongText):
        inside = fact.entries
    elif isinstance(fact, Box) and isinstance(fact.fixed, DictContent):
        inside = [*fact.fixed.order, *fact.fixed.slots.values()]
    elif isinstance(fact, Box) and fact.fixed:
        inside = fact.fixed.entries
    elif not is_plain(fact):
        raise Declined("it cannot tell what this fact reveals")
    for guard, item in inside:
        yield guard
        yield from _conditions_in(item)

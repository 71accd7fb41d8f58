"""A story as a page to hand out: its runs watched, and played from each seat in every way.

If it fits, the page holds each seat's game tree, which branches at each lot and at each of the visitor's
answers. A depth-first search finds it, and replays the story for each node. Otherwise the page holds a sample
of falls of the lots, each with the graphs of `seats`.
"""

import contextlib
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hatlab.core.controls import ParameterControl
from hatlab.core.handout import Handout, Held, hold, share_of_page
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.results import plain
from hatlab.core.story import Player, Story
from hatlab.core.strategy import Strategy
from hatlab.core.warden import Lot
from hatlab.games.page.handout import open_teams
from hatlab.render.words import in_words, listing
from hatlab.runtime.errors import InputError
from hatlab.stories.lots import from_seed
from hatlab.stories.page.choice import STORIES, StoryInfo, about_story, seats_of
from hatlab.stories.page.play import Chance, ShownRun, play
from hatlab.stories.page.seats import HeldSeat, SeatSearch, TooManyError
from hatlab.stories.states import StateGraph

_MOST_SEATS = 20
_RUNS_IN_ALL = 6000  # for a story that is held whole
_WORK_FOR_A_SAMPLE = 30_000  # as a `SeatSearch` counts it, which takes some seconds
_FEWEST_IN_A_SAMPLE = 12

_Numbers = tuple[int, ...]
_Team = tuple[Story, Strategy]


@dataclass(frozen=True)
class Way:
    """A run as far as the visitor's next question, and the ways that come `after` each answer.

    `odds` are among the ways that follow the same answer. There is no `run` where the others' strategy
    cannot go on.
    """

    odds: float
    run: ShownRun | None
    after: list[list["Way"]]


@dataclass(frozen=True)
class HeldStory:
    """`seats` are those that a visitor can take, and `has_more` is whether the story has others."""

    story: StoryInfo
    seats: list[Player]
    has_more: bool


@dataclass(frozen=True)
class Plays:
    """The runs under one strategy. `seats` has a pair of a player and their runs."""

    watched: list[Way]
    seats: Sequence[tuple[Player, list[Way] | HeldSeat]]


def hand_out(puzzle: Puzzle, strategies: Sequence[object], settings: Settings, seed: int) -> Handout:
    teams, shown, notes = open_teams(STORIES, _replay, puzzle, strategies, settings)
    players = [*dict.fromkeys(who for team in teams for who in seats_of(*team))]
    seats = [*players] if len(players) <= _MOST_SEATS else []
    held = _whole(teams, seats) or _sample(teams, seats, seed)
    if closed := [who for who in players if who not in seats]:
        which = f"as {listing(closed, 'or')}" if seats else "from a seat"
        notes.append(
            f"There are too many ways to play {which}, so pupils can only watch. Try a smaller size."
        )
    fixed = [
        ParameterControl(name, "fixed", in_words(value), []) for name, value in teams[0][0].params.items()
    ]
    rules = HeldStory(StoryInfo(about_story(puzzle), fixed, []), seats, bool(closed))
    return Handout("stories", rules, held, "run", shown, tuple(notes))


def _replay(story: Story, strategy: Strategy, lots: str) -> ShownRun:
    return play(story, strategy, Chance.given(lots), None, ())


def _whole(teams: Sequence[_Team], seats: Sequence[Player]) -> Held | None:
    ways = Ways(_RUNS_IN_ALL)
    with contextlib.suppress(TooManyError):
        answer = plain(
            [Plays(ways.of(*team, None), [(who, ways.of(*team, who)) for who in seats]) for team in teams]
        )
        if share_of_page(answer) <= 1:
            return Held([answer], [1.0], True)
    return None


def _sample(teams: Sequence[_Team], seats: list[Player], seed: int) -> Held:
    """A seat with too many ways to play leaves `seats`. To drop only its long runs would bend the odds."""
    chance, work = random.Random(seed), 0

    def plays(team: _Team, case: int) -> Plays:
        nonlocal work
        graph, seated = StateGraph(team[0]), []
        for who in [*seats]:
            search = SeatSearch(graph, team[1], who, case)
            try:
                seated.append((who, search.held()))
                work += search.work
            except TooManyError:
                seats.remove(who)
        return Plays([Way(1, play(*team, Chance.seeded(case), None, ()), [])], seated)

    return hold(
        lambda case: [plays(team, case) for team in teams],
        lambda: (chance.getrandbits(32), 1),
        is_enough=lambda runs: runs >= _FEWEST_IN_A_SAMPLE and work > _WORK_FOR_A_SAMPLE,
    )


class Ways:
    """It plays at most `most` runs in all."""

    def __init__(self, most: int) -> None:
        self._most = self._left = most

    def of(self, story: Story, strategy: Strategy, seat: Player | None) -> list[Way]:
        def ways(fallen: _Numbers, answers: _Numbers, size: int) -> Iterator[Way]:
            """`size` is a guess at the size of the whole, from the choices that lead here."""
            waiting = [fallen]
            while waiting:
                lots = _Lots(waiting.pop())
                try:
                    run = play(story, strategy, Chance(lots, lots, from_seed(0)), seat, answers)
                except InputError:
                    if seat is None:
                        raise
                    run = None
                options = int(run.question.count) if run and run.question else 0
                here = size * math.prod(lot.count for lot in lots.drawn[len(fallen) :]) * max(options, 1)
                self._spend(here)
                waiting += lots.others()
                after = [[*ways(lots.fallen, (*answers, each), here)] for each in range(options)]
                yield Way(lots.odds(len(fallen)), run, after)

        return [*ways((), (), 1)]

    def _spend(self, size: int) -> None:
        if self._left == 0 or size > self._most:
            raise TooManyError
        self._left -= 1


class _Lots:
    """The lots fall as `given`, and after that on their first option."""

    def __init__(self, given: _Numbers) -> None:
        self._given = given
        self.drawn: list[Lot] = []
        self.fallen: _Numbers = ()

    def __call__(self, lot: Lot) -> int:
        place = len(self.drawn)
        index = self._given[place] if place < len(self._given) else next(_possible(lot))
        self.drawn.append(lot)
        self.fallen += (index,)
        return index

    def others(self) -> Iterator[_Numbers]:
        """Each way to part from this run after the given lots."""
        for place in range(len(self._given), len(self.drawn)):
            for index in _possible(self.drawn[place]):
                if index != self.fallen[place]:
                    yield (*self.fallen[:place], index)

    def odds(self, start: int) -> float:
        pairs = zip(self.drawn[start:], self.fallen[start:], strict=True)
        return math.prod(
            lot.odds[index] / sum(lot.odds) if lot.odds else 1 / lot.count for lot, index in pairs
        )


def _possible(lot: Lot) -> Iterator[int]:
    return (index for index in range(lot.count) if not lot.odds or lot.odds[index])

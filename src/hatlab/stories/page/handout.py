"""A story as a page to hand out: its runs watched, and played from each seat in every way.

If it fits, the page holds each seat's game tree, which branches at each lot and at each of the visitor's
answers. A depth-first search finds it, and replays the story for each node. Otherwise the page holds a sample
of falls of the lots, each with the graphs of `seats`.
"""

import contextlib
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

from hatlab.core.controls import ParameterControl
from hatlab.core.handout import Handout, Held, hold, share_of_page
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.results import plain
from hatlab.core.story import Player, Story
from hatlab.core.strategy import Strategy
from hatlab.core.tapes import every_roll
from hatlab.core.warden import Lot
from hatlab.games.page.handout import open_teams
from hatlab.render.words import in_words, listing
from hatlab.runtime.errors import InputError
from hatlab.stories.narration import from_seed
from hatlab.stories.page.choice import STORIES, StoryInfo, about_story, seats_of
from hatlab.stories.page.play import Falls, ShownRun, play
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
class HeldRuns:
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
    return play(story, strategy, Falls.given(lots), None, ())


def _whole(teams: Sequence[_Team], seats: Sequence[Player]) -> Held | None:
    ways = Ways(_RUNS_IN_ALL)
    with contextlib.suppress(TooManyError):
        answer = plain(
            [HeldRuns(ways.of(*team, None), [(who, ways.of(*team, who)) for who in seats]) for team in teams]
        )
        if share_of_page(answer) <= 1:
            return Held([answer], [1.0], True)
    return None


def _sample(teams: Sequence[_Team], seats: list[Player], seed: int) -> Held:
    """A seat with too many ways to play leaves `seats`. To drop only its long runs would bend the odds."""
    chance, work = random.Random(seed), 0

    def plays(team: _Team, case: int) -> HeldRuns:
        nonlocal work
        graph, seated = StateGraph(team[0]), []
        for who in [*seats]:
            search = SeatSearch(graph, team[1], who, case)
            try:
                seated.append((who, search.held()))
                work += search.work
            except TooManyError:
                seats.remove(who)
        return HeldRuns([Way(1, play(*team, Falls.seeded(case), None, ()), [])], seated)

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
        def played(lots: _Lots, answers: _Numbers) -> ShownRun | None:
            try:
                return play(story, strategy, Falls(lots, lots, from_seed(0)), seat, answers)
            except InputError:
                if seat is None:
                    raise
                return None

        def ways(fallen: _Numbers, answers: _Numbers, size: int) -> list[Way]:
            """`size` is a guess at the size of the whole, from the choices that lead here."""

            def way(roll: Callable[[int], int]) -> Way:
                run = played(lots := _Lots(fallen, roll), answers)
                options = int(run.question.count) if run and run.question else 0
                self._spend(here := size * lots.ways * max(options, 1))
                return Way(lots.odds, run, [ways(lots.fallen, (*answers, at), here) for at in range(options)])

            return [cast(Way, found) for found, _, _ in every_roll(way)]

        return ways((), (), 1)

    def _spend(self, size: int) -> None:
        if self._left == 0 or size > self._most:
            raise TooManyError
        self._left -= 1


class _Lots:
    """The lots fall as `given`, and after that by `roll`. `odds` and `ways` are about those later ones."""

    def __init__(self, given: _Numbers, roll: Callable[[int], int]) -> None:
        self._given, self._roll = iter(given), roll
        self.fallen, self.odds, self.ways = given, 1.0, 1

    def __call__(self, lot: Lot) -> int:
        if (index := next(self._given, None)) is None:
            possible = [at for at, odds in enumerate(lot.odds or ()) if odds]
            index = possible[self._roll(len(possible))] if possible else self._roll(lot.count)
            self.fallen += (index,)
            self.odds *= lot.odds[index] / sum(lot.odds) if lot.odds else 1 / lot.count
            self.ways *= lot.count
        return index

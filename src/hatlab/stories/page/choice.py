"""What the shared requests need to know of stories, and what the page must know of one before a run."""

import contextlib
import inspect
import io
import json
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import partial

from hatlab.core.controls import ParameterControl, controls_of, read_controls
from hatlab.core.named_strategy import Function
from hatlab.core.page import Item, Name, Request, Shelf, ShownNumber, statement, without_solution
from hatlab.core.puzzle import Puzzle
from hatlab.core.story import Player, Story, StoryView
from hatlab.core.strategy import Strategy
from hatlab.core.warden import size_of
from hatlab.games.page.choice import Adapter, OfRules, OfStrategy, ScoreDetails
from hatlab.runtime.errors import HatlabError, InputError
from hatlab.stories.answers import digest
from hatlab.stories.narration import ScriptedWarden, at_random, from_seed
from hatlab.stories.results import StoryRun, StoryScore
from hatlab.stories.search.saved import strategy_of
from hatlab.stories.search.schema import PLAN
from hatlab.stories.search.table import key_of

_LONGEST_LOTS = 10_000  # which leaves room for a table in a request
_RUNS, _STEPS, _SECONDS = 100, 40_000, 1  # at most, to find the players


class _Stories(Adapter[Story]):
    kind = Story.kind

    def read_params(self, puzzle: Puzzle, typed: Mapping[str, str | int]) -> Mapping[str, object]:
        return read_controls(unsettled(puzzle).function, {name: str(text) for name, text in typed.items()})

    def from_plan(self, story: Story, text: bytes) -> Function:
        PLAN.validate_json(text)
        planned: Callable[[StoryView], Hashable] = strategy_of(json.loads(text))

        def found(me: StoryView) -> Hashable:
            try:
                return planned(me)
            except InputError:  # a visitor has strayed from the plan, and may still play on
                return me.options[0]

        return found

    def from_table(self, story: Story, picks: list[int]) -> Function:
        """Format 1 of a link: each view's digest and then its choice, unless that is the first option."""
        choices = dict(zip(picks[::2], picks[1::2], strict=False))

        def found(me: StoryView) -> Hashable:
            view = digest((repr(tuple(key_of(me))),)) % 10**13
            return me.options[choices.get(view, 0) % size_of(me.options)]

        return found

    def default_strategy(self) -> Function:
        return at_random

    def details(self, story: Story, found: StoryScore) -> ScoreDetails:
        basis = ", against the worst that the enemy can do" if found.hostile else ": every run is counted"
        return ScoreDetails(_loss(found.losing_run), ShownNumber.of(found.least_score).text, f"Exact{basis}.")

    def loss(self, run: StoryRun) -> dict[str, str] | None:
        return _loss(run.lots)


STORIES = _Stories()


class OfStory(OfRules):
    adapter = STORIES


def unsettled(puzzle: Puzzle) -> Story:
    """The story before its parameters are set, some of which may have no default."""
    story: Story = puzzle.maker.make(**dict.fromkeys(puzzle.parameters))
    return story


def _loss(lots: tuple[int, ...] | None) -> dict[str, str] | None:
    text = ",".join(map(str, lots or ()))
    return None if lots is None or len(text) > _LONGEST_LOTS else {"lots": text}


@dataclass(frozen=True)
class StoryInfo:
    about: str
    parameters: list[ParameterControl]
    strategies: list[Item]


class DescribeStory(Request):
    """A story's words, parameters and strategies. It is not run, so no setting can take these away."""

    puzzle: Name

    def answer(self, shelf: Shelf) -> StoryInfo:
        puzzle = shelf.puzzle(self.puzzle, Story.kind)
        story = unsettled(puzzle).function
        return StoryInfo(about_story(puzzle), controls_of(story), shelf.strategies(puzzle))


def about_story(puzzle: Puzzle) -> str:
    return without_solution(inspect.getdoc(unsettled(puzzle).function) or "") or statement(puzzle)


class FindSeats(OfStory, OfStrategy):
    """The players who are asked something in some trial runs. A story does not list its players."""

    def answer(self, shelf: Shelf) -> list[Player]:
        return seats_of(*self.open_both(shelf))


def seats_of(story: Story, strategy: Strategy) -> list[Player]:
    seats: dict[Player, None] = {}

    def noting(team: Strategy, me: StoryView) -> object:
        seats[me.index] = None
        return team.call(me)

    for team in (strategy, Strategy(at_random)):
        warden = ScriptedWarden(story, Strategy(partial(noting, team)), from_seed(0))
        steps, until = 0, time.process_time() + _SECONDS
        # Playing shows any error, and whatever is printed.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(HatlabError):
            for _ in range(_RUNS):
                warden.run()
                if (steps := steps + warden.steps) > _STEPS or time.process_time() > until:
                    break
    numbered = sorted(who for who in seats if isinstance(who, int))
    return [*(who for who in seats if isinstance(who, str)), *numbered]

"""A room as a page to hand out: some runs to scrub through, with the same visitors for each protocol."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from hatlab.core.handout import Handout, HeldStrategy, hold, share_of_page, without_folder
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.results import plain
from hatlab.render.words import listing
from hatlab.rooms import chance
from hatlab.rooms.opening import open_field
from hatlab.rooms.page.routes import DAYS_SHOWN, ShownVisits, check_drawable
from hatlab.rooms.play import tell
from hatlab.rooms.rules.protocol import Protocol

_MOST_RUNS = 8


@dataclass(frozen=True)
class ShownPrison:
    players: int
    words: tuple[str, ...]


def hand_out(puzzle: Puzzle, strategies: Sequence[object], settings: Settings, seed: int) -> Handout:
    """By default it holds the built-in protocols whose first run fits whole."""
    field, notes = open_field(puzzle, strategies, settings)
    check_drawable(prison := field[0].prison)
    names = {each: without_folder(each.name) for each in field}

    @cache
    def run(protocol: Protocol, trial: int) -> ShownVisits:
        """It is cut short if it would take more than the protocol's share of the page."""
        light, days = chance.start_light(seed, trial, prison), DAYS_SHOWN
        while True:
            visitors = chance.visitors(seed, trial, prison.players, days)
            story = tell(protocol, visitors, light, chance.dice(seed, trial))
            shown = ShownVisits.of(protocol, replace(story, strategy=names[protocol]))
            if (excess := share_of_page(plain(shown)) * len(field)) <= 1 or story.days == 1:
                return shown
            days = max(1, int(0.9 * story.days / excess))

    protocols = field
    if not strategies and (ending := [each for each in field if run(each, 0).story.declared]):
        protocols = ending
    if left_out := [each.name for each in field if each not in protocols]:
        notes.append(f"Left out, as too long to show whole: {listing(left_out)}. Name one to hold its start.")

    trials = itertools.cycle(range(_MOST_RUNS))
    held = hold(lambda trial: [run(each, trial) for each in protocols], lambda: (next(trials), 1))
    for each in protocols:
        if not all(run(each, trial).story.declared for trial in range(len(held.answers))):
            notes.append(f"A run of {names[each]} is cut short before anybody declares.")
    given = dict(zip(field, strategies, strict=False))
    shown = [
        HeldStrategy.of(puzzle, given.get(each, each.name), each.name, each.written, each.params)
        for each in protocols
    ]
    rules = ShownPrison(prison.players, tuple(puzzle.family.in_words(prison)))
    return Handout("bulb", rules, held, "run", shown, tuple(notes))

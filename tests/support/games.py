"""Random small hat games, and their values by brute force over the referee."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from hypothesis import assume
from hypothesis import strategies as st

from hatlab import Game, InputError
from hatlab.core.tapes import every_roll
from hatlab.hats.rules import referee
from hatlab.hats.rules.deals import all_deals


@st.composite
def games(draw, most_players=4, most_colors=3, turns=("together", "in-order", "rounds")):
    """A game that may use any key of a puzzle file."""
    players, colors = draw(st.integers(1, most_players)), draw(st.integers(2, most_colors))

    def sometimes(values):
        return draw(values) if draw(st.integers(0, 3)) == 0 else None

    def per_color(most):
        return st.lists(st.integers(0, most), min_size=colors, max_size=colors)

    others = [
        st.sets(st.integers(0, players - 1)).map(lambda seen, p=p: sorted(seen - {p})) for p in range(players)
    ]
    keys = {
        "players": players,
        "colors": colors,
        "sight": draw(st.sampled_from(["all", "line", "cycle"]) | st.tuples(*others)),
        "turns": draw(st.sampled_from(turns)),
        "passing": draw(st.booleans()),
        "min_right": draw(st.integers(0, players)) if draw(st.booleans()) else 1,
        "max_wrong": draw(st.none() | st.integers(0, 1)),
        "at_least": sometimes(per_color(1)),
        "hands": sometimes(st.integers(0, colors - 1)),
        "guesses": sometimes(st.just(2) | st.lists(st.integers(1, 2), min_size=players, max_size=players))
        or 1,
        draw(st.sampled_from(["weights", "supply"])): draw(st.none() | per_color(4)),
    }
    keys["max_right"] = sometimes(st.integers(keys["min_right"], players))
    if palettes := sometimes(st.lists(st.integers(1, colors), min_size=players, max_size=players)):
        keys["colors_per_player"] = [*palettes[:-1], colors]
    if keys["turns"] == "rounds":
        keys["rounds"] = draw(st.integers(1, 3))
    try:
        return Game(**keys)
    except InputError:
        assume(False)


@dataclass(frozen=True)
class Value:
    deals: int
    win: Fraction
    right_counts: dict
    right: tuple
    wrong: tuple


def brute_force(game, strategy):
    """Plays every deal with every fall of the rolls."""
    deals = list(all_deals(game))
    total = sum(odds for _, odds in deals)
    win, counts = Fraction(0), Counter()
    right, wrong = [Fraction(0)] * game.players, [Fraction(0)] * game.players
    for hats, odds in deals:

        def run(roll, hats=hats):
            return referee.play(game, hats, partial(referee.ask, strategy), lambda _r, _p, sides: roll(sides))

        for outcome, _, one_in in every_roll(run):
            chance = odds / total / one_in
            win += chance * outcome.won
            counts[outcome.right.count(True)] += chance
            for player, is_right in enumerate(outcome.right):
                if is_right is not None:
                    (right if is_right else wrong)[player] += chance
    return Value(len(deals), win, dict(counts), tuple(right), tuple(wrong))


def tiny(**keys):
    return games(most_players=3, **keys).filter(lambda game: math.prod(game.colors_per_player) <= 12)

"""Strategies that suit games of any size. Saved results name them, so none may change what it does.

Each takes the players' numbers of colours, some teams whose members see what it needs, and one number.
Those for overlapping cliques take a list of details in place of the number.
These are beyond the language of rules. The rest are in `short_rules`.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from hatlab.hats.rules.view import View
from hatlab.hats.search.strategies.table import idle_move

Teams = Sequence[Sequence[int]]
Guess = Callable[[View], Any]


def glued_cliques(palettes: Sequence[int], teams: Teams, details: Sequence[Sequence[Sequence[int]]]) -> Guess:
    """Each team adds up its hats, suitably scaled, and shares out the remainders of the total.

    A player names the colours that would make the total one of their own in all of their teams. The teams
    form a tree, so that is true of somebody's hat.
    """
    seats = {player: [] for team in teams for player in team}  # type: ignore[var-annotated]
    for team, members in zip(teams, details, strict=True):
        scales = {player: (unit, step) for player, (_, unit, step) in zip(team, members, strict=True)}
        shares = [share for share, _, _ in members]
        for place, player in enumerate(team):
            seats[player].append((scales, sum(shares), sum(shares[:place]), shares[place]))

    def guess(me: View) -> Any:
        if me.index not in seats:
            return 0
        fits = [True] * me.colors
        for scales, modulus, start, share in seats[me.index]:
            seen = sum(me.sees[p] // unit * step for p, (unit, step) in scales.items() if p != me.index)
            past, (unit, step) = (seen - start) % modulus, scales[me.index]
            fits = [fit & ((past + color // unit * step) % modulus < share) for color, fit in enumerate(fits)]
        named = [color for color, fit in enumerate(fits) if fit]
        return frozenset(named) if len(named) > 1 else sum(named)

    return guess


def clique_cover(palettes: Sequence[int], teams: Teams, bases: Sequence[int]) -> Guess:
    """Each hat is read as a number with one digit for each of its wearer's teams.

    Every team bets that its digits add up to a multiple of its base, and each names the colour that fits.
    """
    next_unit, sums = [1] * len(palettes), []
    for team, base in zip(teams, bases, strict=True):
        sums.append(({player: next_unit[player] for player in team}, base))
        for player in team:
            next_unit[player] *= base

    def guess(me: View) -> Any:
        return sum(
            -sum(me.sees[p] // unit % base for p, unit in units.items() if p != me.index)
            % base
            * units[me.index]
            for units, base in sums
            if me.index in units
        )

    return guess


def idle(palettes: Sequence[int], teams: Teams, number: int) -> Guess:
    """Everyone passes if they may, and otherwise makes their first legal move."""
    return lambda me: idle_move(me)  # a function of its own, which may be given attributes


def modular_sums(palettes: Sequence[int], teams: Teams, alike: int) -> Guess:
    """Each player bets on a remainder of their team's total of hats, and names the colour that makes it."""
    seats = {}
    for team in teams:
        # With unequal palettes, a hat counts for modulus/palette and a guess covers that many remainders.
        modulus = math.lcm(*(palettes[player] for player in team))
        steps = {player: modulus // palettes[player] for player in team}
        for place, player in enumerate(team):
            seats[player] = steps, team[alike - 1 : place : alike]

    def guess(me: View) -> Any:
        if me.index not in seats:
            return None if me.game.may_pass else 0
        steps, earlier = seats[me.index]
        step, guesses = steps[me.index], me.game.guesses_per_player[me.index]
        start = sum(steps[player] * me.game.guesses_per_player[player] for player in earlier)
        seen = sum(steps[player] * me.sees[player] for player in steps if player != me.index)
        color = (start - seen + step - 1) % (step * me.colors) // step
        if guesses == 1:
            return color
        return frozenset((color + more) % me.colors for more in range(min(guesses, me.colors)))

    return guess


def hamming_code(palettes: Sequence[int], teams: Teams, bits: int) -> Guess:
    """The team bets that the deal is no word of a Hamming code.

    Label its players 1, 2, ... up to {length}, and round again. XOR the labels of those whom you see in
    colour 1. If that gives 0, name colour 1. If it gives your own label, and there are two colours, name
    colour 0. Otherwise pass.
    """
    labels = {player: place % (2**bits - 1) + 1 for place, player in enumerate(teams[0])}

    def guess(me: View) -> Any:
        if me.index not in labels:
            return None
        syndrome = 0
        for player in labels:
            if player != me.index and me.sees[player] == 1:
                syndrome ^= labels[player]
        if syndrome == 0:
            return 1
        return 0 if syndrome == labels[me.index] and me.colors == 2 else None

    return guess


def hamming_vote(palettes: Sequence[int], teams: Teams, bits: int) -> Guess:
    """The team bets that the deal is no word of a Hamming code, and otherwise splits its guesses evenly.

    Label the first team 1, 2, ... up to {length}, and round again. Let w be the XOR of the labels of those in
    it whom you see in colour 1, and b be w XOR your own label. If w is 0 name colour 1, and if b is 0 name
    colour 0. Otherwise name colour 1 just if (w - b) mod {length} is below half of {length}. In any further
    pair, the first names the other's colour, and the second names the opposite of the first's.
    """
    length = 2**bits - 1
    labels = {player: place % length + 1 for place, player in enumerate(teams[0])}
    pairs = {one: (other, one < other) for pair in teams[1:] for one, other in (pair, pair[::-1])}

    def guess(me: View) -> Any:
        if me.index in pairs:  # exactly one of a pair is right
            other, first = pairs[me.index]
            return me.sees[other] if first else 1 - me.sees[other]
        if me.index not in labels:
            return 0
        white = 0
        for player in labels:
            if player != me.index and me.sees[player] == 1:
                white ^= labels[player]
        black = white ^ labels[me.index]
        if white == 0 or black == 0:
            return int(white == 0)
        # The other syndromes stand in a ring, where each is preferred to the half that follows it.
        return int((white - black) % length <= length // 2)

    return guess


def contrary_vote(palettes: Sequence[int], teams: Teams, bits: int) -> Guess:
    """All in the first team are right if the deal is a word of a Hamming code, and otherwise under half are.

    Label them 1, 2, ... up to {length}, and round again. Let w be the XOR of the labels of those among them
    whom you see in colour 1, and b be w XOR your own label. If w is 0 name colour 0, and if b is 0 name
    colour 1. Otherwise name colour 0 just if (w - b) mod {length} is below half of {length}. In any further
    pair, the second names the other's colour, and the first names the opposite of the second's.
    """
    vote = hamming_vote(palettes, teams, bits)
    return lambda me: 1 - vote(me)


def announced_misses(palettes: Sequence[int], teams: Teams, right: int) -> Guess:
    """The first to speak names the total of the others' hats, and each of them works out their own.

    The next {number} name their own colour. The rest name the colour after it, to be wrong on purpose.
    """
    team = teams[0]
    shifts = {player: int(place >= right) for place, player in enumerate(team[1:])}

    def guess(me: View) -> Any:
        if me.index not in team:
            return 0
        if me.index == team[0]:
            return sum(me.sees[player] for player in shifts) % me.colors
        known = sum(
            me.sees[player] if player in me.sees else (me.heard[player] - shifts[player]) % palettes[player]
            for player in shifts
            if player != me.index
        )
        return ((me.heard[team[0]] - known) % palettes[team[0]] + shifts[me.index]) % me.colors

    return guess


CONSTRUCTIONS: dict[str, Callable[[Sequence[int], Teams, Any], Guess]] = {
    build.__name__.replace("_", "-"): build
    for build in (
        idle,
        modular_sums,
        hamming_code,
        hamming_vote,
        contrary_vote,
        announced_misses,
        glued_cliques,
        clique_cover,
    )
}

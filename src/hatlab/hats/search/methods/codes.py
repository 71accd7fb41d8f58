"""Covering codes by local search, among the codes that a random group of symmetries leaves unchanged.

Such a code is a union of the group's orbits, so the set cover problem is far smaller. This is the method of
prescribed automorphisms. Groups that did well are kept, and new ones are often made from their generators.
"""

import itertools
import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hatlab.hats.rules.game import Game
from hatlab.hats.search.models import covering, recipes
from hatlab.hats.search.models.symmetry import random_symmetry
from hatlab.hats.search.problem import fair, independent
from hatlab.hats.search.question import HatQuestion
from hatlab.runtime.loops import Loop, indexed
from hatlab.search.findings import Candidate, Findings, SearchState
from hatlab.search.turns import before_compiling

Array = Any

_GROUPS_KEPT = 6
_GENERATION = 20
_SECONDS_A_STEP = 5e-5  # as plain Python

_MOST_ORBITS = 600


def run(question: HatQuestion, state: SearchState) -> Findings:
    game = question.game
    if not covering.suits(question) or question.goal != "win":
        return
    formula = recipes.general_formula(question)
    if formula.variables > len(formula.costs):
        return  # it is no plain set cover
    from scipy.sparse import csr_array  # SciPy is slow to import

    size, dearest, chance = len(formula.costs), max(formula.costs.values()), state.random
    starts = np.cumsum([0, *map(len, formula.clauses)])
    covered_by = csr_array((np.ones(starts[-1]), np.concatenate(formula.clauses) - 1, starts), (size, size))
    costs = np.array([max(cost / dearest, 1e-12) for cost in formula.costs.values()])
    symmetric = independent(game) and not question.same_rule and size == math.prod(game.colors_per_player)

    def search(orbits: Array, steps: int) -> set[int]:
        members = csr_array((np.ones(size), (np.arange(size), orbits)))
        by_row = covered_by[np.unique(orbits, return_index=True)[1]] @ members
        by_column = by_row.tocsc()
        arrays = [
            each.astype(np.int64)
            for each in (by_row.indptr, by_row.indices, by_column.indptr, by_column.indices)
        ]
        taken = CHEAPEST_COVER.run(
            steps * _SECONDS_A_STEP, *arrays, costs @ members, steps, chance.randrange(2**32)
        )
        return set((np.flatnonzero(taken[orbits]) + 1).tolist())

    best: dict[int, _Group] = {}  # a few groups, by what they reached; new ones are often bred from them
    for attempt in itertools.count():
        if state.closed:
            return
        if attempt % (_GENERATION * game.players) == 0:
            best.clear()  # or one family would rule for ever
        group = _Group([], np.arange(size))
        if symmetric and best:
            parent = chance.choice(list(best.values())) if chance.random() < 0.5 else group
            group = _random_group(game, chance, parent.generators)
        count, budget = int(group.orbits.max()) + 1, formula.budget_to_beat(state.lower.value)
        for steps, slack in ((1_500, 108), (10_000, 104), (80_000, 0)):  # longer only if it shows promise
            yield from before_compiling(CHEAPEST_COVER, (steps + count) * _SECONDS_A_STEP)
            lost = search(group.orbits, steps + count)
            cost = sum(formula.costs[deal] for deal in lost)
            yield Candidate(formula.plan(lost), "local search for a covering") if cost <= budget else None
            if 100 * cost > budget * slack or count < steps // 100 or chance.random() < 0.4:
                break
        best[cost] = group
        if len(best) > _GROUPS_KEPT:
            del best[max(best)]


class _Group(NamedTuple):
    """Where each generator sends each deal, and the number of each deal's orbit."""

    generators: list[Array]
    orbits: Array


def _random_group(game: Game, chance: random.Random, inherited: Sequence[Array] = ()) -> _Group:
    """A group with a workable number of orbits. It starts from all but one or two `inherited` generators."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    palettes = game.colors_per_player
    hats = np.indices(palettes).reshape(len(palettes), -1)
    size = hats.shape[1]
    wanted = min(size / 2, _MOST_ORBITS) * 2 ** chance.uniform(-2.5, 0)
    recolouring = chance.choice([0.2, 0.8, 1]) if fair(game) else 0

    def generator() -> Array:
        if chance.random() < recolouring:
            seats: Sequence[int] = range(game.players)
            colors: Sequence[Sequence[int]] = [chance.sample(range(palette), palette) for palette in palettes]
        else:
            seats, colors = random_symmetry(game, chance)
        moved = np.empty_like(hats)
        moved[list(seats)] = [np.array(own)[worn] for own, worn in zip(colors, hats, strict=True)]
        return np.ravel_multi_index(tuple(moved), palettes)

    kept = chance.sample(inherited, max(len(inherited) - chance.randint(1, 2), 0))
    group = _Group([], np.arange(size))
    for attempt in range(len(kept) + 12):
        image = kept[attempt] if attempt < len(kept) else generator()
        count = group.orbits.max() + 1
        links = coo_array((np.ones(size), (group.orbits, group.orbits[image])), (count, count))
        fewer, merged = connected_components(links, directed=False)
        if wanted / 3 <= fewer < count:
            group = _Group([*group.generators, image], merged[group.orbits])
            if fewer <= wanted:
                break
    return group


def _cheapest_cover(
    row_starts: Array, columns: Array, column_starts: Array, rows: Array, costs: Array, steps: int, seed: int
) -> Array:
    """Which columns the best cover found takes. The matrix comes both by rows and by columns.

    This is row-weighting local search for the weighted set cover problem. Each step takes a column that
    covers a random uncovered row, and then drops the least useful columns until the cost is below the record.
    A row gains weight for as long as it stays uncovered, which drives the search out of local optima.
    """
    np.random.seed(seed)
    height, width = len(row_starts) - 1, len(costs)
    taken, best = indexed(np.zeros(width, np.bool_)), np.ones(width, np.bool_)
    chosen, changed = indexed(np.zeros(width, np.int64)), indexed(np.zeros(width, np.int64))
    bare, bare_place = indexed(np.arange(height)), indexed(np.arange(height))
    counts = indexed(np.array([0, height]))  # of the chosen columns and of the bare rows
    covers, weights = indexed(np.zeros(height, np.int64)), indexed(np.ones(height, np.int64))
    owners = indexed(np.zeros(height, np.int64))  # the sum of the chosen columns that cover a row
    # The weight that a column would cover if taken, or would leave bare if dropped.
    worth = indexed(np.asarray(column_starts[1:]) - np.asarray(column_starts[:-1]))

    def flip(column: int) -> None:
        sign = -1 if taken[column] else 1
        taken[column] = sign > 0
        for row in rows[column_starts[column] : column_starts[column + 1]]:
            if sign < 0:
                covers[row], owners[row] = covers[row] - 1, owners[row] - column
            if covers[row] == 1:
                worth[owners[row]] -= sign * weights[row]
            elif covers[row] == 0:
                for other in columns[row_starts[row] : row_starts[row + 1]]:
                    worth[other] -= sign * weights[row] * (other != column)
                if sign > 0:
                    moved = bare[counts[1] - 1]
                    bare[bare_place[row]], bare_place[moved] = moved, bare_place[row]
                else:
                    bare[counts[1]], bare_place[row] = row, counts[1]
                counts[1] -= sign
            if sign > 0:
                covers[row], owners[row] = covers[row] + 1, owners[row] + column

    def beats(one: int, other: int, sign: int) -> bool:
        lead = sign * (worth[one] * costs[other] - worth[other] * costs[one])
        return bool(lead > 0 or (lead == 0 and changed[one] < changed[other]))

    ceiling = 0.0
    for each in costs:  # `sum` would round one way in Python and another in Numba
        ceiling += each
    ceiling *= 1 + 1e-6
    cost, record = 0.0, ceiling
    for step in range(1, steps):
        added = -1
        if counts[1]:
            row = bare[np.random.randint(counts[1])]
            for column in columns[row_starts[row] : row_starts[row + 1]]:
                if added < 0 or (changed[column] < step - 2 and beats(column, added, 1)):
                    added = column
            flip(added)
            chosen[counts[0]], changed[added] = added, step
            counts[0] += 1
            cost += costs[added]
        while counts[0]:
            if not counts[1] and cost < record:
                record, best[:] = cost * (1 - 1e-9), taken
            if cost < record:
                break
            place = 0
            for rival in range(1, counts[0]):
                if chosen[rival] != added and (
                    chosen[place] == added or beats(chosen[rival], chosen[place], -1)
                ):
                    place = rival
            dropped = chosen[place]
            flip(dropped)
            counts[0] -= 1
            chosen[place], changed[dropped] = chosen[counts[0]], step
            cost -= costs[dropped]
        if record < ceiling:
            for row in bare[: counts[1]]:
                weights[row] += 1
                for column in columns[row_starts[row] : row_starts[row + 1]]:
                    worth[column] += 1
    return best


CHEAPEST_COVER = Loop(_cheapest_cover, patience=0.4)

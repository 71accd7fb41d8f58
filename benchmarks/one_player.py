"""`solve` for one player, beside a belief search written for each puzzle: python -m benchmarks.one_player

Each peer is an AND-OR search with a memo, over sets of cases, and with the counting bound where one applies.
Ours starts from the story, and also checks its answer. Both are processor time in a warm process.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from itertools import combinations, product
from math import comb

from benchmarks.measure import measure, print_table
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.core.warden import Warden
from hatlab.search.findings import SearchOptions
from hatlab.stories.search.solving import StorySolving


def fox_story(warden: Warden, *, holes: int, days: int) -> bool:
    fox = warden.worst(range(holes))
    for _ in range(days):
        if warden.ask("farmer", "look", range(holes)) == fox:
            return True
        fox = warden.worst([hole for hole in (fox - 1, fox + 1) if 0 <= hole < holes])
    return False


def fox(holes: int, days: int) -> bool:
    @cache
    def wins(belief: frozenset[int], left: int) -> bool:
        after = (
            frozenset(to for at in belief - {look} for to in (at - 1, at + 1) if 0 <= to < holes)
            for look in range(holes)
        )
        return not belief or (left > 0 and any(wins(each, left - 1) for each in after))

    return wins(frozenset(range(holes)), days)


def eggs(floors: int, eggs: int, drops: int) -> bool:
    @cache
    def wins(belief: frozenset[int], whole: int, left: int) -> bool:
        if len(belief) <= 1 or len(belief) > sum(comb(left, broken) for broken in range(whole + 1)):
            return len(belief) <= 1
        broken = (frozenset(safe for safe in belief if safe < floor) for floor in range(1, floors + 1))
        return any(
            wins(each, whole - 1, left - 1) and wins(belief - each, whole, left - 1) for each in broken
        )

    return wins(frozenset(range(floors + 1)), eggs, drops)


def coins(coins: int, weighings: int) -> bool:
    pans = [
        (left, right)
        for size in range(1, coins // 2 + 1)
        for left in combinations(range(coins), size)
        for right in combinations([coin for coin in range(left[0], coins) if coin not in left], size)
    ]

    @cache
    def wins(belief: frozenset[tuple[int, int]], to_come: int) -> bool:
        if len(belief) <= 1 or len(belief) > 3**to_come:
            return len(belief) <= 1
        for left, right in pans:
            parts = defaultdict(set)
            for false, sign in belief:
                parts[sign * ((false in left) - (false in right))].add((false, sign))
            if all(wins(frozenset(part), to_come - 1) for part in sorted(parts.values(), key=len)[::-1]):
                return True
        return False

    return wins(frozenset(product(range(coins), (1, -1))), weighings)


CASES: list[tuple[object, Callable[..., bool], dict[str, int]]] = [
    ("eggs", eggs, {"floors": 100, "eggs": 2, "drops": 14}),
    ("eggs", eggs, {"floors": 100, "eggs": 2, "drops": 13}),
    ("twelve-coins", coins, {"coins": 12, "weighings": 3}),
    (fox_story, fox, {"holes": 17, "days": 30}),
    (fox_story, fox, {"holes": 9, "days": 13}),
]


def ours(puzzle: object, params: dict[str, int]) -> bool:
    found = StorySolving(open_puzzle(puzzle).settle(Settings(params=params))[0], SearchOptions()).run(None)
    assert found.optimal and found.upper_checked
    return bool(found.lower)


def main() -> None:
    rows, warm_up = [], partial(ours, fox_story, {"holes": 3, "days": 2})
    for puzzle, peer, params in CASES:
        plain = measure(partial(peer, **params), clock=time.process_time)
        found = measure(partial(ours, puzzle, params), warm_up, clock=time.process_time)
        assert found.value == plain.value
        aim = 10 * plain.seconds + 2
        case = f"{peer.__name__}: " + ", ".join(f"{name} {value}" for name, value in params.items())
        times = [f"{seconds:.3f}" for seconds in (plain.seconds, found.seconds)]
        rows.append([case, int(found.value), *times, f"{found.seconds / aim:.2f}", f"{found.megabytes:.0f}"])
    header = ["case", "value", "by hand, s", "hatlab, s", "over (10 × by hand + 2 s)", "MB"]
    print_table("The best strategy for one player", header, rows)


if __name__ == "__main__":
    main()

"""Sure wins for teams, beside the plain script: python -m benchmarks.solve_teams

The script unfolds the story, and gives CaDiCaL one clause for each run that scores too little, for one score
after another. Times are processor time on one core, and the script is stopped at 20 s. Ours includes checking
the proof and replaying the strategy. The target is at most twice the script's time, plus 2 s, on every case.
"""

import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from pysat.solvers import Cadical195

from benchmarks.measure import measure, print_table
from benchmarks.solve_stories import Timed, opened, ours, warm_up
from hatlab.core.story import Story
from hatlab.core.strategy import parameters_of
from hatlab.core.warden import Warden
from hatlab.search.models.tree import Ask, Leaf
from hatlab.stories.search.unfolding import unfold

CAP = 20


def whispers(warden: Warden, *, players: int, colors: int) -> int:
    """All see all, and guess in turn. The rest learn only who was right."""
    hats = [warden.worst(range(colors)) for _ in range(players)]
    right: list[bool] = []
    for player in range(players):
        warden.tell(player, sees=hats[:player] + hats[player + 1 :], right=right)
        right.append(warden.ask(player, "hat", range(colors)) == hats[player])
    return sum(right)


def blindfold(warden: Warden, *, players: int) -> int:
    """The line, where the enemy also blindfolds one player."""
    hats, blind = [warden.worst([0, 1]) for _ in range(players)], warden.worst(range(players))
    calls: list[int] = []
    for player in range(players):
        warden.tell(player, heard=calls, sees=None if player == blind else hats[player + 1 :])
        calls.append(warden.ask(player, "hat", [0, 1]))
    return sum(call == hat for call, hat in zip(calls, hats, strict=True))


def casino(warden: Warden, *, rounds: int, need: int) -> bool:
    """One of two knows the bits to come. A round is won if both bets match its bit."""
    bits, lost = [warden.worst([0, 1]) for _ in range(rounds)], 0
    warden.tell(1, bits=bits)
    for bit in bits:
        bets = [warden.ask(who, "bet", [0, 1]) for who in (0, 1)]
        warden.tell(0, other=bets[1], bit=bit)
        lost += bets != [bit, bit]
        if lost > rounds - need:
            return False
    return True


def switches(warden: Warden, *, count: int, letters: int, hostile: bool = True) -> bool:
    """Flip at most one switch, so that a partner who sees only the switches can name a letter."""
    row = warden.worst(range(2**count)) if hostile else warden.pick(range(2**count))
    letter = warden.worst(range(letters)) if hostile else warden.pick(range(letters))
    warden.tell(0, row=row, letter=letter)
    warden.tell(1, row=row ^ warden.ask(0, "flip", [0, *(1 << at for at in range(count))]))
    return warden.ask(1, "letter", range(letters)) == letter


CASES: list[tuple[Callable[..., int] | str, dict[str, int]]] = [
    (whispers, {"players": 3, "colors": 3}),
    (whispers, {"players": 4, "colors": 3}),
    (blindfold, {"players": 5}),
    (blindfold, {"players": 6}),
    (casino, {"rounds": 5, "need": 3}),
    (casino, {"rounds": 6, "need": 4}),
    (casino, {"rounds": 7, "need": 4}),
    (switches, {"count": 4, "letters": 5}),
    (switches, {"count": 5, "letters": 5}),
    (switches, {"count": 7, "letters": 8}),
    (switches, {"count": 6, "letters": 5, "hostile": False}),
    ("chessboard", {"squares": 4}),
    ("five-cards", {"deck": 8, "size": 3}),
]


def story_of(puzzle: Callable[..., int] | str, params: dict[str, int]) -> Story:
    if isinstance(puzzle, str):
        return opened(puzzle, params)
    return Story(puzzle, puzzle.__name__, parameters_of(puzzle) | params)


def plain(make: Callable[[], Story]) -> Timed:
    """Without an enemy, only the top score is tried."""
    started, tree = time.process_time(), unfold(make())
    numbers = iter(range(1, 2**31))
    says = [[next(numbers) for _ in view.options] for view in tree.views]

    def short_runs(at: int, level: Fraction, clause: list[int]) -> Iterator[list[int]]:
        if isinstance(node := tree.nodes[at], Leaf):
            yield from [clause] * (node.score < level)
            return
        for index, child in enumerate(node.children):
            longer = [*clause, -says[node.view][index]] if isinstance(node, Ask) else clause
            yield from short_runs(child, level, longer)

    best, *levels = sorted({Fraction(node.score) for node in tree.nodes if isinstance(node, Leaf)})
    for level in levels if tree.hostile else levels[-1:]:
        with Cadical195(bootstrap_with=short_runs(tree.root, level, [])) as solver:
            for own in says:
                solver.append_formula([own, *([-one, -two] for one, two in combinations(own, 2))])
            verdict = None
            while verdict is None:
                if time.process_time() - started > CAP:
                    return None, CAP
                solver.conf_budget(10_000)
                verdict = solver.solve_limited()
        if not verdict:
            break
        best = level
    return best, time.process_time() - started


def warm_up_teams() -> None:
    from hatlab.search.methods.breakout import Breakout
    from hatlab.search.models import automorphisms  # noqa: F401

    warm_up()
    Breakout([range(1, 3), range(3, 5)], [(1, 3)], 0).search(10**9)


def main() -> None:
    rows, ratios, shares = [], [], []
    for puzzle, params in CASES:
        make = partial(story_of, puzzle, params)
        peer_value, peer = measure(partial(plain, make)).value
        value, seconds = measure(partial(ours, make), warm_up_teams).value
        assert value is not None and peer_value in (None, value), (puzzle, params, value, peer_value)
        ratios.append(seconds / peer)
        shares.append(seconds / (2 * peer + 2))
        case = f"`{getattr(puzzle, '__name__', puzzle)}`, " + ", ".join(f"{k} {v}" for k, v in params.items())
        over, under = ("over ", "under ") if peer_value is None else ("", "")
        rows.append([case, value, f"{over}{peer:.2f}", f"{seconds:.2f}", f"{under}{ratios[-1]:.2f}"])
    print_table("Sure wins for teams", ["case", "value", "plain, s", "hatlab, s", "ratio"], rows)
    print(f"\nThe worst ratio is {max(ratios):.1f}. The worst case takes {max(shares):.0%} of its target.")


if __name__ == "__main__":
    main()

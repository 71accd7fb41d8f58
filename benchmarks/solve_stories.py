"""`solve` on stories, beside CP-SAT with a variable for each leaf: python -m benchmarks.solve_stories

Both get one core and 60 s of processor time, and each time includes unfolding the story. Ours also includes
checking the evidence and replaying the strategy. A second ratio leaves the unfolding out of both. A case
counts if the plain model needs 5 s or more.
"""

import importlib.util
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from benchmarks.measure import measure, print_table
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.core.story import Story
from hatlab.core.warden import Warden
from hatlab.search.findings import SearchOptions, SearchState
from hatlab.search.models.tree import Ask, Chance, Leaf, Tree
from hatlab.stories.search.solving import StorySolving
from hatlab.stories.search.unfolding import unfold

CAP, HARD = 60, 5

CASES: list[tuple[str, dict[str, int]]] = [
    ("tiger", {"horizon": 3}),
    ("secretary", {"candidates": 7}),
    ("boxes", {"players": 4}),
    ("five-cards", {"deck": 9, "size": 3}),
    ("blind-line", {"players": 3}),
    ("chessboard", {"squares": 3}),
    ("chessboard", {"squares": 4}),
    ("signals", {"players": 3, "colors": 4}),
    ("signals", {"players": 4, "colors": 2}),
]

Timed = tuple[Fraction | None, float]
"""The best value, unless it is not settled, and the processor time."""


def opened(name: str, params: dict[str, int]) -> Story:
    story: Story = open_puzzle(name).settle(Settings(params=params))[0]
    return story


def leaves(tree: Tree, at: int, odds: int, moves: tuple[Any, ...]) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """What each leaf adds to the least score, over the tree's total, and the moves that lead to it."""
    match tree.nodes[at]:
        case Leaf(score):
            yield int(odds * (score - tree.least)), moves
        case Chance(children, shares):
            for child, share in zip(children, shares, strict=True):
                yield from leaves(tree, child, odds * share // sum(shares), moves)
        case Ask(view, children):
            for move, child in enumerate(children):
                yield from leaves(tree, child, odds, (*moves, (view, move)))


def plain(name: str, params: dict[str, int]) -> Timed:
    from ortools.sat.python import cp_model

    started, tree, model = time.process_time(), unfold(opened(name, params)), cp_model.CpModel()
    says = [[model.new_bool_var("") for _ in view.options] for view in tree.views]
    for own in says:
        model.add_exactly_one(own)
    gains = []
    for gain, moves in leaves(tree, tree.root, tree.total, ()):
        if gain:
            reached = model.new_bool_var("")
            model.add_bool_and([says[view][move] for view, move in moves]).only_enforce_if(reached)
            gains.append(gain * reached)
    model.maximize(sum(gains))
    solver, status = cp_model.CpSolver(), []
    solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
    (solving := threading.Thread(target=lambda: status.append(solver.solve(model)))).start()
    while solving.is_alive():
        solving.join(0.02)
        if time.process_time() - started > CAP:
            solver.stop_search()
    value = tree.least + Fraction(round(solver.objective_value), tree.total)
    return value if status == [cp_model.OPTIMAL] else None, min(time.process_time() - started, CAP)


def ours(make: Callable[[], Story]) -> Timed:
    started = time.process_time()
    found = StorySolving(make(), SearchOptions()).run(None)
    return found.lower if found.optimal and found.upper_checked else None, time.process_time() - started


def both_ways(make: Callable[[], Story]) -> tuple[Timed, tuple[float, float]]:
    """The whole of `solve`; and the unfolding and the search, each by itself."""
    solving = StorySolving(make(), SearchOptions())
    solving.unfolded()
    state = SearchState.beginning(solving.first_bounds(), solving.options)
    started = time.process_time()
    list(solving.search_tree(state))
    searched = time.process_time()
    unfold(make())
    apart = time.process_time() - searched, searched - started
    return ours(make), apart


def warm_up() -> None:
    """Imports the solvers, and loads what Numba has compiled."""
    from ortools.sat.python import cp_model  # noqa: F401
    from scipy.optimize import linprog  # noqa: F401

    from hatlab.search.evidence.proofs import check_proof
    from hatlab.search.methods.annealing import ANNEAL, Annealer
    from hatlab.stories.search.question import StoryQuestion

    ANNEAL.patience = 0
    check_proof([[1], [-1]], 1, "0")
    list(Annealer(StoryQuestion(unfold(opened("magic-square", {}))).diagram()).cool(1, 1.0, 0, 1, {}))
    ours(partial(opened, "chessboard", {"squares": 3}))


def tiny_hanabi(warden: Warden) -> float:
    """OpenSpiel's own game, in which a player is told OpenSpiel's name for what they know."""
    state = importlib.import_module("pyspiel").load_game("tiny_hanabi").new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(warden.pick(*zip(*state.chance_outcomes(), strict=True)))
        else:
            warden.tell(state.current_player(), knows=state.information_state_string())
            state.apply_action(warden.ask(state.current_player(), "action", state.legal_actions()))
    return float(state.returns()[0])


def main() -> None:
    rows, ratios = [], []
    for name, params in CASES:
        make = partial(opened, name, params)
        peer_value, peer = measure(partial(plain, name, params)).value
        (value, whole), (unfolding, search) = measure(partial(both_ways, make), warm_up).value
        assert value is not None and peer_value in (None, value), (name, value, peer_value)
        over, both = "over " * (peer_value is None), (peer / whole, (peer - unfolding) / search)
        ratios += [both] * (peer >= HARD)
        case = f"`{name}`, " + ", ".join(f"{key} {size}" for key, size in params.items())
        times = [f"{seconds:.2f}" for seconds in (unfolding, whole, search)]
        shown = [f"{over}{ratio:.0f}" if peer >= HARD else "" for ratio in both]
        rows.append([case, value, f"{over}{peer:.3g}", *times, *shown])
    header = [
        "case",
        "value",
        "plain, s",
        "unfolding, s",
        "hatlab, s",
        "its search, s",
        "ratio",
        "of searches",
    ]
    print_table("The best strategy in a story", header, rows)
    means = [statistics.geometric_mean(column) for column in zip(*ratios, strict=True)]
    print(
        f"\nGeometric means of the {len(ratios)} that count: {means[0]:.0f}, and {means[1]:.0f} of searches"
    )
    if importlib.util.find_spec("pyspiel"):
        value, seconds = measure(partial(ours, partial(Story, tiny_hanabi))).value
        assert value == 10
        print(f"OpenSpiel's Tiny Hanabi: {value}, proved in {seconds:.2f} s")


if __name__ == "__main__":
    main()

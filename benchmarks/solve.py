"""The search, beside the plain model with a variable for each view and move: python -m benchmarks.solve

Both get one core and 60 s of processor time. The plain model runs on CaDiCaL where a sure win is asked for,
and on CP-SAT where a chance is maximised. Each is timed until its bounds meet. Checking a proof, which the
plain model does not do, is timed apart.
"""

import itertools
import os
import random
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

from benchmarks.measure import Measure, children_time, cold, measure, print_table
from hatlab import Game
from hatlab.hats.graphs import named_graph
from hatlab.hats.search.question import apply_theorems, at_least_right
from hatlab.hats.search.schedule import METHODS
from hatlab.hats.solving import HatSolving
from hatlab.search.findings import SearchOptions
from hatlab.search.search import Search

CAP = 60
SURE, CHANCE = "fewest-right", "win"

Case = tuple[Game, str, list[str]]
"""The game, its objective, and the command that solves it."""

View = tuple[int, ...]


def on(graph: str, colors: int) -> Case:
    sight = named_graph(graph)
    return Game(players=len(sight), colors=colors, sight=sight), SURE, ["hat-number", graph]


def ebert(players: int) -> Case:
    return Game(players=players, passing=True, max_wrong=0), CHANCE, ["solve", "ebert", "-n", str(players)]


CASES = {
    "C5, 3 colours": on("cycle:5", 3),
    "C7, 3 colours": on("cycle:7", 3),
    "K4 less an edge, 4 colours": on("book:2,2", 4),
    "K5, 5 colours": on("complete:5", 5),
    **{f"Ebert, {players} players": ebert(players) for players in (6, 7, 8)},
}


def views_by_deal(game: Game) -> Iterator[list[tuple[View, int]]]:
    for hats in itertools.product(range(game.colors), repeat=game.players):
        yield [((p, *(hats[seen] for seen in game.seen_by(p))), hat) for p, hat in enumerate(hats)]


def plain_sure_win(game: Game) -> int | None:
    from pysat.solvers import Cadical195

    started, numbers = time.process_time(), itertools.count(1)
    says: dict[View, list[int]] = defaultdict(lambda: [next(numbers) for _ in range(game.colors)])
    clauses = [[says[view][hat] for view, hat in deal] for deal in views_by_deal(game)]
    for moves in says.values():
        clauses += [moves, *([-a, -b] for a, b in itertools.combinations(moves, 2))]
    with Cadical195(clauses) as solver:
        while time.process_time() - started < CAP:
            solver.conf_budget(20_000)
            if (wins := solver.solve_limited()) is not None:
                return int(wins)
    return None


def plain_chance(game: Game) -> Fraction | None:
    from ortools.sat.python import cp_model

    started, model, wins = time.process_time(), cp_model.CpModel(), []
    says: dict[View, list[Any]] = defaultdict(lambda: [model.new_bool_var("") for _ in range(2)])
    for deal in views_by_deal(game):
        wins.append(model.new_bool_var(""))
        model.add_bool_or([~wins[-1], *(says[view][hat] for view, hat in deal)])
        for view, hat in deal:
            model.add_bool_or([~wins[-1], ~says[view][1 - hat]])
    for moves in says.values():
        model.add_at_most_one(moves)
    model.maximize(sum(wins))
    solver, status = cp_model.CpSolver(), []
    solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
    (solving := threading.Thread(target=lambda: status.append(solver.solve(model)))).start()
    while solving.is_alive():
        solving.join(0.02)
        if time.process_time() - started > CAP:
            solver.stop_search()
    return Fraction(round(solver.objective_value), len(wins)) if status == [cp_model.OPTIMAL] else None


def search(game: Game, objective: str, proof_seconds: float = 0) -> Fraction | int:
    found = HatSolving(game, SearchOptions(proof_seconds=proof_seconds), maximize=objective).run(None)
    assert found.optimal and (found.upper_checked or not proof_seconds)
    return found.lower


def without_theorems(game: Game) -> Fraction:
    methods = {method: pace for method, pace in METHODS.items() if method is not apply_theorems}
    searching = Search(at_least_right(game, 1), random.Random(0), methods)
    next(None for _ in searching.steps() if searching.state.upper.value < 1)
    return searching.state.upper.value


def warm_up() -> None:
    """Imports."""
    import ortools.sat.python.cp_model  # noqa: F401
    import scipy.optimize
    import scipy.sparse.csgraph  # noqa: F401

    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    search(*ebert(5)[:2], proof_seconds=CAP)
    search(*on("cycle:4", 3)[:2])


def timed(work: Callable[[], Any]) -> Measure:
    return measure(work, warm_up, clock=time.process_time)


def main() -> None:
    rows, ratios = [], []
    for name, (game, objective, command) in CASES.items():
        theirs, plain_seconds, _ = timed(partial(plain_sure_win if objective == SURE else plain_chance, game))
        value, seconds, _ = timed(partial(search, game, objective))
        proved = timed(partial(search, game, objective, CAP))
        assert theirs in (None, value)
        ratios.append(min(plain_seconds, CAP) / seconds)
        times = [f"{each:.3g}" for each in (seconds, proved.seconds, cold(*command, clock=children_time))]
        plain_time = f"over {CAP}" if theirs is None else f"{plain_seconds:.3g}"
        rows.append([name, value, plain_time, *times, f"{ratios[-1]:,.0f}", f"{proved.megabytes:.0f}"])
    header = ["case", "value", "plain, s", "hatlab, s", "with proof, s", "cold command, s", "ratio", "MB"]
    print_table("The best strategy", header, rows)
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):,.0f}")
    unaided = timed(partial(without_theorems, on("cycle:7", 3)[0]))
    print(f"Without its theorem, C7 takes {unaided.seconds:.3g} s")


if __name__ == "__main__":
    main()

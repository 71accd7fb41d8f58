"""Sure wins for a team: the methods that take turns at each level of a ladder of scores.

Where the runs that fall short are few, they are all listed, for CaDiCaL with and without symmetry breaking,
and for a local search. Where they are many, they are added only as they refute the strategy in hand
(counterexample-guided synthesis).
"""

from bisect import bisect_left, bisect_right
from collections.abc import Generator, Sequence
from contextlib import closing
from fractions import Fraction
from functools import partial
from typing import Any

from hatlab.render.words import exact_text
from hatlab.search.findings import Lower, SearchState, Upper
from hatlab.search.ladder import climb
from hatlab.search.methods.cadical import checked_proof, verdicts
from hatlab.search.turns import Pace, Rest, Steps, before_compiling, in_turn
from hatlab.stories.teams.graph import Number, TeamGraph, ViewKey
from hatlab.stories.teams.runs import RunClauses, count_short_runs, short_runs

_FEW_RUNS, _MOST_RUNS_TO_LIST = 20_000, 400_000
_LONG_PROOF_BYTES = 5_000_000
_WORK_A_TURN = 5_000_000


def sure_wins(graph: TeamGraph, state: SearchState) -> Steps:
    """Where chance has a say, only the top score is tried, as no lower one need be made sure of."""

    def open_levels() -> Sequence[Number]:
        scores, upper = graph.scores, state.upper
        if graph.has_chance:
            return scores[-1:] if state.lower.value < scores[-1] <= upper.value else ()
        last = bisect_right(scores, upper.value) + (not upper.checked)
        return scores[bisect_right(scores, state.lower.value) : last]

    return climb(open_levels, lambda level: _Level(graph, level, state).steps())


class _Level:
    def __init__(self, graph: TeamGraph, level: Number, state: SearchState) -> None:
        self.graph, self.level, self.state = graph, level, state
        self._is_decided = False

    def steps(self) -> Steps:
        count = count_short_runs(self.graph, self.level)
        tasks = {}
        if count <= _MOST_RUNS_TO_LIST:
            tasks[self._with_every_run()] = Pace()
        if count > _FEW_RUNS:
            tasks[self._by_counterexamples()] = Pace(share=0.5)
        yield from self._in_turn(tasks)

    def _in_turn(self, tasks: dict[Generator[Any, None, None], Pace]) -> Steps:
        def limited(task: Generator[Rest | None, None, None]) -> Generator[Rest | None, None, None]:
            with self.state.within_limits():
                yield from task
            yield None

        with closing(in_turn([*map(limited, tasks)], [*tasks.values()])) as turns:
            while next(turns, True) is None and not self._is_decided:
                yield

    def _with_every_run(self) -> Steps:
        clauses = RunClauses(self.graph, self.level)
        for run in short_runs(self.graph, self.level):
            if run:
                clauses.add(run)
            else:
                yield
        yield from self._in_turn(
            {
                self._decide(clauses): Pace(),
                self._with_symmetry(clauses): Pace(wait=0.3, share=0.25),
                self._local_search(clauses): Pace(wait=0.3, share=0.25),
            }
        )

    def _by_counterexamples(self) -> Steps:
        from pysat.solvers import Cadical195

        clauses, choices, given = RunClauses(self.graph, self.level), dict[ViewKey, int](), 0
        with Cadical195() as solver:
            while True:
                for run in short_runs(self.graph, self.level, partial(self._chosen, choices)):
                    if run:
                        clauses.add(run)
                    else:
                        yield
                if given == len(clauses.formula.clauses):
                    self._keep(choices, "CaDiCaL, guided by counterexamples")
                    return
                solver.append_formula(clauses.formula.clauses[given:])
                given = len(clauses.formula.clauses)
                for verdict in verdicts(solver):  # noqa: B007 (the last is used)
                    yield
                if not verdict:
                    break
                choices = clauses.choices(set(solver.get_model()))
        yield from self._decide(clauses)  # a solver that took its clauses in turns gives no usable proof

    def _chosen(self, choices: dict[ViewKey, int], key: ViewKey, state: int) -> int:
        """A view that no clause mentions gets the option that looks best where it is first met."""
        if key not in choices:
            most, least = self.graph.most_for_sure, self.graph.least
            outlooks = [(most[child], least[child]) for child, _ in self.graph.states[state].steps]
            choices[key] = outlooks.index(max(outlooks))
        return choices[key]

    def _with_symmetry(self, clauses: RunClauses) -> Steps:
        from hatlab.search.models.automorphisms import symmetries

        if found := (yield from symmetries([*clauses.says.values()], clauses.nogoods)):
            yield from self._decide(clauses, found)

    def _local_search(self, clauses: RunClauses) -> Generator[Rest | None, None, None]:
        from hatlab.search.methods.breakout import BREAKOUT, Breakout

        yield from before_compiling(BREAKOUT, 1)
        search = Breakout([*clauses.says.values()], clauses.nogoods, self.state.random.randrange(2**32))
        while (true := search.search(_WORK_A_TURN)) is None:
            yield None
        self._keep(clauses.choices(true), "local search")

    def _decide(self, clauses: RunClauses, symmetries: Sequence[dict[int, int]] = ()) -> Steps:
        from pysat.solvers import Cadical195

        formula, graph = clauses.breaking(symmetries), self.graph
        with Cadical195(with_proof=not graph.has_chance) as solver:
            solver.append_formula(formula.clauses)
            for verdict in verdicts(solver):
                if verdict is None:
                    yield
            if verdict:
                self._keep(clauses.choices(set(solver.get_model())), "CaDiCaL")
                return
            if graph.has_chance:
                self._is_decided = True
                return
            bound = Fraction(graph.scores[bisect_left(graph.scores, self.level) - 1])
            self.state.tighten(Upper(bound, "CaDiCaL", None))
            if solver.prfile.seek(0, 2) > _LONG_PROOF_BYTES:
                yield  # the bound is offered first, in case time runs out during the check
            if proof := checked_proof(solver, formula):
                recipe = {
                    "model": "runs",
                    "level": exact_text(self.level),
                    "runs": [*map(list, clauses.paths)],
                    "symmetries": [[*map(list, image.items())] for image in symmetries],
                }
                evidence = {"kind": "proof", "recipe": recipe, "budget": 0, "drat": proof}
                self.state.tighten(Upper(bound, "a DRAT proof from CaDiCaL", evidence))
            self.state.check_order()
            self._is_decided = True

    def _keep(self, choices: dict[ViewKey, int], by: str) -> None:
        """Any option will do at a view that is met only once the level is sure."""
        self._is_decided = True
        value, plan = self.graph.tabled(lambda key: choices.get(key, 0))
        if value < self.level:
            raise RuntimeError(f"a strategy from {by} falls short in a run that was not listed")
        self.state.keep(Lower(value, plan, by))
        self.state.check_order()

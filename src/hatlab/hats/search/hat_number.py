"""The hat guessing number of a graph: the most colours with which some guess can always be right.

The search climbs a ladder of questions, one for each number of colours (see `levels`).
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from hatlab.hats.search.evidence.theorems import theorem_bound
from hatlab.hats.search.levels import LevelSearch
from hatlab.hats.search.opening import simple_rules
from hatlab.hats.search.problem import Graph, graph_game
from hatlab.hats.search.question import UNSCORED, on_graph
from hatlab.hats.search.results import HatNumber, HatNumbers
from hatlab.hats.search.saved import records
from hatlab.hats.search.saved.batch_file import BatchFile
from hatlab.hats.search.saved.records import guesses_of
from hatlab.hats.search.teams import cliques, some_clique
from hatlab.hats.search.verification import GraphClaim
from hatlab.runtime import progress
from hatlab.runtime.errors import LimitError, LostError
from hatlab.runtime.files import FilePath, keeping
from hatlab.runtime.limits import Limit
from hatlab.runtime.workers import Pool
from hatlab.search.findings import Bounds, Data, Lower, SearchOptions, SearchState
from hatlab.search.following import follow, unsearched
from hatlab.search.saved.earlier import SavedBounds, best_of, what_holds
from hatlab.search.turns import Steps

GUESSES = Limit("guesses for each player of a graph", 100)

_QUICK_TO_SCORE = 12

Named = tuple[str, Graph]
_Job = tuple[str, Graph, HatNumber | None]

_NO_TIME = 0.001


def hat_number_of(
    name: str, graph: Graph, options: SearchOptions, earlier: HatNumber | None = None, guesses: int = 1
) -> HatNumber:
    """The search goes on from the strategy of an `earlier` result, which must have been checked."""

    def likely(upper: int) -> list[int]:
        clique = len(cliques(graph_game(graph, 2))[0])
        return [min(clique, _QUICK_TO_SCORE) * guesses, clique * guesses]

    search = LevelSearch(
        partial(on_graph, graph, guesses=guesses),
        lowest=1,
        reached=lambda level, lower: level if lower.value else 1,
        likely=likely,
        state=SearchState.beginning(_first_bounds(graph, guesses), options),
    )

    def opening() -> Steps:
        if earlier:
            search.keep(Lower(Fraction(1), earlier.plan, earlier.lower_by), earlier.lower)
        level = min(len(some_clique(graph_game(graph, 2))), _QUICK_TO_SCORE) * guesses
        for lower in simple_rules(on_graph(graph, level, guesses)):
            search.keep(lower, level)
        yield

    make = partial(HatNumber, name=name, graph=graph, guesses=guesses)
    return follow(search.state, opening(), search.steps(), options, int, make)


def unsearched_graph(name: str, graph: Graph, guesses: int, options: SearchOptions) -> HatNumber:
    """What is known of a graph before any work."""
    make = partial(HatNumber, name=name, graph=graph, guesses=guesses)
    return unsearched(_first_bounds(graph, guesses), options, int, make)


def _first_bounds(graph: Graph, guesses: int) -> Bounds:
    upper = theorem_bound("counting", Fraction(len(graph) * guesses))
    return Bounds(replace(UNSCORED, value=Fraction(1)), upper)


def earlier_hat_number(
    name: str, graph: Graph, guesses: int, options: SearchOptions, record: Data
) -> SavedBounds[HatNumber]:
    """What holds of a saved result, if it is about this graph."""
    if damage := records.SCHEMA.damage_in(record):
        return SavedBounds(None, f"it was {damage}")
    if record["kind"] != "hat-number" or records.graph_of(record) != graph or guesses_of(record) != guesses:
        return SavedBounds(None, records.OTHER_QUESTION)
    return what_holds(unsearched_graph(name, graph, guesses, options), partial(GraphClaim, record))


def hat_numbers(
    graphs: Sequence[Named],
    options: SearchOptions,
    time_limit: float,
    pool: Pool,
    out: FilePath | None,
    guesses: int = 1,
) -> HatNumbers:
    """A batch is searched in parallel, saved as it goes, and resumed. `time_limit` is for each graph.

    On Ctrl-C, the answer holds the graphs that are done.
    """
    names = {graph: name for name, graph in graphs}
    file = BatchFile(out, names, guesses)
    earlier: dict[Graph, HatNumber | None] = {}
    done: dict[Graph, HatNumber] = {}
    searched: set[Graph] = set()
    notes: list[str] = []
    try:
        saved = [(name, graph, file.entries[graph]) for graph, name in names.items() if graph in file.entries]
        for count, (at, found) in enumerate(
            pool.map(partial(_check, guesses, options), saved, time_limit=math.inf), 1
        ):
            name, graph, entry = saved[at]
            earlier[graph] = found.result
            if found.flaw:
                file.reject(name, found.flaw)
            elif found.result and (found.result.optimal or (entry["time_limit"] or math.inf) >= time_limit):
                done[graph] = found.result
                file.restate(found.result)
            progress.step("Checking the saved graphs", count, len(saved))
        jobs = [(name, graph, earlier.get(graph)) for graph, name in names.items() if graph not in done]
        found_now = pool.map(
            partial(_search, guesses, options),
            jobs,
            time_limit=time_limit,
            otherwise=partial(_give_up, guesses, options),
        )
        for count, (_, new) in enumerate(found_now, 1):
            searched.add(new.graph)
            notes += [f"{new.name} was tried twice, and each time {new.too_large}."] * new.lost
            done[new.graph] = best_of(new, earlier.get(new.graph))
            # One whose workers died has not had its time, and so is searched again on resuming.
            file.add(done[new.graph], _NO_TIME if new.lost else time_limit)
            progress.step(f"{count:,} of {len(jobs):,} graphs{file.trouble}", count, len(jobs))
    except KeyboardInterrupt:
        if not done:
            raise
    except LostError as error:
        if not done:
            raise
        notes.append(f"The batch was cut short: {error}.")
    except BaseException:
        file.try_saving()
        raise
    results = tuple(replace(done[graph], name=name) for name, graph in graphs if graph in done)
    highest = max(results, key=lambda result: (result.upper, not result.upper_checked))
    lower = max(result.lower for result in results)
    resumed = sum(result.graph not in searched for result in results)
    answer = HatNumbers(lower, highest.upper, highest.upper_by, results, resumed, len(graphs) - len(results))
    with keeping(replace(answer, notes=(*notes, *file.notes()))):
        file.save()
    return replace(answer, notes=(*notes, *file.notes()))


def _check(guesses: int, options: SearchOptions, job: tuple[str, Graph, Data]) -> SavedBounds[HatNumber]:
    name, graph, entry = job
    return earlier_hat_number(name, graph, guesses, options, entry)


def _search(guesses: int, options: SearchOptions, job: _Job) -> HatNumber:
    name, graph, earlier = job
    return hat_number_of(name, graph, options, earlier, guesses)


def _give_up(guesses: int, options: SearchOptions, job: _Job, error: LimitError) -> HatNumber:
    plain = unsearched_graph(*job[:2], guesses, options)
    return plain.cut_short(error) if isinstance(error, LostError) else plain

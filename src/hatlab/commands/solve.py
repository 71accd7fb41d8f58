"""`solve` and `hat-number`: the commands that search for the best strategy, and can save what they find."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, cast

from hatlab.commands import options as o
from hatlab.commands.declaring import Option, command
from hatlab.commands.dispatch import answer, only_answer
from hatlab.commands.tables.running import tabulated
from hatlab.core import keys
from hatlab.core.named_strategy import is_pair
from hatlab.core.references import is_named, path_in
from hatlab.games.tables.scripts import is_script, save_script
from hatlab.runtime.errors import InputError
from hatlab.runtime.files import FilePath, check_writable, same_file
from hatlab.runtime.signals import stopping_once
from hatlab.search.running import DEFAULT_SECONDS, Solving, anytime, options_of, search_and_save, seconds_of
from hatlab.search.saved.earlier import SavedBounds

if TYPE_CHECKING:
    from hatlab.games.solve.results import Solution
    from hatlab.hats.search.results import HatNumber, HatNumbers

Out = Annotated[
    FilePath | None,
    Option(
        "Save the strategy and the evidence, as JSON. A result that is there is built upon. "
        "FILE.py gets the strategy alone, as Python.",
        "FILE",
    ),
]
Seconds = Annotated[
    float | None,
    Option(f"Settle for the bounds so far after this long. By default, {DEFAULT_SECONDS}.", "SECONDS"),
]

_GRAPH = (
    "complete:N, cycle:N, path:N, wheel:N, grid:M,N, bipartite:M,N, book:SPINE,PAGES, "
    "windmill:CLIQUE,COPIES, petersen, g6:TEXT, or a file: graph6, sparse6, digraph6, "
    "FindStat's notation or an edge list."
)


@command("solve", draws=True)
@tabulated
def solve(
    puzzle: o.Puzzle,
    *,
    players: o.Players = None,
    colors: o.Colors = None,
    params: o.Params = None,
    maximize: Annotated[
        str, Option("win, expected-right or fewest-right.", "WHAT", ("--maximize", "--maximise"))
    ] = "win",
    same_rule: Annotated[bool, Option("Allow only one rule, which every seat uses alike.")] = False,
    dice: Annotated[bool, Option("Let the players roll private dice.")] = False,
    start: Annotated[o.AnyStrategy | None, Option("Begin the search from this strategy.", "STRATEGY")] = None,
    out: Out = None,
    seed: o.Seed = None,
    workers: Annotated[
        int | None, Option("Threads for the search, by default 1. In a table, rows at once.", "N")
    ] = None,
    scheduler: Annotated[
        str | None, Option("Stories: unfold on the Dask cluster at this address.", "ADDRESS")
    ] = None,
    time_limit: Seconds = None,
) -> "Solution[Any]":
    """What is the best that any strategy can do?

    The answer is two bounds, with a strategy that reaches the lower one. In a room, the mean day is
    minimised, so the protocol reaches the upper one. The search ends when they meet, on Ctrl-C, or at the
    time limit.
    """
    seconds = seconds_of(time_limit)
    options = options_of(seed, workers, out is not None and not is_script(out))
    prepare = partial(
        answer,
        "solve",
        puzzle,
        players=players,
        colors=colors,
        params=params,
        maximize=maximize,
        same_rule=keys.flag("same_rule", same_rule),
        dice=keys.flag("dice", dice),
        options=replace(options, saving=out is not None, wants_rule=out is not None and is_script(out)),
        start=start,
        scheduler=scheduler,
    )

    def search(earlier: Any) -> Any:
        return anytime(partial(_search, prepare, earlier), seconds)

    if out is None:
        return cast("Solution[Any]", search(None))
    check_writable(out)
    if _is_in(puzzle, out):
        raise InputError(f"{out}: this is the puzzle's own file. Give --out another name")
    if is_script(out):
        return cast("Solution[Any]", save_script(out, search(None), partial(_script, prepare)))
    check = partial(_check, prepare, _is_in(start, out))
    return cast("Solution[Any]", search_and_save(out, check, search, lambda found: found.to_record()))


def _search(prepare: Callable[[], Solving[Any]], earlier: Any) -> Any:
    return prepare().run(earlier)


def _script(prepare: Callable[[], Solving[Any]], found: Any) -> str:
    return prepare().script(found)


def _check(prepare: Callable[[], Solving[Any]], is_start: bool, out: FilePath) -> SavedBounds[Any]:
    earlier = prepare().check(out)
    if earlier.flaw and is_start:
        raise InputError(
            f"{out}: this is the file to start from, and {earlier.flaw}. Give --out another name"
        )
    return earlier


def _is_in(given: object, file: FilePath) -> bool:
    given = cast(Any, given)[0] if is_pair(given) else given
    return is_named(given) and (path := path_in(cast(FilePath, given))) is not None and same_file(path, file)


@command("hat-number", draws=True)
def hat_number(
    graph: Annotated[FilePath | Iterable[Any], Option(_GRAPH, "GRAPH")],
    *,
    guesses: Annotated[int, Option("How many colours each player may name.", "S")] = 1,
    out: Out = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    time_limit: Seconds = None,
) -> "HatNumber | HatNumbers":
    """With how many colours can this sight graph always get one right? The time limit is for each graph.

    `graph` may also be a NetworkX graph. A file or a list of graphs is a batch, whose answer has `results`.
    It runs on the workers or the cluster, is saved to `out` as it goes, and resumes from there.
    """
    with stopping_once():
        return only_answer(hat_number)(**locals())

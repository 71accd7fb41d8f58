"""`@tabulated` lets a command take ranges, as in `-n 2..6`, and asks it once for each row, side by side."""

import functools
import inspect
import itertools
import math
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from contextlib import suppress
from dataclasses import replace
from functools import partial
from inspect import BoundArguments
from numbers import Number
from pathlib import Path
from typing import (
    Annotated,
    Any,
    Generic,
    Literal,
    NamedTuple,
    ParamSpec,
    Protocol,
    TypeVar,
    cast,
    get_args,
    overload,
)

from hatlab.commands import options as o
from hatlab.commands.declaring import Option
from hatlab.commands.dispatch import IfTaken, dispatch, entered
from hatlab.commands.opening import open_puzzle
from hatlab.commands.tables.results import ResultRow, ResultTable, label
from hatlab.commands.tables.writing import check_table_path
from hatlab.core import keys
from hatlab.core.keys import choose_seed, is_list
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.values import as_range
from hatlab.runtime import progress
from hatlab.runtime.errors import (
    FaultError,
    HatlabError,
    InputError,
    LimitError,
    LostError,
    WorkerDiedError,
    brief,
    fault,
)
from hatlab.runtime.files import FilePath, UnsavedError, check_writable, keeping
from hatlab.runtime.limits import Limit, check_time_limit
from hatlab.runtime.signals import stopping_once
from hatlab.runtime.workers import WORKERS, Pool, isolated, lending, open_pool

P = ParamSpec("P")
R = TypeVar("R", covariant=True)

_TableFile = Annotated[FilePath | bool, Option("Write the answers as a .csv, .md or .tex table.", "FILE")]
_OPTIONS = {"workers": o.Workers, "scheduler": o.Scheduler, "table": _TableFile}

ROWS = Limit("rows", 1000, "Narrow a range, or give it a step, as in 100..1000..50")
_SIZES = ("players", "colors")

Values = Mapping[str, int]

_LOOK_SECONDS = 0.2


class Tabulated(Protocol, Generic[P, R]):
    """The types of `params` cannot tell a range of rows from a list. There, `table=True` says so."""

    __name__: str

    @overload
    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R: ...
    @overload
    def __call__(self, *arguments: Any, players: range, **options: Any) -> ResultTable[R]: ...
    @overload
    def __call__(self, *arguments: Any, colors: range, **options: Any) -> ResultTable[R]: ...
    @overload
    def __call__(
        self, *arguments: Any, table: FilePath | Literal[True], **options: Any
    ) -> ResultTable[R]: ...


def tabulated(function: Callable[P, R]) -> Tabulated[P, R]:
    return _tabulated(function, over_params=True)


def tabulated_by_size(function: Callable[P, R]) -> Tabulated[P, R]:
    """For a command that has its own use for a range in `--set`."""
    return _tabulated(function, over_params=False)


def _tabulated(function: Callable[P, R], over_params: bool) -> Tabulated[P, R]:
    own = inspect.signature(function)
    added = [name for name in _OPTIONS if name not in own.parameters]

    @functools.wraps(function)
    @stopping_once()
    def ask(*arguments: Any, **options: Any) -> Any:
        extra = {name: value for name in added if (value := options.pop(name, None)) is not None}
        call, table = own.bind(*arguments, **options), extra.pop("table", False)
        ranges = _ranges_in(call, over_params)
        if ranges or table is not False:
            return _tabulate(function, call, ranges, table, **extra)
        if extra:
            raise InputError(f"--{next(iter(extra))} applies to {function.__name__} only with a range")
        return function(*arguments, **options)

    parameters = [_taking_ranges(each, over_params) for each in own.parameters.values()]
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_OPTIONS[name])
        for name in added
    ]
    vars(ask)["__signature__"] = own.replace(parameters=parameters)
    return cast(Tabulated[P, R], ask)


def _taking_ranges(parameter: inspect.Parameter, over_params: bool) -> inspect.Parameter:
    if parameter.name not in ("players", "colors") and not (parameter.name == "params" and over_params):
        return parameter
    python, option = get_args(parameter.annotation)
    option = replace(option, help=f"{option.help} A range, such as 2..6, makes a table.")
    if parameter.name != "params":
        python |= range
        option = replace(option, typed=str, read=functools.partial(_size, option.flags[-1]))
    return parameter.replace(annotation=Annotated[python, option])


def _size(flag: str, text: str) -> int | range:
    try:
        return as_range(flag, text) or int(text)
    except ValueError:
        raise InputError(f"{flag} takes a whole number, or a range such as 2..6, not {brief(text)}") from None


class Sweep(NamedTuple):
    name: str
    values: range
    in_params: bool


def _ranges_in(call: BoundArguments, over_params: bool) -> list[Sweep]:
    given = call.arguments
    found = [Sweep(name, span, False) for name in _SIZES if (span := as_range(name, given.get(name)))]
    params = given.get("params")
    if not over_params or not isinstance(params, Mapping):
        return found
    lists = _lists(given) if any(isinstance(value, range) for value in params.values()) else []
    for name, value in params.items():
        if name not in lists and (span := as_range(name, value)):
            if any(each.name == name for each in found):
                raise InputError(f"{name} is given two ranges, and it can have only one")
            found.append(Sweep(str(name), span, True))
    return found


def _rows_of(ranges: list[Sweep]) -> list[dict[str, int]]:
    """Every combination. The last range varies fastest."""
    spans = [each.values for each in ranges]
    ROWS.check(math.prod((span[-1] - span[0]) // span.step + 1 for span in spans))  # `len` can overflow
    names = [each.name for each in ranges]
    return [dict(zip(names, values, strict=True)) for values in itertools.product(*spans)]


def _lists(given: Mapping[str, Any]) -> list[str]:
    """The parameters for which Python's `range` is one value, as it is in `weights=range(1, 4)`."""
    spans = {name: value for name, value in given["params"].items() if isinstance(value, range)}
    rest = {name: _first(name, value) for name, value in given["params"].items() if name not in spans}
    settings = Settings(_first("players", given.get("players")), _first("colors", given.get("colors")), rest)
    strategies = entered(given.get("strategies", ()), given.get("more", ()))
    strategies += [given[name] for name in ("strategy", "start") if given.get(name) is not None]
    job = partial(_find_lists, given["puzzle"], strategies, settings, spans)
    return isolated(job, time_limit=given.get("time_limit"), grace=5)


def _first(name: str, value: Any) -> Any:
    return span[0] if (span := as_range(name, value)) else value


def _find_lists(given: object, strategies: list[Any], rest: Settings, spans: dict[str, range]) -> list[str]:
    """In a worker. A parameter of users' code makes rows only if its default is a number."""
    puzzle = open_puzzle(given)
    defaults = dict(_defaults(puzzle, strategies, rest))

    def is_list(typed: str, span: range) -> bool:
        name = str(typed).rpartition(".")[2]
        owners = [owner for owner in ("puzzle", "strategy") if typed in (name, f"{owner}.{name}")]
        for key in itertools.product(reversed(owners), (name, keys.spelling(name))):
            if key in defaults:
                return not isinstance(defaults[key], Number)
        return keys.spelling(name) in puzzle.family.list_keys

    return [typed for typed, span in spans.items() if is_list(typed, span)]


def _defaults(puzzle: Puzzle, strategies: list[Any], rest: Settings) -> Iterator[tuple[tuple[str, str], Any]]:
    if isinstance(puzzle.parameters, Mapping):
        for name, default in puzzle.parameters.items():
            if default is not None or name not in puzzle.family.file_keys:
                yield ("puzzle", name), default
    if not strategies:
        strategies = [*puzzle.own_strategies]
        with suppress(InputError):
            strategies = [puzzle.sole_strategy()]
    for strategy in strategies:
        with suppress(HatlabError):  # each row will say what is wrong
            code = dispatch("show", puzzle, rest, strategy=strategy)
            yield from ((("strategy", name), default) for name, default in code.parameters.items())


def _tabulate(
    command: Callable[..., Any],
    call: BoundArguments,
    ranges: list[Sweep],
    file: FilePath | Literal[True, False],
    workers: int | None = None,
    scheduler: str | None = None,
) -> ResultTable[Any]:
    """A table with no answer in it is the first row's error."""
    wanted, options = _rows_of(ranges), _shared_options(call)
    check_time_limit(options.get("time_limit"))
    if not isinstance(file, bool):
        check_table_path(file)
    if options.get("out") is not None:
        check_writable(options["out"])

    def ask(values: Values) -> Any:
        return command(*call.args, **_options_of_row(options, ranges, values))

    with open_pool(call.kwargs.get("workers", workers), call.kwargs.get("scheduler", scheduler)) as pool:
        rows, ended_by = _run(ask, wanted, pool)
    if all(row.result is None for row in rows):
        raise ended_by or _first_error(rows)
    seed = next((seed for row in rows if (seed := getattr(row.result, "seed", None)) is not None), None)
    table = ResultTable(command.__name__, (*wanted[0],), (*rows,), seed, finished=ended_by is None)
    with keeping(table):
        if not isinstance(file, bool):
            table = replace(table, notes=table._write(file))
    with keeping(table):  # now with its notes
        for row in rows:
            if isinstance(row.failure, UnsavedError):
                raise row.failure
    return table


def _shared_options(call: BoundArguments) -> dict[str, Any]:
    taken = call.signature.parameters
    options = {  # a generator would serve only one row
        name: list(value) if is_list(value) and not isinstance(value, range) else value
        for name, value in call.kwargs.items()
        if name != "scheduler"
    }
    if "workers" in taken:
        options["workers"] = IfTaken(1)  # it is the rows that run side by side
    if "trials" in taken and options.get("seed") is None:
        options["seed"] = IfTaken(choose_seed(None))
    return options


def _options_of_row(shared: Mapping[str, Any], ranges: list[Sweep], values: Values) -> dict[str, Any]:
    options = dict(shared)
    for name, _, in_params in ranges:
        options |= (
            {"params": {**options["params"], name: values[name]}} if in_params else {name: values[name]}
        )
    if options.get("out") is not None:
        out = Path(options["out"])
        ending = "".join(f"_{re.sub(r'[^A-Za-z0-9]', '_', name)}_{value}" for name, value in values.items())
        options["out"] = out.with_stem(out.stem + ending)
    return options


def _run(
    ask: Callable[[Values], Any], wanted: list[dict[str, int]], pool: Pool
) -> tuple[list[ResultRow[Any]], BaseException | None]:
    """The rows, and what ended the work early, if anything did. A thread waits for each that is under way."""
    stop, outer = threading.Event(), progress.watcher()
    started: list[futures.Future[ResultRow[Any]]] = []
    running: dict[futures.Future[ResultRow[Any]], Values] = {}
    ended_by: BaseException | None = None
    with futures.ThreadPoolExecutor(WORKERS.most) as threads:
        try:
            while running or len(started) < len(wanted):
                if outer.stop.is_set():
                    raise KeyboardInterrupt
                for values in wanted[len(started) :][: max(pool.size - len(running), 0)]:
                    started.append(threads.submit(_row, partial(ask, values), values, pool, stop))
                    running[started[-1]] = values
                done = len(started) - len(running)
                oldest = label(next(iter(running.values())))
                progress.step(f"{done} of {len(wanted)} rows done; now {oldest}", done, len(wanted))
                for future in futures.wait(running, _LOOK_SECONDS, futures.FIRST_COMPLETED).done:
                    del running[future]
        except (KeyboardInterrupt, LostError) as error:
            ended_by = error
        finally:
            stop.set()  # each row that is under way gives its best so far
    unreached = LimitError(f"not run: {str(ended_by) or 'interrupted'}")
    rows = [future.result() for future in started]
    return rows + [ResultRow(values, None, unreached) for values in wanted[len(rows) :]], ended_by


def _row(ask: Callable[[], Any], values: Values, pool: Pool, stop: threading.Event) -> ResultRow[Any]:
    try:
        with lending(pool), progress.watching(progress.Watcher(stop=stop)):
            with suppress(WorkerDiedError):  # another worker may fare better
                return ResultRow(values, ask())
            return ResultRow(values, ask())
    except UnsavedError as error:
        return ResultRow(values, error.result, error)
    except HatlabError as error:
        return ResultRow(values, None, error)
    except KeyboardInterrupt:
        return ResultRow(values, None, LimitError("interrupted"))
    except Exception as error:
        return ResultRow(values, None, fault(error))


def _first_error(rows: list[ResultRow[Any]]) -> Exception:
    row = next((row for row in rows if row.faulted), rows[0])
    assert row.failure is not None
    if isinstance(row.failure, FaultError) or all(each.error == row.error for each in rows):
        return row.failure
    return type(row.failure)(f"no row has an answer. With {label(row.values)}: {row.error}")

"""The commands that judge a strategy."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

from hatlab.commands import options as o
from hatlab.commands.declaring import Option, command
from hatlab.commands.dispatch import ask, entered
from hatlab.commands.tables.running import tabulated, tabulated_by_size

if TYPE_CHECKING:
    from hatlab.hats.results import HatEstimate, HatRanking, HatRun, Score
    from hatlab.rooms.results import ProtocolCheck, Ranking, RoomRun, Simulation, Tuning
    from hatlab.stories.results import StoryEstimate, StoryRanking, StoryRun, StoryScore


@command("check", draws=True)
@tabulated
def check(
    puzzle: o.Puzzle,
    strategy: o.StrategyOrOwn = None,
    *,
    players: o.Players = None,
    colors: o.Colors = None,
    params: o.Params = None,
    method: Annotated[
        str | None,
        Option(
            "Force an engine: table is for hats, and states and replay for stories.",
            "symbolic|table|states|replay",
        ),
    ] = None,
    seed: o.Seed = None,
    max_days: o.MaxDays = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    time_limit: o.TimeLimit = None,
) -> "Score | StoryScore | ProtocolCheck":
    """Exactly how good is this strategy? Can this protocol go wrong?"""
    return ask(check, locals(), "Allow more time or, if the puzzle has no enemy, estimate with simulate")


@command("play", draws=True)
def play(
    puzzle: o.Puzzle,
    strategy: o.StrategyOrOwn = None,
    *,
    players: o.Players = None,
    colors: o.Colors = None,
    params: o.Params = None,
    hats: o.Hats = None,
    lots: Annotated[
        str | Iterable[int] | None, Option("A story: the index drawn at each lot and roll, as 1,0,2.", "L")
    ] = None,
    visits: Annotated[str | Iterable[int] | None, Option("Light bulb: the visitors, as 0,2,1.", "V")] = None,
    light: Annotated[
        int | str | None, Option("Light bulb: how it starts. For several switches, a number.", "on|off")
    ] = None,
    rolls: Annotated[
        str | Iterable[int] | None, Option("Light bulb: how the dice fall, as 1,0,2.", "R")
    ] = None,
    seed: o.Seed = None,
    max_days: o.MaxDays = None,
    time_limit: o.TimeLimit = None,
) -> "HatRun | StoryRun | RoomRun":
    """What happens in one game, step by step?

    It is played on the given `hats`, `lots` or `visits`, or else on random ones.
    """
    return ask(play, locals())


@command("simulate", draws=True)
@tabulated
def simulate(
    puzzle: o.Puzzle,
    strategy: o.StrategyOrOwn = None,
    *,
    players: o.Players = None,
    colors: o.Colors = None,
    params: o.Params = None,
    trials: o.Trials = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    max_days: o.MaxDays = None,
    time_limit: o.TimeLimit = None,
) -> "HatEstimate | StoryEstimate | Simulation":
    """What happens over many random games?

    On Ctrl-C or the time limit, the estimates are from those played so far.
    """
    return ask(simulate, locals(), "Allow more time, or try a smaller size")


@command("compare", draws=True)
@tabulated
def compare(
    puzzle: o.Puzzle,
    strategies: Annotated[
        Sequence[o.AnyStrategy],
        Option(
            "By default, all the built-in ones. NAME,x=1 NAME,x=2 races two settings.",
            "STRATEGY",
            typed=list[str],
        ),
    ] = (),
    *more: o.AnyStrategy,
    players: o.Players = None,
    colors: o.Colors = None,
    params: o.Params = None,
    trials: o.Trials = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    max_days: o.MaxDays = None,
    time_limit: o.TimeLimit = None,
) -> "HatRanking | StoryRanking | Ranking":
    """Which strategy is best?

    They are given as a list, or one after another.
    """
    arguments = dict(locals())
    arguments["strategies"] = entered(strategies, arguments.pop("more"))
    return ask(compare, arguments, "Allow more time, or compare fewer strategies")


@command("tune", draws=True)
@tabulated_by_size
def tune(
    puzzle: o.Puzzle,
    strategy: o.Strategy,
    *,
    players: o.Players = None,
    params: o.Params = None,
    trials: o.Trials = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    max_days: o.MaxDays = None,
    time_limit: o.TimeLimit = None,
) -> "Tuning":
    """Which parameters are best for this protocol? --set x=9 fixes one, and --set x=1..800 bounds it.

    The winner is played on `trials` fresh trials, and the search plays about ten times as many.
    On Ctrl-C or the time limit, the answer is the best so far.
    """
    return ask(tune, locals(), "Allow more time, or give fewer --trials")

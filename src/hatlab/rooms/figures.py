"""The answers about a protocol in pictures: distributions, a ranking, a tuning, and one run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from hatlab.core.results import nothing_to_draw
from hatlab.render.plotting import BAD, GOOD, MAIN, QUIET, SECOND
from hatlab.render.terminal import harmless
from hatlab.rooms.results import ProtocolCheck, Ranking, RoomRun, Simulation, Tuning
from hatlab.rooms.words import estimate, setting

_MOST_STEPS = 2e9
_COMMAS = "{x:,.10g}"

_LIGHT = "#f2c230"
_MOST_FIELDS = 4
_COLUMNS = 600
_MOST_DOTS = 50_000


def draw(result: ProtocolCheck | Simulation | Ranking | Tuning | RoomRun, figure: Figure) -> None:
    match result:
        case ProtocolCheck():
            _draw_verdict(result, figure.subplots())
        case Simulation():
            _draw_simulation(result, figure.subplots())
        case Ranking():
            _draw_ranking(result, figure.subplots())
        case Tuning():
            _draw_tuning(result, figure)
        case RoomRun():
            _draw_run(result, figure)


def _draw_verdict(result: ProtocolCheck, axes: Axes) -> None:
    days = int((result.mean or 0) + 5 * (result.sd or 0)) + 1
    if visits := result.visits or result.endless_visits:
        _draw_visits(axes, visits, result.players)
        fate = "a wrong declaration" if result.visits else "a dead end"
        axes.set_title(harmless(f"Visits that lead {setting(result)} to {fate}"))
    elif result.chain and result.mean and days * (len(result.chain.exits) + 1000) < _MOST_STEPS:
        axes.stairs(result.chain.chances(days), np.arange(days + 1) + 0.5, fill=True, color=MAIN)
        _mark(axes, result.mean, f"mean {result.mean:,.6g}", SECOND)
        _mark(axes, result.floor, "everyone has been in", GOOD)
        axes.set(xlabel="day of the declaration", ylabel="chance", title=harmless(setting(result)))
        axes.legend()
    elif result.wardens:
        axes.barh(
            [each.warden for each in result.wardens], [each.days for each in result.wardens], color=QUIET
        )
        axes.set(xlabel="days survived", title=harmless(f"Not proved safe: {setting(result)}"))
    else:
        raise nothing_to_draw(result)
    axes.xaxis.set_major_formatter(_COMMAS)


def _draw_simulation(result: Simulation, axes: Axes) -> None:
    if result.histogram.counts:
        axes.stairs(result.histogram.counts, np.array(result.histogram.edges) - 0.5, fill=True, color=MAIN)
    if result.mean is None:
        _mark(axes, result.max_days, f"{result.unfinished:,} unfinished", BAD)
    else:
        _mark(axes, result.mean, f"mean {estimate(result)}", SECOND)
    _mark(axes, result.floor, "everyone has been in", GOOD)
    wrong = f", {result.wrong:,} of them wrong" if result.wrong else ""
    axes.set_title(harmless(f"{setting(result)}: {result.trials:,} trials{wrong}"))
    axes.set(xlabel="day of the declaration", ylabel="trials")
    axes.xaxis.set_major_formatter(_COMMAS)
    axes.legend()


def _draw_ranking(result: Ranking, axes: Axes) -> None:
    """A ridge for each protocol."""
    for row, each in enumerate(result.results):
        edges, counts = np.array(each.histogram.edges), np.array(each.histogram.counts)
        ink = BAD if each.unsafe else QUIET if each.mean is None else MAIN
        if len(counts):
            heights = 0.8 * counts / counts.max() - row - 0.35
            axes.stairs(heights, np.maximum(edges, 1), baseline=-row - 0.35, fill=True, color=ink, alpha=0.7)
        if each.mean:
            axes.plot([each.mean] * 2, [-row - 0.35, -row + 0.45], color=SECOND)
        words = estimate(each) + ", unsafe" * each.unsafe
        axes.text(1.01, -row, words, transform=axes.get_yaxis_transform(), va="center")
    _mark(axes, result.floor, "everyone has been in", GOOD)
    axes.set_yticks(-np.arange(len(result.results)), [harmless(each.strategy) for each in result.results])
    axes.set(xscale="log", xlabel="day of the declaration", ylim=(0.4 - len(result.results), 0.6))
    axes.set_title(f"How long {result.players:,} prisoners wait, with each mean and its 95% interval")
    axes.xaxis.set_major_formatter(_COMMAS)
    axes.legend(loc="upper right")


def _draw_tuning(result: Tuning, figure: Figure) -> None:
    names = list(result.best)[:4]
    lowest = result.mean or min(each.mean for each in result.tried)
    shown = [each for each in result.tried if each.mean < 1.4 * lowest]
    for name, axes in zip(names, figure.subplots(1, len(names), sharey=True, squeeze=False)[0], strict=True):
        for many, ink, label in ((False, QUIET, "a few trials"), (True, MAIN, "50 trials or more")):
            some = [each for each in shown if (each.trials >= 50) == many]
            if not some:
                continue
            places = [_size(each.params[name]) for each in some]
            reach = [1.96 * (each.stderr or 0) for each in some] if many else None
            axes.errorbar(
                places, [e.mean for e in some], reach, fmt=".", color=ink, elinewidth=0.5, label=label
            )
        best = _size(result.best[name])
        axes.plot(
            best, lowest, "*", color=SECOND, markersize=14, zorder=5, label="the winner, on fresh trials"
        )
        sizes = [best, *(_size(each.params[name]) for each in shown)]
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
        if 0 < 4 * min(sizes) < max(sizes):  # a narrow range may hold no tick of a log scale
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter(_COMMAS)
            axes.xaxis.set_minor_formatter(NullFormatter())
            if axes.get_xlim()[1] < 300 * axes.get_xlim()[0]:
                axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        axes.set_xlabel(f"{name}, added up" if isinstance(result.best[name], list) else name)
    first = figure.axes[0]
    first.set(ylabel="mean days")
    first.yaxis.set_major_formatter(_COMMAS)
    figure.legend(*first.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle(harmless(f"The best found: {setting(result.winner)}"), x=0.01, ha="left", size=11)


def _size(value: object) -> float:
    """A number, or the sum of those in a schedule."""
    if isinstance(value, dict | list):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, int) else 0


def _mark(axes: Axes, day: float, label: str, ink: str) -> None:
    axes.axvline(day, color=ink, linestyle="--", linewidth=1.2, label=label)


def _draw_run(run: RoomRun, figure: Figure) -> None:
    """The light, who has been in, and each field that changes, with a row for each prisoner."""
    names = list(dict.fromkeys(name for event in run.events for name in event.changes))[:_MOST_FIELDS]
    figure.set_figheight(2.4 + 1.3 * len(names))
    light, been_in, *panels = figure.subplots(
        2 + len(names), sharex=True, height_ratios=[min(run.room.switches, 4), 2, *[3] * len(names)]
    )
    edges = np.unique(np.linspace(0, max(run.days, 1), _COLUMNS + 1).astype(int))
    _draw_lights(light, run, edges)
    fate = "freed" if run.won else "wrong" if run.declared else "still waiting"
    light.set_title(harmless(f"{setting(run)}: {fate} on day {run.days:,}"), wrap=True)
    firsts = np.sort(np.unique(run.visits, return_index=True)[1]) + 1
    been_in.step([0, *firsts, edges[-1]], [*range(len(firsts) + 1), len(firsts)], where="post", color=GOOD)
    been_in.set(ylabel="been in", ylim=(0, run.players * 1.05), yticks=[0, run.players])
    for name, axes in zip(names, panels, strict=True):
        rows = np.arange(run.players + 1) - 0.5
        mesh = axes.pcolormesh(edges, rows, _history(run, name, edges[1:]), cmap="viridis", rasterized=True)
        figure.colorbar(mesh, ax=axes, label=name, aspect=8, pad=0.01, ticks=MaxNLocator(4, integer=True))
        axes.set(ylabel="prisoner")
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    bottom = [been_in, *panels][-1]
    bottom.set(xlabel="day", xlim=(0, edges[-1]))
    bottom.xaxis.set_major_formatter(_COMMAS)


def _draw_lights(axes: Axes, run: RoomRun, edges: Any) -> None:
    """A band for each switch, filled by the share of each column's nights on which it is on."""
    changes = np.cumsum(np.bincount(np.array(run.switches, int), minlength=edges[-1] + 1))
    nights = np.array([run.start_light, *run.lights], int)[changes]
    switches = range(run.room.switches)
    height = 1 if len(switches) == 1 else 0.85
    for switch in switches:
        share = np.diff(np.cumsum(nights >> switch & 1)[edges]) / np.diff(edges)
        axes.stairs(switch + height * share, edges, baseline=switch, fill=True, color=_LIGHT)
    axes.set(ylabel="lit" if len(switches) == 1 else "switch on", yticks=[], ylim=(0, len(switches)))
    if len(switches) > 1:
        labelled = switches[:: 1 + len(switches) // 6]
        axes.set_yticks([switch + height / 2 for switch in labelled], map(str, labelled))


def _draw_visits(axes: Axes, visits: Sequence[int], players: int) -> None:
    every = 1 + len(visits) // _MOST_DOTS
    size = 6 if len(visits) < 300 else 1
    axes.plot(
        range(1, len(visits) + 1, every), visits[::every], ".", ms=size, color=MAIN, rasterized=size == 1
    )
    if absent := sorted(set(range(players)) - set(visits)):
        axes.hlines(absent, 0, len(visits), color=BAD, label="never let in")
        axes.legend(loc="lower right", bbox_to_anchor=(1, -0.16))
    axes.set(xlabel="day", ylabel="visitor")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))


def _history(run: RoomRun, name: str, days: Any) -> Any:
    """A field on each of `days`: a number as it is, a set's size, or an array's sum."""
    is_set = any(isinstance(event.changes.get(name), dict) for event in run.events)
    now = np.array([len(each[name]) if is_set else _total(each[name]) for each in run.memories], float)
    events = [event for event in reversed(run.events) if name in event.changes]
    columns = []
    for day in days:
        while events and events[-1].day <= day:
            event = events.pop()
            change = event.changes[name]
            if is_set:
                now[event.prisoner] += len(change["added"]) - len(change["removed"])
            else:
                now[event.prisoner] = _total(change)
        columns.append(now.copy())
    return np.array(columns).T


def _total(value: Any) -> int:
    total: int = sum(value) if isinstance(value, tuple) else value
    return max(-(10**100), min(total, 10**100))

"""The possible deals or worlds, and how each event removes some."""

import math
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator

from hatlab.hats.colors import ink
from hatlab.reasoning.results import Announcement, DealSurvey, Deduction, DialogueAnswer, PossibleDeal
from hatlab.reasoning.words import deal_headline, dialogue_headline, when
from hatlab.render.plotting import BAD, GOOD, MAIN, QUIET
from hatlab.render.terminal import harmless
from hatlab.render.words import count, runs, whole

_MOST_COLUMNS = 64
_MOST_DOT_ROWS = 70
_MOST_LABELS = 16
_MOST_NAMES = 25
_MOST_KEYS = 8
_MOST_CLAIMS = 12


def draw(result: Deduction | DealSurvey | DialogueAnswer, figure: Figure) -> None:
    if isinstance(result, Deduction):
        _deduction(result, figure)
    elif isinstance(result, DealSurvey):
        _survey(result, figure)
    else:
        _dialogue(result, figure)


def _deduction(result: Deduction, figure: Figure) -> None:
    axes, title = figure.add_subplot(), deal_headline(result)
    if result.candidates and _fits(result.candidates, len(result.events)):
        labels = [f"{when(event.round, event.player)}\n{_what(event)}" for event in result.events]
        _columns(figure, axes, result.colors, result.candidates, labels)
        title += "\nA column is a deal, with player 0 on top. The real one is framed."
        order = _in_order(result.candidates)
        column = next(index for index, each in enumerate(order) if each.hats == result.hats)
        height = (len(labels) + 1) * (len(result.hats) + 1)
        axes.add_patch(Rectangle((column - 0.45, -1), 0.9, height, fill=False, color=GOOD, clip_on=False))
    else:
        labels = ["the rules", *(when(event.round, event.player) for event in result.events)]
        _dwindling(axes, labels, [result.deals, *(event.left for event in result.events)], "deals")
    axes.set_title(title)


def _what(event: Announcement) -> str:
    if not event.round:
        return f"{runs(event.raised)} up" if event.raised else "none up"
    speakers = [player for player, _ in event.named]
    return f"{runs(speakers)} know{'s' * (len(speakers) == 1)}" if speakers else "silence"


def _survey(result: DealSurvey, figure: Figure) -> None:
    axes = figure.add_subplot()
    labels = [when(first.round, first.player) for first in result.first]
    states = [(first.round, first.player) for first in result.first]
    candidates = []
    for row in result.by_deal or ():
        spoken = [(r, p if result.turns == "in-order" else None) for p, r in enumerate(row.knows) if r]
        first = min((states.index(each) for each in spoken if each in states), default=None)
        candidates.append(PossibleDeal(row.hats, first))
    if candidates and _fits(candidates, len(labels)):
        _columns(figure, axes, result.colors, candidates, labels)
        axes.set_title("The deals in which nobody has known yet\nA column is a deal, with player 0 on top.")
        return
    left = [result.deals]
    for word in result.first:
        left.append(left[-1] - word.share.deals)
    _dwindling(axes, ["the rules", *labels], left, "deals")
    axes.set_title("The deals in which nobody has known yet")


def _dialogue(result: DialogueAnswer, figure: Figure) -> None:
    figure.suptitle(harmless(dialogue_headline(result)[:110]), x=0.01, ha="left", fontsize=11)
    axes = _draw_claims(result, figure) if result.evidence else _draw_worlds(result, figure)
    survivors = result.survivors[: result.impossible + 1] if result.impossible else result.survivors
    labels = ["start", *map(str, range(1, len(survivors)))]
    _dwindling(axes, labels, survivors, "tested worlds" if result.imagined else "worlds")
    axes.set_xlabel("after statement")


def _fits(candidates: Sequence[PossibleDeal], events: int) -> bool:
    return len(candidates) <= _MOST_COLUMNS and (events + 1) * (len(candidates[0].hats) + 1) <= _MOST_DOT_ROWS


def _in_order(candidates: Sequence[PossibleDeal]) -> list[PossibleDeal]:
    return sorted(candidates, key=lambda each: -math.inf if each.removed_by is None else -each.removed_by)


def _columns(
    figure: Figure,
    axes: Axes,
    names: Sequence[str],
    candidates: Sequence[PossibleDeal],
    labels: Sequence[str],
) -> None:
    """A band for each event. A deal fades and is struck out in the band of the event that removes it."""
    band = len(candidates[0].hats) + 1
    rows, ticks = (len(labels) + 1) * band, []
    pitch = min(0.26, 8 / rows, 9 / len(candidates))
    figure.set_size_inches(
        min(max(7, 2 + 0.5 * len(candidates)), 12), 1 + max(pitch * rows, rows / band * 0.7)
    )
    for row, label in enumerate(["the rules", *labels]):
        top, left = row * band, 0
        for column, each in enumerate(_in_order(candidates)):
            gone_in = math.inf if each.removed_by is None else each.removed_by + 1
            left += gone_in > row
            if gone_in >= row:
                axes.scatter(
                    [column] * len(each.hats),
                    range(top, top + len(each.hats)),
                    s=(pitch * 56) ** 2,
                    c=[ink(names, hat) for hat in each.hats],
                    edgecolors="#555555",
                    linewidths=0.6,
                    alpha=0.3 if gone_in == row else 1,
                )
            if gone_in == row:
                axes.plot(
                    [column - 0.3, column + 0.3], [top + band - 1.6, top - 0.4], color=BAD, linewidth=1.2
                )
        ticks.append(f"{label}\n{count(left, 'deal')}")
        if row:
            axes.axhline(top - 1, color=QUIET, linewidth=0.6)
    axes.set_yticks([row * band + band / 2 - 1 for row in range(len(ticks))], ticks)
    axes.set(xticks=[], xlim=(-0.6, len(candidates) - 0.4), ylim=(rows - 1, -1))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _dwindling(axes: Axes, labels: Sequence[str], left: Sequence[int], things: str) -> None:
    """Bars on a scale of powers of ten, worked out here because the counts can be too large for floats."""
    floor = -0.5
    heights = [math.log10(number) - floor if number else 0 for number in left]
    bars = axes.bar(range(len(left)), heights, bottom=floor, color=MAIN)
    if len(left) <= _MOST_LABELS // 2:
        axes.bar_label(bars, [whole(number) for number in left], fontsize=8)
    stride = math.ceil(len(left) / _MOST_LABELS)
    slanted = max(map(len, labels)) > 5
    axes.set_xticks(
        range(0, len(left), stride),
        labels[::stride],
        rotation=35 * slanted,
        ha="right" if slanted else "center",
    )
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(
        FuncFormatter(lambda power, _: f"{10**power:,.0f}" if power < 6 else f"10^{power:.0f}")
    )
    axes.set_ylabel(f"{things} left")


def _draw_worlds(result: DialogueAnswer, figure: Figure) -> Axes:
    """Draw the map if there can be one, and return the axes that are left for the counts."""
    outcomes = result.worlds or ()
    if not outcomes or not all(isinstance(f.world, tuple | list) and len(f.world) == 2 for f in outcomes):
        return figure.add_subplot()
    across, down = (_places([outcome.world[side] for outcome in outcomes]) for side in (1, 0))
    if not across or not down:
        return figure.add_subplot()
    axes, counts = _two_panels(figure)
    size = min(160, (260 / max(len(across), len(down))) ** 2)
    last = len(result.statements)
    for number in (*range(1, last + 1), None):
        if pairs := [outcome.world for outcome in outcomes if outcome.removed_by == number]:
            points = [across[pair[1]] for pair in pairs], [down[pair[0]] for pair in pairs]
            if number is None:
                axes.scatter(*points, s=160 if len(pairs) == 1 else size, color=BAD, marker="*", label="left")
            else:
                label = f"removed by {number}" if last <= _MOST_KEYS or number in (1, 2, last) else None
                shade = colormaps["YlGnBu"](0.25 + 0.75 * (number - 1) / max(last - 1, 1))
                axes.scatter(*points, s=size, color=shade, linewidths=0, label=label)
    for axis, places in ((axes.xaxis, across), (axes.yaxis, down)):
        if len(places) <= _MOST_NAMES:
            axis.set_ticks(list(places.values()), [harmless(str(name)[:20]) for name in places])
    axes.invert_yaxis()
    legend = axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.07), ncols=5, fontsize=8)
    for handle in legend.legend_handles:
        handle.set_sizes([50])
    return counts


def _two_panels(figure: Figure) -> tuple[Any, Axes]:
    figure.set_size_inches(11, 5)
    return tuple(figure.subplots(1, 2, width_ratios=(3, 2)))


def _places(values: Sequence[Any]) -> dict[Any, float] | None:
    """Where each value goes along an axis: a number at itself, and a few names in order of appearance."""
    if all(isinstance(value, int | float) and abs(value) < 1e15 for value in values):
        return {value: value for value in values}
    if all(isinstance(value, str) for value in values) and len(set(values)) <= _MOST_NAMES:
        return {value: index for index, value in enumerate(dict.fromkeys(values))}
    return None


def _draw_claims(result: DialogueAnswer, figure: Figure) -> Axes:
    """Draw a bar for each claim, and return the axes that are left for the counts."""
    axes, counts = _two_panels(figure)
    claims = result.evidence[:_MOST_CLAIMS]
    rows, holding = range(len(claims)), [result.survivors[-1] - claim.fails_in for claim in claims]
    axes.barh(rows, holding, color=GOOD, label="holds")
    axes.barh(rows, [claim.fails_in for claim in claims], left=holding, color=BAD, hatch="//", label="fails")
    axes.set_yticks(rows, [fill(harmless(claim.name[:60]), 30) for claim in claims])
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("worlds left")
    if len(claims) < len(result.evidence):
        axes.set_title(f"The first {len(claims)} claims")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=2, fontsize=8)
    return counts

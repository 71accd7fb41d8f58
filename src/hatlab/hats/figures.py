"""Pictures of a hat strategy's value, and of one game."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from hatlab.games.scoring.figures import draw_estimate, draw_ranking, draw_shares, draw_wins, title_of
from hatlab.hats.colors import ink
from hatlab.hats.results import HatEstimate, HatRanking, HatRun, Score
from hatlab.hats.words import are_guesses, move_span
from hatlab.render.plotting import BAD, GOOD, QUIET
from hatlab.render.words import exact

_ACROSS = 12


def draw(result: Score | HatRun | HatEstimate | HatRanking, figure: Figure) -> None:
    match result:
        case Score():
            figure.suptitle(f"{result.strategy} wins with probability {exact(result.win)}", x=0.01, ha="left")
            if not are_guesses(result.game, result.guessed):
                draw_wins(figure.subplots(), result.mean)
                return
            panels = figure.subplots(1, 2 if result.right_counts else 1, squeeze=False)[0]
            if result.right_counts:
                draw_shares(panels[0], result.right_counts, float(result.expected_right), "right guesses")
                panels[0].set_title("How many are right")
            _by_player(panels[-1], result)
        case HatEstimate() if are_guesses(result.game, result.guessed):
            draw_shares(axes := figure.subplots(), result.right_rates, result.mean_right, "right guesses")
            axes.set_title(title_of(result))
        case HatEstimate():
            draw_estimate(figure.subplots(), result)
        case HatRanking():
            draw_ranking(figure.subplots(), result)
        case HatRun():
            _run(figure.subplots(), result)


def _by_player(axes: Axes, score: Score) -> None:
    below = [0.0] * len(score.by_player)
    for label, color in (("right", GOOD), ("wrong", BAD), ("passes", QUIET)):
        shares = [float(getattr(each, label)) for each in score.by_player]
        width = 0.8 if len(shares) < 40 else 1
        axes.bar(range(len(shares)), shares, width, bottom=below, color=color, label=label)
        below = [base + share for base, share in zip(below, shares, strict=True)]
    axes.set(title="Each player's chances", xlabel="player", ylim=(0, 1))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), reverse=True)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _run(axes: Axes, run: HatRun) -> None:
    names, players = run.game.color_names, len(run.hats)
    across = max(min(players, _ACROSS), round(2 * players**0.5))
    guessing = are_guesses(run.game, any(right is not None for right in run.right))
    size = min(10, 110 / across)
    for player, (color, move, right) in enumerate(zip(run.hats, run.moves, run.right, strict=True)):
        x, y = player % across, -2 * (player // across)
        axes.fill([x - 0.3, x + 0.3, x], [y, y, y + 0.6], facecolor=ink(names, color), edgecolor="#555555")
        mark = {True: "\nright", False: "\nwrong", None: ""}[right if guessing else None]
        words = "passes" if move is None else f"says {move_span(run.game, move).text}{mark}"
        axes.text(x, y - 0.1, f"{player}: {names[color]}", ha="center", va="top", size=size)
        tone = "#666666" if not mark else GOOD if right else BAD
        axes.text(x, y - 0.45, words, ha="center", va="top", size=size, color=tone)
    axes.set(xlim=(-0.7, across - 0.3), ylim=(-2 * ((players - 1) // across) - 1.3, 0.9), aspect="equal")
    axes.set_title(f"{run.strategy}: the team {'wins' if run.won else 'loses'}")
    axes.set_axis_off()

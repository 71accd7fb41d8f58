"""A hat game's run, and the value of a strategy in it, in words."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from hatlab.core.sizes import with_size
from hatlab.games.scoring.words import describe_estimate, describe_ranking
from hatlab.hats.colors import hat
from hatlab.hats.results import HatEstimate, HatRanking, HatRun, Say, Score
from hatlab.hats.rules.deals import deal_text
from hatlab.hats.rules.game import Deal, Game, Move
from hatlab.hats.rules.view import heard_by, raised_hands
from hatlab.render.blocks import Block, Paragraph, Span, Table, Words
from hatlab.render.words import count, decimal, exact, listing, runs

_MOST_ROWS = 12
ENGINES = {"table": "by a table of every view", "symbolic": "symbolically, on whole sets of deals"}
_MOST_HATS = 12


def describe(result: Score | HatRun | HatEstimate | HatRanking) -> list[Block]:
    match result:
        case Score():
            return _score(result)
        case HatRun():
            return _run(result)
        case HatEstimate():
            return _estimate(result)
    return _ranking(result)


def _score(score: Score) -> list[Block]:
    deals = count(score.deals, "deal")
    if score.win == 1:
        verdict = Span(f"wins all {deals}." if score.deals > 1 else "wins the only deal.", "good")
    elif score.win == 0:
        verdict = Span(f"never wins, in {deals}.", "bad")
    else:
        verdict = Span(f"wins with probability {exact(score.win)}, over {deals}.", "strong")
    blocks: list[Block] = [Paragraph([with_size(score.settings, f"{score.strategy} "), verdict])]
    if are_guesses(score.game, score.guessed):
        blocks += [Paragraph(_guesses(score)), _chances(score)]
    if run := score.losing_run:
        blocks.append(Paragraph(_loss(run)))
    return [*blocks, Paragraph(Span(f"Exact: worked out {ENGINES[score.method]}.", "quiet"))]


def _guesses(score: Score) -> str:
    if score.expected_right == score.fewest_right:
        text = f"Right guesses: always {score.fewest_right}."
    else:
        text = f"Right guesses: {exact(score.expected_right)} on average, and {score.fewest_right} at worst."
    if score.game.max_wrong == 0 and score.any_wrong:
        together = score.expected_wrong / score.any_wrong
        text += (
            f"\nWrong guesses: {exact(score.expected_wrong)} on average. "
            f"They fall on {_short(score.any_wrong)} of the games, {decimal(together, 3)} at a time"
            + (": the more they crowd together, the less they cost." if together > 1 else ".")
        )
    return text


def _chances(score: Score) -> Table:
    alike: dict[tuple[Fraction, ...], list[int]] = {}
    for player, each in enumerate(score.by_player):
        alike.setdefault((each.right, each.wrong, each.passes), []).append(player)
    columns = 3 if any(each.passes for each in score.by_player) else 2
    rows = [[runs(players), *map(_short, chances[:columns])] for chances, players in alike.items()]
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS - 2 : -1] = [["...", *[""] * columns]]
    return Table(["player", "right", "wrong", "passes"][: columns + 1], rows)


def _short(value: Fraction) -> str:
    return str(value) if value.denominator < 10**9 else f"≈ {decimal(value)}"


def _loss(run: HatRun) -> Words:
    luck = ", if the rolls fall badly" if any(step.rolls for step in run.steps) else ""
    return ["It loses on ", Span(f"--hats {for_a_shell(run.game, run.hats)}", "bad"), f"{luck}{_tally(run)}."]


def for_a_shell(game: Game, hats: Deal) -> str:
    names = game.color_names
    are_words = all(re.fullmatch(r"[\w-]+", name) for name in names)
    return shlex.quote(deal_text(names if are_words else [*map(str, range(game.colors))], hats))


def _estimate(estimate: HatEstimate) -> list[Block]:
    more: list[str | Span] = []
    if are_guesses(estimate.game, estimate.guessed):
        more.append(f"\nRight guesses: about {estimate.mean_right:.4g} a game.")
    if deal := estimate.losing_deal:
        more += ["\nIt lost on ", Span(f"--hats {for_a_shell(estimate.game, deal)}", "bad"), "."]
    return describe_estimate(estimate, more, " For the exact value, use check." if estimate.checkable else "")


def _ranking(ranking: HatRanking) -> list[Block]:
    average, worst = [], []
    for each in ranking.results:
        average.append(exact(each.expected_right) if each.kind == "score" else f"about {each.mean_right:.4g}")
        worst.append(str(each.fewest_right) if each.kind == "score" else "")
    guessing = are_guesses(ranking.results[0].game, any(each.guessed for each in ranking.results))
    return describe_ranking(ranking, {"right on average": average, "at worst": worst} if guessing else {})


def _run(run: HatRun) -> list[Block]:
    game, steps, timetable = run.game, run.steps, run.game.timetable
    history = [
        timetable.moves_among({step.player: step.move for step in steps if step.turn == turn})
        for turn in range(1, max((step.turn for step in steps), default=0))
    ]
    columns: dict[str, list[Words]] = {
        "round": [str(step.turn) for step in steps] if timetable.may_wait else [],
        "player": [str(step.player) for step in steps],
        "wears": [hat(game.color_names, run.hats[step.player]) for step in steps],
        "sees": [_moves(game, {p: run.hats[p] for p in game.seen_by(step.player)}, True) for step in steps],
        "hears": [_heard(game, step, history) for step in steps] if timetable.has_hearing else [],
        "rolls": [", ".join(map(str, step.rolls)) for step in steps],
        "prints": [Span(step.printed, "quiet") if step.printed else "" for step in steps],
        "says": [move_span(game, step.move) for step in steps],
        "": [_verdict(run, step) if _tally(run) else "" for step in steps],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    blocks: list[Block] = []
    if game.hands is not None:
        raised = [player for player, up in enumerate(raised_hands(game, run.hats)) if up]
        blocks.append(Paragraph(f"Hands raised: {runs(raised) or 'none'}."))
    if steps:
        blocks.append(Table([*shown], [*zip(*shown.values(), strict=True)], "l" * len(shown)))
    if timetable.may_wait and (silent := [p for p, move in enumerate(run.moves) if move is None]):
        blocks.append(Paragraph(f"Silent to the end: {runs(silent)}."))
    end = Span("The team wins", "good") if run.won else Span("The team loses", "bad")
    seed = "" if run.seed is None else f" (--seed {run.seed} repeats this game.)"
    return [*blocks, Paragraph([end, f"{_tally(run)}.", Span(seed, "quiet")])]


def _verdict(run: HatRun, step: Say) -> Words:
    right = run.right[step.player]
    if step.move is None or right is None:
        return ""
    return Span("right", "good") if right else Span("wrong", "bad")


def _heard(game: Game, step: Say, history: Sequence[Mapping[int, Move]]) -> Words:
    heard = heard_by(game, step.player, history[: step.turn - 1])
    if not game.timetable.may_wait:
        return _moves(game, heard)
    spoken = {player: move for player, move in heard.items() if move is not None}
    return _moves(game, spoken) if spoken or step.turn == 1 else Span("silence", "quiet")


def _moves(game: Game, moves: Mapping[int, Move], are_hats: bool = False) -> Words:
    """Each in order while they are few, and otherwise how many of each."""
    if not moves:
        return Span("nothing", "quiet")
    values = list(moves.values())
    spans = {move: hat(game.color_names, move) if are_hats else move_span(game, move) for move in {*values}}  # type: ignore[arg-type]
    initials = {move: replace(span, text=span.text[:1]) for move, span in spans.items()}
    if game.players > 4 and (are_hats or not game.moves) and _have_own_initials(game):
        spans = {move: Span("-", "quiet") if move is None else initials[move] for move in spans}
    if len(values) <= _MOST_HATS:
        return [part for move in values for part in (" ", spans[move])][1:]
    if len(spans) > 4:
        return count(len(values), "hat" if are_hats else "move")
    return [part for move, n in Counter(values).items() for part in (", ", f"{n} × ", spans[move])][1:]


def _have_own_initials(game: Game) -> bool:
    initials = {name[0] for name in game.color_names}
    return game.players <= _MOST_HATS + 1 and game.guesses == 1 and len(initials) == game.colors


def move_span(game: Game, move: Move) -> Span:
    if move is None:
        return Span("waits" if game.timetable.may_wait else "pass", "quiet")
    if game.moves and (game.won or game.guess_in or move not in range(game.colors)):
        return Span(str(move))
    if isinstance(move, frozenset):
        return Span(listing([game.color_names[color] for color in sorted(move)], "or"))
    return hat(game.color_names, move)  # type: ignore[arg-type]


def are_guesses(game: Game, any_names_a_colour: bool) -> bool:
    """Whether right and wrong mean anything: a game with its own moves and `won` may be about stakes."""
    return not (game.moves and game.won) or bool(game.guess_in and any_names_a_colour)


def _tally(run: HatRun) -> str:
    if not are_guesses(run.game, any(right is not None for right in run.right)):
        return ""
    return f": {run.right.count(True)} right and {run.right.count(False)} wrong"

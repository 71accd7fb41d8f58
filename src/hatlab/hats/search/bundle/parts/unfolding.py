"""A hat game's shares: one for winning each deal or, if right guesses are counted, for each player in it."""

from functools import cache
from typing import Any

from hatlab.hats.search.bundle.parts.rules import SHARES, CheckedQuestion, Hats, History
from hatlab.search.bundle.parts.meanings import Condition, choice
from hatlab.search.bundle.parts.verdict import require


def shares_of(question: CheckedQuestion) -> list[tuple[Condition, int]]:
    targets: Any = question.rules.seats if question.goal == "expected-right" else [None]
    return [(success(question, hats, p), odds) for hats, odds in question.odds.items() for p in targets]


def success(question: CheckedQuestion, hats: Hats, target: int | None) -> Condition:
    """The condition that this deal is won or, given a `target`, that this player is right in it."""
    rules = question.rules
    by_counts = target is None and "won" not in rules.tables
    in_order = rules.turns == "in-order"

    def options(player: int, history: History) -> tuple[Any, list[Any]]:
        view = rules.view(player, hats, history)
        seen, own = rules.as_seen(view), rules.moves(view)
        require({*question.moves.setdefault(seen, own)} == {*own}, "the seats have different moves")
        question.options[seen] = len(own)
        return seen, question.moves[seen]

    def play(history: History, waiting: list[int], turn: Any) -> Condition:
        if waiting:
            view, moves = options(waiting[0], history)
            return choice(view, tuple(play(history, waiting[1:], (*turn, (waiting[0], m))) for m in moves))
        return begin(rules.after(history, turn))

    def begin(history: History) -> Condition:
        speakers, is_last = rules.speakers(history), len(history) + 1 == rules.rounds and not in_order
        right = [rules.is_right(move, hats[player]) for turn in history for player, move in turn]
        if by_counts and right.count(False) > min(rules.max_wrong, rules.players - rules.min_right):
            return False
        if target in (made := dict(pair for turn in history for pair in turn)):
            return bool(rules.is_right(made[target], hats[target]))
        if not speakers:
            return rules.outcome(hats, history)[0] if target is None else False
        if not (is_last and by_counts):
            return play(history, [p for p in speakers if not is_last or target in (p, None)], ())
        asked = [options(player, history) for player in speakers]

        @cache
        def count(place: int, right: int, wrong: int) -> Condition:
            """Nobody hears the last turn, so only its counts matter."""
            if place == len(speakers) or wrong > rules.max_wrong:
                return rules.is_enough(right, wrong)
            view, moves = asked[place]
            hits = [rules.is_right(move, hats[speakers[place]]) for move in moves]
            return choice(
                view, tuple(count(place + 1, right + (h is True), wrong + (h is False)) for h in hits)
            )

        return count(0, right.count(True), right.count(False))

    return begin(())


SHARES.append(shares_of)

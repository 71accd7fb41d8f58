"""Clauses about a sure win on a graph. A variable says: given these hats, one of these players is right."""

from typing import Any

from hatlab.search.bundle.parts.meanings import Meanings
from hatlab.search.bundle.parts.proof import REASONS, Reason, follows_by_sums, is_about_perfect_play
from hatlab.search.bundle.parts.verdict import require


def joining_deals(meanings: Meanings, evidence: Any) -> Reason:
    """Were the clause false, each plain literal would have a deal in which all its players are wrong.

    If those deals need no hat to have two colours, they make one deal in which all of them are wrong.
    That contradicts the negated literal or, if they are all the players, the sure win.
    """
    rules = meanings.question.rules
    is_sure_win = meanings.question.goal != "expected-right" and is_about_perfect_play(meanings, evidence)
    require(is_sure_win and rules.is_graph_game(), "this formula is only for a sure win on a graph")
    told = {variable: ({*players}, dict(hats)) for variable, (players, hats) in meanings.each("right")}
    kind = "says" if rules.one_guess else "names"
    for variable, ((player, sees, hands, history), color, *_) in meanings.each(kind):
        if not (hands or history):
            told[variable] = {player}, dict(zip([*rules.sight[player], player], [*sees, color], strict=True))
    told = {
        variable: (players, hats)
        for variable, (players, hats) in told.items()
        if all(p in rules.seats and hat in range(rules.palettes[p]) for p, hat in hats.items())
    }
    free = {
        v: {q for p in team for q in [p, *rules.sight[p]]} - hats.keys() for v, (team, hats) in told.items()
    }

    def follows(clause: list[int]) -> bool:
        denied = [-literal for literal in clause if literal < 0]
        if len(denied) > 1 or not all(abs(literal) in told for literal in clause):
            return False
        players, hats = told[denied[0]] if denied else (set(rules.seats), {})
        players, hats = set(players), dict(hats)
        for variable in (literal for literal in clause if literal > 0):
            players -= told[variable][0]
            if any(hats.setdefault(p, hat) != hat for p, hat in told[variable][1].items()):
                return False
            if not free[variable].isdisjoint(hats):
                return False
            hats |= dict.fromkeys(free[variable])  # this literal's own deal chooses these
        return not players

    return follows


def counting_colors(meanings: Meanings, evidence: Any) -> Reason:
    """The colours that are named in separate ranges add up, and cannot pass the player's guesses."""
    guesses = meanings.question.rules.guesses_per_player
    counts = dict(meanings.each("named"))  # at a view, from the first colour to the last, so many or more
    counts |= {variable: (view, color, color, 1) for variable, (view, color, *_) in meanings.each("names")}
    sums = {variable: count[1:] for variable, count in counts.items()}

    def follows(clause: list[int]) -> bool:
        if not all(abs(literal) in counts for literal in clause):
            return False
        views = {counts[abs(literal)][0] for literal in clause}
        return len(views) == 1 and follows_by_sums(clause, sums, guesses[views.pop()[0]])

    require(all(first <= last for _, first, last, _ in counts.values()), "a range of colours is empty")
    return follows


REASONS["one-right"] += [joining_deals, counting_colors]

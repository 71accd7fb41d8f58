"""The evidence that one player can do no better: a list of beliefs, each checked against every option."""

from collections.abc import Iterable
from fractions import Fraction

from hatlab.render.words import count, exact_text, listing
from hatlab.runtime import progress
from hatlab.search.findings import Data
from hatlab.search.saved.records import fraction
from hatlab.stories.beliefs.counting import Counting, under_chance
from hatlab.stories.beliefs.model import BeliefModel, Number, Odds, Possible, lowest_terms


def against_enemy(target: Number, lost: Iterable[Possible]) -> Data:
    return {"kind": "lost-beliefs", "target": exact_text(target), "beliefs": [*map(sorted, lost)]}


def against_chance(beliefs: Iterable[Odds]) -> Data:
    """Weights are text, since they can be too long for JSON."""
    return {"kind": "odds", "beliefs": [[[at, exact_text(each)] for at, each in odds] for odds in beliefs]}


def bound_from(model: BeliefModel, evidence: Data, counting: Counting | None = None) -> tuple[Fraction, str]:
    """The bound, and its reason in words. Raises `ValueError` if the evidence proves nothing."""
    if not model.is_whole:
        raise ValueError("the file leaves out some options, so no search of its states gives a bound")
    if model.hostile != (evidence["kind"] == "lost-beliefs"):
        raise ValueError("the evidence and the story differ on whether there is an enemy")
    if not model.hostile:
        beliefs = [{at: int(fraction(each)) for at, each in odds} for odds in evidence["beliefs"]]
        _check_beliefs(model, beliefs)
        counting = counting or under_chance(model)
        return Fraction(_most(counting, beliefs)), _reason_under_chance(counting, len(beliefs))
    target, lost = fraction(evidence["target"]), [*map(frozenset, evidence["beliefs"])]
    _check_beliefs(model, lost)
    _refute(counting := counting or Counting(model, target), lost)
    return Fraction(max(score for score in model.scores if score < target)), _reason_to_lose(counting, lost)


def _check_beliefs(model: BeliefModel, beliefs: Iterable[Iterable[int]]) -> None:
    for belief in beliefs:
        if len({model.menu_at[state] for state in belief}) != 1:
            raise ValueError("the states of a belief are not at one question")


def _refute(counting: Counting, beliefs: list[Possible]) -> None:
    model, lost = counting.model, dict[int, list[Possible]]()

    def is_lost(column: Iterable[int]) -> bool:
        return any(map(counting.loses.__getitem__, column)) or any(
            any(each <= part for state in lost.keys() & part for each in lost[state])
            or counting.lost_part(part)
            for part in model.possible_after(column).values()
        )

    for number, belief in enumerate(beliefs):
        progress.step("Checking the beliefs", number, len(beliefs))
        if not all(map(is_lost, model.columns(belief))):
            raise ValueError(f"belief {number} has an option that is not shown to lose")
        lost.setdefault(min(belief), []).append(belief)
    if not is_lost([model.start]):
        raise ValueError("the start is not shown to be lost")


def _most(counting: Counting, beliefs: list[dict[int, int]]) -> Number:
    model, bounds = counting.model, dict[Odds, Number]()

    def bound(weights: dict[int, Number]) -> Number:
        belief, scale = lowest_terms(weights)
        return bounds[belief] * scale if belief in bounds else counting.most(weights)

    def after(column: Iterable[int], weights: Iterable[int]) -> Number:
        gain, parts = model.odds_after(column, weights)
        return gain + sum(map(bound, parts.values()))

    for number, odds in enumerate(beliefs):
        progress.step("Checking the beliefs", number, len(beliefs))
        best = max(after(column, odds.values()) for column in model.columns(odds))
        bounds[tuple(odds.items())] = min(best, counting.most(odds))
    return after([model.start], [1])


def _reason_to_lose(counting: Counting, lost: list[Possible]) -> str:
    model = counting.model
    starts = model.possible_after([model.start])
    if not lost:
        for belief in starts.values():
            cases, room = counting.cases(belief)[0], counting.room(belief)
            if len(cases) > room:
                return f"counting: {_too_few(counting, belief)}"
            if room < (need := sum(map(counting.need, cases))) < float("inf"):
                return f"counting: {_too_few(counting, belief, int(need))}"
        is_plain = counting.loses[model.start] or any(
            model.open_values[state] < counting.target for belief in starts.values() for state in belief
        )
        return "the enemy could force this even if nothing were hidden" if is_plain else _searched(1)
    if len(lost) == 1 and counting.room(lost[0]) < float("inf") and len(counting.cases(lost[0])[0]) > 1:
        seen = next(seen for seen, belief in starts.items() if lost[0] <= belief)
        return (
            f'counting: every first answer to "{model.observations[seen].asked}" can leave more '
            "possibilities than the rest of the story can tell apart"
        )
    return _searched(len(lost))


def _reason_under_chance(counting: Counting, beliefs: int) -> str:
    if beliefs:
        return _searched(beliefs)
    for belief in counting.model.possible_after([counting.model.start]).values():
        if len(counting.cases(belief)[0]) > counting.room(belief):
            return f"counting: {_too_few(counting, belief)}"
    return "no more could be had even if nothing were hidden"


def _searched(beliefs: int) -> str:
    return f"trying every option in {count(beliefs, 'state')} of knowledge"


def _too_few(counting: Counting, belief: Possible, need: int = 0) -> str:
    """In the names of the story's own facts and last questions."""
    model, facts, last = counting.model, dict[str, None](), dict[str, None]()
    wins = {at for at, each in enumerate(model.outcomes) if any(s >= counting.target for s, _ in each.ends)}
    ends = {state for state, row in enumerate(model.rows) if not wins.isdisjoint(row)}
    for number, outcome in enumerate(model.outcomes):
        for seen, state, _ in outcome.onward:
            told, asked, _ = model.observations[seen]
            facts |= {f'"{name}"': None for name, _ in told if number != model.start}
            last |= {f'"{asked}"': None} if state in ends else {}
    cases, room = len(counting.cases(belief)[0]), int(counting.room(belief))
    needed = f", which between them can bring {count(need, 'outcome')}" * bool(need)
    source = f"all that is told of {listing([*facts])}" if facts else "the story"
    return (
        f"there are {cases:,} possibilities for {listing([*last], 'or')}{needed}, "
        f"and {source} has only {count(room, 'outcome')}"
    )

"""Perfect logicians on one deal: who knows when, what each event removed, and why.

The explanations are counterfactual. Each other colour is refuted by the first public event that would have
gone differently: "if mine were blue, player 1 would have known in round 1". A supposed deal has looked like
the real one up to that event, so the stages of the real game serve at every depth of supposing.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from hatlab.hats.rules.game import Deal
from hatlab.hats.rules.view import raised_hands
from hatlab.hats.symbolic.deals import Deals
from hatlab.reasoning import sentences
from hatlab.reasoning.clauses import Clause, written
from hatlab.reasoning.headcounts import CountedStage, counted_opening
from hatlab.reasoning.results import (
    MOST_EXPLANATIONS,
    Announcement,
    Deduction,
    Explanation,
    Ground,
    PossibleDeal,
)
from hatlab.reasoning.stages import MOST_LISTED, DiagramStage, Said, Sight, each_deal
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError
from hatlab.symbolic.space import Condition

_MOST_EXPLAINED = 6

Whys = dict[tuple[int, int], tuple[Explanation, ...]]
_MOST_CASES = 6
_FEW_CASES = 3


@dataclass(frozen=True)
class Transcript:
    """`said[i]` is what was said at `stages[i]`, and leads to `stages[i + 1]`.

    It goes on past the game's last round, which is how "not in time" is told from "never".
    """

    sight: Sight
    hats: Deal
    hands: tuple[bool, ...]
    stages: list[DiagramStage | CountedStage]
    said: list[Said]

    def add_step(self) -> None:
        said, stage = self.stages[-1].on(self.hats)
        self.said.append(said)
        self.stages.append(stage)


def follow(deals: Deals, hats: Deal) -> Transcript:
    """Perfect logicians play one deal, until nothing more can be learnt."""
    game, sight = deals.game, Sight(deals)
    hands = raised_hands(game, hats)
    transcript = Transcript(sight, hats, hands, [counted_opening(sight, hands) or sight.opening(hands)], [])
    while len((start := transcript.stages[-1]).named) < game.players:
        progress.step(f"Reasoning in round {start.round}")
        for _ in range(game.timetable.turns_in_a_round):
            transcript.add_step()
        if transcript.stages[-1].size == start.size:  # so no later round can differ from this one
            break
    return transcript


class TurnToSpeak(NamedTuple):
    """A player's turn to speak or stay silent, on one deal."""

    hats: Deal
    player: int
    step: int


def deduction(
    transcript: Transcript, name: str, depth: float = 1, player: int | None = None, round: int | None = None
) -> Deduction:
    """`player` and `round` choose what is explained, to `depth` levels."""
    deals, game = transcript.sight.deals, transcript.sight.game
    steps = min(len(transcript.said), game.timetable.length)
    spoke = {speaker: step for step, said in enumerate(transcript.said) for speaker in said}
    in_time = {speaker: game.timetable.round_of(step) for speaker, step in spoke.items() if step < steps}
    too_late = {speaker: game.timetable.round_of(step) for speaker, step in spoke.items() if step >= steps}
    events = tuple(_events(transcript, steps))
    after_events = transcript.stages[0 if transcript.hands else 1 : steps + 1]
    count = deals.count(deals.possible)
    players = _typical(transcript, in_time) if player is None else [player]
    decisions = [each for one in players for each in _decisions(transcript, one, in_time.get(one), round)]
    if not decisions:
        who = "everyone has" if player is None else f"player {player} has"
        raise InputError(f"there is nothing to explain in round {round}: {who} spoken by then")
    while len(transcript.stages) <= max(decision.step for decision in decisions):
        transcript.add_step()  # a silent one, for a decision after the last change
    return Deduction(
        puzzle=name,
        colors=game.color_names,
        turns=game.turns,
        rounds=game.rounds,
        hats=transcript.hats,
        knows=tuple(map(in_time.get, range(game.players))),
        later=tuple(map(too_late.get, range(game.players))),
        winners=tuple(next(filter(None, transcript.said[:steps]), ())),
        deals=count,
        events=events,
        candidates=_candidates(deals, after_events) if count <= MOST_LISTED else None,
        explanations=explain(transcript, decisions, depth),
    )


def every_why(transcript: Transcript) -> Whys:
    """Each silence and each word, explained in full, by round and player."""
    hats, timetable = transcript.hats, transcript.sight.game.timetable
    silent, whys = [*range(len(hats))], {}
    for step in range(min(len(transcript.said), timetable.length)):
        for player in silent:
            if timetable.owner(step) in (None, player):
                decision = TurnToSpeak(hats, player, step)
                whys[timetable.round_of(step), player] = explain(transcript, [decision], math.inf)
        silent = [player for player in silent if player not in transcript.said[step]]
    return whys


def _events(transcript: Transcript, steps: int) -> Iterator[Announcement]:
    timetable = transcript.sight.game.timetable
    if transcript.hands:
        raised = tuple(player for player, up in enumerate(transcript.hands) if up)
        yield Announcement(0, None, raised, (), transcript.stages[0].size)
    for step in range(steps):
        said, left = tuple(transcript.said[step].items()), transcript.stages[step + 1].size
        yield Announcement(timetable.round_of(step), timetable.owner(step), (), said, left)


def _candidates(
    deals: Deals, after_events: Sequence[DiagramStage | CountedStage]
) -> tuple[PossibleDeal, ...]:
    removed_by: dict[Deal, int | None] = {}
    before = deals.possible
    for event, stage in enumerate(after_events):
        left = stage.keeps(before)
        removed_by |= dict.fromkeys(each_deal(deals, before & ~left), event)
        before = left
    removed_by |= dict.fromkeys(each_deal(deals, before))
    return tuple(PossibleDeal(hats, removed_by[hats]) for hats in sorted(removed_by))


def _typical(transcript: Transcript, rounds: dict[int, int]) -> list[int]:
    """The players to explain, earliest first: all of a few, or else one for each round and colour."""
    players = [*rounds, *(player for player in range(len(transcript.hats)) if player not in rounds)]
    if len(players) <= _MOST_EXPLAINED:
        return players
    kinds: dict[tuple[int | None, int], int] = {}
    for player in players:
        kinds.setdefault((rounds.get(player), transcript.hats[player]), player)
    return list(kinds.values())[:_MOST_EXPLAINED]


def _decisions(
    transcript: Transcript, player: int, knows: int | None, round: int | None
) -> list[TurnToSpeak]:
    """By default, a player's last silence and their word."""
    game = transcript.sight.game
    if round is not None:
        rounds = [] if knows and round > knows else [round]
    elif knows:
        rounds = [knows - 1, knows] if knows > 1 else [knows]
    else:
        rounds = [min(game.rounds, transcript.stages[-2].round)]
    return [TurnToSpeak(transcript.hats, player, game.timetable.turn_of(player, each)) for each in rounds]


@dataclass(frozen=True)
class _Counterfactual:
    """Deals in which `player` would have acted otherwise: at `step` or, for `None`, with their hand."""

    deals: Condition
    player: int
    step: int | None
    would: int | None = None


def explain(
    transcript: Transcript, decisions: Sequence[TurnToSpeak], depth: float
) -> tuple[Explanation, ...]:
    """An explanation for each decision, and then for those that they rest on, down to `depth` levels."""
    numbers = {decision: number for number, decision in enumerate(decisions)}
    waiting = [(decision, 1) for decision in numbers]
    found: list[Explanation] = []
    for decision, level in waiting:
        progress.step("Explaining", len(found), len(waiting))
        twin = _twin(transcript, decision)
        grounds = []
        for ground, inner in () if twin else _grounds(transcript, decision):
            if inner and level < depth and inner not in numbers and len(numbers) < MOST_EXPLANATIONS:
                numbers[inner] = len(waiting)
                waiting.append((inner, level + 1))
            grounds.append(replace(ground, because=numbers.get(inner)) if inner else ground)
        hats, player, step = decision
        round, color = transcript.stages[step].round, None if twin else hats[player]
        text = sentences.heading(transcript.sight.game, hats, player, round, twin, level > 1)
        found.append(Explanation(text, hats, player, round, color, twin, tuple(grounds), level > 1))
    return tuple(found)


def _view(transcript: Transcript, decision: TurnToSpeak) -> Condition:
    sight = transcript.sight
    return sight.showing({seen: decision.hats[seen] for seen in sight.game.seen_by(decision.player)})


def _twin(transcript: Transcript, decision: TurnToSpeak) -> Deal | None:
    hats, player, step = decision
    sight = transcript.sight
    alike = transcript.stages[step].keeps(_view(transcript, decision))
    return sight.deals.example(alike & ~sight.wears(player, hats[player]))


def _grounds(transcript: Transcript, decision: TurnToSpeak) -> Iterator[tuple[Ground, TurnToSpeak | None]]:
    hats, player, _ = decision
    sight, game = transcript.sight, transcript.sight.game
    view = _view(transcript, decision) & sight.deals.possible
    others = {c: view & sight.wears(player, c) for c in range(game.colors_per_player[player])}
    del others[hats[player]]
    by_rule: dict[str, list[int]] = {}
    for color, supposed in others.items():
        if not supposed.satisfiable():
            by_rule.setdefault(sentences.broken_rule(game, hats, player, color), []).append(color)
    for rule, colors in by_rule.items():
        yield Ground(f"{sentences.if_mine_were(game, colors)}, {rule}.", tuple(colors), "rules"), None
    for color, supposed in others.items():
        if supposed.satisfiable():
            yield from _grounds_against(transcript, decision, color, supposed)


def _grounds_against(
    transcript: Transcript, decision: TurnToSpeak, color: int, supposed: Condition
) -> Iterator[tuple[Ground, TurnToSpeak | None]]:
    game, deals = transcript.sight.game, transcript.sight.deals
    narrowed = supposed
    cases = list(islice(_cases(transcript, supposed, decision.step), _MOST_CASES + 1))
    if len(cases) > _FEW_CASES:
        narrowed = _as_named(transcript, supposed, decision.step)
        cases = list(islice(_cases(transcript, narrowed, decision.step), _MOST_CASES + 1))
    opening = sentences.if_mine_were(game, [color], heard=narrowed != supposed)
    for case in cases[:_MOST_CASES]:
        example = deals.example(case.deals)
        assert example
        which: Clause = ()
        if len(cases) > 1:
            which = sentences.and_the_deal(game, example, alone=case.deals == deals.only(example))
        if case.step is None:
            event = sentences.other_hand(case.player, decision.player, transcript.hands[case.player])
            clause = (opening, *which, f", {event}.")
            yield Ground(written(clause), (color,), "hand", example, case.player, clause=clause), None
        else:
            round, did = transcript.stages[case.step].round, transcript.said[case.step].get(case.player)
            event = sentences.other_word(game, case.player, round, case.would, did)
            clause = (opening, *which, f", {event}.")
            ground = Ground(written(clause), (color,), "word", example, case.player, round, clause=clause)
            yield ground, TurnToSpeak(example, case.player, case.step)
    if len(cases) > _MOST_CASES:
        text = f"{opening} in any other deal, something would have gone differently too."
        yield Ground(text, (color,), "more"), None


def _as_named(transcript: Transcript, supposed: Condition, step: int) -> Condition:
    """Take players at their word, up to the first word that leaves no deal. That spares many dull cases."""
    for player, color in transcript.stages[step].named.items():
        if not (fewer := supposed & transcript.sight.wears(player, color)).satisfiable():
            break
        supposed = fewer
    return supposed


def _cases(transcript: Transcript, supposed: Condition, before: int) -> Iterator[_Counterfactual]:
    """The supposed deals, sorted by the first public event that would have gone differently."""
    for step, stage in enumerate(transcript.stages[: before + 1], -1):
        kept = stage.keeps(supposed)
        gone, supposed = supposed & ~kept, kept
        while gone.satisfiable():
            cases = _other_hands(transcript, gone) if step < 0 else _other_words(transcript, gone, step)
            # One player whose act covers every deal makes the shortest explanation; better still, by knowing.
            case = min(cases, key=lambda case: (case.deals != gone, case.would is None))
            yield case
            gone &= ~case.deals
        if not supposed.satisfiable():
            return


def _other_hands(transcript: Transcript, gone: Condition) -> Iterator[_Counterfactual]:
    for player, raised in enumerate(transcript.hands):
        if (deals := gone & transcript.sight.hand(player, not raised)).satisfiable():
            yield _Counterfactual(deals, player, None)


def _other_words(transcript: Transcript, gone: Condition, step: int) -> Iterator[_Counterfactual]:
    stage, sight = transcript.stages[step], transcript.sight
    for player in stage.asked:
        did, silent = transcript.said[step].get(player), stage.silent(player, gone)
        speaking = gone & ~silent
        otherwise = speaking if did is None else gone & ~(speaking & sight.wears(player, did))
        if otherwise.satisfiable():
            knowing = sight.deals.example(otherwise & speaking)
            would = knowing[player] if knowing else None
            if did is not None:
                otherwise = silent if would is None else speaking & sight.wears(player, would)
            yield _Counterfactual(otherwise, player, step, would)

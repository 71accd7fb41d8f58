"""The exact value of a strategy in a story, by whichever engine suits it.

A small story is replayed run by run. A larger one is scored by its states if they are few. Otherwise it goes
to the symbolic engine, then to its states at greater length, and last to replay.
The plain warden then plays the worst run that the engine found, and must agree with it.
"""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hatlab.core.sizes import size_from
from hatlab.core.story import Story
from hatlab.core.strategy import Strategy
from hatlab.runtime.errors import Declined, InputError, LimitError, LostError, unknown
from hatlab.runtime.limits import about, time_left
from hatlab.stories.narration import Narrator, by_indices
from hatlab.stories.rehearsal import Rehearsal, meets_an_enemy
from hatlab.stories.replay import RUNS, replay
from hatlab.stories.results import StoryScore, Value
from hatlab.stories.states.scoring import LEAST_GAIN, Scorer
from hatlab.stories.symbolic.engine import on_diagrams

_METHODS = ["symbolic", "states", "replay"]
_FEW_STEPS, _MANY_STEPS = 30_000, 1_000_000
_SHORT_TRIAL, _LONG_TRIAL = 400, 5_000  # steps, after which states are given up unless they merge
_PATIENCE_SECONDS = 3600
_SYMBOLIC_SECONDS = 120
_QUICK_STEPS = 50_000
_MARGIN = 4  # the estimate of the runs is rough


def score(
    story: Story,
    strategy: Strategy,
    method: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    seconds: float = math.inf,
) -> StoryScore:
    """`method` forces an engine. Work that looks like taking more than `seconds` is refused."""
    if method not in (None, *_METHODS):
        raise unknown("method", method, _METHODS)
    rehearsal = Rehearsal(story, strategy).play_some()
    runs = rehearsal.runs
    replay_seconds = runs * rehearsal.seconds_each if runs <= RUNS.most else math.inf
    patience = _SYMBOLIC_SECONDS if math.isinf(time_left()) else math.inf
    confirmed, why, note = partial(_confirmed, story, strategy), "", None
    try:
        if method == "states":
            return confirmed(method, Scorer(story, strategy).value(_MANY_STEPS, _MANY_STEPS))
        if method == "symbolic":
            return confirmed(method, on_diagrams(story, strategy, patience))
        if method is None and runs * rehearsal.first_steps > _QUICK_STEPS:
            scorer = Scorer(story, strategy) if runs >= LEAST_GAIN * rehearsal.orders else None
            with suppress(Declined):
                if scorer:
                    return confirmed("states", scorer.value(_FEW_STEPS, _SHORT_TRIAL))
            try:
                allowed = min(patience, 1 + min(seconds, replay_seconds) / 4)
                return confirmed("symbolic", on_diagrams(story, strategy, allowed))
            except Declined as declined:
                why = f"\nReplay was needed because the symbolic engine declined: {declined}"
            if scorer:
                with suppress(Declined):
                    steps = _MANY_STEPS if math.isinf(seconds) else _FEW_STEPS
                    trial = _LONG_TRIAL if runs > _MANY_STEPS else _SHORT_TRIAL
                    return confirmed("states", scorer.value(steps, trial))
                note, scorer = scorer.graph.note, None  # which may be large
            why += f"\n{note}" if note else ""
            if replay_seconds > seconds:
                raise LimitError(f"replay would take over {seconds} seconds")
        _check_size(rehearsal)
        return replace(confirmed("replay", replay(story, strategy, runs, workers, scheduler)), note=note)
    except Declined as declined:
        refusal = LimitError(f"the {method} engine declined: {declined}. Try --method replay")
        raise _with_advice(refusal, "", story, strategy) from None
    except LostError:
        raise
    except LimitError as error:
        raise _with_advice(error, why, story, strategy) from None


def _with_advice(error: LimitError, why: str, story: Story, strategy: Strategy) -> LimitError:
    instead = "You can estimate the value with simulate."
    if meets_an_enemy(story, strategy):
        instead = "Random runs are no help here, since an enemy's worst choice has no odds."
    return type(error)(f"{error}{why}\n{instead}")


def _check_size(rehearsal: Rehearsal) -> None:
    runs = rehearsal.runs
    if runs > _MARGIN * RUNS.most:
        raise RUNS.passed(runs, estimated=True)
    if math.isinf(time_left()) and runs * rehearsal.seconds_each > _PATIENCE_SECONDS:
        raise LimitError(
            f"the story has {about(runs)} runs, and replaying them would take over an hour. "
            f"To insist, give --time-limit. {RUNS.advice}"
        )


def _confirmed(story: Story, strategy: Strategy, method: str, value: Value) -> StoryScore:
    worst = Narrator(story, strategy, by_indices(value.worst)).narrate()
    if worst.score != value.least:
        raise InputError(
            f"{strategy.name}: a run that the {method} engine found went otherwise when it was played "
            "again. The story or the strategy keeps state, or has randomness of its own. If not, this is a "
            "bug in hatlab"
        )
    return StoryScore(
        strategy=strategy.name,
        win=None if value.scored else value.expected,
        expected_score=value.expected,
        least_score=value.least,
        losing_run=None if value.least and not value.scored else worst.lots,
        method=method,
        hostile=value.hostile,
        scores=None if value.hostile else value.chances,
        runs=value.runs,
        settings=size_from(story.params),
    )

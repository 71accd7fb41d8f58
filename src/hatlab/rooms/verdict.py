"""`check` for a protocol. It tries model checking, then a conserved worth, then hostile wardens."""

from dataclasses import replace

from hatlab.rooms.conservation import Conservation, conserve
from hatlab.rooms.engine import Engine
from hatlab.rooms.exact.proof import ModelChecker
from hatlab.rooms.results import ProtocolCheck, about
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import confirm
from hatlab.rooms.wardens import seek_counterexample
from hatlab.runtime import progress

_WARDEN_WORK = 5e8


def judge(protocol: Protocol, seed: int, max_days: int | None = None) -> ProtocolCheck:
    search, engine = ModelChecker(protocol), Engine(protocol)
    safe, wrong = search.safety()
    searched = safe is not None
    verdict = ProtocolCheck(
        **about(protocol),
        safe=safe,
        method="search" if safe else None,
        states=search.states,
        not_understood=search.obstacle,
        notes=tuple(search.notes()),
    )
    proof = Conservation()
    if not searched:
        progress.offer(verdict)
        proof = conserve(protocol)
    if proof.moves:
        verdict = replace(verdict, safe=True, method="conservation", moves=proof.moves, notes=proof.notes)
    elif not searched:
        progress.offer(
            replace(verdict, notes=(*verdict.notes, "It was stopped before the wardens were done."))
        )
        hostile = seek_counterexample(engine, seed, _WARDEN_WORK, max_days)
        verdict = replace(
            verdict, wardens=hostile.reports, seed=seed, notes=(*verdict.notes, *engine.notes())
        )
        wrong = hostile.wrong
    if wrong:
        engine.audit_again()  # a fault that the search itself has built up would not happen in a fresh run
        confirm(protocol, wrong)
        verdict = replace(
            verdict, safe=False, start_light=wrong.light, visits=wrong.visits, rolls=wrong.rolls
        )
    progress.offer(replace(verdict, notes=(*verdict.notes, "It was stopped before it had found the mean.")))
    # The whole prison has more states than one with a prisoner left out, but a trap may lie near the start.
    timing = search.timing(1 if safe else 0.25 if searched else 0.05)
    if timing.trap:
        light, visits, rolls = timing.trap
        verdict = replace(verdict, endless_light=light, endless_visits=visits, endless_rolls=rolls)
    return replace(
        verdict,
        terminates=timing.terminates,
        mean_exact=timing.mean_exact,
        mean=timing.mean,
        sd=timing.sd,
        chain=timing.chain,
        states=search.states,
        notes=(*search.notes(), *proof.notes, *(engine.notes() if verdict.wardens else [])),
    )

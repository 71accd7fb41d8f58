"""The answer of `solve` on a team game, and what a saved one claims."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, Generic, Self, TypeVar

from hatlab.core.results import HIDDEN
from hatlab.core.sizes import Size
from hatlab.games.solve.instance import Instance
from hatlab.games.solve.odds import CHECKERS, POSITIONS, BetterWithDice, covers_dice
from hatlab.games.solve.plans import FoundRule, RuleEstimate, only_named, rule_plan
from hatlab.render.words import exact_text
from hatlab.runtime.workers import isolated
from hatlab.search.claims import Claim, Ruling
from hatlab.search.evidence.bounds import CEILING
from hatlab.search.findings import UNBOUNDED, Data
from hatlab.search.question import Question
from hatlab.search.results import Bounded, Verdict
from hatlab.search.saved.records import fraction, record_of
from hatlab.synthesis.python import source_of

About = TypeVar("About", bound=Instance)

_NO_CLAIM = "the file claims no such bound"


@dataclass(frozen=True)
class Estimated:
    """A strategy that was given, whose exact value is out of reach."""

    name: str
    estimate: RuleEstimate

    def __str__(self) -> str:
        return f"{self.name} scores about {self.estimate.mean:.3g}"


@dataclass(frozen=True, kw_only=True)
class Solution(Bounded, Generic[About]):
    """Bounds on the best value of the `objective`."""

    derived: ClassVar[tuple[str, ...]] = (
        "objective",
        "same_rule",
        "scored",
        "hostile",
        "dice",
        "settings",
        "rule",
        "rule_best_at",
        "estimate",
        "estimate_of",
    )

    lower: Fraction | None
    upper: Fraction | None
    instance: About = field(metadata=HIDDEN, repr=False)
    with_dice: BetterWithDice | None = None
    best_rule: FoundRule | None = field(default=None, metadata=HIDDEN, repr=False)
    best_given: Estimated | None = field(default=None, metadata=HIDDEN, repr=False)

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.instance.kind

    @property
    def objective(self) -> str:
        return self.instance.objective

    @property
    def same_rule(self) -> bool:
        return self.instance.same_rule

    @property
    def scored(self) -> bool:
        """Whether the puzzle gives a score, in place of a win or a loss."""
        return self.objective == "expected-score"

    @property
    def hostile(self) -> bool | None:
        """Whether an enemy has a say. It is `None` if none was met, but not every run has been seen."""
        return self.instance.hostile or (None if self.instance.lacks_rules else False)

    @property
    def dice(self) -> bool:
        return self.instance.dice or covers_dice(self.evidence)

    @property
    def dice_may_help(self) -> bool:
        """Whether the bounds leave dice out, and some run could still go better."""
        is_at_ceiling = self.optimal and self.evidence == CEILING
        return not (self.dice or is_at_ceiling or (self.objective == "win" and self.lower == 1))

    @property
    def settings(self) -> Size:
        return self.instance.settings

    @property
    def found_rule(self) -> FoundRule | None:
        """The short rule, unless the strategy that reaches `lower` seems better."""
        if (found := self.best_rule) and found.merit(otherwise=self.least) >= self.least:
            is_estimated = found.estimate and not (self.optimal or self.estimated)
            is_alone = not found.estimate and self.plan["form"] == "first-option"
            if found.value is not None or is_estimated or is_alone:
                return found
        return FoundRule(rule, self.lower) if (rule := self.instance.rule_of(self.plan)) else None

    @property
    def estimated(self) -> Estimated | None:
        """A strategy that was given, if its trials plainly beat the lower bound and the short rule."""
        if not (given := self.best_given) or self.optimal:
            return None
        rival = self.best_rule.estimate if self.best_rule else None
        ahead = given.estimate.mean - 2 * (given.estimate.stderr or 0)
        is_best = ahead > self.least and not (rival and ahead <= rival.mean + 2 * (rival.stderr or 0))
        return given if is_best else None

    @property
    def rule(self) -> str | None:
        """The source of a short `guess(me)` that reaches `lower`, or else `estimate`."""
        return source_of(found.term) if (found := self.found_rule) else None

    @property
    def rule_best_at(self) -> tuple[dict[str, int], ...]:
        """The parameters of each smaller size at which the rule was proved best."""
        return found.best_at if (found := self.found_rule) else ()

    @property
    def estimate(self) -> RuleEstimate | None:
        """A strategy's value in fresh trials, where its exact value is out of reach. It is no bound."""
        return found.estimate if (found := self.estimated or self.found_rule) else None

    @property
    def estimate_of(self) -> str | None:
        """The name of the strategy that `estimate` is about, unless that is the rule."""
        return given.name if (given := self.estimated) else None

    @property
    def strategy(self) -> Callable[[Any], Any]:
        """The function of `me` that reaches `lower`."""
        return self.instance.strategy_of(self.plan)

    def with_rules_of(self, earlier: Self) -> Self | None:
        instance = self.instance if earlier.instance.lacks_rules else earlier.instance
        if instance is not self.instance and not instance.can_stand_for(self.instance):
            return None
        rules = [each for each in (self.best_rule, earlier.best_rule) if each]
        best_rule = max(rules, key=lambda each: each.merit(otherwise=-UNBOUNDED), default=None)
        return replace(self, instance=instance, best_rule=best_rule)

    def to_record(self) -> Data:
        """What `--out` saves."""
        record = partial(solution_record, self)
        return isolated(record) if self.instance.holds_user_code else record()


def solution_record(result: Solution[Any]) -> Data:
    """This may run users' code, so call it inside a worker."""
    rule = rule_plan(found.term)["rule"] if (found := result.found_rule) else None  # as data, never as code
    record = record_of(result, rule=rule, **result.instance.written())
    del record["with_dice"]  # the file does not hold that strategy
    return record


class TeamClaim(Claim, Generic[About]):
    """`missing` says why the instance is not the whole of the rules, and then nothing can be checked."""

    lower: Fraction
    upper: Fraction

    def __init__(self, record: Data, instance: About, missing: str | None = None) -> None:
        lower = -UNBOUNDED if record["lower"] is None else fraction(record["lower"])
        super().__init__(record, lower, UNBOUNDED if record["upper"] is None else fraction(record["upper"]))
        self.instance, self.missing = instance, missing

    @property
    def dice(self) -> bool:
        return self.instance.dice or covers_dice(self.record["evidence"])

    def subject(self) -> str:
        words = self.instance.in_words()
        return words.replace(" without dice", " with dice", 1) if self.dice else words

    def check_lower(self) -> Ruling:
        if self.lower == -UNBOUNDED:
            return None, _NO_CLAIM
        if (plan := self.record["strategy"])["form"] == "named":
            return None, f"{only_named(plan)}. Use: hatlab check PUZZLE STRATEGY"
        if self.missing:
            return None, f"{self.missing}. Use: hatlab check PUZZLE FILE"
        if self.record["strategy"]["form"] == "odds":
            if not self.dice:
                raise ValueError("the strategy rolls dice, and the bounds are for those that do not")
            check_value(self.instance.view_tree(POSITIONS).value_of(self.record["strategy"]), self.lower)
            return True, "the strategy was scored again over every run, and every fall of the dice"
        if why := self.instance.cannot_score(self.record["strategy"]):
            return None, f"{why}. Use: hatlab check PUZZLE FILE"
        return True, self.instance.check_plan(self.record["strategy"], self.lower)

    def check_upper(self) -> Ruling:
        if self.upper == UNBOUNDED:
            return None, _NO_CLAIM
        if self.record["evidence"]["kind"] == "relaxation":
            return None, "it was worked out from the story's code, which the file does not hold"
        if self.missing:
            return None, self.missing
        if covers_dice(self.record["evidence"]):
            return self._check_over_dice(self.record["evidence"]["by"])
        if not (shown := self.instance.bound_from(self.record["evidence"])):
            return super().check_upper()
        check_value(shown[0], self.upper, "the evidence gives")
        return True, shown[1]

    def _check_over_dice(self, evidence: Data) -> Ruling:
        """Evidence that assumes no dice must be about a question in which they cannot help."""
        if evidence["kind"] in CHECKERS:
            return True, self.instance.view_tree(POSITIONS).check_bound(evidence, self.upper)
        is_worst_case = self.instance.objective == "fewest-right"
        changes = {"evidence": evidence, "same_rule": self.instance.same_rule and is_worst_case}
        plain = claim_of(type(self.instance), self.record | changes)
        if evidence["kind"] == "claim" or not (plain.dice or is_worst_case or evidence == CEILING):
            raise ValueError("the evidence does not cover strategies with dice")
        return plain.check_upper()

    def bounded(self) -> Question | None:
        return None if self.missing or self.upper == UNBOUNDED else self.instance.question_for(self.upper)


def claim_of(family: type[About], record: Data) -> TeamClaim[About]:
    """What a record of the right shape claims about its own rules."""
    return TeamClaim(record, family.read(record), family.missing_from(record))


def verify(family: type[Instance], record: Data) -> Verdict:
    return claim_of(family, family.schema.checked(record)).verdict()


def check_value(value: Fraction | int, claimed: Fraction, what: str = "the strategy is worth") -> None:
    if value != claimed:
        raise ValueError(f"{what} {exact_text(value)}, not {exact_text(claimed)}")

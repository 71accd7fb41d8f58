"""`verify` for a saved hat game, graph or batch."""

from dataclasses import replace
from functools import partial

from hatlab.games.solve.results import claim_of
from hatlab.hats.graphs import named_graph
from hatlab.hats.search.instance import HatInstance
from hatlab.hats.search.question import HatQuestion, on_graph
from hatlab.hats.search.results import BatchVerdict, with_guesses
from hatlab.hats.search.saved.records import SCHEMA, game_of, graph_of, guesses_of
from hatlab.hats.search.strategies.plans import IDLE, how_scored
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, brief
from hatlab.search.claims import Claim, Ruling
from hatlab.search.findings import Data
from hatlab.search.results import Verdict


def verify(record: Data) -> Verdict:
    return verify_record(SCHEMA.checked(record))


def verify_record(record: Data) -> Verdict:
    if record["kind"] == "hat-numbers":
        return _verify_batch(record)
    if record["kind"] == "solution":
        return claim_of(HatInstance, record).verdict()
    claim, failed = GraphClaim(record), None
    if _is_misnamed(record):
        reason = f"the graph in the file is not {brief(record['name'])}, as its name says"
        failed = (False, reason), (False, reason)
    return replace(claim.verdict(failed), name=record["name"])


def _is_misnamed(record: Data) -> bool:
    try:
        is_name = ":" in record["name"]  # a file may be called petersen
        return is_name and named_graph(record["name"]) != graph_of(record)
    except InputError:
        return False  # the name is only a label


def _verify_batch(record: Data) -> Verdict:
    if len(guesses := set(map(guesses_of, record["results"]))) > 1:
        raise InputError("the graphs of a batch must all have the same number of guesses")
    verdicts = []
    for done, each in enumerate(record["results"]):
        progress.step("Verifying graphs", done, len(record["results"]))
        with progress.watching(progress.Watcher()):
            verdicts.append(verify_record(each))
    (lower, lower_reason), (upper, upper_reason) = map(partial(_of_all, record, verdicts), ("lower", "upper"))
    subject = f"the largest hat guessing number of the {len(verdicts):,} graphs in the file"
    subject += with_guesses(*guesses)
    rulings, dice = (lower, upper, lower_reason, upper_reason), all(each.dice for each in verdicts)
    return BatchVerdict(subject, record["lower"], record["upper"], *rulings, tuple(verdicts), dice=dice)


def _of_all(record: Data, verdicts: list[Verdict], side: str) -> Ruling:
    if record[side] != max(getattr(verdict, side) for verdict in verdicts):
        return False, f"it is not the largest of the graphs' {side} bounds"
    for outcome, words in ((False, "fails"), (None, "is not checked")):
        if found := [at for at, each in enumerate(verdicts) if getattr(each, f"{side}_verified") is outcome]:
            reason = getattr(verdicts[found[0]], f"{side}_reason")
            first = f"first for graph {found[0] + 1}: {reason}"
            return outcome, f"the {side} bound {words} for {len(found):,} of the graphs; {first}"
    return True, f"each graph's own {side} bound holds, and this is the largest of them"


class GraphClaim(Claim):
    """`game` is the game on the graph with `lower` colours."""

    dice = True

    def __init__(self, record: Data) -> None:
        super().__init__(record, record["lower"], record["upper"])
        self.game = game_of(record)

    def subject(self) -> str:
        link = "→" if (directed := self.record.get("directed")) else "–"
        arcs = [(v, u) for v, own in enumerate(self.record["graph"]) for u in own]
        edges = [f"{v}{link}{u}" for v, u in arcs if directed or v < u]
        listed = ", ".join(edges[:40]) + ", ..." * (len(edges) > 40)
        each = with_guesses(guesses_of(self.record))
        return (
            f"the hat guessing number of {self.game.players} vertices with the edges {listed or 'none'}{each}"
        )

    def check_lower(self) -> Ruling:
        plan = self.record["strategy"]
        if plan == IDLE and self.lower == 1:
            return True, "any strategy reaches it"
        if self.lower > sum(self.game.guesses_per_player):
            raise ValueError("no strategy is sure to win with more colours than guesses in all")
        if HatQuestion(self.game, "win").score(plan)[0] != 1:
            raise ValueError(f"with {self.lower} colours the strategy can lose")
        return True, how_scored(HatQuestion(self.game, "win"), plan)

    def bounded(self) -> HatQuestion:
        return on_graph(graph_of(self.record), int(self.upper) + 1, guesses_of(self.record))

"""The best strategy for a hat game, and hat guessing numbers, in words."""

from collections.abc import Sequence
from functools import partial

from hatlab.games.solve.results import Solution
from hatlab.games.tables.decisions import Case, describe_cases
from hatlab.hats.rules.game import Game
from hatlab.hats.search.instance import HatInstance
from hatlab.hats.search.results import BatchVerdict, HatNumber, HatNumbers, with_guesses
from hatlab.hats.search.strategies.constructions import CONSTRUCTIONS
from hatlab.hats.search.strategies.plans import rule_of, teams_of
from hatlab.hats.search.strategies.reading import Codewords, move_in_words, reading_of
from hatlab.render.blocks import Block, Paragraph, Span, Table, Words
from hatlab.render.words import count, runs
from hatlab.search.findings import Data
from hatlab.search.results import Verdict
from hatlab.search.words import bounds_table, describe_bounds, exported, opening, where_the_rest_is
from hatlab.synthesis.terms import sentence_of

_MOST_ROWS = 60

BY_CODE = (
    "If just one colour of your own hat would keep the deal off this list, name it. Otherwise pass. "
    "Each deal begins with player 0's hat."
)

_MOST_LISTED = 32
_MOST_WORDS = 128


def describe(result: HatNumber | HatNumbers | BatchVerdict) -> list[Block]:
    if isinstance(result, BatchVerdict):
        return _describe_batch_verdict(result)
    if isinstance(result, HatNumbers):
        return _batch(result)
    strategy = describe_strategy(result.game, result.plan, result.saved_in) if result.lower > 1 else []
    return [*describe_bounds(result, subject_of(result)), *strategy]


def subject_of(result: HatNumber) -> str:
    return f"The hat guessing number of {result.name}{with_guesses(result.guesses)}"


def describe_solved(result: Solution[HatInstance]) -> list[Block]:
    """What follows the bounds of `solve`."""
    return describe_strategy(result.instance.game, result.plan, result.saved_in) if result.lower else []


def _batch(result: HatNumbers) -> list[Block]:
    settled = sum(each.optimal for each in result.results)
    summary = f"{settled:,} of {count(len(result.results) + result.unfinished, 'graph')} settled"
    summary += f"{with_guesses(result.results[0].guesses)}."
    if result.resumed:
        summary += f" {result.resumed:,} came from the saved file."
    if result.unfinished:
        summary += f" Interrupted with {result.unfinished:,} still to do."
    shown = list(result.results)
    if len(shown) > _MOST_ROWS:
        shown = sorted(shown, key=lambda each: each.optimal)[:_MOST_ROWS]
        summary += f" Here are {_MOST_ROWS}, the open ones first; --json lists all."
    rows: list[list[Words]] = [
        [
            each.name[:40],
            str(len(each.graph)),
            str(len({frozenset((v, u)) for v, own in enumerate(each.graph) for u in own})),
            Span(str(each.lower), "strong") if each.optimal else Span(f"{each.lower}–{each.upper}", "doubt"),
            each.upper_by,
        ]
        for each in shown
    ]
    return [
        Paragraph(summary),
        *map(Paragraph, result.notes),
        Table(["graph", "vertices", "edges", "number", "upper bound by"], rows, "lrrrl"),
    ]


def _describe_batch_verdict(result: Verdict) -> list[Block]:
    left = [(at, each) for at, each in enumerate(result.results, 1) if not _is_proved(each)]
    total = len(result.results)
    summary = f" The hat guessing number is proved for {total - len(left):,} of {count(total, 'graph')}."
    blocks: list[Block] = [Paragraph([opening(result, "Each graph's own bounds hold."), summary])]
    if left:
        left.sort(key=lambda entry: not entry[1].refuted)
        rows: list[list[Words]] = [
            [str(at), (each.name or "")[:40], str(each.lower), str(each.upper), _lack(each)]
            for at, each in left[:_MOST_ROWS]
        ]
        blocks.append(Table(["", "graph", "at least", "at most", ""], rows, "rlrrl"))
    if len(left) > _MOST_ROWS:
        blocks.append(Paragraph(f"That is {_MOST_ROWS} of the other {len(left):,}; --json lists all."))
    return [
        *blocks,
        Paragraph("The largest number among the graphs is:"),
        bounds_table(result),
        *exported(result),
    ]


def _is_proved(result: Verdict) -> bool:
    return bool(result.lower_verified and result.upper_verified and result.lower == result.upper)


def _lack(result: Verdict) -> Span:
    if result.refuted:
        reason = result.lower_reason if result.lower_verified is False else result.upper_reason
        return Span(f"fails: {reason}", "bad")
    lacks = ["not settled"] * result.is_open
    lacks += ["the upper bound is only a solver's word"] * (result.upper_verified is None)
    return Span("; ".join(lacks), "doubt")


def describe_strategy(game: Game, plan: Data, saved_in: str | None = None) -> list[Block]:
    if plan.get("name") not in CONSTRUCTIONS and (rule := rule_of(plan, game)):
        return [Paragraph(sentence_of(rule)), *[Paragraph(numbering(game))] * (game.color_names[0] != "0")]
    blocks: list[Block] = []
    if plan["form"] == "construction":
        blocks.append(Paragraph(construction_in_words(game, plan)))
    if not (reading := reading_of(game, plan)):
        return blocks or [
            where_the_rest_is(saved_in, "The strategy is too long to show. --out FILE saves it.")
        ]
    told, whole = _code(game, reading) if isinstance(reading, Codewords) else _cases(game, reading)
    if not whole:
        told.append(
            where_the_rest_is(saved_in, "That is not all of it: --out FILE saves the whole strategy.")
        )
    return blocks + told


def construction_in_words(game: Game, plan: Data) -> str:
    words = " ".join((CONSTRUCTIONS[plan["name"]].__doc__ or "").split())
    if "{length}" in words:
        words = words.format(length=2 ** plan["number"] - 1)
    words = words.replace("{number}", str(plan["number"]))
    members = teams_of(plan, game.players)
    teams = [runs(team) for team in members]
    if len(teams) == 1 and len(members[0]) == game.players:
        return f"{words} The team is everyone."
    if teams:
        shown = "; ".join(teams[:_MOST_LISTED]) + "; ..." * (len(teams) > _MOST_LISTED)
        words += f" The {'team is' if len(teams) == 1 else 'teams are'}: {shown}."
    return words


def numbering(game: Game) -> str:
    names = [f"{name} is {number}" for number, name in enumerate(game.color_names[:_MOST_LISTED])]
    return f"As numbers, {', '.join(names)}{', ..' * (game.colors > _MOST_LISTED)}."


def _code(game: Game, code: Codewords) -> tuple[list[Block], bool]:
    words = [("," * (game.colors > 10)).join(map(str, word)) for word in code.words[:_MOST_WORDS]]
    whole = len(words) == len(code.words)
    about = f" bets against a code of {count(len(code.words), 'word')}. {BY_CODE}"
    blocks: list[Block] = [Paragraph([Span("Everyone", "strong"), about])]
    blocks.append(Paragraph(" ".join(words) + " ..." * (not whole)))
    if game.color_names[0] != "0":
        blocks.append(Paragraph(Span(numbering(game), "quiet")))
    return blocks, whole


def _cases(game: Game, cases: Sequence[Case]) -> tuple[list[Block], bool]:
    blocks, whole = describe_cases(cases, partial(move_in_words, game))
    headings, notes = {column.heading for case in cases for column in case.table.columns}, []
    if any("[me" in heading for heading in headings):
        notes.append(f"[me+1] is the next player, and after player {game.players - 1} comes player 0.")
    if game.color_names[0] != "0" and any(heading.startswith("total") for heading in headings):
        notes.append(numbering(game))
    return blocks + [Paragraph(Span(" ".join(notes), "quiet"))] * bool(notes), whole

"""A hat strategy that the search found, in words."""

from collections.abc import Sequence
from functools import partial

from hatlab.games.tables.decisions import Case, describe_cases
from hatlab.hats.rules.game import Game
from hatlab.hats.search.strategies.constructions import CONSTRUCTIONS
from hatlab.hats.search.strategies.plans import rule_of, teams_of
from hatlab.hats.search.strategies.reading import Codewords, move_in_words, reading_of
from hatlab.render.blocks import Block, Paragraph, Span
from hatlab.render.words import count, runs
from hatlab.search.findings import Data
from hatlab.search.words import where_the_rest_is
from hatlab.synthesis.english import sentence_of

BY_CODE = (
    "If just one colour of your own hat would keep the deal off this list, name it. Otherwise pass. "
    "Each deal begins with player 0's hat."
)

_MOST_LISTED = 32
_MOST_WORDS = 128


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

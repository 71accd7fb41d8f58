"""`list` and `show`, with their answers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, ClassVar, Literal

from hatlab.catalogue import CATALOGUE
from hatlab.commands import options as o
from hatlab.commands.declaring import Option, command
from hatlab.commands.dispatch import dispatch
from hatlab.commands.opening import FAMILIES, family_of, open_puzzle
from hatlab.core import puzzle_file
from hatlab.core.family import StrategyCode
from hatlab.core.named_strategy import about_and_source
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.references import Reference
from hatlab.core.results import HIDDEN, Result
from hatlab.render.blocks import Block, Code, Paragraph, Span, Table, Words
from hatlab.render.words import listing
from hatlab.runtime.workers import isolated


@dataclass(frozen=True)
class Entry:
    """`family` is its kind of puzzle, such as "hats", "bulb" or "dialogue"."""

    name: str
    family: str
    about: str
    strategies: tuple[str, ...]
    headline: str = field(metadata=HIDDEN)


@dataclass(frozen=True)
class Catalogue(Result):
    kind: ClassVar[Literal["catalogue"]] = "catalogue"

    puzzles: tuple[Entry, ...]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.puzzles)

    def _blocks(self) -> list[Block]:
        nouns = {family.kind: family.noun.removeprefix("a ").removesuffix(" puzzle") for family in FAMILIES}
        rows: list[list[Words]] = [
            [Span(entry.name, "strong"), Span(noun, "quiet"), entry.headline]
            for kind, noun in nouns.items()
            for entry in self
            if entry.family == kind
        ]
        hint = (
            "For a puzzle's rules and strategies: hatlab show ebert\n"
            "Then try: hatlab check ebert opposite, hatlab solve monty-hall,\n"
            "or hatlab deduce muddy-children --hats muddy,muddy,clean"
        )
        return [Table(["puzzle", "kind", "what it is"], rows, "lll"), Paragraph(Span(hint, "quiet"))]


@dataclass(frozen=True)
class PuzzleText(Result):
    """`rules` are sentences, and `source` is a file to copy. `strategies` gives a line on each."""

    kind: ClassVar[Literal["puzzle"]] = "puzzle"

    name: str
    family: str
    about: str
    rules: tuple[str, ...]
    source: str
    language: str
    strategies: Mapping[str, str]

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [Paragraph(Span(self.name, "strong"))]
        blocks += [Paragraph("\n".join(self.rules))] if self.rules else []
        if self.source:
            blocks += [Paragraph(Span("As a file to copy:", "quiet")), Code(self.source, self.language)]
        if self.strategies:
            blocks.append(Table(["strategy", "rule"], [*self.strategies.items()], "ll"))
        return blocks


@dataclass(frozen=True)
class StrategyText(Result):
    """`parameters` gives each one's value."""

    kind: ClassVar[Literal["strategy"]] = "strategy"

    name: str
    about: str
    parameters: Mapping[str, Any]
    source: str

    def _blocks(self) -> list[Block]:
        blocks: list[Block] = [Paragraph(Span(self.name, "strong"))]
        blocks += [Paragraph(" ".join(part.split())) for part in self.about.split("\n\n") if part]
        if self.parameters:
            settings = [f"{name}={default}" for name, default in self.parameters.items()]
            blocks.append(Paragraph(f"--set can change {listing(settings)}."))
        code = re.sub(r'(?s)\Ar?""".*?"""\s*', "", self.source)  # the docstring is already shown
        return [*blocks, Code(code)] if code else blocks


@command("list")
def puzzles() -> Catalogue:
    """Which puzzles are built in?"""
    return Catalogue(
        tuple(
            Entry(name, family_of(each).kind, _summary(each), (*CATALOGUE.strategies(name),), each.headline())
            for name, each in CATALOGUE.puzzles().items()
        )
    )


@command("show")
def show(
    puzzle: o.Puzzle,
    strategy: Annotated[
        o.AnyStrategy | None, Option("Show this strategy, not the rules.", "STRATEGY")
    ] = None,
    *,
    players: o.Players = None,
    colors: o.Colors = None,
    params: o.Params = None,
) -> PuzzleText | StrategyText:
    """What are the rules? How does this strategy work?

    The rules come in words and as a file to copy, and a strategy as its source.
    """
    return isolated(partial(describe, puzzle, strategy, Settings(players, colors, params)))


def describe(puzzle: object, strategy: object, settings: Settings) -> PuzzleText | StrategyText:
    """`show`, inside a worker."""
    opened = open_puzzle(puzzle)
    return _of_puzzle(opened, settings) if strategy is None else _of_strategy(opened, strategy, settings)


def _summary(reference: Reference) -> str:
    return " ".join(reference.about().split("\n\n")[0].split())


def _of_puzzle(puzzle: Puzzle, settings: Settings) -> PuzzleText:
    settings = settings.or_colors(puzzle.maker.shown_colors)
    rules, reference = puzzle.settle(settings)[0], puzzle.reference
    changed = settings.players is not None or settings.colors is not None or settings.params
    keys = puzzle.family.as_keys(rules)
    if reference and not (changed and keys):
        source, language = reference.text(), "python" if reference.suffix == ".py" else "toml"
    else:
        source, language = puzzle_file.write_keys(keys or {}), "toml"
    return PuzzleText(
        name=puzzle.name,
        family=puzzle.family.kind,
        about=reference.about() if reference else "",
        rules=puzzle.family.in_words(rules),
        source=source,
        language=language,
        strategies={name: _summary(each) for name, each in puzzle.own_strategies.items()},
    )


def _of_strategy(puzzle: Puzzle, strategy: Any, settings: Settings) -> StrategyText:
    code: StrategyCode = dispatch("show", puzzle, settings, strategy=strategy)
    if code.rules:
        about = (
            f"A saved strategy for this game. {' '.join(puzzle.family.in_words(code.rules))}\n\n"
            "It is data, and has no source. Watch it with play, score it with check, "
            f"or try: hatlab verify {code.name}"
        )
        return StrategyText(code.name, about, {}, "")
    about, source = about_and_source(puzzle, strategy, code.written)
    return StrategyText(code.name, about, code.parameters, source)

"""A hat strategy that the search found, as a file of Python."""

from collections.abc import Iterator, Sequence

from hatlab.games.solve import words
from hatlab.games.solve.results import Solution
from hatlab.games.tables import scripts
from hatlab.hats.rules.game import Game
from hatlab.hats.rules.wording import in_words
from hatlab.hats.search.instance import HatInstance
from hatlab.hats.search.results import HatNumber
from hatlab.hats.search.strategies.constructions import CONSTRUCTIONS
from hatlab.hats.search.strategies.plans import teams_of
from hatlab.hats.search.strategies.reading import Codewords, moves_of, off_the_list, reading_of, shortest
from hatlab.hats.search.words import BY_CODE, construction_in_words, numbering, subject_of
from hatlab.search.findings import Data


def script_of(result: Solution[HatInstance] | HatNumber, puzzle: str) -> str:
    """This runs the game's functions, so call it inside a worker."""
    if isinstance(result, HatNumber):
        game, subject = result.game, subject_of(result)
    else:
        game, subject = result.instance.game, words.subject_of(result)
    plan = result.plan
    about = [" ".join(in_words(game))]
    if game.color_names[0] != "0":
        about.append(numbering(game))
    if isinstance(result, HatNumber):
        about.append(f"With {result.lower} colours, this strategy wins every deal.")
    parts = [scripts.heading(result, puzzle, subject, about)]
    size = f"me.players == {game.players} and me.game.colors == {game.colors}"
    guard = f'assert {size}, "this strategy is for -n {game.players} -k {game.colors}"'
    if plan.get("name") == "idle":
        first = "next(iter(me.game.moves(me)))" if game.moves else "0"
        parts.append(scripts.guess_of([guard, f"return {None if game.may_pass else first}"]))
    elif plan["form"] == "construction" and not reading_of(game, plan):
        parts += [*_construction(game, plan), scripts.guess_of([guard, "return rule(me)"])]
    else:
        reading = shortest(game, made := moves_of(game, plan))
        if isinstance(reading, Codewords):
            code = scripts.listed(BY_CODE, "WORDS", [f"{word}," for word in reading.words], "set([", "])")
            guess = scripts.guess_of([guard, "return off_the_list(me, WORDS)"])
            parts += [code, *scripts.copied(off_the_list), guess]
        else:
            parts += scripts.cases_as_python(reading, "me.game.moves(me)", [guard])
        scripts.check_written(parts, made)
    if isinstance(result, HatNumber):
        parts.append(f"guess.made_for_colors = {result.lower}  # as a graph leaves that open")
        parts[-1] += f"\nguess.made_for_guesses = {result.guesses}" * (result.guesses > 1)
    return scripts.joined(parts)


def _construction(game: Game, plan: Data) -> Iterator[str]:
    build, palettes = CONSTRUCTIONS[plan["name"]], game.colors_per_player
    yield from scripts.copied(build, docstring=construction_in_words(game, plan))
    teams = ", ".join(map(_numbers, teams_of(plan, game.players)))
    colors = f"[{palettes[0]}] * {game.players}" if len(set(palettes)) == 1 else str([*palettes])
    call = f"{build.__name__}(PALETTES, TEAMS, {plan.get('details', plan['number'])})"
    yield f"PALETTES = {colors}\nTEAMS = [{teams}]\nrule = {call}"


def _numbers(numbers: Sequence[int]) -> str:
    is_run = len(numbers) > 4 and [*numbers] == [*range(numbers[0], numbers[-1] + 1)]
    return f"list(range({numbers[0]}, {numbers[-1] + 1}))" if is_run else str([*numbers])

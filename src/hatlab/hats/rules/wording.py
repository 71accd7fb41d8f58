"""A game's rules as English sentences, on its hats, its sight, its turns and how it is won."""

from collections.abc import Iterator, Sequence

from hatlab.hats.rules.game import Game
from hatlab.render.words import listing

ONE_MOVE_EACH = (
    "Each player moves only once in the whole game, and is then not asked again. "
    "For a signal and then a guess from one player, write a story (docs/stories.md)."
)

_MOST_LISTED = 12


def in_words(game: Game) -> tuple[str, ...]:
    return tuple(" ".join(part(game)) for part in (_hats, _sight, _turns, _winning))


def _hats(game: Game) -> Iterator[str]:
    names = game.color_names
    wear = "1 player wears" if game.players == 1 else f"{game.players} players each wear"
    if len(names) > _MOST_LISTED or names[0] == "0":
        yield f"{wear} a hat of one of {game.colors} colours."
    else:
        yield f"{wear} a hat: {_listing(names, 'or')}."
    if len(set(game.colors_per_player)) > 1:
        yield f"In order, they can wear only the first {_listing(game.colors_per_player)} colours."
    if game.supply:
        yield f"The hats are drawn from a stock of {_amounts(game, game.supply)}."
    elif game.has_unknown_odds:
        yield f"The hats are independent, with odds of {' : '.join(_some(game.given['weights']))}."
        yield "The players know p, which lies between 0 and 1."
    elif game.weights:
        yield f"The hats are independent, with odds of {' : '.join(_some(game.weights))}."
    elif not game.weight:
        yield "Each hat is drawn with even odds."
    if game.at_least and any(game.at_least):
        yield f"All know that the hats include at least {_amounts(game, game.at_least)}."
    if game.weight:
        yield "The game's weight function says how likely each deal is."


def _sight(game: Game) -> Iterator[str]:
    if isinstance(game.sight, str):
        yield {
            "all": "Each sees every hat but their own.",
            "line": "Each sees the hats of all who have a higher number.",
            "cycle": "They sit in a ring, and each sees their neighbours' hats.",
        }[game.sight]
    elif not any(game.sight):
        yield "Nobody sees any hat."
    else:
        sees = [f"{player} sees {_listing(seen) or 'nobody'}" for player, seen in enumerate(game.sight)]
        yield f"Player {'; '.join(_some(sees))}."
    if game.hands is not None:
        yield f"Whoever sees the colour {game.color_names[game.hands]} raises a hand, which all can see."


def most_named(game: Game) -> str:
    if isinstance(game.guesses, int):
        return f"up to {game.guesses} colours"
    return f"up to their own number of colours (by player: {_listing(game.guesses)})"


def _turns(game: Game) -> Iterator[str]:
    move = "names a colour" if game.guesses == 1 else f"names {most_named(game)}"
    move = "makes one of the game's own moves" if game.moves else move
    if game.turns == "rounds":
        yield f"In each of {game.rounds} rounds, whoever has not yet spoken {move} or waits."
        yield "All hear what was said once the round is over."
        yield ONE_MOVE_EACH
        return
    move += " or passes" if game.passing else ""
    if game.turns == "in-order":
        yield f"In order, from player 0, each {move}, and all hear it."
    else:
        yield f"At the same moment, each {move}."


def _winning(game: Game) -> Iterator[str]:
    if game.won:
        yield "The game's won function says whether the team wins."
        return
    least, most, wrong = game.min_right, game.max_right, game.max_wrong
    needs = []
    if least == game.players > 1:
        needs.append("all are right")
    elif least == most:
        needs.append(f"exactly {_are(least)} right")
    else:
        needs += [f"at least {_are(least)} right"] * (least > 0)
        needs += [] if most is None else [f"at most {_are(most)} right"]
    if wrong is not None:
        needs.append(f"at most {_are(wrong)} wrong" if wrong else "nobody is wrong")
    yield f"The team wins if {_listing(needs)}." if needs else "The team always wins."


def _are(number: int) -> str:
    return "one is" if number == 1 else f"{number} are"


def _amounts(game: Game, amounts: Sequence[int]) -> str:
    if len(set(amounts)) == 1:
        return f"{amounts[0]} of each colour"
    of = "of colour " if game.color_names[0] == "0" else ""
    return _listing([f"{n} {of}{name}" for n, name in zip(amounts, game.color_names, strict=True) if n])


def _some(items: Sequence[object]) -> list[str]:
    shown = [str(item) for item in items[:_MOST_LISTED]]
    return shown + [f"{len(items) - len(shown)} more"] * (len(items) > len(shown))


def _listing(items: Sequence[object], last: str = "and") -> str:
    return listing(_some(items), last)

"""The sentences of an explanation. The player who reasons is "I"."""

from collections import Counter
from collections.abc import Sequence

from hatlab.hats.rules.deals import deal_text
from hatlab.hats.rules.game import Deal, Game
from hatlab.reasoning.clauses import Clause, DealPiece
from hatlab.render.words import listing

_MOST_NAMED = 6


def heading(game: Game, hats: Deal, player: int, round: int, twin: Deal | None, supposed: bool) -> str:
    names, when = game.color_names, when_in(game, round)
    if twin:
        both = f"{deal_text(names, hats)} from {deal_text(names, twin)}"
        verbs = ("would not know", "could") if supposed else ("does not know", "can")
        return f"Player {player} {verbs[0]} {when}: nothing so far {verbs[1]} tell {both}."
    seen = set(game.seen_by(player))
    view = [hat if other in seen else None for other, hat in enumerate(hats)]
    sees = deal_text(names, view) if seen else "no hat"
    when += ":" if game.colors_per_player[player] > 1 else ", having no other colour."
    if supposed:
        return f"Player {player} would see {sees} and say {names[hats[player]]} {when}"
    return f"Player {player} sees {sees} and says {names[hats[player]]} {when}"


def if_mine_were(game: Game, colors: Sequence[int], heard: bool = False) -> str:
    names = [game.color_names[color] for color in colors[:_MOST_NAMED]]
    if more := len(colors) - len(names):
        names.append(f"any of {more} more")
    return f"{'Given the colours that I have heard, if' if heard else 'If'} mine were {listing(names, 'or')}"


def and_the_deal(game: Game, hats: Deal, alone: bool) -> Clause:
    return f" and the deal were {'' if alone else 'one like '}", DealPiece(
        deal_text(game.color_names, hats), hats
    )


def broken_rule(game: Game, hats: Deal, player: int, color: int) -> str:
    """What is wrong with this colour beside the hats that the player sees."""
    worn = Counter([color, *(hats[other] for other in game.seen_by(player))])
    if game.supply and worn[color] > game.supply[color]:
        return f"there would be {worn[color]} of that colour, but the supply has {game.supply[color]}"
    unseen = game.players - worn.total()
    for other, least in enumerate(game.at_least or ()):
        if worn[other] + unseen < least:
            name = game.color_names[other]
            if least == 1:
                return f"none would be {name}, but at least one is"
            return f"at most {worn[other] + unseen} would be {name}, but at least {least} are"
    return "no deal that the rules allow would fit what I see"


def other_hand(player: int, me: int, raised: bool) -> str:
    whose = "my own" if player == me else f"player {player}'s"
    instead = "stayed down, but it went up" if raised else "gone up, but it stayed down"
    return f"{whose} hand would have {instead}"


def other_word(game: Game, player: int, round: int, would: int | None, did: int | None) -> str:
    names, when = game.color_names, when_in(game, round)
    if would is None:
        return f"player {player} would not have known {when}, but did"
    if did is None:
        return f"player {player} would have known {when}, but stayed silent"
    return f"player {player} would have said {names[would]} {when}, but said {names[did]}"


def when_in(game: Game, round: int) -> str:
    return "in their turn" if game.timetable.one_by_one and round == 1 else f"in round {round}"

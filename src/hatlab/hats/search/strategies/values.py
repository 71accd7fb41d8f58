"""What a construction is worth, by the theorem that comes with it.

An engine follows each player's reasoning about each hat, which takes minutes for 1,000 players. A theorem
checks the rules and the teams, and then gives the odds of each pair of numbers of right and wrong guesses.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from hatlab.core.needs import Needs
from hatlab.hats.rules.game import COUNTS, ODDS, SEATS, TURNS, Game
from hatlab.hats.search.problem import fair, palette_odds
from hatlab.hats.search.strategies.constructions import Teams

CountOdds = Counter[tuple[int, int]]
"""The odds of each pair of numbers of right and wrong guesses."""

_THEOREM = Needs("a construction's formula", *SEATS, *TURNS, *COUNTS, "weights")
_PROMISE = Needs("relying on a promised colour", *SEATS, *TURNS, *COUNTS, *ODDS)
_MOST_BLIND = 2_500


def odds_of(name: str, game: Game, teams: Teams, number: int) -> CountOdds | None:
    """`None` unless a theorem applies. Players outside the teams pass, or else name colour 0."""
    is_sure = name in ("counted-wait", "last-wearer") and _is_promised(game, number)
    if name not in (*_THEOREMS, "shared-sum") or not (is_sure or _THEOREM.met_by(game)):
        return None
    if len(set(game.colors_per_player)) > 1:
        return None
    teams = [range(game.players)] if name == "counted-wait" else teams
    members = [player for team in teams for player in team]
    if len(set(members)) < len(members) or not members or (len(teams) > 1 and name != "shared-sum"):
        return None
    if name == "shared-sum":
        own = _bets_on_a_total(game, members, [*map(len, teams)])
    else:
        own = _THEOREMS[name](game, members, number)
    rest = _fixed_color(game, range(0 if game.may_pass else game.players - len(members)), 0)
    if not (own and rest):
        return None
    both = CountOdds()
    for (right, wrong), odds in own.items():
        for (more_right, more_wrong), more_odds in rest.items():
            both[right + more_right, wrong + more_wrong] += odds * more_odds
    return +both


def _fixed_color(game: Game, team: Sequence[int], color: int) -> CountOdds | None:
    if (size := len(team)) > _MOST_BLIND or color >= game.colors:
        return None
    hit, miss = _odds_on(game, color)
    return CountOdds(
        {(r, size - r): math.comb(size, r) * hit**r * miss ** (size - r) for r in range(size + 1)}
    )


def _modular_sums(game: Game, team: Sequence[int], alike: int) -> CountOdds | None:
    if game.guesses != 1 or not alike:
        return None
    bets = Counter(place // alike % game.colors for place in range(len(team)))
    return _bets_on_a_total(game, team, [*bets.values()])


def _bets_on_a_total(game: Game, team: Sequence[int], bets: list[int]) -> CountOdds | None:
    """Each remainder of the total is as likely as another, and just those who bet on it are right."""
    if not (fair(game) and len(bets) <= game.colors and _is_clique(game, team)):
        return None
    return CountOdds((right, len(team) - right) for right in bets + [0] * (game.colors - len(bets)))


def _hamming_code(game: Game, team: Sequence[int], bits: int) -> CountOdds | None:
    """At a codeword all are wrong. Any other deal is one hat from a codeword, and its wearer is right."""
    suits = fair(game) and game.colors == 2 and game.may_pass and len(team) == 2**bits - 1
    return CountOdds({(1, 0): len(team), (0, len(team)): 1}) if suits and _is_clique(game, team) else None


def _announced_sum(game: Game, team: Sequence[int], number: int) -> CountOdds | None:
    """The first is right by luck, and the others surely."""
    suits = _is_chain(game, team) or (game.turns == "rounds" and game.rounds > 1 and _is_clique(game, team))
    return (
        CountOdds({(len(team), 0): 1, (len(team) - 1, 1): game.colors - 1}) if suits and fair(game) else None
    )


def _announced_misses(game: Game, team: Sequence[int], right: int) -> CountOdds | None:
    wrong = len(team) - right
    if not (fair(game) and game.colors > 1 and wrong > 0 and not game.may_pass and _is_chain(game, team)):
        return None
    return CountOdds({(right + 1, wrong - 1): 1, (right, wrong): game.colors - 1})


def _lone_wearer(game: Game, team: Sequence[int], color: int) -> CountOdds | None:
    if not (game.may_pass and color < game.colors and _is_clique(game, team)):
        return None
    size, (hit, miss) = len(team), _odds_on(game, color)
    none, one = miss**size, size * hit * miss ** (size - 1)
    return CountOdds({(0, size): none, (1, 0): one, (0, 0): (hit + miss) ** size - none - one})


def _last_wearer(game: Game, team: Sequence[int], color: int) -> CountOdds | None:
    suits = game.may_pass and color < game.colors and _is_chain(game, team)
    return _right_if_worn(game, team, color, guessing=1) if suits else None


def _counted_wait(game: Game, team: Sequence[int], color: int) -> CountOdds | None:
    suits = color < game.colors == 2 and game.turns == "rounds" and game.rounds >= len(team)
    return _right_if_worn(game, team, color, len(team)) if suits and _is_clique(game, team) else None


def _right_if_worn(game: Game, team: Sequence[int], color: int, guessing: int) -> CountOdds | None:
    """The guesses are all right if anyone wears the colour, and otherwise all wrong."""
    if _is_promised(game, color):
        return CountOdds([(guessing, 0)]) if len(team) == game.players else None
    size, (hit, miss) = len(team), _odds_on(game, color)
    return CountOdds({(guessing, 0): (hit + miss) ** size - miss**size, (0, guessing): miss**size})


def _is_promised(game: Game, color: int) -> bool:
    return _PROMISE.met_by(game) and any((game.at_least or ())[color : color + 1])


def _odds_on(game: Game, color: int) -> tuple[int, int]:
    odds = palette_odds(game, game.colors)
    return odds[color], sum(odds) - odds[color]


def _is_clique(game: Game, team: Sequence[int]) -> bool:
    return game.sight == "all" or all({player, *game.seen_by(player)}.issuperset(team) for player in team)


def _is_chain(game: Game, team: Sequence[int]) -> bool:
    """Whether they speak in the order given, and each sees all the later ones."""
    if game.turns != "in-order" or [*team] != sorted(team):
        return False
    sees_later = (set(game.seen_by(player)).issuperset(team[at:]) for at, player in enumerate(team, 1))
    return game.sight in ("all", "line") or all(sees_later)


_THEOREMS: dict[str, Callable[[Game, Sequence[int], int], CountOdds | None]] = {
    theorem.__name__[1:].replace("_", "-"): theorem
    for theorem in (
        _fixed_color,
        _modular_sums,
        _hamming_code,
        _announced_sum,
        _announced_misses,
        _lone_wearer,
        _last_wearer,
        _counted_wait,
    )
}

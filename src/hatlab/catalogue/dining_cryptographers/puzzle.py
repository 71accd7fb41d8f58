"""Did one of the diners pay?

Did one of the diners pay for the meal, or their boss? They want to find out without learning which diner.

Each pair of neighbours tosses a coin in secret. Each diner then says whether their two coins differ,
but a diner who paid says the opposite. A world is the payer and the coins.

Source: David Chaum, "The Dining Cryptographers Problem: Unconditional Sender and Recipient
Untraceability", Journal of Cryptology 1 (1988), 65–75.
"""

from collections.abc import Callable
from functools import reduce
from itertools import product
from operator import and_

from hatlab import Agent, Dialogue, InputError

World = tuple[str, str]
NAMES = "ABCDEFGHIJKL"


def diner(seat: int) -> Agent:
    def sees(world: World) -> tuple[str, str]:
        payer, coins = world
        return "I paid" if payer == NAMES[seat] else "I did not pay", coins[seat - 1] + coins[seat]

    return Agent(NAMES[seat], sees)


def word(seat: int) -> Callable[[World], str]:
    def spoken(world: World) -> str:
        payer, coins = world
        return "differ" if (coins[seat - 1] != coins[seat]) != (payer == NAMES[seat]) else "same"

    return spoken


def paid(name: str) -> Callable[[World], bool]:
    def fact(world: World) -> bool:
        return world[0] == name

    fact.__name__ = f"{name} paid"
    return fact


def dialogue(*, players: int = 3) -> Dialogue:
    if not 3 <= players <= len(NAMES):
        raise InputError(f"the table seats 3 to {len(NAMES)} diners, not {players}")
    names, diners = NAMES[:players], [diner(seat) for seat in range(players)]
    team, boss = Agent.pooled(diners[0], diners[2]), paid("the boss")
    secrets = [~one.knows(paid(name)) for one in diners for name in names if name != one.name]
    return Dialogue(
        product(["the boss", *names], map("".join, product("HT", repeat=players))),
        [
            Dialogue.reveal(word(seat), words=f"{name} says “same” or “differ”.")
            for seat, name in enumerate(names)
        ],
        claims={
            "All learn whether the boss paid": reduce(and_, [one.knows_value(boss) for one in diners]),
            "Nobody can tell that another diner paid": reduce(and_, secrets),
            "A and C together cannot tell that B paid": ~team.knows(paid("B")),
        },
    )

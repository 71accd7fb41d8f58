"""Find the false coin in three weighings.

One of twelve coins is false, and is too heavy or too light. With three weighings on a balance, say
which it is, and how it is false.

Source: see Ian Stewart, "To Find Fake Coin", SIAM News, December 2006.
"""

from itertools import combinations, product

from hatlab import Warden


def story(warden: Warden, *, coins: int = 12, weighings: int = 3) -> bool:
    names = range(1, coins + 1)
    pans = [
        (left, right)
        for size in range(1, coins // 2 + 1)
        for left in combinations(names, size)
        for right in combinations([coin for coin in names if coin > left[0] and coin not in left], size)
    ]
    cases = list(product(names, ["heavy", "light"]))
    false, fault = warden.worst(cases)
    for _ in range(weighings):
        left, right = warden.ask("judge", "weigh", pans)
        tilt = ((false in left) - (false in right)) * (1 if fault == "heavy" else -1)
        warden.tell("judge", lower=("neither", "left", "right")[tilt])
    return warden.ask("judge", "accuse", cases) == (false, fault)

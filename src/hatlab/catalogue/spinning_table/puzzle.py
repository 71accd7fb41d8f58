"""Turn every cup up, blindfold.

Four cups stand round a table, and some are upside down. You are blindfolded. In each move the table is
spun, and you turn over the cups at any places that you choose. You win as soon as all are upright.

Source: one of a family that Martin Gardner made known in 1979. See Peter Kagey, "Spinning switches on a
wreath product", arXiv:2210.09408.
"""

from itertools import combinations

from hatlab import Warden


def story(warden: Warden, *, cups: int = 4, moves: int = 15) -> bool:
    some = [places for size in range(cups, 0, -1) for places in combinations(range(cups), size)]
    down = warden.worst(some)
    for _ in range(moves):
        spin = warden.worst(range(cups))
        down = tuple(sorted((place + spin) % cups for place in down))
        turned = warden.ask("waiter", "turn", some)
        down = tuple(sorted(set(down) ^ set(turned)))
        if not down:
            return True
    return False

"""Which bus are the wizards on?

A wizard's children have ages that add up to the number of the bus, and multiply to his own. Which bus?

A world is the children's ages. Both wizards know the bus, so leaving out buses above `most` tells them
nothing. Nor is an answer lost: bus 13 leaves two ages in doubt, and one more child aged 1 carries both
on to the next bus.

Source: John Conway, in the 1960s, as told in Tanya Khovanova's post "John Conway's Wizards" of June 2008.
"""

from collections.abc import Iterator
from math import prod

from hatlab import Agent, Dialogue

Ages = tuple[int, ...]


def families(total: int, youngest: int = 1) -> Iterator[Ages]:
    for age in range(youngest, total // 2 + 1):
        yield from ((age, *rest) for rest in families(total - age, age))
    yield (total,)


def the_bus(ages: Ages) -> int:
    return sum(ages)


def the_age_of_A(ages: Ages) -> int:
    return prod(ages)


a = Agent("A", sees=lambda ages: ages)
b = Agent("B", sees=the_bus)
told = Agent("a listener told the bus, age and count", sees=lambda ages: (sum(ages), prod(ages), len(ages)))


def dialogue(*, most: int = 20) -> Dialogue:
    return Dialogue(
        (ages for bus in range(1, most + 1) for ages in families(bus)),
        [
            a.says(~told.knows(), "Even my age and the number of my children would not tell you their ages."),
            b.says(b.knows_value(the_age_of_A), "Then at last I know your age."),
        ],
        ask=the_bus,
    )

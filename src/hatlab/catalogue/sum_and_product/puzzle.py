"""Find two numbers from their remarks.

Two numbers have 1 < x < y and x + y ≤ 100. P is told their product, and S their sum. What are they?

Source: Hans Freudenthal, 1969. Its history is in van Ditmarsch, Ruan and Verbrugge, "Sum and
Product in Dynamic Epistemic Logic".
"""

from math import prod

from hatlab import Agent, Dialogue

p = Agent("P", sees=prod)
s = Agent("S", sees=sum)


def dialogue(*, most: int = 100) -> Dialogue:
    return Dialogue(
        [(x, y) for x in range(2, most) for y in range(x + 1, most - x + 1)],
        [
            p.says(~p.knows(), "I don't know the numbers."),
            s.says(s.knew(~p.knows()), "I knew that you didn't."),
            p.says(p.knows(), "Now I know them."),
            s.says(s.knows(), "Now so do I."),
        ],
    )

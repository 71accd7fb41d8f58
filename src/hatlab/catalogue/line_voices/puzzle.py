"""The line, with tones of voice.

The line, but an answer can carry a tone of voice, which later players hear.

A move is a colour, or a pair (colour, tone). There are as many tones as colours.
"""

from hatlab import Game, View


def answers(me: View) -> list[int | tuple[int, int]]:
    colors = range(me.colors)
    return [*colors, *((color, tone) for color in colors for tone in colors)]


def color_said(answer: int | tuple[int, int]) -> int:
    return answer[0] if isinstance(answer, tuple) else answer


game = Game(
    players=10,
    sight="line",
    turns="in-order",
    min_right="all-but-one",
    moves=answers,
    guess_in=color_said,
)

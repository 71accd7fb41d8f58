"""Random small stories as source text, and their value by the plainest means."""

import itertools
import textwrap
from fractions import Fraction

from hypothesis import strategies as st

from hatlab.core.story import Story
from hatlab.core.strategy import Strategy, parameters_of
from hatlab.runtime.usercode import remember_source
from hatlab.stories.narration import GivenLots, Narrator

_files = itertools.count()


def load(source, **params):
    """The `story` and the `guess` of some source, which the engines can read."""
    source, filename, names = textwrap.dedent(source), f"/stories/story{next(_files)}.py", {}
    remember_source(filename, source.splitlines(keepends=True))
    exec(compile(source, filename, "exec"), names)
    story = Story(names["story"], "the story", parameters_of(names["story"]) | params)
    return story, Strategy(names.get("guess", lambda me: me.options[0]))


@st.composite
def sources(draw, most_steps=6, hostile=True, dice=True, scores=True):
    """Every variable holds 0, 1 or 2, and is set on every path."""

    def one_of(*choices):
        return draw(st.sampled_from(choices))

    def number():
        a, b = one_of(*"abc"), one_of(*"abc")
        return one_of(a, a, f"({a} + {b}) % 3", f"int({a} == {b})", f"max({a}, {b})", f"[2, 0, 1][{a}]")

    def options():
        return one_of(
            "[0, 1]", "range(2)", "range(3)", f"range(1 + {number()})", f"sorted({{1, {number()}}})"
        )

    def who():
        return one_of("0", "0", "1", "'two'", f"{number()} % 2")

    def step():
        target = one_of(*"abc")
        match one_of("pick", "pick", "odds", "worst", "shuffle", "tell", "tell", "tell", "ask", "ask", "ask"):
            case "odds":
                weights = one_of("[1, 2, 0]", "['1/2', 0.25, 1]", f"[1, {number()}, 2]")
                return f"{target} = warden.pick(range(3), {weights})"
            case "worst" if hostile:
                return f"{target} = warden.worst({options()})"
            case "shuffle":
                return one_of(
                    f"{target} = warden.shuffle(range(3))[{number()}]", "a, b = warden.shuffle([c, 1])"
                )
            case "tell":
                fact = one_of(f"x={number()}", f"y={number()}", f"pair=[{number()}, {number()}]", "x=a, y=b")
                return f"warden.tell({one_of(who(), who(), 'range(2)')}, {fact})"
            case "ask":
                return f"{target} = warden.ask({who()}, {one_of('x', 'q')!r}, {options()})"
        return f"{target} = warden.pick({options()})"

    def score():
        wins = [f"{number()} == {number()}", f"{number()} != {number()}", f"{number()} > 0"]
        return one_of(*wins, *([f"{number()} - {number()}", f"{number()} / 2"] if scores else []))

    lines = ["a, b, c = warden.pick(range(2)), 1, 2"]
    for _ in range(draw(st.integers(1, most_steps))):
        match one_of("plain", "plain", "plain", "plain", "if", "leave"):
            case "plain":
                lines.append(step())
            case "if":
                lines += [f"if {number()}:", f"    {step()}"]
            case "leave":
                lines += [f"if {number()} == 2:", f"    return {score()}"]
    body = "".join(f"    {line}\n" for line in [*lines, f"return {score()}"])
    parts = [
        "me.told.get('x', 0)",
        "me.told.get('y', 1)",
        "sum(me.told.get('pair', ()))",
        "len(me.history)",
        "sum(value for name, value in me.history if name == 'q')",
        "(me.index == 1)",
        "(me.asked == 'q')",
        *(["(me.roll(2) if len(me.history) < 2 else 0)"] if dice else []),
    ]
    total = " + ".join(draw(st.lists(st.sampled_from(parts), min_size=1, max_size=3, unique=True)))
    guess = f"def guess(me):\n    return me.options[({total}) % len(me.options)]\n"
    return f"def story(warden):\n{body}\n\n{guess}"


class _Undrawn(BaseException):
    pass


def plain_value(story, strategy, drawn=()):
    """The expected and the least score, by narrating every run."""
    script = iter(drawn)

    def fall(lot):
        for index in script:
            return index
        raise _Undrawn(lot)

    try:
        score = Narrator(story, strategy, fall).narrate().score
        return score, score
    except _Undrawn as undrawn:
        [lot] = undrawn.args
    odds = lot.odds or [1] * lot.count
    below = [(each, *plain_value(story, strategy, (*drawn, at))) for at, each in enumerate(odds) if each]
    mean = Fraction(sum(each * value for each, value, _ in below), sum(odds))
    return min(value for _, value, _ in below) if lot.hostile else mean, min(least for *_, least in below)


def story_of(*lines, guess="return me.options[0]", outside=""):
    """A story and a strategy from their bodies. `outside` is code for the rest of their file."""
    body = "".join(f"    {line}\n" for line in lines)
    return load(f"def story(warden):\n{body}def guess(me):\n    {guess}\n{outside}")


def play_lots(story, strategy, lots):
    given = GivenLots(lots)
    run = Narrator(story, strategy, given).narrate()
    given.check_all_used()
    return run

"""What a dialogue's author is told when it goes wrong."""

from operator import itemgetter

import pytest
from support.logicians import deduce

from hatlab import Agent, Dialogue, Game, InputError
from hatlab.hats.rules.deals import read_deal

ann, bob = Agent("Ann", itemgetter(0)), Agent("Bob", itemgetter(1))
CHAIN = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2)]
FILE = """from operator import itemgetter
from hatlab import Agent, Dialogue
ann = Agent("Ann", sees={sees})
{opening}
    ann.says(lambda world: True),
    {entry},
    ann.knows(),
{closing}
"""


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("dialogue = Dialogue([(0, 0), (2, 1)], [", "])"),
        ("said = [", "]\ndef dialogue(): return Dialogue([(0, 0), (2, 1)], statements=said)"),
    ],
)
@pytest.mark.parametrize(
    ("line", "mistake"),
    [(3, sees) for sees in ["0", "lambda: 0", "itemgetter(5)", "abs", "lambda w: w.day", "lambda a, b: a"]]
    + [
        (6, entry)
        for entry in [
            *("ann.says(ann.knew(before=9))", "ann.knew(before=0)", "ann.knows_value(abs)", "ann.knows(sum)"),
            *("'Ann knows'", "None", "ann", "ann.knows", "ann.says", "sum", "lambda: True", "lambda w: w"),
        ]
    ],
)
def test_a_mistake_names_its_own_line(tmp_path, opening, closing, line, mistake):
    sees, entry = (mistake, "ann.knows()") if line == 3 else ("itemgetter(0)", mistake)
    (tmp_path / "talk.py").write_text(FILE.format(sees=sees, entry=entry, opening=opening, closing=closing))
    with pytest.raises(InputError, match=rf"^\S*talk.py, line {line}: ") as caught:
        deduce(tmp_path / "talk.py")
    assert str(caught.value).count("talk.py") == 1


def test_a_split_is_offered_only_if_it_leaves_a_world():
    late = [lambda world: world[0] < 2, bob.knows()]
    joined = deduce(Dialogue(CHAIN, [~ann.knew() & late[0] & late[1], lambda world: world == (1, 2)]))
    assert joined.verdict == "none"
    assert "Splitting statement 1 into a line for each part would leave one answer, (1, 2)" in str(
        joined.hints
    )
    assert deduce(Dialogue(CHAIN, [ann.says(ann.knows() & ~ann.knows())])).hints == ()


def test_a_speakers_line_is_split_too():
    worlds = [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (3, 0)]
    result = deduce(Dialogue(worlds, [ann.says(ann.knows(lambda world: world[0] == 0) & bob.knows())]))
    assert "Splitting statement 1" in str(result)
    assert "2 answers" in result.hints[0]


def test_knew_is_offered_only_if_it_helps():
    opening = ann.says(~ann.knows())
    present = deduce(Dialogue(CHAIN, [opening, bob.says(bob.knows(~ann.knows()))]))
    past = deduce(Dialogue(CHAIN, [opening, bob.says(bob.knew(~ann.knows()))]))
    assert (present.survivors, past.survivors) == ((5, 4, 4), (5, 4, 3))
    assert "write knew, not knows. That would leave 3 answers" in present.hints[0]
    for idle in (opening, lambda world: True, ann.says(~ann.knew())):
        text = str(deduce(Dialogue(CHAIN, [opening, idle])))
        assert "removed no world" in text
        assert "write knew" not in text


@pytest.mark.parametrize(
    ("hats", "words"),
    [
        ("0*99999999999", "lists 99,999,999,999 hats"),
        ("0*" + "9" * 50, "lists about 1.0e"),
        ("0*" + "9" * 5000, "times a whole number"),
        ("0*-3", "times a whole number"),
        ("0*2.5,1", "times a whole number"),
        ("0 1 0", "'0 1 0'"),
        ("0", "lists 1 hat,"),
    ],
    ids=range(7),
)
def test_hats_are_counted_only_once_they_are_understood(hats, words):
    with pytest.raises(InputError, match=words):
        read_deal(Game(players=3), hats)

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.games import games

from hatlab import InputError, LimitError
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.core.puzzle_file import write_keys
from hatlab.hats.rules.deals import read_deal, weight_of
from hatlab.hats.rules.game import KEYS
from hatlab.hats.rules.wording import in_words

CLEAN = 'players = 3\ncolors = ["white", "black"]\npassing = true\nsight = "line"\n'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("puzzles") / "mine.toml"

    def game(content, **settings):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_puzzle(path).settle(Settings(**settings))[0]

    return game


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        ("# café\n" + CLEAN).encode("cp1252"),
        'PLAYERS = 3\nColours = ["white", "black"]\nPassing = True\nsight = "Line"',
    ],
)
def test_as_people_save_it(read, content):
    assert in_words(read(content)) == in_words(read(CLEAN))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("players = 3\nsigth = 'all'", "line 2: unknown key 'sigth'. Did you mean 'sight'"),
        ("colors = 2", "players is missing"),
        ("players = 2\nsight = [[0], []]", "line 2: sight"),
        ("players = 3\nsupply = [1, 1]", "line 2: supply has 2 hats, too few for 3"),
        ("players = 3\nsupply = [2, 2]\nweights = [1, 2]", "cannot both"),
        ("players = 3\nat_least = [2, 2]", "asks for 4 hats"),
        ("players = 3\nweights = [1, -1]", "line 2: .*weights"),
        ("players = 3\nrounds = 2", "needs turns"),
        ("players = 3\nsight = line", "Words need quotes"),
        ("players = 3\nsight = \u201cline\u201d\n", "line 2.*Curly quotes"),
        ("players\u00a0= 3\n", "line 1.*no-break space"),
        ("players = 2.5", "whole number"),
        ("players = 3\nlight = 'off'", 'kind = "bulb"'),
    ],
)
def test_a_mistake_is_placed_and_named(read, content, message):
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        read(content)


def test_an_override_that_clashes_with_a_list_is_refused(read):
    assert read(CLEAN, players=5, colors=2).players == 5
    with pytest.raises(InputError, match="clashes"):
        read(CLEAN, colors=3)


@given(games())
def test_a_game_survives_being_written_and_read(read, game):
    assert in_words(read(write_keys(game.given))) == in_words(game)


VALUES = st.recursive(
    st.sampled_from(
        ["0", "1", "2", "3", "-1", "1e400", "nan", "0.5", "true", "99999999999", "2020-01-01", "{}"]
    )
    | st.sampled_from(['""', '"all"', '"rounds"', '"1/0"', '"9/10"', '"1e999999999"', '"bulb"', '"black"']),
    lambda inner: st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]"),
    max_leaves=5,
)


@examples(400)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3), st.just(b"") | st.binary(max_size=8))
def test_any_file_gives_a_game_or_a_clear_error(read, keys, litter):
    text = "".join(f"{key} = {value}\n" for key, value in ({"players": "2"} | keys).items())
    with contextlib.suppress(InputError, LimitError):
        assert len(in_words(read(text.encode() + litter))) == 4


@examples(300)
@given(
    st.lists(st.sampled_from([*"012,,,* -[]²٣", "white", "BLACK", "*2", "9" * 12]), max_size=7).map("".join)
)
def test_any_list_of_hats_gives_a_possible_deal_or_a_clear_error(read, text):
    game = read("players = 2\nat_least = [0, 1]")
    with contextlib.suppress(InputError):
        deal = read_deal(game, text)
        assert len(deal) == 2 and weight_of(game, deal)


def test_lists_of_hats(read):
    game = read("players = 4\nsupply = [3, 2]")
    assert read_deal(game, " White*2, 1,BLACK,") == (0, 0, 1, 1)
    for text, message in [("black*4", "supply has 2"), ("0,1", "lists 2 hats"), ("0,0,0,blak", "'black'")]:
        with pytest.raises(InputError, match=message):
            read_deal(game, text)

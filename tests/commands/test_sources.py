"""The list of puzzles is short, and where an entry comes from is shown only with that entry."""

import hatlab


def test_a_source_is_shown_and_not_listed():
    assert "Source: Todd Ebert" in hatlab.show("ebert").source
    assert hatlab.show("bulb", "collector").about.split("\n\n")[-1].startswith("Source: ")
    assert not [entry.name for entry in hatlab.puzzles().puzzles if "Source:" in entry.about]
    assert not [rule for rule in hatlab.show("bulb").strategies.values() if "Source:" in rule]


def test_the_list_gives_each_puzzle_one_line(cli):
    table = cli("list").stdout.split("\n\n")[0].splitlines()[2:]
    assert sorted(line.split()[0] for line in table) == sorted(entry.name for entry in hatlab.puzzles())
    assert max(map(len, table)) <= 80
    assert all(entry.headline[-1] in ".?" and entry.about for entry in hatlab.puzzles())
    assert hatlab.show("ebert").about.startswith("All see all")

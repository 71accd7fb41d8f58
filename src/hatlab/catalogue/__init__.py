"""Named puzzles and strategies. Each is a file that a user could have written, and is loaded as theirs are.

A folder is a puzzle, stated in its `puzzle.toml` or `puzzle.py`. Its other files are its strategies. Those in
a folder named after a kind of puzzle (`hats`, `bulb`) suit every puzzle of that kind. Files whose names start
with `_` are neither. A file's docstring or opening comment describes it. That of a puzzle starts with the
headline that `list` prints, on a line of its own. A last paragraph that starts `Source:` says where it comes
from, if that has been checked.
"""

from pathlib import Path

from hatlab.core.references import Library

CATALOGUE = Library(Path(__file__).parent)

"""The manual's examples run, and print what it says they print.

A `python` block is run, after those before it on its page. A block whose first line is a comment such as
`# name.py` is saved as that file instead. In a `console` block each `$ hatlab` line is run, and the lines
under it must appear in its output; `...` stands for anything. The `hatlab` lines of an `sh` block may take
hours or never end, so they are only parsed, and the built-in puzzles and strategies in them looked up.
"""

import importlib
import math
import re
import shlex
import shutil
from pathlib import Path

import networkx as nx
import pytest
import typer
from support.running import run_script, run_warm

import hatlab
from hatlab.cli.main import app
from hatlab.runtime.limits import Limit

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SLOW = {"reference.md", "rules.md", "solve.md"}


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"))


def squeezed(text):
    return " ".join(re.sub("─+", "─", text).split())


def run_console(block, folder):
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
        program, *arguments = shlex.split(command, comments=True)
        if program == "hatlab":
            done = run_warm(arguments, folder)
            assert done.returncode in (0, 1) or shown.startswith("hatlab:"), f"{command}\n{done.stderr}"
            output = squeezed(done.stdout + done.stderr)
        else:
            assert program == "cat", f"a console block may hold only hatlab and cat: {command}"
            output = squeezed((folder / arguments[0]).read_text())
        for piece in re.split(r"\n|\.\.\.", shown):
            assert squeezed(piece) in output, command


@pytest.mark.parametrize(
    "page",
    [pytest.param(page, id=page.name, marks=pytest.mark.slow if page.name in SLOW else ()) for page in PAGES],
)
def test_examples(page, tmp_path, capfd):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = ""
    for language, block in blocks(page):
        if named := re.match(r"# ([\w-]+\.\w+)\n", block):
            (tmp_path / named[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            script += block
        elif language == "console":
            run_console(block, tmp_path)
    if script:
        (tmp_path / "page.py").write_text(script, encoding="utf-8")
        run_script(tmp_path / "page.py")
    assert "Traceback" not in capfd.readouterr().err


def test_commands_in_shell_blocks_are_well_formed():
    commands = typer.main.get_command(app).commands
    shell = "".join(block for page in PAGES for language, block in blocks(page) if language == "sh")
    lines = re.findall(r"(?m)^hatlab (\w.*)", shell)
    assert lines
    for line in lines:
        name, *arguments = shlex.split(line, comments=True)
        given = commands[name].make_context(line, arguments).params
        if "puzzle" in given and "." not in given["puzzle"]:
            for strategy in given.get("strategies") or [given.get("strategy")]:
                hatlab.show(given["puzzle"], None if "." in (strategy or "") else strategy)


def declared_limits():
    limits = set()
    for path in (ROOT / "src").rglob("*.py"):
        if re.search(r"= (limits\.)?Limit\(", path.read_text(encoding="utf-8")):
            module = importlib.import_module(".".join(path.relative_to(ROOT / "src").with_suffix("").parts))
            limits |= {(each.what, each.most) for each in vars(module).values() if isinstance(each, Limit)}
    return limits


def stated_limits():
    """Each figure in the tables, with the words of the cell before it."""
    page = (ROOT / "docs" / "limits.md").read_text("utf-8")
    for what, figures in re.findall(r"(?m)\|([^|\n]*)\|([^|\n]*)\|$", page):
        for figure in re.findall(r"10\^\d+|\d+(?:,\d{3})*(?: MB)?", figures):
            yield what, figure


def nouns(text):
    return {word.removesuffix("s") for word in re.findall(r"[a-z]{4,}", text)} - {"that", "with", "their"}


def test_every_limit_has_its_own_entry_in_the_table():
    limits, entries = declared_limits(), list(stated_limits())
    assert len(limits) > 30
    fits = nx.empty_graph(limits)
    for what, most in limits:
        spellings = f"{most:,}", f"{most / 10**6:g} MB", f"10^{math.log10(most):g}"
        for place, (words, figure) in enumerate(entries):
            if figure in spellings and nouns(what) & nouns(words):
                fits.add_edge((what, most), place)
    assert limits - nx.bipartite.maximum_matching(fits, limits).keys() == set()

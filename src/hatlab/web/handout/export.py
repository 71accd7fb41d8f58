"""The command that writes a page to hand out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

from hatlab.commands import options as o
from hatlab.commands.declaring import Option, command
from hatlab.commands.dispatch import dispatch, entered
from hatlab.commands.opening import open_puzzle
from hatlab.core.handout import Handout, without_folder
from hatlab.core.keys import choose_seed
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.references import Reference, is_named
from hatlab.core.results import Result
from hatlab.render.words import count
from hatlab.runtime import outputs, progress
from hatlab.runtime.errors import InputError
from hatlab.runtime.files import FilePath, check_writable
from hatlab.runtime.workers import isolated
from hatlab.web.handout.packing import packed_page


@dataclass(frozen=True)
class Exported(Result):
    """The page holds the puzzle `whole`, or else a `sample` of so many deals or runs, drawn from `seed`."""

    kind: ClassVar[str] = "export"

    path: str
    bytes: int
    strategies: tuple[str, ...]
    whole: bool
    sample: int | None
    seed: int
    notes: tuple[str, ...]


@command("export")
def export(
    puzzle: o.Puzzle,
    strategies: Annotated[
        Sequence[o.AnyStrategy],
        Option("Those to play by. By default, the built-in ones.", "STRATEGY", typed=list[str]),
    ] = (),
    *more: o.AnyStrategy,
    out: Annotated[FilePath, Option("The file to write.", "page.html")],
    players: o.Players = None,
    colors: o.Colors = None,
    params: o.Params = None,
    seed: o.Seed = None,
    time_limit: o.TimeLimit = None,
) -> Exported:
    """Write one page to hand out, which plays with no server and no network.

    A game too large to hold whole gets a sample of its deals, and the page says so.
    """
    check_writable(out)
    if Path(out).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{out}: a page's name ends in .html, or a browser will not play it")
    settings, seed = Settings(players, colors, params), choose_seed(seed)
    job = partial(_work_out, puzzle, entered(strategies, more), settings, seed)
    item, handout = isolated(job, time_limit=time_limit, advice="Allow more time, or try a smaller size")

    sample = len(held.answers) if (held := handout.held) and not held.whole else None
    scope = ""
    if sample:
        drawn = count(sample, handout.unit)
        scope = f"This page holds only a sample of {drawn}, drawn at random with the seed {seed}."
    elif held:
        scope = f"This page holds every {handout.unit}."
    page = packed_page(handout, item, scope)
    copied = outputs.save(out, page)
    names = tuple(each.name for each in handout.strategies if each.planned)
    notes = (*filter(None, [scope]), *handout.notes, *copied)
    return Exported(str(out), len(page), names, sample is None, sample, seed, notes)


def _work_out(
    puzzle: object, strategies: Sequence[object], settings: Settings, seed: int
) -> tuple[Mapping[str, Any], Handout]:
    """With the handout comes its puzzle, as the shelf would list it."""
    from hatlab.core.page import statement  # pydantic is slow to import

    if is_named(puzzle) and (saved := Path(str(puzzle))).suffix.lower() == ".json":
        opened, strategies = _saved_puzzle(saved), strategies or [saved]
    else:
        opened = open_puzzle(puzzle)
    with progress.watching(replace(progress.watcher(), on_offer=None)):  # a part of the work is no page
        handout = dispatch("export", opened, settings, strategies=strategies, seed=seed)
    file = opened.reference
    item = {
        "name": without_folder(opened.name),
        "role": opened.family.kind,
        "about": statement(opened),
        "built_in": bool(file and file.built_in),
    }
    return item, handout


def _saved_puzzle(path: Path) -> Puzzle:
    """The one that a file from `solve --out` was found for."""
    from hatlab.web.routes import pages
    from hatlab.web.shelf import entries_of

    role = entries_of(Reference(str(path), path), {})[None]
    for page in pages().values():
        if page.saved_rules and page.strategies and page.strategies.role == role:
            return replace(open_puzzle(page.saved_rules(path)), name=path.name)
    raise InputError(f"{path} holds a strategy, but not its story. Try: hatlab export STORY {path} --out ...")

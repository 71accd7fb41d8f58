"""Writing a verified result's bundle: a folder with the result, its formulas, a README and `check.py`.

The comments of each formula name its question, and say what each variable means. `check.py` is put together
from only those parts that this result needs.
"""

import ast
import importlib
import inspect
import itertools
import json
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from hatlab.runtime import outputs, progress
from hatlab.runtime.errors import InputError
from hatlab.runtime.files import check_writable, same_file, write_whole
from hatlab.search.bundle.contents import Contents, Glossary, Place, escaped, names_in, page, pieces, table
from hatlab.search.evidence.proofs import dimacs, hints_for
from hatlab.search.findings import Data
from hatlab.search.models.formula import Formula, Meaning
from hatlab.search.results import Verdict

_MOST_MULTIPLIERS = 200
_STATUS = {True: "verified", False: "**fails**", None: "**not checked**"}

_OPENING = '''"""Checks both bounds of the result.json beside it: python check.py

It needs Python 3.11 or later, and nothing else. It exits with 0 only if both bounds hold, and says what it
took on trust. README.md describes the files.
"""

from __future__ import annotations
'''


def export_bundle(verdict: Verdict, record: Data, contents: Contents, file: Path, folder: Path) -> Verdict:
    """Nothing in the folder changes until every file is ready."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".hatlab-", dir=folder) as drafts:
            proofs = _draft(verdict, record, contents, file, Path(drafts))
            notes = _move_in(Path(drafts), file, folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot write there: {str(error.strerror).lower()}") from None
    exported = tuple(str(folder / f"{name}.{suffix}") for name in proofs for suffix in ("cnf", "drat"))
    return replace(verdict, exported=exported, bundle=str(folder), notes=notes)


def _draft(verdict: Verdict, record: Data, contents: Contents, file: Path, drafts: Path) -> list[str]:
    """Returns the names of the proofs."""

    def write(name: str, lines: Iterable[str]) -> None:
        with write_whole(drafts / name) as target:
            target.writelines(line.encode(errors="replace") for line in lines)

    places = {id(piece): place for place, piece in pieces(record)}
    files: dict[Place, str] = {}
    proofs, dualities = list[str](), itertools.count(1)
    for question, formula, evidence in contents.formulas:
        progress.step("Writing the formulas")
        if evidence["kind"] == "proof":
            proofs.append(name := f"{file.stem}-{len(proofs) + 1}")
            write(f"{name}.cnf", cnf_lines(formula, evidence, contents.glossary(question)))
            write(f"{name}.drat", [evidence["drat"], "\n"])
            write(f"{name}.hints", hints_for(formula.clauses, formula.variables, evidence["drat"]))
        else:
            name = f"inequalities-{next(dualities)}"
            write(f"{name}.txt", inequality_lines(formula, evidence, contents.glossary(question)))
        files[places[id(evidence)]] = name
    names = names_in(record)
    parts = [part for name, needed in contents.parts.items() if name in names for part in needed]
    write("check.py", [assemble(parts, contents.appendix, files)])
    write("README.md", [_readme(verdict, record, contents, files)])
    shutil.copyfile(file, drafts / "result.json")
    return proofs


def _move_in(drafts: Path, file: Path, folder: Path) -> tuple[str, ...]:
    moves = {draft: folder / draft.name for draft in sorted(drafts.iterdir())}
    if same_file(moves[itself := drafts / "result.json"], file):
        del moves[itself]
    for target in moves.values():
        if same_file(target, file):
            raise InputError(f"{target}: this is the file being verified. Give --export another folder")
        check_writable(target)
    notes: list[str] = []
    for draft, target in moves.items():
        data = draft.read_bytes()
        draft.unlink()  # which makes room for it on a full disk
        notes += outputs.save(target, data)
    return tuple(notes)


def _readme(verdict: Verdict, record: Data, contents: Contents, files: Mapping[Place, str]) -> str:
    settled = "The bounds meet." if verdict.lower == verdict.upper else "The bounds differ: not settled."
    if verdict.results:
        met = sum(each.lower == each.upper for each in verdict.results)
        settled = f"Each has its own bounds, which meet for {met} of them."
    rows = [
        ["at least", str(record["lower"]), _STATUS[verdict.lower_verified], escaped(verdict.lower_reason)],
        ["at most", str(record["upper"]), _STATUS[verdict.upper_verified], escaped(verdict.upper_reason)],
    ]
    sections = [
        "# A result, and how to check it",
        f"This is about {escaped(verdict.subject)}. {settled}",
        table(["The claim", "", "By `hatlab verify`", "Why"], rows),
        "For a second opinion, run `python check.py` in this folder. It needs Python 3.11 or later, and no "
        "package. It reads `result.json`, scores the strategy and checks the evidence. It exits with 0 only "
        "if both bounds hold, and says what it took on trust. Players, colours and options count from 0.",
        *contents.account,
    ]
    if files:
        sections.append("## The formulas")
    for place, evidence in sorted(each for each in pieces(record) if each[0] in files):
        sections += _about_formula(".".join(map(str, place)), escaped(files[place]), evidence)
    sections += ["## The format", contents.format, *[page(__package__, "formulas.md")] * bool(files)]
    return "\n\n".join(section.strip() for section in sections) + "\n"


def _about_formula(place: str, name: str, evidence: Data) -> list[str]:
    if evidence["kind"] == "proof":
        broken = len(evidence["recipe"].get("symmetries", ()))
        return [f"- `{place}`: {name}.cnf is refuted by {name}.drat. It breaks {broken} symmetries."]
    multipliers = evidence["multipliers"]
    shown = ", ".join(f"{row}: {weight}" for row, weight in multipliers[:_MOST_MULTIPLIERS])
    more = ", and so on" * (len(multipliers) > _MOST_MULTIPLIERS)
    return [
        f"- `{place}`: {name}.txt has {len(multipliers)} inequalities, each under its multiplier. "
        f"By row, and over {evidence['scale']}, the multipliers are {shown or 'none'}{more}."
    ]


def cnf_lines(formula: Formula, evidence: Data, glossary: Glossary) -> Iterator[str]:
    if formula.costs:
        supposed = f"misses shares worth at most {evidence['budget']} in all, and so is worth more than "
        supposed += str(formula.value(evidence["budget"] + 1))
    else:
        supposed = "does as well as the rules allow in every run"
    yield from _comments(formula, glossary, f"These clauses have a solution if some strategy {supposed}.")
    yield dimacs(formula.clauses, formula.variables)


def inequality_lines(formula: Formula, evidence: Data, glossary: Glossary) -> Iterator[str]:
    """Only the rows that have a multiplier."""
    about = "Every strategy meets each row: its number, the least sum, and pairs of coefficient and variable."
    yield from _comments(formula, glossary, about)
    weights = dict(evidence["multipliers"])
    for row, (terms, least) in enumerate(formula.inequalities()):
        if row in weights:
            yield f"c times {weights[row]}/{evidence['scale']}:\n"
            yield " ".join(map(str, [row, least, *itertools.chain(*terms)])) + "\n"


def _comments(formula: Formula, glossary: Glossary, about: str) -> Iterator[str]:
    yield _comment(f"The question: {glossary.question}")
    yield _comment(about)
    if formula.costs:
        yield _comment(f"A strategy is worth ({formula.top} - the shares that it misses) / {formula.total}.")
    for variable, meaning in formula.meanings.items():
        data = meaning[:3] if meaning[:1] == ("says",) else meaning
        worth = f", worth {formula.costs[variable]}" if variable in formula.costs else ""
        listed = json.dumps(data or ["unknown"], separators=(",", ":"), default=_as_set)
        yield _comment(f"var {variable} {listed} {_in_words(meaning, glossary)}{worth}")


def _as_set(members: frozenset[object]) -> Data:
    return {"set": sorted(members, key=repr)}


def _comment(text: str) -> str:
    """On one line, whatever names a user gave."""
    return f"c {text if text.isprintable() else ''.join(c if c.isprintable() else '?' for c in text)}\n"


def _in_words(meaning: Meaning, glossary: Glossary) -> str:
    match meaning:
        case "says", view, option, move:
            return glossary.says(view, option, move)
        case "names", view, color, _:
            return f"{glossary.says(view, color, color)}, and perhaps other colours"
        case "named", view, first, last, amount:
            return f"at that view, player {view[0]} names {amount} or more of the colours {first} to {last}"
        case "either", one, other:
            return f"variable {one} or variable {other} is true"
        case "missed", share:
            return f"the strategy misses {glossary.share(share)}"
        case "gains", share:
            return f"the strategy gains {glossary.share(share)}"
        case "after", earlier, option:
            return f"variable {earlier} would be true if the next to move there took option {option}"
        case "sum", first, last, amount:
            return f"of shares {first} to {last}, those missed are worth {amount} or more"
        case "tied", symmetry, variable:
            return f"up to variable {variable}, the strategy agrees with its image under symmetry {symmetry}"
        case "right", players, hats:
            worn = ", ".join(f"{player} wears {hat}" for player, hat in hats)
            return f"one of the players {list(players)} is right in every deal{f' where {worn}' * bool(hats)}"
        case "perfect", node:
            return f"every run from node {node} of the tree gets the highest score"
        case ("true",):
            return "always true"
    return "a helper of the encoding"


def assemble(parts: Iterable[ModuleType], appendix: str, files: Mapping[Place, str]) -> str:
    """Each part comes after those that it imports, and the standard library's imports go to the top."""
    imports: defaultdict[str, set[str]] = defaultdict(set)
    bodies: dict[str, str] = {}

    def add(part: ModuleType) -> None:
        if part.__name__ in bodies:
            return
        source, end = inspect.getsource(part), 0
        for node in (tree := ast.parse(source)).body:
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith("hatlab."):
                add(importlib.import_module(str(node.module)))
            elif isinstance(node, ast.Import | ast.ImportFrom):
                imports[getattr(node, "module", "")] |= {ast.unparse(name) for name in node.names}
            elif node is not tree.body[0]:
                break
            end = node.end_lineno or end
        heading = (f"# {line}".rstrip() for line in ["=" * 108, *str(part.__doc__).strip().splitlines()])
        bodies[part.__name__] = "\n".join([*heading, "", "\n".join(source.splitlines()[end:]).strip()])

    for part in parts:
        add(part)
    top = [f"import {name}" for name in sorted(imports.pop("", ()))]
    top += [f"from {module} import {', '.join(sorted(names))}" for module, names in sorted(imports.items())]
    listed = "".join(f"    {place!a}: {name!a},\n" for place, name in files.items())
    start = f"FILES = {{\n{listed}}}\n\n"
    start += 'if __name__ == "__main__":\n    sys.exit(main(Path(__file__).parent, FILES))\n'
    return "\n\n\n".join(filter(None, [_OPENING + "\n" + "\n".join(top), *bodies.values(), appendix, start]))

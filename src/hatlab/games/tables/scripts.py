"""A strategy as a file of Python that needs nothing of hatlab's but `me`.

Users' text goes into the file only inside strings and comments.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from hatlab.games.tables.decisions import UNTOLD, Answers, Case
from hatlab.games.tables.spelling import spelled
from hatlab.games.tables.table import Odds, by_odds
from hatlab.render.words import exact
from hatlab.runtime import outputs
from hatlab.runtime.errors import InputError
from hatlab.runtime.files import FilePath, keeping
from hatlab.runtime.usercode import SOURCE_BYTES
from hatlab.runtime.workers import isolated
from hatlab.search.results import Bounded
from hatlab.search.words import headline

FORMAT = 1
_WIDTH = 100

Found = TypeVar("Found", bound=Bounded)


def is_script(out: FilePath) -> bool:
    return Path(str(out)).suffix.lower() == ".py"


def save_script(out: FilePath, found: Found, script: Callable[[Found], str]) -> Found:
    """Whatever else the file held is kept, since it may be the better strategy of a longer search."""
    notes = [f"{out} has the strategy, but no evidence for the other bound: a .json file has both."]
    with keeping(found):
        data = isolated(partial(script, found)).encode()
        SOURCE_BYTES.check(len(data))
        notes += outputs.save(out, data, keep=True)
    return replace(found, notes=(*found.notes, *notes), saved_in=str(out))


def heading(result: Bounded, puzzle: str, subject: str, about: Sequence[str]) -> str:
    """The file's docstring. `subject` is what the bounds are about."""
    verdict = "".join(part if isinstance(part, str) else part.text for part in headline(result, subject))
    paragraphs = [
        f"A strategy for {puzzle}{'' if result.lower is None else f', which reaches {exact(result.lower)}'}.",
        verdict,
        *about,
        f"Written by hatlab, in strategy format {FORMAT}.",
    ]
    escaped = (printable(each.replace("\\", "\\\\")).replace('"', '\\"') for each in paragraphs)
    return '"""' + "\n\n".join("\n".join(_wrapped(each)) for each in escaped) + '\n"""'


def cases_as_python(cases: Sequence[Case], options: str, opening: Sequence[str] = ()) -> list[str]:
    """The parts of a file whose `guess` looks its answer up in these tables, after its `opening` lines.

    Values that Python cannot write down are looked up by their spelling. The answer is then found among
    the `options`, which is an expression in `me`.
    """
    is_plain = all(_is_literal(case.table.rows) for case in cases)
    parts = [*dict.fromkeys(each.helper for case in cases for each in case.table.columns if each.helper)]
    rolls = any(isinstance(answer, Odds) for case in cases for _, answer in case.table.rows)
    parts += copied(by_odds) if rolls else ()
    if not is_plain:
        found = f"next((option for option in {options} if spelled(option) == spelling), None)"
        parts += [*copied(spelled), f"def option_spelled(me, spelling):\n    return {found}"]

    def literal(value: object) -> str:
        return repr(value if is_plain else spelled(value))

    def entry(answer: object) -> str:
        pairs = answer.pairs if isinstance(answer, Odds) else [(answer, 1)]
        odds = ", ".join(f"{literal(each)}: {weight}" for each, weight in pairs)
        return f"{{{odds}}}" if rolls else literal(answer)

    body, what = [*opening], "the odds" if rolls else "the answer"
    for number, (title, condition, table) in enumerate(cases, 1):
        name, columns = "TABLE" if len(cases) == 1 else f"TABLE_{number}", table.columns
        if columns:
            rows = [f"{literal(at if at[1:] else at[0])}: {entry(each)}," for at, each in table.listed]
            about = f"{title}: {what}, by {'; '.join(column.heading for column in columns)}."
            parts.append(listed(about, name, rows, "{", "}"))
            key = ", ".join(column.code for column in columns)
            key = f"({key})" if columns[1:] else key
            key = key if is_plain else f"spelled({key})"
            answer = f"{name}.get({key}{', {None: 1}' * rolls})" if table.else_none else f"{name}[{key}]"
        else:
            answer = entry(table.rows[0][1])
        answer = f"by_odds(me, {answer})" if rolls else answer
        answer = answer if is_plain else f"option_spelled(me, {answer})"
        body += [f"if {condition}:", f"    return {answer}"] if condition else [f"return {answer}"]
    if not cases or cases[-1].condition:
        body.append('raise ValueError("this strategy is for another puzzle")')
    return [*parts, guess_of(body)]


def guess_of(body: Sequence[str]) -> str:
    return "\n    ".join(["def guess(me):", *body])


def check_written(parts: Sequence[str], answers: Answers) -> None:
    """Run the file on every view that the strategy can meet."""
    guess = guess_in(parts)

    def gives(me: Any, answer: object) -> bool:
        if not isinstance(answer, Odds):
            return bool(guess(me) == answer)
        made = []
        for place in range(len(answer.pairs)):  # each answer in turn, in place of a roll
            names = guess.__globals__ | {"by_odds": lambda me, odds, place=place: [*odds][place]}
            made.append(FunctionType(guess.__code__, names)(me))
        return made == [each for each, _ in answer.pairs]

    if not all(gives(me, answer) for me, answer in answers):
        raise InputError("this strategy cannot be written as Python. Give --out a .json file")


def listed(about: str, name: str, items: Sequence[str], opening: str, closing: str) -> str:
    """A constant with an item on each line."""
    comment = [f"# {line}" for line in _wrapped(printable(about))]
    return "\n".join([*comment, f"{name} = {opening}", *(f"    {item}" for item in items), closing])


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _is_literal(value: object) -> bool:
    """Whether its `repr` is Python for it."""
    if isinstance(value, Odds):
        return _is_literal(value.pairs)
    if type(value) in (tuple, frozenset):
        return all(map(_is_literal, value))  # type: ignore[call-overload]
    return value is None or value is UNTOLD or type(value) in (int, bool, str, range)


def copied(function: Callable[..., Any], docstring: str | None = None) -> Iterator[str]:
    """One of hatlab's functions without its annotations, after all that it imports and calls."""
    functions: list[Any] = [function]
    imports, definitions = set(), []
    for each in functions:
        tree: Any = ast.parse(inspect.getsource(each)).body[0]
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                node.returns = None
            elif isinstance(node, ast.arg):
                node.annotation = None
        if docstring and each is function:
            tree.body[0].value.value = "\n    ".join(_wrapped(printable(docstring)))
        definitions.append(ast.unparse(tree))
        for name in sorted({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}):
            used = each.__globals__.get(name)
            if isinstance(used, FunctionType):
                functions += [used] * (used not in functions)
            elif isinstance(used, ModuleType):
                imports.add(f"import {name}")
            elif used is not None:
                imports.add(f"from {used.__module__} import {name}")
    if imports:
        yield "\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line)))
    yield from reversed(definitions)


def joined(parts: Sequence[str]) -> str:
    return "\n\n\n".join(parts) + "\n"


def guess_in(parts: Sequence[str]) -> Callable[[Any], Any]:
    """The function that the file defines."""
    names: dict[str, Any] = {}
    exec(joined(parts), names)
    return names["guess"]  # type: ignore[no-any-return]

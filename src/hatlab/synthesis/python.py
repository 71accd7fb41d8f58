"""A rule as Python. What is raced, scored, printed and written to a file is all this one text."""

import keyword
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.usercode import remember_source
from hatlab.synthesis.terms import ANSWERS, FORMS, Term, is_literal

_HELPERS = {
    "entry_at": "def entry_at(entries, place):\n    return entries[place % len(entries)] if entries else 0",
    "place_of": "def place_of(entries, entry):\n    return entries.index(entry) if entry in entries else 0",
    "inversions": (
        "def inversions(entries):\n"
        "    return sum(later < entry for place, entry in enumerate(entries) for later in entries[place:])"
    ),
    "xor_of": (
        "def xor_of(entries):\n"
        "    total = 0\n"
        "    for entry in entries:\n"
        "        total ^= entry\n"
        "    return total"
    ),
    "xor_of_places": (
        "def xor_of_places(entries):\n"
        "    total = 0\n"
        "    for place, entry in enumerate(entries):\n"
        "        if entry:\n"
        "            total ^= place\n"
        "    return total"
    ),
}
_CHAINS = {("^", "^"), *((outer, inner) for outer in "+-" for inner in ("+", "-", "sum of both"))}
_RESERVED = {*re.findall(r"\w+(?=\()", " ".join(form.code for form in FORMS.values()))}
_RESERVED |= {"me", "guess", "entry", "other", "place", "row", "column"}
_RESERVED |= {"word", "bit", "option", "number", "name", "value"}


class _Code(str):
    is_infix = False

    def __format__(self, spec: str) -> str:
        return f"({self!s})" if spec and self.is_infix else str(self)


class _Block:
    """The lines of a function's body, or of a branch in it."""

    def __init__(self, variables: dict[Term, str] | None = None) -> None:
        self.lines: list[str] = []
        self._variables = dict(variables or {})

    def rule(self, rule: Term) -> list[str]:
        while rule[0] == "if":
            self.lines.append(f"if {self.code(rule[1])}:")
            self.lines += (f"    {line}" for line in _Block(self._variables).rule(rule[2]))
            rule = rule[3]
        self.lines.append(f"return {self.code(rule)}")
        return self.lines

    def code(self, term: Term, inline: bool = False) -> _Code:
        if is_literal(term):
            return _Code(_literal(term))
        if term in self._variables:
            return _Code(self._variables[term])
        operation, *arguments = term
        form = FORMS[operation]
        is_reading = form.kind == "reading"
        parts = [
            self.code(each, inline=is_reading and form.code.count(f"{{{at}}}") == 1 and at == 0)
            for at, each in enumerate(arguments)
        ]
        if not is_literal(left := term[1:] and term[1]) and (operation, *left[:1]) in _CHAINS:
            parts[0].is_infix = False
        if operation in ANSWERS and arguments[1:] == [("colors",)]:
            form = form._replace(code=form.code.replace("len({1})", "me.colors"))
        code = _Code(form.code.format(*parts, all=", ".join(parts)))
        code.is_infix = form.kind == "infix"
        if not is_reading or (inline and operation not in ("instead", "fresh")):
            return code
        name = self._variables[term] = self._free(_name_of(term))
        self.lines.append(f"{name} = {code}")
        return _Code(name)

    def _free(self, name: str) -> str:
        if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name):
            name = "fact"
        taken, free, number = {*self._variables.values(), *_RESERVED, *_HELPERS}, name, 1
        while free in taken:
            number += 1
            free = f"{name}_{number}"
        return free


def _literal(value: object) -> str:
    text = repr(value)
    return f'"{text[1:-1]}"' if text.startswith("'") and '"' not in text else text


def _name_of(term: Term) -> str:
    """A variable is named after the fact that it comes from."""
    if isinstance(term, str):
        return term.replace(" ", "_")
    if is_literal(term):
        return "fact"
    if term[0] in ("joined", "fresh"):
        return {"joined": "known", "fresh": "unused"}[term[0]]
    return _name_of(term[1]) if term[1:] else str(term[0]).replace("index", "seat")


def _function(name: str, lines: Sequence[str]) -> str:
    function = "\n    ".join([f"def {name}(me):", *lines])
    helpers = [code for helper, code in _HELPERS.items() if f"{helper}(" in function]
    return "\n\n\n".join([function, *helpers]) + "\n"


def source_of(rule: Term) -> str:
    """The rule as a function `guess(me)`, followed by any helpers that it calls."""
    if is_literal(rule) or rule[0] not in (*ANSWERS, "if"):
        raise InputError(f"{brief(rule)} is no rule")
    return _function("guess", _Block().rule(rule))


def _run(source: str, filename: str = "<rule>") -> Callable[[Any], Any]:
    names: dict[str, Any] = {}
    exec(compile(source, filename, "exec"), names)
    function: Callable[[Any], Any] = names["guess"]
    return function


def function_of(rule: Term, readable: bool = False) -> Callable[[Any], Any]:
    """The source of a `readable` function is kept, so that the symbolic engine can follow it."""
    source = source_of(rule)
    if not readable:
        return _run(source)
    filename = f"rule-{hash(source) % 2**32:08x}"
    remember_source(filename, source.splitlines(keepends=True))
    return _run(source, filename)


@lru_cache(maxsize=4096)
def evaluator(*terms: Term) -> Callable[[Any], tuple[Any, ...]]:
    """A function from `me` to the values of these terms."""
    block = _Block()
    values = "".join(f"{block.code(term)}, " for term in terms)
    return _run(_function("guess", [*block.lines, f"return ({values})"]))

"""The language of rules. A rule is data, from which both its Python and its English are written.

A term is a literal, or a tuple of an operation and its arguments:

    ("parity", ("sum", ("told", "sees")), ("options",))

Only the operations in `FORMS` exist, and a literal enters the Python only by its `repr`. So a rule that
comes from a stranger's file can do nothing but compute an answer.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from hatlab.runtime.errors import InputError, brief

Term = Any

_MOST_DEPTH = 40

_ASIDES = {
    "option": "count the options as 0, 1 and so on",
    "told or": "until you have a {0}, take it to be {1}",
    "instead": "where {0} is {1}, take it to be {2}",
    "blanked": "in {0}, count {1} as {2}",
    "numbered": "count {1} as 0, 1 and so on",
    "number": "count {1} as 0, 1 and so on",
}


class Form(NamedTuple):
    """An operation. `{0}` stands for its first argument, and `{0:()}` adds brackets if that is `infix`.

    A `reading` only fetches or tidies a fact, so the Python keeps it in a variable named after that fact.
    `cost` ranks rules by how hard they are to tell.
    """

    code: str
    words: str
    cost: float = 1
    kind: Literal["call", "infix", "reading"] = "call"


def _reading(code: str, words: str = "{0}", cost: float = 0) -> Form:
    return Form(code, words, cost, "reading")


def _infix(sign: str, words: str, cost: float = 0.5) -> Form:
    return Form(f"{{0:()}} {sign} {{1:()}}", f"{{0}} {words} {{1}}", cost, "infix")


FORMS = {
    # What a player knows in any game.
    "index": Form("me.index", "your own number"),
    # What a player knows in a story.
    "options": Form("me.options", "the options", 0),
    "asked": Form("me.asked", "the question", 2),
    "param": Form("me.params[{0}]", "{0}", 1.5),
    "told": _reading("me.told[{0}]", cost=1),
    "told or": _reading("me.told.get({0}, {1})", cost=0.5),
    "told or empty": _reading("me.told.get({0}, ())", cost=1),
    "told or no mapping": _reading("me.told.get({0}, {{}})", cost=1),
    "was told": Form("{0} in me.told", "you have a {0}", 2, "infix"),
    "all told": _reading("[value for name, value in me.history if name == {0}]", "every {0} so far", 1.1),
    # What a player knows in a hat game.
    "colors": Form("range(me.colors)", "the colours", 0),
    "moves": _reading("list(me.game.moves(me))", "your moves"),
    "players": Form("me.players", "the number of players", 1.5),
    "round": Form("me.round", "the round"),
    "sees": Form("me.sees", "all that you see"),
    "heard": Form("me.heard", "all that you have heard"),
    "hands": Form("me.hands", "the raised hands"),
    "spoken": Form("any(move is not None for move in me.heard.values())", "anyone has guessed"),
    # Teams in a hat game, which only the constructions use.
    "seats": Form("{0}", "the players {0}"),
    "seats below": Form("range({0})", "the first {0} players"),
    "seats from": Form("range({0}, me.players)", "the players from number {0} on"),
    "outside": _infix("not in", "is not among"),
    "among": _reading("{{place: entry for place, entry in {0}.items() if place in {1}}}", "{0} of {1}"),
    "later": _reading(
        "{{place: entry for place, entry in {0}.items() if place > me.index}}", "{0} on later players"
    ),
    "merged": Form("{{**{0}, **{1}}}", "all that you have seen or heard"),
    # Readings, which turn a fact into numbers.
    "values": _reading("list({0}.values())"),
    "keys": _reading("list({0})", "the keys of {0}", 1),
    "sorted": _reading("sorted({0})"),
    "dict": _reading("dict({0})"),
    "rounded": _reading("round({0})", "{0}, rounded,"),
    "instead": _reading("{2} if {0} == {1} else {0}", cost=0.5),
    "each values": _reading("[list(entry.values()) for entry in {0}]"),
    "field": _reading("getattr({0}, {1})", "the {1} of {0}"),
    "part": _reading("{0}[{1}]", "part {1} of {0}", 0.2),
    "column": _reading("[entry[{1}] for entry in {0}]", "part {1} of each of {0}", 0.2),
    "fields": _reading("[getattr(entry, {1}) for entry in {0}]", "the {1} of each of {0}", 0.2),
    "flat": _reading("[entry for row in {0} for entry in row]", "all the entries of {0}", 1),
    "latest": _reading("({0} or [()])[-1]", "the last of {0}", 0.5),
    "earliest": _reading("({0} or [()])[0]", "the first of {0}", 0.5),
    "least by place": _reading("[min(column) for column in zip(*{0})]", "the minima by place of {0}", 1),
    "sum by place": _reading("[sum(column) for column in zip(*{0})]", "the sums by place of {0}", 1),
    "joined": _reading("[*{0}, *{1}]", "{0} followed by {1}", 1),
    "list": _reading("list({0})"),
    "without": _reading("[entry for entry in {0} if entry != {1}]"),
    "blanked": _reading("[{2} if entry == {1} else entry for entry in {0}]", cost=0.5),
    "numbered": _reading("[{1}.index(word) for word in {0}]"),
    "number": _reading("{1}.index({0})"),
    "words": Form("[{all}]", "{all}", 0),
    # Numbers that come of a list.
    "sum": Form("sum({0})", "the sum of {0}", 0.2),
    "len": Form("len({0})", "how many there are of {0}", 0.8),
    "first": Form("({0} or [0])[0]", "the first of {0}", 0.7),
    "last": Form("({0} or [0])[-1]", "the last of {0}", 0.7),
    "at": Form("entry_at({0}, {1})", "the entry of {0} at the place given by {1}", 0),
    "own": Form("entry_at({0}, {1})", "the entry of {0} at your own place", -0.5),
    "previous": Form("entry_at({0}, {1} - 1)", "the entry of {0} just before your own place", -0.4),
    "next": Form("entry_at({0}, {1} + 1)", "the entry of {0} just after your own place", -0.3),
    "under": Form("{0}.get({1}, 0)", "the entry of {0} for {1}", 0),
    "count": Form("{0}.count({1})", "the number of {1}s in {0}", 0.3),
    "max": Form("max({0}, default=0)", "the greatest of {0}", 1.2),
    "min": Form("min({0}, default=0)", "the least of {0}", 1.2),
    "kinds": Form("len(set({0}))", "the number of different values in {0}", 1.2),
    "commonest": Form("max({0}, key={0}.count, default=0)", "the commonest of {0}", 1.5),
    "place": Form("place_of({0}, {1})", "the first place in {0} of {1}", 0.8),
    "below": Form("sum(entry < {1:()} for entry in {0})", "how many of {0} are less than {1}", 1),
    "sum before": Form("sum({0}[: {1}])", "the sum of the entries of {0} before your own place", 0.1),
    "sum after": Form("sum({0}[{1} :])", "the sum of the entries of {0} from your own place on", 0),
    "sum of earlier": Form(
        "sum(entry for other, entry in {0}.items() if other < {1})",
        "the sum of {0} for the players before you",
        0.1,
    ),
    "sum of later": Form(
        "sum(entry for other, entry in {0}.items() if other > {1})",
        "the sum of {0} for the players after you",
        0,
    ),
    "sum of both": Form("sum({0}) + sum({1})", "the sum of {0} and {1}", 1, "infix"),
    "mean": Form("sum({0}) // (len({0}) or 1)", "the mean of {0} (rounded down)", 1.2, "infix"),
    "mask": Form("sum(1 << entry for entry in {0})", "the sum of 2 to the power of each of {0}", 1.2),
    "inversions": Form("inversions({0})", "the number of pairs in {0} that are out of order", 1.2),
    "xor of places": Form("xor_of_places({0})", "the XOR of the places that are set in {0}", 1.2),
    "xor of all": Form("xor_of({0})", "the XOR of {0}", 1.6),
    "sum of places": Form(
        "sum(place * entry for place, entry in enumerate({0}, {1}))",
        "the sum of {0} with each entry times its place (from {1})",
        1,
    ),
    "binary": Form(
        "sum(bit << place for place, bit in enumerate({0}))", "{0} as a binary number, lowest bit first", 1.5
    ),
    # Arithmetic and comparisons.
    "+": _infix("+", "plus"),
    "-": _infix("-", "minus", 0.7),
    "^": _infix("^", "XOR"),
    "%": _infix("%", "modulo"),
    "//": _infix("//", "divided (rounding down) by"),
    ">>": _infix(">>", "shifted right by", 0.9),
    "negative": Form("-{0:()}", "minus {0}", 0.2),
    "==": _infix("==", "is", 0),
    "!=": _infix("!=", "is not", 0),
    "<": _infix("<", "is less than", 0),
    "<=": _infix("<=", "is at most", 0),
    "true": Form("{0}", "{0}", 0, "infix"),
    "not": Form("not {0:()}", "it is not so that {0}", 0, "infix"),
    "any": Form("len({0}) > 0", "there is anything in {0}", 0.6, "infix"),
    "none": Form("len({0}) == 0", "there is nothing in {0}", 0.6, "infix"),
    # The lists from which an answer is taken.
    "by remainder": _reading("sorted({0}, key=lambda option: option % len({0}))"),
    "as themselves": _reading("[number if number in {0} else {0}[0] for number in range(max({0}) + 1)]"),
    "fresh": _reading(
        "[option for option in {0} if option not in {1}] or {0}", "those of {0} that are not in {1}", 0
    ),
    # Whole rules. The first three differ only in their words.
    "remainder": Form("{0:()} % len({1})", "answer {0}, modulo the number of choices", 0),
    "parity": Form("{0:()} % len({1})", "answer the parity of {0}", 0),
    "itself": Form("{0:()} % len({1})", "answer {0}", 0),
    "option": Form("{1}[{0}]", "{0}", 0),
    "nth": Form("{1}[{0:()} % len({1})]", "work out {0}, and count that far round {1}, starting at 0", 0),
    "first option": Form("{0}[0]", "answer the first of {0}", 0),
    "say": Form("{0}", "answer {0}", 0.5),
    "if": Form("", "", 1),
}

ANSWERS = ("remainder", "parity", "itself", "option", "nth", "first option", "say")


def is_literal(value: object) -> bool:
    return value is None or type(value) in (bool, int, str)


@cache
def cost(term: Term) -> float:
    if is_literal(term):
        return 0.0 if isinstance(term, str) else 0.5 if term in (0, 1, None) else 1.0
    operation, *arguments = term
    return FORMS[operation].cost + (0 if operation == "words" else sum(map(cost, arguments)))


def read(data: Any, depth: int = 0) -> Term:
    """The term that a saved result holds as nested lists."""
    if is_literal(data):
        return data
    if not (isinstance(data, list | tuple) and data and isinstance(data[0], str) and data[0] in FORMS):
        raise InputError(f"{brief(data)} is no part of a rule")
    operation, *arguments = data
    places = {*re.findall(r"{(\d)", FORMS[operation].code)}
    wanted = {"if": 3, "words": len(arguments)}.get(operation, len(places))
    is_private = operation in ("field", "fields") and not re.fullmatch(r"[^\W_]\w*", str(arguments[-1]))
    if len(arguments) != wanted or depth > _MOST_DEPTH or is_private:
        raise InputError(f"{brief(data)} is no part of a rule")
    return (operation, *(read(each, depth + 1) for each in arguments))


def subterms(term: Term) -> Iterator[Term]:
    yield term
    if not is_literal(term):
        for argument in term[1:]:
            yield from subterms(argument)


def sentence_of(rule: Term) -> str:
    """The rule in English."""
    sentences, whole = [], rule
    while rule[0] == "if":
        sentences.append(f"if {_words(rule[1])}, {_words(rule[2])}")
        rule = rule[3]
    sentences.append("otherwise, " * bool(sentences) + _words(rule))
    sentences += dict.fromkeys(filter(None, map(_aside, subterms(whole))))
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in sentences)


def _aside(term: Term) -> str | None:
    """How a fact is read as numbers, which would clutter the rule's own sentence."""
    if is_literal(term) or term[0] not in _ASIDES:
        return None
    if term[0] == "option" and term[2][0] in ("by remainder", "as themselves"):
        return None
    if term[0] in ("numbered", "number", "option") and term[2][0] != "words":
        return _ASIDES["option"]
    return _ASIDES[term[0]].format(*map(_words, term[1:]))


def _words(term: Term) -> str:
    if is_literal(term):
        return f"“{term}”" if isinstance(term, str) else str(term)
    operation, *arguments = term
    if term == ("say", None):
        return "pass"
    parts = [*map(_words, arguments)]
    if operation not in ("if", "not"):  # a condition that is used as a number, or a sum inside a term
        parts = [_enclosed(each, words, operation) for each, words in zip(arguments, parts, strict=True)]
    if operation == "if":
        return "then if {}, {}, and if not, {}".format(*parts)
    return FORMS[operation].words.format(*parts, all=", ".join(parts))


def _enclosed(term: Term, words: str, within: str) -> str:
    if is_literal(term) or FORMS[term[0]].kind != "infix" or term[0] in ("mean", "sum of both"):
        return words
    if term[0] in ("==", "was told", "any", "none"):
        return f"(1 if {words}, else 0)"
    is_chain = within in ANSWERS or (within in ("+", "-", "^") and term[0] in ("+", "-", "^"))
    return words if is_chain else f"({words})"

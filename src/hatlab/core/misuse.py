"""Calls of the warden that Python accepts, but that cannot mean what their author meant.

Examples are `pick` of a dict of odds, which would draw its keys evenly; a `shuffle` whose result is dropped;
and a `tell` to a misspelt player.
"""

import ast
import difflib
import dis
import linecache
import numbers
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FrameType

from hatlab.core.story import Player, Story
from hatlab.runtime.errors import InputError
from hatlab.runtime.usercode import place

_EVERYONE = {"all", "everyone", "everybody", "both", "team", "public", "players", "others", ""}
_MOST_COMPARED = 100


def holds_odds(options: object) -> bool:
    """Whether this is a dict whose values are numbers, or text such as "9/10" or "90%"."""
    values = options.values() if isinstance(options, Mapping) else ()
    return bool(values) and all(
        re.match(r"\s*\.?\d", each) if isinstance(each, str) else isinstance(each, numbers.Number)
        for each in values
    )


def result_is_dropped(method: str) -> bool:
    """Whether the call of this method, which is under way, is a whole statement."""
    frame: FrameType = sys._getframe(1)
    while frame.f_code.co_name == method and frame.f_back and _is_a_warden(frame):
        frame = frame.f_back
    return _pops_after(frame.f_code, frame.f_lasti)


def _is_a_warden(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("hatlab.")


@lru_cache(maxsize=256)
def _pops_after(code: CodeType, offset: int) -> bool:
    return next(step.opname for step in dis.get_instructions(code) if step.offset > offset) == "POP_TOP"


class Roster:
    """Who has been told something, and who has been asked, in all runs so far."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self.told, self.asked = set[Player](), set[Player]()
        self._checked = 0

    def check(self) -> None:
        """At the end of a run. A player may be told and not asked, unless the name is plainly misspelt."""
        if (size := len(self.told) + len(self.asked)) <= self._checked:
            return
        self._checked = size if size < _MOST_COMPARED else 2 * size  # which keeps the cost linear
        if not (unasked := self.told - self.asked) or not self.asked:
            return
        spellings = {_spelling(who): who for who in sorted(self.asked, key=repr)}
        code = getattr(self._story.function, "__code__", None)
        filename = code.co_filename if code else ""
        only_told, texts = _names_in("".join(linecache.getlines(filename)))
        if any(isinstance(who, str) and who not in texts for who in self.asked):
            only_told = {}  # names are computed, so the text does not show who can be asked
        for who in sorted(unasked, key=repr):
            meant = spellings.get(_spelling(who))
            if meant is None and who in only_told:
                meant = self._likely_meant(_spelling(who), spellings)
            if meant is not None:
                where = place(filename, only_told[who]) if who in only_told else self._story.place
                raise InputError(
                    f"{where}: the story tells {who!r}, who is never asked, and asks {meant!r}. These are "
                    "different players, so the fact reaches nobody. Spell each player one way, and tell "
                    "several by listing them"
                )

    def _likely_meant(self, spelling: str, spellings: dict[str, Player]) -> Player | None:
        near = difflib.get_close_matches(spelling, spellings, n=1, cutoff=0.7)
        near += [each for each in spellings if spelling in _EVERYONE or (each[2:] and each in spelling)]
        return spellings[near[0]] if near else None


def _spelling(who: Player) -> str:
    text = re.sub(r"[\s_]", "", str(who).casefold())
    return re.sub(r"^player(?=\d)", "", text)


@lru_cache(maxsize=8)
def _names_in(source: str) -> tuple[dict[Player, int], set[str]]:
    """The strings that stand only where `tell` takes its players, each with a line; and all the others."""
    told: dict[ast.AST, tuple[str, int]] = {}
    texts = set[str]()
    with suppress(SyntaxError, RecursionError, ValueError):
        for node in ast.walk(ast.parse(source)):  # which meets a call before its arguments
            match node:
                case ast.Call(ast.Attribute(attr="tell"), [who, *_]):
                    for one in who.elts if isinstance(who, ast.List | ast.Tuple | ast.Set) else [who]:
                        if isinstance(one, ast.Constant) and isinstance(one.value, str):
                            told[one] = one.value, one.lineno
                case ast.Constant(str(text)) if node not in told:
                    texts.add(text)
    return {name: line for name, line in told.values() if name not in texts}, texts

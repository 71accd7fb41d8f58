"""Where a part of a dialogue was written. Its mistakes often show only later, when the dialogue is run."""

import ast
import inspect
import linecache
from dataclasses import dataclass
from itertools import islice
from types import FrameType

from hatlab.runtime.errors import InputError
from hatlab.runtime.usercode import is_users, place


class PlacedError(InputError):
    """Its message names the line already."""


@dataclass(frozen=True)
class Origin:
    filename: str
    line: int


def users_frame() -> FrameType | None:
    """The innermost call in the user's own code."""
    frame = inspect.currentframe()
    while frame and not is_users(frame.f_code.co_filename):
        frame = frame.f_back
    return frame


def here() -> Origin | None:
    frame = users_frame()
    return Origin(frame.f_code.co_filename, frame.f_lineno) if frame else None


def placed(error: InputError, origin: Origin | None) -> InputError:
    """The error with this line, unless it has a nearer one."""
    if origin is None or isinstance(error, PlacedError):
        return error
    cause, *context = str(error).split("\n")
    source = linecache.getline(origin.filename, origin.line).strip()[:200]
    quoted = [f"    {source}"] if source else []
    return PlacedError("\n".join([f"{place(origin.filename, origin.line)}: {cause}", *quoted, *context]))


def entry_lines(frame: FrameType, entries: int) -> list[int]:
    """The line of each statement in the `Dialogue(...)` that the frame is calling.

    Where they are not written out as one list, each has the line of the call.
    """
    span = next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    try:
        nodes = list(ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))))
    except (SyntaxError, ValueError):
        nodes = []
    given = [
        argument
        for call in nodes
        if isinstance(call, ast.Call) and (call.end_lineno, call.end_col_offset) == (span[1], span[3])
        for argument in [*call.args[1:2], *(key.value for key in call.keywords if key.arg == "statements")]
    ]
    if given and isinstance(name := given[0], ast.Name):
        given = [
            node.value
            for node in nodes
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name.id
        ]
    match given:
        case [ast.List(parts) | ast.Tuple(parts)] if len(parts) == entries:
            if not any(isinstance(part, ast.Starred) for part in parts):
                return [part.lineno for part in parts]
    return [frame.f_lineno] * entries

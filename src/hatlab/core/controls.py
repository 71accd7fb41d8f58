"""Parameters as the page sets them. A request holds numbers and listed words, and so never a path."""

import contextlib
import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any, Literal, get_args, get_origin

from hatlab.core.references import Reference
from hatlab.core.strategy import parameters_of
from hatlab.render.words import in_words, listing
from hatlab.runtime.errors import InputError
from hatlab.runtime.versions import signature, without_aliases

_LARGEST = 10_000  # unless the default is larger
_NUMBER = re.compile(r"-?(\d{1,30}(/0*[1-9]\d{0,30})?|\d{0,30}\.\d{1,30})")

Kind = Literal["whole", "number", "numbers", "choice", "fixed"]


@dataclass(frozen=True)
class ParameterControl:
    """A parameter, with its default as it would be typed. A `fixed` one cannot be set from the page."""

    name: str
    kind: Kind
    default: str
    choices: list[str]


@dataclass(frozen=True)
class StrategyInfo:
    """`about` is the docstring of a user's function, which says more than its file's."""

    about: str
    parameters: list[ParameterControl]

    @classmethod
    def of(cls, function: Callable[..., Any], file: Reference) -> "StrategyInfo":
        is_written = file.suffix == ".py" and not file.built_in and inspect.isfunction(function)
        return cls((is_written and inspect.getdoc(function)) or "", controls_of(function))


def controls_of(function: Callable[..., Any]) -> list[ParameterControl]:
    controls = []
    for name, default in parameters_of(function).items():
        choices = _choices(function, name, default)
        text = "" if _is_unset(default) else in_words(default)
        controls.append(ParameterControl(name, "choice" if choices else _kind(default), text, [*choices]))
    return controls


def read_controls(function: Callable[..., Any], typed: Mapping[str, str]) -> dict[str, Any]:
    """A name that the function has lost since the link was made is passed over."""
    values = {}
    for name, default in parameters_of(function).items():
        if name in typed:
            values[name] = _read(name, typed[name].strip(), default, _choices(function, name, default))
        elif default is inspect.Parameter.empty:
            raise InputError(f"Give “{name}” a value.")
    return values


def _choices(function: Callable[..., Any], name: str, default: object) -> dict[str, Any]:
    annotation = signature(function).parameters[name].annotation
    if isinstance(annotation, str):
        with contextlib.suppress(Exception):  # it may name what only a type checker imports
            annotation = inspect.get_annotations(function, eval_str=True)[name]
    annotation = without_aliases(annotation)
    listed = get_args(annotation) if get_origin(annotation) is Literal else ()
    if isinstance(default, bool | Enum):
        listed = (False, True) if isinstance(default, bool) else tuple(type(default))
    return {in_words(each): each for each in listed}


def _is_unset(default: object) -> bool:
    return default is None or default is inspect.Parameter.empty


def _kind(default: object) -> Kind:
    if type(default) is int:
        return "whole"
    if type(default) in (list, tuple):
        return "numbers" if all(_kind(each) in ("whole", "number") for each in default) else "fixed"  # type: ignore[attr-defined]
    is_odds = type(default) is str and _NUMBER.fullmatch(default)
    return "number" if is_odds or _is_unset(default) or type(default) in (float, Fraction) else "fixed"


def _read(name: str, text: str, default: Any, choices: Mapping[str, Any]) -> Any:
    if choices:
        if text not in choices:
            raise InputError(f"“{name}” must be {listing([*choices], 'or')}.")
        return choices[text]
    if _kind(default) == "fixed":
        raise InputError(f"“{name}” can be changed only in its file.")
    if _kind(default) == "numbers":
        like = next((each for each in default if type(each) is not int), 0)
        return type(default)(_number(name, part, like) for part in text.replace(",", " ").split())
    return _number(name, text, default)


def _number(name: str, text: str, like: Any) -> Any:
    if not _NUMBER.fullmatch(text):
        raise InputError(f"“{name}” takes numbers, such as {'3' if type(like) is int else '3, 0.5 or 2/3'}.")
    number = Fraction(text)
    if type(like) is int and number.denominator != 1:
        raise InputError(f"“{name}” must be a whole number.")
    if abs(number) > (most := max(_LARGEST, abs(like) if type(like) in (int, float) else 0)):
        raise InputError(f"On this page, “{name}” is at most {most:,}. The command line takes more.")
    if _is_unset(like):
        return int(number) if number.denominator == 1 else number
    return type(like)(number)

"""The families' pages, and each one's requests with the options of the commands that they stand for."""

import pkgutil
from functools import cache
from typing import Annotated, Any

from pydantic import Field, create_model

from hatlab.commands.declaring import declared
from hatlab.commands.opening import FAMILIES
from hatlab.core.page import Page, Request, Whole


@cache
def pages() -> dict[str, Page]:
    """By the family's kind."""
    return {family.kind: pkgutil.resolve_name(family.page) for family in FAMILIES if family.page}


@cache
def routes() -> dict[str, type[Request]]:
    return {path: with_options(kind) for page in pages().values() for path, kind in page.routes.items()}


def with_options(kind: type[Request]) -> type[Request]:
    fields: dict[str, Any] = {}
    for argument in declared(kind.command).arguments if kind.command else ():
        name, default, typed = argument.parameter.name, argument.parameter.default, argument.over_http
        if typed and name not in kind.model_fields:
            typed = Whole if typed is int else typed
            described = Field(description=argument.option.help)
            fields[name] = Annotated[typed | None if default is None else typed, described], default
    model = create_model(kind.__name__, __base__=kind, __doc__=kind.__doc__, **fields)
    model.option_names = tuple(fields)
    return model

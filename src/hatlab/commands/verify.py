"""Does a saved result hold?"""

import os
import pkgutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from hatlab.commands import options as o
from hatlab.commands.declaring import Option, command
from hatlab.commands.opening import FAMILIES
from hatlab.runtime.errors import HatlabError, InputError, brief
from hatlab.runtime.files import FilePath, check_folder, keeping
from hatlab.runtime.workers import isolated
from hatlab.search.findings import Data
from hatlab.search.results import Verdict
from hatlab.search.running import ADVICE
from hatlab.search.saved import records


@command("verify")
def verify(
    file: Annotated[FilePath, Option("A file from solve --out or hat-number --out.", "FILE")],
    *,
    export: Annotated[
        FilePath | None, Option("Write a bundle there, which can be checked without hatlab.", "FOLDER")
    ] = None,
    time_limit: o.TimeLimit = None,
) -> Verdict:
    """Does this saved result hold?

    No solver is called, and no code from the file is run.
    """
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"verify takes the path of a file written with out=, not {brief(file)}")
    if export is not None:
        check_folder(export)
    return isolated(partial(_verify, file, export), time_limit=time_limit, advice=ADVICE)


def _verify(file: FilePath, export: FilePath | None) -> Verdict:
    from hatlab.games.solve.odds import covers_dice
    from hatlab.search.bundle.export import export_bundle  # NumPy is slow to import

    record = records.read_unchecked(file)
    homes = [family for family in FAMILIES if record.get("kind") in family.saved_kinds]
    if not homes:
        raise InputError(
            f"{file}: the file is damaged at kind: {brief(record.get('kind'))} is no kind of result"
        )
    check: Callable[[Data], Verdict] = pkgutil.resolve_name(homes[0].answers["verify"])
    try:
        verdict = check(record)
    except HatlabError as error:
        raise type(error)(f"{file}: {error}") from None
    if export is None or verdict.upper_verified is False:
        return verdict
    with keeping(verdict):
        if covers_dice(record.get("evidence")):
            raise InputError(f"{file}: no bundle can be written for strategies with dice")
        contents = pkgutil.resolve_name(homes[0].bundle)(record)
        return export_bundle(verdict, record, contents, Path(file), Path(export))

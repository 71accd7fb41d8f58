"""Reading files as people save them, and writing them whole or not at all."""

import math
import os
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import platformdirs

from hatlab.runtime import progress, signals
from hatlab.runtime.errors import HatlabError, InputError, brief
from hatlab.runtime.limits import Limit

FilePath = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def read_text(path: FilePath, most_bytes: Limit) -> str:
    """A file's text with plain newlines, from UTF-8, UTF-16 or Windows-1252."""
    import charset_normalizer  # it is slow to import

    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe, whose length shows only on reading
            data = b"" if size > most_bytes.most else file.read(size or most_bytes.most + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot read the file: {_cause(error)}") from None
    if max(size, len(data)) > most_bytes.most:
        refusal = most_bytes.passed()
        raise type(refusal)(f"{path}: {refusal}")
    # The library's guess at the language would turn some UTF-8 into Windows-1252, so only validity counts.
    valid = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    best = min(valid, key=lambda match: match.encoding == "cp1252", default=None)
    if best is None or "\0" in str(best):
        raise InputError(f"{path}: this is not a text file. Save it as UTF-8")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


class UnsavedError(InputError):
    """An answer was found and could not be written. It is in `result`."""

    result: Any


@contextmanager
def keeping(result: object) -> Iterator[None]:
    """Whatever stops the saving of an answer, the answer reaches the caller."""
    try:
        with progress.unstopped(), signals.saving():
            yield
    except (HatlabError, KeyboardInterrupt) as error:
        unsaved = UnsavedError(str(error) or "interrupted while saving")
        unsaved.result = result
        unsaved.add_note(f"This error's .result holds the answer:\n{result}")
        raise unsaved from None


def check_writable(path: FilePath) -> None:
    """Refuse a place to write before the work is done, not after. Only trying it tells."""
    target = _target(path)
    with _writing(path):
        _try_folder(target.parent)


def check_folder(path: FilePath) -> None:
    """The same for a folder to write in, which need not exist yet."""
    _check_is_path(path)
    with _writing(path):
        folder = Path(path).absolute()
        _try_folder(next(each for each in (folder, *folder.parents) if os.path.lexists(each)))


def same_file(one: FilePath, other: FilePath) -> bool:
    """Through links of either kind, and whether or not the file exists yet."""
    try:
        return Path(one).samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def has_content(path: FilePath) -> bool:
    return Path(path).is_file() and Path(path).stat().st_size > 0


def cache_folder() -> Path:
    """Made if need be. Raises `OSError`, or `RuntimeError` for a user with no home."""
    name = os.environ.get("HATLAB_CACHE") or platformdirs.user_cache_dir("hatlab", appauthor=False)
    folder = Path(name).expanduser()
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


@contextmanager
def write_whole(path: FilePath, like: FilePath | None = None) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once all of it is on disk. Outputs use `outputs.save`.

    It has the permissions of `like`, or else of the file that it replaces.
    """
    target = _target(path)
    draft = target.with_name(f".hatlab-{secrets.token_hex(6)}.part")
    try:
        with _writing(path):
            with draft.open("xb") as file:
                _copy_permissions(like or target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(model: FilePath, draft: Path) -> None:
    with suppress(OSError):  # there is no such file yet, or this disk has no permissions
        status = Path(model).stat()
        draft.chmod(stat.S_IMODE(status.st_mode))
        if hasattr(os, "chown"):
            os.chown(draft, -1, status.st_gid)
            os.chown(draft, status.st_uid, -1)  # only root may give a file away


def _target(path: FilePath) -> Path:
    _check_is_path(path)
    with _writing(path):
        try:
            if not stat.S_ISREG(Path(path).stat().st_mode):
                raise OSError("it is not an ordinary file")
            if not os.access(path, os.W_OK):
                raise OSError("the file is read-only")
        except FileNotFoundError:
            if not Path(path).parent.is_dir():
                raise InputError(
                    f"{path}: cannot write there: the folder {Path(path).parent} does not exist"
                ) from None
        return Path(path).resolve()


def _check_is_path(path: object) -> None:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"a place to write is given by its path, not by {brief(path)}")


def _try_folder(folder: Path) -> None:
    with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
        trial.write(b"0")  # a full disk still makes empty files


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write there: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()

"""Just-in-time compilation with Numba, cached on disk. A missing or damaged cache only costs time."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

from hatlab.runtime.files import cache_folder
from hatlab.runtime.versions import source_digest

CACHE_BYTES = 100 * 10**6
_OURS = ("protocol_*.py", "*/*.nb[ci]")


def compiled(signature: Any = None, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit`, with the machine code kept on disk where that is possible."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**options)(function)
        with suppress(OSError, RuntimeError):  # no folder can be written, or the function is in no file
            dispatcher._cache = _Cache(function)
        if signature is not None:
            dispatcher.compile(signature)
            dispatcher.disable_compile()
        return dispatcher

    return decorate


def trim_cache() -> None:
    """Keep the files last used that fit in `CACHE_BYTES`. The folder may hold other files, which stay."""
    files = []
    for path in [path for pattern in _OURS for path in cache_folder().glob(pattern)]:
        with suppress(OSError):  # another process is trimming too
            status = path.stat()
            files.append((max(status.st_atime, status.st_mtime), status.st_size, path))
    room = CACHE_BYTES
    for _, size, path in sorted(files, reverse=True):
        room -= size
        if room < 0:
            path.unlink(missing_ok=True)


class _Cache(FunctionCache):  # type: ignore[misc]
    """In `NUMBA_CACHE_DIR` if that is set, or else in our folder."""

    def __init__(self, function: Callable[..., Any]) -> None:
        chosen = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = chosen or str(cache_folder())
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = chosen  # the user's own functions are not ours to move
        # Numba watches only a function's own file, and not those of its callees and constants.
        name = f"{self._impl.filename_base}-{numba.__version__}-{source_digest()}"
        self._cache_file = IndexDataCacheFile(self.cache_path, name, self._impl.locator.get_source_stamp())

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # the disk is full, or the index is damaged and cannot be replaced
            super().save_overload(signature, result)
        with suppress(OSError, RuntimeError):
            trim_cache()

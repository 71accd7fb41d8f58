"""The places in which state can be kept. Each can be read, compared with a reading, and put back."""

import pickle
import random
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable
from types import CellType
from typing import Any

UNSET: Any = object()


class WatchedPlace(ABC):
    """`name` is the variable that leads to it. `first` is how it was found, and `last` as last accepted."""

    def __init__(self, name: str, holder: Any) -> None:
        self.name, self.holder = name, holder
        self.first = self.last = self.read()

    @abstractmethod
    def read(self) -> Any: ...

    def write(self, reading: Any) -> None:
        raise NotImplementedError

    @property
    def cost(self) -> int:
        """About how many items of a list could be compared in the time of `has_changed`."""
        return 10

    def has_changed(self) -> bool:
        return not is_same(self.read(), self.last)

    def additions(self) -> Iterable[object] | None:
        """The values that it has gained, or `None` if it has changed as no memo does."""
        return None


class Variable(WatchedPlace):
    """A global, a variable of a closure or an attribute: the `key` of a dict, a cell or an object."""

    def __init__(self, name: str, holder: Any, key: str) -> None:
        self._key = key
        super().__init__(name, holder)

    def read(self) -> Any:
        holder = self.holder
        if type(holder) is dict:
            return holder.get(self._key, UNSET)
        if isinstance(holder, type):
            return vars(holder).get(self._key, UNSET)
        try:
            return holder.cell_contents if type(holder) is CellType else getattr(holder, self._key)
        except (AttributeError, ValueError):
            return UNSET

    def write(self, reading: Any) -> None:
        holder = self.holder
        if reading is self.read():
            return
        if type(holder) is dict:
            holder.pop(self._key) if reading is UNSET else holder.update({self._key: reading})
        elif reading is UNSET:
            delattr(holder, self._key)
        else:
            setattr(holder, self._key, reading)

    def has_changed(self) -> bool:
        now = self.read()
        return now is not self.last and not (type(now) in (int, str, float) and is_same(now, self.last))

    def additions(self) -> Iterable[object] | None:
        return [self.read()] if self.last is None or self.last is UNSET else None


class Container(WatchedPlace):
    """A list, dict, set or deque. A shallow copy will do, because each item has its own place."""

    def __init__(self, name: str, holder: Any) -> None:
        self._kind: Any = next(kind for kind in (dict, list, set, deque) if isinstance(holder, kind))
        super().__init__(name, holder)

    def read(self) -> Any:
        return self._kind(dict.items(self.holder) if self._kind is dict else self.holder)

    def write(self, reading: Any) -> None:
        self.holder.clear()
        if self._kind is dict and type(self.holder) is not dict:  # a Counter's `update` would add
            for key, value in reading.items():
                self.holder[key] = value
        elif self._kind in (dict, set):
            self.holder.update(reading)
        else:
            self.holder.extend(reading)

    @property
    def cost(self) -> int:
        return 10 + len(self.last) * (1 if self._kind is list else 4)

    def has_changed(self) -> bool:
        try:
            return bool(self._kind.__ne__(self.holder, self.last))
        except Exception:  # an item has been replaced by one that cannot be compared, such as an array
            return True

    def additions(self) -> Iterable[object] | None:
        now, last = self.holder, self.last
        if self._kind is set:
            return now - last if now >= last else None
        if self._kind is not dict:
            now, last = dict(enumerate(now)), dict(enumerate(last))
        new = {key: value for key, value in now.items() if last.get(key, UNSET) is not value}
        is_kept = all(last.get(key) is None or is_same(last[key], value) for key, value in new.items())
        return new.values() if is_kept and now.keys() >= last.keys() else None


class Opaque(WatchedPlace):
    """An array, or an object of a library, known only by its bytes."""

    def read(self) -> Any:
        return pickle.dumps(self.holder)

    @property
    def cost(self) -> int:
        return 2000 + len(self.last) // 16


class Generator(WatchedPlace):
    """A random generator of `random` or of NumPy, or one of NumPy's bit generators."""

    def read(self) -> Any:
        holder = self.holder
        if isinstance(holder, random.Random):
            return holder.getstate()
        return pickle.dumps(holder.get_state(legacy=False) if hasattr(holder, "get_state") else holder.state)

    def write(self, reading: Any) -> None:
        holder = self.holder
        if isinstance(holder, random.Random):
            holder.setstate(reading)
        elif hasattr(holder, "set_state"):
            holder.set_state(pickle.loads(reading))
        else:
            holder.state = pickle.loads(reading)

    def scramble(self) -> None:
        seed = 2_718_281_828
        if hasattr(self.holder, "seed"):
            self.holder.seed(seed)
        else:
            self.holder.state = type(self.holder)(seed).state

    @property
    def cost(self) -> int:
        return 2000


def change_test(places: list[WatchedPlace]) -> Callable[[], bool]:
    """Whether any of them has changed. Plain containers are all compared in one step."""
    plain = [each for each in places if type(each) is Container and type(each.holder) in (list, dict, set)]
    others = [each.has_changed for each in {*places}.difference(plain)]
    live, saved = [each.holder for each in plain], [each.last for each in plain]

    def has_changed() -> bool:
        for test in others:
            if test():
                return True
        try:
            return live != saved
        except Exception:
            return True

    return has_changed


def is_same(one: Any, other: Any) -> bool:
    """Equality, which also serves for NaN, arrays, and objects that are equal only to themselves."""
    try:
        if one is other or one == other:
            return True
    except Exception:
        pass
    if type(one) is not type(other) or isinstance(one, int | str | bytes):
        return False
    if isinstance(one, dict):
        return is_same([*one.items()], [*other.items()])
    if isinstance(one, list | tuple):
        return len(one) == len(other) and all(map(is_same, one, other))
    try:
        return is_same(vars(one), vars(other)) if hasattr(one, "__dict__") else repr(one) == repr(other)
    except RecursionError:
        return False

"""A protocol's parameters: their defaults and ranges for a number of prisoners, and the values given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from hatlab.core import keys
from hatlab.runtime.errors import InputError, brief, unknown
from hatlab.runtime.state import Tape, watched
from hatlab.runtime.versions import signature

Bound = int | Callable[..., int] | None


@dataclass(frozen=True)
class ParamSpec:
    default: Any
    low: Bound
    high: Bound
    part: str | None


@dataclass(frozen=True)
class Parameter:
    """`low` and `high` bound a number, each number of a tuple, or the field `part` of each record."""

    name: str
    value: Any
    default: Any
    low: int | None
    high: int | None
    part: str | None

    @property
    def numbers(self) -> tuple[Any, ...]:
        """Those that the range applies to."""
        items = self.value if isinstance(self.value, tuple) else (self.value,)
        return tuple(getattr(item, self.part) if self.part else item for item in items)

    @property
    def tunable(self) -> bool:
        ranged = self.low is not None and self.high is not None and self.low < self.high
        return ranged and {type(number) for number in self.numbers} == {int}

    def with_numbers(self, numbers: tuple[int, ...]) -> Any:
        if not isinstance(self.value, tuple):
            return numbers[0]
        if not self.part:
            return numbers
        return tuple(item._replace(**{self.part: n}) for item, n in zip(self.value, numbers, strict=True))


def settle(specs: Mapping[str, ParamSpec], players: int, given: Mapping[str, Any]) -> dict[str, Parameter]:
    for name in given.keys() - specs.keys():
        raise unknown("parameter", name, specs)
    known: dict[str, Any] = {"players": players}
    settled = {}
    for name, spec in specs.items():
        default, low, high = (evaluate(each, known) for each in (spec.default, spec.low, spec.high))
        default = tuple(default) if isinstance(default, list) else default
        if name not in given and type(default) is int and callable(spec.high):
            default = min(default, high)  # a fixed default gives way in a small prison
        known[name] = _like(default, given.get(name, default), name)
        settled[name] = Parameter(name, known[name], default, low, high, spec.part)
        _check_range(settled[name])
    return settled


class ConstantTape(Tape):
    """Each process works a protocol's constants out for itself, so all must get the same."""

    noun = "a constant of the protocol"
    for_state = "It must depend on the number of players and the parameters alone"
    for_chance = "For chance, use self.roll(sides) in start or visit. For a fixed table, give a seed"


def evaluate(value: Any, known: Mapping[str, Any]) -> Any:
    """A value, or a function of those that are `known`, which it asks for by name."""
    if not callable(value):
        return value
    names = signature(value).parameters
    for name in names.keys() - known.keys():
        raise InputError(f"a default, bound or length may depend on {', '.join(known)}, but not on {name}")
    return watched(partial(value, **{name: known[name] for name in names}), ConstantTape)()


def as_data(value: Any) -> Any:
    """A parameter's value in a form that JSON can hold and `settle` takes back."""
    if hasattr(value, "_asdict"):
        return {name: as_data(item) for name, item in value._asdict().items()}
    return [as_data(item) for item in value] if isinstance(value, tuple) else value


def _like(model: Any, value: Any, name: str) -> Any:
    """`value` in the type of `model`."""
    if isinstance(model, bool):
        return keys.flag(name, value)
    if hasattr(model, "_fields"):
        if isinstance(value, Mapping) and set(value) == set(model._fields):
            value = [value[field] for field in model._fields]
        if not keys.is_list(value) or len(value := list(value)) != len(model):
            raise InputError(f"{name} must be [{', '.join(model._fields)}], not {brief(value)}")
        return type(model)(*map(_like, model, value, [f"{name}.{field}" for field in model._fields]))
    if isinstance(model, tuple):
        if not keys.is_list(value):
            raise InputError(
                f"{name} must be a list, such as {brief(as_data(model[:2]))}, not {brief(value)}"
            )
        return tuple(_like(model[0] if model else 0, item, f"{name}[{i}]") for i, item in enumerate(value))
    if type(model) is int and hasattr(value, "__index__") and not isinstance(value, bool):
        return value.__index__()
    if isinstance(value, type(model)) and type(model) is not int:
        return value
    if isinstance(model, float) and type(value) is int and abs(value) < 2**53:
        return float(value)
    wanted = {int: "a whole number", float: "a number", str: "a word"}.get(type(model), type(model).__name__)
    raise InputError(f"{name} must be {wanted}, not {brief(value)}")


def _check_range(parameter: Parameter) -> None:
    low, high = parameter.low, parameter.high
    for number in parameter.numbers:
        if not ((low is None or low <= number) and (high is None or number <= high)):
            span = f"at most {high:,}" if low is None else f"at least {low:,}"
            span = span if low is None or high is None else f"from {low:,} to {high:,}"
            what = f"the {parameter.part} in {parameter.name}" if parameter.part else parameter.name
            raise InputError(f"{what} is out of range: it must be {span}, not {brief(number)}")

"""A puzzle as the user gave it, and the rules that come of it once its parameters are set."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from hatlab.core import keys
from hatlab.core.family import Family, Maker
from hatlab.core.floats import like_default
from hatlab.core.references import Library, Reference, split_strategy
from hatlab.runtime.errors import InputError, brief, unknown
from hatlab.runtime.files import FilePath
from hatlab.runtime.usercode import load_module


@dataclass(frozen=True)
class Settings:
    """`-n`, `-k` and `--set`."""

    players: int | None = None
    colors: int | None = None
    params: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.params, Mapping | None):
            raise InputError(f"params must be a dict from names to values, not {brief(self.params)}")

    def or_colors(self, colors: int | None) -> "Settings":
        """With this number of colours, unless they are set already."""
        names = {keys.spelling(str(name).removeprefix("puzzle.")) for name in self.params or {}}
        is_set = self.colors is not None or names & {"colors", "colors_per_player"}
        return self if is_set else replace(self, colors=colors)


@dataclass(frozen=True)
class Puzzle:
    """`reference` is its file, if it has one, and `library` is where strategies are found by name."""

    name: str
    family: Family
    maker: Maker
    library: Library
    reference: Reference | None = None
    modules: dict[Path, ModuleType] = field(default_factory=dict)

    @property
    def parameters(self) -> Collection[str]:
        return self.maker.parameters

    @property
    def own_strategies(self) -> dict[str, Reference]:
        return self.library.strategies(self.name) if self.reference and self.reference.built_in else {}

    @property
    def general_strategies(self) -> dict[str, Reference]:
        """The built-in ones that suit any puzzle of its kind."""
        return self.library.strategies(self.family.kind)

    def sole_strategy(self) -> FilePath:
        """For a user who names none: the only built-in one, or the `guess` in the puzzle's own file."""
        names, file = [*self.own_strategies], self.reference
        if len(names) == 1:
            return names[0]
        if file and file.suffix == ".py" and hasattr(self.module(file), "guess"):
            return file.path
        choices = f": {', '.join(names)}, or a file of your own" if names else ", such as mine.py"
        raise InputError(f"name a STRATEGY for {self.name}{choices}")

    def find_strategy(self, strategy: FilePath) -> Reference:
        """Its file, whatever parameters follow its name."""
        bare = split_strategy(strategy)[0] if isinstance(strategy, str) else strategy
        return self.library.find_strategy(bare, self.own_strategies | self.general_strategies)

    def settle(
        self, settings: Settings, strategy_parameters: Collection[str] = ()
    ) -> tuple[Any, dict[str, Any]]:
        """The rules under these settings, and those of the settings that are the strategy's."""
        own, theirs = _share_out(settings.params or {}, self.parameters, strategy_parameters)
        for key, value in (("players", settings.players), ("colors", settings.colors)):
            if value is not None:
                if key not in self.parameters:
                    raise InputError(f"{self.name} has no number of {key} to set")
                if own.setdefault(key, value) != value:
                    raise InputError(f"{key} is set twice, to {value} and to {own[key]}")
        if isinstance(defaults := self.parameters, Mapping):
            own = {name: like_default(name, value, defaults[name]) for name, value in own.items()}
        return self.maker.make(**own), theirs

    def module(self, reference: Reference) -> ModuleType:
        """A file, run once even if it holds both the puzzle and the strategy."""
        path = reference.path.resolve()
        if path not in self.modules:
            self.modules[path] = load_module(reference.path)
        return self.modules[path]


def _share_out(
    params: Mapping[str, Any], of_puzzle: Collection[str], of_strategy: Collection[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    known = {"puzzle": of_puzzle, "strategy": of_strategy}
    shares: dict[str, dict[str, Any]] = {"puzzle": {}, "strategy": {}}
    for typed, value in params.items():
        prefix, _, name = str(typed).rpartition(".")
        owners = {
            owner: spelt
            for owner, names in known.items()
            if prefix in ("", owner) and (spelt := name if name in names else keys.spelling(name)) in names
        }
        if not owners:
            choices = known.get(prefix, [*of_strategy, *of_puzzle])
            raise unknown("parameter", typed, choices)
        if len(owners) > 1:
            raise InputError(
                f"the puzzle and the strategy both have {name}: say puzzle.{name} or strategy.{name}"
            )
        [(owner, spelt)] = owners.items()
        shares[owner][spelt] = value
    return shares["puzzle"], shares["strategy"]

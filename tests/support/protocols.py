"""Light-bulb protocols for tests, and the commands without a worker process round them."""

import itertools
import textwrap

import hatlab
from hatlab.commands.dispatch import answer
from hatlab.commands.opening import open_puzzle
from hatlab.rooms.opening import find_class
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.protocol import Protocol
from hatlab.runtime.usercode import remember_source

_cells = itertools.count()


def written(body, before=""):
    """A subclass of Prisoner with this body, whose source is only in memory, as a notebook's is."""
    source = (
        f"{textwrap.dedent(before)}\nclass Mine(Prisoner):\n{textwrap.indent(textwrap.dedent(body), '    ')}"
    )
    name = f"<cell {next(_cells)}>"
    remember_source(name, source.splitlines(keepends=True))
    names = {key: getattr(hatlab, key) for key in ("DECLARE", "Array", "Calendar", "Param", "Prisoner")}
    names["__name__"] = "__main__"
    exec(compile(source, name, "exec"), names)
    return names["Mine"]


def counter(extra, head=""):
    """The collector, with `head` in its class and `extra` at the start of each visit."""
    return written(
        f"""
        {head}
        leads: bool = False
        count: int = 0
        def start(self, index, players): self.leads = index == 0
        def visit(self, light, day, players):
            {extra}
            if self.leads:
                self.count += light
                return DECLARE if self.count == players - 1 else False
            if light or self.count: return light
            self.count = 1
            return True
        """,
        """
        def is_late(day):
            try: return day > 50
            except BaseException: return False
        """,
    )


def built_in(name):
    return find_class(open_puzzle("bulb"), name)[1]


def ready(protocol, players, **params):
    return Protocol(built_in(protocol) if isinstance(protocol, str) else protocol, Prison(players), params)


def ask(command, protocol, players=100, params=None, **options):
    options["strategies" if command == "compare" else "strategy"] = protocol
    return answer(command, "bulb", players=players, params=params, **options)

"""The best protocol in words."""

from hatlab.render.blocks import Block, NestedList, Paragraph, Span
from hatlab.render.words import count, listing
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.solve.results import BestProtocol
from hatlab.rooms.solve.tables import ProtocolTable
from hatlab.rooms.solve.tidying import meanings
from hatlab.rooms.words import room_in_words
from hatlab.search.words import describe_bounds, where_the_rest_is

_MOST_RULES = 60


def describe(result: BestProtocol) -> list[Block]:
    headline, *bounds = describe_bounds(result, subject_of(result))
    if not (rival := result.estimate):
        return [headline, *bounds, *_protocol(result)]
    error = f" ± {rival.stderr:.2g} (one standard error)" if rival.stderr else ""
    news = (
        f"The built-in {rival.protocol} is proved safe too, and takes about {rival.mean:,.1f}{error}. "
        f"That is an estimate, from {rival.trials:,} fresh trials with --seed {rival.seed}. "
        "It is the protocol that --out FILE.py writes."
    )
    return [headline, Paragraph(Span(news, "doubt")), *bounds]


def subject_of(result: BestProtocol) -> str:
    return f"With {room_in_words(result.players, result.light, result.room)}, the least mean number of days"


def _protocol(result: BestProtocol) -> list[Block]:
    table, prison = result.table, result.prison
    rules = sum(len(stage.rules) for stage in table.stages)
    if rules > _MOST_RULES:
        size = f"{count(table.memories, 'memory', 'memories')} and {count(len(table.stages), 'stage')}"
        return [
            Paragraph(f"The protocol has {size}, with {rules:,} rules in all."),
            where_the_rest_is(result.saved_in, "To read them, give --out FILE.py."),
        ]
    names = {memory: f"memory {memory} ({meaning})" for memory, meaning in meanings(prison, table).items()}
    blocks: list[Block] = [Paragraph(f"{_starts(table)} A visitor to whom no rule applies changes nothing.")]
    for number, stage in enumerate(table.stages):
        sentences = [
            NestedList(_sentence(prison, names, memory, light, move))
            for (memory, light), move in sorted(stage.rules.items())
        ]
        blocks += [NestedList(Span(table.when(number), "strong"), sentences)] * bool(sentences)
    return blocks


def _starts(table: ProtocolTable) -> str:
    usual = max(table.starts[::-1], key=table.starts.count)
    own = [f"prisoner {who} with memory {each}" for who, each in enumerate(table.starts) if each != usual]
    return f"Everyone starts with memory {usual}{', but ' * bool(own)}{listing(own)}."


def _sentence(
    prison: Prison, names: dict[int, str], memory: int, light: int, move: tuple[int, int] | None
) -> str:
    found = f"With {names.get(memory, f'memory {memory}')} and the {_setting(prison, light)}"
    if move is None:
        return f"{found}, declare."
    leave = f"turn it {'on' if move[1] else 'off'}" if prison.switches == 1 else f"set them to {move[1]}"
    take = f"take {names.get(move[0], f'memory {move[0]}')}"
    return f"{found}, {listing([leave] * (move[1] != light) + [take] * (move[0] != memory))}."


def _setting(prison: Prison, light: int) -> str:
    return f"light {'on' if light else 'off'}" if prison.switches == 1 else f"switches at {light}"

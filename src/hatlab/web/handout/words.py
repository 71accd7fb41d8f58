"""What `export` wrote, in words."""

from hatlab.render.blocks import Block, Paragraph, Span
from hatlab.render.words import listing
from hatlab.web.handout.export import Exported


def describe(result: Exported) -> list[Block]:
    playing = f", with {listing(result.strategies)}" if result.strategies else ""
    wrote = [Span("Wrote "), Span(result.path, "strong"), Span(f" ({result.bytes // 1000:,} kB){playing}.")]
    return [
        Paragraph([*wrote, Span(" It opens in a browser, with no server and no network.")]),
        *(Paragraph(Span(note, "quiet")) for note in result.notes),
    ]

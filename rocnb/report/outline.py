"""Sections of blocks, with their figures and tables numbered alike for the notebook, HTML and Word."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rocnb.report.blocks import Block, Figure, Paragraph, Table

ANSWER, METHODS, DETAIL = "Answer", "Methods", "Methods in detail"
PARTICIPANTS = "Participants"
REFERENCES, CHECKLIST = "References", "Reporting checklist"
RESERVED = (ANSWER, METHODS, DETAIL, REFERENCES, CHECKLIST)

Sections = Mapping[str, Sequence[Block]]
Numbered = dict[str, list[tuple[str, Block]]]


def numbered(sections: Sections) -> Numbered:
    """Each block with its label: "Figure 2", "Table S1", or for a paragraph the labels that follow it."""
    counts: Counter[str] = Counter()
    result = {}
    for title, blocks in sections.items():
        labels = [""] * len(blocks)
        following: dict[int, list[str]] = {}  # by the position of a paragraph of text
        for position, block in enumerate(blocks):
            if isinstance(block, Paragraph) and block.kind == "text":
                following[position] = []
            elif isinstance(block, Figure | Table):
                series = type(block).__name__ + (" S" if block.fold else " ")
                counts[series] += 1
                labels[position] = f"{series}{counts[series]}"
                if following:
                    following[max(following)].append(labels[position])
        for position, cited in following.items():
            main = [label for label in cited if " S" not in label]
            # The supplement is cited for want of anything in the main text, or of a table there.
            tables = [label for label in cited if label.startswith("Table")]
            extra = tables[:1] if set(tables).isdisjoint(main) else []
            labels[position] = _ranges(
                main + extra if main else cited if blocks[position].fold else cited[:2]
            )
        result[title] = list(zip(labels, blocks, strict=True))
    return result


def _ranges(labels: Sequence[str]) -> str:
    """ "Figure 1, Tables S2–S4". Those of one kind that follow a paragraph are consecutive."""
    kinds: dict[str, list[str]] = {}
    for label in labels:
        kinds.setdefault(label.rstrip("0123456789"), []).append(label.split()[1])
    return ", ".join(
        f"{kind.split()[0]} {first}"
        if not rest
        else f"{kind.split()[0]}s {first}{'–' if rest[1:] else ' and '}{rest[-1]}"
        for kind, (first, *rest) in kinds.items()
    )


def part(content: Numbered, *, supplement: bool) -> Numbered:
    """The main text, or the supplement, in the order in which a paper prints it."""
    order = {ANSWER: -2, METHODS: -1, DETAIL: -1, CHECKLIST: 1, REFERENCES: 2}
    titles = sorted(content, key=lambda title: order.get(title, 0))
    found = {title: [pair for pair in content[title] if pair[1].fold == supplement] for title in titles}
    return {title: pairs for title, pairs in found.items() if pairs}


def in_print_order(sections: Sections) -> Iterator[Block]:
    for supplement in (False, True):
        for pairs in part(numbered(sections), supplement=supplement).values():
            yield from (block for _, block in pairs)

"""A document's text and the passages in it."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from claimdesk.errors import BadInput
from claimdesk.language.sentences import Span


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of text in which no passage begins or ends. `passage` is the one that it belongs to, if any."""

    start: int
    text: str
    passage: Span | None


def runs(text: str, passages: Sequence[Span]) -> Iterator[Run]:
    """The whole text. Where passages overlap, the one that began last is on top, and then the shorter."""
    to_come = sorted(passages, key=lambda span: (span[0], -span[1]), reverse=True)
    begun: list[Span] = []
    for start, end in pairwise(sorted({0, len(text), *(edge for span in passages for edge in span)})):
        while to_come and to_come[-1][0] <= start:
            begun.append(to_come.pop())
        while begun and begun[-1][1] <= start:
            begun.pop()
        yield Run(start, text[start:end], begun[-1] if begun else None)


def locate(passage: str, text: str, near: int) -> Span:
    """Where a passage is in the text. Of several places, the one with about `near` characters before it.

    Browsers rewrite white space, so it counts for nothing here, in `near` too.
    """
    wanted, packed = "".join(passage.split()), "".join(text.split())
    if not wanted:
        raise BadInput("Select a passage of the document first.")
    found = {packed.find(wanted, near), packed.rfind(wanted, 0, near + len(wanted))} - {-1}
    if not found:
        raise BadInput("That passage is not in the document. Add it as it stands, and then reword the claim.")
    start = min(found, key=lambda at: abs(at - near))
    offsets = array("L", (at for at, character in enumerate(text) if not character.isspace()))
    return offsets[start], offsets[start + len(wanted) - 1] + 1

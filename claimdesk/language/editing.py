"""A text with parts replaced, which still knows where its passages were in the original."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from claimdesk.language.sentences import Span


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class Edited:
    """`edits` must be in order, and must not overlap.

    >>> edited = Edited("Lon-\\ndon is big", [Edit(3, 5, "")])
    >>> edited.text, edited.source((0, 6))
    ('London is big', (0, 8))
    """

    def __init__(self, original: str, edits: Iterable[Edit] = ()) -> None:
        # Where each run of kept characters starts in the new text, and its span in the original.
        self._starts: list[int] = []
        self._sources: list[Span] = []
        pieces, length, done = [], 0, 0
        for start, end, replacement in (*edits, Edit(len(original), len(original), "")):
            self._starts.append(length)
            self._sources.append((done, start))
            pieces += [original[done:start], replacement]
            length += start - done + len(replacement)
            done = end
        self.text = "".join(pieces)

    def source(self, span: Span) -> Span:
        """The place in the original of a span of `text`."""
        start, end = span
        return self._offset(start, run_of=start), self._offset(end, run_of=max(end - 1, start))

    def within(self, source: Span) -> Span:
        """The span of `text` that is left of a span of the original."""
        start, end = map(self._new_offset, source)
        return start, end

    def _new_offset(self, offset: int) -> int:
        run = bisect_right(self._sources, offset, key=lambda source: source[0]) - 1
        first, last = self._sources[run]
        return self._starts[run] + min(offset, last) - first

    def _offset(self, offset: int, run_of: int) -> int:
        run = bisect_right(self._starts, run_of) - 1
        first, last = self._sources[run]
        return min(first + offset - self._starts[run], last)

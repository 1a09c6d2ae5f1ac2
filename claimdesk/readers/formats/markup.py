"""The text of a fragment of HTML, as posts and feed entries hold it. Quoted lines begin with "> "."""

import re
from html import unescape
from html.parser import HTMLParser

_BLOCKS = frozenset("p div li blockquote pre tr figcaption h1 h2 h3 h4 h5 h6".split())
_UNSEEN = ("script", "style")
_GAP = re.compile(r"[\n ]{2,}")


def fragment_text(html: str) -> str:
    parser = _Text()
    parser.feed(html)
    # What is left is text, or markup that never ends. `close` would search it again from each "<".
    parser.handle_data(unescape(parser.rawdata))
    return _GAP.sub(lambda gap: "\n" * min(gap[0].count("\n"), 2) or gap[0], "".join(parser.parts)).strip()


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen = False
        self._quotations = 0
        self._line_has_words = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen = tag in _UNSEEN
        self._quotations += tag == "blockquote"
        self._part_with("\n\n" if tag in _BLOCKS else {"br": "\n", "td": " "}.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        self._quotations -= tag == "blockquote" and self._quotations > 0
        self._part_with("\n\n" if tag in _BLOCKS else "")

    def _part_with(self, gap: str) -> None:
        self.parts.append(gap)
        self._line_has_words &= "\n" not in gap

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        words = re.sub(r"[ \t\r\n]+", " ", data)
        if words.strip() and not self._line_has_words:
            words = f"> {words.lstrip()}" if self._quotations else words
            self._line_has_words = True
        self.parts.append(words)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers take `<![...` for a comment. The base class raises."""
        return self.parse_bogus_comment(i)

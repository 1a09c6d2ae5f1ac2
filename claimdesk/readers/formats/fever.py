"""FEVER's wiki-pages: tokenised, numbered sentences, with brackets spelt out."""

import re
import unicodedata

from claimdesk.readers.formats.mediawiki import page_url
from claimdesk.readers.rows import Row

_SPELT_OUT = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "-COLON-": ":"}
_MARK = re.compile("|".join(_SPELT_OUT))
_TOKENISER_SPACE = re.compile(r" (?=[,.;:!?%)\]}](?: |$)|'s\b|n't\b|'')|(?<=[(\[{$]) |(?<=``) ")
_NUMBERED = re.compile(r"^(\d{1,4})\t([^\t\n]*)", re.MULTILINE)


def matches(row: Row) -> bool:
    return "title" not in row.fields and "id" in row.fields and isinstance(row.fields.get("lines"), str)


def title(page_id: str) -> str:
    return unicodedata.normalize("NFC", _restored(page_id).replace("_", " "))


def as_page(row: Row) -> Row | None:
    """Sentences keep FEVER's numbers as their positions. None for its many empty pages."""
    numbered = {int(number): _sentence(text) for number, text in _NUMBERED.findall(row.fields["lines"]) if text.strip()}
    if not numbered or not row.id:
        return None
    name = title(str(row.id))
    sentences = [numbered.get(number, "") for number in range(max(numbered) + 1)]
    url = page_url("https://en.wikipedia.org/wiki/", name)
    return Row(row.line, {"id": row.id, "title": name, "sentences": sentences, "url": url, "lead": len(sentences)})


def _restored(text: str) -> str:
    return _MARK.sub(lambda mark: _SPELT_OUT[mark[0]], text)


def _sentence(tokens: str) -> str:
    return _TOKENISER_SPACE.sub("", _restored(tokens)).replace("``", '"').replace("''", '"').replace(" -- ", " – ")

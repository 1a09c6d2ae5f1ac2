"""The paper's non-claims: the sentences without a citation, on Wikipedia pages that only trusted users can edit."""

import re
from collections.abc import Iterator

from claimdesk.readers.files import InputFile
from claimdesk.readers.formats import mediawiki, wikitext

MIN_WORDS = 4

_CITED = "\ue002"
# A request for a citation marks a claim as surely as a citation does.
_CITATION = re.compile(
    wikitext.REFERENCE + r"|\{\{\s*(?:sfn|harv|cite |r\||citation needed|cn\b|fact\b)[^{}]*\}\}", re.IGNORECASE
)
_AFTER_FULL_STOP = re.compile(rf"""([.!?]["'”)]*)(?: ?(?:{_CITED}|\{{\{{[^{{}}]*\}}\}}))+""")
# Any {{pp}} template but those that guard only against moves. {{pp-pc}} is pending changes.
_PROTECTION_TEMPLATE = re.compile(
    r"\{\{\s*pp(?!-move)(?:-[\w-]+)?\s*(?:\}\}|\|(?![^{}]*action\s*=\s*move))", re.IGNORECASE
)
# Semi-protection, extended confirmed protection and full protection.
EDIT_LEVELS = ("autoconfirmed", "extendedconfirmed", "sysop")
_RESTRICTION = re.compile(rf"(?:^|edit=)(?:{'|'.join(EDIT_LEVELS)})")


def is_protected(markup: str, restrictions: str) -> bool:
    return bool(_RESTRICTION.search(restrictions) or _PROTECTION_TEMPLATE.search(markup))


def pages_in_dump(source: InputFile, *, protected_only: bool) -> Iterator[str]:
    with source.open() as stream:
        for _, page in mediawiki.main_pages(stream):
            markup, restrictions = mediawiki.markup_of(page), page.findtext("{*}restrictions", "")
            if page.find("{*}redirect") is None and (not protected_only or is_protected(markup, restrictions)):
                yield markup


def uncited_sentences(markup: str) -> list[str]:
    """Whole sentences only: no headings or list items."""
    marked = _AFTER_FULL_STOP.sub(lambda m: _CITED + m[1] if _CITED in m[0] else m[0], _CITATION.sub(_CITED, markup))
    prose = re.sub(r"^[*#:;].*", "", marked, flags=re.MULTILINE)
    return [
        sentence
        for sentence in wikitext.sentences(prose)[0]
        if _CITED not in sentence and sentence.endswith(".") and sentence.count(" ") + 1 >= MIN_WORDS
    ]

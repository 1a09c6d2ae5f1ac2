"""Wikipedia's CirrusSearch dumps: JSON Lines in which an action comes before each page."""

import re

from claimdesk.language.sentences import split_sentences
from claimdesk.readers.formats import wikitext
from claimdesk.readers.formats.citations import without_citations, without_marks
from claimdesk.readers.formats.mediawiki import page_url
from claimdesk.readers.rows import Row, dig, listed
from claimdesk.records.languages import ENGLISH, KNOWN

# A shorter ending could be found by chance anywhere in an article.
MIN_ENDING_CHARACTERS = 15

_DISAMBIGUATION = re.compile(
    r"Template:(?:Disambig|Dmbox$)|(?:All (?:article )?)?[Dd]isambiguation(?: pages)?$"
    r"|(?:\w+:)?(?:Desambiguación|Desambiguação|Homonymie|Begriffsklärung)$"
)


def matches(row: Row) -> bool:
    fields = row.fields
    return fields.keys() == {"index"} or ("namespace" in fields and ("opening_text" in fields or "redirect" in fields))


def as_page(row: Row) -> Row | None:
    """None for an action, and for a page that is not an article."""
    fields, title, text = row.fields, row.first(["title"]), row.first(["text"])
    if fields.get("namespace") != 0 or not title or not text or _is_disambiguation(row):
        return None
    wiki, opening = row.first(["wiki"]) or "", row.first(["opening_text"])
    edition = wiki.removesuffix("wiki")
    site = f"https://{edition}.wikipedia.org/wiki/" if wiki.endswith("wiki") else None
    language = edition if edition in KNOWN else ENGLISH
    prose = _prose(text, dig(fields, "source_text") or "")
    redirects = listed(fields.get("redirect"))
    page = {
        "id": fields.get("page_id"),
        "title": title,
        "text": prose,
        "url": site and page_url(site, title),
        "date": fields.get("timestamp"),
        "language": edition,
        "lead": len(split_sentences(without_marks(opening)[: len(prose)], language)) if opening else None,
        "aliases": [other["title"] for other in redirects if other.get("namespace") == 0 and dig(other, "title")],
    }
    return Row(row.line, page)


def _is_disambiguation(row: Row) -> bool:
    names = (name for kind in ("template", "category") for name in dig(row.fields, kind, of=list) or ())
    return any(_DISAMBIGUATION.match(str(name)) for name in names)


def _prose(text: str, markup: str) -> str:
    """The markup, where a record has it, shows where the prose ends even if the citations are written freehand."""
    text = without_citations(without_marks(text))
    ending = "".join(wikitext.last_section(markup)[-1:])
    if len(ending) >= MIN_ENDING_CHARACTERS and (start := text.rfind(ending)) >= 0:
        return text[: start + len(ending)]
    return text

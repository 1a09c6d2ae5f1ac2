"""Wikipedia's CirrusSearch dumps: JSON Lines in which an action comes before each page."""

from claimdesk.language.sentences import split_sentences
from claimdesk.readers.formats.mediawiki import page_url
from claimdesk.readers.rows import Row

_DISAMBIGUATION = ("Template:Disambiguation", "Template:Dmbox")


def matches(row: Row) -> bool:
    fields = row.fields
    return fields.keys() == {"index"} or ("namespace" in fields and ("opening_text" in fields or "redirect" in fields))


def as_page(row: Row) -> Row | None:
    """None for an action, and for a page that is not an article."""
    fields, title = row.fields, row.first(["title"])
    if fields.get("namespace") != 0 or not title or not row.first(["text"]):
        return None
    if any(name in _DISAMBIGUATION for name in fields.get("template") or ()):
        return None
    wiki, opening = row.first(["wiki"]) or "", row.first(["opening_text"])
    site = f"https://{wiki.removesuffix('wiki')}.wikipedia.org/wiki/" if wiki.endswith("wiki") else None
    redirects = (other for other in fields.get("redirect") or () if isinstance(other, dict))
    page = {
        "id": fields.get("page_id"),
        "title": title,
        "text": fields["text"],
        "url": site and page_url(site, title),
        "lead": len(split_sentences(opening)) if opening else None,
        "aliases": [other["title"] for other in redirects if other.get("namespace") == 0 and "title" in other],
    }
    return Row(row.line, page)

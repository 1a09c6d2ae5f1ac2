"""Rows as published fact-checks: ClaimReview, Google's Fact Check API, or plain columns."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.readers.files import InputFile
from claimdesk.readers.reading import read
from claimdesk.readers.rows import Rejected, Row, TextField, dig, listed, named_fields
from claimdesk.readers.times import read_time
from claimdesk.records.documents import FactCheck
from claimdesk.text import canonical, storable

# A review may quote a whole paragraph.
MAX_CHARACTERS = 10_000
MAX_DEPTH = 10

_CLAIM = TextField(
    ("claim", "claim_reviewed", "claim_review_claim_reviewed", "text"), ("statement", "claim_text", "quote")
)
# Plain names, then ClaimReview's own as tables flatten them, such as "reviewRating.alternateName" and ClaimsKG's.
_TITLE = ("title", "headline", "claim_review_title", "claim_review_headline", "extra_title")
_URL = ("url", "link", "review_url", "claim_review_url")
_RATING = (
    *("rating", "textual_rating", "verdict", "ruling", "label"),
    *("alternate_name", "alternative_name", "rating_alternate_name", "review_rating_alternate_name"),
    *("review_rating_name", "review_rating", "claim_review_textual_rating"),
)
_RATING_VALUE = ("rating_value", "rating_rating_value", "review_rating_rating_value")
_BEST_RATING = ("best_rating", "rating_best_rating", "review_rating_best_rating")
_PUBLISHER = (
    *("publisher", "organization", "organisation", "author"),
    *("publisher_name", "author_name", "claim_review_author_name", "claim_review_publisher_name"),
)
# Not ClaimsKG's "creativeWork_author_name", which for some desks is the journalist who wrote the review.
_CLAIMANT = ("claimant", "speaker", "item_reviewed_author_name", "item_reviewed_author")
_DATE = (
    *("date", "review_date", "date_published", "published", "published_at"),
    *("claim_review_date_published", "claim_review_review_date"),
)
# Where JSON-LD, Data Commons and Google keep their reviews.
_HOLDERS = ("@graph", "dataFeedElement", "item", "mainEntity", "claims")


def read_factchecks(file: InputFile) -> Iterator[FactCheck | Rejected]:
    return read(file, _factcheck, _CLAIM, plain="lines", unpack=_unpack)


def factchecks_in_page(markup: bytes | str, url: str | None) -> list[FactCheck]:
    """The ClaimReview in a page's JSON-LD. One that names no address has the page's."""
    from trafilatura.utils import load_html

    if (b"claimReviewed" if isinstance(markup, bytes) else "claimReviewed") not in markup:  # type: ignore[operator]
        return []
    page = load_html(markup if isinstance(markup, bytes) else f"<html><body>{markup}</body></html>")
    scripts = [] if page is None else page.xpath("//script[@type='application/ld+json']/text()")
    return [replace(found, url=found.url or url) for script in scripts for found in factchecks_in_json(script)]


def factchecks_in_json(written: bytes | str) -> list[FactCheck]:
    """A stranger's JSON-LD, in which whatever is no readable ClaimReview is passed over."""
    try:
        values = listed(json.loads(written, strict=False))  # publishers leave line breaks in their strings
    except (ValueError, RecursionError):
        return []
    found = []
    for row in (row for value in values for row in _unpack(value, _CLAIM, depth=1)):
        with suppress(BadInput):
            if "claim_reviewed" in row.fields:
                found.append(_factcheck(replace(row, line=1), _CLAIM))
    return found


def _factcheck(row: Row, text_field: TextField) -> FactCheck:
    if row.line is None:
        raise BadInput("Fact-checks are read from ClaimReview, Google's responses, JSON Lines, CSV or xlsx.")
    claim, title = row.text(text_field), row.first(_TITLE)
    if not claim.strip():
        raise BadInput("Its claim is empty.")
    if (size := len(claim) + len(title or "")) > MAX_CHARACTERS:
        raise BadInput(f"Its claim and title have {size:,} characters and the limit is {MAX_CHARACTERS:,}.")
    written = row.first(_DATE)
    time = read_time(written) if written else None
    return FactCheck(
        canonical(storable(claim)),
        id=None if row.id is None else str(row.id),
        title=title and canonical(title),
        url=row.first(_URL),
        rating=_rating(row),
        publisher=row.first(_PUBLISHER),
        claimant=row.first(_CLAIMANT),
        date=time.date().isoformat() if time else written,
    )


def _rating(row: Row) -> str | None:
    value, best = row.first(_RATING_VALUE), row.first(_BEST_RATING)
    return row.first(_RATING) or (f"{value} of {best}" if value and best else None)


def _unpack(value: dict[str, Any], text_field: TextField, depth: int = 0) -> Iterator[Row]:
    holders = [name for name in _HOLDERS if isinstance(value.get(name), dict | list)]
    if value.keys() <= {"nextPageToken"}:  # Google's answer when nothing matches
        return
    if "claimReviewed" in value or "ClaimReview" in str(value.get("@type")):
        flat = {name: held for name, held in named_fields(value).items() if name != "id"}
        yield Row(None, flat | {name: held for name, held in _claim_review(value).items() if held is not None})
    elif "claimReview" in value:
        yield from (Row(None, _google_review(value, review)) for review in listed(value["claimReview"]))
    elif holders and depth < MAX_DEPTH and ("@type" in value or not text_field.is_filled_in(value)):
        for inner in (inner for name in holders for inner in listed(value[name])):
            yield from _unpack(inner, text_field, depth + 1)
    elif not (depth and "@type" in value):  # a graph describes the page and its publisher too
        yield Row(None, named_fields(value))


def _claim_review(review: dict[str, Any]) -> dict[str, Any]:
    rating = next(iter(listed(review.get("reviewRating"))), {})
    return {
        "claim": review.get("claimReviewed"),
        "title": review.get("headline") or review.get("name"),
        "url": review.get("url"),
        "rating": rating.get("alternateName") or rating.get("name"),
        "rating_value": rating.get("ratingValue"),
        "best_rating": rating.get("bestRating"),
        "publisher": _name(review.get("author")) or _name(review.get("publisher")),
        "claimant": next((_name(item.get("author")) for item in listed(review.get("itemReviewed"))), None),
        "date": review.get("datePublished"),
    }


def _google_review(claim: dict[str, Any], review: dict[str, Any]) -> dict[str, Any]:
    publisher = dig(review, "publisher", "name") or dig(review, "publisher", "site")
    return named_fields(review) | {
        "claim": claim.get("text"),
        "claimant": claim.get("claimant"),
        "publisher": publisher,
    }


def _name(party: Any) -> Any:
    """A person or organisation comes as a string, an object or a list of either."""
    return dig(party) or dig(party, "name") or dig(party, 0) or dig(party, 0, "name")

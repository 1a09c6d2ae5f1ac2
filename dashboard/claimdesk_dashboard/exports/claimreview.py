"""A published review as schema.org's ClaimReview."""

from typing import Any

import orjson

from claimdesk_db.reports.publications import Publication


def json_ld(published: Publication, desk_url: str) -> bytes:
    """Safe to paste into a page's script element."""
    review = published.review
    document = _filled(
        "ClaimReview",
        url=review.url or f"{desk_url.rstrip('/')}/claims/{published.claim_id}",
        claimReviewed=published.claim,
        author=_filled("Organization", name=published.publisher),
        datePublished=published.published_on,
        dateModified=published.modified_on,
        reviewRating=_filled("Rating", alternateName=review.rating),
        reviewBody=review.rationale,
        itemReviewed=_filled(
            "Claim",
            author=published.claimant and _filled("Person", name=published.claimant),
            datePublished=published.claimed_on,
            appearance=[_filled("CreativeWork", url=link) for link in published.links],
        ),
        citation=[_filled("CreativeWork", name=c["title"], text=c["text"], url=c["url"]) for c in review.evidence],
        correction=[_filled("CorrectionComment", text=note, datePublished=day) for day, note in published.corrections],
    )
    return orjson.dumps(document | {"@context": "https://schema.org"}).replace(b"<", b"\\u003c")


def _filled(type: str, **properties: Any) -> dict[str, Any]:
    return {"@type": type, **{name: value for name, value in properties.items() if value}}

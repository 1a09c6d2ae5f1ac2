"""A published review as schema.org's ClaimReview."""

from typing import Any

import orjson

from claimdesk_db.desk.claims import ClaimantKind
from claimdesk_db.reports.publications import Publication

_TYPES = {ClaimantKind.PERSON: "Person", ClaimantKind.ORGANISATION: "Organization"}


def address(published: Publication, public_url: str | None) -> str | None:
    """Where readers find the review: in the desk's article, or else on its public page."""
    return published.review.url or (public_url and f"{public_url.rstrip('/')}/reviews/{published.claim_id}")


def json_ld(published: Publication, public_url: str | None) -> bytes:
    """Safe to paste into a page's script element. `public_url` is the desk's, if its reviews have public pages."""
    review = published.review
    document = _filled(
        "ClaimReview",
        url=address(published, public_url),
        claimReviewed=published.claim,
        author=_filled("Organization", name=published.publisher),
        datePublished=published.published_on,
        dateModified=published.modified_on,
        reviewRating=_filled("Rating", alternateName=review.rating),
        reviewBody=review.rationale,
        itemReviewed=_filled(
            "Claim",
            author=review.claimant_kind and _filled(_TYPES[review.claimant_kind], name=review.claimant),
            datePublished=review.claim_date,
            firstAppearance=review.first_appearance and _filled("CreativeWork", url=review.first_appearance),
            appearance=[_filled("CreativeWork", url=link) for link in review.links],
        ),
        citation=[_filled("CreativeWork", name=c.title, text=c.text, url=c.url) for c in review.evidence],
        correction=[_filled("CorrectionComment", text=note, datePublished=day) for day, note in published.corrections],
    )
    return orjson.dumps(document | {"@context": "https://schema.org"}).replace(b"<", b"\\u003c")


def _filled(type: str, **properties: Any) -> dict[str, Any]:
    return {"@type": type, **{name: value for name, value in properties.items() if value}}

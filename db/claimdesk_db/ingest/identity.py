"""When two documents, or two claims, are the same. Stored keys rest on this, so a change needs a migration."""

from dataclasses import replace
from datetime import UTC
from hashlib import blake2b

import orjson

from claimdesk.language.wording import comparable
from claimdesk.records.claims import DetectedClaim
from claimdesk.records.documents import Document, FactCheck
from claimdesk.text import canonical, document_text, storable


def _hash(*parts: str | None) -> str:
    return blake2b(orjson.dumps(parts), digest_size=16).hexdigest()


def as_stored(given: Document) -> Document:
    id, author, url, written = (
        text and storable(text) for text in (given.id, given.author, given.url, given.written_time)
    )
    return replace(given, text=document_text(given.text), id=id, author=author, url=url, written_time=written)


def digest(document: Document) -> str:
    """Tells one revision from another. The file that it came in, and how that spaced it, play no part."""
    time = document.time.astimezone(UTC).isoformat() if document.time else document.written_time
    return _hash("row", document.id, document.author, time, document.url, canonical(document.text))


def platform_key(platform: str, id: str) -> str:
    return _hash("platform", platform, id)


def document_key(document: Document, digest: str) -> str:
    """A platform's id outlives an edit. A file's id means nothing outside that file."""
    return platform_key(document.platform, document.id) if document.platform and document.id else digest


def factcheck_key(factcheck: FactCheck) -> str:
    """One article may rate several claims. A new rating or title replaces the old."""
    return _hash("factcheck", factcheck.url or factcheck.id or factcheck.publisher, canonical(factcheck.claim))


def own_factcheck_key(claim_id: int) -> str:
    return _hash("own factcheck", str(claim_id))


def claim_key(claim: DetectedClaim, document_key: str) -> str:
    """A claim that needs context belongs to one speaker in one document."""
    owner = (document_key, claim.claimant) if claim.needs_context else ()
    return _hash("wording", comparable(claim.text), *owner)

"""Who first made a claim, when and where. It is only a suggestion: a review names nobody unless a person chose to."""

import re
from dataclasses import dataclass
from datetime import UTC, date

from sqlalchemy import Connection

from claimdesk.records.claims import Stance
from claimdesk.text import is_web_address
from claimdesk_db.desk import claims

# The earliest is sought among the first to arrive, so that a viral claim's page stays quick.
APPEARANCES_READ = 500
LINKS_OFFERED = 20

# A phone number, an account's key or a pronoun.
_NO_NAME = re.compile(r"[\W\d_]*|did:.*|i|we|you|he|she|it|they", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Attribution:
    """`links` are the addresses of the assertions, the earliest first."""

    claimant: str | None = None
    claim_date: date | None = None
    first_appearance: str | None = None
    links: tuple[str, ...] = ()


def suggest(connection: Connection, claim_id: int) -> Attribution:
    """From the earliest assertion that still stands at its source. To deny or question a claim is not to make it."""
    seen = claims.appearances(connection, claim_id, APPEARANCES_READ, margin=0)
    made = [one for one in seen if one.stance == Stance.ASSERTS and one.current and not (one.deleted or one.hidden)]
    if not made:
        return Attribution()
    made.sort(key=lambda one: one.time or one.received_at)
    first = made[0]
    name = first.claimant or first.author or ""
    links = dict.fromkeys(one.url for one in made if is_web_address(one.url))
    return Attribution(
        claimant=None if _NO_NAME.fullmatch(name) else name,
        # A report's date is not the date of what it quotes.
        claim_date=first.time.astimezone(UTC).date() if first.time and not first.quotation else None,
        first_appearance=first.url if first.url in links else None,
        links=tuple(links)[:LINKS_OFFERED],
    )

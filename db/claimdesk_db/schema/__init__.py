"""The tables and their migrations. A change to a table needs a migration; a test compares the two."""

# Tables refer to each other by name, so all are defined as soon as one is imported.
from claimdesk_db.schema import (
    accounts,
    alerts,
    claims,
    documents,
    jobs,
    matches,
    readings,
    research,
    reviews,
    stories,
    verdicts,
)
from claimdesk_db.schema.columns import metadata

__all__ = [
    "accounts",
    "alerts",
    "claims",
    "documents",
    "jobs",
    "matches",
    "metadata",
    "readings",
    "research",
    "reviews",
    "stories",
    "verdicts",
]

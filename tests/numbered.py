"""Claims whose order in the queue is plain to see."""

from claimdesk_db.stories import summaries
from support import claims_of, query


def numbered_claims(database, count):
    """Claim n has the id n and reads "Claim n.", and the highest ranks first."""
    for n in range(1, count + 1):
        claims_of(database, f"Claim {n}.")


def change(database, sql, **parameters):
    """Change claims by hand, and bring their stories up to date."""
    query(database, sql, **parameters)
    with database.transaction() as connection:
        summaries.refresh(connection, (id for (id,) in query(database, "SELECT id FROM story")))

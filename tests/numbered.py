"""Claims whose order in the queue is plain to see."""

from support import claims_of


def numbered_claims(database, count):
    """Claim n has the id n and reads "Claim n.", and the highest ranks first."""
    for n in range(1, count + 1):
        claims_of(database, f"Claim {n}.")

"""The appearances that reviews cite, which are all that erasure spares.

A review cites the posts that it links to, and its claim's first appearance if that came before the review.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from claimdesk_db.bulk import insert_all, one_of
from claimdesk_db.ingest import appearance_counts
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.reviews import review


def among(connection: Connection, revision_ids: Collection[int]) -> dict[int, set[int]]:
    """The claims for which each of these revisions is cited, if it is."""
    cited = (
        select(appearance.c.revision_id, appearance.c.claim_id)
        .join_from(appearance, revision)
        .join(claim, claim.c.id == appearance.c.claim_id)
        .where(one_of(appearance.c.revision_id, revision_ids))
    )
    linked = or_(revision.c.url == review.c.first_appearance, revision.c.url == func.any(review.c.links))
    first = (revision.c.received_at <= review.c.created_at) & (revision.c.id == _first_revision(review.c.claim_id))
    citing = select(review.c.id).where(review.c.claim_id.in_([claim.c.id, claim.c.repeat_of]), linked | first)
    found = defaultdict(set)
    for revision_id, claim_id in connection.execute(cited.where(citing.exists())):
        found[revision_id].add(claim_id)
    return dict(found)


def cut_down(connection: Connection, revision_id: int, claim_ids: Collection[int]) -> None:
    """Leave of a revision's text only the words of these claims, one appearance a line."""
    whole = connection.execute(select(revision.c.text).where(revision.c.id == revision_id)).scalar_one()
    stored = [column for column in appearance.c if column.computed is None]
    taken = connection.execute(delete(appearance).where(appearance.c.revision_id == revision_id).returning(*stored))
    text, moved = "", []
    for place in sorted((place for place in taken if place.claim_id in claim_ids), key=lambda place: place.start):
        words = whole[place.start : place.end]
        values = {str(name): value for name, value in place._asdict().items()}
        moved.append(values | {"start": len(text), "end": len(text) + len(words), "quotation": None})
        text += f"{words}\n"
    cut = update(revision).where(revision.c.id == revision_id).values(text=text.removesuffix("\n"), cues=None)
    connection.execute(cut)
    connection.execute(insert_all(appearance, moved))


def _first_revision(claim_id: ColumnElement[int]) -> ColumnElement[int]:
    """Of a claim and its repeats. Each has its own minimum, which the index gives at once."""
    members = func.unnest(appearance_counts.family(claim_id)).table_valued("id").render_derived()
    own = appearance.alias()
    earliest = select(func.min(own.c.revision_id)).where(own.c.claim_id == members.c.id).correlate(members)
    return select(func.min(earliest.scalar_subquery())).select_from(members).correlate_except(members).scalar_subquery()

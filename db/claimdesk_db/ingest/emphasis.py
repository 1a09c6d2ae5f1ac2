"""What editors stress in the queue: the weight of each topic, and the speakers that they watch.

Both are copied onto the stories, so that one index gives the queue's order.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, delete, exists, func, insert, or_, select, union, update

from claimdesk.errors import BadInput
from claimdesk.records.claims import Topic
from claimdesk.text import canonical, storable
from claimdesk_db.bulk import locked, one_of
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.schema.claims import USUAL_WEIGHT, appearance, claim, topic_weight, watched_speaker
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.stories import story
from claimdesk_db.stories import summaries
from claimdesk_db.stories.facets import Facet

MAX_WEIGHT = 2.0
MAX_SPEAKERS = 500
MAX_NAME_CHARACTERS = 100
_LOCK = func.hashtext("claimdesk emphasis")


def topic_weights(connection: Connection) -> dict[Topic, float]:
    chosen: dict[str, float] = dict(connection.execute(select(topic_weight)).all())
    return {topic: chosen.get(topic, USUAL_WEIGHT) for topic in Topic}


def watched_speakers(connection: Connection) -> list[str]:
    return list(connection.scalars(select(watched_speaker.c.name).order_by(watched_speaker.c.name)))


def weigh_topics(connection: Connection, weights: Mapping[Topic, float]) -> None:
    """Set these topics' weights, and rank their stories anew. A weight multiplies a claim's priority."""
    if not all(0 <= weight <= MAX_WEIGHT for weight in weights.values()):
        raise BadInput(f"A topic's weight is a number from 0 to {MAX_WEIGHT:g}.")
    lock(connection)
    before = topic_weights(connection)
    connection.execute(delete(topic_weight).where(one_of(topic_weight.c.topic, weights)))
    if weights:
        connection.execute(insert(topic_weight), [{"topic": topic, "weight": weights[topic]} for topic in weights])
    reweighed = [Facet.TOPIC.of(topic) for topic in weights if weights[topic] != before[topic]]
    summaries.refresh(connection, connection.scalars(select(story.c.id).where(story.c.facets.bool_op("&&")(reweighed))))


def watch(connection: Connection, names: Iterable[str]) -> None:
    """Replace the list of watched speakers, and rank their stories anew."""
    wanted = {name for written in names if (name := canonical(storable(written)))}
    if len(wanted) > MAX_SPEAKERS or any(len(name) > MAX_NAME_CHARACTERS for name in wanted):
        raise BadInput(f"The list may have {MAX_SPEAKERS} speakers, each of up to {MAX_NAME_CHARACTERS} characters.")
    lock(connection)
    connection.execute(delete(watched_speaker))
    if wanted:
        connection.execute(insert(watched_speaker), [{"name": name} for name in wanted])
    watched = set(connection.scalars(_claims_of(is_watched())))
    marked = set(connection.scalars(select(claim.c.id).where(claim.c.watched)))
    _set_watched(connection, one_of(claim.c.id, watched ^ marked), watched=one_of(claim.c.id, watched))


def said_by(name: str) -> ColumnElement[bool]:
    """Whether an appearance has this claimant."""
    return _is_speaker(canonical(storable(name)))


def lock(connection: Connection) -> None:
    """Keep other editors' changes, and new claims, out until this transaction ends."""
    connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))


def hold(connection: Connection) -> None:
    """Keep editors' changes out until this transaction ends, or they would miss the claims that it adds."""
    connection.execute(select(func.pg_advisory_xact_lock_shared(_LOCK)))


def mark_watched(connection: Connection, revision_ids: Collection[int]) -> None:
    """Mark the claims that watched speakers make in these revisions."""
    if revision_ids and watched_speakers(connection):
        theirs = _claims_of(one_of(appearance.c.revision_id, revision_ids) & is_watched())
        _set_watched(connection, claim.c.id.in_(theirs) & ~claim.c.watched, watched=True)


def _claims_of(appearances: ColumnElement[bool]) -> Any:
    """The ids of the claims with such a current appearance, and of the claims that they repeat."""
    made = claim.alias()
    found = select(made.c.id).select_from(appearance.join(revision).join(made)).where(appearances, is_current)
    return union(found, found.with_only_columns(made.c.repeat_of).where(made.c.repeat_of.is_not(None)))


def is_watched() -> ColumnElement[bool]:
    """Whether an appearance's claimant is watched."""
    return exists().where(_is_speaker(watched_speaker.c.name)).correlate(appearance)


def _is_speaker(name: Any) -> ColumnElement[bool]:
    """One name ends with the other, so "Mara Quill" finds "Quill" and "Senator Mara Quill", and not "Tom Quill"."""
    claimant, wanted = (func.concat(" ", func.lower(func.ltrim(one, "@"))) for one in (appearance.c.claimant, name))
    return and_(
        appearance.c.surname == func.substring(wanted, "[^ @]*$"),
        or_(func.right(claimant, func.length(wanted)) == wanted, func.right(wanted, func.length(claimant)) == claimant),
    )


def _set_watched(connection: Connection, which: ColumnElement[bool], watched: ColumnElement[bool] | bool) -> None:
    """A new rank is no news to the programs that follow a claim's changes."""
    marking = update(claim).where(locked(claim.c.id, which)).values(changed=claim.c.changed, watched=watched)
    summaries.refresh_for(connection, connection.scalars(marking.returning(claim.c.id)).all())

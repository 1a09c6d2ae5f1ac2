"""The alerts that stories make as they grow. However often and why a story qualifies, each reader gets one."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, func, select

from claimdesk_db.accounts import users
from claimdesk_db.alerts import watches
from claimdesk_db.alerts.kinds import Kind
from claimdesk_db.alerts.outbox import announce
from claimdesk_db.alerts.watches import Watch
from claimdesk_db.bulk import one_of
from claimdesk_db.desk.filters import Filters
from claimdesk_db.schema.alerts import alert
from claimdesk_db.schema.reviews import event
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.stories import listing, news
from claimdesk_db.stories.listing import StoredStory
from claimdesk_db.stories.repetitions import Repetition

# For each watch, and for rising stories. Nobody reads more, and a wide filter on a live stream would make thousands.
MAX_PER_HOUR = 20
# A rumour that comes back after this long is news again.
QUIET = timedelta(weeks=1)

_OF_STORIES = (Kind.MATCHED, Kind.RISING, Kind.REPEATED)
_THIS_HOUR = alert.c.created_at > func.now() - timedelta(hours=1)
_LATELY = alert.c.created_at > func.now() - QUIET


def announce_news(connection: Connection, span: range) -> None:
    """Of the stories that changed in this span of transactions."""
    # The searches come first, since people who make an alert wait for this transaction once it has made one.
    matches = [(watch, _new_matches(connection, watch, span)) for watch in watches.followed(connection)]
    rising, repeated = news.rising_fast(connection, span), news.repeating_false(connection, span)
    everyone = [user.id for user in users.everyone(connection)]
    # The reasons that say most come first.
    _announce_repetitions(connection, everyone, repeated)
    _announce_rising(connection, everyone, rising)
    for watch, story_ids in matches:
        if story_ids:
            _announce_matches(connection, watch, story_ids)


def _new_matches(connection: Connection, watch: Watch, span: range) -> list[int]:
    its_own = alert.c.watch_id == watch.id
    if _count(connection, its_own, _THIS_HOUR, alert.c.kind == Kind.OVERFLOWED):
        return []
    return _untold(connection, news.matching(connection, Filters.from_arguments(watch.arguments), span), its_own)


def _announce_matches(connection: Connection, watch: Watch, story_ids: Sequence[int]) -> None:
    room = _room(connection, alert.c.watch_id == watch.id)
    for story in listing.some(connection, story_ids[:room]):
        _announce(connection, story, Kind.MATCHED, [watch.desk_user_id], {"watch": watch.name}, watch)
    if len(story_ids) > room:
        details = {"watch": watch.name, "limit": MAX_PER_HOUR, "query": watch.query}
        announce(connection, Kind.OVERFLOWED, [watch.desk_user_id], details, watch=watch)


def _announce_rising(connection: Connection, user_ids: Sequence[int], story_ids: Sequence[int]) -> None:
    """One that finds no room is named again for as long as it rises."""
    of_rising = alert.c.kind == Kind.RISING
    if rising := _untold(connection, story_ids, of_rising, _LATELY):
        for story in listing.some(connection, rising[: _room(connection, of_rising)]):
            _announce(connection, story, Kind.RISING, user_ids, {"recent_authors": story.recent_authors})


def _announce_repetitions(connection: Connection, user_ids: Sequence[int], repetitions: Sequence[Repetition]) -> None:
    repeated = {one.story_id: one for one in repetitions}
    for story in listing.some(connection, _untold(connection, list(repeated), alert.c.kind == Kind.REPEATED, _LATELY)):
        found = repeated[story.id]
        details = {"reviewed_claim_id": found.reviewed_id, "rating": found.factcheck.rating}
        _announce(connection, story, Kind.REPEATED, user_ids, details)


def _announce(
    connection: Connection,
    story: StoredStory,
    kind: Kind,
    user_ids: Sequence[int],
    details: dict[str, Any],
    watch: Watch | None = None,
) -> None:
    """To those who have not heard of this story lately. Once a person has acted on it, as by rating it, it is news."""
    acted_since = exists().where(event.c.id == story.version, event.c.created_at > alert.c.created_at)
    its_alerts = select(alert.c.id).join(story_claim, story_claim.c.claim_id == alert.c.claim_id)
    lately = its_alerts.where(story_claim.c.story_id == story.id, alert.c.kind.in_(_OF_STORIES), _LATELY, ~acted_since)
    earlier = connection.scalars(lately).all()
    announce(connection, kind, user_ids, details | {"story_id": story.id}, story.lead.id, watch, earlier)


def _untold(connection: Connection, story_ids: Sequence[int], *such_alerts: ColumnElement[bool]) -> list[int]:
    """Those stories of whose claims none has had such an alert. Going by claims, that holds when stories are merged."""
    if not story_ids:
        return []
    with_alerts = select(story_claim.c.story_id).join(alert, alert.c.claim_id == story_claim.c.claim_id)
    told = set(connection.scalars(with_alerts.where(one_of(story_claim.c.story_id, story_ids), *such_alerts)))
    return [id for id in story_ids if id not in told]


def _room(connection: Connection, such_alerts: ColumnElement[bool]) -> int:
    return max(MAX_PER_HOUR - _count(connection, such_alerts, _THIS_HOUR), 0)


def _count(connection: Connection, *such_alerts: ColumnElement[bool]) -> int:
    return connection.execute(select(func.count()).select_from(alert).where(*such_alerts)).scalar_one()

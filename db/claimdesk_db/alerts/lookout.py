"""Looking, every few seconds, for what no person did and someone should hear of."""

from datetime import timedelta

from sqlalchemy import Connection, delete, func, or_, select, update

from claimdesk_db.alerts import stopped_sources, story_alerts
from claimdesk_db.reports.changes import SETTLED
from claimdesk_db.schema.alerts import alert, lookout

BETWEEN_LOOKS = timedelta(seconds=4)
KEPT = timedelta(days=90)


def look(connection: Connection) -> bool:
    """Return False at once if another worker is looking, or has just looked."""
    is_time = or_(lookout.c.looked_at.is_(None), lookout.c.looked_at <= func.now() - BETWEEN_LOOKS)
    turn = select(lookout, func.now().label("now"), SETTLED.label("settled")).where(is_time)
    if not (last := connection.execute(turn.with_for_update(skip_locked=True)).first()):
        return False
    # The first look has no mark, and after a restore the mark may be another server's.
    if span := range(last.mark or last.settled, last.settled):
        story_alerts.announce_news(connection, span)
    was_off = last.looked_at and last.now - last.looked_at >= stopped_sources.PATIENCE
    known = stopped_sources.after_a_break(last.sources) if was_off else last.sources
    stopped = stopped_sources.announce_new(connection, known, last.now)
    connection.execute(update(lookout).values(mark=last.settled, looked_at=last.now, sources=stopped))
    connection.execute(delete(alert).where(alert.c.created_at < last.now - KEPT))
    return True

"""People split and merge stories, and say which wordings deny the others. The machine moves no claim after them."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, func, select

from claimdesk.errors import BadInput
from claimdesk_db.accounts.users import User
from claimdesk_db.desk import history, triage
from claimdesk_db.desk.history import Kind
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.stories import listing, membership


def split(connection: Connection, id: int, claim_ids: Collection[int], user: User, version: int | None = None) -> int:
    """Move these wordings to a new story, and return its id. Those that were dismissed are open again there."""
    stored = triage.locked_story(connection, id, version)
    moving = _with_copies(connection, id, claim_ids)
    if len(moving) == stored.claims:
        raise BadInput("Leave at least one wording in this story. A marked repeat goes with its original.")
    # Stories are numbered like the claims that begin them, so this number is no other story's.
    new_id: int = connection.execute(select(func.nextval(func.pg_get_serial_sequence("claim", "id")))).scalar_one()
    membership.move(connection, moving, new_id)
    triage.restore(connection, moving, user)
    (rest,) = listing.some(connection, [id])
    history.record(connection, {*claim_ids, rest.lead.id}, user, Kind.SPLIT, story=id, other=new_id)
    return new_id


def merge(connection: Connection, id: int, versions: Mapping[int, int | None], user: User) -> None:
    """Merge stories into story `id`. `versions` names them all. The claims that stand for them are taken to agree."""
    if not versions.keys() - {id}:
        raise BadInput("It takes two stories to merge.")
    membership.lock_claims_in(connection, versions)
    stories = {one: triage.locked_story(connection, one, version) for one, version in versions.items()}
    kept = stories.pop(id).lead
    membership.move(connection, [kept.id], id)  # so that the machine does not place it elsewhere
    for other in stories.values():
        opposite = story_claim.c.opposite if kept.opposite == other.lead.opposite else ~story_claim.c.opposite
        membership.move(connection, membership.claims_in(connection, [other.id]), id, opposite=opposite)
        history.record(connection, [kept.id, other.lead.id], user, Kind.MERGED, story=id, other=other.id)


def turn(connection: Connection, id: int, claim_ids: Collection[int], user: User, version: int | None = None) -> None:
    """Show these wordings as opposites if they were not, and as agreeing if they were."""
    triage.locked_story(connection, id, version)
    membership.move(connection, _with_copies(connection, id, claim_ids), id, opposite=~story_claim.c.opposite)
    history.record(connection, claim_ids, user, Kind.TURNED)


def _with_copies(connection: Connection, id: int, claim_ids: Collection[int]) -> list[int]:
    """These claims of a story, with the reposts, repeats and originals that go wherever they go."""
    if not claim_ids:
        raise BadInput("Select a wording first.")
    root = func.coalesce(claim.c.repeat_of, claim.c.id)
    members = select(claim.c.id, root, story_claim.c.repost_key).join(story_claim).where(story_claim.c.story_id == id)
    rows = connection.execute(members).all()
    if absent := set(claim_ids).difference(row.id for row in rows):
        raise ChangedMeanwhile(f"Nothing was done, because claim {min(absent)} is not in this story now.")
    chosen = set(claim_ids)
    found: set[int] = set()
    while chosen != found:
        found = chosen
        ties = {tie for claim_id, *own in rows if claim_id in found for tie in own if tie}
        chosen = {claim_id for claim_id, *own in rows if not ties.isdisjoint(own)}
    return sorted(found)

"""The ranked queue: the best stories that pass some filters, and the claims in them.

The planner's guesses about words and facets are too often wrong by a thousand times, so each step's way is chosen here.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from sqlalchemy import ARRAY, ColumnElement, Connection, Text, and_, exists, func, literal, select, true

from claimdesk_db.bulk import one_of
from claimdesk_db.desk import search
from claimdesk_db.desk.filters import Filters
from claimdesk_db.ingest import emphasis
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.stories import RANK_ORIGIN, story, story_claim
from claimdesk_db.stories import facets

# Common filters fill a page from the top of the queue. This many stories are tried for each one that is wanted.
TRIED_FOR_EACH = 50
# Otherwise an index finds all that pass, and up to this many are sorted. With more, the way down the ranks goes on.
MAX_SORTED = 30_000

Conditions = tuple[ColumnElement[bool], ...]

_BEST_FIRST = (story.c.rank.desc(), story.c.id.desc())


@dataclass(frozen=True, slots=True)
class Selection:
    """Filters as conditions.

    The index of ranks answers `bounds` by itself. One claim of a story must pass all of `searched`, which have
    indexes of their own, and all of `tested`.
    """

    facets: list[str]
    bounds: Conditions = ()
    searched: Conditions = ()
    tested: Conditions = ()

    @classmethod
    def of_stories(cls, connection: Connection, filters: Filters) -> Self:
        searched, bounds = [], []
        if filters.words:
            searched.append(search.matching(filters.words))
        if filters.claimant:
            searched.append(one_of(claim.c.id, emphasis.said_by(connection, filters.claimant)))
        if filters.within:
            since = datetime.now(UTC) - filters.within
            # A rank is at least its recency, so the way down the ranks can end early.
            bounds += [story.c.seen_at > since, story.c.rank >= (since - RANK_ORIGIN) / timedelta(days=1)]
        return cls(filters.story_facets, tuple(bounds), tuple(searched))

    @classmethod
    def of_claims(cls, connection: Connection, filters: Filters) -> Self:
        """Each claim must pass the filters by itself."""
        tested = [_includes(facets.of_claim(), filters.claim_facets)] if filters.claim_facets else []
        if filters.within:
            tested.append(claim.c.seen_at > datetime.now(UTC) - filters.within)
        return replace(cls.of_stories(connection, filters), facets=filters.claim_facets, tested=tuple(tested))

    def bounded(self, *bounds: ColumnElement[bool]) -> Self:
        return replace(self, bounds=(*self.bounds, *bounds))

    def testing(self, *tested: ColumnElement[bool]) -> Self:
        return replace(self, tested=(*self.tested, *tested))

    def passes(self, stories: Any = story) -> ColumnElement[bool]:
        """All but the bounds, as one condition on `stories`."""
        passing = _includes(stories.c.facets, self.facets) if self.facets else true()
        if not (self.searched or self.tested):
            return passing
        own = select(claim.c.id).join(story_claim).where(story_claim.c.story_id == stories.c.id)
        # The offset keeps this a test of each story in turn, and not a join.
        return passing & exists(own.where(*self.searched, *self.tested).correlate(stories).offset(0))


def best(connection: Connection, selection: Selection, limit: int) -> list[int]:
    """The ids of the highest ranked of these stories."""
    ids = _best_at_the_top(connection, selection, limit)
    if ids is None:
        ids = _best_of_few(connection, selection, limit)
    if ids is None:
        _plan(connection, without=("seqscan", "bitmapscan", "sort"))
        passing = select(story.c.id).where(*selection.bounds, selection.passes())
        ids = list(connection.scalars(passing.order_by(*_BEST_FIRST).limit(limit)))
    _plan(connection, without=())
    return ids


def best_claims(connection: Connection, selection: Selection, limit: int) -> list[int]:
    """The ids of these claims, story by story."""
    stories = best(connection, selection, limit)
    theirs = select(story_claim.c.story_id, claim.c.id).join_from(story_claim, claim)
    found = connection.execute(
        theirs.where(one_of(story_claim.c.story_id, stories), *selection.searched, *selection.tested)
    )
    places = {id: place for place, id in enumerate(stories)}
    return [id for _, id in sorted((places[story_id], id) for story_id, id in found)[:limit]]


def some(connection: Connection, selection: Selection, limit: int | None = None) -> list[int]:
    """The ids of these stories, or of any `limit` of them, best first. For a selection whose bounds leave few."""
    bounded = select(*story.c["id", "rank", "facets"]).where(*selection.bounds).offset(0).subquery()
    found = connection.execute(select(*bounded.c["rank", "id"]).where(selection.passes(bounded)).limit(limit))
    return [id for _, id in sorted(found, reverse=True)]


def _best_at_the_top(connection: Connection, selection: Selection, limit: int) -> list[int] | None:
    """None if too few of the highest ranked stories pass."""
    _plan(connection, without=("seqscan", "bitmapscan", "sort"))
    in_order = select(*story.c["id", "rank", "facets"]).where(*selection.bounds).order_by(*_BEST_FIRST)
    top = in_order.limit(TRIED_FOR_EACH * limit).subquery()
    wanted = select(top.c.id).where(selection.passes(top)).order_by(top.c.rank.desc(), top.c.id.desc())
    ids = list(connection.scalars(wanted.limit(limit)))
    return ids if len(ids) == limit else None


def _best_of_few(connection: Connection, selection: Selection, limit: int) -> list[int] | None:
    """None if the searches and the facets each find too many to sort."""
    if selection.searched:
        _plan(connection, without=("seqscan", "indexscan"))
        found = select(claim.c.id).where(*selection.searched).limit(MAX_SORTED + 1).subquery()
        if len(claim_ids := connection.scalar(select(func.array_agg(found.c.id))) or []) <= MAX_SORTED:
            _plan(connection, without=("seqscan",))
            theirs = func.array(
                select(story_claim.c.story_id).where(one_of(story_claim.c.claim_id, claim_ids)).scalar_subquery()
            )
            return _sorted(connection, selection, story.c.id == func.any(theirs), limit)
    if selection.facets:
        _plan(connection, without=("seqscan", "indexscan"))
        return _sorted(connection, selection, _includes(story.c.facets, selection.facets), limit)
    return None


def _sorted(connection: Connection, selection: Selection, which: ColumnElement[bool], limit: int) -> list[int] | None:
    """The best among the stories that an index finds, or None if it finds too many."""
    found = select(*story.c["id", "rank", "facets"], and_(true(), *selection.bounds).label("within"))
    few = found.where(which).limit(MAX_SORTED + 1).cte().prefix_with("MATERIALIZED")
    ranked = select(few).where(few.c.within).order_by(few.c.rank.desc(), few.c.id.desc()).offset(0).subquery()
    ids = func.array(select(ranked.c.id).where(selection.passes(ranked)).limit(limit).scalar_subquery())
    is_few = select(func.count()).select_from(few).scalar_subquery() <= MAX_SORTED
    best: list[int] | None = connection.scalar(select(ids).where(is_few))
    return best


def _includes(array: ColumnElement[Any], wanted: list[str]) -> ColumnElement[bool]:
    return array.bool_op("@>")(literal(wanted, ARRAY(Text)))


def _plan(connection: Connection, without: tuple[str, ...]) -> None:
    ways = ("seqscan", "indexscan", "bitmapscan", "sort")
    connection.execute(select(*(func.set_config(f"enable_{way}", str(way not in without), True) for way in ways)))

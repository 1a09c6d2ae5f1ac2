"""The ranked queue: the best stories that pass some filters, and the claims in them.

The planner's guesses about words and facets are too often wrong by a thousand times, so each step's way is chosen here.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, Self

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Select,
    Subquery,
    Text,
    and_,
    exists,
    func,
    literal,
    select,
    true,
)

from claimdesk_db.bulk import one_of
from claimdesk_db.desk import search
from claimdesk_db.desk.filters import Filters
from claimdesk_db.ingest import emphasis
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.planning import plan
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.stories import RANK_ORIGIN, story, story_claim
from claimdesk_db.stories import facets

# Common filters fill a page from the top of the queue. For each story that is wanted, the facets of this many are
# tried there, and the claims of this many.
FACETS_TRIED, CLAIMS_TRIED = 200, 50
# Otherwise the way down goes on, or an index finds all that pass, and up to this many are sorted.
MAX_SORTED = 20_000
# Microseconds, measured with a million claims: to try the facets of the next story down, to try a story's claims,
# to fetch a story by its facets, and to fetch it by one of its claims.
FACETS_COST, CLAIMS_COST, BY_FACETS_COST, BY_CLAIM_COST = 1, 10, 5, 15

Conditions = tuple[ColumnElement[bool], ...]


@dataclass(frozen=True, slots=True)
class Selection:
    """Filters as conditions.

    The index of ranks answers `bounds` by itself. One claim of a story must pass all of `tested`. Each of `searches`
    uses an index to give the ids of all the claims that could.
    """

    facets: list[str]
    bounds: Conditions = ()
    tested: Conditions = ()
    searches: tuple[Select[Any], ...] = ()

    @classmethod
    def of_stories(cls, filters: Filters) -> Self:
        bounds: list[ColumnElement[bool]] = []
        tested: list[ColumnElement[bool]] = []
        searches: list[Select[Any]] = []
        if filters.claimant:
            theirs = emphasis.said_by(filters.claimant)
            made = select(appearance.c.claim_id).join(revision).where(appearance.c.claim_id == claim.c.id, theirs)
            tested.append(exists(made.where(is_current).correlate(claim).offset(0)))
            searches.append(select(appearance.c.claim_id.label("id")).where(theirs))
        if filters.words:
            tested.insert(0, search.matching(filters.words))
            searches.insert(0, select(claim.c.id).where(tested[0]))
        if filters.within:
            since = datetime.now(UTC) - filters.within
            # A rank is at least its recency, so the way down the ranks can end early.
            bounds += [story.c.seen_at > since, story.c.rank >= (since - RANK_ORIGIN) / timedelta(days=1)]
        return cls(filters.story_facets, tuple(bounds), tuple(tested), tuple(searches))

    @classmethod
    def of_claims(cls, filters: Filters) -> Self:
        """Each claim must pass the filters by itself."""
        tested = [_includes(facets.of_claim(), filters.claim_facets)] if filters.claim_facets else []
        if filters.within:
            tested.append(claim.c.seen_at > datetime.now(UTC) - filters.within)
        return replace(cls.of_stories(filters), facets=filters.claim_facets).testing(*tested)

    def bounded(self, *bounds: ColumnElement[bool]) -> Self:
        return replace(self, bounds=(*self.bounds, *bounds))

    def testing(self, *tested: ColumnElement[bool]) -> Self:
        return replace(self, tested=(*self.tested, *tested))

    def has_facets(self, stories: Any) -> ColumnElement[bool]:
        return _includes(stories.c.facets, self.facets) if self.facets else true()

    def has_claim(self, stories: Any) -> ColumnElement[bool]:
        own = select(claim.c.id).join(story_claim).where(story_claim.c.story_id == stories.c.id)
        # The offset keeps this a test of each story in turn, and not a join.
        return exists(own.where(*self.tested).correlate(stories).offset(0)) if self.tested else true()

    def passes(self, stories: Any) -> ColumnElement[bool]:
        """All but the bounds."""
        return self.has_facets(stories) & self.has_claim(stories)


def best(connection: Connection, selection: Selection, limit: int) -> list[int]:
    """The ids of the highest ranked of these stories."""
    ids = _down_the_ranks(connection, selection, limit, effort=1)
    if len(ids) < limit:
        ids = _beyond_the_top(connection, selection, limit, ids)
    plan(connection, without=())
    return ids


def best_claims(connection: Connection, selection: Selection, limit: int) -> list[int]:
    """The ids of these claims, story by story."""
    stories = best(connection, selection, limit)
    theirs = select(story_claim.c.story_id, claim.c.id).join_from(story_claim, claim)
    found = connection.execute(theirs.where(one_of(story_claim.c.story_id, stories), *selection.tested))
    places = {id: place for place, id in enumerate(stories)}
    return [id for _, id in sorted((places[story_id], id) for story_id, id in found)[:limit]]


def some(connection: Connection, selection: Selection, limit: int | None = None) -> list[int]:
    """The ids of these stories, or of any `limit` of them, best first. For a selection whose bounds leave few."""
    bounded = select(*story.c["id", "rank", "facets"]).where(*selection.bounds).offset(0).subquery()
    found = connection.execute(select(*bounded.c["rank", "id"]).where(selection.passes(bounded)).limit(limit))
    return [id for _, id in sorted(found, reverse=True)]


def _down_the_ranks(connection: Connection, selection: Selection, limit: int, effort: int | None = None) -> list[int]:
    """It gives up after `effort` times the stories that common filters need, if that is given."""
    plan(connection, without=("seqscan", "bitmapscan", "sort"))
    top = _top(selection, effort and effort * FACETS_TRIED * limit)
    in_order = select(top).where(selection.has_facets(top)).order_by(*_best_first(top))
    fitting = in_order.offset(0).limit(effort and effort * CLAIMS_TRIED * limit).subquery()
    wanted = select(fitting.c.id).where(selection.has_claim(fitting)).order_by(*_best_first(fitting))
    return list(connection.scalars(wanted.limit(limit)))


def _top(selection: Selection, count: int | None) -> Subquery:
    in_order = select(*story.c["id", "rank", "facets"]).where(*selection.bounds).order_by(*_best_first(story))
    return in_order.offset(0).limit(count).subquery()


def _beyond_the_top(connection: Connection, selection: Selection, limit: int, found: list[int]) -> list[int]:
    """The top of the queue gave only `found`. It is a sample, by which the other ways are tried, the cheapest first."""
    top = _top(selection, FACETS_TRIED * limit)
    span = select(func.max(story.c.id) - func.min(story.c.id)).scalar_subquery()
    counts = select(func.count(), func.count().filter(selection.has_facets(top)), span).select_from(top)
    seen, fitting, stories = connection.execute(counts).one()
    tested = min(fitting, CLAIMS_TRIED * limit)
    if seen < FACETS_TRIED * limit and tested == fitting:
        return found  # there are no others

    def further_down() -> list[int] | None:
        ids = _down_the_ranks(connection, selection, limit, effort=2 * math.ceil(efforts))
        return ids if len(ids) == limit else None

    # A little is added to each count, since what a sample lacks is rare and not absent.
    efforts = limit / (len(found) + 0.5)
    passing_share = (len(found) + 0.1) / (tested + 0.2)
    with_facets = stories * (fitting + 0.5) / seen
    ways: list[tuple[float, Callable[[], list[int] | None]]] = []
    if found:
        ways.append((efforts * (FACETS_COST * seen + CLAIMS_COST * tested * bool(selection.tested)), further_down))
    if selection.searches:
        ways.append((BY_CLAIM_COST * stories * passing_share, partial(_by_claims, connection, selection, limit)))
    if selection.facets and with_facets < 2 * MAX_SORTED:
        cost = BY_FACETS_COST * with_facets + CLAIMS_COST * min(with_facets, limit / passing_share)
        ways.append((cost, partial(_by_facets, connection, selection, limit)))
    for _, way in sorted(ways, key=lambda way: way[0]):
        if (ids := way()) is not None:
            return ids
    return _down_the_ranks(connection, selection, limit)


def _by_claims(connection: Connection, selection: Selection, limit: int) -> list[int] | None:
    """None if each search finds too many to sort."""
    for searching in selection.searches:
        plan(connection, without=("seqscan", "indexscan"))
        found = searching.limit(MAX_SORTED + 1).subquery()
        if len(claim_ids := connection.scalar(select(func.array_agg(found.c.id))) or []) <= MAX_SORTED:
            plan(connection, without=("seqscan",))
            theirs = select(story_claim.c.story_id).where(one_of(story_claim.c.claim_id, claim_ids)).scalar_subquery()
            return _sorted(connection, selection, story.c.id == func.any(func.array(theirs)), limit)
    return None


def _by_facets(connection: Connection, selection: Selection, limit: int) -> list[int] | None:
    plan(connection, without=("seqscan", "indexscan"))
    return _sorted(connection, selection, selection.has_facets(story), limit)


def _sorted(connection: Connection, selection: Selection, which: ColumnElement[bool], limit: int) -> list[int] | None:
    """The best among the stories that an index finds, or None if it finds too many."""
    found = select(*story.c["id", "rank", "facets"], and_(true(), *selection.bounds).label("within"))
    few = found.where(which).limit(MAX_SORTED + 1).cte().prefix_with("MATERIALIZED")
    ranked = select(few).where(few.c.within).order_by(*_best_first(few)).offset(0).subquery()
    ids = func.array(select(ranked.c.id).where(selection.passes(ranked)).limit(limit).scalar_subquery())
    is_few = select(func.count()).select_from(few).scalar_subquery() <= MAX_SORTED
    best: list[int] | None = connection.scalar(select(ids).where(is_few))
    return best


def _best_first(stories: Any) -> tuple[Any, Any]:
    return stories.c.rank.desc(), stories.c.id.desc()


def _includes(array: ColumnElement[Any], wanted: list[str]) -> ColumnElement[bool]:
    return array.bool_op("@>")(literal(wanted, ARRAY(Text)))

"""A process's index of the last 30 days' claims, and the placing of new ones in their stories.

The search of the whole index, and the judge's reading, come before a worker's turn. While it waits, it keeps up
with what others add. In its turn, it looks only at what is left.
"""

import threading
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row

from claimdesk.match.embedding import Vectors, cosine_of, each_unpacked, stacked
from claimdesk.match.likeness import LEAST_COSINE, Text
from claimdesk.match.sketches import BYTES, Sketches, SketchIndex, sketched
from claimdesk.match.stories import STANDING_OUT, BatchJudge, Decisions, repost_wording
from claimdesk.records.matches import Place, Space
from claimdesk_db.database import Database
from claimdesk_db.ingest import matches
from claimdesk_db.stories import placing, summaries

# An index only grows, so it is read anew this often, without the claims that have grown too old.
INDEX_SECONDS = 86_400
# A claim is a statement, so a neighbour that is further than this has no say in its place.
NEAR = LEAST_COSINE - STANDING_OUT
# A worker asks for its turn this often. After so long it queues for it instead, where nobody can pass it.
TURN_POLL_SECONDS, MAX_POLLING_SECONDS = 0.02, 10

# Claims, each with those whose sketches are like its own.
Found = list[tuple[int, list[int]]]


@dataclass(frozen=True, slots=True)
class Search:
    """Claims with their sketches in one space. Their neighbours were sought in the first `searched` of `index`."""

    ids: list[int]
    sketches: Sketches
    index: SketchIndex
    searched: int


@dataclass(frozen=True, slots=True)
class Arrivals:
    """Claims on the way to their stories: those that need context by `repost_keys`, and the others by `near`.

    `texts` has the others and their neighbours. Those in `unplaced` have never had a place.
    """

    repost_keys: dict[int, str]
    near: dict[int, list[int]]
    searches: dict[Space, Search]
    texts: dict[int, Text]
    unplaced: list[int]
    decisions: Decisions


class Placer:
    """Every new claim has a vector in `shared_space`. English ones are also sought in the quick space."""

    def __init__(self, shared_space: Space, judge: BatchJudge, database: Database) -> None:
        self._shared_space = shared_space
        self._judge = judge
        self._database = database
        self._reading = threading.Lock()  # an urgent batch may run beside another
        self._begin()

    def _begin(self) -> None:
        self._indexes = {space: SketchIndex() for space in Space}
        self._position = 0
        self._begun_at = time.monotonic()

    def catch_up(self) -> None:
        with self._reading:
            if time.monotonic() > self._begun_at + INDEX_SECONDS:
                self._begin()
        with self._database.transaction() as connection:
            self._read_new(connection)

    def look_up(self, ids: Collection[int], new_vectors: Mapping[int, Mapping[Space, bytes]]) -> Arrivals:
        """`new_vectors` are those that have just been made, and are not stored yet."""
        with self._database.transaction() as connection:
            rows = placing.arrivals(connection, ids, self._shared_space)
        keys = {row.id: _repost_key(row) for row in rows if row.needs_context}
        standing = [row for row in rows if not row.needs_context]
        texts = {
            row.id: _text(row, each_unpacked(new_vectors.get(row.id) or matches.vectors_in(row))) for row in standing
        }
        unplaced = [row.id for row in standing if not row.placed]
        arrivals = Arrivals(keys, {id: [] for id in texts}, {}, texts, unplaced, Decisions(self._judge))
        found: Found = []
        for space, index in self._indexes.items():
            ids = [id for id, text in texts.items() if space in text.vectors]
            search = Search(ids, sketched(stacked((texts[id] for id in ids), space)), index, len(index))
            found += zip(ids, index.nearest(search.sketches), strict=True)
            found += zip(ids, SketchIndex().meet(ids, search.sketches), strict=True)
            arrivals.searches[space] = search
        with self._database.transaction() as connection:
            _add_neighbours(connection, arrivals, found)
            places = placing.places(connection, arrivals.texts)
        # A rehearsal, so that the judge has answered before the worker's turn.
        _moves(arrivals, [id for id in unplaced if id in places], {}, places)
        return arrivals

    def store(self, connection: Connection, arrivals: Arrivals, held: Collection[int]) -> None:
        """Place those that are still held. Their stories are then to be refreshed."""
        if not (ids := sorted({*arrivals.repost_keys, *arrivals.near}.intersection(held))):
            return
        self._keep_up_until_turn(connection, arrivals)
        movable = placing.take_turn(connection, ids)
        self._meet_newcomers(connection, arrivals)
        originals = placing.earlier_reposts(connection, set(arrivals.repost_keys.values()))

        involved = {*arrivals.texts, *arrivals.repost_keys, *originals.values()}
        places, confirmed = placing.places(connection, involved), None
        while places != confirmed:  # a person may split or merge a story until it is locked
            moves = _moves(arrivals, [id for id in ids if id in movable], originals, places)
            summaries.lock(connection, {*(places[id].story for id in ids), *(to.story for to in moves.values())})
            places, confirmed = placing.places(connection, involved), places

        placing.settle(connection, {id: arrivals.repost_keys.get(id) for id in ids}, moves)
        for space, search in arrivals.searches.items():
            sketches = zip(search.ids, search.sketches, strict=True)
            placing.add_sketches(connection, {id: bits.tobytes() for id, bits in sketches if id in held}, space)

    def _keep_up_until_turn(self, connection: Connection, arrivals: Arrivals) -> None:
        """The judge is not asked here, or each turn would bring it a few questions from every waiting worker."""
        deadline = time.monotonic() + MAX_POLLING_SECONDS
        while True:
            if self._meet_newcomers(connection, arrivals):
                places = placing.places(connection, arrivals.texts)
                _moves_so_far(arrivals, [id for id in arrivals.unplaced if id in places], {}, places)
                arrivals.decisions.drop_questions()
            if placing.try_turn(connection) or time.monotonic() > deadline:
                return
            time.sleep(TURN_POLL_SECONDS)

    def _meet_newcomers(self, connection: Connection, arrivals: Arrivals) -> bool:
        """Seek neighbours among the claims that were placed since the last search. Returns whether any may be near."""
        found: Found = []
        for space, index in self._read_new(connection).items():
            search = arrivals.searches[space]
            arrivals.searches[space] = replace(search, index=index, searched=len(index))
            nearest = index.nearest(search.sketches, search.searched if index is search.index else 0)
            found += ((id, others) for id, others in zip(search.ids, nearest, strict=True) if others)
        _add_neighbours(connection, arrivals, found)
        return bool(found)

    def _read_new(self, connection: Connection) -> dict[Space, SketchIndex]:
        with self._reading:
            for space, ids, bits, position in placing.sketches_after(connection, self._position):
                self._indexes[space].add(ids, np.frombuffer(bits, np.uint8).reshape(-1, BYTES))
                self._position = position
            return self._indexes


def _add_neighbours(connection: Connection, arrivals: Arrivals, found: Found) -> None:
    """Most prove not to be near after all, so their vectors are read first. Those, and erased ones, are dropped."""
    texts, near = arrivals.texts, arrivals.near
    stored = matches.vectors_of(connection, {other for _, others in found for other in others}.difference(texts))
    unread = {id: each_unpacked(one) for id, one in stored.items()}
    wanted: set[int] = set()
    for id, others in found:
        vectors = (texts[other].vectors if other in texts else unread.get(other, {}) for other in others)
        close = [other for other, its in zip(others, vectors, strict=True) if cosine_of(texts[id].vectors, its) >= NEAR]
        near[id] = list(dict.fromkeys([*near[id], *close]))
        wanted.update(close)
    for row in placing.neighbours(connection, wanted.difference(texts)):
        texts[row.id] = _text(row, unread[row.id])


def _text(row: Row[Any], vectors: Mapping[Space, Vectors]) -> Text:
    return Text(row.text, row.language, vectors, row.revision_id)


def _repost_key(row: Row[Any]) -> str:
    """A claim without a document, such as a rewording, is a repost of nothing."""
    wording = repost_wording(row.text, row.document or str(row.id), row.speaker)
    return blake2b(wording.encode(), digest_size=16).hexdigest()


def _moves(
    arrivals: Arrivals, movable: Sequence[int], originals: Mapping[str, int], places: Mapping[int, Place]
) -> dict[int, Place]:
    """Where each movable claim goes, if it joins a story."""
    while True:
        moves = _moves_so_far(arrivals, movable, originals, places)
        if not arrivals.decisions.ask():
            return moves


def _moves_so_far(
    arrivals: Arrivals, movable: Sequence[int], originals: Mapping[str, int], places: Mapping[int, Place]
) -> dict[int, Place]:
    """By what the judge has answered so far. A claim that has not had its turn yet is nobody's neighbour."""
    placed = {id: places[id] for id in places.keys() - movable}
    unmovable = {key: id for id, key in arrivals.repost_keys.items() if id in placed}
    first_of = unmovable | dict(originals)
    texts, moves = arrivals.texts, {}
    for id in movable:
        if key := arrivals.repost_keys.get(id):
            found = placed.get(first_of.setdefault(key, id))
        else:
            near = (other for other in arrivals.near[id] if other in placed and other in texts)
            found = arrivals.decisions.place(texts[id], ((texts[other], placed[other]) for other in near))
        placed[id] = found or places[id]
        if found:
            moves[id] = found
    return moves

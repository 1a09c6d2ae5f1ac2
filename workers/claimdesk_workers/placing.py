"""A process's index of the last 30 days' claims, and the placing of new ones in their stories.

The search of the whole index, and the judge's reading, come before a worker's turn. In its turn, it looks
only at what others have added since.
"""

import threading
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row

from claimdesk.match.embedding import Vectors, cosine_of, each_unpacked, stacked
from claimdesk.match.likeness import LEAST_COSINE, Text
from claimdesk.match.sketches import BYTES, Sketches, SketchIndex, sketched
from claimdesk.match.stories import STANDING_OUT, Judge, place, repost_wording
from claimdesk.records.matches import Place, Space
from claimdesk_db.database import Database
from claimdesk_db.ingest import matches
from claimdesk_db.stories import placing, summaries

# An index only grows, so it is read anew this often, without the claims that have grown too old.
INDEX_SECONDS = 86_400
# A claim is a statement, so a neighbour that is further than this has no say in its place.
NEAR = LEAST_COSINE - STANDING_OUT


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

    `texts` has the others and their neighbours. `judge` remembers its answers.
    """

    repost_keys: dict[int, str]
    near: dict[int, list[int]]
    searches: dict[Space, Search]
    texts: dict[int, Text]
    judge: Judge


class Placer:
    """Every new claim has a vector in `shared_space`. English ones are also sought in the quick space."""

    def __init__(self, shared_space: Space, judge: Judge, database: Database) -> None:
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
        arrivals = Arrivals(keys, {id: [] for id in texts}, {}, texts, cache(self._judge))
        for space, index in self._indexes.items():
            ids = [id for id, text in texts.items() if space in text.vectors]
            search = Search(ids, sketched(stacked((texts[id] for id in ids), space)), index, len(index))
            _add_near(arrivals, search, index.nearest(search.sketches))
            _add_near(arrivals, search, SketchIndex().meet(ids, search.sketches))
            arrivals.searches[space] = search
        with self._database.transaction() as connection:
            _read_neighbours(connection, arrivals)
            places = placing.places(connection, arrivals.texts)
        # A rehearsal, so that the judge has answered before the worker's turn.
        _moves(arrivals, [row.id for row in standing if not row.placed and row.id in places], {}, places)
        return arrivals

    def store(self, connection: Connection, arrivals: Arrivals, held: Collection[int]) -> None:
        """Place those that are still held. Their stories are then to be refreshed."""
        if not (ids := sorted({*arrivals.repost_keys, *arrivals.near}.intersection(held))):
            return
        movable = placing.take_turn(connection, ids)
        for space, index in self._read_new(connection).items():
            search = arrivals.searches[space]
            _add_near(arrivals, search, index.nearest(search.sketches, search.searched if index is search.index else 0))
        _read_neighbours(connection, arrivals)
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

    def _read_new(self, connection: Connection) -> dict[Space, SketchIndex]:
        with self._reading:
            for space, ids, bits, position in placing.sketches_after(connection, self._position):
                self._indexes[space].add(ids, np.frombuffer(bits, np.uint8).reshape(-1, BYTES))
                self._position = position
            return self._indexes


def _add_near(arrivals: Arrivals, search: Search, found: Sequence[list[int]]) -> None:
    for id, more in zip(search.ids, found, strict=True):
        arrivals.near[id] += more


def _read_neighbours(connection: Connection, arrivals: Arrivals) -> None:
    """Most prove not to be near after all, so their vectors are read first. Those, and erased ones, are dropped."""
    texts, near = arrivals.texts, arrivals.near
    stored = matches.vectors_of(connection, set().union(*near.values()).difference(texts))
    vectors = {id: each_unpacked(one) for id, one in stored.items()} | {id: one.vectors for id, one in texts.items()}
    for id, found in near.items():
        distinct = dict.fromkeys(found)
        near[id] = [other for other in distinct if cosine_of(vectors[id], vectors.get(other, {})) >= NEAR]
    for row in placing.neighbours(connection, set().union(*near.values()).difference(texts)):
        texts[row.id] = _text(row, vectors[row.id])


def _text(row: Row[Any], vectors: Mapping[Space, Vectors]) -> Text:
    return Text(row.text, row.language, vectors, row.revision_id)


def _repost_key(row: Row[Any]) -> str:
    """A claim without a document, such as a rewording, is a repost of nothing."""
    wording = repost_wording(row.text, row.document or str(row.id), row.speaker)
    return blake2b(wording.encode(), digest_size=16).hexdigest()


def _moves(
    arrivals: Arrivals, movable: Sequence[int], originals: Mapping[str, int], places: Mapping[int, Place]
) -> dict[int, Place]:
    """Where each movable claim goes, if it joins a story. One that has not had its turn yet is nobody's neighbour."""
    placed = {id: places[id] for id in places.keys() - movable}
    unmovable = {key: id for id, key in arrivals.repost_keys.items() if id in placed}
    first_of = unmovable | dict(originals)
    texts, moves = arrivals.texts, {}
    for id in movable:
        if key := arrivals.repost_keys.get(id):
            found = placed.get(first_of.setdefault(key, id))
        else:
            near = (other for other in arrivals.near[id] if other in placed and other in texts)
            found = place(texts[id], ((texts[other], placed[other]) for other in near), arrivals.judge)
        placed[id] = found or places[id]
        if found:
            moves[id] = found
    return moves

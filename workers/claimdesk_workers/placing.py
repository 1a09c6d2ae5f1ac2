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

from claimdesk.match.embedding import packed, unpacked
from claimdesk.match.likeness import Text
from claimdesk.match.sketches import BYTES, Sketches, SketchIndex, sketched
from claimdesk.match.stories import Judge, StoryEmbedder, place, repost_wording
from claimdesk.records.matches import Place
from claimdesk_db.database import Database
from claimdesk_db.stories import placing, summaries

# An index only grows, so it is read anew this often, without the claims that have grown too old.
INDEX_SECONDS = 86_400


@dataclass(frozen=True, slots=True)
class Arrivals:
    """Claims on the way to their stories: those that need context by `repost_keys`, and the others by `near`.

    `texts` has the others and their neighbours, which were sought in the first `searched` entries of `index`.
    `judge` remembers its answers.
    """

    repost_keys: dict[int, str]
    near: dict[int, list[int]]
    sketches: Sketches
    texts: dict[int, Text]
    new_vectors: dict[int, bytes]
    index: SketchIndex
    searched: int
    judge: Judge


class Placer:
    def __init__(self, embedder: StoryEmbedder, judge: Judge, database: Database) -> None:
        self._embedder = embedder
        self._judge = judge
        self._model = placing.MULTILINGUAL if embedder.is_multilingual else placing.QUICK
        self._database = database
        self._index = SketchIndex()
        self._position = 0
        self._begun_at = time.monotonic()
        self._reading = threading.Lock()  # an urgent batch may run beside another

    def catch_up(self) -> None:
        with self._reading:
            if time.monotonic() > self._begun_at + INDEX_SECONDS:
                self._index, self._position, self._begun_at = SketchIndex(), 0, time.monotonic()
        with self._database.transaction() as connection:
            self._read_new(connection)

    def look_up(self, ids: Collection[int], quick_vectors: Mapping[int, bytes]) -> Arrivals:
        """`quick_vectors` are those that have just been made, and are not stored yet."""
        with self._database.transaction() as connection:
            rows = placing.arrivals(connection, ids, self._model)
        keys = {row.id: _repost_key(row) for row in rows if row.needs_context}
        standing = [row for row in rows if not row.needs_context]
        bare = {row.id: row.text for row in standing if row.vector is None and self._embedder.is_multilingual}
        new_vectors = dict(zip(bare, map(packed, self._embedder.embed(list(bare.values()))), strict=True))
        vectors = unpacked(row.vector or new_vectors.get(row.id) or quick_vectors[row.id] for row in standing)
        texts = {
            row.id: Text(row.text, vector, row.language, row.revision_id)
            for row, vector in zip(standing, vectors, strict=True)
        }

        sketches, index = sketched(vectors), self._index
        searched = len(index)
        near = dict(zip(texts, index.nearest(sketches), strict=True))
        this_batch = SketchIndex()
        for id, sketch in zip(near, sketches[:, None], strict=True):
            near[id] += this_batch.nearest(sketch)[0]
            this_batch.add([id], sketch)
        arrivals = Arrivals(keys, near, sketches, texts, new_vectors, index, searched, cache(self._judge))
        with self._database.transaction() as connection:
            self._read_neighbours(connection, arrivals)
            places = placing.places(connection, arrivals.texts)
        # A rehearsal, so that the judge has answered before the worker's turn.
        _moves(arrivals, [row.id for row in standing if not row.placed and row.id in places], {}, places)
        return arrivals

    def store(self, connection: Connection, arrivals: Arrivals, held: Collection[int]) -> None:
        """Place those that are still held. Their stories are then to be refreshed."""
        if not (ids := sorted({*arrivals.repost_keys, *arrivals.near}.intersection(held))):
            return
        movable = placing.take_turn(connection, ids)
        index = self._read_new(connection)
        added = index.nearest(arrivals.sketches, start=arrivals.searched if index is arrivals.index else 0)
        for near, more in zip(arrivals.near.values(), added, strict=True):
            near += more
        self._read_neighbours(connection, arrivals)
        originals = placing.earlier_reposts(connection, set(arrivals.repost_keys.values()))

        involved = {*arrivals.texts, *arrivals.repost_keys, *originals.values()}
        places, confirmed = placing.places(connection, involved), None
        while places != confirmed:  # a person may split or merge a story until it is locked
            moves = _moves(arrivals, [id for id in ids if id in movable], originals, places)
            summaries.lock(connection, {*(places[id].story for id in ids), *(to.story for to in moves.values())})
            places, confirmed = placing.places(connection, involved), places

        placing.settle(connection, {id: arrivals.repost_keys.get(id) for id in ids}, moves)
        placing.add_vectors(connection, {id: vector for id, vector in arrivals.new_vectors.items() if id in held})
        sketches = zip(arrivals.near, arrivals.sketches, strict=True)
        placing.add_sketches(connection, {id: bits.tobytes() for id, bits in sketches if id in held}, self._model)

    def _read_new(self, connection: Connection) -> SketchIndex:
        with self._reading:
            for ids, bits, position in placing.sketches_after(connection, self._position, self._model):
                self._index.add(ids, np.frombuffer(bits, np.uint8).reshape(-1, BYTES))
                self._position = position
            return self._index

    def _read_neighbours(self, connection: Connection, arrivals: Arrivals) -> None:
        unread = {id for near in arrivals.near.values() for id in near}.difference(arrivals.texts)
        rows = placing.neighbours(connection, unread, self._model)
        for row, vector in zip(rows, unpacked(row.vector for row in rows), strict=True):
            arrivals.texts[row.id] = Text(row.text, vector, row.language, row.revision_id)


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
    moves = {}
    for id in movable:
        if key := arrivals.repost_keys.get(id):
            found = placed.get(first_of.setdefault(key, id))
        else:
            near = (other for other in dict.fromkeys(arrivals.near[id]) if other in placed and other in arrivals.texts)
            found = place(
                arrivals.texts[id], ((arrivals.texts[other], placed[other]) for other in near), arrivals.judge
            )
        placed[id] = found or places[id]
        if found:
            moves[id] = found
    return moves

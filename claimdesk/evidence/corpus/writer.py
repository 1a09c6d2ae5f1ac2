"""Changes to a corpus. Each makes a new version."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from claimdesk.errors import BadInput
from claimdesk.evidence.corpus.passages import SCHEMA, Passage, page_key, passages, titled
from claimdesk.evidence.corpus.versions import DATED, next_version, reporting_damage
from claimdesk.evidence.tables.store import TableWriter
from claimdesk.records.evidence import Page

WRITER_HEAP_BYTES = 256_000_000
KEYS_PER_DELETE = 20_000


class CorpusWriter:
    """Once it has committed, `replaced` counts the earlier pages that made way for new ones.

    `kept_beside` counts the new pages that share their id, URL or title with a page from another file.
    `tables` adds the tables of this version.
    """

    def __init__(self, draft: Path) -> None:
        self.version = draft.name
        self.replaced = 0
        self.kept_beside = 0
        self._folder = draft.parent
        with reporting_damage(self._folder):
            self._index = tantivy.Index(SCHEMA, str(draft))
            self._before = self._index.searcher()
            self._pages_unless_replaced = _count_pages(self._before)
            self._writer = self._index.writer(WRITER_HEAP_BYTES, num_threads=1)
            self.tables = TableWriter(draft)
        self._outdated: list[str] = []

    def add(self, pages: Iterable[Page], collection: str) -> int:
        """Add pages, replacing earlier ones of the same id, else URL, else title. Returns the count."""
        count = 0
        for page in pages:
            count += 1
            key = page_key(page, collection)
            self._write(page, collection, key)
            self._outdate(key, _of_any_file(key))
        return count

    def add_file(self, pages: Iterable[Page], collection: str, path: Path | None) -> int:
        """Like `add`, but two files may both number from 1, so a page that came from another file stays.

        Where the file of either page is not known, as with a pipe, their titles must match too.
        """
        count = 0
        for page in pages:
            count += 1
            key = page_key(page, collection)
            own_key = _of_one_file(key, os.fsencode(path) if path else page.title.encode())
            self._write(page, collection, own_key, _of_any_file(key))
            if self._earlier(own_key):
                self._outdate(own_key)
            elif (earlier := self._earlier(key)) and earlier.title == page.title:
                self._outdate(key)
            elif earlier or self._earlier(_of_any_file(key)):
                self.kept_beside += 1
        return count

    def remove(self, collection: str, title: str | None = None) -> int:
        """Remove a collection, or only its pages and tables of one title. Returns the count of pages."""
        wanted = [Query.term_query(SCHEMA, "opens", collection, "basic"), *([titled(title)] if title else [])]
        query = Query.boolean_query([(Occur.Must, clause) for clause in wanted])
        if title is None:
            self._writer.delete_documents_by_term("collection", collection)
            count = self._count(query)
        else:
            keys = [passage.page for passage in self._passages(query, self._count(query)) if passage.title == title]
            self._outdate(*keys)
            count = len(keys)
        if not self.tables.remove(collection, title) and not count:
            what = f"page {title!r} in the collection" if title is not None else "collection"
            raise BadInput(f"The corpus has no {what} {collection!r}. See what it has: claimdesk corpus stats")
        self._pages_unless_replaced -= count
        return count

    def _write(self, page: Page, collection: str, key: str, also_known_by: str | None = None) -> None:
        for passage in passages(page, collection):
            document = replace(passage, page=key).to_document(collection, self.version)
            document.add_text("version", DATED)
            if also_known_by:
                document.add_text("page", also_known_by)
            self._writer.add_document(document)
            self._pages_unless_replaced += passage.offset == 0

    def _earlier(self, key: str) -> Passage | None:
        """A passage of the page that had this key before this import."""
        if not self._may_hold(key):
            return None
        return next(iter(self._passages(Query.term_query(SCHEMA, "page", key, "basic"), 1)), None)

    def _may_hold(self, key: str) -> bool:
        """Quicker than a search, but it still counts pages that were removed."""
        with reporting_damage(self._folder):
            return self._before.doc_freq("page", key) > 0

    def _passages(self, query: Query, limit: int) -> list[Passage]:
        with reporting_damage(self._folder):
            hits = self._before.search(query, limit).hits if limit else []
            return [Passage.from_document(self._before.doc(address)) for _, address in hits]

    def _count(self, query: Query) -> int:
        with reporting_damage(self._folder):
            return int(self._before.search(query, 1).count)  # type: ignore[attr-defined]

    def _outdate(self, *keys: str) -> None:
        self._outdated += (key for key in keys if self._may_hold(key))
        if len(self._outdated) >= KEYS_PER_DELETE:
            self._delete_outdated()

    def _delete_outdated(self) -> None:
        if self._outdated:
            same_key = Query.term_set_query(SCHEMA, "page", self._outdated)
            this_import = Query.term_query(SCHEMA, "version", self.version, "basic")
            earlier = Query.boolean_query([(Occur.Must, same_key), (Occur.MustNot, this_import)])
            self._writer.delete_documents_by_query(earlier)
        self._outdated = []

    def abandon(self) -> None:
        self._writer.rollback()
        self._writer.wait_merging_threads()

    def commit(self) -> None:
        self._delete_outdated()
        self._writer.commit()
        self._writer.wait_merging_threads()
        self.tables.commit()
        self._index.reload()
        self.replaced = self._pages_unless_replaced - _count_pages(self._index.searcher())


def _of_one_file(key: str, file: bytes) -> str:
    return hashlib.blake2b(key.encode() + file, digest_size=12).hexdigest()


def _of_any_file(key: str) -> str:
    return f"{key} of a file"


def _count_pages(searcher: tantivy.Searcher) -> int:
    return sum(count for _, count in searcher.terms_with_prefix("opens", "", Query.all_query()))


@contextmanager
def edit_corpus(folder: Path | str) -> Iterator[CorpusWriter]:
    """Readers see all of the block's changes at once, or none if it fails."""
    with next_version(Path(folder)) as draft:
        writer = CorpusWriter(draft)
        try:
            yield writer
        except BaseException:
            writer.abandon()
            raise
        writer.commit()

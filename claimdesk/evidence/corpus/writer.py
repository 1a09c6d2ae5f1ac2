"""Changes to a corpus. Each makes a new version."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from claimdesk.errors import BadInput
from claimdesk.evidence.corpus.passages import SCHEMA, Passage, page_key, passages
from claimdesk.evidence.corpus.versions import next_version
from claimdesk.language.terms import terms
from claimdesk.records.evidence import Page

WRITER_HEAP_BYTES = 256_000_000
KEYS_PER_DELETE = 20_000


class CorpusWriter:
    def __init__(self, draft: Path) -> None:
        index = tantivy.Index(SCHEMA, str(draft))
        self.version = draft.name
        self._before = index.searcher()
        self._writer = index.writer(WRITER_HEAP_BYTES, num_threads=1)

    def add(self, pages: Iterable[Page], collection: str) -> int:
        """Add pages, replacing those of earlier imports that have the same key. Returns the count."""
        count = 0
        replaced: list[str] = []
        for page in pages:
            count += 1
            for passage in passages(page, collection):
                self._writer.add_document(passage.to_document(collection, self.version))
            if self._before.doc_freq("page", key := page_key(page, collection)):
                replaced.append(key)
            if len(replaced) == KEYS_PER_DELETE:
                self._delete_earlier(replaced)
                replaced = []
        self._delete_earlier(replaced)
        return count

    def remove(self, collection: str, title: str | None = None) -> int:
        """Remove a collection, or only its pages of one title. Returns the count."""
        wanted = [("opens", collection), *(("title", term) for term in terms(title or ""))]
        query = Query.boolean_query([(Occur.Must, Query.term_query(SCHEMA, *pair, "basic")) for pair in wanted])
        count: int = self._before.search(query, 1).count  # type: ignore[attr-defined]
        if title is None:
            self._writer.delete_documents_by_term("collection", collection)
        elif count:
            found = (Passage.from_document(self._before.doc(hit)) for _, hit in self._before.search(query, count).hits)
            keys = [passage.page for passage in found if passage.title == title]
            self._delete_earlier(keys)
            count = len(keys)
        if not count:
            what = f"page {title!r} in the collection" if title is not None else "collection"
            raise BadInput(f"The corpus has no {what} {collection!r}. See what it has: claimdesk corpus stats")
        return count

    def _delete_earlier(self, keys: list[str]) -> None:
        if keys:
            same_key = Query.term_set_query(SCHEMA, "page", keys)
            this_import = Query.term_query(SCHEMA, "version", self.version, "basic")
            earlier = Query.boolean_query([(Occur.Must, same_key), (Occur.MustNot, this_import)])
            self._writer.delete_documents_by_query(earlier)

    def abandon(self) -> None:
        self._writer.rollback()
        self._writer.wait_merging_threads()

    def commit(self) -> None:
        self._writer.commit()
        self._writer.wait_merging_threads()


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

"""Changes to a corpus. Each makes a new version."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy
from tantivy import Occur, Query

from claimdesk.corpus.passages import SCHEMA, page_key, passages
from claimdesk.corpus.versions import next_version
from claimdesk.records import Page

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

    def _delete_earlier(self, keys: list[str]) -> None:
        if keys:
            same_key = Query.term_set_query(SCHEMA, "page", keys)
            this_import = Query.term_query(SCHEMA, "version", self.version, "basic")
            earlier = Query.boolean_query([(Occur.Must, same_key), (Occur.MustNot, this_import)])
            self._writer.delete_documents_by_query(earlier)

    def commit(self) -> None:
        self._writer.commit()
        self._writer.wait_merging_threads()


@contextmanager
def edit_corpus(folder: Path | str) -> Iterator[CorpusWriter]:
    """Readers see all of the block's changes at once, or none if it fails."""
    with next_version(Path(folder)) as draft:
        writer = CorpusWriter(draft)
        yield writer
        writer.commit()

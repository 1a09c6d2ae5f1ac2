"""The few pages at a time that trusted feeds add, and the record of them that spares most claims a new verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import orjson

from claimdesk.evidence.corpus.passages import page_key
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.versions import current_version
from claimdesk.evidence.corpus.writer import edit_corpus
from claimdesk.records.evidence import Page

FEED_COLLECTION = "feed:"
RECORD_FILE = "additions.json"
# A week of a busy desk's polls. A verdict from before them is simply made again.
MAX_ADDITIONS = 2000


@dataclass(frozen=True, slots=True)
class Addition:
    """What made `version` of the corpus out of the one `before` it."""

    before: str | None
    version: str
    pages: list[str]


def add_articles(folder: Path, pages: Sequence[Page], feed: str) -> None:
    collection = FEED_COLLECTION + feed
    with edit_corpus(folder) as writer:
        writer.add(pages, collection)
        before = current_version(folder)
        latest = Addition(before, writer.version, [page_key(page, collection) for page in pages])
        additions = [*_recorded(folder, before), latest][-MAX_ADDITIONS:]
        record = folder / writer.version / RECORD_FILE
        record.unlink(missing_ok=True)  # it is shared with the version before
        record.write_bytes(orjson.dumps(additions))


class Additions:
    """What feeds have added to a corpus since anything else last changed it."""

    def __init__(self, corpus: Corpus) -> None:
        self.has_feeds = any(name.startswith(FEED_COLLECTION) for name in corpus.collections())
        self._additions = _recorded(corpus.folder, corpus.version) if self.has_feeds else []
        self._after = {addition.before: index for index, addition in enumerate(self._additions)}

    def since(self, version: str) -> set[str] | None:
        """The keys of the pages that are new since that version. None if more than feeds may have changed it."""
        if version not in self._after:
            return None
        return {page for addition in self._additions[self._after[version] :] for page in addition.pages}


def _recorded(folder: Path, version: str | None) -> list[Addition]:
    """Any other change copies the record along, and so leaves one that ends at an earlier version."""
    try:
        additions = [Addition(**one) for one in orjson.loads((folder / str(version) / RECORD_FILE).read_bytes())]
    except FileNotFoundError:
        return []
    return additions if additions[-1].version == version else []

"""What a live source yields, and what it is told."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.readers.documents import DocumentRow, as_change
from claimdesk.readers.rows import Row
from claimdesk.records.documents import AccountChange, Deletion, Document, FactCheck
from claimdesk.records.evidence import Page


@dataclass(frozen=True, slots=True)
class Options:
    """`every` is in seconds. `articles` asks for each feed entry's whole article.

    The articles of an `evidence` feed go into the corpus, and no claims are taken from them.
    """

    url: str
    keywords: list[str] = field(default_factory=list)
    every: float = 300
    articles: bool = False
    hashtag: str | None = None
    token: str | None = field(default=None, repr=False)
    evidence: bool = False


@dataclass(slots=True)
class Arrival:
    """What arrived, and the cursor that covers it. A source yields one at least every second or so, empty or not.

    `aliases` has, by a document's id, the name under which its deletion will come. `gap` tells of what was missed.
    `pages` and `factchecks` are what a trusted feed brings.
    """

    cursor: Any
    documents: list[Document] = field(default_factory=list)
    deletions: list[Deletion] = field(default_factory=list)
    account_changes: list[AccountChange] = field(default_factory=list)
    aliases: dict[str | None, Deletion] = field(default_factory=dict)
    gap: str | None = None
    pages: list[Page] = field(default_factory=list)
    factchecks: list[FactCheck] = field(default_factory=list)

    def take(self, rows: Iterable[Row]) -> None:
        for row in rows:
            try:
                change = as_change(row)
            except BadInput as error:
                self.gap = f"An item was passed over. {error}"
                continue
            if not isinstance(change, DocumentRow):
                self.deletions.append(change)
            elif change.document.text.strip():
                self.documents.append(change.document)


Arrivals = Generator[Arrival, None, None]
# Takes the options, the saved cursor, and whether links may lead to private hosts.
Follow = Callable[[Options, Any, bool], Arrivals]

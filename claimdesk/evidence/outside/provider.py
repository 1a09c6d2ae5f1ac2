"""What the providers share: from the pages that one finds to the sentences that are worth judging."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory
from typing import Protocol

from claimdesk.evidence.articles import Article
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.evidence.corpus.writer import edit_corpus
from claimdesk.evidence.origins import Origins, Shingles, is_within, shingles
from claimdesk.evidence.outside.queries import Queries
from claimdesk.evidence.outside.trust import Trust
from claimdesk.net.addresses import page_of, site_of
from claimdesk.net.failures import FetchFailed
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Page
from claimdesk.records.languages import ENGLISH
from claimdesk.records.research import Lead, ProviderName, Search

MAX_LEADS = 8


class Finder(Protocol):
    """How one provider is asked."""

    @property
    def name(self) -> ProviderName: ...

    def choose(self, queries: Queries) -> tuple[str, ...]:
        """The queries that suit it."""

    def find(self, claim: Claim, queries: Sequence[str], trust: Trust) -> Iterator[Article | Lead]:
        """What it has, the best first. It raises `FetchFailed` where it cannot tell whether there is more."""


@dataclass(frozen=True)
class Provider:
    """A place outside the corpus to look for evidence. It is a `Retriever`."""

    finder: Finder
    shortlister: Shortlister
    trust: Trust

    def retrieve(self, claims: Sequence[Claim]) -> list[tuple[Candidate, ...]]:
        searches = [self.search(claim, Queries.of(claim)) for claim in claims]
        if failures := [search.failure for search in searches if search.failure]:
            raise FetchFailed(str(failures[0]))
        return [search.candidates for search in searches]

    def search(self, claim: Claim, queries: Queries) -> Search:
        search = Search(self.finder.name, self.finder.choose(queries))
        found: list[Article | Lead] = []
        try:
            found.extend(self.finder.find(claim, search.queries, self.trust))
        except FetchFailed as failure:
            search = replace(search, failure=failure.recorded(search.provider.shown))
        found = list(_without_copies(found, Origins(claim)))
        articles = [one for one in found if isinstance(one, Article)]
        return replace(
            search,
            candidates=self._shortlist(claim, [article.page for article in articles]),
            leads=tuple(one for one in found if isinstance(one, Lead))[:MAX_LEADS],
            factchecks=tuple(factcheck for article in articles for factcheck in article.factchecks),
        )

    def _shortlist(self, claim: Claim, pages: Sequence[Page]) -> tuple[Candidate, ...]:
        """The pages are searched as a small corpus of their own."""
        if not pages:
            return ()
        language = claim.language or ENGLISH
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Tantivy's threads may still write a lock
            with edit_corpus(folder) as writer:
                writer.add((replace(page, language=language) for page in pages), self.finder.name)
            corpus = Corpus(folder).in_language(language)
            shortlist = self.shortlister.find(corpus, claim.text)
        dates = {page.url: page.date for page in pages}  # a corpus would date the undated today
        wanted = set(corpus.terms(claim.text))

        def cited(found: Candidate) -> Candidate:
            sentence = replace(found.sentence, date=dates[found.sentence.url], provider=self.finder.name)
            # Every page here has the claim's subject, so how rare a word is among them says nothing.
            shared = wanted.intersection(corpus.terms(f"{sentence.title} {sentence.text}"))
            return Candidate(sentence, found.likelihood, len(shared) / max(len(wanted), 1), page_of(sentence.url or ""))

        return tuple(map(cited, shortlist))


def _without_copies(found: Sequence[Article | Lead], origins: Origins) -> Iterator[Article | Lead]:
    """An article that copies an earlier one, or the claim's own document, becomes a lead."""
    kept: list[tuple[Shingles, Page]] = []
    for one in found:
        if isinstance(one, Lead):
            yield one
            continue
        page, own = one.page, shingles(one.page.text)
        copied = (first for theirs, first in kept if is_within(own, theirs))
        if origins.include(page.url, [page.text]):
            yield lead_to(page, "The claim came from this text.")
        elif first := next(copied, None):
            yield lead_to(page, f"It has the same text as the page from {site_of(first.url)}.")
        else:
            kept.append((own, page))
            yield one


def lead_to(page: Page, note: str) -> Lead:
    return Lead(page.url or "", page.title, date=page.date, note=note)

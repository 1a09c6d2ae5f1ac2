"""Copies of one text, and so the pages that a claim itself came from."""

from collections.abc import Iterable

from claimdesk.evidence.corpus.passages import Passage
from claimdesk.language.attribution import finds_false
from claimdesk.language.sentences import split_sentences
from claimdesk.language.terms import terms
from claimdesk.net.addresses import page_of
from claimdesk.records.claims import Claim, Origin

# Independent writers seldom share a run of this many terms.
SHINGLE_TERMS = 4
# Outlets cut and retitle an agency's story, so a copy has only most of it.
COPIED_SHARE = 0.6
# A document with less than this around its claim cannot be recognised by it.
MIN_CONTEXT_SHINGLES = 10
CONTEXT_CHARACTERS = 400

_NAMES_A_CLAIM = frozenset(terms("claim post message rumour rumor"))
Shingles = frozenset[tuple[str, ...]]


def shingles(text: str) -> Shingles:
    found = terms(text)
    return frozenset(zip(*(found[start:] for start in range(SHINGLE_TERMS)), strict=False))


def is_within(part: Shingles, whole: Shingles) -> bool:
    return bool(part) and len(part & whole) >= COPIED_SHARE * len(part)


def origin_in(url: str | None, text: str, start: int, end: int) -> Origin:
    """The origin of the claim at these offsets of a document."""
    return Origin(url, f"{text[max(start - CONTEXT_CHARACTERS, 0) : start]} {text[end : end + CONTEXT_CHARACTERS]}")


class Origins:
    """Recognises the documents that a claim was taken from, by their addresses or by their words."""

    def __init__(self, claim: Claim) -> None:
        self._pages = {page_of(origin.url) for origin in claim.origins if origin.url}
        self._terms = set(terms(claim.text)) if claim.origins else set()
        contexts = {origin.context: shingles(origin.context) for origin in claim.origins}
        self._contexts = {text: runs for text, runs in contexts.items() if len(runs) >= MIN_CONTEXT_SHINGLES}

    def allow(self, passage: Passage) -> bool:
        return not self.include(passage.url, passage.sentences)

    def include(self, url: str | None, sentences: Iterable[str]) -> bool:
        if url and self._pages and page_of(url) in self._pages:
            return True
        if not self._contexts:
            return False
        text = " ".join(sentences)
        page = shingles(text)
        return any(is_within(runs, page) and not self._debunks(text, own) for own, runs in self._contexts.items())

    def _debunks(self, page: str, context: str) -> bool:
        """A debunk quotes the whole of a short post, and is no copy of it."""
        if len(context) >= CONTEXT_CHARACTERS or finds_false(context):
            return False
        findings = (set(terms(sentence)) for sentence in split_sentences(page) if finds_false(sentence))
        return any(found & _NAMES_A_CLAIM or len(found & self._terms) > len(self._terms) / 2 for found in findings)

"""Document retrieval: the pages whose titles are a claim's named entities, annotated when first needed."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from cachetools import LRUCache

from claimdesk.evidence.corpus.passages import Passage
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.language.terms import fold, page_names, unqualified
from claimdesk.papers.surface.annotator import Annotator
from claimdesk.records.evidence import Sentence

MAX_NAMESAKES = 5
MAX_PAGES = 10
# About a thousand sentences, which holds all but a few Wikipedia articles.
MAX_PASSAGES = 20
# About 100 MB.
CACHED_SENTENCES = 100_000


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """An annotated sentence. Each is one object for as long as its page is cached."""

    sentence: Sentence
    frames: frozenset[str]


@dataclass(frozen=True, slots=True)
class AnnotatedPage:
    """A page that does not say where its lead ends is all lead."""

    lead: list[Line]
    body: list[Line]


def annotated(annotator: Annotator, sentences: Sequence[Sentence], lead: int | None = None) -> AnnotatedPage:
    annotations = annotator.annotate([sentence.text for sentence in sentences], entities=False)
    lines = [Line(sentence, annotation.frames) for sentence, annotation in zip(sentences, annotations, strict=True)]
    end = sum(sentence.position < lead for sentence in sentences) if lead else len(lines)
    return AnnotatedPage(lines[:end], lines[end:])


class AnnotatedPages:
    """The pages that claims name. Each is annotated once, and kept while there is room."""

    def __init__(self, annotator: Annotator, cached_sentences: float = CACHED_SENTENCES) -> None:
        self._annotator = annotator
        self._lock = threading.Lock()
        self._pages: LRUCache[tuple[str, str], AnnotatedPage] = LRUCache(
            cached_sentences, getsizeof=lambda page: len(page.lead) + len(page.body)
        )

    def named(self, corpus: Corpus, claim: str, entities: Sequence[str]) -> list[AnnotatedPage]:
        names = [*_subject(corpus, claim), *(name for e in entities for name in page_names(e.removesuffix("'s"))[:1])]
        found = {opening.page: opening for name in dict.fromkeys(names) for opening in _titled(corpus, claim, name)}
        return [self._page(corpus, opening) for opening in list(found.values())[:MAX_PAGES]]

    def _page(self, corpus: Corpus, opening: Passage) -> AnnotatedPage:
        key = corpus.version, opening.page
        with self._lock:
            if key not in self._pages:
                passages = corpus.page(opening.page, MAX_PASSAGES)
                sentences = [passage.sentence(i) for passage in passages for i in range(len(passage.sentences))]
                self._pages[key] = annotated(self._annotator, sentences, opening.lead)
            return self._pages[key]


def _subject(corpus: Corpus, claim: str) -> list[str]:
    """The longest title that opens the claim. spaCy takes few titles of works, such as "Wish Upon", for entities."""
    opening = [mention for mention in corpus.mentions(claim) if mention.first <= 1 and mention.capitalised]
    return [max(opening, key=lambda mention: mention.last - mention.first).name] if opening else []


def _titled(corpus: Corpus, claim: str, name: str) -> list[Passage]:
    """A claim that spells out a title's qualifier, as in "Hush (2016 film)", means that page alone."""
    openings = [hit.passage for hit in corpus.openings([name], claim, MAX_NAMESAKES)]
    return [p for p in openings if p.title != unqualified(p.title) and fold(p.title) in fold(claim)] or openings

"""Evidence a step away. "It was filmed by an Australian" needs the film's page, and then its director's."""

import math
from collections.abc import Iterator

from claimdesk.evidence.corpus.search import Corpus, outermost
from claimdesk.evidence.corpus.shortlist import Candidate
from claimdesk.language.terms import terms
from claimdesk.verify.inquiry import Inquiry, Link

# Names are followed from the best few sentences, if they may well be evidence.
SOURCES, MIN_SOURCE_SCORE = 3, 0.12
# A list of names says little about any of them.
MAX_NAMES = 12


def follow_links(corpus: Corpus, inquiry: Inquiry) -> None:
    """Add the opening sentence of each page that the best sentences name."""
    places = {(c.sentence.title, c.sentence.text): index for index, c in enumerate(inquiry.candidates)}
    for source in [index for index in inquiry.ranked()[:SOURCES] if inquiry.scores[index] >= MIN_SOURCE_SCORE]:
        for opening, link in _links(corpus, inquiry, source):
            key = opening.sentence.title, opening.sentence.text
            if key not in places:
                places[key] = inquiry.add(opening)
            inquiry.links.setdefault(places[key], link)


def _links(corpus: Corpus, inquiry: Inquiry, source: int) -> Iterator[tuple[Candidate, Link]]:
    sentence = inquiry.candidates[source].sentence
    claim, title = set(terms(inquiry.claim)), set(terms(sentence.title))
    known = title.union(terms(sentence.text))
    others = [m for m in outermost(corpus.mentions(sentence.text)) if not title.issuperset(terms(m.name))]
    for mention in sorted(others, key=lambda mention: not mention.capitalised)[:MAX_NAMES]:
        for hit in corpus.namesakes(mention.name, f"{inquiry.claim} {sentence.title} {sentence.text}", 1):
            name, supplied = set(terms(mention.name)), (claim - known).intersection(hit.passage.terms[0].split())
            link = Link(
                source=math.log(inquiry.scores[source]),
                capitalised=mention.capitalised,
                several_words=mention.last - mention.first > 1,
                rarity=math.fsum(map(corpus.rarity, name)) / 10,
                in_claim=len(name & claim) / len(name),
                completes=math.fsum(map(corpus.rarity, supplied)) / math.fsum(map(corpus.rarity, claim)),
                related=math.log1p(hit.score),
            )
            yield Candidate(hit.passage.sentence(0), hit.passage.page, likelihood=0, coverage=0), link

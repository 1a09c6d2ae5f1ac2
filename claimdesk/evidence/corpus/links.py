"""Evidence a step away. "It was filmed by an Australian" needs the film's page, and then its director's."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from claimdesk.evidence.corpus.search import Corpus, outermost
from claimdesk.language.terms import terms
from claimdesk.records.evidence import Candidate, Sentence

# A list of names says little about any of them.
MAX_NAMES = 12
PAGES_PER_NAME = 2


class Link(NamedTuple):
    """How a page is named in a sentence, and what its opening adds."""

    source: float = 0
    capitalised: float = 0
    several_words: float = 0
    rarity: float = 0
    in_claim: float = 0
    completes: float = 0
    related: float = 0


def linked_openings(corpus: Corpus, claim: str, sentence: Sentence, score: float) -> Iterator[tuple[Candidate, Link]]:
    """The opening of each page that a sentence names, if it lacks some of the claim. `score` is that sentence's."""
    wanted, title = set(terms(claim)), set(terms(sentence.title))
    missing = wanted - title.union(terms(sentence.text))
    if not missing:
        return
    mentions = {
        mention.name: (mention, name)
        for mention in outermost(corpus.mentions(sentence.text))
        if not (name := set(terms(mention.name))) <= title and (mention.capitalised or name & wanted)
    }
    names = list(mentions)[:MAX_NAMES]
    context = f"{claim} {sentence.title} {sentence.text}"
    for hit in corpus.openings(names, context, PAGES_PER_NAME * len(names)) if names else ():
        # Of the pages that share a name, the first is most like the context.
        if not (found := next((mentions.pop(name) for name in hit.passage.names if name in mentions), None)):
            continue
        mention, name = found
        supplied = missing.intersection(hit.passage.terms[0].split())
        link = Link(
            source=math.log(score),
            capitalised=mention.capitalised,
            several_words=mention.last - mention.first > 1,
            rarity=math.fsum(map(corpus.rarity, name)) / 10,
            in_claim=len(name & wanted) / len(name),
            completes=math.fsum(map(corpus.rarity, supplied)) / math.fsum(map(corpus.rarity, wanted)),
            related=math.log1p(hit.score),
        )
        yield Candidate(hit.passage.sentence(0), likelihood=0, coverage=0, page=hit.passage.page), link

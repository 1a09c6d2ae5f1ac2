"""Evidence that comes with its claim."""

from collections.abc import Sequence
from dataclasses import replace

from claimdesk.language.sentences import fitting_pieces
from claimdesk.language.terms import terms
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Sentence
from claimdesk.text import storable

PROVIDER = "given"
MAX_CANDIDATES = 20


def given_candidates(claim: Claim, sentences: Sequence[Sentence]) -> list[Candidate]:
    """Those with most of the claim come first. Each text without a title is a page of its own."""
    wanted = set(terms(claim.text))
    pages = {
        replace(sentence, text=piece, provider=sentence.provider or PROVIDER): sentence.title or str(number)
        for number, sentence in enumerate(sentences)
        for piece in fitting_pieces(storable(sentence.text))
    }
    shares = {s: len(wanted.intersection(terms(f"{s.title} {s.text}"))) / max(len(wanted), 1) for s in pages}
    best = sorted(shares, key=shares.__getitem__, reverse=True)[:MAX_CANDIDATES]
    return [Candidate(s, 1 / len(best), shares[s], pages[s]) for s in best]

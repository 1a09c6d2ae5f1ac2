"""How a claim and its candidate sentences are laid out as one model input."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from claimdesk.inference.tokens import MAX_TOKENS, Tokens, Vocabulary
from claimdesk.records.evidence import Candidate, Sentence

MAX_TITLE_TOKENS = 32
# The first model reads the candidates that are at least this likely, beside the likeliest.
MIN_RELATIVE_LIKELIHOOD = 0.025
MAX_RANKED = 8

# A claim's text, and the sentences that it is read against.
Pair = tuple[str, Sequence[Sentence]]


@dataclass(frozen=True, slots=True)
class Layout:
    """`spans` has each sentence's place among the tokens, or None where it did not fit."""

    tokens: Tokens
    spans: list[tuple[int, int] | None]


def worth_ranking(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [c for c in candidates[:MAX_RANKED] if c.likelihood >= MIN_RELATIVE_LIKELIHOOD * candidates[0].likelihood]


def lay_out(vocabulary: Vocabulary, pairs: Sequence[Pair], *, claim_first: bool) -> list[Layout]:
    """Sentences are grouped under their titles. One that does not fit is left out whole, never cut."""
    cited = (text for _, sentences in pairs for s in sentences for text in (s.text, f"{s.title}:"))
    encoded = vocabulary.encode([*(claim for claim, _ in pairs), *cited])
    return [_layout(vocabulary, encoded, pair, claim_first) for pair in pairs]


def _layout(vocabulary: Vocabulary, encoded: Mapping[str, list[int]], pair: Pair, claim_first: bool) -> Layout:
    claim, sentences = pair
    claim_ids = encoded[claim]
    room = MAX_TOKENS - len(claim_ids) - 3
    headings: dict[str, list[int]] = {}
    pages: dict[str, dict[int, list[int]]] = {}
    for index, sentence in enumerate(sentences):
        title, ids = sentence.title, encoded[sentence.text]
        if title not in headings:
            headings[title] = encoded[f"{title}:"][:MAX_TITLE_TOKENS] if title else []
        needed = len(ids) + (0 if title in pages else len(headings[title]))
        if ids and needed <= room:
            room -= needed
            pages.setdefault(title, {})[index] = ids

    opening = [vocabulary.start, *claim_ids, vocabulary.separator] if claim_first else [vocabulary.start]
    ids = list(opening)
    spans: list[tuple[int, int] | None] = [None] * len(sentences)
    for title, page in pages.items():
        ids += headings[title]
        for index, sentence_ids in page.items():
            spans[index] = (len(ids), len(ids) + len(sentence_ids))
            ids += sentence_ids
    ids.append(vocabulary.separator)
    if claim_first:
        return Layout(Tokens(ids, len(opening)), spans)
    return Layout(Tokens([*ids, *claim_ids, vocabulary.separator], len(ids)), spans)

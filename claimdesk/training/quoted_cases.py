"""Claims that were written or labelled for the project, on real sentences.

The sentences belong to the public sets, so the files name them by fingerprint. A line has a passage's `quotes` and its
`claims`. Each claim is written out or is a `quote` too. `by` has the sentences that decide it, or come nearest.
"""

import random
from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

import orjson

from claimdesk.language.sentences import split_sentences
from claimdesk.records.evidence import Bearing, Sentence
from claimdesk.records.verdicts import Label
from claimdesk.training.cases import BEARING, LabelledCase
from claimdesk.training.datasets import Datasets

QUOTED = Path(__file__).with_name("examples") / "quoted"
QUOTED_THEMES = tuple(sorted(file.stem for file in QUOTED.glob("*.jsonl")))
# Each of a passage's other sentences stands beside the deciding ones this often.
KEPT_BESIDE = 0.45


def fingerprint(sentence: Sentence) -> str:
    return blake2b(f"{sentence.title}\n{sentence.text}".encode(), digest_size=6).hexdigest()


def quotable(data: Datasets) -> Iterator[Sentence]:
    for article in data.rows("wikipedia/articles-*"):
        for paragraph in article["text"].splitlines():
            yield from _with_neighbours(article["title"], split_sentences(paragraph))
    for page in data.rows("fever/train_pages"):
        yield from _with_neighbours(page["title"], page["sentences"])
    for claim in data.claims("given/snippets_train"):
        yield Sentence("", claim.text)
        for snippet in claim.evidence:
            yield from _with_neighbours("", split_sentences(snippet.text))


def _with_neighbours(title: str, texts: Sequence[str]) -> Iterator[Sentence]:
    for before, text, after in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
        yield Sentence(title, text, before=before, after=after)


def looked_up(data: Datasets, quotes: Collection[str]) -> dict[str, Sentence]:
    return {quote: s for s in quotable(data) if (quote := fingerprint(s)) in quotes} if quotes else {}


def quoted_passages(data: Datasets, themes: Collection[str]) -> Iterator[tuple[str, list[LabelledCase]]]:
    """Each passage's first fingerprint, with its cases. A passage that the sets no longer have is left out."""
    files = (QUOTED / f"{theme}.jsonl" for theme in themes if theme in QUOTED_THEMES)
    passages = [orjson.loads(line) for file in files for line in file.read_bytes().splitlines()]
    found = looked_up(data, {quote for passage in passages for quote in _quotes_in(passage)})
    chance = random.Random(0)
    for passage in passages:
        if all(quote in found for quote in _quotes_in(passage)):
            sentences = [found[quote] for quote in passage["quotes"]]
            texts = [claim.get("claim") or found[claim["quote"]].text for claim in passage["claims"]]
            claims = zip(texts, passage["claims"], strict=True)
            yield passage["quotes"][0], [_case(text, c["label"], c["by"], sentences, chance) for text, c in claims]


def _quotes_in(passage: dict[str, Any]) -> list[str]:
    return [*passage["quotes"], *(claim["quote"] for claim in passage["claims"] if "quote" in claim)]


def _case(claim: str, label: str, by: list[int], sentences: list[Sentence], chance: random.Random) -> LabelledCase:
    """A search brings some of a passage, in any order."""
    kept = [
        (sentence, BEARING[Label(label)] if number in by else Bearing.CONTEXT)
        for number, sentence in enumerate(sentences)
        if number in by or not by or chance.random() < KEPT_BESIDE
    ]
    chance.shuffle(kept)
    return LabelledCase(claim, Label(label), tuple(kept))

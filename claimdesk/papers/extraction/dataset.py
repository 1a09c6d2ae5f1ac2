"""The paper's dataset: claims and non-claims in equal numbers."""

import csv
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from claimdesk.errors import BadInput
from claimdesk.papers.extraction.nonclaims import uncited_sentences
from claimdesk.training.sentences import LabelledSentence


def build(claims: Iterable[str], pages: Iterable[str]) -> list[LabelledSentence]:
    """Pages are read until there are as many non-claims as claims."""
    stated = list(dict.fromkeys(claims))
    known, uncited = set(stated), {}
    for markup in pages:
        uncited.update(dict.fromkeys((s for s in uncited_sentences(markup) if s not in known), False))
        if len(uncited) >= len(stated):
            break
    if not (size := min(len(stated), len(uncited))):
        raise BadInput(
            "No non-claim was found. If no page is protected, use --all-pages." if stated else "No claim was found."
        )
    chance = random.Random(0)
    dataset = [LabelledSentence(text, True, None) for text in chance.sample(stated, size)]
    dataset += [LabelledSentence(text, False, None) for text in chance.sample(list(uncited), size)]
    return chance.sample(dataset, len(dataset))


def write(dataset: Sequence[LabelledSentence], file: Path) -> None:
    with file.open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows([("text", "label"), *((row.text, int(bool(row.factual))) for row in dataset)])

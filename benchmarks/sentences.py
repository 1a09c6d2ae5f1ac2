"""Sentence splitting beside spaCy's sentencizer: python benchmarks/sentences.py DATA"""

import sys
import time
from collections.abc import Callable, Iterable
from itertools import accumulate, islice
from pathlib import Path

import spacy

from claimdesk.language.sentences import sentence_spans
from claimdesk.training.datasets import Datasets

PAGES = 2000


def report(name: str, ends_of: Callable[[str], Iterable[int]], pages: list[list[str]]) -> None:
    """Each page's own sentences are joined with spaces, and the splitter has to find the joins."""
    texts = [" ".join(sentences) for sentences in pages]
    start = time.process_time()
    found = [set(ends_of(text)) - {len(text)} for text in texts]
    seconds = time.process_time() - start
    wanted = [{end - 1 for end in accumulate(len(sentence) + 1 for sentence in page[:-1])} for page in pages]
    right = sum(len(mine & theirs) for mine, theirs in zip(found, wanted, strict=True))
    f1 = 2 * right / sum(map(len, found + wanted))
    print(f"    {name:<10} boundary F1 {f1:.3f}, {sum(map(len, texts)) / seconds / 1e6:.1f} MB a second")


if __name__ == "__main__":
    data, sentencizer = Datasets(Path(sys.argv[1]), Path()), spacy.blank("en")
    sentencizer.add_pipe("sentencizer")
    for name in ("fever/pages", "scifact/pages"):
        print(name)
        pages = [[sentence.strip() for sentence in row["sentences"]] for row in islice(data.rows(name), PAGES)]
        report("Claimdesk", lambda text: (end for _, end in sentence_spans(text)), pages)
        report("spaCy", lambda text: (sentence.end_char for sentence in sentencizer(text).sents), pages)

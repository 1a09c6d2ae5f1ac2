"""The paper's comparison: TF-IDF retrieval of pages and then sentences, with an MLP over term frequencies."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from claimdesk.evidence.corpus.passages import Passage
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.language.terms import terms, words
from claimdesk.papers.surface.training.fitting import BATCH_SIZE, Scores
from claimdesk.records.evidence import Sentence
from claimdesk.training.metrics import Gold, Prediction, sentence_keys, verification_scores
from claimdesk.verify.cases import LABELS

# The index proposes passages, so that no matrix of the whole corpus is needed.
PROPOSED, PAGES, SENTENCES = 10, 5, 5
VOCABULARY, HIDDEN, EPOCHS, DROPOUT = 5000, 100, 3, 0.4

Vector = dict[str, float]


@dataclass(frozen=True, slots=True)
class Found:
    sentences: list[Sentence]
    cosine: float


class TfIdf:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._norms: dict[tuple[str, int], list[float]] = {}

    def find(self, claim: str) -> Found:
        query = self._unit(terms(claim))
        passages = [hit.passage for hit in self._corpus.search(query, (), PROPOSED)]
        scored = [(passage, self._cosines(query, passage)) for passage in passages]
        places = [
            (cosine, passage, index)
            for passage, (_, *cosines) in nlargest(PAGES, scored, key=lambda item: item[1][0])
            for index, cosine in enumerate(cosines)
        ]
        best = nlargest(SENTENCES, places, key=lambda place: place[0])
        evidence = self._unit([term for _, passage, index in best for term in _texts(passage)[index + 1].split()])
        cosine = sum(weight * evidence.get(term, 0) for term, weight in query.items())
        return Found([passage.sentence(index) for _, passage, index in best], cosine)

    def _cosines(self, query: Vector, passage: Passage) -> list[float]:
        """Of the whole passage, and then of each sentence."""
        texts, key = _texts(passage), (passage.page, passage.offset)
        if key not in self._norms:
            self._norms[key] = [math.hypot(*self._weights(text.split()).values()) or 1 for text in texts]
        present = [(f" {t} ", weight * self._corpus.rarity(t)) for t, weight in query.items() if f" {t} " in texts[0]]
        return [
            sum([weight * text.count(term) for term, weight in present]) / norm
            for text, norm in zip(texts, self._norms[key], strict=True)
        ]

    def _weights(self, text: Sequence[str]) -> Vector:
        return {term: count * self._corpus.rarity(term) for term, count in Counter(text).items()}

    def _unit(self, text: Sequence[str]) -> Vector:
        weights = self._weights(text)
        norm = math.hypot(*weights.values())
        return {term: weight / norm for term, weight in weights.items()}


def _texts(passage: Passage) -> list[str]:
    """The terms of the whole passage, and then of each sentence. All have the title's too."""
    title = f" {' '.join(terms(passage.title))} "
    return [title + text for text in ("".join(passage.terms), *passage.terms)]


class Mlp(nn.Module):
    """Its input is the claim's term frequencies, the evidence's, and their TF-IDF cosine, as a sparse row."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.EmbeddingBag(2 * VOCABULARY + 1, HIDDEN, mode="sum")
        nn.init.normal_(self.hidden.weight, std=0.01)
        self.rest = nn.Sequential(nn.ReLU(), nn.Dropout(DROPOUT), nn.Linear(HIDDEN, len(LABELS)))

    def forward(self, rows: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
        columns, values = zip(*rows, strict=True)
        starts = torch.tensor([0, *accumulate(map(len, columns[:-1]))])
        return self.rest(self.hidden(torch.cat(columns), starts, torch.cat(values)))  # type: ignore[no-any-return]


def tfidf_mlp(train: Sequence[Gold], train_corpus: Corpus, dev: Sequence[Gold], dev_corpus: Corpus) -> Scores:
    commonest = Counter(word for gold in train for word in words(gold.claim.lower())).most_common(VOCABULARY)
    vocabulary = {word: column for column, (word, _) in enumerate(commonest)}
    find = TfIdf(train_corpus).find
    rows = [_row(gold.claim, find(gold.claim), vocabulary) for gold in train]
    labels = torch.tensor([LABELS.index(gold.label) for gold in train])

    torch.manual_seed(0)
    network = Mlp()
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    for some in (some for _ in range(EPOCHS) for some in torch.split(torch.randperm(len(rows)), BATCH_SIZE)):
        optimizer.zero_grad()
        loss = cross_entropy(network([rows[row] for row in some.tolist()]), labels[some])
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()

    find, pairs = TfIdf(dev_corpus).find, []
    network.eval().requires_grad_(False)
    for gold in dev:
        found = find(gold.claim)
        label = LABELS[int(network([_row(gold.claim, found, vocabulary)]).argmax())]
        pairs.append((gold, Prediction(label, tuple(map(sentence_keys, found.sentences)))))
    return verification_scores(pairs)


def _row(claim: str, found: Found, vocabulary: dict[str, int]) -> tuple[Tensor, Tensor]:
    row = {2 * VOCABULARY: found.cosine}
    for start, text in ((0, claim), (VOCABULARY, " ".join(sentence.text for sentence in found.sentences))):
        counts = Counter(vocabulary[word] for word in words(text.lower()) if word in vocabulary)
        norm = math.hypot(*counts.values())
        row |= {start + column: count / norm for column, count in counts.items()}
    return torch.tensor(list(row)), torch.tensor(list(row.values()), dtype=torch.float32)

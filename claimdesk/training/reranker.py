"""Training of the reranker. Its base finds what answers a question, and here it learns what settles a claim."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.spec import ModelSpec
from claimdesk.inference.tokens import Tokens, Vocabulary
from claimdesk.records.evidence import Bearing, Candidate, Sentence
from claimdesk.training.cases import is_gold
from claimdesk.training.datasets import Datasets
from claimdesk.training.loop import Recipe, fit
from claimdesk.training.nli import TINY_RECIPE
from claimdesk.training.quoted_cases import QUOTED_THEMES, quoted_passages
from claimdesk.verify.close_reading import WHOLE_PAGE
from claimdesk.verify.layout import lay_out

RECIPE = Recipe(
    ModelSpec(
        base=TINY_RECIPE.spec.base, revision=TINY_RECIPE.spec.revision, labels=("relevant",), base_labels=("label_0",)
    ),
    rank=16,
    learning_rate=3e-4,
    batch_size=64,
    seed=10,
)
# Beside its deciding sentences, a claim gets so many of its page's likeliest others, and so many of the rest.
LIKELIEST, OTHERS = 2, 2
# A deciding sentence counts this many times, so that one in doubt still has a logit above 0.
DECIDING_WEIGHT = 4.0


@dataclass(frozen=True, slots=True)
class Pairing:
    claim: str
    sentence: Sentence
    decides: bool


@dataclass(frozen=True, slots=True)
class Example:
    tokens: Tokens
    decides: bool


def pairings(data: Datasets, shortlister: Shortlister, share: float) -> Iterator[Pairing]:
    """Each claim that was written on an article, with sentences that decide it and sentences that do not."""
    chance, (_, corpus) = random.Random(RECIPE.seed), data.fever()
    cases = [case for _, cases in quoted_passages(data, QUOTED_THEMES) for case in cases if case.first.title]
    for case in chance.sample(cases, round(len(cases) * share)):
        if deciding := [sentence for sentence, bearing in case.sentences if bearing is not Bearing.CONTEXT]:
            found = shortlister.find(corpus, case.claim, length=WHOLE_PAGE)
            yield from (Pairing(case.claim, sentence, decides=True) for sentence in deciding)
            yield from (Pairing(case.claim, s, decides=False) for s in _beside_the_point(found, deciding, chance))


def _beside_the_point(
    found: Sequence[Candidate], deciding: Sequence[Sentence], chance: random.Random
) -> list[Sentence]:
    others = [candidate.sentence for candidate in found if not is_gold(candidate.sentence.text, deciding)]
    of_its_page = [sentence for sentence in others if sentence.title == deciding[0].title]
    rest = [sentence for sentence in others if sentence not in of_its_page[:LIKELIEST]]
    return of_its_page[:LIKELIEST] + chance.sample(rest, min(OTHERS, len(rest)))


def fit_reranker(labelled: Sequence[Pairing], base: Path, folder: Path) -> None:
    pairs = [(pairing.claim, [pairing.sentence]) for pairing in labelled]
    layouts = lay_out(Vocabulary(base / "tokenizer.json"), pairs, claim_first=True)
    examples = [Example(layout.tokens, pairing.decides) for layout, pairing in zip(layouts, labelled, strict=True)]
    fit(RECIPE, base, examples, _loss, folder)


def _loss(outputs: tuple[Tensor, ...], examples: Sequence[Example]) -> Tensor:
    logits = outputs[0][:, 0]
    wanted, weight = logits.new_tensor([example.decides for example in examples]), logits.new_tensor(DECIDING_WEIGHT)
    return binary_cross_entropy_with_logits(logits, wanted, pos_weight=weight, reduction="sum")

"""Training of the NLI models. Each learns the verdict and every sentence's bearing together."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.spec import ModelSpec
from claimdesk.inference.tokens import Tokens, Vocabulary
from claimdesk.records.evidence import Bearing
from claimdesk.training.cases import LabelledCase, training_cases
from claimdesk.training.datasets import Datasets
from claimdesk.training.loop import Recipe, fit
from claimdesk.verify.cases import BEARINGS, LABELS
from claimdesk.verify.layout import lay_out

NLI_LABELS = ("entailment", "contradiction", "neutral")

TINY_RECIPE = Recipe(
    ModelSpec(
        base="cross-encoder/ms-marco-MiniLM-L6-v2",
        revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
        labels=LABELS,
        token_labels=BEARINGS,
    ),
    rank=48,
    learning_rate=7e-4,
    batch_size=32,
    seed=1,
)
SMALL_RECIPE = Recipe(
    ModelSpec(
        base="cross-encoder/nli-deberta-v3-xsmall",
        revision="a150876415327c80daeff35ca6f68f5ed8cf5c24",
        labels=LABELS,
        token_labels=BEARINGS,
        base_labels=NLI_LABELS,
        claim_first=False,
    ),
    rank=48,
    learning_rate=4e-4,
    batch_size=32,
    frozen_layers=2,
    seed=2,
)
BASE_RECIPE = Recipe(
    ModelSpec(
        base="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        labels=LABELS,
        token_labels=BEARINGS,
        base_labels=NLI_LABELS,
        claim_first=False,
    ),
    rank=16,
    learning_rate=4e-4,
    batch_size=16,
    frozen_layers=6,
    seed=3,
)
LARGE_RECIPE = Recipe(
    ModelSpec(
        base="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        revision="b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        labels=LABELS,
        token_labels=BEARINGS,
        base_labels=NLI_LABELS,
        claim_first=False,
    ),
    rank=12,
    learning_rate=4e-4,
    batch_size=24,
    pieces=3,
    frozen_layers=14,
    seed=9,
)


@dataclass(frozen=True, slots=True)
class Example:
    tokens: Tokens
    label: int
    bearings: list[tuple[int, int, int]]


def fever_cases(data: Datasets, shortlister: Shortlister, count: int, recipe: Recipe) -> list[LabelledCase]:
    """The tiny model reads a whole shortlist, and the others what it passes on."""
    chance = random.Random(recipe.seed)
    cases = training_cases(data, shortlister, count, recipe.seed)
    cases = chance.sample(cases, min(count, len(cases)))
    return [_roughened(case if recipe is TINY_RECIPE else _narrowed(case, chance), chance) for case in cases]


def fit_nli(recipe: Recipe, cases: Sequence[LabelledCase], base: Path, folder: Path) -> None:
    vocabulary = Vocabulary(base / "tokenizer.json")
    examples = []
    for case in cases:
        sentences = [sentence for sentence, _ in case.sentences]
        (layout,) = lay_out(vocabulary, [(case.claim, sentences)], claim_first=recipe.spec.claim_first)
        placed = zip(layout.spans, case.sentences, strict=True)
        bearings = [(*span, BEARINGS.index(bearing)) for span, (_, bearing) in placed if span]
        if bearings:
            examples.append(Example(layout.tokens, LABELS.index(case.label), bearings))
    fit(recipe, base, examples, _loss, folder)


def _narrowed(case: LabelledCase, chance: random.Random) -> LabelledCase:
    """What a later model is given: the few sentences that the first would pass on."""
    deciding = [item for item in case.sentences if item[1] is not Bearing.CONTEXT]
    deciding.sort(key=lambda item: item[1] is not Bearing.AGAINST)
    count = max(chance.choices([1, 2, 3], [40, 40, 20])[0], min(len(deciding), 2))
    kept = [*deciding, *(item for item in case.sentences if item not in deciding)][:count]
    return replace(case, sentences=tuple(item for item in case.sentences if item in kept))


def _roughened(case: LabelledCase, chance: random.Random) -> LabelledCase:
    """Posts lack capitals and full stops, and evidence that a user gives may lack its title."""
    claim = case.claim.lower() if chance.random() < 0.05 else case.claim
    claim = claim.rstrip(".") if chance.random() < 0.1 else claim
    if len(case.sentences) == 1 and chance.random() < 0.4:
        ((sentence, bearing),) = case.sentences
        return LabelledCase(claim, case.label, ((replace(sentence, title=""), bearing),))
    return replace(case, claim=claim)


def _loss(outputs: tuple[Tensor, ...], examples: Sequence[Example]) -> Tensor:
    logits, token_logits = outputs
    loss = cross_entropy(logits, logits.new_tensor([e.label for e in examples], dtype=torch.long), reduction="sum")
    for row, example in zip(token_logits, examples, strict=True):
        pooled = torch.stack([row[start:end].mean(0) for start, end, _ in example.bearings])
        wanted = logits.new_tensor([bearing for *_, bearing in example.bearings], dtype=torch.long)
        loss = loss + cross_entropy(pooled, wanted, reduction="sum") / (2 * len(wanted) ** 0.5)
    return loss

"""Training of the model that reads a deciding sentence among its neighbours.

Only a claim that says more than its page is UNSURE here. Whether evidence is enough has been judged before it reads.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import orjson
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.tokens import Tokens, Vocabulary
from claimdesk.records.evidence import Bearing, Sentence
from claimdesk.records.verdicts import Label
from claimdesk.training.cases import LabelledCase, training_cases
from claimdesk.training.datasets import Datasets
from claimdesk.training.loop import Recipe, fit
from claimdesk.training.nli import BASE_RECIPE
from claimdesk.training.quoted_cases import looked_up, quoted_passages
from claimdesk.verify.cases import LABELS
from claimdesk.verify.in_context import in_context
from claimdesk.verify.layout import lay_out

EXAMPLES = Path(__file__).with_name("examples") / "context"
RECIPE = replace(
    BASE_RECIPE, spec=BASE_RECIPE.spec.model_copy(update={"token_labels": ()}), learning_rate=5e-4, seed=11
)
# So many sound verdicts on real sentences keep it from doubting what is only put in other words.
FEVER_CASES = {Label.SUPPORTED: 1300, Label.REFUTED: 900}
QUOTED_CASES = {Label.SUPPORTED: 3000, Label.REFUTED: 600}
# The FEVER mix needs this many cases to have those.
FEVER_MIX = 5000
QUOTED_THEMES = ("arguments", "paraphrases", "reports", "retellings", "summaries")
IDLY_CITED = 0.4


@dataclass(frozen=True, slots=True)
class Reading:
    claim: str
    label: Label
    sentences: Sequence[Sentence]


@dataclass(frozen=True, slots=True)
class Example:
    tokens: Tokens
    label: int


def readings(data: Datasets, shortlister: Shortlister, share: float) -> list[Reading]:
    chance = random.Random(RECIPE.seed)

    def some(found: list[Reading], count: float) -> list[Reading]:
        return chance.sample(found, min(round(count * share), len(found)))

    own = list(_written(data))
    fever = training_cases(data, shortlister, round(FEVER_MIX * share), RECIPE.seed)
    quoted = [case for _, cases in quoted_passages(data, QUOTED_THEMES) for case in cases]
    chosen = some(own, len(own))
    for cases, counts in ((fever, FEVER_CASES), (quoted, QUOTED_CASES)):
        for label, count in counts.items():
            chosen += some([_as_cited(case, chance) for case in cases if case.label is label], count)
    return chosen


def _written(data: Datasets) -> Iterator[Reading]:
    """A line has a page's `title` and `sentences`, or the fingerprint of an article's sentence as its `quote`."""
    pages = [orjson.loads(line) for file in sorted(EXAMPLES.glob("*.jsonl")) for line in file.read_bytes().splitlines()]
    found = looked_up(data, {page["quote"] for page in pages if "quote" in page})
    for page in pages:
        if "quote" not in page:
            sentences = [Sentence(page["title"], text) for text in page["sentences"]]
        elif page["quote"] in found:
            sentences = in_context([found[page["quote"]]])
        else:
            continue
        yield from (Reading(claim["claim"], Label(claim["label"]), sentences) for claim in page["claims"])


def _as_cited(case: LabelledCase, chance: random.Random) -> Reading:
    """A verdict may cite a sentence that adds nothing, and may even put it first."""
    cited = [sentence for sentence, bearing in case.sentences if bearing is not Bearing.CONTEXT]
    idle = [sentence for sentence, bearing in case.sentences if bearing is Bearing.CONTEXT]
    if idle and (not cited or chance.random() < IDLY_CITED):
        cited.insert(chance.randrange(2), idle[0])
    return Reading(case.claim, case.label, in_context(cited))


def fit_context(recipe: Recipe, labelled: Sequence[Reading], base: Path, folder: Path) -> None:
    pairs = [(reading.claim, reading.sentences) for reading in labelled]
    layouts = lay_out(Vocabulary(base / "tokenizer.json"), pairs, claim_first=recipe.spec.claim_first)
    labels = (LABELS.index(reading.label) for reading in labelled)
    examples = [Example(layout.tokens, label) for layout, label in zip(layouts, labels, strict=True)]
    fit(recipe, base, examples, _loss, folder)


def _loss(outputs: tuple[Tensor, ...], examples: Sequence[Example]) -> Tensor:
    wanted = outputs[0].new_tensor([example.label for example in examples], dtype=torch.long)
    return cross_entropy(outputs[0], wanted, reduction="sum")

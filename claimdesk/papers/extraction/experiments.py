"""The paper's Table 4: an LSTM over five folds, and BERT and DistilBERT at five shares of claims."""

import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import orjson
from torch import Tensor
from torch.nn.functional import log_softmax, nll_loss

from claimdesk.detect.detector import Detector
from claimdesk.detect.scoring import CLASSES
from claimdesk.errors import BadInput
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import OWN_BASE, ModelSpec
from claimdesk.inference.tokens import Vocabulary
from claimdesk.papers.extraction.vocabulary import save_as_base
from claimdesk.papers.vectors import load_vectors
from claimdesk.settings import Settings
from claimdesk.training.detector import Example
from claimdesk.training.loop import Recipe, fit
from claimdesk.training.metrics import binary_scores, detection_scores
from claimdesk.training.sentences import LabelledSentence

log = logging.getLogger(__name__)

FOLDS = 5
CLAIM_SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)
RESULT_FILE = "result.json"

# The paper gives neither the LSTM's epochs nor the transformers' batch size.
_AS_PUBLISHED: dict[str, Any] = {"rank": 0, "epochs": 3, "pieces": 2, "constant_rate": True, "dropout": True}
LSTM = Recipe(
    ModelSpec(base=OWN_BASE, labels=CLASSES, network="lstm"), learning_rate=1e-3, batch_size=64, **_AS_PUBLISHED
)
TRANSFORMERS = {
    name: Recipe(
        ModelSpec(base=base, labels=CLASSES, pooling="first"), learning_rate=2e-5, batch_size=32, **_AS_PUBLISHED
    )
    for name, base in {
        "BERT": "google-bert/bert-base-uncased",
        "DistilBERT": "distilbert/distilbert-base-uncased",
    }.items()
}


@dataclass(frozen=True)
class Run:
    name: str
    recipe: Recipe
    train: list[LabelledSentence]
    test: list[LabelledSentence]


@dataclass(frozen=True)
class Experiments:
    """Each model gets a folder under `folder`, and one that has its result there is not trained again."""

    dataset: Sequence[LabelledSentence]
    other_sets: Mapping[str, Sequence[LabelledSentence]]
    vectors: str
    folder: Path
    settings: Settings
    train_size: int = 2000
    test_size: int = 4000

    def table(self) -> Iterator[dict[str, Any]]:
        chance = random.Random(0)
        shuffled = chance.sample(self.dataset, len(self.dataset))
        claims, others = ([row for row in shuffled if row.factual is kind] for kind in (True, False))
        reserved = round(self.train_size * max(CLAIM_SHARES))
        if (spare := min(len(claims), len(others)) - reserved) < 1:
            raise BadInput(
                f"The dataset needs over {reserved:,} claims and as many non-claims. Build it with --all-pages."
            )
        half = min(spare, self.test_size // 2)
        test = claims[-half:] + others[-half:]

        folds = [shuffled[fold::FOLDS] for fold in range(FOLDS)]
        runs = [
            Run(f"lstm-{number}", LSTM, [row for other in folds if other is not fold for row in other], fold)
            for number, fold in enumerate(folds, 1)
        ]
        results = [self._result(run, on_other_sets=run is runs[0]) for run in runs]
        means = {name: round(fmean(result[name] or 0 for result in results), 4) for name in binary_scores([])}
        yield {"model": "LSTM", "claims": len(claims) / len(shuffled), **results[0], **means}
        for model, recipe in TRANSFORMERS.items():
            for share in CLAIM_SHARES:
                count = round(self.train_size * share)
                run = Run(
                    f"{model.lower()}-{share * 100:.0f}",
                    recipe,
                    claims[:count] + others[: self.train_size - count],
                    test,
                )
                yield {"model": model, "claims": share, **self._result(run, on_other_sets=share == 0.5)}

    def _result(self, run: Run, *, on_other_sets: bool) -> dict[str, Any]:
        folder, other_sets = self.folder / run.name, self.other_sets if on_other_sets else {}
        identity = sha256(repr((run, other_sets, self.vectors)).encode()).hexdigest()
        if (file := folder / RESULT_FILE).exists() and (saved := orjson.loads(file.read_bytes()))[
            "identity"
        ] == identity:
            return dict(saved["result"])
        log.info("Training %s on %d sentences.", run.name, len(run.train))
        self._train(run, folder)
        with TemporaryDirectory() as cache:
            settings = self.settings.model_copy(
                update={"detector": folder, "cache": Path(cache), "claim_threshold": 0.5}
            )
            detector = Detector(settings, Runtime.from_settings(settings))
            scores = detector.score(row.text for row in run.test)
            result: dict[str, Any] = binary_scores(
                [(bool(row.factual), scores[row.text].factual >= 0.5) for row in run.test]
            )
            result["other_sets"] = {
                name: detection_scores(rows, detector.detect([row.text for row in rows]))
                for name, rows in other_sets.items()
            }
        file.write_bytes(orjson.dumps({"identity": identity, "result": result}))
        return result

    def _train(self, run: Run, folder: Path) -> None:
        if run.recipe is LSTM:
            save_as_base(load_vectors(self.vectors), folder)
        base = folder if run.recipe is LSTM else run.recipe.spec.base_folder(self.settings.models)
        inputs = Vocabulary(base / "tokenizer.json").each_alone([row.text for row in run.train])
        examples = [Example(tokens, (row.factual, None)) for tokens, row in zip(inputs, run.train, strict=True)]
        fit(run.recipe, base, examples, _negative_log_likelihood, folder)


def _negative_log_likelihood(outputs: tuple[Tensor, ...], examples: Sequence[Example]) -> Tensor:
    (logits,) = outputs
    wanted = logits.new_tensor([bool(example.labels[0]) for example in examples]).long()
    return nll_loss(log_softmax(logits, dim=1), wanted, reduction="sum")

"""The frame model, and whether shared frames help the default engine's evidence: python benchmarks/frames.py DATA"""

import sys
from pathlib import Path
from statistics import fmean

import numpy as np

from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.papers.surface.annotator import Annotator
from claimdesk.papers.surface.frames import FrameModel
from claimdesk.papers.surface.training.frames import instances, located
from claimdesk.records.claims import Claim
from claimdesk.settings import load_settings
from claimdesk.training.datasets import Datasets
from claimdesk.training.linear import logistic
from claimdesk.training.metrics import Prediction, sentence_keys, verification_scores
from claimdesk.verify.calibration import evidence_features
from claimdesk.verify.cascade import read_further
from claimdesk.verify.cases import Judgement
from claimdesk.verify.engines import TINY, Breadth
from claimdesk.verify.selection import RetrievedSelector

CLAIMS = 2000


def frame_accuracy(data: Datasets) -> None:
    """Given the target and its unit. A unit that FrameNet's lexicon lacks counts as wrong."""
    model, dev = FrameModel(SHIPPED / "surface"), instances(data, "frames/dev")
    chosen = fmean(i.unit in model.lexicon and model.choose(*located(i)) == i.frame for i in dev)
    commonest = {unit: max(counts, key=counts.__getitem__) for unit, counts in model.lexicon.items()}
    print(f"frames: {chosen:.4f}, and the commonest frame {fmean(commonest.get(i.unit) == i.frame for i in dev):.4f}")


def frames_as_a_feature(data: Datasets) -> None:
    """The evidence model with and without shared frames, fitted on each half of the claims and tried on the other."""
    corpus, folder = data.fever_tune()[1], SHIPPED / "verifier"
    shortlister, annotator = Shortlister.load(folder), Annotator(SHIPPED / "surface")
    tiny = load_model(folder / TINY, Runtime.from_settings(load_settings()))
    cases = []
    for gold in [gold for gold in data.gold("fever/tune") if gold.groups][:CLAIMS]:
        (case,) = RetrievedSelector().select([Claim(gold.claim)], [shortlister.find(corpus, gold.claim)[:10]])
        if case.candidates:
            (judgement,) = read_further(tiny, [case], [Judgement.unread(case)], Breadth.SHORTLIST)
            sentences, frames = [c.sentence for c in case.candidates], annotator.annotate([gold.claim])[0].frames
            shared = np.array(
                [len(frames & annotation.frames) for annotation in annotator.annotate([s.text for s in sentences])]
            )
            features = np.column_stack([evidence_features(case, judgement), shared > 0, shared / max(len(frames), 1)])
            cases.append((gold, list(map(sentence_keys, sentences)), features))
    for name, columns in (("without frames", slice(-2)), ("with frames", slice(None))):
        pairs = []
        for fitted, tried in ((cases[::2], cases[1::2]), (cases[1::2], cases[::2])):
            wanted = [int(any(key & group for group in gold.groups)) for gold, keys, _ in fitted for key in keys]
            model = logistic(np.concatenate([features[:, columns] for *_, features in fitted]), wanted, 2)
            for gold, keys, features in tried:
                order = np.argsort(-model.probabilities(features[:, columns])[:, 1])
                pairs.append((gold, Prediction(gold.label, tuple(keys[row] for row in order))))
        print(f"recall at 5 {name}: {verification_scores(pairs)['recall']} of {len(pairs)} claims")


if __name__ == "__main__":
    datasets = Datasets.cached(Path(sys.argv[1]), load_settings().cache)
    frame_accuracy(datasets)
    frames_as_a_feature(datasets)

"""Calibration of the cascade, on claims that none of its models was trained on."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import CorpusRetriever, Shortlister
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.records.claims import Claim
from claimdesk.records.verdicts import Label
from claimdesk.training.cases import is_gold, without_own_pages
from claimdesk.training.datasets import Datasets
from claimdesk.training.labelled import LabelledClaim
from claimdesk.training.linear import logistic
from claimdesk.training.metrics import smoothed_share
from claimdesk.verify.calibration import Calibration, Linear, evidence_features, verdict_features
from claimdesk.verify.cascade import read_further
from claimdesk.verify.cases import LABELS, Case, Judgement, Probabilities
from claimdesk.verify.engines import CASCADES, CLAIMS_PER_CHUNK, LARGE, SMALL, TINY, model_folder
from claimdesk.verify.links import with_links
from claimdesk.verify.loading import load_selector
from claimdesk.verify.selection import RetrievedSelector

log = logging.getLogger(__name__)

# Where a claim has more evidence than this, each sentence is less needed and weighs less.
ENOUGH_SENTENCES = 2
# The large model is slow, and this many are plenty for its thirty weights.
LARGE_MODEL_CLAIMS = 1200


@dataclass(frozen=True)
class Trial:
    """A labelled claim on its way down the cascade."""

    gold: LabelledClaim
    case: Case
    judgement: Judgement


def calibrate(data: Datasets, folder: Path, runtime: Runtime) -> Calibration:
    labelled, corpus = data.fever_tune()
    retriever, claims = CorpusRetriever(corpus, Shortlister.load(folder)), [Claim(claim.text) for claim in labelled]
    cases = load_selector(folder, runtime).select(claims, retriever.retrieve(claims))
    every = [Trial(gold, case, Judgement.unread(case)) for gold, case in zip(labelled, cases, strict=True)]

    trials = _read([trial for trial in every if trial.case.candidates], model_folder(folder, TINY), runtime)
    verdicts = {TINY: _fit_verdicts(trials)}
    evidence = _fit_evidence([(t.gold, t.case, evidence_features(t.case, t.judgement)) for t in trials])
    trials = _read([_scored(trial, evidence) for trial in trials], model_folder(folder, SMALL), runtime)
    verdicts[SMALL] = small = _fit_verdicts(trials)
    tier = CASCADES["accurate"][1]
    in_doubt = [t for t in trials if not tier.is_sure(small.probabilities(verdict_features(t.judgement, 1)))]
    verdicts[LARGE] = _fit_verdicts(_read(in_doubt[:LARGE_MODEL_CLAIMS], model_folder(folder, LARGE), runtime), 3)
    linked = ((t.gold, with_links(corpus, t.case, t.judgement)) for t in trials if t.gold.evidence)
    shown = _fit_evidence([(gold, case, features) for gold, (case, _, features) in linked], ENOUGH_SENTENCES)
    unread = _unread_confidence(every, corpus, retriever.shortlister)
    return Calibration(evidence=evidence, shown=shown, verdicts=verdicts, unread=unread)


def _read(trials: Sequence[Trial], folder: Path, runtime: Runtime) -> list[Trial]:
    def work(chunk: Sequence[Trial]) -> list[Trial]:
        judgements = read_further(model, [trial.case for trial in chunk], [trial.judgement for trial in chunk])
        return [replace(trial, judgement=judgement) for trial, judgement in zip(chunk, judgements, strict=True)]

    model = load_model(folder, runtime)
    log.info("Reading %d claims with %s.", len(trials), model.spec.base)
    return runtime.in_chunks(work, trials, CLAIMS_PER_CHUNK)


def _scored(trial: Trial, evidence: Linear) -> Trial:
    scores = evidence.probabilities(evidence_features(trial.case, trial.judgement))[:, 1]
    return replace(trial, judgement=replace(trial.judgement, scores=scores))


def _fit_verdicts(trials: Sequence[Trial], last_outputs: int = 1) -> Linear:
    features = [verdict_features(trial.judgement, last_outputs) for trial in trials]
    return logistic(features, [LABELS.index(trial.gold.label) for trial in trials], len(LABELS))


def _fit_evidence(rows: Sequence[tuple[LabelledClaim, Case, Probabilities]], enough: float = math.inf) -> Linear:
    """Each claim comes with a row of features for each of its candidates."""
    rows = [row for row in rows if row[0].evidence]
    labels = [(is_gold(c.sentence.text, claim.evidence), claim) for claim, case, _ in rows for c in case.candidates]
    weights = [min(enough / len(claim.evidence), 1) if gold else 1 for gold, claim in labels]
    return logistic(np.concatenate([features for *_, features in rows]), [int(gold) for gold, _ in labels], 2, weights)


def _unread_confidence(trials: Sequence[Trial], corpus: Corpus, shortlister: Shortlister) -> float:
    """How often UNSURE is right where no model is asked, counting each claim with and without its own pages."""
    right = [trial.gold.label is Label.UNSURE for trial in trials if not trial.case.candidates]
    decidable = [trial for trial in trials if trial.gold.evidence]
    elsewhere = [shortlister.find(corpus, t.gold.text, without_own_pages(t.gold)) for t in decidable]
    cases = RetrievedSelector().select([trial.case.claim for trial in decidable], elsewhere)
    return smoothed_share(right + [True for case in cases if not case.candidates])

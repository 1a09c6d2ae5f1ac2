"""Calibration of the cascade, on claims that none of its models was trained on."""

import logging
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import CorpusRetriever, Shortlister
from claimdesk.evidence.given import given_candidates
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.records.claims import Claim
from claimdesk.records.verdicts import Label
from claimdesk.training.cases import is_gold, without_own_pages
from claimdesk.training.datasets import Datasets
from claimdesk.training.labelled import LabelledClaim
from claimdesk.training.linear import logistic
from claimdesk.training.metrics import smoothed_share
from claimdesk.training.real_cases import RealCases
from claimdesk.verify.calibration import Calibration, Linear, evidence_features, verdict_features
from claimdesk.verify.cascade import read_further
from claimdesk.verify.cases import LABELS, Case, Judgement, Probabilities
from claimdesk.verify.engines import CASCADES, CLAIMS_PER_CHUNK, Tier, model_folder
from claimdesk.verify.links import with_links
from claimdesk.verify.loading import load_selector
from claimdesk.verify.selection import RetrievedSelector

log = logging.getLogger(__name__)

# Where a claim has more evidence than this, each sentence is less needed and weighs less.
ENOUGH_SENTENCES = 2
# Each fit has a few dozen weights, so these are plenty.
FEVER_CLAIMS, REVISIONS, SNIPPETS = 1500, 300, 150


@dataclass(frozen=True)
class Trial:
    """A labelled claim on its way down the cascade."""

    gold: LabelledClaim
    case: Case
    judgement: Judgement


def calibrate(data: Datasets, folder: Path, runtime: Runtime, share: float = 1) -> Calibration:
    """On FEVER's tuning claims with what is retrieved for them, and on the real cases that training kept back."""
    labelled, corpus = data.fever_tune()
    labelled = labelled[: round(FEVER_CLAIMS * share)]
    retriever, claims = CorpusRetriever(corpus, Shortlister.load(folder)), [Claim(claim.text) for claim in labelled]
    cases = load_selector(folder, runtime).select(claims, retriever.retrieve(claims))
    every = [Trial(gold, case, Judgement.unread(case)) for gold, case in zip(labelled, cases, strict=True)]
    tiny, small, base = CASCADES["balanced"]
    read = partial(_read, folder=folder, runtime=runtime)

    fever = read([trial for trial in every if trial.case.candidates], tiny)
    evidence = _fit_evidence([(t.gold, t.case, evidence_features(t.case, t.judgement)) for t in fever])
    trials = [_scored(trial, evidence) for trial in fever + read(_real_trials(data, share), tiny)]
    verdicts = {tiny.model: _fit_verdicts(trials)}
    for tier in (small, base):
        trials = read(trials, tier)
        verdicts[tier.model] = _fit_verdicts(trials)
    linked = ((t.gold, with_links(corpus, t.case, t.judgement)) for t in trials[: len(fever)] if t.gold.evidence)
    shown = _fit_evidence([(gold, case, features) for gold, (case, _, features) in linked], ENOUGH_SENTENCES)
    unread = _unread_confidence(every, corpus, retriever.shortlister)
    return Calibration(evidence=evidence, shown=shown, verdicts=verdicts, unread=unread)


def _real_trials(data: Datasets, share: float) -> list[Trial]:
    chance = random.Random(0)
    kept_back = RealCases.read(data, kept_back=True).sample(revisions=REVISIONS, snippets=SNIPPETS, chance=chance)
    trials = []
    for labelled in chance.sample(kept_back, round(len(kept_back) * share)):
        claim = Claim(labelled.claim)
        case = Case(claim, tuple(given_candidates(claim, [sentence for sentence, _ in labelled.sentences])))
        trials.append(Trial(LabelledClaim(labelled.claim, labelled.label), case, Judgement.unread(case)))
    return [trial for trial in trials if trial.case.candidates]


def _read(trials: Sequence[Trial], tier: Tier, folder: Path, runtime: Runtime) -> list[Trial]:
    def work(chunk: Sequence[Trial]) -> list[Trial]:
        judgements = read_further(model, [t.case for t in chunk], [t.judgement for t in chunk], tier.breadth)
        return [replace(trial, judgement=judgement) for trial, judgement in zip(chunk, judgements, strict=True)]

    model = load_model(model_folder(folder, tier.model), runtime)
    log.info("Reading %d claims with %s.", len(trials), model.spec.base)
    return runtime.in_chunks(work, trials, CLAIMS_PER_CHUNK)


def _scored(trial: Trial, evidence: Linear) -> Trial:
    scores = evidence.probabilities(evidence_features(trial.case, trial.judgement))[:, 1]
    return replace(trial, judgement=replace(trial.judgement, scores=scores))


def _fit_verdicts(trials: Sequence[Trial]) -> Linear:
    features = [verdict_features(trial.case, trial.judgement) for trial in trials]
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
